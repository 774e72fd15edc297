// Detects thin networks, such as skeletons and rasterized roads, which the default
// Corners::sealed would disconnect.
#pragma once

#include <cstddef>

#include "brushfire/grid.hpp"

namespace brushfire::detail {

struct GridData;

/// The counts that classify a grid. The counts of disjoint boxes add up. Label 0 of `regions`
/// counts as a wall, and cells with different labels are not neighbors.
struct NetworkCounts {
  std::size_t cell_count = 0;
  std::size_t open_count = 0;
  /// The open cells with at most two open neighbors, including diagonal ones.
  std::size_t thin_count = 0;
  /// The thin cells with an open diagonal neighbor that no axis-aligned path reaches.
  std::size_t contact_count = 0;
};

/// Returns false if no grid with this `open_count` and at most this `thin_count` is a thin network.
bool may_be_thin_network(const NetworkCounts& counts);
/// Returns false if check_thin_network cannot throw. It reads no cell of `grid`. O(1).
bool may_be_thin_network(const GridOptions& options, const GridData& grid,
                         std::size_t open_cell_count);

/// Counts the cells of the box at `origin`, in O(cells of `grid`). The open cells outside the box
/// count as connected to each other, so `contact_count` is a lower bound for a part of a grid.
NetworkCounts count_network_cells(const Grid& grid, const Cell& origin, const Cell& box_shape);

/// Throws ValueError if `counts` describe a thin network.
void check_network_counts(const NetworkCounts& counts);
/// Throws ValueError if `options.corners` is not set, and `grid` is a thin network with sealed
/// diagonal moves. A sample of O(1) cells accepts most other grids; the worst case is O(cells).
void check_thin_network(const GridOptions& options, const GridData& grid);

}  // namespace brushfire::detail
