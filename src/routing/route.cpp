// Finds one shortest path: by greedy descent of the heuristic if that is optimal, otherwise by A*.
#include "brushfire/route.hpp"

#include <memory>
#include <optional>
#include <utility>
#include <vector>

#include "base/sort.hpp"
#include "field/for_each_index.hpp"
#include "field/sources.hpp"
#include "planner/planner.hpp"
#include "routing/astar_backtrack.hpp"
#include "routing/greedy_path.hpp"
#include "routing/nearest_goal.hpp"

namespace brushfire {
namespace detail {
namespace {

struct RouteWorkspace final : CachedWorkspace {
  explicit RouteWorkspace(const SpaceData& space) : astar(space) { source_set.starts = {0}; }

  AStarState astar;
  SourceSet source_set;
  std::vector<VertexIndex> goals;
  EngineScratch scratch;
};

// A* computes in doubles. Integer distances stay below 2^44, so that the rounding error of the
// heuristic is much less than 1.
bool supports_astar(const RouteProblem& problem) {
  const EdgeCostBounds& edge_costs = problem.space.edge_costs;
  return edge_costs.min_cost >= 0 &&
         problem.range.max_magnitude < (edge_costs.are_integers ? 0x1p44 : 1e150);
}

std::optional<Path<Number>> find_route_by_full_search(const Space& space,
                                                      const RouteProblem& problem,
                                                      const RouteOptions& options) {
  const AnyField field =
      search(space, Sources::flat(problem.source_set.vertices), {.progress = options.progress});
  if (options.statistics != nullptr) *options.statistics = field.statistics();
  return find_path_to_nearest_goal(field, problem.goals);
}

std::optional<Path<Number>> find_route_by_astar(const RouteProblem& problem,
                                                RouteWorkspace& workspace,
                                                const RouteOptions& options) {
  const SpaceData& space = problem.space;
  AStarState& astar = workspace.astar;
  astar.heuristic.set_goals(problem.goals);
  astar.restart();
  std::vector<VertexIndex> vertices = try_greedy_path(space, problem.source_set.vertices, astar);
  if (vertices.empty()) {
    ProgressReporter reporter(options.progress, space.get_vertex_count());
    ExecutionContext context = {1, reporter, workspace.scratch};
    const RunLog log = execute_plan(plan_route(problem), problem, astar, context);
    if (options.statistics != nullptr) options.statistics->runs.assign_range(log.get_runs());
    if (astar.get_best_distance() == kUnreached<double>) return std::nullopt;
    vertices = backtrack_path(space, problem.source_set.vertices, astar);
  } else if (options.statistics != nullptr) {
    options.statistics->runs = {{.engine = "greedy-path", .vertex_count = vertices.size()}};
  }
  Path<Number> path = {{},
                       space.edge_costs.are_integers
                           ? Number(static_cast<std::int64_t>(astar.get_best_distance()))
                           : astar.get_best_distance()};
  path.cells.reserve(vertices.size());
  for_each_index(vertices.size(), [&](std::size_t i) {
    path.cells.push_back(space.to_cell_coordinates(vertices[i]));
  });
  return path;
}

}  // namespace
}  // namespace detail

std::optional<Path<Number>> route(const Space& space, const Sources& sources, const Sources& goals,
                                  const RouteOptions& options) {
  using namespace detail;
  const std::shared_ptr<const SpaceData> data = SpaceAccess::share_data(space);
  std::unique_ptr<CachedWorkspace> cached = data->workspace_cache.take_workspace();
  if (!cached) cached = std::make_unique<RouteWorkspace>(*data);
  auto& workspace = static_cast<RouteWorkspace&>(*cached);
  workspace.source_set.vertices = collect_open_vertices(*data, sources, options.on_wall);
  sort_cancellably(workspace.source_set.vertices);
  workspace.goals = collect_open_vertices(*data, goals.named("goals"), options.on_wall);
  if (options.statistics != nullptr) *options.statistics = {};

  const RouteProblem problem = {*data, workspace.source_set, workspace.goals,
                                compute_value_range(*data, workspace.source_set)};
  std::optional<Path<Number>> path;
  for (const VertexIndex goal : problem.goals) workspace.astar.goals.insert(goal);
  if (!problem.goals.empty() && problem.source_set.size() > 0)
    path = supports_astar(problem) ? find_route_by_astar(problem, workspace, options)
                                   : find_route_by_full_search(space, problem, options);
  for (const VertexIndex goal : problem.goals) workspace.astar.goals.erase(goal);
  constexpr std::size_t kMaxCachedBytes = std::size_t{128} << 20;
  if (workspace.astar.lazy_distances.get_used_bytes() <= kMaxCachedBytes)
    data->workspace_cache.store_workspace(std::move(cached));
  return path;
}

}  // namespace brushfire
