// The inputs of the two passes that follow a grid search: marking the tight edges, and propagating
// source ranks over them.
#pragma once

#include <algorithm>
#include <span>

#include "engine/engine.hpp"

namespace brushfire::detail {

/// Bit k % 8 of layer k / 8 is set at cell v if the edge into v by move k is tight. No edge into a
/// root is set. Each layer has compute_padding() zeros before and after it.
struct TightEdgeMask {
  std::uint8_t* bits = nullptr;
  std::size_t layer_size = 0;
  /// The tight extra edges, in two orders.
  std::span<const ExtraEdge> extra_edges_by_head{};
  std::span<const ExtraEdge> extra_edges_by_tail{};

  std::span<const ExtraEdge> get_extra_edges_from(VertexIndex tail) const {
    const auto first = std::ranges::lower_bound(extra_edges_by_tail, tail, {}, &ExtraEdge::tail);
    return {first, std::find_if(first, extra_edges_by_tail.end(),
                                [&](const ExtraEdge& edge) { return edge.tail != tail; })};
  }

  static std::size_t get_layer_count(std::size_t move_count) { return (move_count + 7) / 8; }
  std::uint8_t* get_layer(std::size_t move_index) const {
    return bits + move_index / 8 * layer_size;
  }
};

struct TightEdgeProblem {
  const GridData& grid;
  bool reverse;
  DistanceArray distances;  ///< Final.
  Number min_start;
  ValueRange range;
  const double* lower_bounds;
};

/// Sets the bits of the stencil edges, including those into roots.
using TightEdgeEngine = Engine<TightEdgeProblem, const TightEdgeMask>;

struct Root {
  std::int32_t rank;
  VertexIndex vertex;

  friend auto operator<=>(const Root&, const Root&) = default;
};

inline constexpr std::int32_t kNoRank = -1;

struct LabelProblem {
  const GridData& grid;
  bool reverse;
  DistanceArray distances;  ///< Final.
  double min_start;
  TightEdgeMask tight;
  std::span<Root> roots;  ///< An unordered set, which an engine may sort.
  std::int32_t max_rank;
};

/// A row-major array with compute_padding() elements before and after it.
struct LabelOutput {
  std::int32_t* ranks;
};

/// Gives each cell the lowest rank among the roots that reach it over tight edges, or kNoRank.
using LabelEngine = Engine<LabelProblem, const LabelOutput>;

}  // namespace brushfire::detail
