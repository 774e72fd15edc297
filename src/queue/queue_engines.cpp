// The label-correcting engines, which differ only in their queue:
//
//   FIFO queue       BFS, O(E), for equal edge costs; otherwise Bellman-Ford, O(V * E)
//   two-level queue  0-1 BFS, O(E), for edge costs of 0 and one other value
//   bucket queue     Dial's algorithm, which becomes a binary heap if it repeats work, O(E log V)
//   binary heap      Dijkstra's algorithm, O(E log V)
//
// Invariant: every finite distance is the cost of a path from a source.
#include "queue/queue_engines.hpp"

#include <algorithm>

#include "base/array_reader.hpp"
#include "engine/cost_model.hpp"
#include "queue/bucket_queue.hpp"
#include "queue/heap_queue.hpp"
#include "queue/relaxation.hpp"
#include "queue/two_level_queue.hpp"

namespace brushfire::detail {
namespace {

template <bool kUsesHeap>
std::optional<double> estimate_queue_ns(const DistanceProblem& problem) {
  if (problem.space.edge_costs.min_cost < 0) return std::nullopt;
  return cost_model::estimate_queue_ns(problem.space,
                                       kUsesHeap ? cost_model::kHeapNs : cost_model::kQueueNs);
}

template <Method kMethod, class Dist>
auto make_queue(const DistanceProblem& problem, const Relaxer<Dist>& relaxer,
                QueueStorage<Dist>& storage) {
  using Entry = QueueEntry<Dist>;
  const double max_edge_cost = problem.space.edge_costs.max_cost;
  if constexpr (kMethod == Method::buckets) {
    constexpr std::size_t kMinRoundSize = 12;
    return BucketQueue<Entry, Sum<Dist>>(storage.buckets, relaxer.choose_bucket_width(),
                                         max_edge_cost, kMinRoundSize);
  } else if constexpr (kMethod == Method::dijkstra) {
    return HeapQueue<Entry>(storage.levels[0]);
  } else {
    const auto level_step =
        static_cast<Sum<Dist>>(std::min(max_edge_cost, static_cast<double>(kUnreached<Dist>)));
    return TwoLevelQueue<Entry, Sum<Dist>, kMethod == Method::zero_one>(storage.levels, level_step);
  }
}

template <Method kMethod>
RunStatus run_queue_engine(const DistanceProblem& problem, DistanceOutput& output,
                           const WorkBudget& /*budget*/, ExecutionContext& context) {
  output.initialize(problem, context);
  auto& scratch = context.scratch.get_or_create<QueueScratch>();
  dispatch_distance_type(problem.dtype, [&]<class Dist>(Dist) {
    visit_relaxer(problem, output.array.as<Dist>(), scratch, [&](Relaxer<Dist>& relaxer) {
      // With unequal costs, a FIFO queue has no levels at which to push higher starts.
      const bool pushes_all_at_once = kMethod == Method::bfs && !problem.space.edge_costs.are_equal;
      run_relaxation(problem, output.array.as<Dist>(), RelaxerAdapter<Dist>{relaxer, context},
                     make_queue<kMethod>(problem, relaxer,
                                         std::get<QueueStorage<Dist>>(scratch.entry_storage)),
                     pushes_all_at_once);
    });
  });
  return RunStatus::finished;
}

}  // namespace

const DistanceEngine kFifoQueueEngine = {"fifo-queue",
                                         {Method::bfs, Method::bellman_ford},
                                         estimate_queue_ns<false>,
                                         run_queue_engine<Method::bfs>};
const DistanceEngine kTwoLevelQueueEngine = {"two-level-queue",
                                             {Method::zero_one},
                                             estimate_queue_ns<false>,
                                             run_queue_engine<Method::zero_one>};
const DistanceEngine kBucketQueueEngine = {
    "bucket-queue", {Method::buckets}, estimate_queue_ns<false>, run_queue_engine<Method::buckets>};
const DistanceEngine kBinaryHeapEngine = {
    "binary-heap", {Method::dijkstra}, estimate_queue_ns<true>, run_queue_engine<Method::dijkstra>};

}  // namespace brushfire::detail
