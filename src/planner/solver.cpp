#include "planner/solver.hpp"

#include <algorithm>
#include <cmath>

#include "base/array_reader.hpp"
#include "base/error.hpp"
#include "engine/incident_edges.hpp"
#include "planner/cost_subtraction.hpp"
#include "planner/planner.hpp"

namespace brushfire::detail {
namespace {

struct ReductionScratch final : CachedWorkspace {
  static constexpr EngineScratch::Slot kSlot = EngineScratch::Slot::planner;

  SourceSet shifted_sources;
};

RunLog plan_and_execute(const DistanceProblem& problem, const DistanceArray& distances,
                        Method requested, ExecutionContext& context) {
  DistanceOutput output = {distances};
  return execute_plan(plan_distances(problem, requested), problem, output, context);
}

bool can_reduce_to_forward_search(const DistanceProblem& problem) {
  if (!problem.reverse || problem.space.is_graph() || problem.bounds) return false;
  const GridData& grid = problem.space.get_grid();
  const double max_value = problem.dtype == DType::int32 ? INT32_MAX : kMaxExactInteger;
  return grid.has_single_weight_enter_costs() && grid.stencil.is_symmetric &&
         grid.extra_edges.get_links().empty() && grid.edge_costs.are_integer_valued &&
         problem.source_set.min_start.is_integer() &&
         problem.range.max_magnitude + grid.edge_costs.max_cost < max_value;
}

// With symmetric moves of one weight w and the enter rule,
//   reverse_distance(s, v) = forward_distance(s, v) + w * cost[s] - w * cost[v].
// So add w * cost[s] to each start, search forward, and subtract w * cost[v]. Integer arithmetic
// makes this exact, and the forward search has faster engines.
template <class Dist>
RunLog solve_by_forward_search(const GridProblem& problem, const DistanceArray& output,
                               Method requested, ExecutionContext& context) {
  const GridData& grid = problem.grid;
  const Dist weight = grid.edge_costs.max_cost > 0 ? grid.stencil.max_weight.as<Dist>() : 0;
  SourceSet& shifted = context.scratch.get_or_create<ReductionScratch>().shifted_sources;
  shifted.vertices = problem.source_set.vertices;
  shifted.starts.clear();
  return grid.cells.dispatch_storage([&](const auto* costs) {
    for (std::size_t i = 0; i < shifted.size(); ++i) {
      const Dist shift = weight * static_cast<Dist>(costs[shifted.vertices[i]]);
      shifted.starts.emplace_back(problem.source_set.get_start(i).as<std::int64_t>() +
                                  static_cast<std::int64_t>(shift));
    }
    const auto [min_start, max_start] =
        std::ranges::minmax(shifted.starts, {}, &Number::as<std::int64_t>);
    shifted.min_start = min_start;
    shifted.max_start = max_start;
    const auto limit = static_cast<Dist>(
        std::floor(std::min(problem.limit.as<double>(), problem.range.max_magnitude)));
    const DistanceProblem forward = {grid,
                                     shifted,
                                     false,
                                     problem.dtype,
                                     limit + static_cast<Dist>(grid.edge_costs.max_cost),
                                     compute_value_range(grid, shifted)};
    const RunLog log = plan_and_execute(forward, output, requested, context);
    subtract_cell_costs(grid, weight, limit, output);
    return log;
  });
}

// An engine leaves a vertex unreached if its distance overflows. Throws if there is such a vertex:
// an unreached source, or an unreached head of an edge from a reached vertex.
template <class Dist>
void check_overflow(const DistanceProblem& problem, const Dist* distances,
                    ProgressReporter& reporter) {
  const bool is_in_range =
      std::is_same_v<Dist, std::int32_t> ||
      problem.range.max_magnitude < static_cast<double>(kMaxDistance<Dist>) / 2;
  if (is_in_range || problem.bounds.lower_bounds != nullptr ||
      problem.limit.as<Dist>() < kMaxDistance<Dist>)
    return;
  const auto* upper_bounds = static_cast<const Dist*>(problem.bounds.upper_bounds);
  const auto require_reached = [&](VertexIndex vertex) {
    if (distances[vertex] != kUnreached<Dist> ||
        (upper_bounds != nullptr && upper_bounds[vertex] != kUnreached<Dist>))
      return;
    throw_error(ErrorCode::overflow,
                "the distance at {} does not fit {}; scale the costs down, or set a limit",
                problem.space.describe_vertex(vertex), get_dtype<Dist>());
  };
  std::ranges::for_each(problem.source_set.vertices, require_reached);
  IncidentEdges<Dist> incident_edges(problem.space, problem.reverse);
  for (VertexIndex vertex = 0; vertex < problem.space.get_vertex_count(); ++vertex) {
    if (distances[vertex] == kUnreached<Dist>) continue;
    for (const IncidentEdge<Dist>& edge : incident_edges.list_outgoing(vertex))
      require_reached(edge.vertex);
    reporter.poll(0);
  }
}

}  // namespace

RunLog solve_distances(const DistanceProblem& problem, const DistanceArray& distances,
                       Method requested, ExecutionContext& context) {
  return dispatch_distance_type(problem.dtype, [&]<class Dist>(Dist) {
    const RunLog log =
        can_reduce_to_forward_search(problem)
            ? solve_by_forward_search<Dist>(GridProblem(problem), distances, requested, context)
            : plan_and_execute(problem, distances, requested, context);
    check_overflow(problem, distances.as<Dist>(), context.reporter);
    return log;
  });
}

}  // namespace brushfire::detail
