#include "render/utf8.hpp"

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>

namespace brushfire::detail {
namespace {

Utf8Character decode_first_character(std::string_view text) {
  const auto lead_byte = static_cast<std::uint8_t>(text[0]);
  const auto size = static_cast<std::size_t>(std::countl_one(lead_byte));
  if (size == 0) return {text.substr(0, 1), lead_byte};
  const Utf8Character malformed = {text.substr(0, 1), std::nullopt};
  if (size < 2 || size > 4 || size > text.size()) return malformed;

  char32_t code_point = lead_byte & (0x7F >> size);
  for (const std::uint8_t byte : text.substr(1, size - 1)) {
    if ((byte & 0xC0) != 0x80) return malformed;
    code_point = code_point << 6 | (byte & 0x3F);
  }
  constexpr std::array<char32_t, 5> kMinCodePointBySize = {0, 0, 0x80, 0x800, 0x10000};
  const bool is_surrogate = code_point >= 0xD800 && code_point <= 0xDFFF;
  if (code_point < kMinCodePointBySize[size] || code_point > 0x10FFFF || is_surrogate)
    return malformed;
  return {text.substr(0, size), code_point};
}

}  // namespace

std::vector<Utf8Character> decode_utf8(std::string_view text) {
  std::vector<Utf8Character> characters;
  for (; !text.empty(); text.remove_prefix(characters.back().bytes.size()))
    characters.push_back(decode_first_character(text));
  return characters;
}

}  // namespace brushfire::detail
