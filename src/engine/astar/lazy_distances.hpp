// A distance array that is initialized to kUnreached lazily, in blocks, so that the time of a route
// query is proportional to the area that it explores.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "base/buffer.hpp"
#include "space/space_data.hpp"

namespace brushfire::detail {

class LazyDistanceArray {
 public:
  explicit LazyDistanceArray(const SpaceData& space);

  /// Only initialized elements may be read through this pointer.
  double* data() const { return distances_; }
  double get_distance(std::size_t vertex) const {
    return block_states_[vertex / kBlockSize] != uninitialized ? distances_[vertex]
                                                               : kUnreached<double>;
  }

  /// Initializes the vertices from `first` to `last`, inclusive, unless they are initialized.
  void initialize_range(std::size_t first, std::size_t last) {
    for (std::size_t block = first / kBlockSize; block <= last / kBlockSize; ++block) {
      if (block_states_[block] == uninitialized) initialize_block(block);
    }
  }
  /// Initializes the heads of all edges out of `vertex`.
  void initialize_neighbors(VertexIndex vertex) {
    if (block_states_[vertex / kBlockSize] != neighbors_initialized)
      initialize_block_neighbors(vertex);
  }

  void clear();
  std::size_t get_used_bytes() const {
    return initialized_blocks_.size() * kBlockSize * sizeof(double);
  }

 private:
  static constexpr std::size_t kBlockSize = 32;
  enum BlockState : std::uint8_t { uninitialized, initialized, neighbors_initialized };

  void initialize_block(std::size_t block) {
    std::fill_n(distances_ + block * kBlockSize, kBlockSize, kUnreached<double>);
    block_states_[block] = initialized;
    initialized_blocks_.push_back(static_cast<VertexIndex>(block));
  }
  void initialize_block_neighbors(VertexIndex vertex);

  const SpaceData& space_;
  Buffer storage_;
  double* distances_;
  std::vector<BlockState> block_states_;
  std::vector<VertexIndex> initialized_blocks_;
};

}  // namespace brushfire::detail
