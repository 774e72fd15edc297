// SIMD kernels that validate one block of `passable`, `cost` and `cost_mask`, convert it to the
// storage type, and compute its CostStatistics. O(cells), in passes over data in the L1 cache.
//
// `passable` and `cost_mask` are first reduced to one flag byte per cell. The cost of a cell whose
// flag is kWallFlag may have any value: it is not validated, and is stored as kWall. Every kernel
// requires a `count` that is a multiple of kGroupSize; load_cost_block pads the remainder.
#if defined(BRUSHFIRE_GRID_COST_BLOCK_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef BRUSHFIRE_GRID_COST_BLOCK_INL
#undef BRUSHFIRE_GRID_COST_BLOCK_INL
#else
#define BRUSHFIRE_GRID_COST_BLOCK_INL
#endif

#include <hwy/highway.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstring>
#include <limits>
#include <type_traits>

#include "base/array_reader.hpp"
#include "grid/cost_block.hpp"
#include "grid/cost_storage.hpp"

HWY_BEFORE_NAMESPACE();
namespace brushfire::detail::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

template <class T>
using Bits = hwy::MakeUnsigned<T>;

/// The lane type in which an input of type T is read: integers are read as unsigned.
template <class T>
using InputLane = std::conditional_t<std::is_integral_v<T>, Bits<T>, T>;

constexpr std::size_t kGroupSize = 128;

// The flags are also the stored costs of a grid without `cost`.
constexpr std::uint8_t kOpenFlag = 1;
constexpr std::uint8_t kWallFlag = kWall<std::uint8_t>;

/// The wall flags of a block, as a compile-time option of the cost kernels.
struct WallFlags {
  const std::uint8_t* flags;

  /// Returns `values` with zero in the lanes of the walls among the cells from `first`.
  template <class D>
  HWY_INLINE hn::Vec<D> zero_walls(D d, std::size_t first, hn::Vec<D> values) const {
    return hn::IfThenElseZero(load_open_mask(d, first), values);
  }
  /// Returns `values` with kWall in the same lanes.
  template <class D>
  HWY_INLINE hn::Vec<D> insert_walls(D d, std::size_t first, hn::Vec<D> values) const {
    return hn::IfThenElse(load_open_mask(d, first), values, hn::Set(d, kWall<hn::TFromD<D>>));
  }

 private:
  template <class D>
  HWY_INLINE hn::Mask<D> load_open_mask(D d, std::size_t first) const {
    const hn::RebindToUnsigned<D> bits;
    const auto bytes = hn::LoadU(hn::Rebind<std::uint8_t, D>(), flags + first);
    const auto open = hn::Set(bits, kOpenFlag);
    if constexpr (sizeof(hn::TFromD<D>) == 1) {
      return hn::Eq(bytes, open);
    } else if constexpr (sizeof(hn::TFromD<D>) == 8) {
      const auto words = hn::PromoteTo(hn::Rebind<std::uint32_t, D>(), bytes);
      return hn::RebindMask(d, hn::Eq(hn::PromoteTo(bits, words), open));
    } else {
      return hn::RebindMask(d, hn::Eq(hn::PromoteTo(bits, bytes), open));
    }
  }
};

/// Replaces WallFlags if neither `passable` nor `cost_mask` was given.
struct NoWallFlags {
  HWY_INLINE auto zero_walls(auto, std::size_t, auto values) const { return values; }
  HWY_INLINE auto insert_walls(auto, std::size_t, auto values) const { return values; }
};

/// Calls visit(i) for the first index of each vector in [0, count), unrolled up to four times.
template <class D, class Visit>
HWY_INLINE void for_each_vector(D, std::size_t count, Visit visit) {
  constexpr std::size_t kLanes = hn::MaxLanes(D());
  constexpr std::size_t kUnroll = kLanes == 1 ? 1 : std::min<std::size_t>(4, kGroupSize / kLanes);
  for (std::size_t i = 0; i < count; i += kUnroll * kLanes) {
    visit(i);
    if constexpr (kUnroll >= 2) visit(i + kLanes);
    if constexpr (kUnroll == 4) {
      visit(i + 2 * kLanes);
      visit(i + 3 * kLanes);
    }
  }
}

