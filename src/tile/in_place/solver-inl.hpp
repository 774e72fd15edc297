// The in-place tile solver: a priority-ordered fast iterative method between overlapping tiles,
// with fast sweeping inside each, directly on the row-major output array.
//
// A visit loads a window and its edge costs, sweeps it to convergence, stores it, and activates the
// neighbors that share an improved cell. Invariant: each stored value is the cost of a path, and
// every edge that can still be relaxed lies in an active tile. A sweep performs the same additions
// as Dijkstra's algorithm and rounding is monotonic, so the fixed point is bitwise identical.
//
// A visit takes O(sweep count * tap count * kCellCount / kLaneCount) vector operations. The number
// of visits depends on the input, so the scheduler enforces a WorkBudget.
#if defined(BRUSHFIRE_TILE_IN_PLACE_SOLVER_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef BRUSHFIRE_TILE_IN_PLACE_SOLVER_INL
#undef BRUSHFIRE_TILE_IN_PLACE_SOLVER_INL
#else
#define BRUSHFIRE_TILE_IN_PLACE_SOLVER_INL
#endif

#include <hwy/highway.h>

#include <array>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <utility>

#include "base/bits.hpp"
#include "tile/convergence-inl.hpp"
#include "tile/extra_edge_relaxer.hpp"
#include "tile/in_place/border_minima-inl.hpp"
#include "tile/in_place/edge_cost_scratch-inl.hpp"
#include "tile/in_place/sweep-inl.hpp"
#include "tile/in_place/sweep_taps.hpp"
#include "tile/in_place/window-inl.hpp"
#include "tile/tile_queue.hpp"
#include "tile/tile_scratch.hpp"
#include "tile/visit_time.hpp"

HWY_BEFORE_NAMESPACE();
namespace brushfire::detail::HWY_NAMESPACE::in_place {

/// Provides the edge costs of windows of type W. Threads call it concurrently.
template <class Loader, class W>
concept WindowCostLoader = requires(const Loader& loader, const Point& corner,
                                    EdgeCostScratch<W>& scratch, bool with_transposed) {
  // Returns the layout with the most windows that load() can return.
  { loader.get_largest_layout() } -> std::same_as<const EdgeCostLayout&>;
  // Prefetches the input of load() for the window at `corner`.
  loader.prefetch(corner);
  // Fills `scratch` for the window at `corner`; the transposed windows may be omitted unless
  // `with_transposed`.
  { loader.load(corner, scratch, with_transposed) } -> std::same_as<const EdgeCostLayout&>;
};

/// Determines the order in which tiles with windows of type W are visited.
template <class Scheduler, class W>
concept TileScheduler =
    requires(Scheduler& scheduler, VertexIndex vertex, W::Lane lane, const Point& tile,
             const Point& corner, W& improvements, VertexIndex (&get_vertex)(), double key) {
      // Makes the value of `vertex` readable outside a visit.
      scheduler.initialize_vertex(vertex);
      // Records that `lane` was stored at `vertex` outside a sweep, and returns its key.
      { scheduler.record_push(lane, vertex) } -> std::convertible_to<double>;
      // Records a visit that changed values. May transform `improvements` for compute_key().
      scheduler.record_improvements(tile, corner, improvements);
      // Returns the key of a neighbor whose minimum improvement is `lane`, at get_vertex().
      { scheduler.compute_key(lane, get_vertex) } -> std::convertible_to<double>;
      // Enqueues `tile`, or decreases its key to `key`.
      scheduler.activate(tile, key);
    };

/// Visits the tiles that `Scheduler` selects, with the edge costs of `Loader`.
template <class W, class Stored, WindowCostLoader<W> Loader, TileScheduler<W> Scheduler>
class TileSolver final : public TileVisitor {
 public:
  using Lane = W::Lane;

  /// Every element of `values` must be unreached. Values > `limit` are not stored.
  TileSolver(const GridData& grid, const Loader& loader, ExtraEdgeRelaxer extra_edge_relaxer,
             Scheduler& scheduler, const ValueArray<W, Stored>& values, Lane limit,
             int thread_count, TileScratch& scratch)
      : tiling_(grid),
        tiles_(tiling_.get_tile_counts()),
        loader_(loader),
        extra_edge_relaxer_(std::move(extra_edge_relaxer)),
        scheduler_(scheduler),
        values_(values),
        limit_(limit),
        scratch_pool_(loader.get_largest_layout().window_count, thread_count, scratch.edge_costs) {
    for_each_offset(1, W::kAxisCount, [&](const Point& direction) {
      // An edge lies in every window that contains both endpoints, so neighbors offset on more axes
      // than any move need no activation.
      if (count_nonzero_axes(direction) <= loader.get_largest_layout().max_axes_per_move)
        neighbor_offsets_[neighbor_count_++] = direction;
    });
  }

