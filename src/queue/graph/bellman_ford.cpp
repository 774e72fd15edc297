// The Bellman-Ford-Moore algorithm (FIFO label correcting) with negative-cycle detection by an
// amortized search of the parent graph, O(V * E).
//
// Invariant: parent[v] is the tail of the edge that last improved v, so every cycle of the parent
// graph has negative weight. If the sources reach a negative cycle, the parent graph eventually
// keeps a cycle. The O(V) search for one runs after every 4 * V improvements, which is O(1)
// amortized.
#include <algorithm>
#include <cmath>
#include <limits>
#include <string>
#include <utility>
#include <vector>

#include "base/array_reader.hpp"
#include "base/error.hpp"
#include "brushfire/errors.hpp"
#include "engine/cost_model.hpp"
#include "engine/incident_edges.hpp"
#include "queue/graph/edge_scan.hpp"
#include "queue/queue_engines.hpp"
#include "queue/relaxation.hpp"

namespace brushfire::detail {
namespace {

constexpr VertexIndex kNoNode = UINT32_MAX;

template <class Dist>
class BellmanFordRelaxer final : public Relaxer<Dist> {
 public:
  BellmanFordRelaxer(const GraphProblem& problem, Dist* distances, QueueScratch& scratch)
      : problem_(problem),
        node_count_(problem.graph.get_vertex_count()),
        distances_(distances),
        edge_scan_(problem.graph, problem.reverse, distances_, true, scratch.candidates),
        improvements_(scratch.states.ensure_capacity<Improvement<Dist>>(
            get_max_candidate_count(problem.graph, problem.graph.get_adjacency(problem.reverse)))),
        parents_(scratch.parents.ensure_capacity<VertexIndex>(2 * node_count_)),
        filter_(problem),
        incident_edges_(problem.graph, problem.reverse) {
    std::fill_n(parents_, node_count_, kNoNode);
  }

  std::span<Improvement<Dist>> relax(std::span<const QueueEntry<Dist>> batch) override {
    const CandidateEdges<Dist> candidate_edges = edge_scan_(batch);
    Improvement<Dist>* improvements_end = improvements_;
    for (std::size_t i = 0; i < candidate_edges.count; ++i) {
      const VertexIndex head = candidate_edges.heads[i];
      const Dist distance = candidate_edges.distances[i];
      if (!(distance < distances_[head]) || !filter_.accepts(head, distance) ||
          is_rounding_error(candidate_edges.tails[i], head, distance))
        continue;
      distances_[head] = distance;
      parents_[head] = candidate_edges.tails[i];
      *improvements_end++ = {{distance, head}, false};
      if (distance < kMinDistance) [[unlikely]]
        throw_underflow(head);
    }
    unchecked_improvement_count_ += improvements_end - improvements_;
    if (unchecked_improvement_count_ > 4 * node_count_) check_parent_cycles();
    return {improvements_, improvements_end};
  }

  double choose_bucket_width() const override { return 0; }

  void check_parent_cycles() {
    unchecked_improvement_count_ = 0;
    VertexIndex* traversal_ids = parents_ + node_count_;
    std::fill_n(traversal_ids, node_count_, kNoNode);
    for (VertexIndex start_node = 0; start_node < node_count_; ++start_node) {
      VertexIndex node = start_node;
      for (; node != kNoNode && traversal_ids[node] == kNoNode; node = parents_[node])
        traversal_ids[node] = start_node;
      if (node != kNoNode && traversal_ids[node] == start_node)
        throw_negative_cycle(get_ancestor_path(parents_[node], node));
    }
  }

 private:
  // kMinDistance plus one weight cannot wrap an int32. Sums of the wider types saturate below it.
  static constexpr Dist kMinDistance = std::is_same_v<Dist, std::int32_t> ? INT32_MIN / 2
                                       : std::is_same_v<Dist, std::int64_t>
                                           ? INT64_MIN + 1
                                           : std::numeric_limits<Dist>::lowest();

  [[noreturn]] void throw_underflow(VertexIndex node) {
    check_parent_cycles();
    throw_error(ErrorCode::overflow, "the distance at {} does not fit {}; scale the weights down",
                problem_.graph.describe_vertex(node), get_dtype<Dist>());
  }

