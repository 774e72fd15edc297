// The packed tile solver: a priority-ordered fast iterative method between 32x32 tiles, with fast
// sweeping inside each and halo exchange across their borders. Values are stored tile by tile as
// 16-bit offsets from a per-tile base (frame-of-reference encoding), and unpacked at the end.
//
// Invariant: every edge that can still be relaxed enters an active tile, and 0 <= value - base <
// kInfinity for every reached cell. If the values of one tile violate that bound, the search
// reports an overflow, and the planner selects another engine.
//
// A visit takes O(sweep count * kSide^2 / kLaneCount) vector operations. The number of visits
// depends on the input, so TileQueue enforces a WorkBudget.
#if defined(BRUSHFIRE_TILE_PACKED_SOLVER_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef BRUSHFIRE_TILE_PACKED_SOLVER_INL
#undef BRUSHFIRE_TILE_PACKED_SOLVER_INL
#else
#define BRUSHFIRE_TILE_PACKED_SOLVER_INL
#endif

#include <hwy/highway.h>

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <type_traits>
#include <utility>

#include "base/parallel.hpp"
#include "engine/engine.hpp"
#include "tile/convergence-inl.hpp"
#include "tile/extra_edge_relaxer.hpp"
#include "tile/packed/lane_ops-inl.hpp"
#include "tile/packed/rules-inl.hpp"
#include "tile/packed/tile-inl.hpp"
#include "tile/packed/uniform_tile-inl.hpp"
#include "tile/packed/unpack-inl.hpp"
#include "tile/tile_geometry.hpp"
#include "tile/tile_queue.hpp"
#include "tile/tile_scratch.hpp"
#include "tile/transpose-inl.hpp"
#include "tile/visit_time.hpp"

HWY_BEFORE_NAMESPACE();
namespace brushfire::detail::HWY_NAMESPACE::packed {

// base - origin is a multiple of this, so that most neighboring tiles have equal bases.
constexpr std::int64_t kBaseAlignment = 8192;

/// Computes the fixed point of `Rule` over integer values with origin <= value <= limit.
template <PackedRule Rule>
class TileSolver final : public TileVisitor {
 public:
  TileSolver(Rule rule, ExtraEdgeRelaxer extra_edge_relaxer, const Extent& extent,
             std::int64_t origin, std::int64_t limit, int thread_count, TileScratch& scratch)
      : rule_(std::move(rule)),
        extra_edge_relaxer_(std::move(extra_edge_relaxer)),
        extent_(extent),
        origin_(origin),
        limit_(limit),
        thread_count_(thread_count),
        tile_counts_(count_tiles(extent.size(), {1, kPackedTileSide, kPackedTileSide})),
        tiles_(scratch.tiles.ensure_capacity<Tile>(tile_counts_.row * tile_counts_.column)),
        states_(scratch.states.ensure_capacity<TileState>(tile_counts_.row * tile_counts_.column)),
        queue_(tile_counts_, extra_edge_relaxer_.get_max_thread_count(thread_count), 3,
               scratch.queue) {
    std::uninitialized_fill_n(states_, tile_counts_.row * tile_counts_.column, TileState{});
  }

  /// Decreases the value of `vertex` to `value`. Returns false on overflow.
  HWY_INLINE bool push(VertexIndex vertex, std::int64_t value) {
    const Point cell = extent_.to_point(vertex);
    const auto row = static_cast<std::size_t>(cell.row);
    const auto column = static_cast<std::size_t>(cell.column);
    const Point position = {0, static_cast<std::int64_t>(row / kSide),
                            static_cast<std::int64_t>(column / kSide)};
    TileState& state = states_[get_tile_index(position)];
    Lane* lanes = tiles_[get_tile_index(position)].values.lanes;
    // A lane requires 0 <= value - base < kInfinity.
    if (!rebase_tile(get_tile_index(position), value) || value - state.base >= kInfinity)
      return false;
    state.has_sources = true;
    // Only the first source of a tile activates it: the key affects speed, not the result.
    if (!std::exchange(state.has_values, true)) {
      fill_infinity(lanes, kSide * kSide);
      state.is_vertically_converged = false;
      queue_.activate(position, rule_.compute_key(value, vertex));
    }
    Lane& lane = lanes[row % kSide * kSide + column % kSide];
    lane = std::min(lane, static_cast<Lane>(value - state.base));
    return true;
  }

