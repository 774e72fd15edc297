// Solves a distance problem: reduces it if that admits a faster engine, plans it and runs the plan.
#pragma once

#include "planner/plan.hpp"

namespace brushfire::detail {

/// `distances` has the padding of allocate_distances(). Throws OverflowError if a distance does not
/// fit the problem's dtype.
RunLog solve_distances(const DistanceProblem& problem, const DistanceArray& distances,
                       Method requested, ExecutionContext& context);

}  // namespace brushfire::detail
