// The interface of the engines that find one shortest path.
#pragma once

#include <span>

#include "engine/astar/astar_state.hpp"
#include "engine/engine.hpp"

namespace brushfire::detail {

/// No edge cost is negative, and every path cost is far below 2^53 if the costs are integers.
struct RouteProblem {
  const SpaceData& space;
  const SourceSet& source_set;  ///< Sorted by vertex, with start 0.
  std::span<const VertexIndex> goals;
  ValueRange range;
};

/// The caller sets the goals of the AStarState. An engine restarts it, and stores in it the best
/// goal and the distances from which the path is backtracked.
using RouteEngine = Engine<RouteProblem, AStarState>;

}  // namespace brushfire::detail
