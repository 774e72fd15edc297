// The storage of one packed tile, and the fast sweeping method (Gauss-Seidel relaxation in
// alternating directions) inside it.
//
// A sweep relaxes whole rows with SIMD, downwards and upwards; the horizontal sweep runs on the
// transposed tile. Invariant: lanes only decrease, and after a sweep no edge along its axis can be
// relaxed. A sweep takes O(kSide^2 / kLaneCount) vector operations.
#if defined(BRUSHFIRE_TILE_PACKED_TILE_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef BRUSHFIRE_TILE_PACKED_TILE_INL
#undef BRUSHFIRE_TILE_PACKED_TILE_INL
#else
#define BRUSHFIRE_TILE_PACKED_TILE_INL
#endif

#include <hwy/highway.h>

#include <cstddef>
#include <cstdint>
#include <optional>

#include "base/extent.hpp"
#include "tile/convergence-inl.hpp"
#include "tile/tile_geometry.hpp"
#include "tile/transpose-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace brushfire::detail::HWY_NAMESPACE::packed {

using Lane = std::uint16_t;
using LaneTag = hn::CappedTag<Lane, kPackedTileSide>;
using Vector = hn::Vec<LaneTag>;

constexpr std::size_t kSide = kPackedTileSide;
constexpr std::size_t kLaneCount = hn::MaxLanes(LaneTag());
constexpr std::size_t kVectorsPerRow = kSide / kLaneCount;
constexpr LaneTag kTag;
/// The value of an unreached cell and the weight of a wall. Additions saturate to it.
constexpr Lane kInfinity = 0xFFFF;

/// Opposite sides differ in the lowest bit.
enum Side : std::uint8_t { kTop, kBottom, kLeft, kRight };
constexpr Side get_opposite(Side side) { return static_cast<Side>(side ^ 1); }
constexpr Point kSideOffsets[] = {{0, -1, 0}, {0, 1, 0}, {0, 0, -1}, {0, 0, 1}};

struct alignas(64) LaneMatrix {
  Lane lanes[kSide * kSide];

  /// Returns the border row on `side`. For kLeft and kRight, this matrix must be transposed.
  const Lane* get_border(Side side) const { return lanes + (side & 1) * (kSide - 1) * kSide; }
};

/// The data of a tile that persists between visits.
struct Tile {
  LaneMatrix values;
  /// The incoming values of the sweep from each side. A visit replaces them by the improvement
  /// thresholds of its border; a neighbor with a smaller value stores it here and activates the
  /// tile.
  Lane halos[4][kSide];
};

struct TileState {
  std::int64_t base = 0;  ///< lane = value - base, with 0 <= lane < kInfinity if reached.
  std::uint16_t reached_cell_count = 0;
  bool has_halos = false;
  bool has_values = false;
  bool has_sources = false;  ///< Whether a value was pushed, and so does not follow from the halos.
  bool is_vertically_converged = true;
  std::optional<bool> is_region_interior;  ///< Computed by the first visit.
};

HWY_INLINE void fill_infinity(Lane* lanes, std::size_t count) {
  // Unrolling prevents the compiler from emitting `rep stos`, which has a high startup latency.
  HWY_UNROLL(32)
  for (std::size_t i = 0; i < count; i += kLaneCount)
    hn::Store(hn::Set(kTag, kInfinity), kTag, lanes + i);
}

