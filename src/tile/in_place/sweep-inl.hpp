// The fast sweeping method (Gauss-Seidel relaxation in alternating directions) inside one window.
//
// A sweep along an axis relaxes each layer (row or plane) from the preceding layers, by every move
// whose largest component is on that axis. Each move has a window of edge costs, kInfinity where it
// is closed. Invariant: lanes only decrease, and each finite lane is the cost of a path. A sweep
// takes O(tap count * kCellCount / kLaneCount) vector operations.
#if defined(BRUSHFIRE_TILE_IN_PLACE_SWEEP_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef BRUSHFIRE_TILE_IN_PLACE_SWEEP_INL
#undef BRUSHFIRE_TILE_IN_PLACE_SWEEP_INL
#else
#define BRUSHFIRE_TILE_IN_PLACE_SWEEP_INL
#endif

#include <hwy/highway.h>

#include <array>
#include <cstddef>
#include <utility>

#include "tile/convergence-inl.hpp"
#include "tile/in_place/sweep_taps.hpp"
#include "tile/in_place/window-inl.hpp"

// Forces a lambda to be inlined into the calling loop.
#define BRUSHFIRE_INLINE_LAMBDA HWY_ATTR __attribute__((always_inline))

HWY_BEFORE_NAMESPACE();
namespace brushfire::detail::HWY_NAMESPACE::in_place {

/// Returns kLaneCount lanes of the concatenation of `low` and `high`, starting at kLaneOffset.
/// Highway 1.0 has no such operation across 128-bit blocks.
template <class W, std::ptrdiff_t kLaneOffset, std::size_t... kLane>
HWY_INLINE auto concat_shift_lanes(typename W::Vector low, typename W::Vector high,
                                   std::index_sequence<kLane...> /*lanes*/) {
#if HWY_TARGET == HWY_AVX3
  // valignd is faster than the general permutation that GCC selects.
  if constexpr (sizeof low == 64) {
    return __builtin_bit_cast(
        typename W::Vector,
        _mm512_alignr_epi32(__builtin_bit_cast(__m512i, high), __builtin_bit_cast(__m512i, low),
                            kLaneOffset * sizeof(typename W::Lane) / 4));
  }
#endif
  using Raw [[gnu::vector_size(sizeof low)]] = hwy::MakeUnsigned<typename W::Lane>;
  const auto first = __builtin_bit_cast(Raw, low);
  const auto second = __builtin_bit_cast(Raw, high);
#ifdef __clang__
  const Raw lanes = __builtin_shufflevector(first, second, (kLane + kLaneOffset)...);
#else
  const Raw lanes = __builtin_shuffle(first, second, Raw{(kLane + kLaneOffset)...});
#endif
  return __builtin_bit_cast(typename W::Vector, lanes);
}

/// Returns the vector at index `lane` + kShift of `row`, with kInfinity outside the row.
template <class W, std::ptrdiff_t kShift>
HWY_INLINE W::Vector load_shifted(const typename W::Lane* row, std::ptrdiff_t lane) {
  const typename W::Tag tag;
  constexpr std::ptrdiff_t kLaneOffset = (kShift + 2 * W::kLaneCount) % W::kLaneCount;
  [[maybe_unused]] const auto load_aligned = [&](std::ptrdiff_t first) HWY_ATTR {
    return first >= 0 && first < W::kSide ? hn::Load(tag, row + first) : hn::Set(tag, W::kInfinity);
  };
  [[maybe_unused]] const std::ptrdiff_t first = lane + kShift - kLaneOffset;
  if constexpr (kShift == 0) {
    return hn::Load(tag, row + lane);
  } else if constexpr (kLaneOffset == 0) {
    return load_aligned(first);
  } else {
    return concat_shift_lanes<W, kLaneOffset>(load_aligned(first),
                                              load_aligned(first + W::kLaneCount),
                                              std::make_index_sequence<W::kLaneCount>());
  }
}

/// Sweeps along the planes or rows of a window, forwards and backwards interleaved. If
/// kHasSingleCost, all taps have the same cost, which is added once to their minimum. This is exact
/// because rounding is monotonic: min(a, b) + c == min(a + c, b + c).
template <class W, TapSet kTapSet, bool kAlongPlanes, bool kHasSingleCost = false>
class Sweep {
 public:
  using Lane = W::Lane;
  using Vector = W::Vector;

