// Chooses the engines for each kind of problem. The choice never changes an answer.
#pragma once

#include "engine/astar/route_problem.hpp"
#include "engine/label_problem.hpp"
#include "planner/plan.hpp"

namespace brushfire::detail {

/// Throws if `method` would give wrong distances on `space`.
void check_method(const SpaceData& space, Method method);

/// `requested` has passed check_method.
Plan<DistanceEngine> plan_distances(const DistanceProblem& problem, Method requested);

/// Plans a warm start from the distances that the engine named `previous_engine` computed. The plan
/// is empty, or may fail to finish, where a new search is faster.
Plan<DistanceEngine> plan_warm_start(const DistanceProblem& problem,
                                     std::string_view previous_engine);

Plan<LabelEngine> plan_labels(const LabelProblem& problem, Method requested);

Plan<RouteEngine> plan_route(const RouteProblem& problem);

/// Reserves the memory of every engine that a later search of `grid` may use on one thread.
void reserve_engine_scratch(const GridData& grid, DType dtype, EngineScratch& scratch);

}  // namespace brushfire::detail
