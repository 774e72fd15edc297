// Reads DIMACS and Matrix Market files, whose header declares the node and edge counts and whose
// ids start at 1.
#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "base/array_reader.hpp"
#include "base/progress.hpp"
#include "brushfire/errors.hpp"
#include "io/graphs/edges.hpp"
#include "io/text/lines.hpp"

namespace brushfire::detail {
namespace {

class CountedEdges {
 public:
  /// The counts are the last two fields of `header`.
  CountedEdges(const InputFile& file, const Line& line, const Row& header)
      : file_(file), header_line_(line.number) {
    const auto parse_count = [&](std::string_view field, std::string_view description,
                                 std::int64_t max_count) {
      const auto value = parse_number(field);
      if (value && value->as<double>() > static_cast<double>(max_count)) {
        ErrorInfo info =
            make_error_info(ErrorCode::too_large, "the header declares {} {}; the limit is {}",
                            field, description, max_count);
        info.file = file.name;
        info.line = line.number;
        throw_error(std::move(info));
      }
      if (!value || !value->is_integer() || value->as<double>() < 0)
        file.throw_line_error(line.number, "expected the number of {}, not {}", description,
                              quote(field));
      return value->as<std::int64_t>();
    };
    edges_.nodes = parse_count(header.fields[header.fields.size() - 2], "nodes", kMaxNodeCount);
    declared_edge_count_ = parse_count(header.fields.back(), "edges", kMaxEdgeCount);
    // The file size bounds the reservation, because the header may be wrong.
    edges_.tails.reserve(std::min(declared_edge_count_, file.bytes.size() / 4));
    edges_.heads.reserve(edges_.tails.capacity());
  }

  /// `first` is the index of the field that holds the tail.
  void add_edge(const Line& line, const Row& row, std::size_t first, bool has_weight) {
    if (row.fields.size() != first + (has_weight ? 3 : 2))
      file_.throw_line_error(line.number, "expected two nodes{}, not {}",
                             has_weight ? " and a weight" : "", quote(line.text));
    edges_.tails.push_back(parse_node(line, row.fields[first]));
    edges_.heads.push_back(parse_node(line, row.fields[first + 1]));
    if (has_weight)
      edges_.weights.push_back(parse_weight(file_, line.number, row.fields[first + 2], row));
  }

  Edges finish() {
    if (edges_.tails.size() != declared_edge_count_)
      file_.throw_line_error(header_line_, "the header declares {} edges, but the file has {}",
                             declared_edge_count_, edges_.tails.size());
    return std::move(edges_);
  }

 private:
  std::int64_t parse_node(const Line& line, std::string_view field) const {
    const auto id = parse<std::int64_t>(field);
    if (!id || *id < 1 || *id > edges_.nodes)
      file_.throw_line_error(line.number, "expected a node from 1 to {}, not {}", edges_.nodes,
                             quote(field));
    return *id - 1;
  }