  /// Returns whether any lane changed.
  static HWY_NOINLINE bool run(Lane* HWY_RESTRICT values, const Lane* HWY_RESTRICT edge_costs,
                               const TapOffsets& taps) {
    ChangeBits changes[2] = {hn::Zero(kUnsignedTag), hn::Zero(kUnsignedTag)};
    TapCostPointers tap_costs[2];
    HWY_UNROLL(16)
    for (std::size_t tap = 0; tap < kMaxTapCount; ++tap) {
      tap_costs[0][tap] = edge_costs + taps[0][tap];
      tap_costs[1][tap] = edge_costs + taps[1][tap];
    }
    if constexpr (kTapSet == TapSet::axial) {
      // Axial taps make the columns independent, and one column of vectors fits in registers.
      HWY_UNROLL(1)
      for (std::ptrdiff_t vector = 0; vector < kVectorCount; ++vector) {
        repeat<W::kSide - 1, true>([&](std::ptrdiff_t iteration) BRUSHFIRE_INLINE_LAMBDA {
          relax<1>(values, tap_costs[0], iteration + 1, vector, changes[0]);
          relax<-1>(values, tap_costs[1], W::kSide - 2 - iteration, vector, changes[1]);
        });
      }
    } else {
      // Each layer depends on the preceding one, which stays in registers if short and unrolled.
      repeat<W::kSide - 1, kVectorCount <= 2>(
          [&](std::ptrdiff_t iteration) BRUSHFIRE_INLINE_LAMBDA {
            repeat<kVectorCount, true>([&](std::ptrdiff_t vector) BRUSHFIRE_INLINE_LAMBDA {
              relax<1>(values, tap_costs[0], iteration + 1, vector, changes[0]);
            });
            repeat<kVectorCount, true>([&](std::ptrdiff_t vector) BRUSHFIRE_INLINE_LAMBDA {
              relax<-1>(values, tap_costs[1], W::kSide - 2 - iteration, vector, changes[1]);
            });
          });
    }
    return !hn::AllTrue(kUnsignedTag,
                        hn::Eq(hn::Or(changes[0], changes[1]), hn::Zero(kUnsignedTag)));
  }

 private:
  static constexpr typename W::Tag kTag{};
  static constexpr hn::RebindToUnsigned<typename W::Tag> kUnsignedTag{};
  using ChangeBits = hn::Vec<decltype(kUnsignedTag)>;
  using TapCostPointers = std::array<const Lane*, kMaxTapCount>;
  static constexpr std::ptrdiff_t kSweepStride = kAlongPlanes ? W::kSide * W::kSide : W::kSide;
  static constexpr std::ptrdiff_t kCrossStride = kAlongPlanes ? W::kSide : W::kSide * W::kSide;

  static constexpr std::ptrdiff_t kVectorCount =
      W::kDepth * W::kSide / W::kLaneCount;  ///< Per layer.

  template <std::ptrdiff_t kCount, bool kUnrolled, class Body>
  static HWY_INLINE void repeat(Body body) {
    // With fewer than 4 lanes, the unrolled code would be too large.
    if constexpr (kUnrolled && W::kLaneCount >= 4) {
      HWY_UNROLL(16)
      for (std::ptrdiff_t i = 0; i < kCount; ++i) body(i);
    } else {
      HWY_UNROLL(1)
      for (std::ptrdiff_t i = 0; i < kCount; ++i) body(i);
    }
  }

