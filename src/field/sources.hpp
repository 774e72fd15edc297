// Validates the arguments `sources`, `labels` and `start`, and converts them to a SourceSet.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "brushfire/search.hpp"
#include "engine/problem.hpp"

namespace brushfire::detail {

/// Maps source ranks back to labels. A label is stored as a key: an int64 with the same order.
struct Labels {
  std::optional<DType> dtype;  ///< Empty if the search had no labels.
  std::int64_t lowest_key = 0;
  /// The key of each rank, or empty if the key of a rank is `lowest_key + rank`.
  std::vector<std::int64_t> sparse_keys;
  std::vector<std::int64_t> source_keys;  ///< Scratch memory: the key of each source.

  template <class Label>
  static std::int64_t to_key(Label label) {
    return static_cast<std::int64_t>(std::is_same_v<Label, std::uint64_t> ? label ^ INT64_MIN
                                                                          : label);
  }
  template <class Label>
  static Label from_key(std::int64_t key) {
    return static_cast<Label>(std::is_same_v<Label, std::uint64_t> ? key ^ INT64_MIN : key);
  }
  template <class Label>
  Label get_label(std::int32_t rank) const {
    return from_key<Label>(sparse_keys.empty() ? lowest_key + rank : sparse_keys[rank]);
  }
};

/// Returns the flat indices of `cells`, walls included.
std::vector<VertexIndex> collect_vertices(const SpaceData& space, const Sources& cells);

/// Returns the flat indices of `cells`. `on_wall` selects whether a wall is skipped or is an error.
std::vector<VertexIndex> collect_open_vertices(const SpaceData& space, const Sources& cells,
                                               OnWall on_wall = OnWall::error);

/// Sets the start of each source to its lower bound, which may be infinite.
void start_at_lower_bounds(const double* lower_bounds, SourceSet& source_set);

/// Fills `labels` and the vertices, ranks and starts of `source_set`, including sources on walls.
/// Returns whether the starts have an integer type.
bool list_sources(const SpaceData& space, const Sources& sources, const SearchOptions& options,
                  Buffer& staging, SourceSet& source_set, Labels& labels);

/// Returns whether each vertex is a wall, for a grid whose cells are not in host memory.
using WallFinder = std::function<std::vector<bool>(std::span<const VertexIndex>)>;

/// Calls list_sources, applies `options.on_wall`, validates the starts, and completes `source_set`.
/// Returns whether the starts have an integer type.
bool collect_sources(const SpaceData& space, const Sources& sources, const SearchOptions& options,
                     Buffer& staging, SourceSet& source_set, Labels& labels,
                     const WallFinder& find_walls = {});

}  // namespace brushfire::detail
