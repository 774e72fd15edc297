// Reads edge lists. Each line has two ids, which are integers or names, and an optional weight.
#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <format>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "io/graphs/edge_layout.hpp"
#include "io/graphs/edges.hpp"
#include "io/text/csv.hpp"
#include "io/text/lines.hpp"
#include "io/text/table.hpp"

namespace brushfire::detail {
namespace {

bool is_undirected(const Row& row, const EdgeColumns& columns) {
  const auto get_field = [&](std::optional<std::size_t> column) {
    return column && *column < row.fields.size() ? to_lowercase(row.fields[*column]) : "";
  };
  if (!columns.type && !columns.is_directed) return false;
  const std::string flag = get_field(columns.is_directed);
  return get_field(columns.type) == "undirected" || flag == "false" || flag == "no" || flag == "0";
}

class EdgeListReader {
 public:
  EdgeListReader(const InputFile& file, const EdgeLayout& layout) : file_(file), layout_(layout) {}

  /// Returns nothing if an id is not an integer.
  std::optional<Edges> read_integer_ids() {
    auto edges = read_rows(0, parse_integer_id);
    if (edges && layout_.is_bipartite) {
      name_bipartite_nodes(*edges);
    } else if (edges) {
      compact_ids(*edges);
    }
    return edges;
  }

  Edges read_names() {
    NameTable table;
    const auto insert_name = [&](std::string_view name) {
      return std::optional(table.insert_name(name));
    };
    const bool uses_spaces = layout_.delimiter == ' ';
    Edges edges = *read_rows(uses_spaces ? '\0' : layout_.delimiter, insert_name);
    if (uses_spaces && has_marked_tails(table)) {
      table = {};
      edges = *read_rows(' ', insert_name);
    }
    std::vector<std::string> names;
    for (const std::string_view name : table.get_names()) names.push_back(unescape_field(name));
    assign_ids(edges, std::move(names));
    return edges;
  }

 private:
  // Returns nothing if parse_node(field) does. `comment_delimiter` is passed to is_edge_comment.
  template <class ParseNode>
  std::optional<Edges> read_rows(char comment_delimiter, ParseNode&& parse_node) {
    const EdgeColumns& columns = layout_.columns;
    const std::size_t min_field_count =
        std::max({columns.tail, columns.head, columns.weight.value_or(0),
                  columns.reverse_weight.value_or(0)}) +
        1;
    Edges edges = {.is_directed = layout_.is_directed};
    std::vector<std::size_t> undirected_edges;
    char decimal_mark = 0;
    comments_.clear();
    Row row = {.delimiter = layout_.delimiter};
    for (LineReader lines(file_.bytes); const auto line = lines.read_line();) {
      // Concatenated files repeat their header.
      if (line->number < layout_.first_line || line->text == layout_.header) continue;
      if (is_edge_comment(line->text, comment_delimiter)) {
        if (starts_with_spreadsheet_error(line->text))
          file_.throw_line_error(line->number, "expected a node, not the spreadsheet error in {}",
                                 quote(line->text));
        if (!is_edge_comment(line->text, ' ')) comments_.push_back(*line);
        continue;
      }
      row.split_with_delimiter(strip_trailing_comment(line->text));
      if (is_edge_comment(line->text) && layout_.delimiter == ' ' &&
          row.fields.size() != layout_.column_count)
        continue;
      if (row.fields.size() < min_field_count || row.fields.size() > layout_.column_count ||
          row.fields[columns.tail].empty() || row.fields[columns.head].empty())
        file_.throw_line_error(line->number, "expected two nodes{}, not {}",
                               columns.weight ? " and a weight" : "", quote(line->text));
      const std::optional<std::int64_t> tail = parse_node(row.fields[columns.tail]);
      const std::optional<std::int64_t> head = parse_node(row.fields[columns.head]);
      if (!tail || !head) return std::nullopt;
      if (is_undirected(row, columns)) undirected_edges.push_back(edges.tails.size());
      const auto add_edge = [&](std::int64_t from, std::int64_t to,
                                std::optional<std::size_t> weight_column) {
        edges.tails.push_back(from);
        edges.heads.push_back(to);
        if (!weight_column) return;
        const Number weight = parse_weight(file_, line->number, row.fields[*weight_column], row);
        if (!weight.is_integer())
          check_decimal_mark(file_, *line, row.fields[*weight_column], decimal_mark);
        // An infinite weight omits the edge, and keeps its nodes.
        edges.weights.push_back(columns.reverse_weight && weight.as<double>() < 0
                                    ? Number(kUnreached<double>)
                                    : weight);
      };
      add_edge(*tail, *head, columns.weight);
      if (columns.reverse_weight) add_edge(*head, *tail, columns.reverse_weight);
    }
    edges.set_undirected(undirected_edges);
    return edges;
  }

  // Returns whether the comments of the form "#name other" are edges, which is so if some node's
  // name starts with # or %.
  bool has_marked_tails(const NameTable& table) const {
    if (comments_.empty()) return false;
    if (std::ranges::any_of(table.get_names(),
                            [](std::string_view name) { return is_edge_comment(name); }))
      return true;
    Row row = {.delimiter = ' '};
    for (const Line& line : comments_) {
      row.split_with_delimiter(line.text);
      if (row.fields.size() == layout_.column_count && row.fields.size() > 1 &&
          table.has_name(row.fields[1]) && !table.has_name(row.fields[0].substr(1)))
        file_.throw_line_error(line.number,
                               "{} may be a node or a comment; quote a node's name, or put a space "
                               "after the '{}' of a comment",
                               quote(row.fields[0]), line.text[0]);
    }
    return false;
  }

  // Names the tail n "Ln" and the head n "Rn".
  static void name_bipartite_nodes(Edges& edges) {
    std::vector<std::string> names;
    for (const auto& [endpoints, prefix] :
         {std::pair(&edges.tails, 'L'), std::pair(&edges.heads, 'R')}) {
      Edges side = {.tails = std::move(*endpoints)};
      compact_ids(side);
      *endpoints = std::move(side.tails);
      for (std::int64_t& node : *endpoints) node += std::ssize(names);
      for (std::int64_t node = 0; node < side.nodes; ++node)
        names.push_back(std::format("{}{}", prefix, side.ids.number(node)));
    }
    assign_ids(edges, std::move(names));
  }

  const InputFile& file_;
  const EdgeLayout& layout_;
  /// The comments without a space after their first character.
  std::vector<Line> comments_;
};

}  // namespace

Edges read_edge_list(const InputFile& file, const ReadOptions& read_options) {
  const EdgeLayout layout = detect_edge_layout(file, read_options);
  EdgeListReader reader(file, layout);
  std::optional<Edges> edges = reader.read_integer_ids();
  return edges ? *std::move(edges) : reader.read_names();
}

}  // namespace brushfire::detail
