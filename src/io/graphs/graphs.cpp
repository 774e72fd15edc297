// Detects the format of a graph file, and calls its reader.
#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/array_reader.hpp"
#include "brushfire/errors.hpp"
#include "io/graphs/edge_layout.hpp"
#include "io/graphs/edges.hpp"
#include "io/text/lines.hpp"

namespace brushfire::detail {
namespace {

enum class GraphFormat : std::uint8_t { dimacs, matrix_market, graphml, networkx, edge_list };

std::vector<Line> read_first_lines(const InputFile& file) {
  constexpr std::size_t kSampleSize = 1 << 16;
  std::vector<Line> lines = split_lines(file.bytes.substr(0, kSampleSize), 200);
  if (file.bytes.size() > kSampleSize && !lines.empty()) lines.pop_back();
  return lines;
}

std::optional<GraphFormat> detect_graph_format(const InputFile& file, std::string_view extension) {
  if (extension == ".graphml" || file.bytes.substr(0, 4096).contains("<graphml"))
    return GraphFormat::graphml;
  if (file.is_binary()) return std::nullopt;
  const std::vector<Line> lines = read_first_lines(file);
  for (const Line& line : lines) {
    if (is_esri_header(line.text)) return std::nullopt;
    if (is_matrix_market_banner(line.text)) return GraphFormat::matrix_market;
    if (normalize_column_name(line.text.substr(0, 16)).starts_with("psp") && is_space(line.text[1]))
      return GraphFormat::dimacs;
  }
  if (extension == ".gr") return GraphFormat::dimacs;
  if (extension == ".mtx") return GraphFormat::matrix_market;
  if (is_networkx_edge_list(lines)) return GraphFormat::networkx;
  constexpr std::array kEdgeListExtensions = {".el", ".wel", ".edges", ".edgelist"};
  if (std::ranges::count(kEdgeListExtensions, extension) > 0 || is_edge_list(lines))
    return GraphFormat::edge_list;
  return std::nullopt;
}

Edges read_edges(const InputFile& file, GraphFormat format, const ReadOptions& read_options) {
  if (format == GraphFormat::graphml) return read_graphml(file, read_options.weight);
  if (file.is_binary())
    file.throw_format_error(
        "a graph must be UTF-8 text, either uncompressed or compressed with gzip");
  if (format == GraphFormat::networkx) return read_networkx_edge_list(file, read_options.weight);
  if (format == GraphFormat::edge_list) return read_edge_list(file, read_options);
  if (!read_options.weight.empty() && !is_none(read_options.weight))
    file.throw_format_error("the file has no named columns, so {} must be 'none'",
                            Argument("weight"));
  return format == GraphFormat::dimacs
             ? read_dimacs(file)
             : read_matrix_market(file, read_options.format == Format::edges);
}

}  // namespace

bool is_graph(const InputFile& file, std::string_view extension) {
  if (is_npy(file)) return false;
  if (detect_graph_format(file, extension)) return true;
  if (!file.is_binary() && may_be_edge_list(read_first_lines(file)))
    file.throw_format_error("the table may be an edge list or a grid; pass {} or {}",
                            Option{"format", "edges"}, Option{"format", "grid"});
  return false;
}

Graph read_graph(const InputFile& file, std::string_view extension, const ReadOptions& read_options,
                 SpaceMetadata metadata) {
  Edges edges = read_edges(
      file, detect_graph_format(file, extension).value_or(GraphFormat::edge_list), read_options);
  // An undirected file stores each edge once, and a directed graph needs both directions.
  if (!edges.is_directed && read_options.directed == true) {
    for_each_block(0, edges.tails.size(), [&](std::size_t first, std::size_t count) {
      for (std::size_t edge = first; edge < first + count; ++edge) edges.add_reverse_edge(edge);
    });
  }
  return Graph({.tails = view(edges.tails),
                .heads = view(edges.heads),
                .weights = is_none(read_options.weight) ? View{} : edges.weights.get_view(),
                .nodes = edges.nodes,
                .directed = read_options.directed.value_or(edges.is_directed),
                .ids = std::move(edges.ids),
                .metadata = std::move(metadata)});
}

}  // namespace brushfire::detail
