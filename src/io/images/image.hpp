// Decoded PNG, BMP and Netpbm images.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "base/array_reader.hpp"
#include "io/readers.hpp"

namespace brushfire::detail {

/// Returns generate(0) to generate(count - 1), and polls for cancellation.
template <class T, class Generate>
std::vector<T> generate_vector(std::size_t count, Generate generate) {
  std::vector<T> values;
  values.reserve(count);
  for_each_block(0, count, [&](std::size_t first, std::size_t size) {
    values.resize(first + size);
    T* const output = values.data();
    for (std::size_t i = first; i < first + size; ++i) output[i] = static_cast<T>(generate(i));
  });
  return values;
}

/// The gray level that the ROS map saver writes for unknown space.
inline constexpr int kRosUnknownGray = 205;

struct Image {
  Shape shape;
  /// 1 for gray, 2 for gray and alpha, 3 for RGB, and 4 for RGBA.
  std::size_t channels = 1;
  double white = 255;
  std::vector<std::uint16_t> samples{};

  bool has_alpha() const { return channels % 2 == 0; }
  std::span<const std::uint16_t> get_color(std::size_t pixel) const {
    return {&samples[pixel * channels], channels > 2 ? 3U : 1U};
  }
  double get_opacity(std::size_t pixel) const {
    return has_alpha() ? samples[(pixel + 1) * channels - 1] / white : 1;
  }

  /// Returns one byte per pixel. Calls classify(color, opacity, pixel_count) once per gray level of
  /// a grayscale image, and otherwise once per pixel.
  template <class Classify>
  std::vector<std::uint8_t> classify_pixels(Classify classify) const {
    const std::size_t pixel_count = samples.size() / channels;
    if (channels > 1)
      return generate_vector<std::uint8_t>(pixel_count, [&](std::size_t pixel) {
        return classify(get_color(pixel), get_opacity(pixel), 1);
      });
    std::vector<std::uint32_t> counts(white > 255 ? 65536 : 256);
    for_each_block(0, pixel_count, [&](std::size_t first, std::size_t size) {
      for (const std::uint16_t gray : std::span(samples).subspan(first, size)) ++counts[gray];
    });
    for (std::size_t level = 0; level < counts.size(); ++level) {
      const auto gray = static_cast<std::uint16_t>(level);
      if (counts[level] > 0) counts[level] = classify(std::span(&gray, 1), 1.0, counts[level]);
    }
    return generate_vector<std::uint8_t>(
        pixel_count, [table = counts.data(), grays = samples.data()](std::size_t pixel) {
          return table[grays[pixel]];
        });
  }
};

bool is_image(const InputFile& file);
/// With `keeps_indices`, a PNG with a color palette gives its palette indices as gray levels, and
/// samples of fewer than 8 bits are not scaled.
Image read_image(const InputFile& file, bool keeps_indices = false);
Image read_png(const InputFile& file, bool keeps_indices);
bool is_bmp(std::string_view bytes);
Image read_bmp(const InputFile& file);

/// Returns a mask in which dark and transparent pixels are walls, except for the transparent
/// background of a line drawing. Unless `allows_midtones`, throws if the image is not approximately
/// black and white.
Array threshold_image(const InputFile& file, const Image& image, bool allows_midtones);
/// Returns gray levels as costs if `format` is Format::cost, and otherwise a mask.
ParsedMap read_image_map(const InputFile& file, Format format);

}  // namespace brushfire::detail
