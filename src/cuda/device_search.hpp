// Searches of a grid whose costs are in device memory.
#pragma once

#include "cuda/stream.hpp"
#include "engine/engine.hpp"

namespace brushfire::detail::cuda {

/// The cell arrays of a GridData, on a device.
struct DeviceCells {
  DeviceBuffer costs;         ///< Row-major, of the type grid.cells.dtype, with kWall on walls.
  DeviceBuffer region_ids{};  ///< Null without regions.
  bool has_u16_region_ids = false;
  bool has_walls = true;  ///< May be true for a grid without walls.
};

void fill_device_unreached(void* distances, DType dtype, std::size_t count, Stream& stream);

/// Fills the device array `distances`, which is invalid unless the status is `finished`. Of the
/// grid it reads only the stencil and the cost bounds. Requires problem.range.cannot_overflow().
RunStatus compute_device_distances(const GridProblem& problem, const DeviceCells& cells,
                                   void* distances, const WorkBudget& budget, Stream& stream,
                                   ExecutionContext& context);

/// Fills the int32 device array `ranks` by the rule for ties, from the final `distances`.
void compute_device_ranks(const GridProblem& problem, const DeviceCells& cells,
                          const void* distances, void* ranks, Stream& stream,
                          ExecutionContext& context);

/// Uploads a grid with Device::cuda from the host, searches it and downloads the distances.
extern const DistanceEngine kCudaTileEngine;

}  // namespace brushfire::detail::cuda
