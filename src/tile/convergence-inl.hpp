// The outer loop of the fast sweeping method inside one tile, shared by both tile engines.
//
// Invariant: the axes that are not pending are at a fixed point. A tile whose shortest paths change
// direction at most n times converges in O(n) sweeps.
#if defined(BRUSHFIRE_TILE_CONVERGENCE_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef BRUSHFIRE_TILE_CONVERGENCE_INL
#undef BRUSHFIRE_TILE_CONVERGENCE_INL
#else
#define BRUSHFIRE_TILE_CONVERGENCE_INL
#endif

#include <hwy/highway.h>

#include <concepts>

HWY_BEFORE_NAMESPACE();
namespace brushfire::detail::HWY_NAMESPACE {

/// Returns `value`, forced into a register at this point. Otherwise GCC reloads it for each use, or
/// defers an accumulation and spills its operands.
template <class Vector>
HWY_INLINE Vector keep_in_register(Vector value) {
#if HWY_TARGET == HWY_AVX3 || HWY_TARGET == HWY_AVX2
  asm("" : "+v"(value.raw));
#endif
  return value;
}

/// `sweep(axis, unchanged_sweep_count)` returns whether it changed a value. It may omit the moves
/// that the preceding `unchanged_sweep_count` sweeps relaxed without a change.
template <class T>
concept Sweepable = requires(T tile, int axis, int unchanged_sweep_count) {
  { tile.sweep(axis, unchanged_sweep_count) } -> std::same_as<bool>;
  { tile.has_diagonals() } -> std::same_as<bool>;
};

/// Sweeps `tile` along each axis in cyclic order, starting with `axis`, until it converges.
/// `pending_axis_count` is the number of axes, from `axis` on, that initially need a sweep. Returns
/// the number of sweeps.
///
/// Without diagonal moves a sweep reaches the fixed point of its own axis; with them, an axis whose
/// sweep changed a value is pending again.
template <int kAxisCount, Sweepable Tile>
HWY_INLINE int sweep_until_converged(Tile& tile, int axis, int pending_axis_count) {
  for (int sweep_count = 1;; ++sweep_count, axis = axis + 1 < kAxisCount ? axis + 1 : 0) {
    if (tile.sweep(axis, kAxisCount - pending_axis_count)) {
      pending_axis_count = tile.has_diagonals() ? kAxisCount : kAxisCount - 1;
    } else if (--pending_axis_count == 0) {
      return sweep_count;
    }
  }
}

}  // namespace brushfire::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif
