// The PackedRule for distances whose edge costs depend on the direction of the move.
#if defined(BRUSHFIRE_TILE_PACKED_DIRECTIONAL_RULE_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef BRUSHFIRE_TILE_PACKED_DIRECTIONAL_RULE_INL
#undef BRUSHFIRE_TILE_PACKED_DIRECTIONAL_RULE_INL
#else
#define BRUSHFIRE_TILE_PACKED_DIRECTIONAL_RULE_INL
#endif

#include <hwy/highway.h>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "engine/problem.hpp"
#include "grid/rule_coefficients.hpp"
#include "tile/packed/lane_ops-inl.hpp"
#include "tile/packed/rule_selection.hpp"
#include "tile/packed/rules-inl.hpp"
#include "tile/packed/tile-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace brushfire::detail::HWY_NAMESPACE::packed {

/// A weight packs two bytes: the costs of entering the cell from the first (low byte) and the
/// second side (high byte) of an axis, or 0xFF for a closed edge. Each cost is <= 63, so the sum of
/// two is <= 126 <= INT8_MAX, and sign extension maps 0xFF to kInfinity and preserves every other
/// value.
class DirectionalRule : public DistanceRuleBase {
 public:
  static constexpr bool kSharesWeightsAcrossAxes = false;

  explicit DirectionalRule(const GridProblem& problem)
      : DistanceRuleBase(problem), grid_(problem.grid) {
    if (grid_.regions && has_one_edge_cost_within_regions(problem)) interior_rule_.emplace(problem);
    const std::vector<StencilMove>& moves = grid_.stencil.moves;
    for (std::size_t move_index = 0; move_index < moves.size(); ++move_index) {
      const StencilMove& move = moves[move_index];
      if (move.delta == 0) continue;
      // The index offset from the cell that the search enters to the tail of the edge.
      const std::ptrdiff_t tail_offset = problem.reverse ? 0 : -move.delta;
      const RuleCoefficients rule = get_rule_coefficients(grid_.rule);
      cost_sources_[get_entry_side(move, problem.reverse)] = {
          grid_.get_costs().data<std::uint8_t>() +
              (rule.move_cost != 0 ? move_index * grid_.extent.get_cell_count() : 0),
          rule.head != 0 ? tail_offset + move.delta : tail_offset,
          static_cast<Lane>(std::min(move.weight, 64.0))};
    }
  }

  /// Returns a faster rule for the tiles that satisfy is_region_interior(), if there is one.
  const std::optional<DistanceRule>& get_interior_rule() const { return interior_rule_; }

  /// Returns whether the open cells of the tile at `corner` and its neighboring cells have one
  /// non-zero region id. It may return false for such a tile at the edge of the grid.
  bool is_region_interior(const Point& corner) const {
    const Lane* ids = grid_.regions.get_view().ids_u16;
    const std::uint8_t* costs = grid_.cells.data<std::uint8_t>();
    Vector common_bits = hn::Set(kTag, kInfinity);
    Vector all_bits = hn::Zero(kTag);
    const auto accumulate = [&](std::ptrdiff_t vertex) HWY_ATTR {
      const auto is_wall = hn::Eq(
          hn::PromoteTo(kTag, hn::LoadU(hn::Rebind<std::uint8_t, LaneTag>(), costs + vertex)),
          hn::Set(kTag, kWall<std::uint8_t>));
      const Vector id = hn::LoadU(kTag, ids + vertex);
      common_bits = hn::And(common_bits, hn::Or(id, hn::VecFromMask(kTag, is_wall)));
      all_bits = hn::Or(all_bits, hn::IfThenZeroElse(is_wall, id));
    };
    const std::int64_t end_row =
        std::min(corner.row + kPackedTileSide + 1, grid_.extent.get_row_count());
    for (std::int64_t row = std::max<std::int64_t>(corner.row - 1, 0); row < end_row; ++row) {
      const std::ptrdiff_t first = row * grid_.extent.get_column_count() + corner.column;
      for (std::size_t i = 0; i <= kSide; i += kLaneCount)
        accumulate(first + std::min(i, kSide + 1 - kLaneCount));
      accumulate(first - 1);
    }
    // Lanes of only walls have common_bits = kInfinity and all_bits = 0.
    const Lane min_id = reduce_min(kTag, common_bits);
    return min_id != 0 && min_id == kInfinity - reduce_min(kTag, hn::Not(all_bits));
  }

