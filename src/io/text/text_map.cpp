// Reads text maps and tables: one character per cell, or fields delimited by spaces, tabs, commas
// or semicolons.
#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <utility>
#include <vector>

#include "io/readers.hpp"
#include "io/text/csv.hpp"
#include "io/text/lines.hpp"
#include "io/text/row.hpp"
#include "io/text/table.hpp"

namespace brushfire::detail {
namespace {

bool is_symbol(std::string_view field) {
  return field.size() == 1 && kMapSymbols.find(field[0]) != std::string_view::npos;
}

bool contains_only(std::string_view text, std::string_view characters) {
  return text.find_first_not_of(characters) == std::string_view::npos;
}

// Returns whether `line` is a title, a header or a "height width" line. A data row with an invalid
// field is none of these, so that its error is reported.
bool is_heading(const Line& line, const Row& row, const Row& last, std::size_t rows_below) {
  const bool has_same_layout = row.delimiter == last.delimiter &&
                               last.fields.size() <= row.fields.size() &&
                               row.fields.size() <= last.width;
  if (row.fields.size() == 2 && !has_same_layout &&
      parse<std::size_t>(row.fields[0]) == rows_below &&
      parse<std::size_t>(row.fields[1]) == last.fields.size())
    return true;
  const auto is_value = [&](std::string_view field) {
    return (!field.empty() && contains_only(field, "#.*")) || row.parse_number(field);
  };
  if (std::ranges::all_of(row.fields, [&](auto field) {
        return field.empty() || is_symbol(field) || is_value(field);
      }))
    return false;
  if (has_same_layout)
    return std::ranges::none_of(row.fields, is_value) &&
           std::ranges::count(row.fields, row.fields[0]) <
               std::max<std::ptrdiff_t>(std::ssize(row.fields), 2) &&
           (has_word(line.text) || std::ranges::adjacent_find(row.fields) == row.fields.end());
  const bool starts_with_map_row =
      last.delimiter == 0 && row.fields[0].size() == last.fields.size() && last.fields.size() > 1 &&
      contains_only(row.fields[0], "#.*AM0123456789");
  const bool is_mostly_values =
      2 * std::ranges::count_if(row.fields, is_value) > std::ssize(row.fields) &&
      row.delimiter == last.delimiter;
  return has_word(line.text) && !starts_with_map_row && !is_mostly_values;
}

// Returns whether the fields of `row`, from index `first`, are numbers with a constant non-zero
// step.
bool is_arithmetic_sequence(const Row& row, std::size_t first) {
  const auto get_value = [&](std::size_t column) {
    return row.parse_number(row.fields[column]).value_or(NAN).as<double>();
  };
  if (row.fields.size() < first + 2) return false;
  const double step = get_value(first + 1) - get_value(first);
  for (std::size_t column = first + 1; column < row.fields.size(); ++column) {
    if (!(std::abs(get_value(column) - get_value(column - 1) - step) < std::abs(step) / 100))
      return false;
  }
  return true;
}

// Returns an error if the table may not be a grid, judging by its `header`, which may be empty, and
// its first row.
std::optional<ErrorInfo> find_ambiguity(const Row& header, const Row& first_row,
                                        const ParsedMap& parsed) {
  const Option option = {"format", "grid"};
  if (!header.is_alphabet() && header.find_column({"x", "lon", "longitude", "column", "col"}) &&
      header.find_column({"y", "lat", "latitude", "row"}))
    return make_error_info(ErrorCode::malformed_file,
                           "the header names coordinates, so the rows may be points; pass {} to "
                           "read each value as a cell",
                           option);
  if (header.find_column({"id", "index", "row", "unnamed:0"}) == 0U)
    return make_error_info(ErrorCode::malformed_file,
                           "the first column may be a row index; save the table without it, or "
                           "pass {} to read it as cells",
                           option);
  // pandas writes the header 0, 1, 2, ... for an array. Two integer columns may be a mask.
  const View& cost = parsed.cost.view;
  if (header.fields.empty() && first_row.delimiter != 0 && is_arithmetic_sequence(first_row, 0) &&
      first_row.fields[0] == "0" && first_row.fields[1] == "1" && cost.shape[0] > 1 &&
      (cost.shape[1] > 2 || is_floating_point(cost.dtype)))
    return make_error_info(ErrorCode::malformed_file,
                           "the row 0, 1, 2, ... may be a header of column indices; save the table "
                           "without it, or pass {} to read it as cells",
                           option);
  return std::nullopt;
}

class MapBuilder {
 public:
  /// With `has_nodata`, an empty field is NaN.
  MapBuilder(const InputFile& file, TextKind kind, bool has_nodata)
      : file_(file), kind_(kind), has_nodata_(has_nodata) {}

