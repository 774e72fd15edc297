// The engines that relax square tiles of a grid by SIMD sweeps, in the manner of the fast iterative
// and fast sweeping methods.
//
// A sweep relaxes each row of a tile from the previous row, downwards and upwards. The tile is then
// transposed and swept again, until a sweep changes nothing. A path that turns n times inside a
// tile needs about n sweeps, so obstacle-free areas converge quickly, and mazes with one-cell
// corridors exceed the work budget.
#pragma once

#include "engine/astar/route_problem.hpp"
#include "engine/label_problem.hpp"

namespace brushfire::detail {

/// 32x32 tiles of 16-bit lanes, for 2D grids with axis-aligned moves and small integer edge costs.
/// The distance engine writes every cell once and never reads its output, which therefore needs no
/// padding. It also accepts a uint16 output, and reports `overflowed` if a distance may not fit.
extern const DistanceEngine kPackedTileEngine;
extern const LabelEngine kPackedTileLabelEngine;

/// Overlapping 16x16 or 8x8x8 tiles of doubles or 32-bit lanes, for any edge-cost rule and moves
/// within two cells in 2D or one in 3D. After exceeding its budget, it resets what it wrote.
extern const DistanceEngine kInplaceTileEngine;
extern const LabelEngine kInplaceTileLabelEngine;
extern const TightEdgeEngine kInplaceTileTightEdgeEngine;
extern const RouteEngine kInplaceTileRouteEngine;

/// Reserves, without initializing it, the memory of any tile search of `grid` on one thread.
void reserve_tile_scratch(const GridData& grid, EngineScratch& scratch);

}  // namespace brushfire::detail
