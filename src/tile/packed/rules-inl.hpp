// The relaxation rules of packed tiles. DistanceRule is the (min, +) semiring with saturating
// addition; LabelRule propagates the minimum source rank along tight edges.
#if defined(BRUSHFIRE_TILE_PACKED_RULES_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef BRUSHFIRE_TILE_PACKED_RULES_INL
#undef BRUSHFIRE_TILE_PACKED_RULES_INL
#else
#define BRUSHFIRE_TILE_PACKED_RULES_INL
#endif

#include <hwy/highway.h>

#include <algorithm>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <type_traits>

#include "engine/label_problem.hpp"
#include "engine/problem.hpp"
#include "tile/label_priority.hpp"
#include "tile/packed/tile-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace brushfire::detail::HWY_NAMESPACE::packed {

/// Assigns each cell a 16-bit weight, and defines how a value propagates into a cell.
template <class Rule>
concept PackedRule = requires(
    const Rule& rule, Side side, const Vector& value, const Vector& incoming, const Vector& weight,
    std::size_t vertex, std::size_t row_count, LaneMatrix& weights, std::int64_t absolute_value) {
  // The weight of a cell that no edge enters.
  { Rule::kClosed } -> std::convertible_to<Lane>;
  // Whether values are stored relative to a per-tile base.
  { Rule::kHasBases } -> std::convertible_to<bool>;
  // Whether the weights of the vertical axis also apply to the horizontal axis.
  { Rule::kSharesWeightsAcrossAxes } -> std::convertible_to<bool>;
  // Loads the weights, for the axis of `side`, of `row_count` rows of the tile at `vertex`.
  rule.load_weights(side, vertex, row_count, weights);
  // Returns `value` relaxed by the edge from `side`, whose tail has the value `incoming`.
  { rule.relax(side, value, incoming, weight) } -> std::same_as<Vector>;
  // Returns `value` relaxed by the edges from `side` and from the opposite side.
  { rule.relax_both_sides(side, value, incoming, incoming, weight) } -> std::same_as<Vector>;
  // Returns the weight of two consecutive edges in one direction.
  { rule.join_weights(weight, weight) } -> std::same_as<Vector>;
  // Returns the minimum incoming value from `side` that does not improve `value`.
  { rule.get_improvement_threshold(side, value, weight) } -> std::same_as<Vector>;
  // Returns the priority of a tile that receives `absolute_value` at `vertex`.
  { rule.compute_key(absolute_value, vertex) } -> std::same_as<double>;
};

/// Promotes `row_count` rows at `first` to 16 bits, applies `convert` and stores them in `out`.
/// Signed bytes are sign-extended.
template <class Stored, class Convert>
HWY_INLINE void load_rows(const Stored* first, std::int64_t stride, std::size_t row_count,
                          LaneMatrix& out, Convert convert) {
  const hn::Rebind<Stored, LaneTag> stored_tag;
  HWY_UNROLL(8)
  for (std::size_t row = 0; row < row_count; ++row) {
    for (std::size_t column = 0; column < kSide; column += kLaneCount) {
      const auto values = hn::LoadU(stored_tag, first + row * stride + column);
      Lane* destination = out.lanes + row * kSide + column;
      if constexpr (sizeof(Stored) == 1) {
        const hn::Rebind<std::conditional_t<std::is_signed_v<Stored>, std::int16_t, Lane>, LaneTag>
            promoted_tag;
        hn::Store(convert(hn::BitCast(kTag, hn::PromoteTo(promoted_tag, values))), kTag,
                  destination);
      } else {
        hn::Store(convert(values), kTag, destination);
      }
    }
  }
}

struct Identity {
  HWY_INLINE Vector operator()(Vector lanes) const { return lanes; }
};

/// Returns the side through which the search enters a cell by `move`.
inline Side get_entry_side(const StencilMove& move, bool reverse) {
  return static_cast<Side>(std::ranges::find(kSideOffsets, reverse ? move.offset : -move.offset) -
                           kSideOffsets);
}

/// The constants, priority key and improvement threshold that the distance rules share.
class DistanceRuleBase {
 public:
  static constexpr Lane kClosed = kInfinity;
  static constexpr bool kHasBases = true;

  explicit DistanceRuleBase(const GridProblem& problem)
      : origin_(problem.source_set.min_start.as<std::int64_t>()) {}

  double compute_key(std::int64_t value, std::size_t /*vertex*/) const {
    return static_cast<double>(value - origin_);
  }

 protected:
  static HWY_INLINE Vector compute_threshold(Vector value, Vector edge_cost) {
    // Every finite value improves an unreached open cell. No value improves a wall, whose threshold
    // saturates to 0.
    const Vector infinity = hn::Set(kTag, kInfinity);
    return hn::IfThenElse(hn::AndNot(hn::Eq(edge_cost, infinity), hn::Eq(value, infinity)),
                          infinity, hn::SaturatedSub(value, edge_cost));
  }

 private:
  std::int64_t origin_;
};

/// A cell's weight is the cost of entering it from any side.
class DistanceRule : public DistanceRuleBase {
 public:
  static constexpr bool kSharesWeightsAcrossAxes = true;

