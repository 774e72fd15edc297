// The cells that a disc or a ball can occupy without touching a wall.
#pragma once

#include "grid/grid_data.hpp"

namespace brushfire::detail {

/// Returns, for each cell, whether its center is farther than `radius` from that of every wall.
/// O(cells).
std::vector<std::uint8_t> compute_clearance_mask(const GridData& grid, double radius);

}  // namespace brushfire::detail
