// Reads the default output of networkx.write_edgelist: two nodes and a Python dict on each line.
#include <algorithm>
#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "io/graphs/edge_layout.hpp"
#include "io/graphs/edges.hpp"
#include "io/text/lines.hpp"

namespace brushfire::detail {
namespace {

bool ends_with_dict(std::string_view text) {
  return text.ends_with("{}") ||
         (text.ends_with('}') && (text.contains("{'") || text.contains("{\"")));
}

// Removes and returns the part of `text` before the first `delimiter` outside strings and brackets.
std::string_view take_item(std::string_view& text, char delimiter) {
  std::size_t end = 0;
  char open_quote = 0;
  for (int depth = 0; end < text.size(); ++end) {
    const char character = text[end];
    if (open_quote != 0) {
      if (character == '\\') ++end;
      if (character == open_quote) open_quote = 0;
    } else if (character == delimiter && depth == 0) {
      break;
    } else if (character == '\'' || character == '"') {
      open_quote = character;
    } else {
      depth += int{std::string_view("([{").contains(character)} -
               int{std::string_view(")]}").contains(character)};
    }
  }
  const std::string_view item = trim(text.substr(0, end));
  text.remove_prefix(std::min(end + 1, text.size()));
  return item;
}

// Removes the quotes of a string, or the type of a NumPy scalar such as np.float64(2.5).
std::string_view unwrap_literal(std::string_view literal) {
  if (literal.starts_with("np.") && literal.ends_with(')'))
    literal.remove_prefix(std::min(literal.find('('), literal.size()));
  else if (!literal.starts_with('\'') && !literal.starts_with('"'))
    return literal;
  return literal.size() >= 2 ? literal.substr(1, literal.size() - 2) : literal;
}

// Calls visit(key, value) for each item of `dict`, which includes its braces.
template <class Visit>
void for_each_item(std::string_view dict, Visit visit) {
  for (std::string_view items = dict.substr(1, dict.size() - 2); !items.empty();) {
    std::string_view value = take_item(items, ',');
    const std::string_view key = take_item(value, ':');
    visit(unwrap_literal(key), unwrap_literal(trim(value)));
  }
}

// Calls visit(line, nodes, dict) for each edge.
template <class Visit>
void for_each_edge(const InputFile& file, Visit visit) {
  Row row;
  bool has_edges = false;
  for (LineReader lines(file.bytes); const auto line = lines.read_line();) {
    const bool has_dict = ends_with_dict(line->text);
    if (has_dict ? is_edge_comment(line->text, ' ')
                 : is_edge_comment(line->text) || (!has_edges && !line->text.contains('{')))
      continue;
    const std::size_t dict_offset = std::min(line->text.find('{'), line->text.size());
    std::string_view nodes = line->text.substr(0, dict_offset);
    // The delimiter precedes the dict.
    row.delimiter = nodes.empty() ? ' ' : nodes.back();
    row.split_with_delimiter(nodes);
    // A tuple, such as a node of networkx.grid_2d_graph, contains the delimiter.
    if (nodes.starts_with('('))
      row.fields = {take_item(nodes, row.delimiter), take_item(nodes, row.delimiter)};
    if (!has_dict || row.fields.size() != 2 || row.fields[0].empty() || row.fields[1].empty())
      file.throw_line_error(line->number, "expected two nodes and a dict, not {}",
                            quote(line->text));
    visit(*line, row, line->text.substr(dict_offset));
    has_edges = true;
  }
}

}  // namespace

bool is_networkx_edge_list(std::span<const Line> first_lines) {
  Row row;
  for (const Line& line : first_lines) {
    if (is_edge_comment(line.text)) continue;
    if (ends_with_dict(line.text)) return !line.text.starts_with('{');
    // Below a header, a dict is an ordinary column.
    row.split(line.text, false);
    if (row.delimiter != ' ' && row.fields.size() > 2) return false;
  }
  return false;
}

Edges read_networkx_edge_list(const InputFile& file, std::string_view weight_attribute) {
  Edges edges;
  NameTable nodes;
  NameTable keys;
  std::vector<EdgeAttribute> attributes;
  for_each_edge(file, [&](const Line&, const Row& row, std::string_view dict) {
    edges.tails.push_back(nodes.insert_name(row.fields[0]));
    edges.heads.push_back(nodes.insert_name(row.fields[1]));
    for_each_item(dict, [&](std::string_view key, std::string_view value) {
      const std::size_t index = keys.insert_name(key);
      if (index == attributes.size()) attributes.push_back({key});
      attributes[index].is_numeric = attributes[index].is_numeric || parse_number(value);
    });
  });
  if (edges.tails.empty()) file.throw_format_error("the file lists no edges");
  assign_ids(edges, {nodes.get_names().begin(), nodes.get_names().end()});

  const auto selected = select_weight(file, 0, attributes, weight_attribute);
  if (!selected) return edges;
  const std::string_view weight_key = attributes[*selected].name;
  for_each_edge(file, [&](const Line& line, const Row&, std::string_view dict) {
    std::optional<Number> weight = get_default_weight(weight_key);
    for_each_item(dict, [&](std::string_view key, std::string_view value) {
      if (key == weight_key) weight = parse_weight(file, line.number, value);
      // A decimal comma splits the number into two items.
      if (value.empty() && parse_number(key))
        file.throw_line_error(line.number, "expected a Python dict, not {}", quote(dict));
    });
    if (!weight)
      file.throw_line_error(line.number, "the edge has no attribute {}", quote(weight_key));
    edges.weights.push_back(*weight);
  });
  return edges;
}

}  // namespace brushfire::detail
