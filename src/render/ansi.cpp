// Output for terminals: 24-bit ANSI colors, and escaping of control characters.
#include <cstdint>
#include <format>
#include <string>
#include <vector>

#include "brushfire/picture.hpp"
#include "render/palette.hpp"
#include "render/text.hpp"
#include "render/utf8.hpp"

namespace brushfire {
namespace {

constexpr std::string_view kResetSequence = "\033[0m";
constexpr std::string_view kUpperHalfBlock = "\u2580";

std::string format_color_sequence(Colour foreground, Colour background) {
  return std::format("\033[38;2;{};{};{};48;2;{};{};{}m", foreground.red, foreground.green,
                     foreground.blue, background.red, background.green, background.blue);
}

Colour select_text_color(Colour background) {
  const bool is_light = 3 * background.red + 6 * background.green + background.blue > 1250;
  return is_light ? Colour{0, 0, 0} : Colour{235, 235, 235};
}

}  // namespace

std::string escape_control_characters(std::string_view text) {
  std::string escaped;
  for (const detail::Utf8Character& character : detail::decode_utf8(text)) {
    if (character.is_printable()) {
      escaped += character.bytes;
    } else {
      for (const std::uint8_t byte : character.bytes) escaped += std::format("\\x{:02x}", byte);
    }
  }
  return escaped;
}

std::string to_ansi(const Picture& picture) {
  std::string text;
  for (std::int64_t row = 0; row < picture.height; row += 2) {
    const Colour* upper = picture.pixels.data() + row * picture.width;
    const Colour* lower = row + 1 < picture.height ? upper + picture.width : upper;
    for (std::int64_t column = 0; column < picture.width; ++column)
      text.append(format_color_sequence(upper[column], lower[column])).append(kUpperHalfBlock);
    text.append(kResetSequence).append("\n");
  }
  return text;
}

std::string to_ansi(const AnyField& field, const PictureOptions& options) {
  std::string text;
  const auto append_line = [&](std::string_view line) { text += line; };
  if (field.get_space().is_graph()) {
    detail::write_node_table(field, options.layer, detail::NodeTableFormat::terminal, append_line);
    return text;
  }
  const detail::Palette palette(field, options.layer);
  std::vector<Colour> colors(get_element_count(field.shape()));
  for (std::size_t index = 0; index < colors.size(); ++index)
    colors[index] = palette.get_cell_color(index);
  palette.for_each_marker(options.path,
                          [&](std::size_t index, Colour color) { colors[index] = color; });
  detail::write_aligned(
      field, options.layer, append_line, [&](std::size_t index, std::string_view cell_text) {
        return std::format("{}{} {}",
                           format_color_sequence(select_text_color(colors[index]), colors[index]),
                           cell_text, kResetSequence);
      });
  return text;
}

}  // namespace brushfire
