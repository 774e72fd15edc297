// Records and renders the queue operations of a search.
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "brushfire/field.hpp"

namespace brushfire {

/// The maximum cell count of a traced grid.
inline constexpr std::size_t kMaxTracedCellCount = 16'384;

/// One queue operation.
struct TraceEvent {
  /// `source` pushes a source. `stale` pops and discards an entry whose cell has since received a
  /// smaller distance. In a heap, the two pushes differ only in whether the edge cost was zero.
  enum Kind : std::uint8_t { source, pop, stale, push_front, push_back };

  Kind kind;
  std::uint32_t vertex;  ///< The flat index of the cell.
  Number distance;
};

/// The operations of one queue during a search.
struct TraceRun {
  Method method;  ///< bfs and zero_one use a deque, dijkstra a heap.
  std::vector<TraceEvent> events{};
  std::size_t comparisons = 0;  ///< The key comparisons made to order the queue.

  /// Returns the number of events of `kind`. O(events).
  std::size_t count(TraceEvent::Kind kind) const {
    return std::ranges::count(events, kind, &TraceEvent::kind);
  }
};

/// The grid of one search, and one run per method.
struct TracedSearch {
  Shape shape;
  std::vector<double> costs;  ///< Infinite on walls. Under Step::move, 1 elsewhere.
  std::vector<TraceRun> runs;
};

/// Calls `work`, and returns the searches that it ran on this thread. Throws ValueError unless each
/// is on a 2D grid of at most kMaxTracedCellCount cells. With `compare`, each search that used a
/// deque is repeated with a heap.
std::vector<TracedSearch> trace(const std::function<void()>& work, bool compare = false);

/// Returns a listing of each operation and the queue after it, each level of the frontier, and the
/// totals.
std::string to_text(const std::vector<TracedSearch>& searches);
/// Returns a self-contained HTML page that animates `searches`.
std::string to_html(const std::vector<TracedSearch>& searches, std::string_view title);

}  // namespace brushfire
