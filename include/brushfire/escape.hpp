// Shortest paths and latest departure times under deadlines, such as the arrival of a fire.
#pragma once

#include <optional>
#include <span>

#include "brushfire/search.hpp"

namespace brushfire {

/// The options of escape.
struct EscapeOptions {
  /// The cells or nodes from which a hazard spreads, from time 0 and with the edge costs of the
  /// space.
  Sources hazards{};
  /// The deadline of each cell or node, as in SearchOptions. With `hazards`, the minimum of the two
  /// times applies.
  View before{};
  /// The goals. The default on a grid is its open border cells; a graph has no default.
  Sources exits{};
  int threads = 0;  ///< The maximum thread count; 0 is automatic.
  Progress progress{};
};

/// Returns a shortest path from `origin` to an exit that reaches each of its vertices strictly
/// before the deadline, or nullopt if there is none. Ties go to the first exit. Runs at most two
/// searches, and throws the errors of `search`.
std::optional<Path<Number>> escape(const Space& space, const Sources& origin,
                                   const EscapeOptions& options);

/// The options of last_departure.
struct DepartureOptions {
  /// As in EscapeOptions. If it is given, `before` may be omitted.
  Sources hazards{};
  int threads = 0;  ///< The maximum thread count; 0 is automatic.
  Progress progress{};
};

/// The latest time at which each cell or node can be left to reach an exit. The values of the field
/// are those times, and `nearest`, `next` and `flow` lead to the exit. The cost of a path is its
/// travel time.
class Departure : public AnyField {
 public:
  /// Returns the exclusive upper bound of the departure time of each vertex: -inf if no exit is
  /// reachable, and inf if no deadline applies.
  std::span<const double> time() const { return as_span<double>(distance_view()); }
  /// Returns that bound for `cell`. Throws ValueError if `cell` is out of bounds.
  double time(const Location& cell) const { return time()[to_index(cell)]; }
};

/// Computes time[u] = before[u] at an exit, and elsewhere min(before[u], max(time[v] - edge_cost(u,
/// v))) over the edges (u, v). On a grid, omitting `exits` selects the open border cells. Runs one
/// search, and one more for `hazards`, and throws the errors of `search`.
Departure last_departure(const Space& space, const Sources& exits, const View& before,
                         const DepartureOptions& options = {});

}  // namespace brushfire