  HWY_INLINE void load_weights(Side first, std::size_t vertex, std::size_t row_count,
                               LaneMatrix& weights) const {
    if (interior_rule_) {
      interior_rule_->load_weights(first, vertex, row_count, weights);
      // A cost <= 63 or kInfinity, in both bytes.
      return close_region_borders(first, vertex, row_count, weights, [](Vector cost) HWY_ATTR {
        return hn::Or(cost, hn::ShiftLeft<8>(cost));
      });
    }
    const hn::Rebind<std::uint8_t, LaneTag> bytes;
    const Vector closed = hn::Set(kTag, kWall<std::uint8_t>);
    const auto cell_count = static_cast<std::ptrdiff_t>(grid_.extent.get_cell_count());
    const std::uint8_t* walls = grid_.cells.data<std::uint8_t>();
    const CostSource sources[2] = {cost_sources_[first], cost_sources_[get_opposite(first)]};
    auto row_start = static_cast<std::ptrdiff_t>(vertex);
    for (std::size_t row = 0; row < row_count;
         ++row, row_start += grid_.extent.get_column_count()) {
      for (std::size_t i = 0; i < kSide; i += kLaneCount) {
        const auto load_edge_cost = [&](const CostSource& source) HWY_ATTR {
          if (source.costs == nullptr) return closed;
          // An edge from outside the grid has the incoming value kInfinity, so its cost is
          // irrelevant.
          const std::uint8_t* costs =
              source.costs + std::clamp<std::ptrdiff_t>(row_start + source.shift, -1, cell_count);
          const Vector cost = hn::PromoteTo(kTag, hn::LoadU(bytes, costs + i));
          return hn::IfThenElse(hn::Eq(cost, closed), closed,
                                hn::Mul(cost, hn::Set(kTag, source.weight)));
        };
        const auto is_wall =
            hn::Eq(hn::PromoteTo(kTag, hn::LoadU(bytes, walls + row_start + i)), closed);
        const Vector packed_costs =
            hn::Or(load_edge_cost(sources[0]), hn::ShiftLeft<8>(load_edge_cost(sources[1])));
        hn::Store(hn::IfThenElse(is_wall, hn::Set(kTag, kClosed), packed_costs), kTag,
                  weights.lanes + row * kSide + i);
      }
    }
    if (grid_.regions) close_region_borders(first, vertex, row_count, weights, Identity{});
  }

  HWY_INLINE Vector relax(Side side, Vector value, Vector incoming, Vector weight) const {
    return hn::Min(value, hn::SaturatedAdd(incoming, extract_edge_cost(side, weight)));
  }

  HWY_INLINE Vector relax_both_sides(Side side, Vector value, Vector before, Vector after,
                                     Vector weight) const {
    return relax(get_opposite(side), relax(side, value, before, weight), after, weight);
  }

  HWY_INLINE Vector join_weights(Vector first, Vector second) const {
#if HWY_TARGET == HWY_SCALAR
    // first + second <= 126 for open edges, and saturates to 0xFF if either is closed.
    const auto add = [&](int shift) {
      return std::min((first.raw >> shift & 0xFF) + (second.raw >> shift & 0xFF), 0xFF) << shift;
    };
    return hn::Set(kTag, static_cast<Lane>(add(0) | add(8)));
#else
    const hn::Repartition<std::uint8_t, LaneTag> bytes;
    return hn::BitCast(kTag,
                       hn::SaturatedAdd(hn::BitCast(bytes, first), hn::BitCast(bytes, second)));
#endif
  }

  HWY_INLINE Vector get_improvement_threshold(Side side, Vector value, Vector weight) const {
    return compute_threshold(value, extract_edge_cost(side, weight));
  }

 private:
  struct CostSource {
    const std::uint8_t* costs = nullptr;  ///< Null if the grid has no such move.
    std::ptrdiff_t shift = 0;
    Lane weight = 0;
  };

  // Closes the edges from the two sides of an axis wherever the region id differs or is 0, after
  // applying `convert` to each weight.
  template <class Convert>
  HWY_INLINE void close_region_borders(Side first, std::ptrdiff_t vertex, std::size_t row_count,
                                       LaneMatrix& weights, Convert convert) const {
    const Lane* ids = grid_.regions.get_view().ids_u16;
    const auto cell_count = static_cast<std::ptrdiff_t>(grid_.extent.get_cell_count());
    const std::ptrdiff_t delta = grid_.extent.to_index(kSideOffsets[get_opposite(first)]);
    for (std::size_t row = 0; row < row_count; ++row, vertex += grid_.extent.get_column_count()) {
      const Lane* before = ids + std::max<std::ptrdiff_t>(vertex - delta, -1);
      const Lane* after = ids + std::min(vertex + delta, cell_count);
      for (std::size_t i = 0; i < kSide; i += kLaneCount) {
        const Vector id = hn::LoadU(kTag, ids + vertex + i);
        const Vector borders = hn::Or(
            hn::IfThenZeroElse(hn::Eq(hn::LoadU(kTag, before + i), id), hn::Set(kTag, 0x00FF)),
            hn::IfThenZeroElse(hn::Eq(hn::LoadU(kTag, after + i), id), hn::Set(kTag, 0xFF00)));
        Lane* lanes = weights.lanes + row * kSide + i;
        hn::Store(hn::Or(hn::Or(convert(hn::Load(kTag, lanes)), borders),
                         hn::VecFromMask(kTag, hn::Eq(id, hn::Zero(kTag)))),
                  kTag, lanes);
      }
    }
  }

  static HWY_INLINE Vector extract_edge_cost(Side side, Vector weight) {
    const auto lanes = hn::BitCast(hn::RebindToSigned<LaneTag>(), weight);
    return hn::BitCast(kTag, hn::ShiftRight<8>((side & 1) != 0 ? lanes : hn::ShiftLeft<8>(lanes)));
  }

  const GridData& grid_;
  CostSource cost_sources_[4];
  std::optional<DistanceRule> interior_rule_;
};

}  // namespace brushfire::detail::HWY_NAMESPACE::packed
HWY_AFTER_NAMESPACE();
#endif
