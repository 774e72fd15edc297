// An edge (u, v) is tight if it lies on a shortest path: distance[u] + edge_cost == distance[v].
// Nearest sources and parents are derived from the tight edges, so they do not depend on the
// engine.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "field/search_scratch.hpp"

namespace brushfire::detail {

/// The bits of one move in a TightEdgeMask.
struct TightMoveBits {
  TightMoveBits(const TightEdgeMask& tight, std::size_t move)
      : layer(tight.get_layer(move)), bit(static_cast<std::uint8_t>(1U << (move % 8))) {}

  /// Returns whether the edge into `head` is tight. `head` may lie in the padding.
  bool contains(std::ptrdiff_t head) const { return (layer[head] & bit) != 0; }
  void insert_if(bool is_tight, std::size_t head) const { layer[head] |= is_tight ? bit : 0; }

  std::uint8_t* layer;
  std::uint8_t bit;
};

/// Replaces `roots` by the sources whose distance equals their start.
void find_roots(const SourceSet& source_set, const DistanceArray& distances,
                std::vector<Root>& roots);

/// Marks the tight edges, except those into `scratch.roots`. The result points into `scratch`.
TightEdgeMask mark_tight_edges(const TightEdgeProblem& problem, SearchScratch& scratch,
                               ExecutionContext& context);

}  // namespace brushfire::detail
