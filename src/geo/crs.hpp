// Lengths on an ellipsoid. The io layer interprets every CRS other than WGS 84, with GDAL.
#pragma once

#include <cstdint>
#include <numbers>
#include <string_view>

#include "brushfire/geography.hpp"

namespace brushfire::detail {

inline constexpr double kRadiansPerDegree = std::numbers::pi / 180;

/// Returns whether the well-known text `crs` has the identifier EPSG:4326.
bool is_wgs84(std::string_view crs);

/// Returns the metres per radian of longitude (x) and of latitude (y) at `latitude`, in radians.
XY compute_metres_per_radian(const Ellipsoid& ellipsoid, double latitude);

/// Returns whether the rows and columns of `georeference` are perpendicular.
bool has_rectangular_cells(const Georeference& georeference);

/// Returns the cell size in metres of each row of a longitude-latitude map.
Spacing compute_geographic_spacing(const Georeference& georeference, std::int64_t row_count,
                                   const Ellipsoid& ellipsoid, double radians_per_unit);

}  // namespace brushfire::detail
