// Converts the argument `exits` to vertices.
#pragma once

#include <vector>

#include "brushfire/search.hpp"
#include "space/space_data.hpp"

namespace brushfire::detail {

/// Returns the vertices of `exits`, or if it is empty, the passable border cells of the grid.
std::vector<VertexIndex> collect_exits(const SpaceData& space, const Sources& exits);

}  // namespace brushfire::detail
