// Decodes BMP with stb_image.
#include <bit>
#include <climits>
#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <memory>
#include <string_view>

#include "brushfire/grid.hpp"
#include "io/images/image.hpp"

#define STBI_NO_LINEAR
#define STBI_NO_STDIO
#define STBI_ONLY_BMP
#define STB_IMAGE_IMPLEMENTATION
#define STB_IMAGE_STATIC
#include <stb/stb_image.h>

namespace brushfire::detail {
namespace {

constexpr std::size_t kMinHeaderSize = 30;

std::uint32_t read_uint32(std::string_view bytes, std::size_t offset) {
  std::uint32_t value = 0;
  std::memcpy(&value, bytes.data() + offset, sizeof(value));
  return std::endian::native == std::endian::little ? value : std::byteswap(value);
}

}  // namespace

bool is_bmp(std::string_view bytes) {
  // The size of the DIB header distinguishes a BMP from text that starts with "BM".
  return bytes.size() >= kMinHeaderSize && bytes.starts_with("BM") && read_uint32(bytes, 14) < 256;
}

Image read_bmp(const InputFile& file) {
  const auto* bytes = reinterpret_cast<const stbi_uc*>(file.bytes.data());
  const auto size = static_cast<int>(file.bytes.size());
  int width = 0;
  int height = 0;
  int channel_count = 0;
  const auto check_decoded = [&](bool is_decoded) {
    if (!is_decoded)
      file.throw_format_error(
          "the BMP is malformed or compressed; save it uncompressed, or as PNG");
  };
  check_decoded(file.bytes.size() <= INT_MAX &&
                stbi_info_from_memory(bytes, size, &width, &height, &channel_count) != 0 &&
                width > 0 && height != 0 && height != INT_MIN);
  // A negative height denotes top-down rows.
  Image image = {{std::abs(height), width}};
  check_cell_count(file.name, image.shape, 16);

  // stb_image decodes missing bytes as zeros.
  const bool has_core_header = read_uint32(file.bytes, 14) == 12;
  const std::int64_t bits_per_pixel = read_uint32(file.bytes, has_core_header ? 22 : 26) >> 16;
  const std::int64_t row_bytes = (width * bits_per_pixel + 31) / 32 * 4;
  if (read_uint32(file.bytes, 10) + row_bytes * image.shape[0] > size)
    file.throw_format_error("the file is truncated: it cannot hold {} x {} pixels", width,
                            image.shape[0]);

  const std::unique_ptr<stbi_uc, decltype(&stbi_image_free)> pixels(
      stbi_load_from_memory(bytes, size, &width, &height, &channel_count, 0), stbi_image_free);
  check_decoded(pixels != nullptr);
  image.channels = channel_count;
  image.samples = generate_vector<std::uint16_t>(get_element_count(image.shape) * image.channels,
                                                 [&](std::size_t i) { return pixels.get()[i]; });
  return image;
}

}  // namespace brushfire::detail
