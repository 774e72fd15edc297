// The per-thread memory for the edge costs of one window.
#if defined(BRUSHFIRE_TILE_IN_PLACE_EDGE_COST_SCRATCH_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef BRUSHFIRE_TILE_IN_PLACE_EDGE_COST_SCRATCH_INL
#undef BRUSHFIRE_TILE_IN_PLACE_EDGE_COST_SCRATCH_INL
#else
#define BRUSHFIRE_TILE_IN_PLACE_EDGE_COST_SCRATCH_INL
#endif

#include <hwy/highway.h>

#include <cstddef>

#include "base/buffer.hpp"
#include "tile/in_place/sweep_taps.hpp"
#include "tile/in_place/window-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace brushfire::detail::HWY_NAMESPACE::in_place {

/// The header of one thread's scratch memory. The edge-cost windows follow it in memory.
template <class W>
struct EdgeCostScratch {
  /// A shifted load may read past a window into a margin. The result is only added to kInfinity.
  W margin_before;
  W costs;           ///< Cell costs; kInfinity on walls.
  W per_move_costs;  ///< The costs of one move under CostRule::per_move.
  W region_ids;
  W margin_after;
  /// Whether the edge-cost windows hold the costs of a uniform, obstacle-free window, and can be
  /// reused for another.
  bool has_uniform_costs;

  W* get_windows() { return reinterpret_cast<W*>(this + 1); }

  /// Closes every edge into `cell`. Outgoing edges that share a lane with them are closed too.
  HWY_NOINLINE void close_edges_into(const Point& cell, const EdgeCostLayout& layout) {
    has_uniform_costs = false;
    for (const EdgeCostLayout::Move& move : layout.get_moves()) {
      if (!W::kExtent.contains(cell - move.offset)) continue;
      auto* lanes = reinterpret_cast<W::Lane*>(get_windows());
      lanes[move.cost_offset + W::kExtent.to_index(cell)] = W::kInfinity;
      if (move.transposed_cost_offset != 0)
        lanes[move.transposed_cost_offset +
              W::kExtent.to_index({cell.plane, cell.column, cell.row})] = W::kInfinity;
    }
  }
};

/// One EdgeCostScratch with `window_count` edge-cost windows for each thread.
template <class W>
class EdgeCostScratchPool {
 public:
  EdgeCostScratchPool(std::size_t window_count, int thread_count, Buffer& storage)
      : bytes_per_thread_(sizeof(EdgeCostScratch<W>) + window_count * sizeof(W)),
        bytes_(storage.ensure_capacity<std::byte>(bytes_per_thread_ * thread_count)) {
    for (int thread = 0; thread < thread_count; ++thread) {
      EdgeCostScratch<W>& scratch = get_scratch(thread);
      for (W* margin : {&scratch.margin_before, &scratch.costs, &scratch.per_move_costs,
                        &scratch.region_ids, &scratch.margin_after})
        margin->fill(0);
      for (std::size_t window = 0; window < window_count; ++window)
        scratch.get_windows()[window].fill(W::kInfinity);
      scratch.has_uniform_costs = false;
    }
  }

  EdgeCostScratch<W>& get_scratch(int thread) const {
    return *reinterpret_cast<EdgeCostScratch<W>*>(bytes_ + thread * bytes_per_thread_);
  }

 private:
  std::size_t bytes_per_thread_;
  std::byte* bytes_;
};

}  // namespace brushfire::detail::HWY_NAMESPACE::in_place
HWY_AFTER_NAMESPACE();
#endif
