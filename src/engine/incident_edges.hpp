// Lists the edges at one vertex of a grid or a graph. For code that visits few vertices, or that
// runs too rarely to be instantiated for each cost type.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "engine/problem.hpp"

namespace brushfire::detail {

template <class Dist>
struct IncidentEdge {
  Sum<Dist> edge_cost;
  VertexIndex vertex;  ///< The other endpoint.
  std::uint16_t move;  ///< The move index or ExtraEdge::kLinkMove; 0 on a graph.
};

/// A returned list is valid until the next call. A wall has no edges.
template <class Dist>
class IncidentEdges {
 public:
  using List = std::span<const IncidentEdge<Dist>>;

  IncidentEdges(const SpaceData& space, bool reverse) : space_(space), reverse_(reverse) {}

  List list_outgoing(VertexIndex vertex) { return list_edges(vertex, false, false); }
  List list_incoming(VertexIndex vertex) { return list_edges(vertex, true, false); }
  /// These two list only the wrapped moves and links of a grid, and all edges of a graph.
  List get_extra_edges_from(VertexIndex vertex) { return list_edges(vertex, false, true); }
  List get_extra_edges_into(VertexIndex vertex) { return list_edges(vertex, true, true); }

  /// Returns the minimum cost of the edges from `tail` to `head`. At least one must exist.
  Sum<Dist> find_min_edge_cost(VertexIndex tail, VertexIndex head);

 private:
  List list_edges(VertexIndex vertex, bool is_incoming, bool skips_stencil_edges);

  const SpaceData& space_;
  bool reverse_;
  std::vector<IncidentEdge<Dist>> incident_edges_;
};

}  // namespace brushfire::detail
