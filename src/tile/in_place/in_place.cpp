// The engine definitions of the in-place tiles, and the translation unit that compiles their
// kernels for each SIMD target. solver-inl.hpp describes the algorithm.
#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <optional>

#include "base/simd_dispatch.hpp"
#include "engine/astar/astar_state.hpp"
#include "engine/cost_model.hpp"
#include "engine/fill.hpp"
#include "tile/extra_edge_relaxer.hpp"
#include "tile/in_place/sweep_taps.hpp"
#include "tile/label_priority.hpp"
#include "tile/tile_engines.hpp"
#include "tile/tile_scratch.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "tile/in_place/in_place.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "tile/in_place/astar-inl.hpp"
#include "tile/in_place/distance_scheduler-inl.hpp"
#include "tile/in_place/edge_costs-inl.hpp"
#include "tile/in_place/solver-inl.hpp"
#include "tile/in_place/tight-inl.hpp"
#include "tile/in_place/tight_edge_loader-inl.hpp"
#include "tile/in_place/window-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace brushfire::detail::HWY_NAMESPACE::in_place {

RunStatus find_distances(const GridProblem& problem, const DistanceArray& output,
                         const WorkBudget& budget, ExecutionContext& context) {
  auto& scratch = context.scratch.get_or_create<TileScratch>();
  return dispatch_window(problem.grid.extent, problem.dtype, [&]<class W, class Dist>(W*, Dist) {
    auto values = ValueArray<W, Dist>::from_distances(output, problem.source_set.min_start);
    values.upper_bounds = static_cast<const Dist*>(problem.bounds.upper_bounds);
    const auto to_lane = [&](Number distance) {
      return distance.as<double>() - static_cast<double>(values.origin);
    };
    const auto limit =
        problem.limit.as<double>() >= problem.range.max_magnitude
            ? W::kInfinity
            : static_cast<W::Lane>(std::min<double>(to_lane(problem.limit), W::kInfinity));
    const EdgeCostLoader<W> edge_costs(problem.grid, problem.reverse);
    const ExtraEdgeRelaxer extra_edge_relaxer(problem.grid, problem.reverse);
    const auto key_function = [min_start = to_lane(problem.source_set.min_start)](
                                  auto lane, auto /*vertex*/) { return lane - min_start; };
    DistanceScheduler<W, decltype(key_function)> scheduler(
        problem.grid, key_function, extra_edge_relaxer.get_max_thread_count(context.thread_count),
        scratch);
    TileSolver solver(problem.grid, edge_costs, extra_edge_relaxer, scheduler, values, limit,
                      context.thread_count, scratch);
    for (std::size_t source_index = 0; source_index < problem.source_set.size(); ++source_index) {
      const auto start = problem.source_set.get_start(source_index).as<Dist>();
      if (start <= problem.limit.as<Dist>())
        solver.push(problem.source_set.vertices[source_index], start);
    }
    return scheduler.run(solver, values, budget, context);
  });
}

template <int kAxisCount>
RunStatus find_labels_with_axes(const LabelProblem& problem, std::int32_t* ranks,
                                const WorkBudget& budget, ExecutionContext& context) {
  auto& scratch = context.scratch.get_or_create<TileScratch>();
  using W = Window<std::uint32_t, kAxisCount>;
  const ValueArray<W, std::int32_t> values = {ranks, kNoRank};
  const TightEdgeLoader<W> edge_costs(problem);
  const ExtraEdgeRelaxer extra_edge_relaxer(problem);
  const auto key_function = [&](std::uint32_t rank, auto vertex) {
    return compute_label_priority(problem, rank, vertex());
  };
  DistanceScheduler<W, decltype(key_function)> scheduler(
      problem.grid, key_function, extra_edge_relaxer.get_max_thread_count(context.thread_count),
      scratch);
  TileSolver solver(problem.grid, edge_costs, extra_edge_relaxer, scheduler, values, W::kInfinity,
                    context.thread_count, scratch);
  for (const auto& [rank, vertex] : problem.roots) solver.push(vertex, rank);
  return scheduler.run(solver, values, budget, context);
}

RunStatus find_labels(const LabelProblem& problem, std::int32_t* ranks, const WorkBudget& budget,
                      ExecutionContext& context) {
  fill_array({ranks, DType::int32}, problem.grid.extent.get_cell_count(), kNoRank,
             context.thread_count);
  return (problem.grid.extent.get_plane_count() == 1
              ? find_labels_with_axes<2>
              : find_labels_with_axes<3>)(problem, ranks, budget, context);
}

