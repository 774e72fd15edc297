// Reads tables that refer to the nodes of a graph by id.
#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <span>
#include <string_view>
#include <utility>
#include <vector>

#include "base/array_reader.hpp"
#include "base/progress.hpp"
#include "io/graphs/edges.hpp"
#include "io/text/csv.hpp"
#include "io/text/lines.hpp"

namespace brushfire {
namespace {

using namespace detail;

std::optional<std::int64_t> find_node(const Graph& graph, std::string_view field) {
  const auto number = graph.ids().are_names() ? std::nullopt : parse_integer_id(field);
  if (number) return graph.find(*number);
  const auto node = graph.find(unescape_field(field));
  // CSV output prefixes an apostrophe to a name that resembles a spreadsheet formula.
  return !node && field.starts_with('\'') ? graph.find(unescape_field(field.substr(1))) : node;
}

struct NodeHeader {
  std::size_t line = 0;  ///< 0 if the table has no header.
  char delimiter = 0;
  std::size_t node_column = 0;
  std::size_t value_column = 1;
};

NodeHeader find_node_header(std::span<const Line> lines, const Graph& graph) {
  NodeHeader header;
  Row row;
  for (const Line& line : lines.first(std::min<std::size_t>(lines.size(), 4))) {
    row.split(line.text, false);
    auto node_column = row.find_column({"node", "nodeid", "nodes", "source", "sources"});
    if (!node_column)
      node_column = graph.ids().are_names() ? row.find_column({"name", "id"})
                                            : row.find_column({"id", "name"});
    if (!node_column || find_node(graph, row.fields[0]) ||
        find_node(graph, row.fields[*node_column]))
      continue;
    // A line with spaces may be a title, whose words are not columns.
    if (row.delimiter == ' ' && row.fields.size() != 2) node_column = 0;
    const auto value_column =
        row.find_column({"value", "start", "before", "label", "time", "distance"});
    header = {line.number, row.delimiter, *node_column,
              row.delimiter != ' ' && value_column ? *value_column
              : *node_column == 0                  ? 1U
                                                   : 0U};
  }
  return header;
}

// Calls visit(line, row, node, value_column) for each line after the header.
template <class Visit>
void for_each_node(const InputFile& file, const Graph& graph, bool has_values, Visit&& visit) {
  const std::vector<Line> lines = split_lines(file.bytes);
  const NodeHeader header = find_node_header(lines, graph);
  Row row;
  bool has_rows = false;
  for (const Line& line : lines) {
    if (line.number <= header.line) continue;
    row.delimiter = header.delimiter != 0 && header.delimiter != ' ' ? header.delimiter
                                                                     : detect_delimiter(line.text);
    row.split_with_delimiter(line.text);
    if (row.delimiter == ' ' && !has_values) row.fields = {line.text};
    const std::size_t column =
        row.delimiter == 0 || (row.delimiter == ' ' && !has_values) ? 0 : header.node_column;
    const std::string_view id = column < row.fields.size() ? row.fields[column] : line.text;
    const auto node = find_node(graph, id);
    const bool is_title =
        !has_rows && header.line == 0 && !graph.ids().are_names() && has_word(line.text);
    if (!node && (is_title || line.text[0] == '#') && !starts_with_spreadsheet_error(line.text))
      continue;
    if (!node) file.throw_line_error(line.number, "the graph has no node {}", quote(id));
    const std::size_t column_count =
        has_values ? std::max(header.node_column, header.value_column) + 1 : 1;
    if (row.fields.size() < column_count || (row.fields.size() > column_count && header.line == 0))
      file.throw_line_error(line.number, "expected {}, not {}",
                            has_values ? "a node and a value" : "one node", quote(line.text));
    visit(line, row, *node, header.value_column);
    has_rows = true;
  }
  if (!has_rows) file.throw_format_error("the file lists no nodes");
}

}  // namespace

Array read_nodes(const std::filesystem::path& path, const Graph& graph) {
  const InputFile file = read_file(path);
  std::vector<std::int64_t> nodes;
  if (is_npy(file)) {
    Array array = read_npy(file);
    if (array.view.dtype == DType::boolean || is_floating_point(array.view.dtype) ||
        array.view.shape.ndim() != 1)
      return array;
    ProgressReporter progress;
    for (std::size_t index = 0; index < get_element_count(array.view.shape); ++index) {
      progress.poll(1);
      const Number id = read_number(array.view, index);
      const auto node = graph.find(id.as<std::int64_t>());
      if (!node) file.throw_format_error("the graph has no node {}", id);
      nodes.push_back(*node);
    }
  } else {
    for_each_node(file, graph, false, [&](const Line&, const Row&, std::int64_t node, std::size_t) {
      nodes.push_back(node);
    });
  }
  const Shape shape = {nodes.size()};
  return make_owned_array(std::move(nodes), shape);
}

Array read_node_values(const std::filesystem::path& path, const Graph& graph, bool are_times) {
  const InputFile file = read_file(path);
  if (is_npy(file)) return read_npy(file);
  Row last;
  const std::vector<Line> lines = split_lines(file.bytes);
  if (!lines.empty()) last.split(lines.back().text, false);
  if (last.fields.size() < 2 && find_node_header(lines, graph).line == 0) {
    Array list = read_text_map(file, lines, TextKind::table).cost;
    list.view = view(list.view.data, list.view.dtype, {get_element_count(list.view.shape)});
    return list;
  }
  const Number default_value = are_times ? Number(kUnreached<double>) : 0;
  std::vector<Number> values(graph.nodes(), default_value);
  for_each_node(file, graph, true,
                [&](const Line& line, const Row& row, std::int64_t node, std::size_t column) {
                  const auto value = row.fields[column] == "-"
                                         ? default_value
                                         : row.parse_number(row.fields[column]);
                  if (!value)
                    file.throw_line_error(line.number, "expected a number, not {}",
                                          quote(row.fields[column]));
                  values[node] = *value;
                });
  const auto column = std::make_shared<NumberColumn>();
  for (const Number value : values) column->push_back(value);
  return {column, column->get_view()};
}

}  // namespace brushfire
