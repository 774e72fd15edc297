// Converts the argument `before` to per-vertex bounds on the distance.
#pragma once

#include "base/buffer.hpp"
#include "space/space_data.hpp"

namespace brushfire::detail {

/// Returns for each vertex the minimum value of `dtype` that is at least its element of `before`,
/// or kUnreached if the vertex never closes. The result is in `storage`.
const void* load_upper_bounds(const View& before, const SpaceData& space, DType dtype,
                              Buffer& staging, Buffer& storage);

/// Returns the negated elements of `before` as doubles. The result is in `storage`.
const double* load_lower_bounds(const View& before, const SpaceData& space, Buffer& staging,
                                Buffer& storage);

}  // namespace brushfire::detail
