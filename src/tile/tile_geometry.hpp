// The sizes and counts of tiles.
#pragma once

#include <cstdint>

#include "base/extent.hpp"

namespace brushfire::detail {

inline constexpr std::int64_t kPackedTileSide = 32;

/// Returns how many tiles of `side` cover `size` along each axis.
constexpr Point count_tiles(const Point& size, const Point& side) {
  return {(size.plane + side.plane - 1) / side.plane, (size.row + side.row - 1) / side.row,
          (size.column + side.column - 1) / side.column};
}

}  // namespace brushfire::detail
