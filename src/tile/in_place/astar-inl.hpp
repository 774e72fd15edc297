// A* over tiles: the key of a tile is the minimum f = distance + heuristic among the improved cells
// that activated it, and the open list is a binary heap with lazy deletion.
//
// Invariant: the heuristic is admissible, so a tile whose key cannot improve the best route is
// skipped, and the best route is optimal when the open list is empty. Tiles may be reopened. An
// activation takes O(log(open list size)).
#if defined(BRUSHFIRE_TILE_IN_PLACE_ASTAR_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef BRUSHFIRE_TILE_IN_PLACE_ASTAR_INL
#undef BRUSHFIRE_TILE_IN_PLACE_ASTAR_INL
#else
#define BRUSHFIRE_TILE_IN_PLACE_ASTAR_INL
#endif

#include <hwy/highway.h>

#include <algorithm>
#include <array>
#include <cstddef>
#include <utility>
#include <vector>

#include "base/binary_heap.hpp"
#include "engine/astar/astar_state.hpp"
#include "engine/astar/route_problem.hpp"
#include "tile/extra_edge_relaxer.hpp"
#include "tile/in_place/edge_costs-inl.hpp"
#include "tile/in_place/solver-inl.hpp"
#include "tile/in_place/window-inl.hpp"
#include "tile/tile_queue.hpp"
#include "tile/tile_scratch.hpp"

HWY_BEFORE_NAMESPACE();
namespace brushfire::detail::HWY_NAMESPACE::in_place {

/// The TileScheduler of a route search. It initializes distances lazily, one window at a time.
template <class W>
class AStarScheduler {
 public:
  AStarScheduler(const GridData& grid, AStarState& astar, TileScratch& scratch)
      : astar_(astar),
        tiling_(grid),
        tiles_(tiling_.get_tile_counts()),
        estimates_(scratch.estimates),
        open_list_(scratch.open_list) {
    estimates_.resize(tiles_.get_cell_count(), kUnreached<double>);
  }
  AStarScheduler(const AStarScheduler&) = delete;
  AStarScheduler& operator=(const AStarScheduler&) = delete;
  ~AStarScheduler() {
    while (!open_list_.empty()) estimates_[open_list_.pop().tile] = kUnreached<double>;
  }

  void initialize_vertex(VertexIndex vertex) {
    astar_.lazy_distances.initialize_range(vertex, vertex);
  }
  double record_push(double distance, VertexIndex vertex) {
    if (astar_.goals.contains(vertex)) astar_.update_best(vertex, distance);
    return distance + astar_.heuristic(vertex);
  }
  static double compute_key(double estimate, auto /*vertex*/) { return estimate; }

  /// Updates the best route from the goals in the window at `corner`, and adds the heuristic to
  /// each lane of `improvements`.
  void record_improvements(const Point& /*tile*/, const Point& corner, W& improvements) {
    W heuristics;
    if (compute_heuristics(corner, heuristics)) {
      astar_.goals.for_each_in(tiling_.get_extent(), corner, W::kExtent.size(),
                               [&](VertexIndex goal, const Point& offset) {
                                 astar_.update_best(
                                     goal, improvements.lanes[W::kExtent.to_index(offset)]);
                               });
    }
    for (std::ptrdiff_t i = 0; i < W::kCellCount; i += W::kLaneCount)
      hn::Store(
          hn::Add(hn::Load(kTag, improvements.lanes + i), hn::Load(kTag, heuristics.lanes + i)),
          kTag, improvements.lanes + i);
  }

  void activate(const Point& tile, double estimate) {
    const auto index = static_cast<VertexIndex>(tiles_.to_index(tile));
    if (!(estimate < estimates_[index]) || !astar_.can_improve_best(estimate)) return;
    estimates_[index] = estimate;
    // Breaks ties, which are common on obstacle-free grids, in favor of the tile nearest a goal.
    constexpr double kTieBreakWeight = 0.002;
    const Point center =
        tiling_.get_corner(tile) + Point{W::kDepth / 2, W::kSide / 2, W::kSide / 2};
    open_list_.push({estimate + kTieBreakWeight * std::max(astar_.heuristic(center), 0.0), index});
  }

