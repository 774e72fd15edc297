// Exports a graph as compressed sparse rows, and restores it.
#include <utility>

#include "base/array_reader.hpp"
#include "base/error.hpp"
#include "brushfire/state.hpp"
#include "graph/graph_data.hpp"

namespace brushfire {

GraphState export_state(const Graph& graph) {
  const detail::GraphData& data = detail::SpaceAccess::get_data(graph).get_graph();
  const detail::Adjacency& edges = data.outgoing;
  const Shape edge_shape = {data.directed_edge_count};
  GraphState state = {{.heads = view(edges.get_heads(), edge_shape),
                       .weights = view(edges.weights.as<void>(), data.weight_type, edge_shape),
                       .directed = data.is_directed,
                       .offsets = view(edges.get_offsets(), {data.get_vertex_count() + 1}),
                       .ids = data.ids,
                       .metadata = data.metadata},
                      {detail::SpaceAccess::share_data(graph)}};
  // Integer-valued floating-point weights are stored as integers, but the distances must remain
  // floating-point.
  if (!data.edge_costs.are_integers && !detail::is_floating_point(data.weight_type)) {
    detail::dispatch_weight_type(data.weight_type, [&]<class Weight>(Weight) {
      const Weight* stored = edges.weights.as<Weight>();
      const auto weights =
          std::make_shared<std::vector<double>>(stored, stored + data.directed_edge_count);
      state.options.weights = view(*weights);
      state.owners.push_back(weights);
    });
  }
  return state;
}

Graph restore_graph(GraphOptions options) {
  if (!options.offsets)
    detail::throw_error(ErrorCode::incompatible_arguments, "restore_graph needs {}",
                        Argument("offsets"));
  return {std::move(options), true};
}

}  // namespace brushfire
