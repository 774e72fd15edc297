// A grid's own copy of its costs and walls.
#pragma once

#include <cstdint>
#include <span>

#include "base/buffer.hpp"
#include "brushfire/array.hpp"
#include "grid/grid_view.hpp"

namespace brushfire::detail {

/// Row-major costs in the narrowest type that represents them and kWall. Integers use uint8,
/// uint16, uint32 or uint64. Floating-point costs use uint8 if all are integers from 0 to 254, and
/// otherwise their input type.
struct CostStorage {
  /// Vector loads may read this many elements past either end.
  static constexpr std::size_t kPadding = 64;

  DType dtype = DType::uint8;
  Buffer storage;
  /// The extremes over the open cells; zero if no cell qualifies.
  Number min_cost;
  Number min_positive_cost;
  Number max_cost;

  template <class Cost>
  const Cost* data() const {
    return storage.as<Cost>() + kPadding;
  }

  /// Calls visit(const Cost*).
  template <class Visit>
  decltype(auto) dispatch_storage(Visit&& visit) const {
    switch (dtype) {
      case DType::uint8: return visit(data<std::uint8_t>());
      case DType::uint16: return visit(data<std::uint16_t>());
      case DType::uint32: return visit(data<std::uint32_t>());
      case DType::uint64: return visit(data<std::uint64_t>());
      case DType::float32: return visit(data<float>());
      default: return visit(data<double>());
    }
  }

  bool is_wall(std::size_t index) const {
    return dispatch_storage(
        [&]<class Cost>(const Cost* costs) { return costs[index] == kWall<Cost>; });
  }
  /// Sets the extremes from their bits as `dtype`. A minimum above `max_bits` means that no cell
  /// qualifies.
  void set_range(std::uint64_t min_bits, std::uint64_t min_positive_bits, std::uint64_t max_bits);
  /// Sets passable[i] to whether element i is not a wall.
  void copy_passable(std::span<bool> passable) const;
  bool is_integer_valued() const { return dtype != DType::float32 && dtype != DType::float64; }
  bool is_uniform() const {
    return is_integer_valued() ? min_cost.as<std::int64_t>() == max_cost.as<std::int64_t>()
                               : min_cost.as<double>() == max_cost.as<double>();
  }
};

/// The input arrays. Under Step::move, `cost` and `cost_mask` have an additional first axis.
struct CostInput {
  View passable;
  View cost;
  View cost_mask;
  int threads = 1;
};

/// The staging buffers of the BlockReaders of the input arrays.
struct StagingBuffers {
  Buffer passable;
  Buffer cost;
  Buffer cost_mask;
};

/// Validates `input` and fills `costs`. Without `cost`, open cells cost 1. Without either array,
/// all `cell_count` cells are open.
void load_costs(const CostInput& input, std::size_t cell_count, StagingBuffers& staging_buffers,
                CostStorage& costs);

}  // namespace brushfire::detail
