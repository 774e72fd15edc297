// Parallel SIMD fills of distance arrays.
#pragma once

#include "engine/problem.hpp"

namespace brushfire::detail {

void fill_array(const DistanceArray& array, std::size_t count, Number value, int thread_count);
void fill_unreached(const DistanceArray& distances, std::size_t count, int thread_count);

}  // namespace brushfire::detail