  void add_row(const Line& line, const Row& row) {
    if (height_ == 0) {
      width_ = row.fields.size();
      first_line_ = line.number;
    }
    for (std::size_t column = add_unweighted_prefix(row); column < row.fields.size(); ++column) {
      const std::string_view field = row.fields[column];
      if (kind_ == TextKind::times && (field == "#" || field == "." || field == "-")) {
        add_cost(kUnreached<double>);
      } else if (is_symbol(field) && kind_ != TextKind::times) {
        add_symbol(field[0], {height_, column});
      } else if (const auto cost = row.parse_number(field)) {
        if (!cost->is_integer()) check_decimal_mark(file_, line, field, decimal_mark_);
        add_cost(*cost);
      } else if (field.empty() && has_nodata_) {
        add_cost(std::nan(""));
      } else {
        throw_invalid_field(line, field, column);
      }
    }
    if (row.fields.size() != width_) {
      file_.throw_line_error(line.number, "the row has {} cells, but the one on line {} has {}",
                             row.fields.size(), first_line_, width_);
    }
    ++height_;
  }

  ParsedMap build() {
    const Shape shape = {height_, width_};
    ParsedMap parsed = {.marks = std::move(marks_)};
    if (!floats_.empty()) {
      parsed.cost = make_owned_array(std::move(floats_), shape);
    } else if (!integers_.empty()) {
      parsed.cost = make_owned_array(std::move(integers_), shape);
    }
    if (!parsed.cost.view || has_walls_)
      parsed.passable = make_owned_array(std::move(passable_), shape, DType::boolean);
    return parsed;
  }

 private:
  // Fast path: adds the leading `#` and `.` fields of `row`, and returns their count.
  std::size_t add_unweighted_prefix(const Row& row) {
    if (row.delimiter != 0 || kind_ == TextKind::times || !floats_.empty() || !integers_.empty())
      return 0;
    const std::size_t first = passable_.size();
    passable_.resize(first + row.fields.size());
    std::size_t count = 0;
    std::uint8_t* passable = passable_.data() + first;
    for (const std::string_view field : row.fields) {
      if (field.size() != 1 || (field[0] == '.') == (field[0] == '#')) break;
      passable[count++] = field[0] == '.';
    }
    passable_.resize(first + count);
    has_walls_ |= std::ranges::count(passable, passable + count, 0) > 0;
    return count;
  }

  void add_symbol(char symbol, const Cell& cell) {
    if (symbol == '*') marks_.sources.push_back(cell);
    if (symbol == 'A' || symbol == 'a') marks_.players.push_back(cell);
    if (symbol == 'M' || symbol == 'm') marks_.hazards.push_back(cell);
    has_walls_ |= symbol == '#';
    passable_.push_back(symbol != '#' ? 1 : 0);
    if (!floats_.empty()) floats_.push_back(1);
    if (!integers_.empty()) integers_.push_back(1);
  }

