#include "geo/crs.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "base/error.hpp"

namespace brushfire {

XY Georeference::get_cell_center(const Cell& cell) const {
  const double row = static_cast<double>(cell[0]) + 0.5;
  const double column = static_cast<double>(cell[1]) + 0.5;
  const auto& t = transform;
  return {t[0] + column * t[1] + row * t[2], t[3] + column * t[4] + row * t[5]};
}

std::array<double, 2> Georeference::get_fractional_cell(XY point) const {
  const auto& t = transform;
  const double x = point.x - t[0];
  const double y = point.y - t[3];
  if (t[2] == 0 && t[4] == 0) return {y / t[5], x / t[1]};
  const double determinant = t[1] * t[5] - t[2] * t[4];
  return {(y * t[1] - x * t[4]) / determinant, (x * t[5] - y * t[2]) / determinant};
}

namespace detail {

bool is_wgs84(std::string_view crs) {
  return crs.ends_with(R"(AUTHORITY["EPSG","4326"]])") || crs.ends_with(R"(ID["EPSG",4326]])");
}

XY compute_metres_per_radian(const Ellipsoid& ellipsoid, double latitude) {
  const double eccentricity_squared = ellipsoid.flattening * (2 - ellipsoid.flattening);
  const double one_minus_e2_sin2 = 1 - eccentricity_squared * std::pow(std::sin(latitude), 2);
  const double prime_vertical_radius = ellipsoid.semi_major_axis / std::sqrt(one_minus_e2_sin2);
  return {prime_vertical_radius * std::max(std::cos(latitude), 1e-16),
          prime_vertical_radius * (1 - eccentricity_squared) / one_minus_e2_sin2};
}

bool has_rectangular_cells(const Georeference& georeference) {
  const auto& t = georeference.transform;
  return std::abs(t[1] * t[2] + t[4] * t[5]) <
         1e-6 * std::hypot(t[1], t[4]) * std::hypot(t[2], t[5]);
}

Spacing compute_geographic_spacing(const Georeference& georeference, std::int64_t row_count,
                                   const Ellipsoid& ellipsoid, double radians_per_unit) {
  const auto& t = georeference.transform;
  Spacing spacing;
  for (std::int64_t row = 0; row < row_count; ++row) {
    const double y = georeference.get_cell_center({row, 0}).y;
    // The tolerance admits a row on a pole whose latitude was rounded to float32.
    if (std::abs(y * radians_per_unit) > std::numbers::pi / 2 + 1e-6)
      throw_error(ErrorCode::invalid_value,
                  "the map's coordinates are not longitudes and latitudes: row {} is at {}", row,
                  y);
    const XY scale = compute_metres_per_radian(ellipsoid, y * radians_per_unit);
    spacing.column_widths.push_back(scale.x * std::abs(t[1]) * radians_per_unit);
    spacing.row_heights.push_back(scale.y * std::abs(t[5]) * radians_per_unit);
  }
  return spacing;
}

}  // namespace detail

Spacing compute_spacing(const Georeference& georeference, std::int64_t row_count) {
  using namespace detail;
  const auto& t = georeference.transform;
  if (!std::isfinite(t[0] + t[3]) || !has_rectangular_cells(georeference))
    throw_error(ErrorCode::invalid_value,
                "the map's cells are not rectangles; build the grid with make_grid()");
  if (georeference.crs.empty()) return {{std::hypot(t[2], t[5]), std::hypot(t[1], t[4])}};
  if (!is_wgs84(georeference.crs) || t[2] != 0 || t[4] != 0)
    throw_error(ErrorCode::invalid_value,
                "{} is not an unrotated map in WGS 84; build the grid with make_grid(), or pass {}",
                Argument("georeference"), Argument("spacing"));
  return compute_geographic_spacing(georeference, row_count, {}, kRadiansPerDegree);
}

}  // namespace brushfire
