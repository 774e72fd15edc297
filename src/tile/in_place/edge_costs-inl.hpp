// Evaluates the cost rule, corner rule, region borders and search direction for one window, and
// stores the result as one array of edge costs per move, so that the sweeps are independent of
// them.
//
// Invariant: the lane of a cell holds the cost of the edge by which the search enters it, or
// kInfinity if that edge is closed. A load takes O(cost window count * kCellCount / kLaneCount)
// vector operations.
#if defined(BRUSHFIRE_TILE_IN_PLACE_EDGE_COSTS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef BRUSHFIRE_TILE_IN_PLACE_EDGE_COSTS_INL
#undef BRUSHFIRE_TILE_IN_PLACE_EDGE_COSTS_INL
#else
#define BRUSHFIRE_TILE_IN_PLACE_EDGE_COSTS_INL
#endif

#include <hwy/highway.h>

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <type_traits>
#include <utility>

#include "base/widen-inl.hpp"
#include "grid/grid_data.hpp"
#include "grid/rule_coefficients.hpp"
#include "grid/vector_rules-inl.hpp"
#include "tile/in_place/edge_cost_scratch-inl.hpp"
#include "tile/in_place/sweep_taps.hpp"
#include "tile/in_place/window-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace brushfire::detail::HWY_NAMESPACE::in_place {

/// The WindowCostLoader for distances and routes.
template <class W>
class EdgeCostLoader {
 public:
  using Lane = W::Lane;
  using Vector = W::Vector;

  EdgeCostLoader(const GridData& grid, bool reverse)
      : grid_(grid),
        tiling_(grid),
        reverse_(reverse),
        obstacle_free_layout_(grid, reverse, select_sharing(false), W::kExtent),
        obstacle_layout_(grid, reverse, select_sharing(true), W::kExtent) {
    if (grid.regions)
      region_border_layout_.emplace(grid, reverse, get_sharing_by_direction(), W::kExtent);
  }

  const EdgeCostLayout& get_largest_layout() const {
    if (region_border_layout_ &&
        region_border_layout_->window_count >=
            std::max(obstacle_layout_.window_count, obstacle_free_layout_.window_count))
      return *region_border_layout_;
    return obstacle_layout_.window_count > obstacle_free_layout_.window_count
               ? obstacle_layout_
               : obstacle_free_layout_;
  }

  void prefetch(const Point& corner) const {
    grid_.cells.dispatch_storage([&](const auto* costs)
                                     HWY_ATTR { tiling_.prefetch(corner, costs, sizeof *costs); });
  }

  /// Fills `scratch` with the edge costs of the window at `corner`, and returns their layout.
  const EdgeCostLayout& load(const Point& corner, EdgeCostScratch<W>& scratch,
                             bool with_transposed) const {
    const bool has_walls = load_costs(grid_.cells, 0, corner, scratch.costs);
    const bool has_region_borders =
        grid_.regions && !is_region_interior(corner) && load_region_ids(corner, scratch);
    const EdgeCostLayout& layout = has_region_borders ? *region_border_layout_
                                   : has_walls        ? obstacle_layout_
                                                      : obstacle_free_layout_;
    const bool has_uniform_costs = !has_walls && !has_region_borders &&
                                   grid_.rule != CostRule::per_move && grid_.cells.is_uniform() &&
                                   grid_.stencil.row_weights.empty() && !grid_.stencil.is_staggered;
    if (std::exchange(scratch.has_uniform_costs, has_uniform_costs) && has_uniform_costs)
      return layout;
    for (const EdgeCostLayout::CostWindow& cost_window : layout.get_cost_windows()) {
      W& edge_costs = scratch.get_windows()[cost_window.window];
      compute_edge_costs(cost_window.move_index, corner, layout.sharing, scratch, edge_costs);
      const StencilMove& move = grid_.stencil.moves[cost_window.move_index];
      if (has_region_borders) {
        close_region_borders(move, scratch, edge_costs);
      } else if (has_walls && move.alternative_count > 0) {
        apply_corner_rule<false>(move, scratch, edge_costs);
      }
      if (move.disabled_parity_mask != 0) close_by_parity(move, corner, edge_costs);
      if (with_transposed && cost_window.transposed_window != 0)
        edge_costs.transpose_to(scratch.get_windows()[cost_window.transposed_window]);
    }
    return layout;
  }

 private:
  static constexpr typename W::Tag kTag{};

