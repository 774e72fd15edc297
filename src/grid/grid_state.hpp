// Recovers the options that a grid was constructed from.
#pragma once

#include "brushfire/state.hpp"
#include "grid/grid_data.hpp"

namespace brushfire::detail {

/// Sets every option but `passable`, `cost` and `cost_mask`. The views point into `grid`.
void export_geometry(const GridData& grid, GridOptions& options);

}  // namespace brushfire::detail