  explicit DistanceRule(const GridProblem& problem)
      : DistanceRuleBase(problem),
        costs_(problem.grid.cells),
        stride_(problem.grid.extent.get_column_count()),
        factor_(problem.grid.edge_costs.max_cost > 0 ? problem.grid.stencil.max_weight.as<Lane>()
                                                     : 0),
        fits_int8_(costs_.dtype == DType::uint8 && factor_ == 1 &&
                   problem.grid.edge_costs.max_cost < 128) {}

  HWY_INLINE void load_weights(Side /*side*/, std::size_t vertex, std::size_t row_count,
                               LaneMatrix& weights) const {
    if (fits_int8_) {
      // Costs are <= INT8_MAX, so sign extension changes only the wall value, 0xFF, to kInfinity.
      load_rows(reinterpret_cast<const std::int8_t*>(costs_.data<std::uint8_t>() + vertex), stride_,
                row_count, weights, Identity{});
    } else if (costs_.dtype == DType::uint8) {
      load_rows(costs_.data<std::uint8_t>() + vertex, stride_, row_count, weights,
                ScaleCost{kWall<std::uint8_t>, factor_});
    } else {
      load_rows(costs_.data<Lane>() + vertex, stride_, row_count, weights,
                ScaleCost{kWall<Lane>, factor_});
    }
  }

  HWY_INLINE Vector relax(Side /*side*/, Vector value, Vector incoming, Vector weight) const {
    return hn::Min(value, hn::SaturatedAdd(incoming, weight));
  }

  HWY_INLINE Vector relax_both_sides(Side side, Vector value, Vector before, Vector after,
                                     Vector weight) const {
    return relax(side, value, hn::Min(before, after), weight);
  }

  HWY_INLINE Vector join_weights(Vector first, Vector second) const {
    return hn::SaturatedAdd(first, second);
  }

  HWY_INLINE Vector get_improvement_threshold(Side /*side*/, Vector value, Vector weight) const {
    return compute_threshold(value, weight);
  }

 private:
  struct ScaleCost {
    Lane wall;
    Lane factor;

    HWY_INLINE Vector operator()(Vector cost) const {
      return hn::IfThenElse(hn::Eq(cost, hn::Set(kTag, wall)), hn::Set(kTag, kInfinity),
                            hn::Mul(cost, hn::Set(kTag, factor)));
    }
  };

  const CostStorage& costs_;
  std::int64_t stride_;
  Lane factor_;
  bool fits_int8_;
};

/// A cell's weight is its byte of TightEdgeMask. A rank propagates unchanged along a tight edge.
class LabelRule {
 public:
  static constexpr Lane kClosed = 0;
  static constexpr bool kHasBases = false;
  static constexpr bool kSharesWeightsAcrossAxes = true;

  explicit LabelRule(const LabelProblem& problem) : problem_(problem) {
    // A side without a move tests bit 8, which is never set in a byte.
    for (Lane* bit : move_bits_) std::fill_n(bit, kLaneCount, 0x100);
    for (std::size_t move = 0; move < problem.grid.stencil.moves.size(); ++move) {
      std::fill_n(move_bits_[get_entry_side(problem.grid.stencil.moves[move], problem.reverse)],
                  kLaneCount, Lane{1} << move);
    }
  }

  HWY_INLINE void load_weights(Side /*side*/, std::size_t vertex, std::size_t row_count,
                               LaneMatrix& weights) const {
    load_rows(problem_.tight.bits + vertex, problem_.grid.extent.get_column_count(), row_count,
              weights, Identity{});
  }

  HWY_INLINE Vector relax(Side side, Vector value, Vector incoming, Vector weight) const {
    const auto is_tight = hn::TestBit(weight, hn::LoadU(kTag, move_bits_[side]));
#if HWY_TARGET == HWY_AVX3
    // Highway 1.0 has no masked minimum, and GCC does not fuse Min with IfThenElse.
    return Vector{_mm512_mask_min_epu16(value.raw, is_tight.raw, value.raw, incoming.raw)};
#else
    return hn::IfThenElse(is_tight, hn::Min(value, incoming), value);
#endif
  }

  HWY_INLINE Vector relax_both_sides(Side side, Vector value, Vector before, Vector after,
                                     Vector weight) const {
    return relax(get_opposite(side), relax(side, value, before, weight), after, weight);
  }

  HWY_INLINE Vector join_weights(Vector first, Vector second) const {
    return hn::And(first, second);
  }

  HWY_INLINE Vector get_improvement_threshold(Side side, Vector value, Vector weight) const {
    return hn::IfThenElseZero(hn::TestBit(weight, hn::LoadU(kTag, move_bits_[side])), value);
  }

  double compute_key(std::int64_t rank, std::size_t vertex) const {
    return compute_label_priority(problem_, rank, vertex);
  }

 private:
  const LabelProblem& problem_;

  Lane move_bits_[4][kLaneCount];
};

}  // namespace brushfire::detail::HWY_NAMESPACE::packed
HWY_AFTER_NAMESPACE();
#endif
