// Records the queue operations of the searches that run inside trace().
#pragma once

#include <vector>

#include "brushfire/trace.hpp"
#include "engine/engine.hpp"

namespace brushfire::detail {

struct TraceRecorder {
  /// Returns the recorder of this thread, or null outside trace().
  static TraceRecorder* get_current();

  /// Repeats a search with the textbook queues, and returns the method of the first.
  Method record_search(const DistanceProblem& problem, ExecutionContext& context);

  bool compares_with_heap;
  std::vector<TracedSearch> searches{};
};

}  // namespace brushfire::detail
