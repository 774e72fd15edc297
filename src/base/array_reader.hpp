// Reads a View of any element type and layout.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <type_traits>

#include "base/buffer.hpp"
#include "brushfire/array.hpp"
#include "brushfire/cancellation.hpp"

namespace brushfire::detail {

/// Calls visit(T{}) with the type that `dtype` names. DType::boolean is dispatched as uint8_t,
/// because any non-zero byte of an input is true.
template <class Visit>
decltype(auto) dispatch_dtype(DType dtype, Visit&& visit) {
  switch (dtype) {
    case DType::boolean:
    case DType::uint8: return visit(std::uint8_t{});
    case DType::int8: return visit(std::int8_t{});
    case DType::int16: return visit(std::int16_t{});
    case DType::uint16: return visit(std::uint16_t{});
    case DType::int32: return visit(std::int32_t{});
    case DType::uint32: return visit(std::uint32_t{});
    case DType::int64: return visit(std::int64_t{});
    case DType::uint64: return visit(std::uint64_t{});
    case DType::float32: return visit(float{});
    case DType::float64: break;
  }
  return visit(double{});
}

/// Calls visit(T{}) with the distance type that `dtype` names: int32, int64 or double.
template <class Visit>
decltype(auto) dispatch_distance_type(DType dtype, Visit&& visit) {
  if (dtype == DType::int32) return visit(std::int32_t{});
  if (dtype == DType::int64) return visit(std::int64_t{});
  return visit(double{});
}

inline std::size_t get_element_size(DType dtype) {
  return dispatch_dtype(dtype, [](auto value) { return sizeof value; });
}

inline bool is_floating_point(DType dtype) {
  return dtype == DType::float32 || dtype == DType::float64;
}

/// Returns the offset from `array.data`, in elements, of the element with the flat index `index`.
std::ptrdiff_t compute_element_offset(const View& array, std::size_t index);

/// Returns the element with the flat index `index`.
Number read_number(const View& array, std::size_t index);

/// Copies `array` to `copy` in row-major order. Throws TooLarge if the memory is not available.
void copy_array(const View& array, Buffer& staging, Buffer& copy);

/// Returns the view array[layer_index], which has one axis less.
View get_slice(const View& array, std::size_t layer_index);

/// Reads blocks of an array in row-major order. A row-major array is not copied. Any other is
/// gathered into `staging` several layers at a time, so ascending access is fastest.
class BlockReader {
 public:
  /// The maximum element count of a block. Several blocks fit in the L1 cache.
  static constexpr std::size_t kBlockSize = 4096;

  BlockReader(const View& array, Buffer& staging);

  /// Returns the elements [first, first + count). The pointer is valid until the next call.
  const void* read(std::size_t first, std::size_t count) {
    if (first < begin_ || first + count > end_) gather_layers(first, count);
    return data_ + (first - begin_) * element_size_;
  }

 private:
  void gather_layers(std::size_t first, std::size_t count);

  const View& array_;
  Buffer& staging_;
  std::size_t element_size_;
  const std::byte* data_ = nullptr;
  std::size_t begin_ = 0;
  std::size_t end_ = 0;
};

/// Calls visit(first, count) for each block of [begin, end), and polls for cancellation.
template <class Visit>
void for_each_block(std::size_t begin, std::size_t end, Visit&& visit) {
  for (std::size_t first = begin; first < end; first += BlockReader::kBlockSize) {
    constexpr std::size_t kBlocksPerPoll = 16;
    if (first / BlockReader::kBlockSize % kBlocksPerPoll == kBlocksPerPoll - 1) poll_cancellation();
    visit(first, std::min(BlockReader::kBlockSize, end - first));
  }
}

}  // namespace brushfire::detail
