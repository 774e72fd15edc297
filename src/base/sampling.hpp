// Deterministic sampling of an array.
#pragma once

#include <cstddef>
#include <cstdint>

namespace brushfire::detail {

/// Returns element `sample_index` of the golden-ratio sequence, scaled to [0, size). It does not
/// alias with periodic inputs such as mazes. Requires size <= 2^32.
constexpr std::size_t get_sample_position(std::size_t sample_index, std::size_t size) {
  return static_cast<std::uint32_t>(sample_index * 0x9E3779B9) * size >> 32;
}

}  // namespace brushfire::detail
