// Projects lines and polygons to the cells of a grid.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "brushfire/grid.hpp"
#include "io/gis/gdal.hpp"

namespace brushfire::detail {

using Polyline = std::vector<XY>;

/// Lines, or the rings of one polygon, the exterior first.
struct Outline {
  std::vector<Polyline> paths;
  bool is_polygon;
};

struct Bounds {
  XY min;
  XY max;
};

class OutlineProjector {
 public:
  /// `transformation` is from `crs` to the system of `grid`, or null if they are the same.
  OutlineProjector(const Gdal& gdal, const Grid& grid, const std::string& crs,
                   const Gdal::Handle* transformation);

  /// Returns the parts of `outline` near the grid, with x as the fractional column and y as the
  /// row, or nullopt if one of their points cannot be transformed.
  std::optional<std::vector<Outline>> project_outline(Outline outline) const;

 private:
  std::optional<Bounds> compute_source_bounds(const std::string& crs) const;
  double compute_cell_distance(XY a, XY b) const;
  XY transform_point(XY point, XY previous) const;
  void densify_segment(XY start, XY end, XY projected_end, int depth, Polyline& output) const;
  bool transform_outline(Outline& outline) const;
  void append_cell_outlines(const Outline& outline, std::vector<Outline>& output) const;

  const Gdal& gdal_;
  const Georeference& map_;
  Shape shape_;
  const Gdal::Handle* transformation_;
  /// 360 degrees in each system, or 0 if it is not geographic.
  double map_period_;
  double source_period_;
  std::optional<Bounds> source_bounds_;  ///< Contains the grid, in the system of the outlines.
};

/// Appends the flat index of each passable cell whose center `outline` covers, or with
/// `all_touched` that it intersects. O(cells in its bounding box + rows * vertices).
void rasterize_outline(const Gdal& gdal, const Outline& outline, bool all_touched, const Grid& grid,
                       std::vector<std::size_t>& cells);

}  // namespace brushfire::detail
