#include "render/font.hpp"

#include <algorithm>
#include <cmath>

#include "render/utf8.hpp"

#define STBTT_STATIC
#define STB_TRUETYPE_IMPLEMENTATION
#include <stb/stb_truetype.h>

// #embed is standard from C++26.
#ifdef __clang__
#pragma clang diagnostic ignored "-Wc23-extensions"
#endif

namespace brushfire::detail {
namespace {

// stb_truetype does not validate fonts, so it reads only this one.
constexpr unsigned char kFontFile[] = {
#embed BRUSHFIRE_FONT_FILE
};

constexpr float kEmSize = 16;
constexpr double kCapHeight = 0.73 * kEmSize;

struct Font {
  stbtt_fontinfo info{};
  float scale;  ///< Pixels per font unit.

  Font() {
    stbtt_InitFont(&info, kFontFile, 0);
    scale = stbtt_ScaleForMappingEmToPixels(&info, kEmSize);
  }
};

const Font& get_font() {
  static const Font font;
  return font;
}

// Returns 0, the index of the replacement glyph, if the font has none for `character`.
int find_glyph(const Utf8Character& character) {
  if (!character.is_printable()) return 0;
  return stbtt_FindGlyphIndex(&get_font().info, static_cast<int>(*character.code_point));
}

// These blocks need bidirectional layout and shaping, which stb_truetype lacks.
bool is_right_to_left(char32_t code_point) {
  return (code_point >= 0x590 && code_point <= 0x8FF) ||
         (code_point >= 0xFB1D && code_point <= 0xFEFC);
}

// Calls visit(glyph, x_offset) for each character, and returns the total advance width.
template <class Visit>
double lay_out_glyphs(std::string_view text, Visit&& visit) {
  const Font& font = get_font();
  double x_offset = 0;
  int previous_glyph = 0;
  for (const Utf8Character& character : decode_utf8(text)) {
    const int glyph = find_glyph(character);
    x_offset += double{font.scale} * stbtt_GetGlyphKernAdvance(&font.info, previous_glyph, glyph);
    visit(glyph, x_offset);
    int advance_width = 0;
    stbtt_GetGlyphHMetrics(&font.info, glyph, &advance_width, nullptr);
    x_offset += double{font.scale} * advance_width;
    previous_glyph = glyph;
  }
  return x_offset;
}

}  // namespace

bool can_render_text(std::string_view text) {
  return std::ranges::all_of(decode_utf8(text), [](const Utf8Character& character) {
    return find_glyph(character) != 0 && !is_right_to_left(*character.code_point);
  });
}

double measure_text_width(std::string_view text) {
  return lay_out_glyphs(text, [](int, double) {});
}

std::vector<GlyphBitmap> rasterize_text(XY origin, std::string_view text) {
  const Font& font = get_font();
  const std::int64_t baseline = std::lround(origin.y + kCapHeight / 2);
  std::vector<GlyphBitmap> bitmaps;
  lay_out_glyphs(text, [&](int glyph, double x_offset) {
    const double column = std::floor(origin.x + x_offset);
    const auto subpixel_shift = static_cast<float>(origin.x + x_offset - column);
    int left = 0;
    int top = 0;
    int right = 0;
    int bottom = 0;
    stbtt_GetGlyphBitmapBoxSubpixel(&font.info, glyph, font.scale, font.scale, subpixel_shift, 0,
                                    &left, &top, &right, &bottom);
    const int width = right - left;
    const int height = bottom - top;
    std::vector<std::uint8_t> coverage(static_cast<std::size_t>(width) * height);
    stbtt_MakeGlyphBitmapSubpixel(&font.info, coverage.data(), width, height, width, font.scale,
                                  font.scale, subpixel_shift, 0, glyph);
    bitmaps.emplace_back(std::lround(column) + left, baseline + top, width, height,
                         std::move(coverage));
  });
  return bitmaps;
}

}  // namespace brushfire::detail