  // Returns the path in the parent graph from `ancestor` to `node`, or an empty path if there is
  // none.
  std::vector<VertexIndex> get_ancestor_path(VertexIndex node, VertexIndex ancestor) {
    std::vector<VertexIndex> path = {node};
    for (; path.back() != ancestor; path.push_back(parents_[path.back()])) {
      if (parents_[path.back()] == kNoNode) return {};
      if (path.size() > node_count_) check_parent_cycles();
    }
    std::ranges::reverse(path);
    return path;
  }

  // Returns the sum of the weights of `cycle` and the sum of their absolute values.
  std::pair<long double, long double> sum_cycle_weights(const std::vector<VertexIndex>& cycle) {
    long double sum = 0;
    long double absolute_sum = 0;
    for (std::size_t i = 0; i < cycle.size(); ++i) {
      const auto edge_cost = static_cast<long double>(
          incident_edges_.find_min_edge_cost(cycle[i], cycle[(i + 1) % cycle.size()]));
      sum += edge_cost;
      absolute_sum += std::abs(edge_cost);
    }
    return {sum, absolute_sum};
  }

  // Returns whether the edge improves `head` only by the rounding error of a zero-weight cycle,
  // such as 0.1, 0.2, -0.3. Throws NegativeCycle if a small improvement closes a negative cycle.
  bool is_rounding_error(VertexIndex tail, VertexIndex head, Dist distance) {
    if constexpr (std::is_floating_point_v<Dist>) {
      max_magnitude_ = std::max(max_magnitude_, std::abs(distance));
      if (distances_[head] - distance > max_magnitude_ * 0x1p-40) [[likely]]
        return false;
      const std::vector<VertexIndex> cycle = get_ancestor_path(tail, head);
      if (cycle.empty()) return false;
      const auto [sum, absolute_sum] = sum_cycle_weights(cycle);
      if (sum >= -absolute_sum * 0x1p-44) return true;
      throw_negative_cycle(cycle);
    }
    return false;
  }

  [[noreturn]] void throw_negative_cycle(std::vector<VertexIndex> cycle) {
    const long double sum = std::get<0>(sum_cycle_weights(cycle));
    if (problem_.reverse) std::ranges::reverse(cycle);
    std::ranges::rotate(cycle, std::ranges::min_element(cycle));
    constexpr std::size_t kMaxListedNodeCount = 12;
    std::string node_list;
    for (std::size_t i = 0; i < std::min(cycle.size(), kMaxListedNodeCount); ++i)
      node_list += problem_.graph.ids.text(cycle[i]) + " -> ";
    throw NegativeCycle(
        make_error_info(
            ErrorCode::negative_cycle,
            "the sources reach a cycle of weight {}, so no shortest path exists: {}{}{}",
            static_cast<double>(sum), node_list,
            cycle.size() > kMaxListedNodeCount ? "... -> " : "", problem_.graph.ids.text(cycle[0])),
        {cycle.begin(), cycle.end()});
  }

  const GraphProblem& problem_;
  std::size_t node_count_;
  Dist* distances_;
  EdgeScan<Dist> edge_scan_;
  Improvement<Dist>* improvements_;
  VertexIndex* parents_;
  DistanceFilter<Dist> filter_;
  IncidentEdges<Dist> incident_edges_;
  std::size_t unchecked_improvement_count_ = 0;
  double max_magnitude_ = 0;
};

std::optional<double> estimate_bellman_ford_ns(const DistanceProblem& problem) {
  if (problem.space.edge_costs.min_cost >= 0) return std::nullopt;
  return cost_model::kQueueNs;
}

RunStatus run_bellman_ford(const DistanceProblem& input, DistanceOutput& output,
                           const WorkBudget& /*budget*/, ExecutionContext& context) {
  const GraphProblem problem(input);
  output.initialize(problem, context);
  auto& scratch = context.scratch.get_or_create<QueueScratch>();
  dispatch_distance_type(problem.dtype, [&]<class Dist>(Dist) {
    BellmanFordRelaxer<Dist> relaxer(problem, output.array.as<Dist>(), scratch);
    run_relaxation(problem, output.array.as<Dist>(), RelaxerAdapter<Dist>{relaxer, context},
                   TwoLevelQueue<QueueEntry<Dist>, Sum<Dist>, false>(
                       std::get<QueueStorage<Dist>>(scratch.entry_storage).levels, 0),
                   true);
    relaxer.check_parent_cycles();
  });
  return RunStatus::finished;
}

}  // namespace

const DistanceEngine kBellmanFordEngine = {
    "bellman-ford", {Method::bellman_ford}, estimate_bellman_ford_ns, run_bellman_ford};

}  // namespace brushfire::detail
