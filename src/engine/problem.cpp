#include "engine/problem.hpp"

#include <cmath>

namespace brushfire::detail {

bool SourceSet::has_integer_valued_starts() const {
  return std::ranges::all_of(
      starts, [](Number start) { return start.as<double>() == std::floor(start.as<double>()); });
}

ValueRange compute_value_range(const SpaceData& space, const SourceSet& source_set) {
  const double max_path_cost = std::max(space.edge_costs.max_cost, -space.edge_costs.min_cost) *
                               static_cast<double>(space.get_vertex_count());
  const auto min_start = source_set.min_start.as<double>();
  const auto max_start = source_set.max_start.as<double>();
  return {.max_magnitude = max_path_cost + std::max(std::abs(min_start), std::abs(max_start)),
          .max_offset = max_path_cost + (max_start - std::min(min_start, 0.0))};
}

std::size_t compute_padding(const GridData& grid) {
  std::ptrdiff_t max_delta = 0;
  for (const StencilMove& move : grid.stencil.moves)
    max_delta = std::max(max_delta, std::abs(move.delta));
  return (static_cast<std::size_t>(max_delta) / 64 + 1) * 64;
}

}  // namespace brushfire::detail