  CostSharing select_sharing(bool has_walls) const {
    const bool is_by_weight = get_rule_coefficients(grid_.rule).depends_only_on_head() &&
                              !grid_.stencil.is_staggered && !reverse_ &&
                              grid_.stencil.row_weights.empty() &&
                              !(has_walls && grid_.stencil.has_corner_checks);
    return is_by_weight ? CostSharing::weights : get_sharing_by_direction();
  }
  CostSharing get_sharing_by_direction() const {
    return grid_.has_symmetric_moves() ? CostSharing::opposite_moves : CostSharing::none;
  }

  // Returns whether the window at `corner` lies in the grid and has one non-zero 16-bit region id.
  // This is several times faster than load_region_ids().
  HWY_INLINE bool is_region_interior(const Point& corner) const {
    const std::uint16_t* ids = grid_.regions.get_view().ids_u16;
    const Extent& extent = grid_.extent;
    if (ids == nullptr || !extent.contains(corner + W::kExtent.size() - Point{1, 1, 1}))
      return false;
    ids += extent.to_index(corner);
    const hn::CappedTag<std::uint16_t, W::kSide> id_tag;
    auto differences = hn::Zero(id_tag);
    for (Point cell; cell.plane < W::kExtent.get_plane_count(); ++cell.plane) {
      for (cell.row = 0; cell.row < W::kSide; ++cell.row) {
        for (cell.column = 0; cell.column < W::kSide; cell.column += hn::Lanes(id_tag))
          differences = hn::Or(differences, hn::Xor(hn::LoadU(id_tag, ids + extent.to_index(cell)),
                                                    hn::Set(id_tag, *ids)));
      }
    }
    return *ids != 0 && hn::AllTrue(id_tag, hn::Eq(differences, hn::Zero(id_tag)));
  }

  // Loads the region ids of the window at `corner`. Returns false if all open cells have one
  // non-zero id.
  HWY_NOINLINE bool load_region_ids(const Point& corner, EdgeCostScratch<W>& scratch) const {
    Vector min_id = hn::Set(kTag, W::kInfinity);
    Vector max_id = hn::Zero(kTag);
    const auto load_ids = [&]<class Id>(const Id* array) HWY_ATTR {
      tiling_.for_each_vector(corner, array, 0, [&](const Id* cells, std::ptrdiff_t i) HWY_ATTR {
        const Vector id = load_widened(kTag, cells);
        hn::Store(id, kTag, scratch.region_ids.lanes + i);
        const auto is_wall = is_infinite(hn::Load(kTag, scratch.costs.lanes + i));
        min_id = hn::Min(min_id, set_infinity_where(is_wall, id));
        max_id = hn::Max(max_id, hn::IfThenZeroElse(is_wall, id));
      });
    };
    const RegionView regions = grid_.regions.get_view();
    regions.ids_u16 != nullptr ? load_ids(regions.ids_u16) : load_ids(regions.ids_u32);
    const Lane id = hn::GetLane(hn::MinOfLanes(kTag, min_id));
    return id == 0 || id != hn::GetLane(hn::MaxOfLanes(kTag, max_id));
  }

  // Closes `move` where its endpoints are not in one region, or where it violates the corner rule.
  HWY_NOINLINE void close_region_borders(const StencilMove& move, const EdgeCostScratch<W>& scratch,
                                         W& edge_costs) const {
    const Lane* neighbor_ids =
        scratch.region_ids.lanes + W::kExtent.to_index(reverse_ ? move.offset : -move.offset);
    for (std::ptrdiff_t i = 0; i < W::kCellCount; i += W::kLaneCount) {
      const Vector id = hn::Load(kTag, scratch.region_ids.lanes + i);
      const auto is_closed =
          hn::Or(hn::Ne(id, hn::LoadU(kTag, neighbor_ids + i)), hn::Eq(id, hn::Zero(kTag)));
      hn::Store(set_infinity_where(is_closed, hn::Load(kTag, edge_costs.lanes + i)), kTag,
                edge_costs.lanes + i);
    }
    if (move.alternative_count > 0) apply_corner_rule<true>(move, scratch, edge_costs);
  }

  // Loads the window at `corner` of the array at index `first` of `storage` into `costs`. Returns
  // whether it contains a wall.
  HWY_NOINLINE bool load_costs(const CostStorage& storage, std::size_t first, const Point& corner,
                               W& costs) const {
    return storage.dispatch_storage([&]<class Cost>(const Cost* array) HWY_ATTR {
      if constexpr (std::is_integral_v<Lane> && !std::is_integral_v<Cost>) {
        return false;  // Floating-point costs never use integer lanes.
      } else {
        Vector max_cost = hn::Zero(kTag);
        tiling_.for_each_vector(
            corner, array + first, kWall<Cost>, [&](const Cost* cells, std::ptrdiff_t i) HWY_ATTR {
              Vector cost = load_widened(kTag, cells);
              if constexpr (std::is_integral_v<Cost>)
                cost = set_infinity_where(
                    hn::Eq(cost, hn::Set(kTag, static_cast<Lane>(kWall<Cost>))), cost);
              hn::Store(cost, kTag, costs.lanes + i);
              max_cost = hn::Max(max_cost, cost);
            });
        return !hn::AllFalse(kTag, is_infinite(max_cost));
      }
    });
  }