/// Relaxes every vertical path of `values`, downwards from the halo of kFirst and upwards from the
/// opposite halo. Returns whether any lane changed. If kIsUninitialized, `values` is treated as all
/// kInfinity and is not read.
///
/// The sweep is latency-bound, so its dependency chain is kept short: the two halves are
/// interleaved, first inwards and then outwards, and rows are relaxed in pairs with joined weights,
/// so that only one relaxation per pair is on the chain.
template <Side kFirst, bool kIsUninitialized, class Rule>
HWY_INLINE bool sweep_matrix(const Rule& HWY_RESTRICT rule, const Tile& tile,
                             const LaneMatrix& weights, LaneMatrix& values) {
  constexpr std::size_t kPairCount = kSide / 4;
  constexpr Side kSides[] = {kFirst, get_opposite(kFirst)};
  Vector changed[2] = {hn::Zero(kTag), hn::Zero(kTag)};
  for (std::size_t column = 0; column < kSide; column += kLaneCount) {
    Lane* lanes = values.lanes + column;
    const Lane* weight_lanes = weights.lanes + column;
    // `row` is counted from the outer border of `half`.
    const auto get_row_offset = [](std::size_t half, std::size_t row) {
      return (half == 0 ? row : kSide - 1 - row) * kSide;
    };
    const auto load_values = [&](std::size_t half, std::size_t row) HWY_ATTR {
      return kIsUninitialized ? hn::Set(kTag, kInfinity)
                              : hn::Load(kTag, lanes + get_row_offset(half, row));
    };
    const auto load_weights = [&](std::size_t half, std::size_t row) HWY_ATTR {
      return hn::Load(kTag, weight_lanes + get_row_offset(half, row));
    };
    // Returns the second row of a pair, relaxed from the first and from the preceding row
    // `incoming`.
    const auto relax_row_pair = [&](Side side, Vector incoming, Vector first, Vector first_weight,
                                    Vector second, Vector second_weight) HWY_ATTR {
      return rule.relax(side,
                        kIsUninitialized ? second : rule.relax(side, second, first, second_weight),
                        incoming, rule.join_weights(first_weight, second_weight));
    };

    // inward[half][k] is row 2k - 1: the halo, then the inner row of each pair.
    Vector inward[2][kPairCount + 1];
    for (std::size_t half = 0; half < 2; ++half)
      inward[half][0] = hn::Load(kTag, tile.halos[kSides[half]] + column);
    HWY_UNROLL(16)
    for (std::size_t i = 0; i < 2 * kPairCount; ++i) {
      const std::size_t half = i % 2;
      const std::size_t row = i - half;
      inward[half][i / 2 + 1] = relax_row_pair(
          kSides[half], inward[half][i / 2], load_values(half, row), load_weights(half, row),
          load_values(half, row + 1), keep_in_register(load_weights(half, row + 1)));
    }
    // Forces the outward pass to reload the rows, which is cheaper than spilling them.
    asm("" : "+r"(lanes), "+r"(weight_lanes));

    Vector outward[2];
    for (std::size_t half = 0; half < 2; ++half) {
      outward[half] =
          rule.relax(kSides[1 - half], inward[half][kPairCount], inward[1 - half][kPairCount],
                     load_weights(half, 2 * kPairCount - 1));
    }
    HWY_UNROLL(16)
    for (std::size_t iteration = 1; iteration <= 2 * kPairCount; ++iteration) {
      const std::size_t i = 2 * kPairCount - iteration;
      const std::size_t half = i % 2;
      const std::size_t row = i - half;
      const Vector old_outer =
          kIsUninitialized ? load_values(half, row) : keep_in_register(load_values(half, row));
      const Vector outer_weight = keep_in_register(load_weights(half, row));
      const Vector outer = rule.relax_both_sides(kSides[half], old_outer, inward[half][i / 2],
                                                 outward[half], outer_weight);
      if constexpr (!kIsUninitialized) {
        changed[half] = keep_in_register(
            hn::Or(changed[half], hn::Xor(outward[half], load_values(half, row + 1))));
        changed[half] = keep_in_register(hn::Or(changed[half], hn::Xor(outer, old_outer)));
      }
      hn::Store(outward[half], kTag, lanes + get_row_offset(half, row + 1));
      hn::Store(outer, kTag, lanes + get_row_offset(half, row));
      if (row > 0)
        outward[half] =
            relax_row_pair(kSides[1 - half], outward[half], old_outer, outer_weight,
                           inward[half][i / 2], keep_in_register(load_weights(half, row - 1)));
    }
  }
  return !hn::AllTrue(kTag, hn::Eq(hn::Or(changed[0], changed[1]), hn::Zero(kTag)));
}

/// Holds a tile's weights and transposed values during one visit. Storing these for every tile
/// would triple the memory. Models Sweepable.
template <class Rule>
struct TileSweeper {
  const Rule& rule;
  Tile& tile;
  LaneMatrix transposed_values;
  LaneMatrix row_weights;
  LaneMatrix column_weights;

  TileSweeper(const Rule& relaxation_rule, Tile& stored_tile)
      : rule(relaxation_rule), tile(stored_tile) {}

  /// Performs the first sweep of a tile whose values are uninitialized.
  HWY_INLINE void sweep_uninitialized(bool is_entered_horizontally) {
    if (is_entered_horizontally) {
      sweep_matrix<kLeft, true>(rule, tile, column_weights, transposed_values);
      transpose<kSide>(transposed_values.lanes, tile.values.lanes);
    } else {
      sweep_matrix<kTop, true>(rule, tile, row_weights, tile.values);
    }
  }

  static constexpr bool has_diagonals() { return false; }

  /// Sweeps vertically (`axis` 0) or horizontally (1). At convergence, `transposed_values` is the
  /// transpose of `tile.values`.
  HWY_INLINE bool sweep(int axis, int /*unchanged_sweep_count*/) {
    if (axis == 0) return sweep_matrix<kTop, false>(rule, tile, row_weights, tile.values);
    transpose<kSide>(tile.values.lanes, transposed_values.lanes);
    if (!sweep_matrix<kLeft, false>(rule, tile, column_weights, transposed_values)) return false;
    transpose<kSide>(transposed_values.lanes, tile.values.lanes);
    return true;
  }

  const Lane* get_border(Side side) const {
    return (side < kLeft ? tile.values : transposed_values).get_border(side);
  }
  const Lane* get_border_weights(Side side) const {
    return (side < kLeft ? row_weights : column_weights).get_border(side);
  }
};

}  // namespace brushfire::detail::HWY_NAMESPACE::packed
HWY_AFTER_NAMESPACE();
#endif
