#include "planner/planner.hpp"

#include "base/error.hpp"
#include "cuda/device_search.hpp"
#include "engine/cost_model.hpp"
#include "queue/queue_engines.hpp"
#include "tile/tile_engines.hpp"

namespace brushfire::detail {
namespace {

constexpr std::array kDistanceEngines = {
    &cuda::kCudaTileEngine, &kPackedTileEngine, &kInplaceTileEngine,   &kGridBfsEngine,
    &kGraphBfsEngine,       &kFifoQueueEngine,  &kTwoLevelQueueEngine, &kBucketQueueEngine,
    &kBinaryHeapEngine,     &kBellmanFordEngine};
constexpr std::array kLabelEngines = {&kPackedTileLabelEngine, &kInplaceTileLabelEngine,
                                      &kRankPropagationEngine};
constexpr std::array kRouteEngines = {&kInplaceTileRouteEngine, &kQueueRouteEngine};

// Returns the simplest queue that expands each vertex about once.
Method choose_queue_method(const DistanceProblem& problem) {
  const EdgeCostBounds& edge_costs = problem.space.edge_costs;
  const SourceSet& source_set = problem.source_set;
  if (edge_costs.min_cost < 0) return Method::bellman_ford;
  const Method ordered_method = edge_costs.max_cost > 0 ? Method::buckets : Method::dijkstra;
  if (problem.bounds.lower_bounds != nullptr) return ordered_method;
  if (edge_costs.are_equal && (edge_costs.max_cost > 0 || source_set.has_uniform_start()))
    return Method::bfs;
  // A start between two levels would traverse the same zero-cost edges again.
  const bool starts_on_levels = source_set.has_uniform_start() ||
                                (edge_costs.max_cost == 1 && source_set.min_start.is_integer());
  return edge_costs.are_zero_or_equal && starts_on_levels ? Method::zero_one : ordered_method;
}

WorkBudget make_field_budget(const GridData& grid, double fallback_ns) {
  const double start_ns = grid.extent.get_plane_count() == 1 ? cost_model::kStartBudget2dNs
                                                             : cost_model::kStartBudget3dNs;
  const auto cell_count = static_cast<double>(grid.open_cell_count);
  return {.ns_per_cell = fallback_ns,
          .fixed_budget_ns = start_ns + cost_model::kBudgetFraction * fallback_ns * cell_count,
          .cell_count = cell_count};
}

}  // namespace

void check_method(const SpaceData& space, Method method) {
  if (method == Method::automatic) return;
  const EdgeCostBounds& edge_costs = space.edge_costs;
  const auto make_option = [](Method value) { return Option{"method", std::string(name(value))}; };
  constexpr ErrorCode kCode = ErrorCode::incompatible_arguments;
  if (method == Method::tiles && space.is_graph())
    throw_error(kCode, "{} needs a grid, not a graph", make_option(method));
  if (edge_costs.min_cost < 0 && method != Method::bellman_ford)
    throw_error(kCode, "{} does not support the negative weight {}; use {}", make_option(method),
                edge_costs.min_cost, make_option(Method::bellman_ford));
  if (method == Method::bfs && !edge_costs.are_equal)
    throw_error(kCode, "{} needs equal edge costs, but this {} has edge costs from {} to {}",
                make_option(method), space.get_kind_name(), edge_costs.min_cost,
                edge_costs.max_cost);
  if (method == Method::zero_one && !edge_costs.are_zero_or_equal)
    throw_error(kCode,
                "{} needs edge costs of 0 and one other value, but this {} has positive edge costs "
                "from {} to {}",
                make_option(method), space.get_kind_name(), edge_costs.min_positive_cost,
                edge_costs.max_cost);
}

Plan<DistanceEngine> plan_distances(const DistanceProblem& problem, Method requested) {
  const bool is_queue_requested = requested != Method::automatic && requested != Method::tiles;
  return make_plan<DistanceEngine>(
      kDistanceEngines, problem, requested,
      is_queue_requested ? requested : choose_queue_method(problem),
      [&](double fallback_ns) { return make_field_budget(problem.space.get_grid(), fallback_ns); });
}

Plan<DistanceEngine> plan_warm_start(const DistanceProblem& problem,
                                     std::string_view previous_engine) {
  Plan<DistanceEngine> plan;
  const auto queue_step =
      select_engine<DistanceEngine>(kDistanceEngines, problem, choose_queue_method(problem));
  const DistanceEngine* previous =
      *std::ranges::find(kDistanceEngines, previous_engine, &DistanceEngine::name);
  if (!previous->methods.contains(Method::tiles)) {
    plan.append_step(queue_step);
  } else if (const std::optional<double> ns = previous->estimate_ns(problem)) {
    const double queue_total_ns =
        queue_step.ns_per_vertex * static_cast<double>(problem.space.get_vertex_count());
    plan.append_step({previous, Method::tiles, *ns, {.fixed_budget_ns = queue_total_ns}});
  }
  return plan;
}

Plan<LabelEngine> plan_labels(const LabelProblem& problem, Method requested) {
  return make_plan<LabelEngine>(
      kLabelEngines, problem, requested, Method::zero_one,
      [&](double fallback_ns) { return make_field_budget(problem.grid, fallback_ns); });
}

Plan<RouteEngine> plan_route(const RouteProblem& problem) {
  return make_plan<RouteEngine>(
      kRouteEngines, problem, Method::automatic, Method::buckets, [&](double fallback_ns) {
        const bool is_2d = problem.space.get_grid().extent.get_plane_count() == 1;
        return WorkBudget{.ns_per_cell = fallback_ns,
                          .fixed_budget_ns = is_2d ? cost_model::kRouteStartBudget2dNs
                                                   : cost_model::kRouteStartBudget3dNs};
      });
}

void reserve_engine_scratch(const GridData& grid, DType dtype, EngineScratch& scratch) {
  reserve_queue_scratch(grid, dtype, scratch);
  reserve_tile_scratch(grid, scratch);
}

}  // namespace brushfire::detail
