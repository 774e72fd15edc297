// Chooses the strict parents (parent_rule.hpp) of all cells of a grid.
#pragma once

#include "base/progress.hpp"
#include "field/parent_rule.hpp"

namespace brushfire::detail {

/// Sets each element of `problem.parents` to the move from the strict parent, to kParentUnresolved
/// on a plateau, or to kNoParent. Returns false only if no cell is unresolved.
bool choose_strict_parents(const ParentProblem& problem, ProgressReporter& reporter);

}  // namespace brushfire::detail
