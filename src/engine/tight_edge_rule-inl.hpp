// The vector form of the tight-edge test, compiled for the current SIMD target.
#if defined(BRUSHFIRE_ENGINE_TIGHT_EDGE_RULE_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef BRUSHFIRE_ENGINE_TIGHT_EDGE_RULE_INL
#undef BRUSHFIRE_ENGINE_TIGHT_EDGE_RULE_INL
#else
#define BRUSHFIRE_ENGINE_TIGHT_EDGE_RULE_INL
#endif

#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace brushfire::detail::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

/// The caller ensures that the sum for an unreached tail equals no reached head's distance, and
/// discards the lanes whose head is unreached.
template <class Vector>
HWY_INLINE auto find_tight_lanes(Vector tail_distances, Vector edge_costs, Vector head_distances) {
  return hn::Eq(hn::Add(tail_distances, edge_costs), head_distances);
}

}  // namespace brushfire::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif
