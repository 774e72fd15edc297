#include "tile/tile_scratch.hpp"

#include <bit>
#include <cstddef>
#include <cstdint>

#include "tile/tile_engines.hpp"
#include "tile/tile_geometry.hpp"

namespace brushfire::detail {

// The sizes are upper bounds; each engine still requests its exact capacity.
void reserve_tile_scratch(const GridData& grid, EngineScratch& engine_scratch) {
  auto& scratch = engine_scratch.get_or_create<TileScratch>();
  constexpr std::size_t kPackedTileBytes = 2 * kPackedTileSide * (kPackedTileSide + 4);
  constexpr std::size_t kStateBytes = 16;
  constexpr std::size_t kEdgeCostBytes = std::size_t{256} << 10;
  const Point& size = grid.extent.size();
  if (grid.stencil.is_subset_of_4_connected() && size.plane == 1)
    scratch.tiles.ensure_capacity<std::byte>(
        kPackedTileBytes *
        Extent(count_tiles(size, {1, kPackedTileSide, kPackedTileSide})).get_cell_count());
  const Point max_tile_counts =
      count_tiles(size, size.plane == 1 ? Point{1, 14, 14} : Point{7, 7, 7});
  const auto round_up = [](std::uint64_t count) { return std::bit_ceil(count); };
  scratch.states.ensure_capacity<std::byte>(kStateBytes * Extent(max_tile_counts).get_cell_count());
  scratch.queue.ensure_capacity<std::uint64_t>(2 * round_up(max_tile_counts.plane) *
                                                   round_up(max_tile_counts.row) *
                                                   round_up(max_tile_counts.column) +
                                               2);
  scratch.edge_costs.ensure_capacity<std::byte>(kEdgeCostBytes);
}

}  // namespace brushfire::detail
