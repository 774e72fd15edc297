// The engine definitions of the packed tiles, and the translation unit that compiles their kernels
// for each SIMD target. solver-inl.hpp describes the algorithm.
#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>

#include "base/array_reader.hpp"
#include "base/simd_dispatch.hpp"
#include "engine/cost_model.hpp"
#include "tile/extra_edge_relaxer.hpp"
#include "tile/packed/rule_selection.hpp"
#include "tile/tile_engines.hpp"
#include "tile/tile_scratch.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "tile/packed/packed.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "tile/packed/directional_rule-inl.hpp"
#include "tile/packed/rules-inl.hpp"
#include "tile/packed/solver-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace brushfire::detail::HWY_NAMESPACE::packed {

template <PackedRule Rule>
RunStatus find_distances_with_rule(const GridProblem& problem, const DistanceArray& output,
                                   const WorkBudget& budget, ExecutionContext& context) {
  const auto limit = static_cast<std::int64_t>(
      std::floor(std::min(problem.limit.as<double>(), problem.range.max_magnitude)));
  TileSolver solver(Rule(problem), ExtraEdgeRelaxer(problem.grid, problem.reverse),
                    problem.grid.extent, problem.source_set.min_start.as<std::int64_t>(), limit,
                    context.thread_count, context.scratch.get_or_create<TileScratch>());
  const std::size_t group_size =
      problem.source_set.has_uniform_start() ? problem.source_set.size() : 1;
  for (std::size_t source_index = 0; source_index < problem.source_set.size();
       source_index += group_size) {
    const auto start = problem.source_set.get_start(source_index).as<std::int64_t>();
    if (start <= limit &&
        !solver.push(std::span(problem.source_set.vertices).subspan(source_index, group_size),
                     start))
      return RunStatus::overflowed;
  }
  if (const RunStatus status = solver.run(budget, context); status != RunStatus::finished)
    return status;
  const auto unpack = [&]<class Out>(Out) {
    return solver.unpack(static_cast<Lane>(problem.grid.edge_costs.max_cost), kUnreached<Out>,
                         output.as<Out>(), context.reporter);
  };
  if (output.dtype != DType::uint16) return dispatch_distance_type(output.dtype, unpack);
  return solver.are_all_bases_zero() ? unpack(Lane{}) : RunStatus::overflowed;
}

RunStatus find_distances(const GridProblem& problem, const DistanceArray& output,
                         const WorkBudget& budget, ExecutionContext& context) {
  return (has_one_edge_cost_per_cell(problem)
              ? find_distances_with_rule<DistanceRule>
              : find_distances_with_rule<DirectionalRule>)(problem, output, budget, context);
}

RunStatus find_labels(const LabelProblem& problem, std::int32_t* ranks, const WorkBudget& budget,
                      ExecutionContext& context) {
  TileSolver solver(LabelRule{problem}, ExtraEdgeRelaxer{problem}, problem.grid.extent, 0,
                    kInfinity, context.thread_count, context.scratch.get_or_create<TileScratch>());
  for (const auto& [rank, vertex] : problem.roots) solver.push(vertex, rank);
  const RunStatus status = solver.run(budget, context);
  return status == RunStatus::finished ? solver.unpack(0, kNoRank, ranks, context.reporter)
                                       : status;
}

}  // namespace brushfire::detail::HWY_NAMESPACE::packed
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace brushfire::detail {

namespace {

bool has_supported_moves(const GridData& grid) {
  return grid.extent.get_plane_count() == 1 && grid.stencil.is_subset_of_4_connected();
}

bool has_supported_edge_costs(const GridProblem& problem) {
  const GridData& grid = problem.grid;
  if (!grid.edge_costs.are_integer_valued) return false;
  // A straight path across a tile spans 32 * max_cost <= 32000 < 65535. With higher costs, the
  // distances within one tile would often overflow a lane.
  if (has_one_edge_cost_per_cell(problem))
    return grid.edge_costs.max_cost <= 1000 && get_element_size(grid.cells.dtype) <= 2;
  // Two directional costs share a lane, and joined edges need 2 * max_cost <= 126 <= INT8_MAX.
  return grid.edge_costs.max_cost < 64 && grid.get_costs().dtype == DType::uint8 &&
         get_rule_coefficients(grid.rule).has_single_operand() &&
         grid.stencil.row_weights.empty() && grid.regions.get_view().ids_u32 == nullptr;
}

std::optional<double> estimate_distance_ns(const DistanceProblem& problem) {
  if (problem.space.is_graph() || problem.bounds || problem.is_warm_start ||
      !problem.range.is_exact_in_double())
    return std::nullopt;
  const GridData& grid = problem.space.get_grid();
  if (!has_supported_moves(grid) || !has_supported_edge_costs(GridProblem(problem)) ||
      !problem.source_set.has_integer_valued_starts())
    return std::nullopt;
  return cost_model::estimate_tile_ns(grid, cost_model::kPackedTileNs);
}

RunStatus compute_distances(const DistanceProblem& problem, DistanceOutput& output,
                            const WorkBudget& budget, ExecutionContext& context) {
  output.is_initialized = false;
  return BRUSHFIRE_DISPATCH(packed::find_distances)(GridProblem(problem), output.array, budget,
                                                    context);
}

std::optional<double> estimate_label_ns(const LabelProblem& problem) {
  if (!has_supported_moves(problem.grid) || problem.max_rank >= UINT16_MAX ||
      !std::isfinite(problem.min_start))
    return std::nullopt;
  return cost_model::estimate_tile_ns(problem.grid, cost_model::kPackedTileNs);
}

RunStatus compute_labels(const LabelProblem& problem, const LabelOutput& output,
                         const WorkBudget& budget, ExecutionContext& context) {
  return BRUSHFIRE_DISPATCH(packed::find_labels)(problem, output.ranks, budget, context);
}

}  // namespace

const DistanceEngine kPackedTileEngine = {
    "packed-tiles", {Method::tiles}, estimate_distance_ns, compute_distances};
const LabelEngine kPackedTileLabelEngine = {
    "packed-tiles", {Method::tiles}, estimate_label_ns, compute_labels};

}  // namespace brushfire::detail
#endif
