// A point-to-point shortest path, computed without a full field.
#pragma once

#include "brushfire/search.hpp"

namespace brushfire {

/// The options of route.
struct RouteOptions {
  /// Applies to both `sources` and `goals`.
  OnWall on_wall = OnWall::error;
  Progress progress{};
  /// If not null, receives the engines that ran.
  SearchStatistics* statistics = nullptr;
};

/// Returns a shortest path from any of `sources` to any of `goals`, or nullopt if there is none. A
/// floating-point cost may differ by rounding from the distance in a field. The time depends on the
/// explored area, and `space` caches the workspace for the next call. Throws the errors of
/// `search`.
std::optional<Path<Number>> route(const Space& space, const Sources& sources, const Sources& goals,
                                  const RouteOptions& options = {});

}  // namespace brushfire
