// Copies a matrix with arbitrary strides to row-major order.
#pragma once

#include <cstddef>

namespace brushfire::detail {

/// The strides are in elements. An input stride may be zero or negative.
struct StridedCopy {
  const std::byte* input;
  std::byte* output;
  std::ptrdiff_t row_count;
  std::ptrdiff_t column_count;
  std::ptrdiff_t input_row_stride;
  std::ptrdiff_t input_column_stride;
  std::ptrdiff_t output_row_stride;
};

/// `element_size` is 1, 2, 4 or 8 bytes. O(elements).
void copy_strided(const StridedCopy& copy, std::size_t element_size);

}  // namespace brushfire::detail