/// Returns the bits of the minimum or maximum of the first kLanes lanes, by repeated halving.
/// Highway 1.0 has no reductions of bytes.
template <bool kIsMax, class D, std::size_t kLanes = hn::MaxLanes(D())>
HWY_INLINE std::uint64_t reduce_to_bits([[maybe_unused]] D d, hn::Vec<D> values) {
#if HWY_TARGET != HWY_SCALAR
  constexpr std::size_t kHalfBytes = kLanes / 2 * sizeof(hn::TFromD<D>);
  if constexpr (kHalfBytes >= 16) {
    const hn::Half<D> half;
    const auto lower = hn::LowerHalf(half, values);
    const auto upper = hn::UpperHalf(half, values);
    return reduce_to_bits<kIsMax>(half, kIsMax ? hn::Max(lower, upper) : hn::Min(lower, upper));
  } else if constexpr (kHalfBytes > 0) {
    const hn::RebindToUnsigned<D> bits;
    const auto upper =
        hn::BitCast(d, hn::ShiftRightBytes<kHalfBytes>(bits, hn::BitCast(bits, values)));
    return reduce_to_bits<kIsMax, D, kLanes / 2>(
        d, kIsMax ? hn::Max(values, upper) : hn::Min(values, upper));
  }
#endif
  return std::bit_cast<Bits<hn::TFromD<D>>>(hn::GetLane(values));
}

/// Stores the unsigned lanes of `values` as Output, truncated or zero-extended.
template <class D, class Output>
HWY_INLINE void store_resized(D, hn::Vec<D> values, Output* output) {
  const hn::Rebind<Output, D> output_tag;
  if constexpr (sizeof(Output) == sizeof(hn::TFromD<D>)) {
    hn::StoreU(values, output_tag, output);
  } else if constexpr (sizeof(Output) > sizeof(hn::TFromD<D>)) {
    hn::StoreU(hn::PromoteTo(output_tag, values), output_tag, output);
  } else {
    hn::StoreU(hn::TruncateTo(output_tag, values), output_tag, output);
  }
}

/// Loads a vector, with -0.0 replaced by 0.0.
template <class D>
HWY_INLINE hn::Vec<D> load_canonical(D d, const hn::TFromD<D>* values) {
  if constexpr (std::is_floating_point_v<hn::TFromD<D>>) {
    return hn::Add(hn::LoadU(d, values), hn::Zero(d));
  } else {
    return hn::LoadU(d, values);
  }
}

/// Accumulates the extremes of stored costs in each lane.
template <class Cost>
class CostExtremes {
  using D = hn::ScalableTag<Cost>;
  static constexpr bool kIsFloat = std::is_floating_point_v<Cost>;

 public:
  HWY_INLINE CostExtremes()
      : min_(hn::Set(D(), kWall<Cost>)), min_positive_(min_), max_(hn::Zero(D())) {}

  /// On walls, `costs` is kWall and `open_costs` is zero. Elsewhere they are equal.
  HWY_INLINE void add_costs(hn::Vec<D> costs, hn::Vec<D> open_costs) {
    const D d;
    min_ = hn::Min(min_, costs);
    max_ = hn::Max(max_, open_costs);
    if constexpr (kIsFloat) {
      min_positive_ = hn::Min(min_positive_, hn::IfThenElse(hn::Eq(costs, hn::Zero(d)),
                                                            hn::Set(d, kWall<Cost>), costs));
    } else {
      // Zero wraps around to the maximum, so `min_positive_` is one less than the true value.
      min_positive_ = hn::Min(min_positive_, hn::Sub(open_costs, hn::Set(d, 1)));
    }
  }

  HWY_INLINE void merge_into(CostStatistics& statistics) const {
    constexpr std::uint64_t kWallBits = std::bit_cast<Bits<Cost>>(kWall<Cost>);
    const std::uint64_t min_bits = reduce_to_bits<false>(D(), min_);
    const std::uint64_t positive_bits = reduce_to_bits<false>(D(), min_positive_);
    const std::uint64_t max_bits = reduce_to_bits<true>(D(), max_);
    statistics.merge({.min_cost = min_bits,
                      .min_positive_cost = positive_bits == kWallBits
                                               ? UINT64_MAX
                                               : positive_bits + (kIsFloat ? 0 : 1),
                      .max_cost = max_bits,
                      // The bits of a negative floating-point value exceed those of infinity.
                      .fits_storage = min_bits <= kWallBits && max_bits < kWallBits});
  }

 private:
  hn::Vec<D> min_;
  hn::Vec<D> min_positive_;
  hn::Vec<D> max_;
};

