// The public members of Graph and NodeIds.
#include "brushfire/graph.hpp"

#include <algorithm>
#include <memory>
#include <numeric>
#include <utility>

#include "base/error.hpp"
#include "base/sort.hpp"
#include "graph/graph_data.hpp"

namespace brushfire {

NodeIds::NodeIds(std::vector<std::string> names)
    : names_(std::move(names)), nodes_by_name_(names_.size()) {
  std::ranges::iota(nodes_by_name_, 0);
  detail::sort_cancellably(nodes_by_name_,
                           [&](std::uint32_t node) { return std::string_view(names_[node]); });
}

Graph::Graph(GraphOptions options) : Graph(std::move(options), false) {}

Graph::Graph(GraphOptions options, bool is_exported) {
  const auto graph = std::make_shared<detail::GraphData>();
  const bool is_directed = options.directed;
  // An exported adjacency already lists each undirected edge in both directions.
  options.directed |= is_exported;
  detail::build_graph_data(options, is_exported, *graph);
  graph->is_directed = is_directed;
  const std::size_t id_count = options.ids.numbers_.size() + options.ids.names_.size();
  if (id_count > 0 && id_count != graph->get_vertex_count())
    detail::throw_error(ErrorCode::wrong_shape, "{} has {} values for {} nodes", Argument("ids"),
                        id_count, graph->get_vertex_count());
  graph->ids = std::move(options.ids);
  graph->metadata = std::move(options.metadata);
  data_ = graph;
}

Graph Space::as_graph(std::string_view purpose) const {
  if (!is_graph())
    detail::throw_error(ErrorCode::wrong_type, "{} needs a graph, not a grid", purpose);
  return Graph(*this);
}

std::int64_t Graph::edges() const {
  return static_cast<std::int64_t>(data_->get_graph().directed_edge_count) / (directed() ? 1 : 2);
}

bool Graph::directed() const { return data_->get_graph().is_directed; }

const NodeIds& Graph::ids() const { return data_->get_graph().ids; }

std::optional<std::int64_t> Graph::find(std::int64_t id) const {
  const NodeIds& node_ids = ids();
  if (node_ids.are_names()) return find(std::to_string(id));
  if (node_ids.numbers_.empty())
    return id >= node_ids.first_ && id < node_ids.first_ + nodes()
               ? std::optional(id - node_ids.first_)
               : std::nullopt;
  const auto found = std::ranges::lower_bound(node_ids.numbers_, id);
  if (found == node_ids.numbers_.end() || *found != id) return std::nullopt;
  return found - node_ids.numbers_.begin();
}

std::optional<std::int64_t> Graph::find(std::string_view id) const {
  const NodeIds& node_ids = ids();
  if (!node_ids.are_names()) {
    const auto number = detail::parse<std::int64_t>(id);
    return number ? find(*number) : std::nullopt;
  }
  const auto get_name = [&](std::uint32_t node) { return std::string_view(node_ids.names_[node]); };
  const auto found = std::ranges::lower_bound(node_ids.nodes_by_name_, id, {}, get_name);
  if (found == node_ids.nodes_by_name_.end() || get_name(*found) != id) return std::nullopt;
  return *found;
}

}  // namespace brushfire
