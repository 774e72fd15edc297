// Chooses the parents on plateaus: the cells whose tight edges from cells of their own rank all
// have a tail of the same distance.
#pragma once

#include "base/progress.hpp"
#include "field/parent_rule.hpp"
#include "queue/two_level_queue.hpp"

namespace brushfire::detail {

/// Replaces each kParentUnresolved in `problem.parents` by the lowest move among those with the
/// fewest edges to a root or to a cell with a strict parent, so that the parents have no cycle.
void choose_plateau_parents(const ParentProblem& problem, LevelLists<VertexIndex>& levels,
                            ProgressReporter& reporter);

}  // namespace brushfire::detail