/// Sets `flags` from `passable`. With kValidates, also records its non-zero extremes.
template <bool kValidates, class T>
void convert_passable(const T* passable, std::size_t count, std::uint8_t* flags,
                      CostStatistics& statistics) {
  const hn::ScalableTag<Bits<T>> d;
  const auto one = hn::Set(d, 1);
  auto min_predecessor = hn::Not(hn::Zero(d));
  auto max_value = hn::Zero(d);
  for_each_vector(d, count, [&](std::size_t i) HWY_ATTR {
    const auto bits = hn::BitCast(d, load_canonical(hn::ScalableTag<T>(), passable + i));
    store_resized(d, hn::Or(hn::VecFromMask(d, hn::Eq(bits, hn::Zero(d))), one), flags + i);
    if constexpr (kValidates) {
      min_predecessor = hn::Min(min_predecessor, hn::Sub(bits, one));
      max_value = hn::Max(max_value, bits);
    }
  });
  if (hn::AllTrue(d, hn::Eq(max_value, hn::Zero(d)))) return;
  const auto max_bits = static_cast<Bits<T>>(reduce_to_bits<true>(d, max_value));
  // Any other NaN differs from the maximum, and is rejected as a second non-zero value.
  statistics.merge({.min_nonzero_passable = reduce_to_bits<false>(d, min_predecessor) + 1,
                    .max_passable = max_bits,
                    .passable_has_nan = std::isnan(std::bit_cast<T>(max_bits))});
}

/// Sets `flags` to kWallFlag where `cost_mask` is non-zero.
template <class T>
void apply_cost_mask(const T* cost_mask, std::size_t count, std::uint8_t* flags) {
  const hn::ScalableTag<Bits<T>> d;
  const hn::Rebind<std::uint8_t, decltype(d)> byte_tag;
  for_each_vector(d, count, [&](std::size_t i) HWY_ATTR {
    const auto bits = hn::BitCast(d, load_canonical(hn::ScalableTag<T>(), cost_mask + i));
    const auto is_masked = hn::Not(hn::VecFromMask(d, hn::Eq(bits, hn::Zero(d))));
    if constexpr (sizeof(T) == 1) {
      hn::StoreU(hn::Or(hn::LoadU(d, flags + i), is_masked), d, flags + i);
    } else {
      hn::StoreU(hn::Or(hn::LoadU(byte_tag, flags + i), hn::TruncateTo(byte_tag, is_masked)),
                 byte_tag, flags + i);
    }
  });
}

/// Copies `input` to `costs` with kWall on walls. The two may be the same array.
template <class Cost, class Walls>
HWY_NOINLINE void store_integer_costs(const Cost* input, Walls walls, std::size_t count,
                                      Cost* costs, CostStatistics& statistics) {
  const hn::ScalableTag<Cost> d;
  CostExtremes<Cost> extremes;
  for_each_vector(d, count, [&](std::size_t i) HWY_ATTR {
    const auto values = hn::LoadU(d, input + i);
    const auto stored = walls.insert_walls(d, i, values);
    extremes.add_costs(stored, walls.zero_walls(d, i, values));
    hn::StoreU(stored, d, costs + i);
  });
  extremes.merge_into(statistics);
}

/// Converts integers to Cost. `max_input` is the largest valid input, and has the form 2^k - 1.
template <class Input, class Cost, class Walls>
HWY_NOINLINE void convert_integers(const Input* input, Input max_input, Walls walls,
                                   std::size_t count, Cost* costs, CostStatistics& statistics) {
  if constexpr (std::is_same_v<Input, Cost>) {
    store_integer_costs(input, walls, count, costs, statistics);
    statistics.fits_storage &= statistics.max_cost <= max_input;
  } else {
    const hn::CappedTag<Input, HWY_LANES(Cost)> d;
    auto all_bits = hn::Zero(d);
    for_each_vector(d, count, [&](std::size_t i) HWY_ATTR {
      const auto values = hn::LoadU(d, input + i);
      all_bits = hn::Or(all_bits, walls.zero_walls(d, i, values));
      store_resized(d, values, costs + i);
    });
    statistics.fits_storage &=
        reduce_to_bits<true>(d, all_bits) <= std::min<std::uint64_t>(max_input, kWall<Cost>);
    if (statistics.fits_storage) store_integer_costs(costs, walls, count, costs, statistics);
  }
}

/// Converts bools, of which any non-zero byte is true, to the costs 0 and 1.
template <class Walls>
void convert_bools(const std::uint8_t* input, Walls walls, std::size_t count, std::uint8_t* costs,
                   CostStatistics& statistics) {
  const hn::ScalableTag<std::uint8_t> d;
  for_each_vector(d, count, [&](std::size_t i) HWY_ATTR {
    hn::StoreU(hn::Min(hn::LoadU(d, input + i), hn::Set(d, 1)), d, costs + i);
  });
  store_integer_costs(costs, walls, count, costs, statistics);
}

