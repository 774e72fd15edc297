// NumPy's .npy format: a magic string, a header that is a Python dict, and the raw elements.
#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <format>
#include <memory>
#include <string>
#include <string_view>
#include <utility>

#include "base/array_reader.hpp"
#include "io/readers.hpp"
#include "io/text/lines.hpp"
#include "io/writers.hpp"

namespace brushfire::detail {
namespace {

constexpr std::string_view kMagic = "\x93NUMPY";
// NumPy type strings, indexed by DType.
constexpr std::array<std::string_view, 11> kTypeStrings = {"b1", "i1", "u1", "i2", "u2", "i4",
                                                           "u4", "i8", "u8", "f4", "f8"};
constexpr char kNativeOrder = std::endian::native == std::endian::little ? '<' : '>';

// Returns the text that follows `key` and its colon in `header`.
std::string_view find_header_value(const InputFile& file, std::string_view header,
                                   std::string_view key) {
  const std::size_t colon = header.find(':', header.find(key));
  if (colon == std::string_view::npos) file.throw_format_error("the .npy header has no {}", key);
  return trim(header.substr(colon + 1));
}

Shape parse_shape(const InputFile& file, std::string_view text) {
  if (!text.starts_with('(')) file.throw_format_error("the .npy header has a malformed shape");
  text = text.substr(1, text.find(')') - 1);
  Shape shape;
  while (!trim(text).empty()) {
    const std::size_t end = std::min(text.find(','), text.size());
    const auto extent = parse<std::int64_t>(trim(text.substr(0, end)));
    if (!extent || *extent < 0) file.throw_format_error("the .npy header has a malformed shape");
    if (shape.ndim() == Shape::kMaxAxes)
      file.throw_format_error("the array has more than {} axes", Shape::kMaxAxes);
    shape.push_back(*extent);
    text.remove_prefix(std::min(end + 1, text.size()));
  }
  if (shape.ndim() == 0) file.throw_format_error("the file holds a scalar, not an array");
  return shape;
}

Strides make_column_major_strides(const Shape& shape) {
  Strides strides;
  std::int64_t stride = 1;
  for (const std::int64_t extent : shape) strides.push_back(std::exchange(stride, stride * extent));
  return strides;
}

}  // namespace

bool is_npy(const InputFile& file) { return file.bytes.starts_with(kMagic); }

Array read_npy(const InputFile& file) {
  const std::size_t length_offset = kMagic.size() + 2;
  if (file.bytes.size() < length_offset + 4)
    file.throw_format_error("the .npy header is truncated");
  const std::size_t header_offset = length_offset + (file.bytes[kMagic.size()] == 1 ? 2 : 4);
  std::size_t length = 0;
  for (std::size_t offset = header_offset; offset-- > length_offset;)
    length = length * 256 + static_cast<unsigned char>(file.bytes[offset]);
  if (file.bytes.size() < header_offset + length)
    file.throw_format_error("the .npy header is truncated");
  const std::string_view header = file.bytes.substr(header_offset, length);

  const std::string_view description = find_header_value(file, header, "descr");
  const std::string_view code =
      description.size() > 4 && description[0] == description[4] ? description.substr(2, 2) : "";
  const bool is_half = code == "f2";
  const auto* type_string = std::ranges::find(kTypeStrings, is_half ? "u2" : code);
  if (type_string == kTypeStrings.end())
    file.throw_format_error("the array must hold bools, integers or floats, not {}",
                            quote(description.substr(0, description.find(','))));
  const auto dtype = static_cast<DType>(type_string - kTypeStrings.begin());
  const std::size_t size = get_element_size(dtype);

  const Shape shape = parse_shape(file, find_header_value(file, header, "shape"));
  const std::size_t available_size = file.bytes.size() - header_offset - length;
  auto required_size = static_cast<double>(size);
  for (const std::int64_t extent : shape)
    required_size *= static_cast<double>(std::max<std::int64_t>(extent, 1));
  if (std::ranges::count(shape, 0) > 0)
    file.throw_format_error("the array of shape {} has no cells", shape);
  if (required_size > static_cast<double>(available_size))
    file.throw_format_error(
        "the file is truncated: the shape {} needs {} bytes, and {} follow the header", shape,
        required_size, available_size);

  const bool is_column_major = find_header_value(file, header, "fortran_order").starts_with("True");
  const bool is_swapped =
      (description[1] == '<' || description[1] == '>') && description[1] != kNativeOrder;

  // Misaligned or byte-swapped elements are copied, so that `file` is never modified.
  const char* const source = file.bytes.data() + header_offset + length;
  Array array = {file.storage, view(source, dtype, shape)};
  if (is_swapped || (header_offset + length) % size != 0) {
    const auto storage = std::make_shared<Buffer>();
    char* const copy = storage->ensure_capacity<char>(get_element_count(shape) * size);
    for_each_block(0, get_element_count(shape), [&](std::size_t first, std::size_t count) {
      std::memcpy(copy + first * size, source + first * size, count * size);
      for (std::size_t i = first; is_swapped && i < first + count; ++i)
        std::reverse(copy + i * size, copy + (i + 1) * size);
    });
    array = {storage, view(copy, dtype, shape)};
  }
  if (is_half)
    array = transform_array<float>(array.view, [](auto bits, std::size_t) {
      return static_cast<float>(std::bit_cast<_Float16>(static_cast<std::uint16_t>(bits)));
    });
  if (is_column_major) array.view.strides = make_column_major_strides(shape);
  return array;
}

void write_npy(const View& array, OutputFile& file) {
  const std::size_t size = get_element_size(array.dtype);
  std::string header = std::format(
      "{{'descr': '{}{}', 'fortran_order': False, 'shape': {}, }}", size == 1 ? '|' : kNativeOrder,
      kTypeStrings.at(static_cast<std::size_t>(array.dtype)), array.shape);
  // The elements start on a multiple of 64 bytes, after a newline.
  const std::size_t preamble_size = kMagic.size() + 4;
  header.resize((preamble_size + header.size()) / 64 * 64 + 63 - preamble_size, ' ');
  header += '\n';
  file.write(std::format("{}{}{}{}{}{}", kMagic, '\1', '\0', static_cast<char>(header.size() % 256),
                         static_cast<char>(header.size() / 256), header));
  const auto write_elements = [&](const void* elements, std::size_t count) {
    file.write({static_cast<const char*>(elements), count * size});
  };
  if (array.strides == view(array.data, array.dtype, array.shape).strides)
    return write_elements(array.data, get_element_count(array.shape));
  Buffer staging;
  BlockReader reader(array, staging);
  for_each_block(0, get_element_count(array.shape), [&](std::size_t first, std::size_t count) {
    write_elements(reader.read(first, count), count);
  });
}

}  // namespace brushfire::detail