RunStatus find_route(const RouteProblem& problem, AStarState& astar, const WorkBudget& budget,
                     ExecutionContext& context) {
  return (problem.space.get_grid().extent.get_plane_count() == 1
              ? find_route_with_axes<2>
              : find_route_with_axes<3>)(problem, astar, budget, context);
}

}  // namespace brushfire::detail::HWY_NAMESPACE::in_place
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace brushfire::detail {

namespace {

std::optional<double> estimate_sweep_ns(const GridData& grid) {
  if (get_max_move_radius(grid) > (grid.extent.get_plane_count() == 1 ? 2 : 1)) return std::nullopt;
  return cost_model::estimate_tile_ns(grid, cost_model::kInplaceTileNs);
}

// Returns whether the lanes represent every value exactly. int32 distances use 32-bit lanes, which
// require max(cost, weight) < INT32_MAX. All other types use doubles.
bool fits_lanes(const GridData& grid, DType dtype, const ValueRange& range) {
  if (dtype != DType::int32) return dtype == DType::float64 || range.is_exact_in_double();
  return range.fits_int32() && std::max(grid.get_costs().max_cost.as<double>(),
                                        grid.stencil.max_weight.as<double>()) < INT32_MAX;
}

std::optional<double> estimate_distance_ns(const DistanceProblem& problem) {
  if (problem.space.is_graph() || problem.bounds.lower_bounds != nullptr) return std::nullopt;
  const GridData& grid = problem.space.get_grid();
  if (!fits_lanes(grid, problem.dtype, problem.range)) return std::nullopt;
  const double bound_ns =
      problem.bounds ? cost_model::kInplaceUpperBoundNs * cost_model::get_cache_factor(grid) : 0;
  return estimate_sweep_ns(grid).transform([&](double ns) { return ns + bound_ns; });
}

RunStatus compute_distances(const DistanceProblem& problem, DistanceOutput& output,
                            const WorkBudget& budget, ExecutionContext& context) {
  output.initialize(problem, context);
  return BRUSHFIRE_DISPATCH(in_place::find_distances)(GridProblem(problem), output.array, budget,
                                                      context);
}

std::optional<double> estimate_label_ns(const LabelProblem& problem) {
  return std::isfinite(problem.min_start) ? estimate_sweep_ns(problem.grid) : std::nullopt;
}

RunStatus compute_labels(const LabelProblem& problem, const LabelOutput& output,
                         const WorkBudget& budget, ExecutionContext& context) {
  return BRUSHFIRE_DISPATCH(in_place::find_labels)(problem, output.ranks, budget, context);
}

std::optional<double> estimate_tight_edge_ns(const TightEdgeProblem& problem) {
  const bool is_supported = problem.lower_bounds == nullptr &&
                            fits_lanes(problem.grid, problem.distances.dtype, problem.range);
  return is_supported ? estimate_sweep_ns(problem.grid) : std::nullopt;
}

RunStatus mark_tight_edges(const TightEdgeProblem& problem, const TightEdgeMask& tight,
                           const WorkBudget& /*budget*/, ExecutionContext& context) {
  BRUSHFIRE_DISPATCH(in_place::mark_all_windows)(problem, tight, context);
  return RunStatus::finished;
}

std::optional<double> estimate_route_ns(const RouteProblem& problem) {
  return problem.space.is_graph() ? std::nullopt : estimate_sweep_ns(problem.space.get_grid());
}

RunStatus compute_route(const RouteProblem& problem, AStarState& astar, const WorkBudget& budget,
                        ExecutionContext& context) {
  return BRUSHFIRE_DISPATCH(in_place::find_route)(problem, astar, budget, context);
}

}  // namespace

const DistanceEngine kInplaceTileEngine = {
    "in-place-tiles", {Method::tiles}, estimate_distance_ns, compute_distances};
const LabelEngine kInplaceTileLabelEngine = {
    "in-place-tiles", {Method::tiles}, estimate_label_ns, compute_labels};
const TightEdgeEngine kInplaceTileTightEdgeEngine = {
    "in-place-tiles", {Method::tiles}, estimate_tight_edge_ns, mark_tight_edges};
const RouteEngine kInplaceTileRouteEngine = {
    "in-place-tiles", {Method::tiles}, estimate_route_ns, compute_route};

}  // namespace brushfire::detail
#endif
