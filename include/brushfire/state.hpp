// Spaces and fields as plain arrays, for serialization. No state depends on an engine's layout.
#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "brushfire/graph.hpp"
#include "brushfire/live.hpp"

namespace brushfire {

/// `Grid(state.options)` equals the exported grid. No option is left to its default.
struct GridState {
  GridOptions options;
  std::vector<std::shared_ptr<const void>> owners{};  ///< Own the memory of the views.
};
/// Returns the options that reconstruct `grid`. O(cells).
GridState export_state(const Grid& grid);

/// Compressed sparse rows. An undirected edge is listed in both directions.
struct GraphState {
  GraphOptions options;
  std::vector<std::shared_ptr<const void>> owners{};  ///< Own the memory of the views.
};
/// Returns the options from which restore_graph reconstructs `graph`. At most O(nodes + edges).
GraphState export_state(const Graph& graph);
/// Returns the graph of the `options` of a GraphState, with the same edge order, which decides
/// ties. Throws the errors of the Graph constructor. O(nodes + edges).
Graph restore_graph(GraphOptions options);

/// The sources of a field: lists of equal length.
struct SourceState {
  Array indices;  ///< uint32 flat indices.
  Array starts;   ///< int64 or float64.
  Array ids;      ///< The labels, or the int32 numbers that `nearest` gives.
  bool has_labels = false;
};

/// The inputs and the distances of a field. Its other arrays are computed again on first use.
struct FieldState {
  SourceState sources;
  /// int32, int64 or float64, before conversion to `dtype`. For a departure, the negated times.
  Array distances;
  Array lower_bounds;  ///< For a departure, the negated closing times; otherwise empty.
  DType dtype;
  bool reverse;
  Method method;
};
/// Returns the state of `field`. Its arrays are valid until `field` is destroyed or reused.
FieldState export_state(const AnyField& field);
/// Returns a field on `space` with a copy of `state`, in O(vertices). Throws if a shape, a type or
/// an index is invalid. The distances are not verified.
AnyField restore_field(const Space& space, const FieldState& state);

/// The inputs of a live field after its edits, sources on walls included.
struct LiveFieldState {
  GridState grid;
  SourceState sources;
  Array numbers;  ///< int32: the number of each source, in ascending order.
  std::int32_t next_number;
  /// Without `labels`, `start` and `progress`.
  SearchOptions options;
};
/// Returns the state of `field`. Its views are valid until `field` is destroyed or edited.
LiveFieldState export_state(const LiveField& field);
/// Returns the live field of `state`, by one search, and throws the errors of `search`.
/// `state.options.progress` may be set.
LiveField restore_live_field(const LiveFieldState& state);

}  // namespace brushfire
