#include "base/array_reader.hpp"

#include <charconv>
#include <cstring>

#include "base/error.hpp"
#include "base/strided_copy.hpp"

namespace brushfire {

std::string to_string(Number number) {
  if (number.is_integer()) return std::to_string(number.as<std::int64_t>());
  std::array<char, 32> text{};
  return {text.data(), std::to_chars(text.begin(), text.end(), number.as<double>()).ptr};
}

std::optional<Number> parse_number(std::string_view text) {
  if (const auto integer = detail::parse<std::int64_t>(text)) return *integer;
  return detail::parse<double>(text);
}

namespace {
constexpr std::array<std::string_view, 11> kDTypeNames = {"bool",   "int8",    "uint8",  "int16",
                                                          "uint16", "int32",   "uint32", "int64",
                                                          "uint64", "float32", "float64"};
}

std::string_view name(DType dtype) { return kDTypeNames.at(static_cast<std::size_t>(dtype)); }

DType parse_dtype(std::string_view text) {
  return detail::parse_name<DType>("dtype", text, kDTypeNames);
}

namespace detail {
namespace {

bool is_row_major(const View& array) {
  std::int64_t stride = 1;
  for (std::size_t axis = array.shape.ndim(); axis-- > 0;) {
    if (array.shape[axis] > 1 && array.strides[axis] != stride) return false;
    stride *= array.shape[axis];
  }
  return true;
}

// Copies `layer_count` indices of the first axis, from `first_layer`, to `output` in row-major
// order. Each strided copy spans the first and the last axis, one of which is usually contiguous.
void copy_layers(const View& array, std::size_t first_layer, std::size_t layer_count,
                 std::byte* output) {
  const auto element_size = static_cast<std::ptrdiff_t>(get_element_size(array.dtype));
  const View layer = get_slice(array, first_layer);
  const auto* input = static_cast<const std::byte*>(layer.data);
  const auto row_count = static_cast<std::ptrdiff_t>(layer_count);
  const std::size_t last_axis = array.shape.ndim() - 1;
  if (last_axis == 0)
    return copy_strided({input, output, 1, row_count, 0, array.strides[0], 0}, element_size);
  const auto layer_size = static_cast<std::ptrdiff_t>(get_element_count(layer.shape));
  for (std::ptrdiff_t first = 0; first < layer_size; first += array.shape[last_axis]) {
    copy_strided({.input = input + compute_element_offset(layer, first) * element_size,
                  .output = output + first * element_size,
                  .row_count = row_count,
                  .column_count = array.shape[last_axis],
                  .input_row_stride = array.strides[0],
                  .input_column_stride = array.strides[last_axis],
                  .output_row_stride = layer_size},
                 element_size);
  }
}

}  // namespace

std::ptrdiff_t compute_element_offset(const View& array, std::size_t index) {
  std::ptrdiff_t offset = 0;
  auto remainder = static_cast<std::int64_t>(index);
  for (std::size_t axis = array.shape.ndim(); axis-- > 1;) {
    offset += remainder % array.shape[axis] * array.strides[axis];
    remainder /= array.shape[axis];
  }
  return offset + remainder * array.strides[0];
}

Number read_number(const View& array, std::size_t index) {
  return dispatch_dtype(array.dtype, [&]<class T>(T) {
    const T value = static_cast<const T*>(array.data)[compute_element_offset(array, index)];
    return array.dtype == DType::boolean ? Number(value != 0) : Number(value);
  });
}

void copy_array(const View& array, Buffer& staging, Buffer& copy) {
  const std::size_t size = get_element_size(array.dtype);
  require_memory(static_cast<double>(get_element_count(array.shape) * size), "the grid",
                 ErrorCode::grid_too_large);
  auto* bytes = copy.ensure_capacity<std::byte>(get_element_count(array.shape) * size);
  BlockReader reader(array, staging);
  for_each_block(0, get_element_count(array.shape), [&](std::size_t first, std::size_t count) {
    std::memcpy(bytes + first * size, reader.read(first, count), count * size);
  });
}

View get_slice(const View& array, std::size_t layer_index) {
  const auto bytes =
      array.strides[0] * static_cast<std::ptrdiff_t>(layer_index * get_element_size(array.dtype));
  View slice{static_cast<const std::byte*>(array.data) + bytes, array.dtype};
  for (std::size_t axis = 1; axis < array.shape.ndim(); ++axis) {
    slice.shape.push_back(array.shape[axis]);
    slice.strides.push_back(array.strides[axis]);
  }
  return slice;
}

BlockReader::BlockReader(const View& array, Buffer& staging)
    : array_(array), staging_(staging), element_size_(get_element_size(array.dtype)) {
  if (is_row_major(array)) {
    data_ = static_cast<const std::byte*>(array.data);
    end_ = get_element_count(array.shape);
  }
}

void BlockReader::gather_layers(std::size_t first, std::size_t count) {
  const auto total_layer_count = static_cast<std::size_t>(array_.shape[0]);
  const std::size_t layer_size = get_element_count(array_.shape) / total_layer_count;
  const std::size_t first_layer = first / layer_size;
  const std::size_t required_count = (first + count - 1) / layer_size + 1 - first_layer;
  // Copies enough layers to use whole cache lines of a transposed array, up to 1/16 of the array.
  const std::size_t preferred_count = std::min<std::size_t>(64, total_layer_count / 16);
  const std::size_t layer_count =
      std::min(std::max(required_count, preferred_count), total_layer_count - first_layer);
  auto* output = staging_.ensure_capacity<std::byte>(layer_count * layer_size * element_size_);
  copy_layers(array_, first_layer, layer_count, output);
  data_ = output;
  begin_ = first_layer * layer_size;
  end_ = begin_ + layer_count * layer_size;
}

}  // namespace detail
}  // namespace brushfire
