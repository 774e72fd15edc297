// The order in which both tile engines propagate labels.
#pragma once

#include <cstddef>
#include <cstdint>

#include "engine/label_problem.hpp"

namespace brushfire::detail {

/// Returns the priority of a tile that receives `rank` at `vertex`. Ranks propagate in order of
/// distance. With 0-1 costs, large areas have equal distance, so the minimum rank goes first
/// because it overwrites the others.
inline double compute_label_priority(const LabelProblem& problem, std::int64_t rank,
                                     std::size_t vertex) {
  const EdgeCostBounds& edge_costs = problem.grid.edge_costs;
  const double distance = problem.distances.read_as_double(vertex) - problem.min_start;
  if (edge_costs.min_cost == 0 && edge_costs.are_zero_or_equal)
    return static_cast<double>(rank) + distance / (distance + 64 * edge_costs.max_cost + 1);
  return distance +
         static_cast<double>(rank) / (problem.max_rank + 1.0) * edge_costs.min_positive_cost;
}

}  // namespace brushfire::detail