  /// Pushes `value` at all `vertices`. Returns false on overflow. Sources from a mask are sorted,
  /// so most share a tile row with their predecessor and need only a lane store.
  bool push(std::span<const VertexIndex> vertices, std::int64_t value) {
    for (auto vertex = vertices.begin(); vertex != vertices.end();) {
      const VertexIndex first = *vertex++;
      if (!push(first, value)) return false;
      const Point cell = extent_.to_point(first);
      const std::size_t tile =
          get_tile_index({0, cell.row / kPackedTileSide, cell.column / kPackedTileSide});
      Lane* lanes = tiles_[tile].values.lanes + cell.row % kPackedTileSide * kPackedTileSide +
                    cell.column % kPackedTileSide;
      const Lane lane = *lanes;
      const auto remaining_column_count =
          static_cast<VertexIndex>(std::min(kPackedTileSide - cell.column % kPackedTileSide,
                                            extent_.get_column_count() - cell.column));
      for (; vertex != vertices.end() && *vertex - first < remaining_column_count; ++vertex)
        lanes[*vertex - first] = lane;
    }
    return true;
  }

  RunStatus run(const WorkBudget& budget, ExecutionContext& context) {
    return queue_.run(*this, budget, context);
  }

  /// Returns whether every lane equals its cell's value.
  bool are_all_bases_zero() const {
    return std::all_of(states_, states_ + tile_counts_.row * tile_counts_.column,
                       [](const TileState& state) { return state.base == 0; });
  }

  /// Writes the values to the row-major array `out`, with `unreached` for cells without a value <=
  /// limit. `max_edge_cost` is an upper bound on the cost of one edge.
  template <class Out>
  RunStatus unpack(Lane max_edge_cost, Out unreached, Out* out, ProgressReporter& reporter) {
    std::atomic<bool> fits = true;
    const auto column_count = static_cast<std::size_t>(extent_.get_column_count());
    const std::size_t tile_rows_per_block = (std::size_t{1} << 20) / (kSide * column_count) + 1;
    parallel_for(tile_counts_.row, tile_rows_per_block, thread_count_,
                 [&](std::size_t begin, std::size_t end, int thread) {
                   for (std::size_t tile_row = begin; tile_row < end; ++tile_row) {
                     const std::size_t first = tile_row * tile_counts_.column;
                     const std::size_t row_count =
                         std::min<std::size_t>(kSide, extent_.get_row_count() - tile_row * kSide);
                     const Lane max_lane =
                         unpack_tile_row(tiles_ + first, states_ + first, row_count, column_count,
                                         limit_, unreached, out + tile_row * kSide * column_count);
                     // No sum saturated if max_lane + max_edge_cost < kInfinity. A saturated sum is
                     // indistinguishable from a closed edge.
                     if (max_lane >= kInfinity - max_edge_cost) fits = false;
                   }
                   if (thread == 0) reporter.poll((end - begin) * kSide * column_count);
                 });
    return fits ? RunStatus::finished : RunStatus::overflowed;
  }

  void visit(const Point& position, Visit& result) override {
    if constexpr (requires { rule_.get_interior_rule(); }) {
      if (const auto& interior_rule = rule_.get_interior_rule()) {
        std::optional<bool>& is_interior = states_[get_tile_index(position)].is_region_interior;
        if (!is_interior)
          is_interior =
              rule_.is_region_interior(position * Point{0, kPackedTileSide, kPackedTileSide});
        if (*is_interior) return visit_with_rule(*interior_rule, position, result);
      }
    }
    visit_with_rule(rule_, position, result);
  }

 private:
  // Brings the tile to its fixed point. Returns the number of sweeps.
  template <PackedRule TileRule>
  HWY_INLINE int solve_tile(const Point& position, TileState& state,
                            TileSweeper<TileRule>& sweeper) const {
    const bool is_vertically_converged = std::exchange(state.is_vertically_converged, true);
    const bool is_uninitialized = !std::exchange(state.has_values, true);
    load_weights(sweeper.rule, kTop, position, sweeper.row_weights);
    if constexpr (std::is_same_v<TileRule, DistanceRule>) {
      if (!state.has_sources && has_uniform_open_weights(sweeper.row_weights)) {
        solve_uniform_tile(sweeper);
        return 1;
      }
    }
    if (!TileRule::kSharesWeightsAcrossAxes)
      load_weights(sweeper.rule, kLeft, position, sweeper.transposed_values);
    transpose<kSide>(
        (TileRule::kSharesWeightsAcrossAxes ? sweeper.row_weights : sweeper.transposed_values)
            .lanes,
        sweeper.column_weights.lanes);
    if (is_uninitialized) sweeper.sweep_uninitialized(is_vertically_converged);
    // sweep_uninitialized() has already swept the axis on which the tile was entered.
    const int axis = is_uninitialized != is_vertically_converged ? 1 : 0;
    return sweep_until_converged<2>(sweeper, axis,
                                    is_uninitialized || is_vertically_converged ? 1 : 2) +
           (is_uninitialized ? 1 : 0);
  }

