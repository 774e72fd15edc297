// Direction-optimizing BFS (Beamer et al. 2012) and 0-1 BFS on graphs, O(V + E). A visited bit per
// node replaces the comparison of distances.
//
// A top-down step scans the edges out of the frontier. If the frontier is a large fraction of the
// graph, a bottom-up step runs instead: each unvisited node scans its incoming edges until it finds
// a visited tail.
//
// Invariant: a level is closed under zero-cost edges before its other edges are followed, so the
// first visit of a node gives its final distance.
#include <algorithm>
#include <optional>
#include <span>
#include <utility>

#include "base/array_reader.hpp"
#include "base/bits.hpp"
#include "engine/cost_model.hpp"
#include "queue/graph/edge_scan.hpp"
#include "queue/queue_engines.hpp"

namespace brushfire::detail {
namespace {

enum class EdgeClass : std::uint8_t { all, zero_cost, nonzero_cost };

EdgeRanges get_edge_ranges(const Adjacency& edges, EdgeClass edge_class) {
  const auto* first_nonzero_edge = edges.first_nonzero_edge.as<EdgeIndex>();
  return {edge_class == EdgeClass::nonzero_cost ? first_nonzero_edge : edges.get_offsets(),
          edge_class == EdgeClass::zero_cost ? first_nonzero_edge : edges.get_offsets() + 1,
          edges.get_heads()};
}

// The visited nodes, as a bit set and as a list in visit order. The frontier is a suffix of the
// list.
class BfsTraversal {
 public:
  BfsTraversal(const GraphProblem& problem, QueueScratch& scratch, ProgressReporter& reporter)
      : problem_(problem),
        reporter_(reporter),
        edges_(problem.graph.get_adjacency(problem.reverse)),
        node_count_(problem.graph.get_vertex_count()),
        visited_(scratch.states.ensure_capacity<std::uint64_t>(node_count_ / 64 + 1)),
        visit_order_(scratch.candidates.ensure_capacity<VertexIndex>(
            node_count_ + 1 + get_max_candidate_count(problem.graph, edges_))) {
    std::fill_n(visited_, node_count_ / 64, 0);
    visited_[node_count_ / 64] = UINT64_MAX << (node_count_ % 64);
  }

  std::size_t get_visited_count() const { return visited_count_; }
  std::span<const VertexIndex> get_nodes_from(std::size_t first) const {
    return {visit_order_ + first, visit_order_ + visited_count_};
  }

  /// Marks `nodes` as visited, and appends the previously unvisited ones to the visit order.
  void mark_visited(std::span<const VertexIndex> nodes) {
    std::uint64_t* visited = visited_;
    VertexIndex* end = visit_order_ + visited_count_;
    for (const VertexIndex node : nodes) {
      const std::uint64_t word = visited[node / 64];
      visited[node / 64] = word | std::uint64_t{1} << (node % 64);
      *end = node;
      end += ~word >> (node % 64) & 1;
    }
    visited_count_ = end - visit_order_;
  }

  /// Visits the heads of the edges of `edge_class` out of the nodes at positions >= `first`.
  void expand_frontier(std::size_t first, EdgeClass edge_class) {
    const std::span<const VertexIndex> frontier = get_nodes_from(first);
    const EdgeRanges ranges = get_edge_ranges(edges_, edge_class);
    if (prefers_bottom_up(frontier, ranges)) {
      if (!std::exchange(has_requested_transpose_, true))
        transposed_edges_ = problem_.graph.get_adjacency_if_amortized(!problem_.reverse);
      if (transposed_edges_ != nullptr)
        return expand_bottom_up(get_edge_ranges(*transposed_edges_, edge_class));
    }
    for (std::size_t offset = 0; offset < frontier.size() && visited_count_ < node_count_;
         offset += kBatchSize) {
      const auto batch = frontier.subspan(offset, std::min(kBatchSize, frontier.size() - offset));
      VertexIndex* found = visit_order_ + visited_count_;
      mark_visited({found, list_unvisited_heads(ranges, batch, visited_, found)});
      reporter_.advance(batch.size());
    }
  }

