// Finds a shortest path without a queue if the heuristic is exact along it.
#pragma once

#include <span>
#include <vector>

#include "engine/astar/astar_state.hpp"

namespace brushfire::detail {

/// Returns a path from one of `sources` to a goal of `astar` whose cost equals the heuristic's
/// lower bound, and records it as the best in `astar`. Returns an empty path if greedy descent
/// finds none.
std::vector<VertexIndex> try_greedy_path(const SpaceData& space,
                                         std::span<const VertexIndex> sources, AStarState& astar);

}  // namespace brushfire::detail
