#include "render/rasterizer.hpp"

#include <algorithm>
#include <cmath>

#include "render/font.hpp"

namespace brushfire::detail {

Colour blend_colors(Colour from, Colour to, double fraction) {
  const auto blend_channel = [&](double a, double b) {
    return static_cast<std::uint8_t>(std::lround(a + (b - a) * fraction));
  };
  return {blend_channel(from.red, to.red), blend_channel(from.green, to.green),
          blend_channel(from.blue, to.blue)};
}

void Rasterizer::blend_pixel(std::int64_t row, std::int64_t column, Colour color, double coverage) {
  if (coverage <= 0 || !contains({image_.height, image_.width}, {row, column})) return;
  Colour& pixel = image_.pixels[row * image_.width + column];
  pixel = blend_colors(pixel, color, std::min(coverage, 1.0));
}

void Rasterizer::fill_rectangle(std::int64_t left, std::int64_t top, std::int64_t width,
                                std::int64_t height, Colour color) {
  for (std::int64_t row = top; row < top + height; ++row)
    std::fill_n(image_.pixels.begin() + row * image_.width + left, width, color);
}

void Rasterizer::draw_line(XY from, XY to, double width, Colour color) {
  const std::int64_t top = std::lround(std::min(from.y, to.y) - width - 1);
  const std::int64_t bottom = std::lround(std::max(from.y, to.y) + width + 1);
  const std::int64_t left = std::lround(std::min(from.x, to.x) - width - 1);
  const std::int64_t right = std::lround(std::max(from.x, to.x) + width + 1);
  const XY direction = {to.x - from.x, to.y - from.y};
  const double squared_length =
      std::max(direction.x * direction.x + direction.y * direction.y, 1e-9);
  for (std::int64_t row = top; row < bottom; ++row) {
    for (std::int64_t column = left; column < right; ++column) {
      const XY offset = {static_cast<double>(column) + 0.5 - from.x,
                         static_cast<double>(row) + 0.5 - from.y};
      const double projection =
          std::clamp((offset.x * direction.x + offset.y * direction.y) / squared_length, 0.0, 1.0);
      const double distance_to_segment =
          std::hypot(offset.x - projection * direction.x, offset.y - projection * direction.y);
      blend_pixel(row, column, color, width / 2 + 0.5 - distance_to_segment);
    }
  }
}

void Rasterizer::draw_text(XY origin, std::string_view text, Colour color) {
  for (const GlyphBitmap& glyph : rasterize_text(origin, text)) {
    for (std::int64_t row = 0; row < glyph.height; ++row) {
      for (std::int64_t column = 0; column < glyph.width; ++column)
        blend_pixel(glyph.top + row, glyph.left + column, color,
                    glyph.coverage[row * glyph.width + column] / 255.0);
    }
  }
}

}  // namespace brushfire::detail
