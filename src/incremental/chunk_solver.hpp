// Solves one chunk of a grid that is searched by domain decomposition, as brushfire.dask does.
#pragma once

#include <cstdint>
#include <optional>
#include <span>

#include "brushfire/search.hpp"

namespace brushfire {

class ChunkSolver {
 public:
  /// Flat indices, and a non-negative source rank for each.
  struct RankedVertices {
    std::span<const std::uint32_t> vertices;
    std::span<const std::int32_t> ranks;
  };

  ChunkSolver(Grid grid, std::optional<Number> limit, bool reverse);

  /// Returns the distances from the sources `vertices`, as int64 or double like `starts`.
  /// `vertices`
  /// must include every source of earlier calls, with a start that has not increased, because the
  /// search resumes from the previous distances.
  View update_distances(std::span<const std::uint32_t> vertices, const View& starts);

  /// Returns for each cell the lowest rank that reaches it over tight edges, or -1. No rank
  /// propagates into `roots`. Ranks do propagate into `boundary_entries`, which represent roots
  /// outside the chunk.
  Array compute_ranks(const RankedVertices& roots, const RankedVertices& boundary_entries);

  /// Returns the maximum edge cost of `grid`.
  static Number get_max_edge_cost(const Grid& grid);
  /// Returns the distance type of a search of the entire grid, for integer edge costs and starts.
  static DType choose_integer_type(const Shape& grid_shape, double max_edge_cost, Number min_start,
                                   Number max_start);

 private:
  Grid grid_;
  SearchOptions options_;
  AnyField field_;
};

}  // namespace brushfire
