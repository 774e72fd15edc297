// The textbook 0-1 BFS with a deque, O(E), and Dijkstra's algorithm with a binary heap, O(E log V),
// with a record of every queue operation for traces.
#include <span>
#include <vector>

#include "base/array_reader.hpp"
#include "queue/heap_queue.hpp"
#include "queue/queue_engines.hpp"
#include "queue/relaxation.hpp"
#include "queue/zero_one_deque.hpp"

namespace brushfire::detail {
namespace {

// Requires a queue that expands one entry at a time.
template <class Dist>
struct RecordingAdapter : RelaxerAdapter<Dist> {
  const Dist* distances;
  TraceRun& run;

  void record_event(TraceEvent::Kind kind, const QueueEntry<Dist>& entry) const {
    run.events.push_back({kind, entry.vertex, entry.distance});
  }
  void report_source(const QueueEntry<Dist>& entry) const {
    record_event(TraceEvent::source, entry);
  }

  template <class Push>
  void expand_batch(std::span<const QueueEntry<Dist>> batch, Push&& push) const {
    const bool is_stale = batch[0].distance > distances[batch[0].vertex];
    record_event(is_stale ? TraceEvent::stale : TraceEvent::pop, batch[0]);
    RelaxerAdapter<Dist>::expand_batch(
        batch, [&](const QueueEntry<Dist>& entry, bool is_zero_cost, bool is_nonzero_cost) {
          record_event(is_zero_cost ? TraceEvent::push_front : TraceEvent::push_back, entry);
          push(entry, is_zero_cost, is_nonzero_cost);
        });
  }
};

}  // namespace

void record_queue_search(const DistanceProblem& problem, DistanceOutput& output,
                         ExecutionContext& context, TraceRun& run) {
  output.initialize(problem, context);
  auto& scratch = context.scratch.get_or_create<QueueScratch>();
  dispatch_distance_type(problem.dtype, [&]<class Dist>(Dist) {
    using Entry = QueueEntry<Dist>;
    Dist* distances = output.array.as<Dist>();
    visit_relaxer(problem, distances, scratch, [&](Relaxer<Dist>& relaxer) {
      const RecordingAdapter<Dist> adapter = {{relaxer, context}, distances, run};
      if (run.method != Method::dijkstra)
        return run_relaxation(problem, distances, adapter, ZeroOneDeque<Entry>());
      const auto compare_and_count = [&](const Entry& a, const Entry& b) {
        ++run.comparisons;
        return GreaterDistance()(a, b);
      };
      std::vector<Entry> storage;
      run_relaxation(problem, distances, adapter,
                     HeapQueue<Entry, decltype(compare_and_count)>(storage, compare_and_count));
    });
  });
}

}  // namespace brushfire::detail
