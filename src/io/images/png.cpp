// Decodes and encodes PNG with libpng, whose error callbacks throw exceptions.
#include <png.h>

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>

#include "base/progress.hpp"
#include "brushfire/grid.hpp"
#include "brushfire/picture.hpp"
#include "io/images/image.hpp"

namespace brushfire {
namespace detail {
namespace {

struct PngDecoder {
  explicit PngDecoder(const InputFile& file)
      : input(file),
        remaining(file.bytes),
        png(png_create_read_struct(
            PNG_LIBPNG_VER_STRING, &input,
            [](png_structp decoder, const char* message) {
              static_cast<InputFile*>(png_get_error_ptr(decoder))
                  ->throw_format_error("the PNG is malformed: {}", message);
            },
            [](png_structp, const char*) {})),
        info(png_create_info_struct(png)) {
    if (info == nullptr) throw std::bad_alloc();
    png_set_user_limits(png, INT32_MAX, INT32_MAX);
    png_set_read_fn(png, &remaining, [](png_structp decoder, png_bytep out, std::size_t count) {
      auto& bytes = *static_cast<std::string_view*>(png_get_io_ptr(decoder));
      if (count > bytes.size()) png_error(decoder, "the file is truncated");
      bytes.remove_prefix(bytes.copy(reinterpret_cast<char*>(out), count));
    });
  }
  PngDecoder(const PngDecoder&) = delete;
  PngDecoder& operator=(const PngDecoder&) = delete;
  ~PngDecoder() { png_destroy_read_struct(&png, &info, nullptr); }

  InputFile input;
  std::string_view remaining;
  png_structp png;
  png_infop info;
};

struct PngEncoder {
  PngEncoder()
      : png(png_create_write_struct(
            PNG_LIBPNG_VER_STRING, nullptr,
            [](png_structp, const char* message) {
              throw_error(ErrorCode::invalid_value, "the image cannot be encoded as a PNG: {}",
                          message);
            },
            [](png_structp, const char*) {})),
        info(png_create_info_struct(png)) {
    if (info == nullptr) throw std::bad_alloc();
    png_set_write_fn(
        png, &bytes,
        [](png_structp encoder, png_bytep data, std::size_t count) {
          static_cast<std::string*>(png_get_io_ptr(encoder))
              ->append(reinterpret_cast<const char*>(data), count);
        },
        [](png_structp) {});
  }
  PngEncoder(const PngEncoder&) = delete;
  PngEncoder& operator=(const PngEncoder&) = delete;
  ~PngEncoder() { png_destroy_write_struct(&png, &info); }

  std::string bytes;
  png_structp png;
  png_infop info;
};

// Replaces the palette indices of `image` with gray levels if every visible pixel is gray, and adds
// an alpha channel if the file has a tRNS chunk.
void apply_palette(png_structp png, png_infop info, Image& image) {
  png_colorp palette = nullptr;
  int palette_size = 0;
  if (png_get_color_type(png, info) == PNG_COLOR_TYPE_PALETTE)
    png_get_PLTE(png, info, &palette, &palette_size);
  png_bytep alphas = nullptr;
  int alpha_count = 0;
  png_color_16p transparent_color = nullptr;
  const bool has_alpha = png_get_tRNS(png, info, &alphas, &alpha_count, &transparent_color) != 0;
  const auto get_alpha = [&](int index) -> int {
    if (palette != nullptr) return index < alpha_count ? alphas[index] : 255;
    return has_alpha && index == transparent_color->gray ? 0 : 255;
  };

  bool is_gray = true;
  image.classify_pixels([&](auto color, double, std::size_t) {
    const int index = color[0];
    is_gray = is_gray && index < palette_size &&
              (get_alpha(index) == 0 || (palette[index].red == palette[index].green &&
                                         palette[index].red == palette[index].blue));
    return is_gray;
  });
  image.channels = has_alpha ? 2 : 1;
  image.samples =
      generate_vector<std::uint16_t>(image.samples.size() * image.channels, [&](std::size_t i) {
        const int index = image.samples[has_alpha ? i / 2 : i];
        if (has_alpha && i % 2 == 1) return get_alpha(index);
        return is_gray ? int{palette[index].red} : index;
      });
}

}  // namespace

Image read_png(const InputFile& file, bool keeps_indices) {
  PngDecoder decoder(file);
  const auto& [input, remaining, png, info] = decoder;
  png_read_info(png, info);
  Image image = {{png_get_image_height(png, info), png_get_image_width(png, info)}};
  check_cell_count(file.name, image.shape, png_get_channels(png, info) > 1 ? 16 : 8);
  const bool is_indexed =
      keeps_indices &&
      (png_get_color_type(png, info) == PNG_COLOR_TYPE_PALETTE || png_get_bit_depth(png, info) < 8);
  is_indexed ? png_set_packing(png) : png_set_expand(png);
  const int pass_count = png_set_interlace_handling(png);
  png_read_update_info(png, info);

  const std::size_t row_bytes = png_get_rowbytes(png, info);
  Buffer storage;
  auto* bytes = storage.ensure_capacity<png_byte>(row_bytes * image.shape[0]);
  ProgressReporter progress;
  for (int pass = 0; pass < pass_count; ++pass) {
    for (std::int64_t row = 0; row < image.shape[0]; ++row) {
      png_read_row(png, bytes + row * row_bytes, nullptr);
      progress.poll(row_bytes);
    }
  }

  const bool is_16_bit = png_get_bit_depth(png, info) == 16;
  image.channels = png_get_channels(png, info);
  image.white = is_16_bit ? 65535 : 255;
  image.samples = generate_vector<std::uint16_t>(
      get_element_count(image.shape) * image.channels,
      [=](std::size_t i) { return is_16_bit ? bytes[2 * i] << 8 | bytes[2 * i + 1] : bytes[i]; });
  if (is_indexed) apply_palette(png, info, image);
  return image;
}

}  // namespace detail

std::string to_png(const Picture& picture) {
  detail::PngEncoder encoder;
  auto& [bytes, png, info] = encoder;
  png_set_IHDR(png, info, static_cast<png_uint_32>(picture.width),
               static_cast<png_uint_32>(picture.height), 8, PNG_COLOR_TYPE_RGB, PNG_INTERLACE_NONE,
               PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
  png_set_sRGB(png, info, PNG_sRGB_INTENT_PERCEPTUAL);
  // These settings favor encoding speed over file size.
  png_set_filter(png, PNG_FILTER_TYPE_DEFAULT, PNG_NO_FILTERS);
  png_set_compression_level(png, 3);
  png_write_info(png, info);
  detail::ProgressReporter progress;
  for (std::int64_t row = 0; row < picture.height; ++row) {
    png_write_row(png, reinterpret_cast<png_const_bytep>(&picture.pixels[row * picture.width]));
    progress.poll(picture.width);
  }
  png_write_end(png, info);
  return std::move(bytes);
}

}  // namespace brushfire
