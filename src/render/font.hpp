// Text layout and glyph rasterization with the embedded font, DejaVu Sans. Text is UTF-8.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "brushfire/georeference.hpp"

namespace brushfire::detail {

struct GlyphBitmap {
  std::int64_t left;
  std::int64_t top;
  std::int64_t width;
  std::int64_t height;
  std::vector<std::uint8_t> coverage;  ///< Row-major, from 0 (transparent) to 255 (opaque).
};

/// Returns whether `text` is printable, left-to-right text for which the font has every glyph.
bool can_render_text(std::string_view text);

/// Returns the advance width of `text` in pixels.
double measure_text_width(std::string_view text);

/// `origin` is the left end of the text, at half of the cap height.
std::vector<GlyphBitmap> rasterize_text(XY origin, std::string_view text);

}  // namespace brushfire::detail
