// Reads sources and goals from map coordinates and from files.
#pragma once

#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "brushfire/files.hpp"
#include "brushfire/search.hpp"

namespace brushfire {

struct SiteOptions {
  /// The coordinate system of the points, such as "EPSG:4326". Defaults to that of the file, or
  /// else to that of the grid.
  std::string crs{};
  /// Moves a point outside the grid or on a wall to the nearest passable cell within this distance
  /// that has a passable neighbor.
  std::optional<double> snap{};
  /// With OnWall::skip, a point on a wall is returned unchanged, for a search that skips it, and a
  /// feature outside the grid or without a geometry is omitted.
  OnWall on_wall = OnWall::error;
  /// The column of ids, or "none". By default `id`, or else `name`.
  std::string id{};
  /// The layer of a multi-layer vector file.
  std::string layer{};
  /// The names of the x and y columns of a table of points. By default, they are detected.
  std::vector<std::string> columns{};
  /// Whether the id 0 becomes the label 0, which `nearest` also gives to unreached cells. By
  /// default, ids that include 0 are numbered like names.
  bool keeps_zero_id = false;
};

struct Sites {
  Array cells;     ///< One cell per row, or a mask.
  Array labels{};  ///< One label per cell; empty without ids.
  /// Unless all ids are non-zero integers, label k denotes names[k - 1].
  std::vector<std::string> names{};
  /// One warning per snapped point, and one if features were omitted.
  std::vector<std::string> notes{};
  bool are_points = true;

  Sources sources() const {
    return cells.view.dtype == DType::boolean ? Sources::mask(cells.view)
                                              : Sources::coordinates(cells.view);
  }
};

/// Returns the cells that contain `points`, which messages name as `argument`. The options for
/// files are unused, so that one SiteOptions can also be passed to read_sites().
Sites locate(const Grid& grid, std::span<const XY> points, const SiteOptions& options = {},
             std::string_view argument = "xy");

/// Reads a table of cells or points, a vector file, or the non-zero cells of a raster or image. An
/// option that does not apply to the file is an error.
Sites read_sites(const std::filesystem::path& path, const Grid& grid,
                 const SiteOptions& options = {});

}  // namespace brushfire
