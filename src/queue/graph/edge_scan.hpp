// SIMD filtering (gather, compare, stream compaction) of the CSR edges out of a batch of nodes, in
// time linear in their count.
//
// The degree of a node is usually below the vector width and is unpredictable. The edges of a whole
// batch are therefore concatenated first, and then compared with their heads in one loop whose
// cache misses overlap. The caller relaxes the few remaining edges with scalar code.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>

#include "graph/graph_data.hpp"
#include "queue/queue_scratch.hpp"

namespace brushfire::detail {

template <class Dist>
struct CandidateEdges {
  Dist* distances;  ///< Tail distance plus weight; int64 sums saturate.
  VertexIndex* heads;
  VertexIndex* tails;  ///< Null without `finds_ties`.
  std::size_t count = 0;
  std::size_t scanned_edge_count = 0;
};

/// Returns an upper bound on the edges out of one batch, plus padding for vector stores.
inline std::size_t get_max_candidate_count(const GraphData& graph, const Adjacency& edges) {
  return std::min(kBatchSize * edges.max_degree, graph.directed_edge_count) +
         2 * Adjacency::kPadding;
}

template <class Dist>
class EdgeScan {
 public:
  /// With `finds_ties`, an edge whose candidate distance equals the distance of its head is listed
  /// too, and `tails` is filled.
  EdgeScan(const GraphData& graph, bool reverse, const Dist* distances, bool finds_ties,
           Buffer& storage);

  /// Returns the edges out of `batch` that lower the distance of their heads. Skips stale entries.
  /// The result is valid until the next call.
  CandidateEdges<Dist> operator()(std::span<const QueueEntry<Dist>> batch) const {
    CandidateEdges<Dist> candidate_edges = buffers_;
    kernel_(edges_, distances_, batch, candidate_edges);
    return candidate_edges;
  }

  using Kernel = void (*)(const Adjacency&, const Dist*, std::span<const QueueEntry<Dist>>,
                          CandidateEdges<Dist>&);

 private:
  const Adjacency& edges_;
  const Dist* distances_;
  Kernel kernel_;
  CandidateEdges<Dist> buffers_;
};

/// A subset of the edges of each node v: the indices from begins[v] to ends[v], exclusive.
struct EdgeRanges {
  const EdgeIndex* begins;
  const EdgeIndex* ends;
  const VertexIndex* heads;
};

/// Writes to `out` the heads of the edges out of `batch` whose bit in `visited` is clear,
/// duplicates included, and returns their count. Requires batch.size() <= kBatchSize.
std::size_t list_unvisited_heads(const EdgeRanges& ranges, std::span<const VertexIndex> batch,
                                 const std::uint64_t* visited, VertexIndex* out);

}  // namespace brushfire::detail
