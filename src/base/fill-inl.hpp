// std::fill_n with the widest vectors. Included once for each vector target.
#if defined(BRUSHFIRE_BASE_FILL_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef BRUSHFIRE_BASE_FILL_INL
#undef BRUSHFIRE_BASE_FILL_INL
#else
#define BRUSHFIRE_BASE_FILL_INL
#endif

#include <hwy/highway.h>

#include <cstddef>
#include <cstdint>

HWY_BEFORE_NAMESPACE();
namespace brushfire::detail::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

template <class T>
HWY_INLINE void fill_values(T* cells, std::size_t count, T value) {
  const hn::ScalableTag<T> d;
  constexpr std::size_t kLanes = hn::MaxLanes(d);
  if (count < kLanes) return hn::SafeFillN(count, value, d, cells);
  // Unaligned stores at both ends overlap the aligned stores between them.
  hn::StoreU(hn::Set(d, value), d, cells);
  const std::size_t first = kLanes - reinterpret_cast<std::uintptr_t>(cells) / sizeof(T) % kLanes;
  for (std::size_t i = first; i + kLanes < count; i += kLanes)
    hn::Store(hn::Set(d, value), d, cells + i);
  hn::StoreU(hn::Set(d, value), d, cells + count - kLanes);
}

}  // namespace brushfire::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif
