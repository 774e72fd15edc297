// The edge-cost rules, compiled for the current SIMD target.
#if defined(BRUSHFIRE_GRID_VECTOR_RULES_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef BRUSHFIRE_GRID_VECTOR_RULES_INL
#undef BRUSHFIRE_GRID_VECTOR_RULES_INL
#else
#define BRUSHFIRE_GRID_VECTOR_RULES_INL
#endif

#include <hwy/highway.h>

#include "grid/grid_view.hpp"

HWY_BEFORE_NAMESPACE();
namespace brushfire::detail::HWY_NAMESPACE::vector_rules {
#include "grid/edge_cost_rules-inl.hpp"
}  // namespace brushfire::detail::HWY_NAMESPACE::vector_rules
HWY_AFTER_NAMESPACE();
#endif
