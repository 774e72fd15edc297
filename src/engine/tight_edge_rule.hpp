// The tight-edge and root tests in the forms that the CPU engines use.
#pragma once

#include "base/array_reader.hpp"
#include "engine/problem.hpp"

namespace brushfire::detail {

/// The test for distances that are not final: returns whether the edge is tight or would improve
/// its head. The tail is reached.
template <class Dist>
bool is_tight_or_improving(Dist tail_distance, Sum<Dist> edge_cost, Dist head_distance) {
  return tail_distance + edge_cost <= head_distance;
}

/// Returns whether the distance of a source equals its start.
inline bool is_root(const SourceSet& source_set, const DistanceArray& distances,
                    std::size_t source_index) {
  return dispatch_distance_type(distances.dtype, [&]<class Dist>(Dist) {
    return is_root_distance(distances.as<Dist>()[source_set.vertices[source_index]],
                            source_set.get_start(source_index).as<Dist>());
  });
}

}  // namespace brushfire::detail