 private:
  // Estimates the edge count of `frontier` from a sample. Only O(1) frontiers have (E + V) / 64
  // edges, which keeps the search linear.
  bool prefers_bottom_up(std::span<const VertexIndex> frontier, const EdgeRanges& ranges) const {
    const std::size_t min_edge_count = (problem_.graph.directed_edge_count + node_count_) / 64;
    if (frontier.size() * edges_.max_degree < min_edge_count) return false;
    const std::size_t stride = frontier.size() / 128 + 1;
    std::size_t edge_count = 0;
    for (std::size_t i = 0; i < frontier.size(); i += stride)
      edge_count += stride * (ranges.ends[frontier[i]] - ranges.begins[frontier[i]]);
    return edge_count >= min_edge_count &&
           edge_count + 2 * frontier.size() > 2 * (node_count_ - visited_count_);
  }

  // The 64 nodes of one word test their k-th edges together, which leaves few unpredictable
  // branches.
  void expand_bottom_up(const EdgeRanges& ranges) {
    const std::size_t first = visited_count_;
    const std::uint64_t* visited = visited_;
    for (std::size_t word = 0; word <= node_count_ / 64; ++word) {
      const EdgeIndex* begins = ranges.begins + word * 64;
      const EdgeIndex* ends = ranges.ends + word * 64;
      std::uint64_t found = 0;
      std::uint64_t pending = ~visited[word];
      for (std::size_t edge_offset = 0; pending != 0; ++edge_offset) {
        std::uint64_t has_more_edges = 0;
        for (const std::size_t bit : SetBits(pending)) {
          const std::size_t edge = begins[bit] + edge_offset;
          const VertexIndex tail = ranges.heads[edge];
          found |= (visited[tail / 64] >> (tail % 64) & std::uint64_t{edge < ends[bit]}) << bit;
          has_more_edges |= std::uint64_t{edge + 1 < ends[bit]} << bit;
        }
        pending = has_more_edges & ~found;
      }
      for (const std::size_t bit : SetBits(found))
        visit_order_[visited_count_++] = static_cast<VertexIndex>(word * 64 + bit);
    }
    // The new nodes are marked after the loop, so that it does not treat them as frontier nodes.
    for (const VertexIndex node : get_nodes_from(first))
      visited_[node / 64] |= std::uint64_t{1} << (node % 64);
    reporter_.advance(visited_count_ - first);
  }

  const GraphProblem& problem_;
  ProgressReporter& reporter_;
  const Adjacency& edges_;
  std::size_t node_count_;
  std::uint64_t* visited_;
  VertexIndex* visit_order_;
  std::size_t visited_count_ = 0;
  const Adjacency* transposed_edges_ = nullptr;
  bool has_requested_transpose_ = false;
};

std::optional<double> estimate_graph_bfs_ns(const DistanceProblem& problem) {
  const bool is_supported =
      problem.space.is_graph() && problem.space.edge_costs.are_zero_or_equal &&
      problem.source_set.has_uniform_start() && !problem.bounds && !problem.is_warm_start;
  return is_supported ? std::optional(cost_model::kFourMoveBfsNs) : std::nullopt;
}

RunStatus run_graph_bfs(const DistanceProblem& input, DistanceOutput& output,
                        const WorkBudget& /*budget*/, ExecutionContext& context) {
  const GraphProblem problem(input);
  output.initialize(problem, context);
  const bool has_zero_cost_edges = !problem.graph.edge_costs.are_equal;
  BfsTraversal traversal(problem, context.scratch.get_or_create<QueueScratch>(), context.reporter);
  traversal.mark_visited(problem.source_set.vertices);
  dispatch_distance_type(problem.dtype, [&]<class Dist>(Dist) {
    Dist* distances = output.array.as<Dist>();
    const auto edge_cost = static_cast<Sum<Dist>>(problem.graph.edge_costs.max_cost);
    Sum<Dist> level = problem.source_set.get_start(0).as<Dist>();
    for (std::size_t first = 0; first < traversal.get_visited_count();) {
      for (std::size_t head = first; has_zero_cost_edges && head < traversal.get_visited_count();)
        traversal.expand_frontier(std::exchange(head, traversal.get_visited_count()),
                                  EdgeClass::zero_cost);
      for (const VertexIndex node : traversal.get_nodes_from(first))
        distances[node] = static_cast<Dist>(level);
      level += edge_cost;
      if (level > problem.limit.as<Dist>()) return;
      traversal.expand_frontier(std::exchange(first, traversal.get_visited_count()),
                                has_zero_cost_edges ? EdgeClass::nonzero_cost : EdgeClass::all);
    }
  });
  return RunStatus::finished;
}

}  // namespace

const DistanceEngine kGraphBfsEngine = {
    "graph-bfs", {Method::bfs, Method::zero_one}, estimate_graph_bfs_ns, run_graph_bfs};

}  // namespace brushfire::detail
