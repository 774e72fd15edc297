// Builds a shortest-path forest by multi-source BFS over the tight edges, those with distance[tail]
// + weight = distance[head]. O(V + E) after sorting the roots.
//
// Invariant: ranks are propagated in ascending order, so the first rank that a node receives is its
// minimum.
#include "queue/graph/forest.hpp"

#include <algorithm>

#include "base/array_reader.hpp"
#include "base/sort.hpp"
#include "engine/tight_edge_rule.hpp"
#include "queue/graph/edge_scan.hpp"

namespace brushfire::detail {
namespace {

template <class Dist>
struct TightEdgeSpace {
  const ForestProblem& problem;
  const EdgeScan<Dist>& edge_scan;
  TreeEntry* forest_entries;
  ProgressReporter& reporter;

  void report_expanded(std::size_t count) const { reporter.advance(count); }

  template <class Push>
  void expand_batch(std::span<const QueueEntry<Dist>> batch, Push&& push) const {
    const Dist* distances = problem.distances.as<Dist>();
    const std::int32_t rank = forest_entries[batch[0].vertex].rank;
    const CandidateEdges<Dist> candidate_edges = edge_scan(batch);
    for (std::size_t i = 0; i < candidate_edges.count; ++i)
      __builtin_prefetch(forest_entries + candidate_edges.heads[i]);
    for (std::size_t i = 0; i < candidate_edges.count; ++i) {
      const VertexIndex head = candidate_edges.heads[i];
      if (forest_entries[head].rank != kNoRank || distances[head] == kUnreached<Dist> ||
          !is_tight_candidate(distances, head, candidate_edges.distances[i], problem.lower_bounds))
        continue;
      forest_entries[head] = {rank, candidate_edges.tails[i]};
      push(QueueEntry<Dist>{distances[head], head}, true, false);
    }
  }
};

}  // namespace

void build_shortest_path_forest(const ForestProblem& problem, TreeEntry* forest_entries,
                                ExecutionContext& context) {
  auto& scratch = context.scratch.get_or_create<QueueScratch>();
  std::fill_n(forest_entries, problem.graph.get_vertex_count(), TreeEntry{});
  sort_cancellably(problem.roots);
  // Every root keeps its own rank, so no tree of another root passes through it.
  const auto duplicates = std::ranges::remove_if(problem.roots, [&](const Root& root) {
    if (forest_entries[root.vertex].rank != kNoRank) return true;
    forest_entries[root.vertex].rank = root.rank;
    return false;
  });
  const std::span<const Root> roots(problem.roots.begin(), duplicates.begin());
  dispatch_distance_type(problem.distances.dtype, [&]<class Dist>(Dist) {
    const Dist* distances = problem.distances.as<Dist>();
    const EdgeScan<Dist> edge_scan(problem.graph, problem.reverse, distances, true,
                                   scratch.candidates);
    TightEdgeSpace<Dist> space = {problem, edge_scan, forest_entries, context.reporter};
    TwoLevelQueue<QueueEntry<Dist>, std::int32_t, true> queue(
        std::get<QueueStorage<Dist>>(scratch.entry_storage).levels, 0);
    run_search_loop(space, queue, RootsByRank{roots}, [&](std::size_t position, auto push) {
      const VertexIndex root = roots[position].vertex;
      push(QueueEntry<Dist>{distances[root], root});
    });
  });
}

}  // namespace brushfire::detail
