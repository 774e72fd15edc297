// The internal data of a CudaGrid.
#pragma once

#include <optional>

#include "base/fork_safe_mutex.hpp"
#include "brushfire/cuda.hpp"
#include "cuda/device_search.hpp"

namespace brushfire::detail {

struct CudaGridData {
  int device_index = 0;
  /// The stencil and the cost bounds. Its cell storage is empty, so nothing may call is_wall().
  GridData geometry;
  cuda::DeviceCells cells;

  /// Downloads the grid on first use.
  const Grid& get_host_grid() const;

 private:
  mutable ForkSafeMutex mutex_;
  mutable std::optional<Grid> host_grid_;
};

/// Downloads a row-major array.
Array download_array(cuda::Stream& stream, const void* device_address, DType dtype,
                     const Shape& shape);

}  // namespace brushfire::detail
