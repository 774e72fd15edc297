// Column-major input is transposed in square tiles of 16-byte vectors, by log2(lanes) perfect
// shuffles. Contiguous and broadcast rows use memcpy and SIMD stores, and other strides a gather.
#include "base/strided_copy.hpp"

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstdlib>
#include <cstring>

#include "base/simd_dispatch.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "base/strided_copy.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "base/fill-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace brushfire::detail::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

#if HWY_TARGET != HWY_SCALAR
template <class T>
constexpr std::ptrdiff_t kTileSize = 16 / sizeof(T);

template <class T>
HWY_INLINE void transpose_tile(const T* input, std::ptrdiff_t input_stride, T* output,
                               std::ptrdiff_t output_stride) {
  constexpr std::ptrdiff_t kSize = kTileSize<T>;
  const hn::Full128<T> d;
  std::array<hn::Vec<hn::Full128<T>>, kSize> rows;
#pragma GCC unroll 16
  for (std::ptrdiff_t i = 0; i < kSize; ++i) rows[i] = hn::LoadU(d, input + i * input_stride);
#pragma GCC unroll 4
  for (std::ptrdiff_t width = 1; width < kSize; width *= 2) {
    const auto previous = rows;
#pragma GCC unroll 8
    for (std::ptrdiff_t i = 0; i < kSize / 2; ++i) {
      rows[2 * i] = hn::InterleaveLower(d, previous[i], previous[i + kSize / 2]);
      rows[2 * i + 1] = hn::InterleaveUpper(d, previous[i], previous[i + kSize / 2]);
    }
  }
#pragma GCC unroll 16
  for (std::ptrdiff_t i = 0; i < kSize; ++i) hn::StoreU(rows[i], d, output + i * output_stride);
}

// Requires at least kTileSize rows and columns. The last tile of each axis may overlap another.
template <class T>
void transpose_matrix(const StridedCopy copy) {
  constexpr std::ptrdiff_t kSize = kTileSize<T>;
  // A strip covers whole cache lines of the output.
  constexpr std::ptrdiff_t kStripWidth = 4 * kSize;
  const auto* input = reinterpret_cast<const T*>(copy.input);
  auto* output = reinterpret_cast<T*>(copy.output);
  for (std::ptrdiff_t strip = 0; strip < copy.column_count; strip += kStripWidth) {
    const std::ptrdiff_t strip_end = std::min(copy.column_count, strip + kStripWidth);
    for (std::ptrdiff_t next_row = 0; next_row < copy.row_count; next_row += kSize) {
      const std::ptrdiff_t row = std::min(next_row, copy.row_count - kSize);
      for (std::ptrdiff_t next_column = strip; next_column < strip_end; next_column += kSize) {
        const std::ptrdiff_t column = std::min(next_column, copy.column_count - kSize);
        transpose_tile(input + column * copy.input_column_stride + row, copy.input_column_stride,
                       output + row * copy.output_row_stride + column, copy.output_row_stride);
      }
    }
  }
}
#endif

template <class T>
void copy_matrix(const StridedCopy copy) {
  constexpr std::ptrdiff_t kBytes = sizeof(T);
  const std::ptrdiff_t column_stride = copy.input_column_stride;
  const bool is_column_major = std::abs(column_stride) > std::abs(copy.input_row_stride);
#if HWY_TARGET != HWY_SCALAR
  if (is_column_major && copy.input_row_stride == 1 &&
      std::min(copy.row_count, copy.column_count) >= kTileSize<T>)
    return transpose_matrix<T>(copy);
#endif
  // Narrow strips of all rows read a column-major input one cache line at a time.
  const std::ptrdiff_t strip_width = is_column_major && column_stride != 1 ? 16 : copy.column_count;
  for (std::ptrdiff_t strip = 0; strip < copy.column_count; strip += strip_width) {
    const std::ptrdiff_t count = std::min(strip_width, copy.column_count - strip);
    for (std::ptrdiff_t row = 0; row < copy.row_count; ++row) {
      const std::byte* input =
          copy.input + (row * copy.input_row_stride + strip * column_stride) * kBytes;
      std::byte* output = copy.output + (row * copy.output_row_stride + strip) * kBytes;
      if (column_stride == 1) {
        std::memcpy(output, input, count * kBytes);
      } else if (column_stride == 0) {
        T value;
        std::memcpy(&value, input, kBytes);
        fill_values(reinterpret_cast<T*>(output), count, value);
      } else {
#pragma GCC unroll 4
        for (std::ptrdiff_t i = 0; i < count; ++i)
          std::memcpy(output + i * kBytes, input + i * column_stride * kBytes, kBytes);
      }
    }
  }
}

void copy_elements(const StridedCopy& copy, std::size_t element_size) {
  switch (element_size) {
    case 1: return copy_matrix<std::uint8_t>(copy);
    case 2: return copy_matrix<std::uint16_t>(copy);
    case 4: return copy_matrix<std::uint32_t>(copy);
    default: return copy_matrix<std::uint64_t>(copy);
  }
}

}  // namespace brushfire::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace brushfire::detail {

void copy_strided(const StridedCopy& copy, std::size_t element_size) {
  BRUSHFIRE_DISPATCH(copy_elements)(copy, element_size);
}

}  // namespace brushfire::detail
#endif
