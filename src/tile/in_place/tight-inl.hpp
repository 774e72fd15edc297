// Marks the tight edges, those with distance[tail] + cost == distance[head], which form the
// shortest-path subgraph.
//
// Every edge lies inside at least one window, so the bitwise OR over all windows is the complete
// mask. Takes O(move count * cell count / kLaneCount) vector operations.
#if defined(BRUSHFIRE_TILE_IN_PLACE_TIGHT_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef BRUSHFIRE_TILE_IN_PLACE_TIGHT_INL
#undef BRUSHFIRE_TILE_IN_PLACE_TIGHT_INL
#else
#define BRUSHFIRE_TILE_IN_PLACE_TIGHT_INL
#endif

#include <hwy/highway.h>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstring>

#include "base/parallel.hpp"
#include "engine/label_problem.hpp"
#include "engine/tight_edge_rule-inl.hpp"
#include "tile/in_place/edge_cost_scratch-inl.hpp"
#include "tile/in_place/edge_costs-inl.hpp"
#include "tile/in_place/sweep_taps.hpp"
#include "tile/in_place/window-inl.hpp"
#include "tile/tile_scratch.hpp"

HWY_BEFORE_NAMESPACE();
namespace brushfire::detail::HWY_NAMESPACE::in_place {

template <class W, class Dist>
class TightEdgeMarker {
 public:
  TightEdgeMarker(const TightEdgeProblem& problem, const TightEdgeMask& tight,
                  ExecutionContext& context)
      : tight_(tight),
        tiling_(problem.grid),
        values_(ValueArray<W, Dist>::from_distances(problem.distances, problem.min_start)),
        edge_costs_(problem.grid, problem.reverse),
        scratch_pool_(edge_costs_.get_largest_layout().window_count, context.thread_count,
                      context.scratch.get_or_create<TileScratch>().edge_costs) {}

  /// Sets the bits of the tight edges inside the window of `tile`.
  void mark_window(const Point& tile, int thread) const {
    const Point corner = tiling_.get_corner(tile);
    W padded[3];  // Shifted loads may read padded[0] or padded[2]; those lanes are masked.
    Lane* lanes = padded[1].lanes;
    auto minimum = hn::Set(kTag, W::kInfinity);
    tiling_.for_each_vector(corner, static_cast<const Dist*>(values_.array), values_.unreached,
                            [&](const Dist* cells, std::ptrdiff_t i) HWY_ATTR {
                              const auto vector = values_.load(cells);
                              minimum = hn::Min(minimum, vector);
                              hn::Store(vector, kTag, lanes + i);
                            });
    if (hn::AllTrue(kTag, hn::Eq(minimum, hn::Set(kTag, W::kInfinity)))) return;

    EdgeCostScratch<W>& scratch = scratch_pool_.get_scratch(thread);
    const auto moves = edge_costs_.load(corner, scratch, false).get_moves();
    for (auto move = moves.begin(); move != moves.end();) {
      std::uint8_t* layer = tight_.get_layer(move->move_index);
      alignas(64) hwy::MakeUnsigned<Lane> flags[W::kCellCount] = {};
      for (; move != moves.end() && tight_.get_layer(move->move_index) == layer; ++move)
        mark_move(*move, lanes, scratch.get_windows()->lanes + move->cost_offset, flags);
      tiling_.for_each_vector(corner, layer, 0, [&](std::uint8_t* bits, std::ptrdiff_t i) HWY_ATTR {
        const hn::Rebind<std::uint8_t, typename W::Tag> byte_tag;
        const auto is_infinite = hn::RebindMask(
            kUnsignedTag, hn::Eq(hn::Load(kTag, lanes + i), hn::Set(kTag, W::kInfinity)));
        const auto tight_bits = hn::TruncateTo(
            byte_tag, hn::IfThenZeroElse(is_infinite, hn::Load(kUnsignedTag, flags + i)));
        hn::StoreU(hn::Or(tight_bits, hn::LoadU(byte_tag, bits)), byte_tag, bits);
      });
    }
  }

