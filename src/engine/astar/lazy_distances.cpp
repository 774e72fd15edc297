#include "engine/astar/lazy_distances.hpp"

#include "engine/incident_edges.hpp"
#include "graph/graph_data.hpp"

namespace brushfire::detail {

LazyDistanceArray::LazyDistanceArray(const SpaceData& space)
    : space_(space), block_states_(space.get_vertex_count() / kBlockSize + 1, uninitialized) {
  require_memory(8.0 * static_cast<double>(space.get_vertex_count()), "the route");
  // Vector loads may read one block before and after the array.
  distances_ =
      storage_.ensure_capacity<double>((block_states_.size() + 2) * kBlockSize) + kBlockSize;
}

void LazyDistanceArray::clear() {
  for (const VertexIndex block : initialized_blocks_) block_states_[block] = uninitialized;
  initialized_blocks_.clear();
}

void LazyDistanceArray::initialize_block_neighbors(VertexIndex vertex) {
  const std::size_t last = space_.get_vertex_count() - 1;
  if (space_.is_graph()) {
    const Adjacency& edges = space_.get_graph().outgoing;
    for (EdgeIndex edge = edges.get_offsets()[vertex]; edge < edges.get_offsets()[vertex + 1];
         ++edge)
      initialize_range(edges.get_heads()[edge], edges.get_heads()[edge]);
    // Once a quarter of the blocks are initialized, initializing the remainder is faster than
    // scanning every edge twice.
    if (4 * initialized_blocks_.size() < block_states_.size()) return;
    initialize_range(0, last);
    std::ranges::fill(block_states_, neighbors_initialized);
    return;
  }
  const GridData& grid = space_.get_grid();
  const auto first = static_cast<std::ptrdiff_t>(vertex / kBlockSize * kBlockSize);
  const auto clamp_index = [&](std::ptrdiff_t index) {
    return std::clamp<std::ptrdiff_t>(index, 0, last);
  };
  for (const StencilMove& move : grid.stencil.moves)
    initialize_range(clamp_index(first + move.delta),
                     clamp_index(first + move.delta + kBlockSize - 1));
  IncidentEdges<double> incident_edges(grid, false);
  for (std::size_t tail = first; grid.extra_edges && tail <= std::min(first + kBlockSize - 1, last);
       ++tail) {
    if (!grid.extra_edges.is_endpoint(tail)) continue;
    for (const IncidentEdge<double>& edge :
         incident_edges.get_extra_edges_from(static_cast<VertexIndex>(tail)))
      initialize_range(edge.vertex, edge.vertex);
  }
  block_states_[vertex / kBlockSize] = neighbors_initialized;
}

}  // namespace brushfire::detail
