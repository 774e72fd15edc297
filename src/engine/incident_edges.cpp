#include "engine/incident_edges.hpp"

#include <optional>

#include "engine/grid_edges.hpp"
#include "graph/graph_data.hpp"

namespace brushfire::detail {

template <class Dist>
auto IncidentEdges<Dist>::list_edges(VertexIndex vertex, bool is_incoming, bool skips_stencil_edges)
    -> List {
  incident_edges_.clear();
  if (space_.is_graph()) {
    const Adjacency& edges = space_.get_graph().get_adjacency(reverse_ != is_incoming);
    dispatch_weight_type(space_.get_graph().weight_type, [&]<class Weight>(Weight) {
      for (EdgeIndex edge = edges.get_offsets()[vertex]; edge < edges.get_offsets()[vertex + 1];
           ++edge)
        incident_edges_.push_back(
            {static_cast<Sum<Dist>>(edges.weights.as<Weight>()[edge]), edges.get_heads()[edge], 0});
    });
    return incident_edges_;
  }
  dispatch_grid_edges<Dist>(space_.get_grid(), reverse_, [&](const auto& edges) {
    if (!edges.is_open(vertex)) return;
    const auto append_edge = [&](std::size_t move, VertexIndex neighbor, Sum<Dist> edge_cost) {
      incident_edges_.push_back({edge_cost, neighbor, static_cast<std::uint16_t>(move)});
    };
    if (!skips_stencil_edges) edges.for_each_stencil_edge(vertex, is_incoming, append_edge);
    edges.for_each_extra_edge(vertex, is_incoming, append_edge);
  });
  return incident_edges_;
}

template <class Dist>
Sum<Dist> IncidentEdges<Dist>::find_min_edge_cost(VertexIndex tail, VertexIndex head) {
  std::optional<Sum<Dist>> min_edge_cost;
  for (const IncidentEdge<Dist>& edge : list_outgoing(tail)) {
    if (edge.vertex == head && (!min_edge_cost || edge.edge_cost < *min_edge_cost))
      min_edge_cost = edge.edge_cost;
  }
  return min_edge_cost.value();
}

template class IncidentEdges<std::int32_t>;
template class IncidentEdges<std::int64_t>;
template class IncidentEdges<double>;

}  // namespace brushfire::detail
