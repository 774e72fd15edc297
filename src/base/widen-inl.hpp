// Loads elements of any type as wider lanes.
#if defined(BRUSHFIRE_BASE_WIDEN_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef BRUSHFIRE_BASE_WIDEN_INL
#undef BRUSHFIRE_BASE_WIDEN_INL
#else
#define BRUSHFIRE_BASE_WIDEN_INL
#endif

#include <hwy/highway.h>

#include <algorithm>
#include <cstdint>
#include <type_traits>

HWY_BEFORE_NAMESPACE();
namespace brushfire::detail::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

/// Loads one vector of `cells`, converted to the lane type of `tag`.
template <class Tag, class Stored>
HWY_INLINE hn::Vec<Tag> load_widened(Tag tag, const Stored* cells) {
  using Lane = hn::TFromD<Tag>;
  const hn::Rebind<Stored, Tag> stored;
  constexpr bool kPromotes =
      std::is_floating_point_v<Lane>
          ? std::is_same_v<Stored, float> || std::is_same_v<Stored, std::int32_t>
          : sizeof(Stored) < sizeof(Lane) &&
                (sizeof(Lane) == 4 || std::is_same_v<Stored, std::int32_t>);
  if constexpr (std::is_same_v<Stored, Lane>) {
    return hn::LoadU(tag, cells);
  } else if constexpr (kPromotes) {
    return hn::PromoteTo(tag, hn::LoadU(stored, cells));
  } else if constexpr (sizeof(Stored) <= 2) {
    return hn::PromoteTo(tag,
                         hn::PromoteTo(hn::Rebind<std::int32_t, Tag>(), hn::LoadU(stored, cells)));
  } else {
    HWY_ALIGN Lane lanes[hn::MaxLanes(Tag())];
    std::copy_n(cells, hn::MaxLanes(Tag()), lanes);
    return hn::Load(tag, lanes);
  }
}

}  // namespace brushfire::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif
