// Label-correcting search of any space with any queue: a vertex is pushed whenever an edge lowers
// its distance. The order of the queue therefore affects only the running time.
#pragma once

#include <functional>
#include <span>

#include "queue/queue_scratch.hpp"

namespace brushfire::detail {

template <class Dist>
struct Improvement {
  QueueEntry<Dist> entry;
  bool is_zero_cost;  ///< Of the edge that improved the vertex.
};

/// The edges of a space. It is virtual so that each queue is compiled once for all spaces.
template <class Dist>
class Relaxer {
 public:
  /// Relaxes the edges out of `batch`, skipping stale entries, and lists the improved vertices.
  virtual std::span<Improvement<Dist>> relax(std::span<const QueueEntry<Dist>> batch) = 0;
  /// Returns whether it has done several times the work of a search in distance order.
  virtual bool exceeds_work_limit() const { return false; }
  virtual double choose_bucket_width() const = 0;

 protected:
  ~Relaxer() = default;
};

template <class Dist>
using RelaxerCallback = std::function<void(Relaxer<Dist>&)>;

template <class Dist>
void visit_grid_relaxer(const GridProblem& problem, Dist* distances, QueueScratch& scratch,
                        const RelaxerCallback<Dist>& callback);
template <class Dist>
void visit_graph_relaxer(const GraphProblem& problem, Dist* distances, QueueScratch& scratch,
                         const RelaxerCallback<Dist>& callback);

/// Calls callback(relaxer) with the relaxer of the problem's space, which lives on the stack.
template <class Dist, class Callback>
void visit_relaxer(const DistanceProblem& problem, Dist* distances, QueueScratch& scratch,
                   const Callback& callback) {
  if (problem.space.is_graph())
    return visit_graph_relaxer<Dist>(GraphProblem(problem), distances, scratch,
                                     std::cref(callback));
  visit_grid_relaxer<Dist>(GridProblem(problem), distances, scratch, std::cref(callback));
}

/// Adapts a Relaxer to the space of run_search_loop.
template <class Dist>
struct RelaxerAdapter {
  Relaxer<Dist>& relaxer;
  ExecutionContext& context;

  void report_expanded(std::size_t count) const { context.reporter.advance(count); }
  void report_source(const QueueEntry<Dist>& /*entry*/) const {}
  bool exceeds_work_limit() const {
    return context.counters.converted_to_heap = relaxer.exceeds_work_limit();
  }

  template <class Push>
  void expand_batch(std::span<const QueueEntry<Dist>> batch, Push&& push) const {
    for (const auto& [entry, is_zero_cost] : relaxer.relax(batch))
      push(entry, is_zero_cost, !is_zero_cost);
  }
};

/// Pushes the sources in the order of their starts, or with `pushes_all_at_once` at the beginning,
/// and runs `queue` until it is empty.
template <class Dist, class Adapter, class Queue>
void run_relaxation(const DistanceProblem& problem, Dist* distances, Adapter adapter, Queue queue,
                    bool pushes_all_at_once = false) {
  auto& scratch = adapter.context.scratch.template get_or_create<QueueScratch>();
  const SourcesByStart<Dist> sources(problem, scratch.source_order, pushes_all_at_once);
  const DistanceFilter<Dist> filter(problem);
  run_search_loop(adapter, queue, sources, [&](std::size_t position, auto push) {
    const QueueEntry<Dist> entry = {sources.get_initial_distance(position),
                                    sources.get_vertex(position)};
    if (entry.distance >= distances[entry.vertex] || !filter.accepts(entry.vertex, entry.distance))
      return;
    distances[entry.vertex] = entry.distance;
    adapter.report_source(entry);
    push(entry);
  });
}

}  // namespace brushfire::detail
