// Addition and minimum reductions over arrays of 16-bit lanes.
#if defined(BRUSHFIRE_TILE_PACKED_LANE_OPS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef BRUSHFIRE_TILE_PACKED_LANE_OPS_INL
#undef BRUSHFIRE_TILE_PACKED_LANE_OPS_INL
#else
#define BRUSHFIRE_TILE_PACKED_LANE_OPS_INL
#endif

#include <hwy/highway.h>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstdlib>

#include "tile/packed/tile-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace brushfire::detail::HWY_NAMESPACE::packed {

// Adds `amount`, which may be negative, to each finite lane. Returns whether lane + amount <
// kInfinity for all of them.
inline bool add_to_finite_lanes(Lane* lanes, std::size_t count, std::int64_t amount) {
  const Vector magnitude =
      hn::Set(kTag, static_cast<Lane>(std::min<std::int64_t>(std::abs(amount), kInfinity)));
  const Vector infinity = hn::Set(kTag, kInfinity);
  bool fits = true;
  for (std::size_t i = 0; i < count; i += kLaneCount) {
    const Vector before = hn::Load(kTag, lanes + i);
    const Vector shifted =
        amount > 0 ? hn::SaturatedAdd(before, magnitude) : hn::SaturatedSub(before, magnitude);
    const auto was_infinite = hn::Eq(before, infinity);
    fits &= hn::AllFalse(kTag, hn::AndNot(was_infinite, hn::Eq(shifted, infinity)));
    hn::Store(hn::IfThenElse(was_infinite, infinity, shifted), kTag, lanes + i);
  }
  return fits;
}

// Returns the minimum lane. Recursive halving is several times faster than MinOfLanes on 16-bit
// lanes.
template <class D>
HWY_INLINE Lane reduce_min(D d, hn::Vec<D> lanes) {
#if HWY_TARGET != HWY_SCALAR
  if constexpr (hn::MaxLanes(D()) > 1) {
    const hn::Half<D> half;
    return reduce_min(half, hn::Min(hn::LowerHalf(half, lanes), hn::UpperHalf(half, lanes)));
  }
#endif
  (void)d;
  return hn::GetLane(lanes);
}

HWY_INLINE Lane find_row_min(const Lane* row) {
  Vector minimum = hn::Load(kTag, row);
  for (std::size_t i = kLaneCount; i < kSide; i += kLaneCount)
    minimum = hn::Min(minimum, hn::Load(kTag, row + i));
  return reduce_min(kTag, minimum);
}

}  // namespace brushfire::detail::HWY_NAMESPACE::packed
HWY_AFTER_NAMESPACE();
#endif
