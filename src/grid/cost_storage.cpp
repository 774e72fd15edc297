#include "grid/cost_storage.hpp"

#include <algorithm>
#include <array>
#include <atomic>
#include <bit>
#include <cmath>
#include <cstring>
#include <mutex>

#include "base/array_reader.hpp"
#include "base/error.hpp"
#include "base/parallel.hpp"
#include "base/simd_dispatch.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "grid/cost_storage.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "grid/cost_block-inl.hpp"

#if HWY_ONCE
namespace brushfire::detail {
namespace {

// Throws an error that names the first NaN or the first two different non-zero values.
[[noreturn]] void throw_invalid_passable(const View& passable) {
  const auto read_value = [&](std::size_t index) {
    return dispatch_dtype(passable.dtype, [&]<class T>(T) {
      return static_cast<long double>(
          static_cast<const T*>(passable.data)[compute_element_offset(passable, index)]);
    });
  };
  std::size_t first = 0;
  while (read_value(first) == 0) ++first;
  std::size_t second = first;
  while (read_value(second) == 0 || read_value(second) == read_value(first)) ++second;
  if (std::isnan(read_value(second))) {
    throw_error(ErrorCode::invalid_value, "{} is NaN at {}; pass it as {}, where NaN is a wall",
                Argument("passable"), unravel_index(passable.shape, second), Option{"cost"});
  }
  throw_error(ErrorCode::invalid_value,
              "{} holds different non-zero values, {} at {} and {} at {}; if they are costs, pass "
              "them as {}",
              Argument("passable"), static_cast<double>(read_value(first)),
              unravel_index(passable.shape, first), static_cast<double>(read_value(second)),
              unravel_index(passable.shape, second), Option{"cost"});
}

// Throws an error that names the first open cell whose cost is negative or exceeds int64.
[[noreturn]] void throw_invalid_cost(const CostInput& input) {
  const std::size_t cell_count =
      get_element_count(input.passable ? input.passable.shape : input.cost.shape);
  const auto is_nonzero = [](const View& array, std::size_t index) {
    return dispatch_dtype(array.dtype, [&]<class T>(T) {
      return static_cast<const T*>(array.data)[compute_element_offset(array, index)] != 0;
    });
  };
  for (std::size_t index = 0;; ++index) {
    if (input.passable && !is_nonzero(input.passable, index % cell_count)) continue;
    if (input.cost_mask && is_nonzero(input.cost_mask, index)) continue;
    dispatch_dtype(input.cost.dtype, [&]<class T>(T) {
      const T cost =
          static_cast<const T*>(input.cost.data)[compute_element_offset(input.cost, index)];
      const auto value = static_cast<double>(cost);
      if (value < 0 && std::isfinite(value)) {
        throw_error(ErrorCode::negative_cost, "{} is negative at {}: {}", Argument("cost"),
                    unravel_index(input.cost.shape, index), Number(cost));
      }
      if (std::is_same_v<T, std::uint64_t> && static_cast<std::uint64_t>(cost) > INT64_MAX) {
        throw_error(ErrorCode::overflow, "{} at {} does not fit a 64-bit signed integer",
                    Argument("cost"), unravel_index(input.cost.shape, index));
      }
    });
  }
}

// Loads the cells [begin, end) of the layer that starts at the flat index `layer_offset` of `cost`.
CostStatistics load_cost_range(const CostInput& input, std::size_t layer_offset, std::size_t begin,
                               std::size_t end, StagingBuffers& staging_buffers,
                               CostStorage& costs) {
  BlockReader passable(input.passable, staging_buffers.passable);
  BlockReader cost(input.cost, staging_buffers.cost);
  BlockReader cost_mask(input.cost_mask, staging_buffers.cost_mask);
  const auto load_block = &BRUSHFIRE_DISPATCH(load_cost_block);
  const std::size_t cost_size = get_element_size(costs.dtype);
  CostStatistics statistics;
  for_each_block(begin, end, [&](std::size_t first, std::size_t count) {
    if (!statistics.fits_storage) return;
    const CostBlock block = {
        .passable = {input.passable ? passable.read(first, count) : nullptr, input.passable.dtype},
        .cost = {input.cost ? cost.read(layer_offset + first, count) : nullptr, input.cost.dtype},
        .cost_mask = {input.cost_mask ? cost_mask.read(layer_offset + first, count) : nullptr,
                      input.cost_mask.dtype},
        .count = count};
    load_block(
        block, costs.dtype,
        costs.storage.as<std::byte>() + (CostStorage::kPadding + layer_offset + first) * cost_size,
        statistics);
  });
  return statistics;
}

// Loads all layers as `storage_dtype`. Stops early if a cost does not fit that type.
CostStatistics try_load_costs(DType storage_dtype, const CostInput& input, std::size_t cell_count,
                              StagingBuffers& staging_buffers, CostStorage& costs) {
  const std::size_t cost_count = input.cost ? get_element_count(input.cost.shape) : cell_count;
  const std::size_t cost_size = get_element_size(storage_dtype);
  require_memory(static_cast<double>(cost_count) * static_cast<double>(cost_size), "the grid",
                 ErrorCode::grid_too_large);
  costs.dtype = storage_dtype;
  auto* bytes = costs.storage.ensure_capacity<std::byte>((cost_count + 2 * CostStorage::kPadding) *
                                                         cost_size);
  std::memset(bytes, 0, CostStorage::kPadding * cost_size);
  std::memset(bytes + (CostStorage::kPadding + cost_count) * cost_size, 0,
              CostStorage::kPadding * cost_size);

  CostStatistics statistics;
  std::mutex mutex;
  std::atomic<bool> fits_storage = true;
  // A range covers at least one huge page, so that threads do not contend for a page fault.
  const std::size_t grain_size =
      input.threads > 1 ? std::max<std::size_t>(std::size_t{1} << 21, cell_count / 32) : cell_count;
  for (std::size_t layer_offset = 0; layer_offset < cost_count; layer_offset += cell_count) {
    parallel_for(cell_count, grain_size, input.threads,
                 [&](std::size_t begin, std::size_t end, int thread) {
                   if (!fits_storage) return;
                   StagingBuffers thread_buffers;
                   const CostStatistics range_statistics =
                       load_cost_range(input, layer_offset, begin, end,
                                       thread == 0 ? staging_buffers : thread_buffers, costs);
                   const std::scoped_lock lock(mutex);
                   statistics.merge(range_statistics);
                   if (!range_statistics.fits_storage) fits_storage = false;
                 });
  }
  return statistics;
}

Number decode_cost_bits(std::uint64_t bits, DType storage_dtype) {
  if (storage_dtype == DType::float32)
    return std::bit_cast<float>(static_cast<std::uint32_t>(bits));
  if (storage_dtype == DType::float64) return std::bit_cast<double>(bits);
  return bits;
}

}  // namespace

void load_costs(const CostInput& input, std::size_t cell_count, StagingBuffers& staging_buffers,
                CostStorage& costs) {
  // Tries the narrowest storage type first. A type that is too narrow usually fails in the first
  // block.
  DType storage_dtype = DType::uint8;
  CostStatistics statistics =
      try_load_costs(storage_dtype, input, cell_count, staging_buffers, costs);
  while (!statistics.fits_storage) {
    const DType input_dtype = input.cost.dtype;
    const bool is_widest = get_element_size(storage_dtype) > get_element_size(input_dtype) ||
                           get_element_size(storage_dtype) == 8 || storage_dtype == DType::float32;
    if (is_widest) throw_invalid_cost(input);
    storage_dtype = is_floating_point(input_dtype)   ? input_dtype
                    : storage_dtype == DType::uint8  ? DType::uint16
                    : storage_dtype == DType::uint16 ? DType::uint32
                                                     : DType::uint64;
    statistics = try_load_costs(storage_dtype, input, cell_count, staging_buffers, costs);
  }
  if (statistics.passable_has_nan || statistics.min_nonzero_passable < statistics.max_passable)
    throw_invalid_passable(input.passable);
  costs.set_range(statistics.min_cost, statistics.min_positive_cost, statistics.max_cost);
}

void CostStorage::set_range(std::uint64_t min_bits, std::uint64_t min_positive_bits,
                            std::uint64_t max_bits) {
  min_cost = decode_cost_bits(std::min(min_bits, max_bits), dtype);
  min_positive_cost = decode_cost_bits(std::min(min_positive_bits, max_bits), dtype);
  max_cost = decode_cost_bits(max_bits, dtype);
}

void CostStorage::copy_passable(std::span<bool> passable) const {
  BRUSHFIRE_DISPATCH(store_passable)(*this, passable.size(), passable.data());
}

}  // namespace brushfire::detail
#endif