  static HWY_INLINE auto is_infinite(Vector lanes) {
    return hn::Eq(lanes, hn::Set(kTag, W::kInfinity));
  }
  static HWY_INLINE Vector set_infinity_where(hn::Mask<typename W::Tag> is_closed,
                                              Vector otherwise) {
    return hn::IfThenElse(is_closed, hn::Set(kTag, W::kInfinity), otherwise);
  }

  // Returns the offset from the cell that the search enters to the tail of `move`.
  Point get_tail_offset(const StencilMove& move) const { return reverse_ ? Point{} : -move.offset; }

  // Sets edge_costs[i] = formula(i, weight / weight_divisor), with the weight of move `move_index`.
  template <class Formula>
  HWY_INLINE void fill_edge_costs(std::size_t move_index, const Point& corner,
                                  double weight_divisor, W& edge_costs, Formula formula) const {
    const StencilMove& move = grid_.stencil.moves[move_index];
    const std::ptrdiff_t run_length = grid_.stencil.row_weights.empty() ? W::kCellCount : W::kSide;
    for (std::ptrdiff_t first = 0; first < W::kCellCount; first += run_length) {
      const std::int64_t row =
          std::clamp<std::int64_t>(corner.row + first / W::kSide + get_tail_offset(move).row, 0,
                                   grid_.extent.get_row_count() - 1);
      const Vector weight =
          hn::Set(kTag, static_cast<Lane>(grid_.get_weight(move_index, row) / weight_divisor));
      HWY_UNROLL(4)
      for (std::ptrdiff_t i = first; i < first + run_length; i += W::kLaneCount)
        hn::Store(formula(i, weight), kTag, edge_costs.lanes + i);
    }
  }

  // The operands of a rule for one vector of edges.
  struct WindowOperands {
    const Lane* tail;
    const Lane* head;
    std::array<const Lane*, 2> crossed;
    const Lane* move_cost;
    std::ptrdiff_t lane = 0;

    HWY_INLINE Vector load_tail() const { return hn::LoadU(kTag, tail + lane); }
    HWY_INLINE Vector load_head() const { return hn::LoadU(kTag, head + lane); }
    HWY_INLINE Vector load_crossed(int i) const { return hn::LoadU(kTag, crossed[i] + lane); }
    HWY_INLINE Vector load_move_cost() const { return hn::LoadU(kTag, move_cost + lane); }
  };

  // Writes the cost of move `move_index` at each cell that the search enters by it.
  HWY_NOINLINE void compute_edge_costs(std::size_t move_index, const Point& corner,
                                       CostSharing sharing, EdgeCostScratch<W>& scratch,
                                       W& edge_costs) const {
    const StencilMove& move = grid_.stencil.moves[move_index];
    const std::ptrdiff_t tail_delta = W::kExtent.to_index(get_tail_offset(move));
    const Lane* tail = scratch.costs.lanes + tail_delta;
    WindowOperands operands = {tail,
                               tail + W::kExtent.to_index(move.offset),
                               {},
                               scratch.per_move_costs.lanes + tail_delta};
    for (int i = 0; move.is_knight && i < 2; ++i)
      operands.crossed[i] =
          tail +
          W::kExtent.to_index(grid_.stencil.required_cells[move.first_required_cell + i].offset);
    // An endpoint whose cost is not an operand must still be open. An edge out of a wall needs no
    // check, because the wall's distance is infinite; moves of equal weight can thus share a
    // window.
    const Lane* other_end = sharing == CostSharing::weights ? operands.head : tail;
    if (grid_.rule == CostRule::per_move) {
      load_costs(grid_.per_move_costs, move_index * grid_.extent.get_cell_count(), corner,
                 scratch.per_move_costs);
      other_end = scratch.costs.lanes;
    }
    vector_rules::dispatch_rule(grid_.rule, move.is_knight, [&]<class Rule>(Rule) HWY_ATTR {
      constexpr RuleCoefficients kRule = kRuleCoefficients<Rule>;
      if constexpr (std::is_floating_point_v<Lane> || kRule.has_single_operand()) {
        fill_edge_costs(move_index, corner, Rule::kWeightDivisor, edge_costs,
                        [=](std::ptrdiff_t i, Vector weight) HWY_ATTR {
                          WindowOperands shifted = operands;
                          shifted.lane = i;
                          const Vector sum = Rule::sum_costs(shifted);
                          const Vector max_operand =
                              kRule.tail != 0 && kRule.head != 0
                                  ? sum
                                  : hn::Max(sum, hn::LoadU(kTag, other_end + i));
                          return set_infinity_where(is_infinite(max_operand), hn::Mul(sum, weight));
                        });
      }
    });
  }