  /// Decreases the value of `vertex` to `value`, and activates every tile that contains it.
  void push(VertexIndex vertex, Stored value) {
    scheduler_.initialize_vertex(vertex);
    Stored& cell = values_.array[vertex];
    if (cell != values_.unreached && cell <= value) return;
    if (values_.upper_bounds != nullptr && value >= values_.upper_bounds[vertex]) return;
    cell = value;

    const double key = scheduler_.record_push(static_cast<Lane>(value - values_.origin), vertex);
    const Point cell_position = tiling_.get_extent().to_point(vertex);
    const Point first = tiling_.get_first_tile(cell_position);
    const Point last = tiling_.get_last_tile(cell_position);
    for (Point tile = first; tile.plane <= last.plane; ++tile.plane) {
      for (tile.row = first.row; tile.row <= last.row; ++tile.row) {
        for (tile.column = first.column; tile.column <= last.column; ++tile.column) {
          if (tiles_.contains(tile)) scheduler_.activate(tile, key);
        }
      }
    }
  }

  void visit(const Point& tile, Visit& result) override {
    const Point corner = tiling_.get_corner(tile);
    W lanes;
    load(corner, lanes);
    EdgeCostScratch<W>& scratch = scratch_pool_.get_scratch(result.thread);
    const EdgeCostLayout& layout = loader_.load(corner, scratch, true);
    if (tiling_.get_extent().get_cell_count() > kPrefetchMinCellCount) {
      tiling_.prefetch(tiling_.get_corner(result.next_tile), values_.array, sizeof(Stored));
      loader_.prefetch(tiling_.get_corner(result.next_tile));
    }
    constexpr double kVectorCount = static_cast<double>(W::kCellCount) / W::kLaneCount;
    result.modelled_ns = kVectorCount * visit_time::in_place::kCostWindowNs * layout.window_count;
    bool has_changed = false;
    // Sweeps ignore upper bounds. If a converged value violates its bound, the edges into that cell
    // are closed and the window is reloaded and swept again.
    for (;; load(corner, lanes)) {
      WindowSweeper<W> sweeper(lanes, scratch.get_windows(), layout);
      const int sweep_count = sweep_until_converged<W::kAxisCount>(sweeper, 0, W::kAxisCount);
      result.modelled_ns +=
          kVectorCount *
          (visit_time::in_place::kLoadStoreNs + visit_time::in_place::kSweepNs * sweep_count +
           visit_time::in_place::kTapNs * sweeper.get_swept_tap_count());
      has_changed = sweeper.has_changed();
      if (values_.upper_bounds == nullptr || !has_changed ||
          !close_out_of_bound_cells(corner, lanes, layout, scratch))
        break;
    }
    if (has_changed) {
      result.reached_cell_count = store_improvements(corner, lanes);
      scheduler_.record_improvements(tile, corner, lanes);
      activate_neighbors(tile, lanes, result);
    }
    if (extra_edge_relaxer_) relax_extra_edges(corner);
  }

 private:
  static constexpr typename W::Tag kTag{};

  static constexpr std::size_t kPrefetchMinCellCount = 100'000;

  HWY_INLINE void load(const Point& corner, W& lanes) const {
    const ValueArray<W, Stored> values = values_;
    tiling_.for_each_vector(corner, static_cast<const Stored*>(values.array), values.unreached,
                            [&](const Stored* cells, std::ptrdiff_t i)
                                HWY_ATTR { hn::Store(values.load(cells), kTag, lanes.lanes + i); });
  }

