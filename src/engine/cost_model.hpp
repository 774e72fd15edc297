// The cost model: estimated nanoseconds on one core of about 4 GHz with AVX-512. Only the ratios
// matter. No decision reads a clock, so a search does the same work on every run.
#pragma once

#include <cstddef>

#include "grid/grid_data.hpp"

namespace brushfire::detail::cost_model {

// Per reached vertex. The figures of the tile engines assume few visits per tile, and a WorkBudget
// stops them if that turns out to be wrong.
inline constexpr double kPackedTileNs = 0.4;
inline constexpr double kInplaceTileNs = 0.8;
inline constexpr double kInplaceUpperBoundNs = 3;  ///< Added: bound violations restart a visit.
inline constexpr double kNarrowGridNs = 1e6;       ///< Tiles that would be mostly padding.
inline constexpr double kFourMoveBfsNs = 2;
inline constexpr double kFourMoveZeroOneNs = 3.2;
inline constexpr double kWeightedMoveZeroOneNs = 5;
inline constexpr double kQueueNs = 13;
inline constexpr double kHeapNs = 80;
inline constexpr double kRepairNs = 20;

// Per reached vertex and move.
inline constexpr double kEdgeNs = 1;
inline constexpr double kZeroOneEdgeNs = 1.3;
inline constexpr double kRepairEdgeNs = 8;

/// Rank propagation relative to a BFS with the same moves.
inline constexpr double kRankPropagationFactor = 1.5;
/// Per cell, to initialize and write the output.
inline constexpr double kOutputNs = 0.15;

// The critical path of a search on a GPU: per round, and per pass of the round's slowest tile.
inline constexpr double kCudaRoundNs = 8000;
inline constexpr double kCudaPassNs = 2500;
inline constexpr double kCudaStartBudgetNs = 2e6;
/// Per cell, to move a search between the host and a GPU.
inline constexpr double kTransferNs = 1;
/// A batch of rounds, in the vertices of CPU work that ProgressReporter counts.
inline constexpr std::size_t kCudaBatchWork = 100'000;

// A tile engine's fixed budget covers its first visits, which reach few cells.
inline constexpr double kStartBudget2dNs = 3000;
inline constexpr double kStartBudget3dNs = 6000;
inline constexpr double kRouteStartBudget2dNs = 5000;
inline constexpr double kRouteStartBudget3dNs = 30'000;
/// The fraction of the fallback engine's total time that is added to the fixed budget.
inline constexpr double kBudgetFraction = 0.015;
/// The fraction of a search's time that a repair may take before the field is recomputed.
inline constexpr double kRepairBudgetFraction = 0.25;

/// Returns the slowdown of every engine on a grid that exceeds the last-level cache.
inline double get_cache_factor(const GridData& grid) {
  return grid.open_cell_count > (std::size_t{1} << 22) ? 2 : 1;
}

/// `tile_ns` is kPackedTileNs or kInplaceTileNs.
inline double estimate_tile_ns(const GridData& grid, double tile_ns) {
  const Extent& extent = grid.extent;
  const bool is_narrow = std::min(extent.get_row_count(), extent.get_column_count()) <
                         (extent.get_plane_count() > 1 ? 4 : 12);
  return is_narrow ? kNarrowGridNs + tile_ns : tile_ns * get_cache_factor(grid);
}

inline double estimate_branchless_bfs_ns(const GridData& grid, bool has_zero_cost_edges) {
  const Stencil& stencil = grid.stencil;
  const double ns =
      stencil.is_4_connected()   ? (has_zero_cost_edges ? kFourMoveZeroOneNs : kFourMoveBfsNs)
      : stencil.has_one_weight() ? static_cast<double>(stencil.moves.size()) *
                                       (has_zero_cost_edges ? kZeroOneEdgeNs : kEdgeNs)
                                 : kWeightedMoveZeroOneNs;
  return ns * get_cache_factor(grid);
}

/// `queue_ns` is kQueueNs or kHeapNs.
inline double estimate_queue_ns(const SpaceData& space, double queue_ns) {
  if (space.is_graph()) return queue_ns;
  const GridData& grid = space.get_grid();
  return (queue_ns + kEdgeNs * static_cast<double>(grid.stencil.moves.size())) *
         get_cache_factor(grid);
}

}  // namespace brushfire::detail::cost_model