  RunStatus run(TileVisitor& visitor, const WorkBudget& budget, ExecutionContext& context) {
    double modelled_ns = 0;
    std::size_t reached_cell_count = 0;
    while (!open_list_.empty()) {
      const VertexIndex index = open_list_.pop().tile;
      if (!astar_.can_improve_best(std::exchange(estimates_[index], kUnreached<double>))) continue;
      const Point tile = tiles_.to_point(index);
      tiling_.for_each_row(tiling_.get_corner(tile), [&](auto vertex, auto /*lane*/, auto count) {
        astar_.lazy_distances.initialize_range(vertex, vertex + count - 1);
      });
      Visit visit;
      visit.reset(0, tile);
      visitor.visit(tile, visit);
      ++context.counters.tile_visit_count;
      for (const Visit::Activation& activation : visit.get_activations())
        activate(tile + activation.get_offset(), activation.key);
      modelled_ns += visit.modelled_ns;
      reached_cell_count += visit.reached_cell_count;
      if (budget.is_exhausted(modelled_ns, reached_cell_count)) return RunStatus::over_budget;
      context.reporter.advance(visit.reached_cell_count);
    }
    return RunStatus::finished;
  }

 private:
  static constexpr typename W::Tag kTag{};

  // Writes the heuristic of each cell of the window at `corner` to `heuristics`. Returns whether
  // the window may contain a goal.
  bool compute_heuristics(const Point& corner, W& heuristics) const {
    const Heuristic& heuristic = astar_.heuristic;
    heuristics.fill(heuristic.get_link_bound());
    bool may_contain_goal = false;
    for (const Heuristic::Box& box : heuristic.get_goal_boxes()) {
      alignas(64) double gaps[3][W::kSide];
      const std::array first = {corner.plane, corner.row, corner.column};
      bool intersects_box = true;
      for (std::size_t axis = 0; axis < 3; ++axis) {
        const auto low = static_cast<double>(first[axis]);
        for (int i = 0; i < W::kSide; ++i)
          gaps[axis][i] = heuristic.compute_gap(box, axis, low + i);
        intersects_box &= low <= box.max_corner[axis] && box.min_corner[axis] < low + W::kSide;
      }
      may_contain_goal |= intersects_box;
      for (std::ptrdiff_t plane = 0; plane < W::kDepth; ++plane) {
        for (std::ptrdiff_t i = 0; i < W::kSide; i += W::kLaneCount) {
          typename W::Vector row_maxima[W::kSide];
          for (auto& row : row_maxima) row = hn::Zero(kTag);
          for (const Heuristic::Axes& coefficients : heuristic.get_linear_bounds()) {
            const auto partial_sum =
                hn::Add(hn::Set(kTag, coefficients[0] * gaps[0][plane]),
                        hn::Mul(hn::Set(kTag, coefficients[2]), hn::Load(kTag, gaps[2] + i)));
            HWY_UNROLL(16)
            for (std::ptrdiff_t row = 0; row < W::kSide; ++row)
              row_maxima[row] = hn::Max(row_maxima[row],
                                        hn::Add(partial_sum, hn::Mul(hn::Set(kTag, coefficients[1]),
                                                                     hn::Set(kTag, gaps[1][row]))));
          }
          HWY_UNROLL(16)
          for (std::ptrdiff_t row = 0; row < W::kSide; ++row) {
            double* lanes = heuristics.lanes + W::kExtent.to_index({plane, row, i});
            hn::Store(hn::Min(row_maxima[row], hn::Load(kTag, lanes)), kTag, lanes);
          }
        }
      }
    }
    return may_contain_goal;
  }

  AStarState& astar_;
  Tiling<W> tiling_;
  Extent tiles_;
  std::vector<double>& estimates_;  ///< The key of each tile; infinite unless it is open.
  BinaryHeap<TileScratch::OpenEntry> open_list_;
};

template <int kAxisCount>
RunStatus find_route_with_axes(const RouteProblem& problem, AStarState& astar,
                               const WorkBudget& budget, ExecutionContext& context) {
  using W = Window<double, kAxisCount>;
  const GridData& grid = problem.space.get_grid();
  auto& scratch = context.scratch.get_or_create<TileScratch>();
  astar.restart();
  const EdgeCostLoader<W> edge_costs(grid, false);
  AStarScheduler<W> scheduler(grid, astar, scratch);
  TileSolver<W, double, EdgeCostLoader<W>, AStarScheduler<W>> solver(
      grid, edge_costs, ExtraEdgeRelaxer(grid, false), scheduler,
      {astar.lazy_distances.data(), kUnreached<double>}, W::kInfinity, 1, scratch);
  for (const VertexIndex source : problem.source_set.vertices) solver.push(source, 0);
  return scheduler.run(solver, budget, context);
}

}  // namespace brushfire::detail::HWY_NAMESPACE::in_place
HWY_AFTER_NAMESPACE();
#endif
