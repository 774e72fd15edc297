#include "io/graphs/edge_layout.hpp"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "io/text/lines.hpp"

namespace brushfire::detail {
namespace {

constexpr std::size_t kMaxHeadingLines = 4;

bool comments_contain(std::span<const Line> lines, std::initializer_list<std::string_view> words) {
  return std::ranges::any_of(lines, [&](const Line& line) {
    return is_edge_comment(line.text) && std::ranges::any_of(words, [&](std::string_view word) {
             return to_lowercase(line.text).find(word) != std::string::npos;
           });
  });
}

std::vector<Row> split_rows(std::span<const Line> lines) {
  std::vector<Row> rows(lines.size());
  for (std::size_t i = 0; i < lines.size(); ++i) rows[i].split(lines[i].text, false);
  return rows;
}

std::vector<Line> remove_comments(std::span<const Line> lines) {
  std::vector<Line> data_lines;
  for (const Line& line : lines) {
    if (!is_edge_comment(line.text))
      data_lines.push_back({line.number, strip_trailing_comment(line.text)});
  }
  return data_lines;
}

bool has_number(const Row& row) {
  return std::ranges::any_of(row.fields,
                             [&](auto field) { return row.parse_number(field).has_value(); });
}

// Returns the line "% FORMAT WEIGHTS" of a KONECT file, in lowercase.
std::optional<std::pair<std::string, std::string>> parse_konect_header(
    std::span<const Line> lines) {
  for (const Line& line : lines.first(std::min(lines.size(), kMaxHeadingLines))) {
    if (!line.text.starts_with('%')) continue;
    Row row = {.delimiter = ' '};
    row.split_with_delimiter(line.text.substr(1));
    if (row.fields.size() == 2 && row.find_column({"sym", "asym", "bip"}) == 0U)
      return std::pair(to_lowercase(row.fields[0]), to_lowercase(row.fields[1]));
  }
  return std::nullopt;
}

// The columns of KONECT are the tail, the head, an optional weight and an optional timestamp.
EdgeLayout make_konect_layout(const InputFile& file, const Line& first_row, std::string_view format,
                              std::string_view weights, std::string_view requested_weight) {
  if (weights == "dynamic")
    file.throw_format_error(
        "a dynamic KONECT network lists edge insertions and deletions, and is not one graph");
  Row row;
  row.split(first_row.text, false);
  EdgeLayout layout = {.first_line = first_row.number,
                       .delimiter = row.delimiter == ',' ? ',' : ' ',
                       .column_count = 4,
                       .is_directed = format == "asym",
                       .is_bipartite = format == "bip"};
  // In the other networks, the third column counts parallel edges.
  const bool is_weighted = weights != "unweighted" && weights != "positive";
  const std::vector<EdgeAttribute> attributes = {{}, {}, {"weight"}};
  if (is_weighted || !requested_weight.empty())
    layout.columns.weight = select_weight(file, first_row.number, attributes, requested_weight);
  return layout;
}

bool is_tntp(std::span<const Line> lines) {
  return std::ranges::any_of(lines, [](const Line& line) {
    return line.text.starts_with('<') && to_lowercase(line.text).starts_with("<number of links>");
  });
}

// TNTP has <KEY> VALUE lines, comments that start with ~, and links with fixed columns and a final
// semicolon.
EdgeLayout make_tntp_layout(const InputFile& file, std::span<const Line> lines,
                            const ReadOptions& read_options) {
  constexpr std::string_view kFirstThroughNode = "<first thru node>";
  for (const Line& line : lines) {
    if (to_lowercase(line.text).starts_with(kFirstThroughNode) &&
        read_options.format != Format::edges &&
        parse<int>(trim(line.text.substr(kFirstThroughNode.size()))) > 1)
      file.throw_line_error(line.number,
                            "the network forbids paths through its zones, which a graph cannot "
                            "express; pass {} to allow them",
                            Option{"format", "edges"});
    if (line.text.starts_with('<') || line.text.starts_with('~')) continue;
    const std::vector<EdgeAttribute> attributes = {
        {},    {},        {"capacity"}, {"length"}, {"free_flow_time"},
        {"b"}, {"power"}, {"speed"},    {"toll"}};
    return {
        .first_line = line.number,
        .delimiter = ' ',
        .column_count = SIZE_MAX,
        .columns = {.weight = select_weight(file, line.number, attributes, read_options.weight)}};
  }
  file.throw_format_error("the file lists no edges");
}

// Returns whether rows[index] names the endpoint columns. It is an edge instead if one of those
// names recurs as a node.
bool is_named_header(std::span<const Row> rows, std::size_t index) {
  const Row& row = rows[index];
  const auto columns = find_endpoint_columns(row, has_number(rows.back()));
  if (!columns || (row.delimiter == ' ' && row.fields.size() != rows.back().fields.size()))
    return false;
  if (row.fields.size() > 2 || row.find_column({"source", "from"})) return true;
  return std::ranges::none_of(rows.subspan(index + 1), [&](const Row& other) {
    return other.fields != row.fields &&
           std::ranges::find_first_of(other.fields, row.fields) != other.fields.end();
  });
}

// Returns whether rows[index] is a title or a header: a row without numbers above rows with
// numbers, or one with another layout.
bool is_heading(std::span<const Row> rows, std::size_t index, std::string_view text) {
  const Row& row = rows[index];
  const Row& sample = rows.back();
  const auto matches_sample = [&](const Row& other) {
    return other.delimiter == sample.delimiter && has_number(other) && other.width == sample.width;
  };
  if ((matches_sample(row) && row.fields.size() > 1) ||
      (row.fields.size() > 1 && row.parse_number(row.fields[0]) && row.parse_number(row.fields[1])))
    return false;
  if (row.delimiter != sample.delimiter || row.fields.size() < 2 ||
      (row.delimiter == ' ' && row.fields.size() > 3))
    return has_word(text);
  return row.fields.size() >= sample.fields.size() &&
         std::ranges::all_of(rows.subspan(index + 1), has_number);
}

// Returns the index of the first row of data.
std::size_t find_first_edge(std::span<const Line> lines, std::span<const Row> rows) {
  for (std::size_t index = 0; index < rows.size(); ++index) {
    if (is_named_header(rows, index)) return index + 1;
  }
  std::size_t first = 0;
  while (first + 1 < rows.size() && first < kMaxHeadingLines &&
         is_heading(rows, first, lines[first].text))
    ++first;
  return first;
}

// Returns the header of the table whose first row of data is rows[first], and its line number.
std::optional<std::pair<Row, std::size_t>> find_header(std::span<const Line> first_lines,
                                                       std::span<const Line> lines,
                                                       std::span<const Row> rows,
                                                       std::size_t first) {
  if (first > 0) {
    const Row& row = rows[first - 1];
    const bool has_data_layout = row.delimiter == rows[first].delimiter &&
                                 rows[first].fields.size() <= row.fields.size() &&
                                 (row.fields.size() <= rows[first].width || row.delimiter == '\t');
    if (has_data_layout || is_named_header(rows, first - 1))
      return std::pair(row, lines[first - 1].number);
  }
  // NumPy and SNAP write the header as a comment.
  for (const Line& line : first_lines) {
    if (line.number >= lines[first].number) break;
    if (!is_edge_comment(line.text)) continue;
    Row row;
    row.split(trim(line.text.substr(1)), false);
    if (row.fields.size() == rows[first].width && find_endpoint_columns(row, false)) {
      row.delimiter = rows[first].delimiter;
      return std::pair(row, line.number);
    }
  }
  return std::nullopt;
}

EdgeLayout detect_table_layout(const InputFile& file, std::span<const Line> first_lines,
                               std::span<const Line> lines, std::string_view requested_weight) {
  std::vector<Row> rows = split_rows(lines);
  const std::size_t first = find_first_edge(lines, rows);
  if (first == rows.size()) file.throw_format_error("the file lists no edges");

  // Without a header, leading lines that start with # may be edges between names.
  EdgeLayout layout = {first > 0 ? lines[first].number : 0, rows[first].delimiter,
                       rows[first].fields.size()};
  if (const auto found = find_header(first_lines, lines, rows, first)) {
    const auto& [header, header_line] = *found;
    for (std::size_t index = first; index < rows.size(); ++index) {
      rows[index].delimiter = header.delimiter;
      rows[index].split_with_delimiter(lines[index].text);
    }
    layout = {header_line + 1, header.delimiter, header.fields.size(),
              select_columns(file, header_line, header, std::span(rows).subspan(first),
                             requested_weight)};
    if (first > 0 && lines[first - 1].number == header_line) layout.header = lines[first - 1].text;
  } else if (!is_none(requested_weight)) {
    if (!requested_weight.empty())
      file.throw_format_error("{}: there is no header, and so no column {}", Argument("weight"),
                              quote(requested_weight));
    if (layout.column_count > 3)
      file.throw_line_error(
          lines[first].number,
          "the line has {} values; add a header that names source, target and weight",
          layout.column_count);
    if (layout.column_count == 3) layout.columns.weight = 2;
  }
  // Numeric fields may be delimited by a mix of tabs and spaces. A wider table may have empty
  // fields.
  const auto is_numeric = [](const Line& line) {
    return line.text.find_first_not_of("0123456789+-.eE \t") == std::string_view::npos;
  };
  if (layout.delimiter == '\t' && layout.column_count <= 3 &&
      std::ranges::all_of(lines.subspan(first), is_numeric))
    layout.delimiter = ' ';
  layout.is_directed =
      !comments_contain(first_lines, {"# undirected", "#undirected", "% undirected"});
  return layout;
}

}  // namespace

std::string_view strip_trailing_comment(std::string_view text) {
  const std::size_t comment_offset = text.find('#');
  if (comment_offset == std::string_view::npos || comment_offset == 0 ||
      !is_space(text[comment_offset - 1]))
    return text;
  const std::string_view edge = trim(text.substr(0, comment_offset));
  const bool is_numeric =
      edge.find_first_not_of("0123456789+-.eE,; \t") == std::string_view::npos &&
      edge.find_first_of(",; \t") != std::string_view::npos && edge.back() != ',' &&
      edge.back() != ';';
  return is_numeric ? edge : text;
}

bool is_edge_list(std::span<const Line> first_lines) {
  if (parse_konect_header(first_lines) || is_tntp(first_lines)) return true;
  std::size_t row_count = 0;
  std::size_t short_row_count = 0;
  std::size_t named_row_count = 0;
  Row row;
  const auto is_name = [&](std::string_view field) {
    return !field.empty() && !row.parse_number(field) &&
           field.find_first_not_of("#.*AMam-,0123456789") != std::string_view::npos;
  };
  for (const Line& line : first_lines) {
    if (is_edge_comment(line.text)) {
      Row header;
      header.split(trim(line.text.substr(1)), false);
      if (row_count == 0 && header.delimiter != ' ' && find_endpoint_columns(header, false))
        return true;
      continue;
    }
    row.split(line.text, false);
    if (row_count++ < kMaxHeadingLines && find_endpoint_columns(row, false) &&
        (row.delimiter != ' ' || row.fields.size() <= 3))
      return true;
    if (row.fields.size() != 2 && row.fields.size() != 3) continue;
    ++short_row_count;
    named_row_count += is_name(row.fields[0]) || is_name(row.fields[1]) ? 1 : 0;
  }
  if (short_row_count == 0 || short_row_count + 1 < row_count ||
      (row.fields.size() != 2 && row.fields.size() != 3))
    return false;
  return (named_row_count >= 2 && 3 * named_row_count > 2 * row_count) ||
         comments_contain(first_lines, {"node", "edge", "directed", " graph"});
}

bool may_be_edge_list(std::span<const Line> first_lines) {
  const std::vector<Line> lines = remove_comments(first_lines);
  if (lines.empty()) return false;
  Row row;
  row.split(lines.back().text, false);
  const std::size_t column_count = row.fields.size();
  std::set<std::pair<std::int64_t, std::int64_t>> edges;
  std::set<std::int64_t> nodes;
  std::size_t row_count = 0;
  for (const Line& line : lines) {
    row.split(line.text, false);
    if (row.fields.size() < 2) continue;
    const auto tail = parse_integer_id(row.fields[0]);
    const auto head = parse_integer_id(row.fields[1]);
    if (!tail || !head) {
      if (row_count > 0 || row.fields[0].empty() ||
          std::ranges::all_of(row.fields,
                              [&](auto field) { return row.parse_number(field).has_value(); }))
        return false;
      // A grid has no column of weights or endpoints.
      if (column_count > 2 && row.fields.size() == column_count && !has_number(row) &&
          (find_endpoint_columns(row, false) ||
           std::ranges::any_of(row.fields, [](std::string_view field) {
             return field.size() > 1 && is_weight_name(normalize_column_name(field));
           })))
        return true;
      continue;
    }
    if (column_count > 3) return false;
    ++row_count;
    if (*tail != *head) edges.emplace(*tail, *head);
    nodes.insert({*tail, *head});
  }
  // Most rows of an edge list are distinct and not self-loops, and its edges share nodes.
  return edges.size() > 1 && nodes.size() > 2 && 3 * edges.size() > 2 * row_count &&
         (nodes.size() < 2 * edges.size() || row_count > 3);
}

EdgeLayout detect_edge_layout(const InputFile& file, const ReadOptions& read_options) {
  constexpr int kSampleRowCount = 40;
  std::vector<Line> first_lines;
  LineReader reader(file.bytes);
  std::optional<Line> line;
  for (int row_count = 0; row_count < kSampleRowCount && (line = reader.read_line());
       row_count += is_edge_comment(line->text) ? 0 : 1)
    first_lines.push_back(*line);
  const std::vector<Line> lines = remove_comments(first_lines);
  if (lines.empty()) file.throw_format_error("the file lists no edges");
  if (is_tntp(lines)) return make_tntp_layout(file, lines, read_options);
  if (const auto header = parse_konect_header(first_lines)) {
    const auto first_row =
        std::ranges::find_if(lines, [](const Line& other) { return !has_word(other.text); });
    return make_konect_layout(file, first_row != lines.end() ? *first_row : lines[0], header->first,
                              header->second, read_options.weight);
  }
  return detect_table_layout(file, first_lines, lines, read_options.weight);
}

}  // namespace brushfire::detail