  const InputFile& file_;
  std::size_t header_line_;
  std::size_t declared_edge_count_;
  Edges edges_;
};

// Reads the array format: one entry per line in column-major order, where zero denotes no edge. A
// triangular matrix lists the rows from `first_row_offset` below the diagonal.
Edges read_dense_matrix(const InputFile& file, LineReader& lines,
                        std::optional<int> first_row_offset) {
  Edges edges;
  std::int64_t tail = first_row_offset.value_or(0);
  std::int64_t head = 0;
  Row row = {.delimiter = ' '};
  while (const auto line = lines.read_line()) {
    if (line->text[0] == '%') continue;
    if (edges.nodes == 0) {
      row.split_with_delimiter(line->text);
      if (row.fields.size() == 2 && row.fields[0] == row.fields[1])
        edges.nodes = parse<std::int32_t>(row.fields[0]).value_or(0);
      if (edges.nodes <= 0)
        file.throw_line_error(line->number,
                              "expected the size of a square matrix, 'NODES NODES', not {}",
                              quote(line->text));
      continue;
    }
    if (std::max(tail, head) >= edges.nodes)
      file.throw_line_error(line->number, "the matrix has more entries than its header declares");
    if (const Number weight = parse_weight(file, line->number, line->text, row);
        weight.as<double>() != 0) {
      edges.tails.push_back(tail);
      edges.heads.push_back(head);
      edges.weights.push_back(weight);
    }
    if (++tail == edges.nodes) {
      ++head;
      tail = first_row_offset ? head + *first_row_offset : 0;
    }
  }
  if (edges.nodes == 0 || std::max(tail, head) < edges.nodes)
    file.throw_format_error("the matrix has fewer entries than its header declares");
  return edges;
}

Edges read_sparse_matrix(const InputFile& file, LineReader& lines, bool has_weights) {
  std::optional<CountedEdges> edges;
  Row row = {.delimiter = ' '};
  while (const auto line = lines.read_line()) {
    if (line->text[0] == '%') continue;
    row.split_with_delimiter(line->text);
    if (edges) {
      edges->add_edge(*line, row, 0, has_weights);
    } else if (row.fields.size() == 3 && row.fields[0] == row.fields[1]) {
      edges.emplace(file, *line, row);
    } else {
      file.throw_line_error(line->number,
                            "expected the size of a square matrix, 'NODES NODES ENTRIES', not {}",
                            quote(line->text));
    }
  }
  if (!edges) file.throw_format_error("the line with the matrix's size is missing");
  return edges->finish();
}

// Appends the omitted triangle of a skew-symmetric matrix.
void add_negated_edges(Edges& edges) {
  const std::size_t stored_count = edges.tails.size();
  ProgressReporter progress;
  for (std::size_t edge = 0; edge < stored_count; ++edge) {
    progress.poll(1);
    const Number weight = read_number(edges.weights.get_view(), edge);
    edges.tails.push_back(edges.heads[edge]);
    edges.heads.push_back(edges.tails[edge]);
    edges.weights.push_back(weight.is_integer() && weight.as<std::int64_t>() != INT64_MIN
                                ? Number(-weight.as<std::int64_t>())
                                : Number(-weight.as<double>()));
  }
}

}  // namespace

Edges read_dimacs(const InputFile& file) {
  std::optional<CountedEdges> edges;
  Row row = {.delimiter = ' '};
  for (LineReader lines(file.bytes); const auto line = lines.read_line();) {
    const int kind = line->text[0] | ('a' - 'A');
    if (kind == 'c') continue;
    row.split_with_delimiter(line->text);
    const bool is_tagged = !row.fields.empty() && row.fields[0].size() == 1;
    if (is_tagged && kind == 'a') {
      if (!edges)
        file.throw_line_error(line->number, "an arc comes before the line 'p sp NODES ARCS'");
      edges->add_edge(*line, row, 1, true);
    } else if (is_tagged && kind == 'p' && !edges) {
      if (row.fields.size() != 4 || to_lowercase(row.fields[1]) != "sp")
        file.throw_line_error(line->number, "expected 'p sp NODES ARCS', not {}",
                              quote(line->text));
      edges.emplace(file, *line, row);
    } else if (edges) {
      file.throw_line_error(line->number, "expected 'a TAIL HEAD WEIGHT', not {}",
                            quote(line->text));
    }
  }
  if (!edges) file.throw_format_error("the line 'p sp NODES ARCS' is missing");
  return edges->finish();
}

bool is_matrix_market_banner(std::string_view line) {
  // Network Repository writes one percent sign.
  const std::string key = normalize_column_name(line.substr(0, 24));
  return key.starts_with("%%matrixmarket") || key.starts_with("%matrixmarketmatrix");
}

Edges read_matrix_market(const InputFile& file, bool allows_dense) {
  LineReader lines(file.bytes);
  std::optional<Line> line = lines.read_line();
  while (line && !is_matrix_market_banner(line->text)) line = lines.read_line();
  if (!line) file.throw_format_error("the line '%%MatrixMarket matrix coordinate ...' is missing");
  Row banner = {.delimiter = ' '};
  banner.split_with_delimiter(line->text);
  const bool is_dense = banner.find_column({"array"}).has_value();
  const bool has_weights =
      banner.find_column({"integer", "unsignedinteger", "real", "double"}).has_value();
  const bool is_symmetric = banner.find_column({"symmetric"}).has_value();
  const bool is_skew = banner.find_column({"skewsymmetric"}).has_value();
  if (!banner.find_column({"coordinate", "array"}) ||
      !(has_weights || (banner.find_column({"pattern"}) && !is_skew)) ||
      !(is_symmetric || is_skew || banner.find_column({"general"})))
    file.throw_line_error(line->number,
                          "a graph is a matrix that is pattern, integer or real, and general, "
                          "symmetric or skew-symmetric");
  if (is_dense && !allows_dense)
    file.throw_line_error(line->number,
                          "an array, unlike a coordinate matrix, may not be a graph; pass {} to "
                          "read its non-zero entries as edges",
                          Option{"format", "edges"});

  Edges edges = is_dense ? read_dense_matrix(
                               file, lines,
                               is_symmetric || is_skew ? std::optional(int{is_skew}) : std::nullopt)
                         : read_sparse_matrix(file, lines, has_weights);
  if (is_skew) add_negated_edges(edges);
  edges.is_directed = !is_symmetric;
  return edges;
}

}  // namespace brushfire::detail
