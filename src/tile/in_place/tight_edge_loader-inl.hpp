// Expands a TightEdgeMask into edge-cost windows, so that the (min, +) sweeps propagate the minimum
// source rank along tight edges.
#if defined(BRUSHFIRE_TILE_IN_PLACE_TIGHT_EDGE_LOADER_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef BRUSHFIRE_TILE_IN_PLACE_TIGHT_EDGE_LOADER_INL
#undef BRUSHFIRE_TILE_IN_PLACE_TIGHT_EDGE_LOADER_INL
#else
#define BRUSHFIRE_TILE_IN_PLACE_TIGHT_EDGE_LOADER_INL
#endif

#include <hwy/highway.h>

#include <cstddef>
#include <cstdint>

#include "base/widen-inl.hpp"
#include "engine/label_problem.hpp"
#include "tile/in_place/edge_cost_scratch-inl.hpp"
#include "tile/in_place/sweep_taps.hpp"
#include "tile/in_place/window-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace brushfire::detail::HWY_NAMESPACE::in_place {

/// The WindowCostLoader for labels: a tight edge costs 0, and every other edge is closed.
template <class W>
class TightEdgeLoader {
 public:
  explicit TightEdgeLoader(const LabelProblem& problem)
      : problem_(problem),
        tiling_(problem.grid),
        layout_(problem.grid, problem.reverse, CostSharing::none, W::kExtent) {}

  const EdgeCostLayout& get_largest_layout() const { return layout_; }
  void prefetch(const Point& corner) const { tiling_.prefetch(corner, problem_.tight.bits, 1); }

  const EdgeCostLayout& load(const Point& corner, EdgeCostScratch<W>& scratch,
                             bool /*with_transposed*/) const {
    const std::uint8_t* loaded = nullptr;
    for (const EdgeCostLayout::CostWindow& cost_window : layout_.get_cost_windows()) {
      if (loaded != problem_.tight.get_layer(cost_window.move_index)) {
        loaded = problem_.tight.get_layer(cost_window.move_index);
        tiling_.for_each_vector(
            corner, loaded, 0, [&](const std::uint8_t* bits, std::ptrdiff_t i) HWY_ATTR {
              hn::Store(load_widened(kTag, bits), kTag, scratch.costs.lanes + i);
            });
        scratch.costs.transpose_to(scratch.per_move_costs);
      }
      expand_tight_bits(scratch.costs, cost_window.move_index,
                        scratch.get_windows()[cost_window.window]);
      if (cost_window.transposed_window != 0)
        expand_tight_bits(scratch.per_move_costs, cost_window.move_index,
                          scratch.get_windows()[cost_window.transposed_window]);
    }
    return layout_;
  }

 private:
  static constexpr typename W::Tag kTag{};

  // Sets each lane of `edge_costs` to 0 if the bit of `move` is set in `bits`, else to kInfinity.
  static void expand_tight_bits(const W& bits, std::size_t move, W& edge_costs) {
    for (std::ptrdiff_t i = 0; i < W::kCellCount; i += W::kLaneCount) {
      const auto is_tight =
          hn::TestBit(hn::Load(kTag, bits.lanes + i), hn::Set(kTag, 1U << (move % 8)));
      hn::Store(hn::IfThenZeroElse(is_tight, hn::Set(kTag, W::kInfinity)), kTag,
                edge_costs.lanes + i);
    }
  }

  const LabelProblem& problem_;
  Tiling<W> tiling_;
  EdgeCostLayout layout_;
};

}  // namespace brushfire::detail::HWY_NAMESPACE::in_place
HWY_AFTER_NAMESPACE();
#endif
