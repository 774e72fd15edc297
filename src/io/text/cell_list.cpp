// Reads tables with the coordinates of one cell per line.
#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>
#include <utility>
#include <vector>

#include "io/readers.hpp"
#include "io/text/csv.hpp"
#include "io/text/lines.hpp"
#include "io/text/row.hpp"

namespace brushfire::detail {
namespace {

// Removes the brackets of "(3, 4)", and the # of NumPy's header "# x y".
std::string_view strip_brackets(std::string_view text) {
  const std::size_t first = std::min(text.find_first_not_of("#([ "), text.size());
  return text.substr(first, text.find_last_not_of(")]") + 1 - first);
}

// Returns the column index of each axis, or an empty vector unless `row` names the axes.
std::vector<std::size_t> find_axis_columns(const Row& row) {
  const auto plane = row.find_column({"plane", "p", "z"});
  const auto line = row.find_column({"row", "r", "y"});
  const auto column = row.find_column({"column", "col", "c", "x"});
  if (!line || !column) return {};
  return plane ? std::vector{*plane, *line, *column} : std::vector{*line, *column};
}

// Returns whether `line` has the layout of `data_row`, and so is a header rather than a title.
bool is_header_of(const Line& line, const Row& data_row) {
  Row row;
  row.split(strip_brackets(line.text), false);
  return row.delimiter != ' ' && row.delimiter == data_row.delimiter &&
         row.fields.size() == data_row.fields.size();
}

}  // namespace

Array read_cell_list(const InputFile& file, const std::vector<Line>& lines) {
  std::vector<std::size_t> columns;
  std::size_t column_count = 0;
  const Line* title_line = nullptr;
  std::vector<std::int64_t> values;
  std::optional<Row> header;
  Row row;
  for (const Line& line : lines) {
    if (header) {
      if (is_table_comment(line.text, &*header)) continue;
      const std::string_view text =
          line.text.starts_with('#') ? line.text : strip_brackets(line.text);
      // The header "# x y" may precede rows with another delimiter.
      const bool has_same_delimiter = header->delimiter != ' ' && text.contains(header->delimiter);
      row.delimiter = has_same_delimiter ? header->delimiter : detect_delimiter(text);
      row.split_with_delimiter(text);
    } else {
      row.split(strip_brackets(line.text), false);
    }
    if (columns.empty()) {
      columns = find_axis_columns(row);
      column_count = row.fields.size();
      if (!columns.empty()) {
        header = row;
        continue;
      }
    }
    if (starts_with_spreadsheet_error(line.text) && !header)
      file.throw_line_error(line.number, "expected a cell, not {}", quote(line.text));
    if (!header && line.text.starts_with('#')) continue;
    if (columns.empty()) {
      const auto number_count = std::ranges::count_if(
          row.fields, [&](auto field) { return row.parse_number(field).has_value(); });
      if (number_count < 2 && has_word(line.text)) {
        title_line = &line;
        continue;
      }
      if (title_line != nullptr && is_header_of(*title_line, row))
        file.throw_line_error(title_line->number,
                              "name the columns row and column, or y and x, and in 3D plane or z");
      if (column_count != 2 && column_count != 3)
        file.throw_line_error(line.number, "expected row,column or plane,row,column, not {}",
                              quote(line.text));
      columns = {0, 1, 2};
      columns.resize(column_count);
    }
    const bool has_axes = std::ranges::max(columns) < row.fields.size();
    if (!has_axes || row.fields.size() > column_count)
      file.throw_line_error(line.number, "the line has {} values, but the table has {} columns",
                            row.fields.size(), column_count);
    for (const std::size_t column : columns) {
      const double value = row.parse_number(row.fields[column]).value_or(0.5).as<double>();
      if (value != std::floor(value) || std::abs(value) > 0x1p53)
        file.throw_line_error(line.number, "expected a whole number, not {}",
                              quote(row.fields[column]));
      values.push_back(static_cast<std::int64_t>(value));
    }
  }
  if (values.empty()) file.throw_format_error("the file lists no cells");
  const Shape shape = {values.size() / columns.size(), columns.size()};
  return make_owned_array(std::move(values), shape);
}

}  // namespace brushfire::detail
