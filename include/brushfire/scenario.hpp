// Reads MovingAI scenario files: queries with their shortest-path lengths.
#pragma once

#include <cstddef>
#include <filesystem>
#include <vector>

#include "brushfire/files.hpp"

namespace brushfire {

struct ScenarioQuery {
  std::size_t line;
  Cell start;
  Cell goal;
  double length;
  double tolerance;  ///< The maximum rounding error of `length`.
};

/// `shape` is the shape of the 2D or 3D map.
std::vector<ScenarioQuery> read_scenario(const std::filesystem::path& path, const Shape& shape);

}  // namespace brushfire