 private:
  using Lane = W::Lane;
  static constexpr typename W::Tag kTag{};
  static constexpr hn::RebindToUnsigned<typename W::Tag> kUnsignedTag{};

  static void mark_move(const EdgeCostLayout::Move& move, const Lane* lanes, const Lane* edge_costs,
                        hwy::MakeUnsigned<Lane>* flags) {
    // The range, on one axis, of the heads whose tails are inside the window.
    const auto begin = [](std::int64_t offset) { return std::max<std::int64_t>(offset, 0); };
    const auto end = [](std::int64_t offset, std::int64_t size) {
      return std::min(size + offset, size);
    };
    const Point& offset = move.offset;
    const Lane* tails = lanes - W::kExtent.to_index(offset);
    for (std::ptrdiff_t column = 0; column < W::kSide; column += W::kLaneCount) {
      const auto get_lanes_before = [&](std::int64_t end_column) HWY_ATTR {
        return hn::FirstN(kUnsignedTag,
                          std::clamp<std::int64_t>(end_column - column, 0, W::kLaneCount));
      };
      const auto bit =
          hn::IfThenElseZero(hn::AndNot(get_lanes_before(begin(offset.column)),
                                        get_lanes_before(end(offset.column, W::kSide))),
                             hn::Set(kUnsignedTag, 1U << (move.move_index % 8)));
      for (Point cell = {begin(offset.plane), 0, column}; cell.plane < end(offset.plane, W::kDepth);
           ++cell.plane) {
        for (cell.row = begin(offset.row); cell.row < end(offset.row, W::kSide); ++cell.row) {
          const std::ptrdiff_t i = W::kExtent.to_index(cell);
          const auto is_tight =
              hn::RebindMask(kUnsignedTag, find_tight_lanes(hn::LoadU(kTag, tails + i),
                                                            hn::LoadU(kTag, edge_costs + i),
                                                            hn::Load(kTag, lanes + i)));
          hn::Store(hn::Or(hn::Load(kUnsignedTag, flags + i), hn::IfThenElseZero(is_tight, bit)),
                    kUnsignedTag, flags + i);
        }
      }
    }
  }

  const TightEdgeMask& tight_;
  Tiling<W> tiling_;
  ValueArray<W, Dist> values_;
  EdgeCostLoader<W> edge_costs_;
  EdgeCostScratchPool<W> scratch_pool_;
};

inline void mark_all_windows(const TightEdgeProblem& problem, const TightEdgeMask& tight,
                             ExecutionContext& context) {
  const std::size_t byte_count =
      TightEdgeMask::get_layer_count(problem.grid.stencil.moves.size()) * tight.layer_size;
  parallel_for(byte_count, std::size_t{1} << 22, context.thread_count,
               [&](std::size_t begin, std::size_t end, int) {
                 std::memset(tight.bits + begin, 0, end - begin);
               });
  dispatch_window(problem.grid.extent, problem.distances.dtype, [&]<class W, class Dist>(W*, Dist) {
    const TightEdgeMarker<W, Dist> marker(problem, tight, context);
    const Extent tiles(Tiling<W>(problem.grid).get_tile_counts());
    const std::size_t slab_count =
        W::kAxisCount == 2 ? tiles.get_row_count() : tiles.get_plane_count();
    const std::size_t slab_size = tiles.get_cell_count() / slab_count;
    // Slabs (rows or planes of tiles) less than three apart may overlap, so each of three phases
    // processes every third slab in parallel.
    for (const std::size_t phase : {0, 1, 2}) {
      parallel_for((slab_count + 2 - phase) / 3, 1, context.thread_count,
                   [&](std::size_t slab_group, std::size_t, int thread) {
                     for (std::size_t tile = 0; tile < slab_size; ++tile) {
                       marker.mark_window(tiles.to_point(static_cast<VertexIndex>(
                                              (3 * slab_group + phase) * slab_size + tile)),
                                          thread);
                       if (thread == 0) context.reporter.poll(W::kCellCount);
                     }
                   });
    }
  });
}

}  // namespace brushfire::detail::HWY_NAMESPACE::in_place
HWY_AFTER_NAMESPACE();
#endif