/// Copies floating-point costs, with infinity on walls and for every value that is not finite.
template <class Float, class Walls>
HWY_NOINLINE void store_float_costs(const Float* input, Walls walls, std::size_t count,
                                    Float* costs, CostStatistics& statistics) {
  const hn::ScalableTag<Float> d;
  const auto infinity = hn::Set(d, kWall<Float>);
  CostExtremes<Float> extremes;
  for_each_vector(d, count, [&](std::size_t i) HWY_ATTR {
    const auto values = walls.insert_walls(d, i, load_canonical(d, input + i));
    const auto is_finite = hn::Lt(hn::Abs(values), infinity);
    const auto stored = hn::IfThenElse(is_finite, values, infinity);
    extremes.add_costs(stored, hn::IfThenElseZero(is_finite, values));
    hn::StoreU(stored, d, costs + i);
  });
  extremes.merge_into(statistics);
}

/// Converts floating-point costs to bytes. Stops at the first group with a finite cost that is not
/// an integer from 0 to 254.
template <class Float, class Walls>
HWY_NOINLINE void convert_floats_to_bytes(const Float* input, Walls walls, std::size_t count,
                                          std::uint8_t* costs, CostStatistics& statistics) {
  const hn::ScalableTag<Float> d;
  const hn::RebindToUnsigned<decltype(d)> bits;
  // Adding this rounds a small value to an integer, which is in the low bits of the sum.
  const auto bias = hn::Set(d, 1 / std::numeric_limits<Float>::epsilon());
  for (std::size_t first = 0; first < count; first += kGroupSize) {
    auto is_inexact = hn::FirstN(d, 0);
    for_each_vector(d, kGroupSize, [&](std::size_t offset) HWY_ATTR {
      const std::size_t i = first + offset;
      const auto values = walls.insert_walls(d, i, hn::LoadU(d, input + i));
      const auto is_finite = hn::Lt(hn::Abs(values), hn::Set(d, kWall<Float>));
      const auto biased = hn::Add(hn::Min(hn::Abs(values), hn::Set(d, kWallFlag - 1)), bias);
      is_inexact = hn::Or(is_inexact, hn::AndNot(hn::Eq(hn::Sub(biased, bias), values), is_finite));
      const auto stored = hn::IfThenElse(is_finite, biased, hn::Add(bias, hn::Set(d, kWallFlag)));
      store_resized(bits, hn::BitCast(bits, stored), costs + i);
    });
    if (!hn::AllFalse(d, is_inexact)) return statistics.merge({.fits_storage = false});
  }
  const hn::ScalableTag<std::uint8_t> byte_tag;
  CostExtremes<std::uint8_t> extremes;
  for_each_vector(byte_tag, count, [&](std::size_t i) HWY_ATTR {
    const auto stored = hn::LoadU(byte_tag, costs + i);
    extremes.add_costs(stored,
                       hn::IfThenZeroElse(hn::Eq(stored, hn::Set(byte_tag, kWallFlag)), stored));
  });
  extremes.merge_into(statistics);
}

/// Selects the kernel for the input type and `storage_dtype`, which is at most twice as wide.
template <class Walls>
void convert_costs(const CostBlock& block, Walls walls, DType storage_dtype, void* output,
                   CostStatistics& statistics) {
  auto* bytes = static_cast<std::uint8_t*>(output);
  if (block.cost.dtype == DType::boolean)
    return convert_bools(static_cast<const std::uint8_t*>(block.cost.data), walls, block.count,
                         bytes, statistics);
  dispatch_dtype(block.cost.dtype, [&]<class T>(T) {
    const auto* input = static_cast<const InputLane<T>*>(block.cost.data);
    if constexpr (std::is_floating_point_v<T>) {
      if (storage_dtype == DType::uint8)
        return convert_floats_to_bytes(input, walls, block.count, bytes, statistics);
      store_float_costs(input, walls, block.count, static_cast<T*>(output), statistics);
    } else {
      constexpr Bits<T> kMaxInput =
          std::min<std::uint64_t>(std::numeric_limits<T>::max(), INT64_MAX);
      dispatch_dtype(storage_dtype, [&]<class Cost>(Cost) {
        if constexpr (std::is_unsigned_v<Cost> && sizeof(Cost) <= 2 * sizeof(T))
          convert_integers(input, kMaxInput, walls, block.count, static_cast<Cost*>(output),
                           statistics);
      });
    }
  });
}