  // Closes the edges into each reached cell with value >= upper bound. Returns whether one exists.
  HWY_NOINLINE bool close_out_of_bound_cells(const Point& corner, const W& lanes,
                                             const EdgeCostLayout& layout,
                                             EdgeCostScratch<W>& scratch) const {
    bool has_violations = false;
    tiling_.for_each_vector(
        corner, values_.upper_bounds, values_.unreached,
        [&](const Stored* upper_bounds, std::ptrdiff_t i) HWY_ATTR {
          for (const std::size_t lane : SetBits(
                   values_.find_bound_violations(hn::Load(kTag, lanes.lanes + i), upper_bounds))) {
            scratch.close_edges_into(W::kExtent.to_point(static_cast<VertexIndex>(i + lane)),
                                     layout);
            has_violations = true;
          }
        });
    return has_violations;
  }

  HWY_NOINLINE void relax_extra_edges(const Point& corner) {
    extra_edge_relaxer_.relax_from_box(
        corner, W::kExtent.size(),
        [&](VertexIndex tail, const Point&) {
          return values_.array[tail] != values_.unreached ? static_cast<double>(values_.array[tail])
                                                          : kUnreached<double>;
        },
        [&](VertexIndex head, double value) HWY_ATTR {
          const double lane = value - static_cast<double>(values_.origin);
          if (lane <= limit_ && lane < W::kInfinity) push(head, static_cast<Stored>(value));
        });
  }

  // Stores `lanes` in the window at `corner`, then sets the unimproved lanes to kInfinity. Returns
  // the number of cells reached for the first time.
  HWY_INLINE std::size_t store_improvements(const Point& corner, W& lanes) const {
    const ValueArray<W, Stored> values = values_;
    const auto infinity = hn::Set(kTag, W::kInfinity);
    for (std::ptrdiff_t i = 0; limit_ < W::kInfinity && i < W::kCellCount; i += W::kLaneCount) {
      const auto value = hn::Load(kTag, lanes.lanes + i);
      hn::Store(hn::IfThenElse(hn::Gt(value, hn::Set(kTag, limit_)), infinity, value), kTag,
                lanes.lanes + i);
    }
    const hn::RebindToUnsigned<typename W::Tag> count_tag;
    auto reached_counts = hn::Zero(count_tag);
    tiling_.for_each_vector(
        corner, values.array, values.unreached, [&](Stored* cells, std::ptrdiff_t i) HWY_ATTR {
          const auto before = values.load(cells);
          const auto after = hn::Load(kTag, lanes.lanes + i);
          const auto is_same = hn::Eq(after, before);
          const auto is_new =
              hn::RebindMask(count_tag, hn::AndNot(is_same, hn::Eq(before, infinity)));
          reached_counts = hn::Sub(reached_counts, hn::VecFromMask(count_tag, is_new));
          values.store(after, cells);
          hn::Store(hn::IfThenElse(is_same, infinity, after), kTag, lanes.lanes + i);
        });
    return hn::GetLane(hn::SumOfLanes(count_tag, reached_counts));
  }

  void activate_neighbors(const Point& tile, const W& improvements, Visit& result) const {
    const BorderMinima<W> borders(improvements, tiling_.get_overlap());
    std::array<Lane, 26> minima;
    std::uint64_t improved_neighbor_mask = 0;
    for (std::size_t neighbor = neighbor_count_; neighbor-- > 0;) {
      minima[neighbor] = borders.get_min(neighbor_offsets_[neighbor]);
      improved_neighbor_mask =
          2 * improved_neighbor_mask + (minima[neighbor] < W::kInfinity ? 1 : 0);
    }
    for (const std::size_t neighbor : SetBits(improved_neighbor_mask)) {
      const Point& direction = neighbor_offsets_[neighbor];
      if (!tiles_.contains(tile + direction)) continue;
      result.activate(direction, scheduler_.compute_key(minima[neighbor], [&] {
        return tiling_.get_extent().to_index(
            tiling_.get_corner(tile) +
            borders.find_cell(improvements, direction, minima[neighbor]));
      }));
    }
  }

  Tiling<W> tiling_;
  Extent tiles_;
  const Loader& loader_;
  ExtraEdgeRelaxer extra_edge_relaxer_;
  Scheduler& scheduler_;
  ValueArray<W, Stored> values_;
  Lane limit_;

  EdgeCostScratchPool<W> scratch_pool_;

  std::array<Point, 26> neighbor_offsets_;
  std::size_t neighbor_count_ = 0;
};

}  // namespace brushfire::detail::HWY_NAMESPACE::in_place
HWY_AFTER_NAMESPACE();
#endif
