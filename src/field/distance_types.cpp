#include "field/distance_types.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "base/array_reader.hpp"
#include "base/error.hpp"
#include "brushfire/errors.hpp"

namespace brushfire::detail {

DType choose_distance_type(const SpaceData& space, const SourceSet& source_set,
                           bool has_integer_starts, std::optional<DType> requested) {
  if (!space.edge_costs.are_integers || !has_integer_starts) return DType::float64;
  if (requested == DType::float64 && compute_value_range(space, source_set).is_exact_in_double())
    return DType::float64;
  const double max_path_cost =
      space.edge_costs.max_cost * static_cast<double>(space.get_vertex_count());
  const auto max_start = source_set.max_start.as<double>();
  // With negative weights, distances can fall below `min_distance` before a cycle is detected, so
  // only half of the negative range is used.
  const double min_distance =
      space.edge_costs.min_cost * static_cast<double>(space.get_vertex_count()) +
      std::min(source_set.min_start.as<double>(), 0.0);
  const bool fits_int32 = (space.edge_costs.min_cost >= 0 || min_distance >= INT32_MIN / 2) &&
                          max_path_cost + max_start <= INT32_MAX &&
                          space.edge_costs.max_cost < INT32_MAX && max_start < INT32_MAX &&
                          source_set.min_start.as<double>() >= INT32_MIN;
  return fits_int32 && requested != DType::int64 ? DType::int32 : DType::int64;
}

void check_output_dtype(std::optional<DType> dtype) {
  if (dtype == DType::boolean)
    throw_error(ErrorCode::wrong_type, "{} must be a number type, not bool", Argument("dtype"));
}

std::optional<Number> convert_limit(DType dtype, std::optional<Number> limit,
                                    const SourceSet& source_set) {
  if (limit && std::isnan(limit->as<double>()))
    throw_error(ErrorCode::invalid_value, "{} must be a number, not NaN", Argument("limit"));
  return dispatch_distance_type(dtype, [&]<class Dist>(Dist) -> std::optional<Number> {
    if (!limit) return kMaxDistance<Dist>;
    // long double represents every int64 and every double exactly.
    const auto exact = limit->as<long double>();
    if (exact < source_set.min_start.as<Dist>()) return std::nullopt;
    const long double clamped = std::min<long double>(exact, kMaxDistance<Dist>);
    const auto rounded =
        static_cast<Dist>(std::is_integral_v<Dist> ? std::floor(clamped) : clamped);
    // An integer above 2^53 may round up to a double.
    return rounded > exact
               ? Number(std::nextafter(static_cast<double>(rounded), -kUnreached<double>))
               : Number(rounded);
  });
}

}  // namespace brushfire::detail
