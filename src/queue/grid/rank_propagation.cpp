// Nearest-source labels on a grid by multi-source BFS over the tight edges, those with
// distance[tail] + edge_cost = distance[head]. O(V * move_count) after sorting the roots.
//
// Invariant: ranks are propagated in ascending order, each to completion. Every cell that is
// reachable from a labeled cell is therefore labeled before the next rank starts, and the first
// label of a cell is its minimum rank.
#include <algorithm>

#include "base/sort.hpp"
#include "engine/cost_model.hpp"
#include "queue/queue_engines.hpp"
#include "queue/queue_scratch.hpp"

namespace brushfire::detail {
namespace {

// With kHasFourMoves, every move stores and pushes unconditionally, which avoids an unpredictable
// branch.
template <bool kHasFourMoves>
struct TightEdgeSpace {
  static constexpr std::size_t kFixedMoveCount = 4;
  struct Move {
    std::ptrdiff_t delta;
    const std::uint8_t* tight_bits;  ///< The layer of the mask, indexed by tail.
  };

  std::span<const Move, kHasFourMoves ? kFixedMoveCount : std::dynamic_extent> moves;
  const TightEdgeMask& tight;
  std::int32_t* ranks;
  ProgressReporter& reporter;
  const ExtraEdges& extra_edges;

  std::size_t get_max_push_count() const {
    return 2 * moves.size() + extra_edges.get_max_link_degree();
  }
  void report_expanded(std::size_t count) const { reporter.advance(count); }

  // Returns 1 if the edge is tight and its head has no rank. A move that never fits in the grid has
  // delta 0, so its head is `vertex`, which has a rank.
  unsigned should_label(VertexIndex vertex, std::size_t move) const {
    const auto is_unlabeled = static_cast<unsigned>(ranks[vertex + moves[move].delta]) >> 31;
    return (moves[move].tight_bits[vertex] >> move % 8) & is_unlabeled;
  }

  template <class Push>
  void expand(VertexIndex vertex, std::int32_t rank, Push&& push) const {
    const auto label_if = [&](std::ptrdiff_t head, unsigned needs_label) {
      ranks[head] += static_cast<std::int32_t>(needs_label) * (rank - kNoRank);
      push(static_cast<VertexIndex>(head), needs_label, 0);
    };
    for (std::size_t move = 0; move < moves.size(); ++move) {
      const unsigned needs_label = should_label(vertex, move);
      if (kHasFourMoves || needs_label != 0) label_if(vertex + moves[move].delta, needs_label);
    }
    if (!extra_edges.is_endpoint(vertex)) return;
    for (const ExtraEdge& extra_edge : tight.get_extra_edges_from(vertex))
      label_if(extra_edge.head, ranks[extra_edge.head] == kNoRank);
  }
};

template <bool kHasFourMoves>
void run_propagation(const LabelProblem& problem, std::int32_t* ranks, ExecutionContext& context) {
  auto& scratch = context.scratch.get_or_create<QueueScratch>();
  using Space = TightEdgeSpace<kHasFourMoves>;
  const std::vector<StencilMove>& stencil = problem.grid.stencil.moves;
  std::array<typename Space::Move, kHasFourMoves ? Space::kFixedMoveCount : kMaxMoveCount> moves;
  for (std::size_t move = 0; move < stencil.size(); ++move) {
    const std::ptrdiff_t delta = problem.reverse ? -stencil[move].delta : stencil[move].delta;
    moves[move] = {delta, problem.tight.get_layer(move) + delta};
  }
  Space space = {decltype(Space::moves)(moves.data(), stencil.size()), problem.tight, ranks,
                 context.reporter, problem.grid.extra_edges};
  TwoLevelQueue<VertexIndex, std::int32_t, true> queue(scratch.vertex_levels, 0);
  run_search_loop(space, queue, RootsByRank{problem.roots}, [&](std::size_t position, auto push) {
    const auto [rank, vertex] = problem.roots[position];
    if (ranks[vertex] != kNoRank) return;
    ranks[vertex] = rank;
    push(vertex);
  });
}

std::optional<double> estimate_propagation_ns(const LabelProblem& problem) {
  return cost_model::kRankPropagationFactor *
         cost_model::estimate_branchless_bfs_ns(problem.grid, false);
}

RunStatus propagate_source_ranks(const LabelProblem& problem, const LabelOutput& output,
                                 const WorkBudget& /*budget*/, ExecutionContext& context) {
  std::int32_t* ranks = output.ranks;
  if (!std::ranges::is_sorted(problem.roots)) sort_cancellably(problem.roots);
  const std::size_t padding = compute_padding(problem.grid);
  std::fill_n(ranks - padding, problem.grid.extent.get_cell_count() + 2 * padding, kNoRank);
  (problem.grid.stencil.moves.size() == TightEdgeSpace<true>::kFixedMoveCount
       ? run_propagation<true>
       : run_propagation<false>)(problem, ranks, context);
  return RunStatus::finished;
}

}  // namespace

const LabelEngine kRankPropagationEngine = {
    "two-level-queue", {Method::zero_one}, estimate_propagation_ns, propagate_source_ranks};

}  // namespace brushfire::detail
