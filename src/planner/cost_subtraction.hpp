// The SIMD pass that converts the result of a forward search to reverse distances.
#pragma once

#include "engine/problem.hpp"

namespace brushfire::detail {

/// Subtracts weight * cost[v] from the distance of each reached cell v of `grid`, and sets the
/// results above `limit` to kUnreached. `distances` has the padding of allocate_distances().
void subtract_cell_costs(const GridData& grid, Number weight, Number limit,
                         const DistanceArray& distances);

}  // namespace brushfire::detail
