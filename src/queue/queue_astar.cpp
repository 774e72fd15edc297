// A* with a bucket queue, O(E log V) in the explored part. The queue holds the estimates
// f = distance + heuristic, and the relaxer receives distances. Invariant: an entry is expanded
// only if its estimate is below the best goal distance found so far.
#include "engine/cost_model.hpp"
#include "queue/queue_engines.hpp"
#include "queue/relaxation.hpp"

namespace brushfire::detail {
namespace {

class AStarRelaxer final : public Relaxer<double> {
 public:
  AStarRelaxer(Relaxer<double>& edges, AStarState& astar) : edges_(edges), astar_(astar) {}

  std::span<Improvement<double>> relax(std::span<const QueueEntry<double>> batch) override {
    const double* distances = astar_.lazy_distances.data();
    std::array<QueueEntry<double>, kBatchSize> current_entries;
    std::size_t count = 0;
    for (const auto& [estimate, vertex] : batch) {
      astar_.lazy_distances.initialize_neighbors(vertex);
      current_entries[count] = {distances[vertex], vertex};
      const bool is_current = estimate <= distances[vertex] + astar_.heuristic(vertex);
      count += astar_.can_improve_best(estimate) & is_current ? 1 : 0;
    }
    if (count == 0) return {};
    const std::span<Improvement<double>> improvements =
        edges_.relax({current_entries.data(), count});
    for (Improvement<double>& improvement : improvements) {
      auto& [distance, vertex] = improvement.entry;
      if (astar_.goals.contains(vertex)) astar_.update_best(vertex, distance);
      distance += astar_.heuristic(vertex);
    }
    return improvements;
  }

  bool exceeds_work_limit() const override { return edges_.exceeds_work_limit(); }
  double choose_bucket_width() const override { return edges_.choose_bucket_width(); }

 private:
  Relaxer<double>& edges_;
  AStarState& astar_;
};

std::optional<double> estimate_route_ns(const RouteProblem& problem) {
  return cost_model::estimate_queue_ns(problem.space, cost_model::kQueueNs);
}

RunStatus find_route(const RouteProblem& route, AStarState& astar, const WorkBudget& /*budget*/,
                     ExecutionContext& context) {
  astar.restart();
  for (const VertexIndex source : route.source_set.vertices)
    astar.lazy_distances.initialize_range(source, source);
  const DistanceProblem problem = {
      route.space, route.source_set, false, DType::float64, std::numeric_limits<double>::max(),
      route.range};
  auto& scratch = context.scratch.get_or_create<QueueScratch>();
  double* distances = astar.lazy_distances.data();
  visit_relaxer(problem, distances, scratch, [&](Relaxer<double>& edges) {
    AStarRelaxer relaxer(edges, astar);
    // An edge that leads away from the goal raises the estimate by up to twice its cost.
    const double max_estimate_step = 2 * route.space.edge_costs.max_cost;
    run_relaxation(problem, distances, RelaxerAdapter<double>{relaxer, context},
                   BucketQueue<QueueEntry<double>, double>(
                       std::get<QueueStorage<double>>(scratch.entry_storage).buckets,
                       relaxer.choose_bucket_width(), max_estimate_step, 0));
  });
  return RunStatus::finished;
}

}  // namespace

const RouteEngine kQueueRouteEngine = {
    "bucket-queue", {Method::buckets}, estimate_route_ns, find_route};

}  // namespace brushfire::detail
