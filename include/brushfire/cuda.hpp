// Searches whose inputs and results stay in the memory of a CUDA device. For host arrays, use Grid
// with `.device = Device::cuda`. The driver and NVRTC are loaded on first use; UnavailableError
// reports that either is missing, and TooLarge that device memory is exhausted.
#pragma once

#include <cstdint>
#include <memory>

#include "brushfire/search.hpp"

namespace brushfire {

namespace detail {
struct CudaGridData;
class CudaFieldData;
}  // namespace detail

/// Every call enqueues its work on this stream, in the device's primary context, and returns once
/// the stream has finished.
struct CudaStream {
  int device_index = 0;
  std::uintptr_t handle = 0;  ///< A CUstream or cudaStream_t; 0 is the default stream.
};

class CudaField;

/// A grid in device memory. Copies are cheap, and many threads may search it.
class CudaGrid {
 public:
  /// `passable`, `cost` and `regions` are device addresses, with any strides; they are copied on
  /// the device. `cost_mask` is not supported. O(cells).
  explicit CudaGrid(const GridOptions& options, const CudaStream& stream = {});

  const Shape& shape() const;
  /// Downloads the grid on first use. Every wall becomes a masked or infinite cost.
  Grid copy_to_host() const;

 private:
  friend CudaField search(const CudaGrid&, const Sources&, const SearchOptions&, std::uintptr_t);

  std::shared_ptr<const detail::CudaGridData> data_;
};

/// The result of a search in device memory. Each `copy_` function but the last returns a new
/// row-major device array, with the values that the AnyField function of that name would give.
class CudaField {
 public:
  Array copy_distance(std::uintptr_t stream = 0) const;
  Array copy_nearest(std::uintptr_t stream = 0) const;
  Array copy_reached(std::uintptr_t stream = 0) const;
  /// Downloads the field and its grid on first use, for paths, parents and files.
  const AnyField& copy_to_host() const;

  int get_device_index() const;
  Method method() const;
  SearchStatistics statistics() const;

 private:
  friend CudaField search(const CudaGrid&, const Sources&, const SearchOptions&, std::uintptr_t);

  std::shared_ptr<detail::CudaFieldData> data_;
};

/// The arrays of `sources` and `options` are in host memory. `before` is not supported.
CudaField search(const CudaGrid& grid, const Sources& sources, const SearchOptions& options = {},
                 std::uintptr_t stream = 0);

}  // namespace brushfire
