// Single-pass SIMD kernels over per-vertex arrays. Each takes O(n) time for n elements.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "engine/problem.hpp"

namespace brushfire::detail {

/// Returns the first vertex with the maximum distance, or `count` if no vertex is reached.
std::size_t find_farthest(const DistanceArray& distances, std::size_t count);

/// Sets `reached[v]` for each v in [begin, end) to whether v has a distance.
void mark_reached(const DistanceArray& distances, std::size_t begin, std::size_t end,
                  bool* reached);

/// Sets `ranks[v]` for each v in [begin, end) to `rank` if v is reached, and otherwise to kNoRank.
void fill_single_rank(const DistanceArray& distances, std::int32_t rank, std::size_t begin,
                      std::size_t end, std::int32_t* ranks);

/// Sets `labels[i]`, an integer of `dtype`, to `first_label + ranks[i]` modulo the range of
/// `dtype`, or to 0 for kNoRank.
void convert_ranks_to_dense_labels(std::span<const std::int32_t> ranks, std::uint64_t first_label,
                                   DType dtype, void* labels);

/// Appends the row-major index of each non-zero element of `array` to `indices`.
void append_nonzero_indices(const View& array, Buffer& staging, std::vector<VertexIndex>& indices);

/// Sets `output[i]` to `0.0 - input[i]`, which is never -0.0. The arrays may be the same.
void negate_array(const double* input, std::size_t count, double* output);

}  // namespace brushfire::detail