/// Implements load_cost_block for a `block.count` that is a multiple of kGroupSize.
inline void load_cost_groups(const CostBlock& block, DType storage_dtype, void* output,
                             CostStatistics& statistics) {
  const bool has_cost = block.cost.data != nullptr;
  if (has_cost && block.passable.data == nullptr && block.cost_mask.data == nullptr)
    return convert_costs(block, NoWallFlags(), storage_dtype, output, statistics);

  HWY_ALIGN std::uint8_t flag_storage[BlockReader::kBlockSize];
  std::uint8_t* flags = has_cost ? flag_storage : static_cast<std::uint8_t*>(output);
  if (block.passable.data == nullptr) {
    std::memset(flags, kOpenFlag, block.count);
  } else if (block.passable.dtype == DType::boolean) {
    convert_passable<false>(static_cast<const std::uint8_t*>(block.passable.data), block.count,
                            flags, statistics);
  } else {
    dispatch_dtype(block.passable.dtype, [&]<class T>(T) {
      convert_passable<true>(static_cast<const InputLane<T>*>(block.passable.data), block.count,
                             flags, statistics);
    });
  }
  if (!has_cost) {
    if (statistics.max_cost == 0 && std::memchr(flags, kOpenFlag, block.count) != nullptr)
      statistics.merge({.min_cost = 1, .min_positive_cost = 1, .max_cost = 1});
    return;
  }
  if (block.cost_mask.data != nullptr) {
    dispatch_dtype(block.cost_mask.dtype, [&]<class T>(T) {
      apply_cost_mask(static_cast<const InputLane<T>*>(block.cost_mask.data), block.count, flags);
    });
  }
  convert_costs(block, WallFlags{flags}, storage_dtype, output, statistics);
}

/// Writes `block.count` costs of type `storage_dtype` to `output`, and updates `statistics`.
inline void load_cost_block(const CostBlock& block, DType storage_dtype, void* output,
                            CostStatistics& statistics) {
  const std::size_t remainder = block.count % kGroupSize;
  const std::size_t body_count = block.count - remainder;
  if (body_count > 0)
    load_cost_groups({block.passable, block.cost, block.cost_mask, body_count}, storage_dtype,
                     output, statistics);
  if (remainder == 0) return;

  // The remainder is repeated until it fills a group, which does not change the statistics.
  struct alignas(64) Group {
    std::array<std::byte, kGroupSize * sizeof(double)> bytes;
  };
  const auto pad_remainder = [&](CostBlock::Values values, Group& group) -> CostBlock::Values {
    if (values.data == nullptr) return values;
    const std::size_t size = get_element_size(values.dtype);
    std::byte* bytes = group.bytes.data();
    std::memcpy(bytes, static_cast<const std::byte*>(values.data) + body_count * size,
                remainder * size);
    for (std::size_t count = remainder; count < kGroupSize; count *= 2)
      std::memcpy(bytes + count * size, bytes, std::min(count, kGroupSize - count) * size);
    return {bytes, values.dtype};
  };
  std::array<Group, 4> groups;
  load_cost_groups({pad_remainder(block.passable, groups[0]), pad_remainder(block.cost, groups[1]),
                    pad_remainder(block.cost_mask, groups[2]), kGroupSize},
                   storage_dtype, groups[3].bytes.data(), statistics);
  const std::size_t cost_size = get_element_size(storage_dtype);
  std::memcpy(static_cast<std::byte*>(output) + body_count * cost_size, groups[3].bytes.data(),
              remainder * cost_size);
}

template <class Cost>
void compare_with_wall(const Cost* costs, std::size_t count, std::uint8_t* passable) {
  const hn::ScalableTag<Bits<Cost>> d;
  const auto wall = hn::Set(d, std::bit_cast<Bits<Cost>>(kWall<Cost>));
  const std::size_t body_count = count - count % kGroupSize;
  for_each_vector(d, body_count, [&](std::size_t i) HWY_ATTR {
    const auto bits = hn::BitCast(d, hn::LoadU(hn::ScalableTag<Cost>(), costs + i));
    store_resized(d, hn::IfThenZeroElse(hn::Eq(bits, wall), hn::Set(d, 1)), passable + i);
  });
  for (std::size_t i = body_count; i < count; ++i) passable[i] = costs[i] != kWall<Cost>;
}

/// Sets passable[i] to whether cell i of `costs` is open, for any `count`.
inline void store_passable(const CostStorage& costs, std::size_t count, bool* passable) {
  costs.dispatch_storage([&](const auto* values) {
    compare_with_wall(values, count, reinterpret_cast<std::uint8_t*>(passable));
  });
}

}  // namespace brushfire::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif
