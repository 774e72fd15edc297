// Reconstructs the path that an A* search has found.
#pragma once

#include <span>
#include <vector>

#include "engine/astar/astar_state.hpp"

namespace brushfire::detail {

/// Returns the path from one of the sorted `sources` to the best goal of `astar`.
std::vector<VertexIndex> backtrack_path(const SpaceData& space,
                                        std::span<const VertexIndex> sources,
                                        const AStarState& astar);

}  // namespace brushfire::detail