  template <PackedRule TileRule>
  HWY_INLINE void visit_with_rule(const TileRule& rule, const Point& position, Visit& result) {
    TileState& state = states_[get_tile_index(position)];
    TileSweeper<TileRule> sweeper(rule, tiles_[get_tile_index(position)]);
    const int sweep_count = solve_tile(position, state, sweeper);

    HWY_UNROLL(4)
    for (const Side side : {kTop, kBottom, kLeft, kRight}) {
      for (std::size_t i = 0; i < kSide; i += kLaneCount) {
        const Vector threshold =
            rule.get_improvement_threshold(side, hn::Load(kTag, sweeper.get_border(side) + i),
                                           hn::Load(kTag, sweeper.get_border_weights(side) + i));
        Lane* halo = sweeper.tile.halos[side] + i;
        hn::Store(hn::Min(threshold, hn::Load(kTag, halo)), kTag, halo);
      }
      update_neighbor_halo(position, side, sweeper.get_border(side), state.base, result);
    }
    const std::uint16_t reached =
        std::max(state.reached_cell_count, estimate_reached_cell_count(sweeper.tile.values));
    result.reached_cell_count = reached - std::exchange(state.reached_cell_count, reached);
    result.modelled_ns =
        (visit_time::packed::kVisitNs + visit_time::packed::kSweepNs * sweep_count) *
        (kVectorsPerRow + 1) / 2.0;
    if (extra_edge_relaxer_) relax_extra_edges(position, result);
  }

  // Returns the value of `cell`, or infinity if it is unreached.
  double get_value(const Point& cell) const {
    const std::size_t tile =
        get_tile_index({0, cell.row / kPackedTileSide, cell.column / kPackedTileSide});
    const Lane lane = states_[tile].has_values
                          ? tiles_[tile].values.lanes[cell.row % kPackedTileSide * kPackedTileSide +
                                                      cell.column % kPackedTileSide]
                          : kInfinity;
    return lane != kInfinity ? static_cast<double>(states_[tile].base + lane) : kUnreached<double>;
  }

  HWY_NOINLINE void relax_extra_edges(const Point& tile, Visit& result) {
    const Point corner = tile * Point{0, kPackedTileSide, kPackedTileSide};
    extra_edge_relaxer_.relax_from_box(
        corner, {1, kPackedTileSide, kPackedTileSide},
        [&](VertexIndex, const Point& offset) { return get_value(corner + offset); },
        [&](VertexIndex head, double candidate) HWY_ATTR {
          const Point cell = extent_.to_point(head);
          const auto value = static_cast<std::int64_t>(candidate);
          if (value > limit_ || candidate >= get_value(cell)) return;
          result.overflowed |= !push(head, value);
          const Point position = {0, cell.row / kPackedTileSide, cell.column / kPackedTileSide};
          states_[get_tile_index(position)].is_vertically_converged = false;
          queue_.activate(position, rule_.compute_key(value, head));
        });
  }

  std::size_t get_tile_index(const Point& position) const {
    return position.row * tile_counts_.column + position.column;
  }

  template <PackedRule TileRule>
  HWY_INLINE void load_weights(const TileRule& rule, Side side, const Point& position,
                               LaneMatrix& weights) const {
    const Point first = position * Point{0, kPackedTileSide, kPackedTileSide};
    const auto row_count =
        static_cast<std::size_t>(std::min(kPackedTileSide, extent_.get_row_count() - first.row));
    const auto column_count = static_cast<std::size_t>(
        std::min(kPackedTileSide, extent_.get_column_count() - first.column));
    rule.load_weights(side, extent_.to_index(first), row_count, weights);
    if (row_count == kSide && column_count == kSide) return;
    const Vector closed = hn::Set(kTag, Rule::kClosed);
    for (std::size_t i = 0; i < kSide; i += kLaneCount) {
      const auto is_inside = hn::FirstN(kTag, std::clamp(column_count, i, i + kLaneCount) - i);
      Lane* lanes = weights.lanes + i;
      for (std::size_t row = 0; row < row_count; ++row, lanes += kSide)
        hn::Store(hn::IfThenElse(is_inside, hn::Load(kTag, lanes), closed), kTag, lanes);
      for (std::size_t row = row_count; row < kSide; ++row, lanes += kSide)
        hn::Store(closed, kTag, lanes);
    }
  }