  template <int kSign>
  static HWY_INLINE void relax(Lane* values, const TapCostPointers& edge_costs,
                               std::ptrdiff_t layer, std::ptrdiff_t vector, ChangeBits& changes) {
    values += layer * kSweepStride;
    const std::ptrdiff_t preceding_layer_count = kSign > 0 ? layer : W::kSide - 1 - layer;
    const std::ptrdiff_t cross_offset = W::kDepth == 1 ? 0 : vector / (W::kSide / W::kLaneCount);
    const std::ptrdiff_t lane =
        W::kLaneCount == W::kSide ? 0 : vector * W::kLaneCount - cross_offset * W::kSide;
    Lane* row = values + cross_offset * kCrossStride;
    const Vector previous = hn::Load(kTag, row + lane);
    const auto load_edge_cost = [&](std::size_t tap) HWY_ATTR {
      return hn::LoadU(kTag,
                       edge_costs[tap] + layer * kSweepStride + cross_offset * kCrossStride + lane);
    };
    Vector best = previous;
    Vector group_min = previous;
    const auto relax_tap = [&]<std::size_t kTapIndex>() BRUSHFIRE_INLINE_LAMBDA {
      constexpr Tap kTap = get_tap(W::kAxisCount, kTapIndex);
      const std::ptrdiff_t source_cross_offset = cross_offset - kTap.cross_offset;
      if (!contains_tap(kTapSet, kTapIndex) ||
          (kTap.sweep_offset > 1 && kTap.sweep_offset > preceding_layer_count) ||
          (kTap.cross_offset != 0 && (source_cross_offset < 0 || source_cross_offset >= W::kDepth)))
        return;
      const Vector incoming = load_shifted<W, -kTap.lane_offset>(
          values - kSign * kTap.sweep_offset * kSweepStride + source_cross_offset * kCrossStride,
          lane);
      if constexpr (kHasSingleCost) {
        // Three rows use each minimum of three taps; the compiler computes it only once.
        group_min = kTapIndex % 3 == 0 ? incoming : hn::Min(group_min, incoming);
        if (kTapIndex % 3 == 2) best = kTapIndex == 2 ? group_min : hn::Min(best, group_min);
      } else {
        // For uint32 lanes: incoming + cost <= 2 * INT32_MAX < 2^32, and best <= kInfinity.
        best = hn::Min(best, hn::Add(incoming, load_edge_cost(kTapIndex)));
      }
    };
    [&]<std::size_t... kTapIndex>(std::index_sequence<kTapIndex...>) BRUSHFIRE_INLINE_LAMBDA {
      (relax_tap.template operator()<kTapIndex>(), ...);
    }(std::make_index_sequence<kMaxTapCount>());
    if (kHasSingleCost) best = hn::Min(previous, hn::Add(best, load_edge_cost(0)));
    changes = keep_in_register(hn::Or(
        changes, hn::Xor(hn::BitCast(kUnsignedTag, best), hn::BitCast(kUnsignedTag, previous))));
    hn::Store(best, kTag, row + lane);
  }
};

/// Holds a window's values and their transpose during one visit. Models Sweepable.
template <class W>
class WindowSweeper {
 public:
  WindowSweeper(W& values, const W* edge_costs, const EdgeCostLayout& layout)
      : values_(values), edge_costs_(edge_costs->lanes), layout_(layout) {}

  bool has_diagonals() const { return layout_.tap_set != TapSet::axial; }

  bool has_changed() const { return has_changed_; }

  bool sweep(int axis, int unchanged_sweep_count) {
    const bool is_transposed = axis == W::kAxisCount - 1;
    if (is_transposed && !std::exchange(is_transposed_current_, true))
      values_.transpose_to(transposed_);
    const TapSet tap_set = get_remaining_taps(axis, unchanged_sweep_count);
    swept_tap_count_ += count_taps(tap_set);
    const auto kernel = W::kAxisCount == 3 && axis == 0 ? select_kernel<W::kAxisCount == 3>(tap_set)
                                                        : select_kernel<false>(tap_set);
    if (!kernel((is_transposed ? transposed_ : values_).lanes, edge_costs_, layout_.taps[axis]))
      return false;
    if (is_transposed) transposed_.transpose_to(values_);
    is_transposed_current_ = is_transposed;
    has_changed_ = true;
    return true;
  }

  int get_swept_tap_count() const { return swept_tap_count_; }

 private:
  // Returns the taps still to relax on `axis`. A preceding sweep without a change has relaxed every
  // move of radius 1 that has a component on its own axis.
  TapSet get_remaining_taps(int axis, int unchanged_sweep_count) const {
    if (unchanged_sweep_count == 0 || layout_.tap_set == TapSet::radius_two) return layout_.tap_set;
    if (unchanged_sweep_count == W::kAxisCount - 1 || layout_.tap_set == TapSet::axial)
      return TapSet::axial;
    return axis == 1 ? TapSet::lane_diagonals : TapSet::cross_diagonals;
  }

  template <bool kAlongPlanes>
  auto select_kernel(TapSet tap_set) const {
    if (tap_set == TapSet::axial) return Sweep<W, TapSet::axial, kAlongPlanes>::run;
    if (tap_set == TapSet::lane_diagonals) return Sweep<W, TapSet::lane_diagonals, false>::run;
    if constexpr (W::kAxisCount == 2) {
      return Sweep<W, TapSet::radius_two, false>::run;
    } else {
      if (tap_set == TapSet::cross_diagonals)
        return Sweep<W, TapSet::cross_diagonals, kAlongPlanes>::run;
      return layout_.has_single_cost_window ? Sweep<W, TapSet::box, kAlongPlanes, true>::run
                                            : Sweep<W, TapSet::box, kAlongPlanes>::run;
    }
  }

  W transposed_;
  W& values_;
  const W::Lane* edge_costs_;
  const EdgeCostLayout& layout_;

  bool is_transposed_current_ = false;
  bool has_changed_ = false;
  int swept_tap_count_ = 0;
};

}  // namespace brushfire::detail::HWY_NAMESPACE::in_place
HWY_AFTER_NAMESPACE();
#endif
