// Nearest sources and parents on graphs.
#pragma once

#include <span>

#include "engine/label_problem.hpp"

namespace brushfire::detail {

struct ForestProblem {
  const GraphData& graph;
  bool reverse;
  DistanceArray distances;  ///< Final.
  const double* lower_bounds;
  std::span<Root> roots;  ///< An unordered set, which is overwritten.
};

struct TreeEntry {
  static constexpr VertexIndex kNone = UINT32_MAX;

  std::int32_t rank = kNoRank;
  VertexIndex parent = kNone;
};

/// Runs a BFS over the tight edges from the roots of each rank, lowest rank first. The forest
/// depends only on the distances, and not on the engine that computed them. O(V + E).
void build_shortest_path_forest(const ForestProblem& problem, TreeEntry* entries,
                                ExecutionContext& context);

}  // namespace brushfire::detail