  static HWY_INLINE std::uint16_t estimate_reached_cell_count(const LaneMatrix& values) {
    std::size_t count = 0;
    // Samples rows of both parities, because maps such as mazes are periodic.
    for (const std::size_t row : {3, 12, 21, 30}) {
      for (std::size_t i = 0; i < kSide; i += kLaneCount) {
        count +=
            kLaneCount - hn::CountTrue(kTag, hn::Eq(hn::Load(kTag, values.lanes + row * kSide + i),
                                                    hn::Set(kTag, kInfinity)));
      }
    }
    return static_cast<std::uint16_t>(count * kSide / 4);
  }

  // Initializes the halos of tile `index` if necessary, and ensures base <= value. Returns whether
  // all finite lanes remain < kInfinity.
  HWY_INLINE bool rebase_tile(std::size_t index, std::int64_t value) {
    TileState& state = states_[index];
    if (state.has_halos && value >= state.base) return true;
    const std::int64_t base_index =
        Rule::kHasBases ? std::max<std::int64_t>((value - origin_) / kBaseAlignment - 1, 0) : 0;
    const std::int64_t base = origin_ + base_index * kBaseAlignment;
    const std::int64_t base_decrease = std::exchange(state.base, base) - base;
    if (!std::exchange(state.has_halos, true)) {
      for (Lane* halo : tiles_[index].halos) fill_infinity(halo, kSide);
      return true;
    }
    bool fits = !state.has_values ||
                add_to_finite_lanes(tiles_[index].values.lanes, kSide * kSide, base_decrease);
    for (Lane* halo : tiles_[index].halos) fits &= add_to_finite_lanes(halo, kSide, base_decrease);
    return fits;
  }

  // Merges `border`, whose lanes are relative to `base`, into the halo of the neighbor of `from` on
  // `side`. Activates the neighbor if a lane is below its improvement threshold.
  HWY_INLINE void update_neighbor_halo(const Point& from, Side side, const Lane* border,
                                       std::int64_t base, Visit& result) {
    const Point position = from + kSideOffsets[side];
    if (position.row < 0 || position.row >= tile_counts_.row || position.column < 0 ||
        position.column >= tile_counts_.column)
      return;
    const std::size_t index = get_tile_index(position);
    TileState& state = states_[index];
    alignas(64) Lane translated[kSide];
    if (!state.has_halos || state.base != base) {
      const Lane minimum = find_row_min(border);
      if (minimum == kInfinity || base + minimum > limit_) return;
      result.overflowed |= !rebase_tile(index, base + minimum);
      if (state.base != base) {
        std::copy_n(border, kSide, translated);
        result.overflowed |= !add_to_finite_lanes(translated, kSide, base - state.base);
        border = translated;
      }
    }

    Lane* halo = tiles_[index].halos[get_opposite(side)];
    Vector minimum = hn::Set(kTag, kInfinity);
    std::size_t improved_lane = kSide;
    for (std::size_t i = 0; i < kSide; i += kLaneCount) {
      const Vector value = hn::Load(kTag, border + i);
      const Vector threshold = hn::Load(kTag, halo + i);
      const auto is_improved = hn::Lt(value, threshold);
      if (hn::AllFalse(kTag, is_improved)) continue;
      hn::Store(hn::Min(value, threshold), kTag, halo + i);
      minimum = hn::IfThenElse(is_improved, hn::Min(minimum, value), minimum);
      improved_lane = i + hn::FindFirstTrue(kTag, is_improved);
    }
    if (improved_lane == kSide) return;
    const std::int64_t value = state.base + reduce_min(kTag, minimum);
    if (value > limit_) return;
    if (side < kLeft) state.is_vertically_converged = false;
    const auto border_index = static_cast<std::int64_t>(improved_lane);
    const std::int64_t border_coordinate = (side & 1) * (kPackedTileSide - 1);
    const Point cell = from * Point{0, kPackedTileSide, kPackedTileSide} +
                       (side < kLeft ? Point{0, border_coordinate, border_index}
                                     : Point{0, border_index, border_coordinate});
    result.activate(kSideOffsets[side], rule_.compute_key(value, extent_.to_index(cell)));
  }

  Rule rule_;
  ExtraEdgeRelaxer extra_edge_relaxer_;
  const Extent& extent_;
  std::int64_t origin_;
  std::int64_t limit_;
  int thread_count_;
  Point tile_counts_;
  Tile* tiles_;
  TileState* states_;
  TileQueue queue_;
};

}  // namespace brushfire::detail::HWY_NAMESPACE::packed
HWY_AFTER_NAMESPACE();
#endif
