// Schedules the in-place tiles of a distance or label search through a TileQueue.
#if defined(BRUSHFIRE_TILE_IN_PLACE_DISTANCE_SCHEDULER_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef BRUSHFIRE_TILE_IN_PLACE_DISTANCE_SCHEDULER_INL
#undef BRUSHFIRE_TILE_IN_PLACE_DISTANCE_SCHEDULER_INL
#else
#define BRUSHFIRE_TILE_IN_PLACE_DISTANCE_SCHEDULER_INL
#endif

#include <hwy/highway.h>

#include <algorithm>
#include <cstddef>

#include "engine/engine.hpp"
#include "tile/in_place/window-inl.hpp"
#include "tile/tile_queue.hpp"
#include "tile/tile_scratch.hpp"

HWY_BEFORE_NAMESPACE();
namespace brushfire::detail::HWY_NAMESPACE::in_place {

/// The TileScheduler of a search without goals. compute_key(lane, get_vertex) is the priority of a
/// tile.
template <class W, class ComputeKey>
class DistanceScheduler {
 public:
  DistanceScheduler(const GridData& grid, ComputeKey key_function, int thread_count,
                    TileScratch& scratch)
      : compute_key(key_function),
        tiling_(grid),
        tiles_(tiling_.get_tile_counts()),
        is_written_(scratch.states.ensure_capacity<bool>(tiles_.get_cell_count())),
        queue_(tiles_.size(), thread_count, W::kAxisCount == 2 ? 3 : 2, scratch.queue) {
    std::fill_n(is_written_, tiles_.get_cell_count(), false);
  }

  ComputeKey compute_key;

  static void initialize_vertex(VertexIndex /*vertex*/) {}
  double record_push(W::Lane lane, VertexIndex vertex) {
    is_written_[tiles_.to_index(tiling_.get_first_tile(tiling_.get_extent().to_point(vertex)))] =
        true;
    return compute_key(lane, [&] { return vertex; });
  }
  void record_improvements(const Point& tile, const Point& /*corner*/, W& /*improvements*/) {
    is_written_[tiles_.to_index(tile)] = true;
  }
  void activate(const Point& tile, double key) { queue_.activate(tile, key); }

  template <class Stored>
  RunStatus run(TileVisitor& visitor, const ValueArray<W, Stored>& values, const WorkBudget& budget,
                ExecutionContext& context) {
    const RunStatus status = queue_.run(visitor, budget, context);
    // An unfinished search resets only the tiles that it wrote, which avoids a second pass over the
    // whole array on a sparse map.
    for (VertexIndex tile = 0; status != RunStatus::finished && tile < tiles_.get_cell_count();
         ++tile) {
      if (!is_written_[tile]) continue;
      tiling_.for_each_row(tiling_.get_corner(tiles_.to_point(tile)),
                           [&](auto vertex, auto /*lane*/, auto count) {
                             std::fill_n(values.array + vertex, count, values.unreached);
                           });
    }
    return status;
  }

 private:
  Tiling<W> tiling_;
  Extent tiles_;
  bool* is_written_;
  TileQueue queue_;
};

}  // namespace brushfire::detail::HWY_NAMESPACE::in_place
HWY_AFTER_NAMESPACE();
#endif
