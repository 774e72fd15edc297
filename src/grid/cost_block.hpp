// The input and the statistics of the kernel that converts one block of cells to a CostStorage.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>

#include "brushfire/array.hpp"

namespace brushfire::detail {

/// The same `count` consecutive cells of each input array; count <= BlockReader::kBlockSize.
struct CostBlock {
  struct Values {
    const void* data;  ///< Null if the array was not given.
    DType dtype;
  };
  Values passable;
  Values cost;
  Values cost_mask;
  std::size_t count;
};

/// Extremes over the open cells, as bit patterns of the storage type (of the input type for
/// `passable`). Non-negative floating-point values have the same order as their bit patterns.
struct CostStatistics {
  std::uint64_t min_cost = UINT64_MAX;
  std::uint64_t min_positive_cost = UINT64_MAX;
  std::uint64_t max_cost = 0;
  std::uint64_t min_nonzero_passable = UINT64_MAX;
  std::uint64_t max_passable = 0;
  bool passable_has_nan = false;
  /// The storage type represents every open cell's cost. If false, the extremes are meaningless.
  bool fits_storage = true;

  void merge(const CostStatistics& other) {
    min_cost = std::min(min_cost, other.min_cost);
    min_positive_cost = std::min(min_positive_cost, other.min_positive_cost);
    max_cost = std::max(max_cost, other.max_cost);
    min_nonzero_passable = std::min(min_nonzero_passable, other.min_nonzero_passable);
    max_passable = std::max(max_passable, other.max_passable);
    passable_has_nan |= other.passable_has_nan;
    fits_storage &= other.fits_storage;
  }
};

}  // namespace brushfire::detail
