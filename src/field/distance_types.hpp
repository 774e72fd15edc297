// Selects the type that a search computes in, and converts distances with range checks.
#pragma once

#include <cstdint>
#include <optional>
#include <span>

#include "engine/problem.hpp"

namespace brushfire::detail {

/// Returns int32, int64 or float64: the narrowest exact type, or `requested` if that is also exact
/// and avoids a conversion.
DType choose_distance_type(const SpaceData& space, const SourceSet& source_set,
                           bool has_integer_starts, std::optional<DType> requested);

/// Returns the maximum distance to keep as a value of `dtype`, or nullopt if `limit` is less than
/// every start.
std::optional<Number> convert_limit(DType dtype, std::optional<Number> limit,
                                    const SourceSet& source_set);

/// Throws TypeError if `dtype` is bool.
void check_output_dtype(std::optional<DType> dtype);

/// Whether distances are representable in a dtype, are not integers, or are outside its range.
enum class ConversionStatus : std::uint8_t { exact, fraction, out_of_range };

/// Writes every distance to `output` as `dtype`. Throws if one is not representable.
void convert_distances(const DistanceArray& distances, const SpaceData& space, DType dtype,
                       void* output);
/// Writes the distance of `vertices[i]` to `output[i]`. Throws if one is not representable.
void convert_distances(const DistanceArray& distances, const SpaceData& space,
                       std::span<const VertexIndex> vertices, DType dtype, void* output);

}  // namespace brushfire::detail
