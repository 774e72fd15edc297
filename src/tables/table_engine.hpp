// The interface of the engines that compute one row of distances per source.
#pragma once

#include <optional>
#include <span>

#include "engine/engine.hpp"

namespace brushfire::detail {

struct TableProblem {
  const SpaceData& space;
  std::span<const VertexIndex> sources;  ///< None is on a wall.
  /// The columns of the table; by default every vertex.
  std::optional<std::span<const VertexIndex>> targets;
  bool reverse;
  DType dtype;  ///< The type to compute in.

  std::size_t get_column_count() const {
    return targets ? targets->size() : space.get_vertex_count();
  }
};

/// A row-major array of any number type, without padding. A distance that does not fit is an error.
using TableEngine = Engine<TableProblem, const DistanceArray>;

/// Runs one search per source, with the sources distributed over the threads.
extern const TableEngine kPerSourceTableEngine;

}  // namespace brushfire::detail
