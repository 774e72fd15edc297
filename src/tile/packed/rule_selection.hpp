// Selects between the two distance rules of packed tiles.
#pragma once

#include "engine/problem.hpp"

namespace brushfire::detail {

/// Returns whether the stencil is 4-connected and, within a region, all four edges into a cell have
/// the same cost.
inline bool has_one_edge_cost_within_regions(const GridProblem& problem) {
  const GridData& grid = problem.grid;
  return get_rule_coefficients(grid.rule).depends_only_on_head() && grid.stencil.has_one_weight() &&
         grid.stencil.is_4_connected() && !problem.reverse;
}

inline bool has_one_edge_cost_per_cell(const GridProblem& problem) {
  return has_one_edge_cost_within_regions(problem) && !problem.grid.has_conditional_edges();
}

}  // namespace brushfire::detail
