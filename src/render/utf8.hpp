// UTF-8 decoding.
#pragma once

#include <optional>
#include <string_view>
#include <vector>

namespace brushfire::detail {

struct Utf8Character {
  std::string_view bytes;
  /// Empty if `bytes` is one byte that starts no well-formed sequence.
  std::optional<char32_t> code_point;

  /// Returns whether the character is well formed, and is not in C0, DEL or C1.
  bool is_printable() const {
    return code_point && *code_point >= 0x20 && (*code_point < 0x7F || *code_point > 0x9F);
  }
};

/// Splits `text` into characters. Overlong encodings and surrogates are malformed.
std::vector<Utf8Character> decode_utf8(std::string_view text);

}  // namespace brushfire::detail