  // Closes `move` at the cells where a staggered stencil disables it.
  HWY_NOINLINE void close_by_parity(const StencilMove& move, const Point& corner,
                                    W& edge_costs) const {
    alignas(64) Lane lower_bounds[2 * W::kSide];
    for (std::ptrdiff_t i = 0; i < 2 * W::kSide; ++i)
      lower_bounds[i] =
          move.is_enabled_at(corner + get_tail_offset(move) + Point{0, i / W::kSide, i})
              ? 0
              : W::kInfinity;
    for (std::ptrdiff_t i = 0; i < W::kCellCount; i += W::kLaneCount)
      hn::Store(hn::Max(hn::Load(kTag, edge_costs.lanes + i),
                        hn::Load(kTag, lower_bounds + i % (2 * W::kSide))),
                kTag, edge_costs.lanes + i);
  }

  // Closes `move` wherever each alternative of its corner rule contains a wall.
  template <bool kHasRegions>
  HWY_NOINLINE void apply_corner_rule(const StencilMove& move, const EdgeCostScratch<W>& scratch,
                                      W& edge_costs) const {
    if (move.alternative_count == 2)
      return apply_corner_rule_unrolled<2, 1, kHasRegions>(move, scratch, edge_costs);
    if (move.alternative_count == 6)
      return apply_corner_rule_unrolled<6, 2, kHasRegions>(move, scratch, edge_costs);
    if (move.alternative_size == 2)
      return apply_corner_rule_unrolled<1, 2, kHasRegions>(move, scratch, edge_costs);
    apply_corner_rule_unrolled<1, 6, kHasRegions>(move, scratch, edge_costs);
  }

  template <std::size_t kAlternativeCount, std::size_t kAlternativeSize, bool kHasRegions>
  HWY_INLINE void apply_corner_rule_unrolled(const StencilMove& move,
                                             const EdgeCostScratch<W>& scratch,
                                             W& edge_costs) const {
    std::array<std::ptrdiff_t, kAlternativeCount * kAlternativeSize> deltas;
    for (std::size_t cell = 0; cell < deltas.size(); ++cell)
      deltas[cell] =
          W::kExtent.to_index(get_tail_offset(move) +
                              grid_.stencil.required_cells[move.first_required_cell + cell].offset);
    for (std::ptrdiff_t i = 0; i < W::kCellCount; i += W::kLaneCount) {
      // A cell of another region counts as a wall.
      const auto load_cost = [&](std::size_t cell) HWY_ATTR {
        const Vector cost = hn::LoadU(kTag, scratch.costs.lanes + deltas[cell] + i);
        if constexpr (!kHasRegions) return cost;
        const Lane* ids = scratch.region_ids.lanes + i;
        return set_infinity_where(hn::Ne(hn::LoadU(kTag, ids + deltas[cell]), hn::Load(kTag, ids)),
                                  cost);
      };
      Vector best_alternative = hn::Set(kTag, W::kInfinity);
      for (std::size_t first = 0; first < deltas.size(); first += kAlternativeSize) {
        Vector max_cost = load_cost(first);
        for (std::size_t cell = first + 1; cell < first + kAlternativeSize; ++cell)
          max_cost = hn::Max(max_cost, load_cost(cell));
        best_alternative = hn::Min(best_alternative, max_cost);
      }
      hn::Store(
          set_infinity_where(is_infinite(best_alternative), hn::Load(kTag, edge_costs.lanes + i)),
          kTag, edge_costs.lanes + i);
    }
  }

  const GridData& grid_;
  Tiling<W> tiling_;
  bool reverse_;
  EdgeCostLayout obstacle_free_layout_;
  EdgeCostLayout obstacle_layout_;
  std::optional<EdgeCostLayout> region_border_layout_;
};

}  // namespace brushfire::detail::HWY_NAMESPACE::in_place
HWY_AFTER_NAMESPACE();
#endif
