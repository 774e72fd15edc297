// Antialiased lines and text on an image.
#pragma once

#include <cstdint>
#include <string_view>

#include "brushfire/georeference.hpp"
#include "brushfire/picture.hpp"

namespace brushfire::detail {

/// Interpolates linearly from `from` (fraction 0) to `to` (fraction 1).
Colour blend_colors(Colour from, Colour to, double fraction);

/// Positions are in pixels from the top left corner.
class Rasterizer {
 public:
  explicit Rasterizer(Picture& image) : image_(image) {}

  /// The rectangle must be inside the image.
  void fill_rectangle(std::int64_t left, std::int64_t top, std::int64_t width, std::int64_t height,
                      Colour color);
  /// Draws a segment with round caps, clipped to the image.
  void draw_line(XY from, XY to, double width, Colour color);
  void draw_disc(XY center, double diameter, Colour color) {
    draw_line(center, center, diameter, color);
  }
  /// `origin` is the left end of the UTF-8 `text`, at half of the cap height.
  void draw_text(XY origin, std::string_view text, Colour color);

 private:
  void blend_pixel(std::int64_t row, std::int64_t column, Colour color, double coverage);

  Picture& image_;
};

}  // namespace brushfire::detail
