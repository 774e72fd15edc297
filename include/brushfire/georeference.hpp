// The map coordinates of a 2D grid.
#pragma once

#include <array>
#include <string>

#include "brushfire/array.hpp"

namespace brushfire {

/// A point in map coordinates. On a geographic map, x is the longitude.
struct XY {
  double x;
  double y;
};

/// An affine transform from cells to map coordinates, and their coordinate reference system.
struct Georeference {
  /// As in GDAL: the corner of the cell (row, column) is at
  /// x = t[0] + column * t[1] + row * t[2], y = t[3] + column * t[4] + row * t[5].
  std::array<double, 6> transform;
  /// Well-known text (WKT), or empty for a Cartesian plane. Grid itself measures only a Cartesian
  /// plane and WGS 84; make_grid (geography.hpp) measures every system.
  std::string crs{};

  /// Returns the map coordinates of the center of `cell`, which may be outside the grid.
  XY get_cell_center(const Cell& cell) const;
  /// Returns the fractional {row, column} of `point`. Rounding down gives the cell that contains
  /// it.
  std::array<double, 2> get_fractional_cell(XY point) const;
};

/// The WKT of WGS 84 (EPSG:4326).
inline constexpr std::string_view kLongitudeLatitude =
    R"(GEOGCS["WGS 84",DATUM["WGS_1984",SPHEROID["WGS 84",6378137,298.257223563]],)"
    R"(PRIMEM["Greenwich",0],UNIT["degree",0.0174532925199433],AUTHORITY["EPSG","4326"]])";

}  // namespace brushfire
