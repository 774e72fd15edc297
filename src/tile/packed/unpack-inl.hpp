// Converts converged packed tiles to the row-major output array, in one O(cell count) pass.
//
// Writing each tile after its visit would save this pass but is slower: with 512 or 1024 columns,
// the rows of a tile map to the same cache sets.
#if defined(BRUSHFIRE_TILE_PACKED_UNPACK_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef BRUSHFIRE_TILE_PACKED_UNPACK_INL
#undef BRUSHFIRE_TILE_PACKED_UNPACK_INL
#else
#define BRUSHFIRE_TILE_PACKED_UNPACK_INL
#endif

#include <hwy/highway.h>

#include <algorithm>
#include <cstddef>
#include <cstdint>

#include "base/fill-inl.hpp"
#include "tile/packed/tile-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace brushfire::detail::HWY_NAMESPACE::packed {

/// Unpacks the rows of consecutive tiles that have the same base.
template <class Out>
class Unpacker {
 public:
  /// Lanes > `max_valid_lane` are written as `unreached`; the others as base + lane.
  Unpacker(Out base, Lane max_valid_lane, Out unreached)
      : base_(base), max_valid_lane_(max_valid_lane), unreached_(unreached) {}

  /// Writes `count` cells to `out` from row `row` of the consecutive tiles at `tile`. Accumulates
  /// max(lane + 1) in `max_lane_plus_one`; kInfinity + 1 wraps to 0, so only finite lanes count.
  HWY_INLINE void unpack_row(const Tile* tile, std::size_t row, std::size_t count, Out* out,
                             Vector& max_lane_plus_one) const {
    const auto base = hn::Set(kOutTag, base_);
    const auto max_valid_lane = hn::Set(kOutTag, max_valid_lane_);
    const auto unreached = hn::Set(kOutTag, unreached_);
    for (std::size_t column = 0; column < count; column += kSide, ++tile) {
      const Lane* lanes = tile->values.lanes + row * kSide;
      for (std::size_t i = 0; i < kSide; i += kLaneCount) {
        max_lane_plus_one =
            hn::Max(max_lane_plus_one, hn::Add(hn::Load(kTag, lanes + i), hn::Set(kTag, 1)));
      }
      for (std::size_t i = 0; i < kSide; i += kOutLaneCount) {
        const auto value = load_promoted(lanes + i);
        const auto cells =
            hn::IfThenElse(hn::Gt(value, max_valid_lane), unreached, hn::Add(value, base));
        if (HWY_LIKELY(column + i + kOutLaneCount <= count)) {
          hn::StoreU(cells, kOutTag, out + column + i);
        } else if (column + i < count) {
          HWY_ALIGN Out buffer[kOutLaneCount];
          hn::Store(cells, kOutTag, buffer);
          hn::SafeCopyN(count - column - i, kOutTag, buffer, out + column + i);
        }
      }
    }
  }

 private:
  using OutTag = hn::CappedTag<Out, kSide>;
  static constexpr OutTag kOutTag{};
  static constexpr std::size_t kOutLaneCount = hn::MaxLanes(OutTag());

  static HWY_INLINE hn::Vec<OutTag> load_promoted(const Lane* lanes) {
    if constexpr (sizeof(Out) == sizeof(Lane)) {
      return hn::Load(kOutTag, lanes);
    } else {
      const auto int32_lanes = hn::PromoteTo(hn::Rebind<std::int32_t, OutTag>(),
                                             hn::Load(hn::Rebind<Lane, OutTag>(), lanes));
      if constexpr (sizeof(Out) == 4) {
        return int32_lanes;
      } else {
        return hn::PromoteTo(kOutTag, int32_lanes);
      }
    }
  }

  Out base_;
  Lane max_valid_lane_;
  Out unreached_;
};

/// Writes the row of tiles at `tiles` to `row_count` rows of `out`. Values > `limit` are written as
/// `unreached`. Returns the maximum finite lane.
template <class Out>
Lane unpack_tile_row(const Tile* tiles, const TileState* states, std::size_t row_count,
                     std::size_t column_count, std::int64_t limit, Out unreached, Out* out) {
  Vector max_lane_plus_one = hn::Set(kTag, 1);
  const std::size_t tile_count = (column_count + kSide - 1) / kSide;
  for (std::size_t first = 0, end = 0; first < tile_count; first = end) {
    const TileState& state = states[first];
    while (end < tile_count && states[end].has_values == state.has_values &&
           (!state.has_values || states[end].base == state.base))
      ++end;
    const std::size_t cell_count = std::min(end * kSide, column_count) - first * kSide;
    const Unpacker unpacker(
        static_cast<Out>(state.base),
        static_cast<Lane>(std::min<std::int64_t>(limit - state.base, kInfinity - 1)), unreached);
    for (std::size_t row = 0; row < row_count; ++row) {
      Out* destination = out + row * column_count + first * kSide;
      state.has_values
          ? unpacker.unpack_row(tiles + first, row, cell_count, destination, max_lane_plus_one)
          : fill_values(destination, cell_count, unreached);
    }
  }
  return hn::GetLane(hn::MaxOfLanes(kTag, max_lane_plus_one)) - 1;
}

}  // namespace brushfire::detail::HWY_NAMESPACE::packed
HWY_AFTER_NAMESPACE();
#endif
