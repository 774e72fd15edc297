#include "io/gis/ground_metric.hpp"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <numbers>
#include <string>

#include "geo/crs.hpp"

namespace brushfire::detail {

CrsProperties describe_crs(const std::string& crs) {
  if (crs.empty()) return {};
  if (is_wgs84(crs)) return {CrsProperties::geographic, kRadiansPerDegree};
  const Gdal gdal("");
  const Gdal::Handle handle = gdal.parse_crs(crs);
  const bool is_geographic = gdal->OSRIsGeographic(handle.get()) != 0;
  const double unit =
      (is_geographic ? gdal->OSRGetAngularUnits : gdal->OSRGetLinearUnits)(handle.get(), nullptr);
  if (!is_geographic && gdal->OSRIsProjected(handle.get()) == 0)
    return {CrsProperties::cartesian, unit > 0 ? unit : 1};
  const double inverse_flattening = gdal->OSRGetInvFlattening(handle.get(), nullptr);
  return {is_geographic ? CrsProperties::geographic : CrsProperties::projected,
          std::abs(unit / kRadiansPerDegree - 1) < 1e-9 ? kRadiansPerDegree : unit,
          {gdal->OSRGetSemiMajor(handle.get(), nullptr),
           inverse_flattening > 0 ? 1 / inverse_flattening : 0}};
}

bool are_same_crs(const std::string& crs, const std::string& other) {
  return crs == other || (is_wgs84(crs) && is_wgs84(other));
}

// The extreme squared ratios are the roots of det(this - ratio * other) = 0.
double Metric::compute_error(const Metric& other) const {
  const double determinant =
      other.row_row * other.column_column - other.row_column * other.row_column;
  const double mean = (row_row * other.column_column + column_column * other.row_row -
                       2 * row_column * other.row_column) /
                      (2 * determinant);
  const double product = (row_row * column_column - row_column * row_column) / determinant;
  const double deviation = std::sqrt(std::fmax(mean * mean - product, 0));
  return std::max(std::sqrt(mean + deviation) - 1, 1 - std::sqrt(std::fmax(mean - deviation, 0)));
}

GroundMetric::GroundMetric(const Georeference& georeference, const CrsProperties& crs)
    : georeference_(georeference), crs_(crs) {
  if (crs.kind != CrsProperties::projected) return;
  const Gdal& gdal = gdal_.emplace("");
  const Gdal::Handle projected = gdal.parse_crs(georeference.crs);
  const Gdal::Handle geographic(gdal->OSRCloneGeogCS(projected.get()), gdal->OSRRelease);
  gdal.check(geographic != nullptr);
  gdal->OSRSetAxisMappingStrategy(geographic.get(), 0);
  radians_per_unit_ = gdal->OSRGetAngularUnits(geographic.get(), nullptr);
  to_geographic_ = gdal.create_transformation(projected.get(), geographic.get());
}

GroundMetric::Vector GroundMetric::to_geocentric(XY point) const {
  const XY angles = gdal_.value().reproject(to_geographic_, point);
  const double longitude = angles.x * radians_per_unit_;
  const double latitude = angles.y * radians_per_unit_;
  if (!(std::abs(latitude) <= std::numbers::pi / 2)) return {NAN, NAN, NAN};
  const double squared_axis_ratio = std::pow(1 - crs_.ellipsoid.flattening, 2);
  const double radius = crs_.ellipsoid.semi_major_axis / crs_.unit /
                        std::sqrt(1 - (1 - squared_axis_ratio) * std::pow(std::sin(latitude), 2));
  return {radius * std::cos(latitude) * std::cos(longitude),
          radius * std::cos(latitude) * std::sin(longitude),
          radius * squared_axis_ratio * std::sin(latitude)};
}

Metric GroundMetric::to_cell_metric(const Vector& per_x, const Vector& per_y) const {
  const auto& t = georeference_.transform;
  Metric metric{};
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const double per_row = per_x[axis] * t[2] + per_y[axis] * t[5];
    const double per_column = per_x[axis] * t[1] + per_y[axis] * t[4];
    metric.row_row += per_row * per_row;
    metric.row_column += per_row * per_column;
    metric.column_column += per_column * per_column;
  }
  return metric;
}

Metric GroundMetric::compute_metric(std::int64_t row, std::int64_t column) const {
  if (crs_.kind == CrsProperties::cartesian) return get_map_metric();
  const XY center = georeference_.get_cell_center({row, column});
  if (crs_.kind == CrsProperties::geographic) {
    if (std::abs(center.y * crs_.unit) > std::numbers::pi / 2 + 1e-6) return {NAN, NAN, NAN};
    const XY scale = compute_metres_per_radian(crs_.ellipsoid, center.y * crs_.unit);
    return to_cell_metric({scale.x * crs_.unit, 0, 0}, {0, scale.y * crs_.unit, 0});
  }
  // Central differences over 20 m: the rounding of an inverse projection is far smaller.
  const double step = 10 / crs_.unit;
  const auto differentiate = [&](double x, double y) {
    Vector derivative = to_geocentric({center.x + x, center.y + y});
    const Vector start = to_geocentric({center.x - x, center.y - y});
    for (std::size_t axis = 0; axis < 3; ++axis)
      derivative[axis] = (derivative[axis] - start[axis]) / (2 * step);
    return derivative;
  };
  return to_cell_metric(differentiate(step, 0), differentiate(0, step));
}

double GroundMetric::compute_chord(const Cell& from, const Cell& to) const {
  const Vector start = to_geocentric(georeference_.get_cell_center(from));
  const Vector end = to_geocentric(georeference_.get_cell_center(to));
  return std::hypot(end[0] - start[0], end[1] - start[1], end[2] - start[2]);
}

}  // namespace brushfire::detail
