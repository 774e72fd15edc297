// Converts between vector masks and bitmasks, and stores lanes in a narrower type.
#if defined(BRUSHFIRE_FIELD_LANES_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef BRUSHFIRE_FIELD_LANES_INL
#undef BRUSHFIRE_FIELD_LANES_INL
#else
#define BRUSHFIRE_FIELD_LANES_INL
#endif

#include <hwy/highway.h>

#include <cstddef>
#include <cstdint>
#include <type_traits>

HWY_BEFORE_NAMESPACE();
namespace brushfire::detail::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

/// The number of consecutive elements that one bitmask describes. Bit i belongs to element i.
inline constexpr std::size_t kGroupSize = 64;

/// Returns the bitmask of a group of T, where test(tag, offset) returns the mask of one vector.
template <class T, class Test>
HWY_INLINE std::uint64_t compute_bitmask(Test test) {
  constexpr hn::ScalableTag<T> kTag;
  std::uint64_t bitmask = 0;
#pragma GCC unroll 16
  for (std::size_t offset = 0; offset < kGroupSize; offset += hn::MaxLanes(kTag)) {
    std::uint64_t bits = 0;
    hn::StoreMaskBits(kTag, test(kTag, offset), reinterpret_cast<std::uint8_t*>(&bits));
    bitmask |= bits << offset;
  }
  return bitmask;
}

/// Returns the bitmask of the elements of `group` that differ from `value`.
template <class T>
HWY_INLINE std::uint64_t find_unequal_elements(const T* group, T value) {
  return ~compute_bitmask<T>([&](auto tag, std::size_t offset) HWY_ATTR {
    return hn::Eq(hn::LoadU(tag, group + offset), hn::Set(tag, value));
  });
}

/// Calls visit(tag, offset, mask) for each vector of a group of T, with its part of `bitmask`.
template <class T, class Visit>
HWY_INLINE void expand_bitmask(std::uint64_t bitmask, Visit visit) {
  constexpr hn::ScalableTag<T> kTag;
#pragma GCC unroll 16
  for (std::size_t offset = 0; offset < kGroupSize; offset += hn::MaxLanes(kTag)) {
    const std::uint64_t bits = bitmask >> offset;
    visit(kTag, offset, hn::LoadMaskBits(kTag, reinterpret_cast<const std::uint8_t*>(&bits)));
  }
}

/// Stores the low sizeof(Output) bytes of each integer lane of `values`.
template <class Tag, class Output>
HWY_INLINE void store_truncated(Tag /*tag*/, hn::Vec<Tag> values, Output* output) {
  const hn::Rebind<std::make_unsigned_t<Output>, Tag> output_tag;
  const auto bits = hn::BitCast(hn::RebindToUnsigned<Tag>(), values);
  auto* destination = reinterpret_cast<std::make_unsigned_t<Output>*>(output);
  if constexpr (sizeof(Output) == sizeof(hn::TFromD<Tag>)) {
    hn::StoreU(bits, output_tag, destination);
  } else {
    hn::StoreU(hn::TruncateTo(output_tag, bits), output_tag, destination);
  }
}

}  // namespace brushfire::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif
