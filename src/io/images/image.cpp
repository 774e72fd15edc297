#include "io/images/image.hpp"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>
#include <utility>

#include "brushfire/grid.hpp"
#include "io/text/lines.hpp"

namespace brushfire::detail {
namespace {

bool is_netpbm(std::string_view bytes) {
  return bytes.size() > 2 && bytes[0] == 'P' &&
         std::string_view("2356").find(bytes[1]) != std::string_view::npos &&
         (is_space(bytes[2]) || bytes[2] == '#');
}

// Reads binary or ASCII PGM and PPM.
Image read_netpbm(const InputFile& file) {
  std::string_view remaining = file.bytes.substr(2);
  const auto read_integer = [&](std::string_view description, std::uint32_t min_value,
                                std::uint32_t max_value) {
    while (!remaining.empty() && (is_space(remaining[0]) || remaining[0] == '#'))
      remaining.remove_prefix(
          remaining[0] == '#' ? std::min(remaining.find_first_of("\r\n"), remaining.size()) : 1);
    const std::string_view token =
        remaining.substr(0, std::ranges::find_if(remaining, [](char character) {
                              return is_space(character) || character == '#';
                            }) - remaining.begin());
    remaining.remove_prefix(token.size());
    const auto value = parse<std::uint32_t>(token);
    if (!value || *value < min_value || *value > max_value)
      file.throw_format_error("expected {} from {} to {}, not {}", description, min_value,
                              max_value, token.empty() ? "the end of the file" : quote(token));
    return *value;
  };
  const std::uint32_t width = read_integer("a width", 1, INT32_MAX);
  Image image = {{read_integer("a height", 1, INT32_MAX), width},
                 file.bytes[1] == '3' || file.bytes[1] == '6' ? 3U : 1U};
  const std::uint32_t white = read_integer("a white level", 1, UINT16_MAX);
  image.white = white;
  check_cell_count(file.name, image.shape, 0);
  const std::size_t count = get_element_count(image.shape) * image.channels;
  const bool is_text = file.bytes[1] < '4';
  const std::size_t bytes = count * (is_text || white > 255 ? 2 : 1);
  if (remaining.size() < bytes + (is_text ? 0 : 1))
    file.throw_format_error("the file is truncated: it cannot hold {} x {} pixels", image.shape[1],
                            image.shape[0]);
  if (!is_text)
    remaining.remove_prefix(remaining.starts_with("\r\n") && remaining.size() == bytes + 2 ? 2 : 1);
  const auto* data = reinterpret_cast<const std::uint8_t*>(remaining.data());
  if (!is_text && white <= 255) {
    image.samples = generate_vector<std::uint16_t>(count, [=](std::size_t i) { return data[i]; });
    return image;
  }
  image.samples = generate_vector<std::uint16_t>(count, [&](std::size_t i) {
    return is_text ? read_integer("a gray level", 0, white) : data[2 * i] << 8 | data[2 * i + 1];
  });
  return image;
}

bool is_gray(std::span<const std::uint16_t> color) {
  return color.front() == color.back() && color.front() == color[color.size() / 2];
}

// Returns whether the visible pixels are only walls and colored marks, so that the transparent
// pixels are the open cells.
bool is_line_drawing(const Image& image) {
  std::size_t dark_count = 0;
  std::size_t colored_count = 0;
  bool has_open_gray = false;
  image.classify_pixels([&](auto color, double opacity, std::size_t pixel_count) {
    if (opacity < 0.5) return false;
    const double value = std::ranges::max(color);
    const bool is_light = 2 * value >= image.white;
    (is_light ? colored_count : dark_count) += pixel_count;
    // The level 1 is the open value of a mask of 0 and 1.
    has_open_gray |= is_gray(color) && (is_light || value == 1);
    return is_light;
  });
  return !has_open_gray && dark_count > colored_count;
}

ParsedMap extract_costs(const InputFile& file, const Image& image) {
  const std::size_t pixel_count = get_element_count(image.shape);
  const auto is_transparent = [&](std::size_t pixel) { return image.get_opacity(pixel) == 0; };
  auto costs = generate_vector<std::uint16_t>(pixel_count, [&](std::size_t pixel) {
    const auto color = image.get_color(pixel);
    if (!is_gray(color) && !is_transparent(pixel))
      file.throw_format_error("the pixel {} is not gray; save the image as grayscale",
                              unravel_index(image.shape, pixel));
    return color[0];
  });
  ParsedMap parsed = {.cost = make_owned_array(std::move(costs), image.shape)};
  if (image.has_alpha())
    parsed.nodata_mask = make_owned_array(
        generate_vector<std::uint8_t>(pixel_count, is_transparent), image.shape, DType::boolean);
  return parsed;
}

}  // namespace

bool is_image(const InputFile& file) {
  return file.bytes.starts_with("\x89PNG") || is_netpbm(file.bytes) || is_bmp(file.bytes);
}

Image read_image(const InputFile& file, bool keeps_indices) {
  if (!is_image(file)) file.throw_format_error("expected a PNG, PGM or BMP image");
  if (is_bmp(file.bytes)) return read_bmp(file);
  return is_netpbm(file.bytes) ? read_netpbm(file) : read_png(file, keeps_indices);
}

Array threshold_image(const InputFile& file, const Image& image, bool allows_midtones) {
  const bool has_open_background = image.has_alpha() && is_line_drawing(image);
  // Brightness is the maximum channel after compositing over white, so that colors are passable.
  const auto get_brightness = [&](auto color, double opacity) {
    if (opacity == 0 && !has_open_background) return 0.0;
    return image.white + (std::ranges::max(color) - image.white) * opacity;
  };
  std::size_t ros_unknown_count = 0;
  std::size_t other_level_count = 0;
  std::size_t midtone_count = 0;
  double min_nonzero_brightness = image.white;
  double max_brightness = 0;
  auto passable = image.classify_pixels([&](auto color, double opacity, std::size_t pixel_count) {
    const double value = get_brightness(color, opacity);
    if (4 * value > image.white && 4 * value < 3 * image.white) midtone_count += pixel_count;
    if (value > 0 && value < image.white - 1)
      (value == kRosUnknownGray && is_gray(color) ? ros_unknown_count : other_level_count) +=
          pixel_count;
    min_nonzero_brightness =
        value > 0 ? std::min(min_nonzero_brightness, value) : min_nonzero_brightness;
    max_brightness = std::max(max_brightness, value);
    return 2 * value >= image.white;
  });
  // An image with black and one other level is a mask, even if that level is dark.
  if (min_nonzero_brightness == max_brightness) {
    if (2 * max_brightness < image.white)
      passable = image.classify_pixels([&](auto color, double opacity, std::size_t) {
        return get_brightness(color, opacity) > 0;
      });
  } else if (!allows_midtones && (4 * midtone_count > passable.size() ||
                                  (max_brightness > 0 && 2 * max_brightness < image.white))) {
    file.throw_format_error(
        "the image is not black and white; pass {} to read dark pixels as walls, or {} to read "
        "costs",
        Option{"format", "mask"}, Option{"format", "cost"});
  } else if (!allows_midtones && image.white == 255 && ros_unknown_count > other_level_count) {
    file.throw_format_error(
        "the gray level {} is unknown space in a ROS map; read the map's YAML file, or pass {} to "
        "read that level as open",
        kRosUnknownGray, Option{"format", "mask"});
  }
  return make_owned_array(std::move(passable), image.shape, DType::boolean);
}

ParsedMap read_image_map(const InputFile& file, Format format) {
  const Image image = read_image(file, format == Format::cost);
  if (format == Format::cost) return extract_costs(file, image);
  return {.passable = threshold_image(file, image, format == Format::mask)};
}

}  // namespace brushfire::detail
