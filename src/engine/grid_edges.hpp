// Scalar traversal of a grid's edges, for the engines that relax one edge at a time.
#pragma once

#include <cstdint>
#include <type_traits>

#include "engine/problem.hpp"

namespace brushfire::detail {

/// The edges in the direction of a search: against the moves if it runs in reverse.
template <class Cost, class Dist>
class GridEdges {
 public:
  GridEdges(const GridData& grid, const Cost* costs, bool reverse)
      : grid_(grid), view_(grid.get_view(costs)), sign_(reverse ? -1 : 1) {}

  std::size_t get_move_count() const { return grid_.stencil.moves.size(); }
  Point get_offset(std::size_t move_index) const {
    return view_.moves[move_index].offset * Point{sign_, sign_, sign_};
  }
  std::ptrdiff_t get_delta(std::size_t move_index) const {
    return view_.moves[move_index].delta * sign_;
  }

  /// Returns whether every move from `point` stays inside the grid.
  bool is_interior(const Point& point) const {
    const auto is_within = [](std::int64_t value, std::int64_t radius, std::int64_t size) {
      return (value >= radius) & (value < size - radius);
    };
    const Point& radius = grid_.stencil.radius;
    const Point& size = view_.size;
    return is_within(point.plane, radius.plane, size.plane) &
           is_within(point.row, radius.row, size.row) &
           is_within(point.column, radius.column, size.column);
  }

  bool is_open(std::ptrdiff_t vertex) const { return view_.is_open(vertex); }

  /// Evaluates the edge that leaves the open `vertex`, which is at `point`, by move `move_index`.
  /// Its other end must be an open cell of the grid.
  [[gnu::always_inline]] Edge<Sum<Dist>> evaluate_edge(std::size_t move_index,
                                                       std::ptrdiff_t vertex,
                                                       const Point& point) const {
    const StencilMove& move = view_.moves[move_index];
    const std::ptrdiff_t tail = sign_ > 0 ? vertex : vertex - move.delta;
    return view_.template evaluate_edge<Sum<Dist>>(
        move_index, sign_ > 0 ? point : point - move.offset, tail, tail + move.delta,
        [tail](const RequiredCell& cell) { return tail + cell.delta; });
  }

  /// Calls visit(move_index, neighbor, edge_cost) for each stencil edge out of the open `vertex`,
  /// or into it if `is_incoming`.
  template <class Visit>
  void for_each_stencil_edge(VertexIndex vertex, bool is_incoming, Visit&& visit) const {
    const Point point = grid_.extent.to_point(vertex);
    const bool is_interior_cell = is_interior(point);
    for (std::size_t move_index = 0; move_index < get_move_count(); ++move_index) {
      const Point neighbor_point =
          is_incoming ? point - get_offset(move_index) : point + get_offset(move_index);
      const std::ptrdiff_t neighbor =
          is_incoming ? vertex - get_delta(move_index) : vertex + get_delta(move_index);
      if ((!is_interior_cell && !grid_.extent.contains(neighbor_point)) || !is_open(neighbor))
        continue;
      const auto edge = evaluate_edge(move_index, is_incoming ? neighbor : vertex,
                                      is_incoming ? neighbor_point : point);
      if (edge.is_open) visit(move_index, static_cast<VertexIndex>(neighbor), edge.cost);
    }
  }

  /// Like for_each_stencil_edge, for wrapped moves and links. A link's `move_index` is
  /// ExtraEdge::kLinkMove.
  template <class Visit>
  void for_each_extra_edge(VertexIndex vertex, bool is_incoming, Visit&& visit) const {
    const ExtraEdges& extra_edges = grid_.extra_edges;
    if (!extra_edges.is_endpoint(vertex)) return;
    const Extent& extent = grid_.extent;
    const Point point = extent.to_point(vertex);
    const bool is_tail = is_incoming == (sign_ < 0);
    for (std::size_t move_index = 0; move_index < get_move_count(); ++move_index) {
      const Point unwrapped =
          is_incoming ? point - get_offset(move_index) : point + get_offset(move_index);
      if (extent.contains(unwrapped)) continue;
      const Point neighbor = extra_edges.wrap_point(unwrapped);
      if (!extent.contains(neighbor) || !is_open(extent.to_index(neighbor))) continue;
      const Point& tail = is_tail ? point : neighbor;
      const auto edge = view_.template evaluate_edge<Sum<Dist>>(
          move_index, tail, extent.to_index(tail), extent.to_index(is_tail ? neighbor : point),
          [&](const RequiredCell& cell) {
            return extent.to_index(extra_edges.wrap_point(tail + cell.offset));
          });
      if (edge.is_open)
        visit(move_index, static_cast<VertexIndex>(extent.to_index(neighbor)), edge.cost);
    }
    for (const ExtraEdges::Link& link : extra_edges.get_links_at(vertex, !is_tail)) {
      if (is_open(link.neighbor) &&
          (!view_.regions || view_.regions.are_connected(vertex, link.neighbor)))
        visit(ExtraEdge::kLinkMove, link.neighbor, link.edge_cost.as<Sum<Dist>>());
    }
  }

 private:
  const GridData& grid_;
  GridView<Cost> view_;
  std::int64_t sign_;
};

/// Calls visit(GridEdges) with the grid's storage type.
template <class Dist, class Visit>
void dispatch_grid_edges(const GridData& grid, bool reverse, Visit&& visit) {
  grid.get_costs().dispatch_storage([&]<class Cost>(const Cost* costs) {
    // Floating-point costs never give integer distances.
    if constexpr (std::is_integral_v<Cost> || !std::is_integral_v<Dist>)
      visit(GridEdges<Cost, Dist>(grid, costs, reverse));
  });
}

}  // namespace brushfire::detail