  // Costs are stored from the first number onward, as integers until the first float.
  void add_cost(Number cost) {
    if (cost.is_integer() && floats_.empty()) {
      integers_.resize(passable_.size(), 1);
      integers_.push_back(cost.as<std::int64_t>());
    } else {
      for (const std::int64_t integer : std::exchange(integers_, {}))
        floats_.push_back(static_cast<double>(integer));
      floats_.resize(passable_.size(), 1);
      floats_.push_back(cost.as<double>());
    }
    passable_.push_back(1);
  }

  [[noreturn]] void throw_invalid_field(const Line& line, std::string_view field,
                                        std::size_t column) const {
    if (field.find(',') != std::string_view::npos) {
      file_.throw_line_error(
          line.number,
          "the comma in {} is ambiguous; write a decimal point and no thousands separator",
          quote(field));
    }
    file_.throw_line_error(
        line.number, "cell {} is {}{}", column + 1, field.empty() ? "empty" : quote(field),
        kind_ == TextKind::times ? "; expected a time, or # . - or inf for never"
                                 : "; expected # (wall), . (open), * (source), A (player), M "
                                   "(hazard) or a cost, or nan for nodata");
  }

  const InputFile& file_;
  TextKind kind_;
  bool has_nodata_;
  std::size_t height_ = 0;
  std::size_t width_ = 0;
  std::size_t first_line_ = 0;
  bool has_walls_ = false;
  char decimal_mark_ = 0;
  std::vector<std::uint8_t> passable_;
  std::vector<std::int64_t> integers_;
  std::vector<double> floats_;
  Marks marks_;
};

// Returns whether the rows are numbers among which an empty field denotes nodata, as pandas writes
// NaN. An entirely empty row or column does not show that, since it may be spreadsheet padding.
bool has_empty_nodata(std::span<const Line> rows, char delimiter) {
  std::vector<std::size_t> value_counts;
  Row row = {.delimiter = delimiter};
  for (const Line& line : rows) {
    row.split_with_delimiter(line.text);
    value_counts.resize(std::max(value_counts.size(), row.fields.size()));
    for (std::size_t column = 0; column < row.fields.size(); ++column)
      value_counts[column] += row.fields[column].empty() ? 0 : 1;
  }
  return std::ranges::any_of(value_counts,
                             [&](std::size_t count) { return count > 0 && count < rows.size(); });
}

// Reads a table of numbers that has empty fields. `rows` are its non-empty rows, and
// `previous_line` is the number of the heading above them, or 0.
ParsedMap read_sparse_table(const InputFile& file, std::span<const Line> rows, char delimiter,
                            std::size_t previous_line, TextKind kind) {
  const bool has_nodata = has_empty_nodata(rows, delimiter);
  MapBuilder builder(file, kind, has_nodata);
  Row row = {.delimiter = delimiter};
  for (LineReader reader(file.bytes, delimiter); const auto line = reader.read_line();) {
    if (line->number <= previous_line) continue;
    if (!has_nodata && line->number > rows.back().number) break;
    row.split_with_delimiter(line->text);
    if (has_nodata) row.fields.resize(row.width);
    if (row.fields.empty())
      file.throw_line_error(line->number,
                            "the row is empty, so it may be nodata or padding; fill it with nan "
                            "for walls, or delete it");
    builder.add_row(*line, row);
  }
  return builder.build();
}

// Returns whether `text` contains a quoted empty field, or one between two delimiters, or at either
// end of a line.
bool has_empty_field(std::string_view text, char delimiter) {
  const auto is_boundary = [&](char character) {
    return int{character == delimiter} | int{character == '\n'} | int{character == '\r'};
  };
  // The loop has no branches, so that it is vectorized.
  std::uint8_t is_found = 0;
  for (std::size_t offset = 1; offset < text.size(); ++offset) {
    is_found |= (int{text[offset - 1] == delimiter} & is_boundary(text[offset])) |
                (int{text[offset] == delimiter} & is_boundary(text[offset - 1]));
  }
  return is_found != 0 || text.starts_with(delimiter) || text.ends_with(delimiter) ||
         text.contains("\"\"");
}

bool has_symbols(std::span<const Line> rows, char delimiter) {
  Row row = {.delimiter = delimiter};
  return std::ranges::any_of(rows, [&](const Line& line) {
    row.split_with_delimiter(line.text);
    return std::ranges::any_of(row.fields, is_symbol);
  });
}

// Returns the non-blank lines with their leading and trailing tabs, if those delimit empty fields.
// Otherwise returns an empty vector.
std::vector<Line> split_sparse_tab_lines(const InputFile& file,
                                         std::span<const Line> trimmed_lines) {
  if (!file.bytes.contains('\t') || !has_empty_field(file.bytes, '\t') ||
      std::ranges::none_of(trimmed_lines,
                           [](const Line& line) { return line.text.contains('\t'); }))
    return {};
  std::vector<Line> lines;
  for (LineReader reader(file.bytes, '\t'); const auto line = reader.read_line();) {
    if (!trim(line->text).empty()) lines.push_back(*line);
  }
  if (detect_delimiter(lines.back().text) != '\t') lines.clear();
  return lines;
}

ParsedMap read_dense_table(const InputFile& file, std::span<const Line> rows, TextKind kind) {
  MapBuilder builder(file, kind, false);
  Row row;
  for (const Line& line : rows) {
    row.split(line.text, kind != TextKind::table);
    builder.add_row(line, row);
  }
  return builder.build();
}

}  // namespace

ParsedMap read_text_map(const InputFile& file, const std::vector<Line>& lines, TextKind kind) {
  if (lines.empty()) file.throw_format_error("the file has no cells");
  for (const Line& line : std::span(lines).first(std::min<std::size_t>(lines.size(), 4))) {
    if (is_esri_header(line.text))
      file.throw_line_error(line.number,
                            "an Esri ASCII raster must be a file that starts with this line, "
                            "without a title or a byte-order mark");
  }
  const bool by_character = kind != TextKind::table;
  const std::vector<Line> tab_lines = split_sparse_tab_lines(file, lines);
  std::span<const Line> rows = tab_lines.empty() ? lines : tab_lines;
  Row last;
  last.split(rows.back().text, by_character);
  if (last.fields.empty()) file.throw_line_error(rows.back().number, "the row has no cells");
  std::size_t heading_line = 0;
  Row header;
  Row row;
  for (; rows.size() > 1; rows = rows.subspan(1)) {
    row.split(rows[0].text, by_character);
    const bool is_title_or_header = is_heading(rows[0], row, last, rows.size() - 1);
    const bool has_all_columns =
        row.fields.size() >= last.fields.size() && row.delimiter == last.delimiter;
    if (has_all_columns && row.fields[0].empty() &&
        (is_title_or_header || is_arithmetic_sequence(row, 1)))
      file.throw_line_error(
          rows[0].number,
          "the first column has no name, so it may be a row index; save the table without it");
    if (!is_title_or_header) break;
    // Empty rows below a title are padding.
    heading_line = has_all_columns ? rows[0].number : rows[1].number - 1;
    header = has_all_columns && row.delimiter != 0 && row.fields.size() <= last.width ? row : Row{};
  }
  const bool is_sparse = last.delimiter != 0 && last.delimiter != ' ' && kind != TextKind::times &&
                         has_empty_field(file.bytes, last.delimiter) &&
                         !has_symbols(rows, last.delimiter);
  ParsedMap parsed = is_sparse ? read_sparse_table(file, rows, last.delimiter, heading_line, kind)
                               : read_dense_table(file, rows, kind);
  row.split(rows[0].text, by_character);
  parsed.ambiguity = find_ambiguity(header, row, parsed);
  if (parsed.ambiguity)
    parsed.ambiguity->line = header.fields.empty() ? rows[0].number : heading_line;
  return parsed;
}

}  // namespace brushfire::detail
