// The scalar tight-edge test and root test of the rules for ties. Plain C++20 without the standard
// library, so that device code can include it. tight_edge_rule-inl.hpp has the vector form.
#pragma once

#include <cstddef>
#include <cstdint>

namespace brushfire::detail {

/// Equals kUnreached, for int32, int64 and double.
template <class Dist>
inline constexpr Dist kNoDistance = static_cast<Dist>(~std::uint64_t{0} >> (65 - 8 * sizeof(Dist)));
template <>
inline constexpr double kNoDistance<double> = __builtin_bit_cast(double, 0x7FF0'0000'0000'0000ULL);

/// `lower_bounds` may be null, and applies only to floating-point distances.
template <class Value>
constexpr Value clamp_to_lower_bound(const double* lower_bounds, std::size_t vertex,
                                     Value distance) {
  if constexpr (Value{1} / 2 != 0) {
    if (lower_bounds != nullptr && distance < lower_bounds[vertex]) return lower_bounds[vertex];
  }
  return distance;
}

/// Returns whether `candidate`, the tail's distance plus the edge cost, gives `head` its distance.
template <class Dist, class Value>
constexpr bool is_tight_candidate(const Dist* distances, std::size_t head, Value candidate,
                                  const double* lower_bounds) {
  return clamp_to_lower_bound(lower_bounds, head, candidate) == distances[head];
}

/// Returns whether the edge lies on a shortest path to the reached vertex `head`. `Value` holds any
/// distance plus any edge cost.
template <class Dist, class Value>
constexpr bool is_tight_edge(const Dist* distances, std::size_t tail, std::size_t head,
                             Value edge_cost, const double* lower_bounds = nullptr) {
  return distances[tail] != kNoDistance<Dist> &&
         is_tight_candidate(distances, head, distances[tail] + edge_cost, lower_bounds);
}

/// Returns whether a source with this final `distance` and this `start` is a root.
template <class Dist>
constexpr bool is_root_distance(Dist distance, Dist start) {
  return distance != kNoDistance<Dist> && distance == start;
}

}  // namespace brushfire::detail
