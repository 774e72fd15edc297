// The per-element kernels that run before the tiles: edge masks, sources and roots. O(moves) per
// cell, or O(1) per source.
#pragma once

#include "cuda/kernels/relax_tiles.hpp"

namespace brushfire::detail::cuda {

/// Requires vertex < 2^32.
inline Point to_grid_point(std::size_t vertex, const Point& size) {
  const auto index = static_cast<unsigned>(vertex);
  const unsigned line = index / static_cast<unsigned>(size.column);
  const unsigned plane = line / static_cast<unsigned>(size.row);
  return {plane, line - plane * size.row, index - line * size.column};
}

/// Sets bit k of a cell if the search's edge into it by move k is open, or with distances, tight.
template <class Cost, class Dist, class Mask>
struct MarkEdges {
  using Parameters = MarkParameters<Cost>;

  static void run(const Parameters& parameters) {
    const GridView<Cost>& grid = parameters.grid;
    const auto* distances = static_cast<const Dist*>(parameters.distances);
    for_each_element(grid.cell_count, [&](std::ptrdiff_t vertex) {
      const Point point = to_grid_point(vertex, grid.size);
      const bool is_candidate =
          distances != nullptr ? distances[vertex] != kNoDistance<Dist> : grid.is_open(vertex);
      unsigned mask = 0;
      for (int k = 0; is_candidate && k < parameters.move_count; ++k) {
        const StencilMove& move = grid.moves[k];
        const Point other = parameters.reverse ? point + move.offset : point - move.offset;
        const std::ptrdiff_t neighbor =
            parameters.reverse ? vertex + move.delta : vertex - move.delta;
        const auto is_within = [](std::uint64_t value, std::uint64_t end) { return value < end; };
        if (!is_within(other.plane, grid.size.plane) || !is_within(other.row, grid.size.row) ||
            !is_within(other.column, grid.size.column) || !grid.is_open(neighbor))
          continue;
        // Edge costs are not negative.
        if (distances != nullptr && distances[neighbor] > distances[vertex]) continue;
        const std::ptrdiff_t tail = parameters.reverse ? vertex : neighbor;
        const Edge<Dist> edge = grid.template evaluate_edge<Dist>(
            k, parameters.reverse ? point : other, tail, tail + move.delta,
            [tail](const RequiredCell& cell) { return tail + cell.delta; });
        if (edge.is_open &&
            (distances == nullptr || is_tight_edge(distances, neighbor, vertex, edge.cost)))
          mask |= 1U << k;
      }
      static_cast<Mask*>(parameters.edge_masks)[vertex] = static_cast<Mask>(mask);
    });
  }
};

template <int kAxisCount>
void activate_tile_of(const Worklist& worklist, std::size_t vertex, unsigned key) {
  constexpr int kSide = get_tile_side(kAxisCount);
  const Point point = to_grid_point(vertex, worklist.grid_size);
  const Point& counts = worklist.tile_counts;
  activate_tile(
      worklist, 0,
      static_cast<unsigned>((point.plane / kSide * counts.row + point.row / kSide) * counts.column +
                            point.column / kSide),
      key);
}

/// Writes the start of each source within the limit, and activates its tile.
template <class Dist, int kAxisCount>
struct SeedSources {
  using Parameters = SeedParameters;

  static void run(const Parameters& parameters) {
    for_each_element(parameters.source_count, [&](std::size_t i) {
      const Dist start = parameters.starts[i * parameters.start_stride].as<Dist>();
      if (start > parameters.limit.as<Dist>()) return;
      atomic_store_min(static_cast<Dist*>(parameters.distances) + parameters.vertices[i], start);
      activate_tile_of<kAxisCount>(parameters.worklist, parameters.vertices[i],
                                   compute_key(start, parameters.min_start.as<Dist>()));
    });
  }
};

/// Writes the rank of each root, closes the edges into it, and activates its tile.
template <class Dist, class Mask, int kAxisCount>
struct SeedRoots {
  using Parameters = SeedParameters;

  static void run(const Parameters& parameters) {
    for_each_element(parameters.source_count, [&](std::size_t i) {
      const std::uint32_t vertex = parameters.vertices[i];
      const Dist distance = static_cast<const Dist*>(parameters.distances)[vertex];
      if (!is_root_distance(distance, parameters.starts[i * parameters.start_stride].as<Dist>()))
        return;
      atomic_min(parameters.ranks + vertex, static_cast<unsigned>(parameters.source_ranks != nullptr
                                                                      ? parameters.source_ranks[i]
                                                                      : i));
      static_cast<Mask*>(parameters.edge_masks)[vertex] = 0;
      activate_tile_of<kAxisCount>(parameters.worklist, vertex, 0);
    });
  }
};

}  // namespace brushfire::detail::cuda
