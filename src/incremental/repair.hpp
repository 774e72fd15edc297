// Updates a field after a change to a few edges or sources.
#pragma once

#include <span>
#include <vector>

#include "field/field_data.hpp"

namespace brushfire::detail {

struct RepairProblem {
  const DistanceProblem& search;  ///< The search that the field must equal afterwards.
  /// Every vertex whose sources or incoming edges have changed.
  std::span<const VertexIndex> dirty_vertices;
  bool repairs_ranks;
  std::size_t max_work_count;  ///< The maximum number of vertices to examine.
};

struct RepairResult {
  /// If false, the budget was exceeded, and the distances are invalid.
  bool has_distances;
  bool has_ranks;
  std::size_t work_count;
};

/// Repairs `field`, and stores in `changed_vertices` the vertices whose distance may have changed.
RepairResult repair_field(const RepairProblem& problem, FieldData& field,
                          std::vector<VertexIndex>& changed_vertices);

}  // namespace brushfire::detail
