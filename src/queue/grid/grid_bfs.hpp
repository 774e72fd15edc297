#pragma once

#include "grid/grid_data.hpp"

namespace brushfire::detail {

/// Returns the bytes of cell states that the branchless BFS needs, or 0 if it does not support the
/// moves of `grid`.
std::size_t compute_bfs_state_size(const GridData& grid);

}  // namespace brushfire::detail
