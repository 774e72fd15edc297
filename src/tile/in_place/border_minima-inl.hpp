// Minimum reductions over the borders of a window, which determine the neighbors to activate.
#if defined(BRUSHFIRE_TILE_IN_PLACE_BORDER_MINIMA_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef BRUSHFIRE_TILE_IN_PLACE_BORDER_MINIMA_INL
#undef BRUSHFIRE_TILE_IN_PLACE_BORDER_MINIMA_INL
#else
#define BRUSHFIRE_TILE_IN_PLACE_BORDER_MINIMA_INL
#endif

#include <hwy/highway.h>

#include <algorithm>
#include <cstddef>
#include <cstdint>

#include "tile/in_place/window-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace brushfire::detail::HWY_NAMESPACE::in_place {

/// The minimum improved value in each region that a window shares with a neighbor. On each axis,
/// part 0 is the first `overlap` layers, part 2 the last `overlap` layers, and part 1 all layers.
/// Requires 1 <= overlap <= 2.
template <class W>
class BorderMinima {
 public:
  using Lane = W::Lane;

  BorderMinima(const W& improvements, std::ptrdiff_t overlap) : overlap_(overlap) {
    if constexpr (W::kDepth == 1) {
      reduce_layers<W::kSide>(improvements.lanes, rows_[1]);
    } else {
      HWY_ALIGN Lane planes[3][W::kSide * W::kSide];
      reduce_layers(improvements.lanes, planes);
      for (std::size_t part = 0; part < 3; ++part) reduce_layers(planes[part], rows_[part]);
    }
  }

  Lane get_min(const Point& direction) const {
    const Lane* row = rows_[direction.plane + 1][direction.row + 1];
    if (direction.column < 0) return std::min(row[0], row[overlap_ - 1]);
    if (direction.column > 0) return std::min(row[W::kSide - 1], row[W::kSide - overlap_]);
    auto lanes = hn::Load(kTag, row);
    for (std::ptrdiff_t i = W::kLaneCount; i < W::kSide; i += W::kLaneCount)
      lanes = hn::Min(lanes, hn::Load(kTag, row + i));
    return hn::GetLane(hn::MinOfLanes(kTag, lanes));
  }

  /// Returns the first cell of the border in `direction` whose lane equals `value`, which must
  /// exist.
  Point find_cell(const W& improvements, const Point& direction, Lane value) const {
    const auto begin = [&](std::int64_t side) { return side > 0 ? W::kSide - overlap_ : 0; };
    const auto end = [&](std::int64_t side) { return side < 0 ? overlap_ : W::kSide; };
    for (Point cell_position = {begin(direction.plane)};; ++cell_position.plane) {
      for (cell_position.row = begin(direction.row); cell_position.row < end(direction.row);
           ++cell_position.row) {
        for (cell_position.column = begin(direction.column);
             cell_position.column < end(direction.column); ++cell_position.column) {
          if (improvements.lanes[W::kExtent.to_index(cell_position)] == value) return cell_position;
        }
      }
    }
  }

 private:
  static constexpr typename W::Tag kTag{};

  // Reduces kSide `layers` of kSize lanes to the lane-wise minima of the three `parts`.
  template <std::ptrdiff_t kSize>
  HWY_INLINE void reduce_layers(const Lane* layers, Lane (&parts)[3][kSize]) const {
    for (std::ptrdiff_t i = 0; i < kSize; i += W::kLaneCount) {
      const auto load_layer = [&](std::ptrdiff_t index)
                                  HWY_ATTR { return hn::Load(kTag, layers + index * kSize + i); };
      const auto first = hn::Min(load_layer(0), load_layer(overlap_ - 1));
      const auto last = hn::Min(load_layer(W::kSide - 1), load_layer(W::kSide - overlap_));
      auto all = hn::Min(first, last);
      for (std::ptrdiff_t index = 1; index < W::kSide - 1; index += 2)
        all = hn::Min(all, hn::Min(load_layer(index), load_layer(index + 1)));
      hn::Store(first, kTag, parts[0] + i);
      hn::Store(all, kTag, parts[1] + i);
      hn::Store(last, kTag, parts[2] + i);
    }
  }

  alignas(64) Lane rows_[3][3][W::kSide];
  std::ptrdiff_t overlap_;
};

}  // namespace brushfire::detail::HWY_NAMESPACE::in_place
HWY_AFTER_NAMESPACE();
#endif
