// The per-cell state array of the branchless grid BFS, and its SIMD initialization.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "grid/grid_data.hpp"

namespace brushfire::detail {

/// `closed` marks a visited cell, a wall or padding. The other states mark an unvisited cell and
/// give the cost of an edge into it. The sum of (state << k) over four neighbors k is a bit mask of
/// the nonzero-cost neighbors in bits 0 to 3, and of the zero-cost neighbors in bits 4 to 7.
/// This is an enumeration because a store to a plain byte may alias any object.
enum class CellState : std::uint8_t { closed = 0, nonzero_cost = 1, zero_cost = 16 };

/// Vector stores may write this many cells past the last row.
inline constexpr std::size_t kCellStatePadding = 64;

/// Returns the bytes per cell. With regions, each state is followed by a boundary mask, in the
/// same cache line. Bits k % 4 and k % 4 + 4 of the mask are set if the neighbor at offset k is in
/// another region, or if the cell is in region 0.
constexpr std::size_t get_cell_state_stride(bool has_regions) { return has_regions ? 2 : 1; }

struct CellStateLayout {
  const Extent& padded_extent;
  CellState zero_cell_state;     ///< For the open cells of cost 0.
  CellState nonzero_cell_state;  ///< For the other open cells.
  /// The neighbors that the boundary masks describe, at most 3 columns away.
  std::span<const Point> offsets;
};

/// Writes the cells of `grid` to `states`, whose padding cells must already be closed.
void initialize_cell_states(const GridData& grid, const CellStateLayout& layout, CellState* states);

}  // namespace brushfire::detail
