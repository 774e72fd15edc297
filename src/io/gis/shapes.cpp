// An outline is clipped before it is transformed, because a projection is meaningless far from its
// map, and again before it is rasterized, because GDAL's time depends on the farthest vertex.
#include "io/gis/shapes.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <ranges>
#include <string>
#include <utility>
#include <vector>

#include "brushfire/cancellation.hpp"
#include "io/gis/ground_metric.hpp"

namespace brushfire::detail {
namespace {

constexpr Bounds kEmptyBounds = {{kUnreached<double>, kUnreached<double>},
                                 {-kUnreached<double>, -kUnreached<double>}};

void extend_bounds(Bounds& bounds, XY point) {
  bounds = {{std::min(bounds.min.x, point.x), std::min(bounds.min.y, point.y)},
            {std::max(bounds.max.x, point.x), std::max(bounds.max.y, point.y)}};
}

Bounds compute_bounds(const std::vector<Polyline>& paths) {
  Bounds bounds = kEmptyBounds;
  for (const XY point : paths | std::views::join) extend_bounds(bounds, point);
  return bounds;
}

// Returns the longitude that is equivalent to `x` and closest to `reference`.
double shift_longitude(double x, double reference, double period) {
  return period == 0 ? x : x - period * std::round((x - reference) / period);
}

// Clips to the half-plane sign * (point.*axis - limit) <= 0, as in Sutherland and Hodgman (1974).
// A line is split where it leaves the half-plane, and a ring follows the boundary.
Outline clip_to_half_plane(const Outline& outline, double XY::* axis, double limit, double sign) {
  const auto is_inside = [&](XY point) { return sign * (point.*axis - limit) <= 0; };
  Outline clipped = {{}, outline.is_polygon};
  for (const Polyline& path : outline.paths) {
    clipped.paths.emplace_back();
    for (std::size_t i = 0; i < path.size(); ++i) {
      if (i > 0 && is_inside(path[i - 1]) != is_inside(path[i])) {
        // Interpolates from the closer end, because the other may be many magnitudes away.
        const auto [near, far] = std::minmax(path[i - 1], path[i], [&](XY a, XY b) {
          return std::abs(a.*axis - limit) < std::abs(b.*axis - limit);
        });
        const double fraction = (limit - near.*axis) / (far.*axis - near.*axis);
        XY crossing = {near.x + fraction * (far.x - near.x), near.y + fraction * (far.y - near.y)};
        crossing.*axis = limit;
        if (!outline.is_polygon && is_inside(path[i])) clipped.paths.emplace_back();
        clipped.paths.back().push_back(crossing);
      }
      if (is_inside(path[i])) clipped.paths.back().push_back(path[i]);
    }
    if (Polyline& ring = clipped.paths.back(); outline.is_polygon && !ring.empty())
      ring.push_back(ring[0]);
  }
  std::erase_if(clipped.paths, [](const Polyline& path) { return path.empty(); });
  return clipped;
}

Outline clip_outline(Outline outline, const Bounds& bounds) {
  for (double XY::* axis : {&XY::x, &XY::y})
    outline = clip_to_half_plane(clip_to_half_plane(outline, axis, bounds.min.*axis, -1), axis,
                                 bounds.max.*axis, 1);
  return outline;
}

// Makes each segment of over 180 degrees cross the antimeridian, unless it ends there, as the side
// of a bounding box of the world does.
void unwrap_longitudes(Polyline& path, double period) {
  double offset = 0;
  double previous = path[0].x;
  for (XY& point : path) {
    const double span = std::abs(point.x - previous);
    if (span > period / 2 && span < period * 0.999 && std::abs(point.x) != period / 2 &&
        std::abs(previous) != period / 2)
      offset += point.x > previous ? -period : period;
    previous = std::exchange(point.x, point.x + offset);
  }
}

// Closes each ring that encircles a pole through that pole, and moves the holes to the longitudes
// of the exterior.
void close_rings(Outline& outline, double period) {
  if (!outline.is_polygon || period == 0) return;
  const auto get_center = [](const Polyline& ring) {
    const Bounds bounds = compute_bounds({ring});
    return XY{(bounds.min.x + bounds.max.x) / 2, (bounds.min.y + bounds.max.y) / 2};
  };
  const double exterior_x = get_center(outline.paths[0]).x;
  for (Polyline& ring : outline.paths) {
    const XY center = get_center(ring);
    if (std::abs(ring.back().x - ring[0].x) > period / 2) {
      const double pole = std::copysign(period / 4, center.y);
      ring.append_range(std::array{XY{ring.back().x, pole}, XY{ring[0].x, pole}, ring[0]});
    }
    for (XY& point : ring) point.x += shift_longitude(center.x, exterior_x, period) - center.x;
  }
}

// Returns the copies of `outline` at each multiple of `period` that may overlap the longitude range
// of 360 degrees around `center`.
std::vector<Outline> repeat_outline(const Outline& outline, double center, double period) {
  if (period == 0) return {outline};
  const double start = outline.paths[0][0].x;
  std::vector<Outline> copies(3, outline);
  for (int copy = 0; copy < 3; ++copy) {
    const double offset =
        period * (copy - 1 - std::clamp(std::round((start - center) / period), -2., 2.));
    for (XY& point : copies[copy].paths | std::views::join) point.x += offset;
  }
  return copies;
}

}  // namespace

OutlineProjector::OutlineProjector(const Gdal& gdal, const Grid& grid, const std::string& crs,
                                   const Gdal::Handle* transformation)
    : gdal_(gdal),
      map_(grid.georeference().value()),
      shape_(grid.shape()),
      transformation_(transformation),
      map_period_(describe_crs(map_.crs).get_longitude_period()),
      source_period_(transformation != nullptr ? describe_crs(crs).get_longitude_period()
                                               : map_period_),
      source_bounds_(transformation != nullptr ? compute_source_bounds(crs) : std::nullopt) {}

std::optional<Bounds> OutlineProjector::compute_source_bounds(const std::string& crs) const {
  const Gdal::Handle inverse = gdal_.create_transformation(map_.crs, crs);
  const auto locate = [&](std::int64_t row, std::int64_t column) {
    return gdal_.reproject(inverse, map_.get_cell_center({row, column}));
  };
  const XY center = locate(shape_[0] / 2, shape_[1] / 2);
  const double center_x = std::isfinite(center.x) ? center.x : 0;
  Bounds bounds = kEmptyBounds;
  constexpr std::int64_t kIntervalCount = 16;
  for (std::int64_t i = 0; i <= kIntervalCount; ++i) {
    for (std::int64_t j = 0; j <= kIntervalCount; ++j) {
      const XY point = locate(i * (shape_[0] + 1) / kIntervalCount - 1,
                              j * (shape_[1] + 1) / kIntervalCount - 1);
      extend_bounds(
          bounds,
          {std::isfinite(point.x) ? shift_longitude(point.x, center_x, source_period_) : point.x,
           point.y});
    }
  }
  const XY margin = {(bounds.max.x - bounds.min.x) / 8, (bounds.max.y - bounds.min.y) / 8};
  const bool is_finite = std::isfinite(margin.x + margin.y);
  bounds = {{bounds.min.x - margin.x, bounds.min.y - margin.y},
            {bounds.max.x + margin.x, bounds.max.y + margin.y}};
  if (source_period_ == 0) {
    // The projection of a map of a hemisphere or more may fold.
    const double width = std::abs(map_.transform[1]) * static_cast<double>(shape_[1]);
    return is_finite && (map_period_ == 0 || width < map_period_ / 4) ? std::optional(bounds)
                                                                      : std::nullopt;
  }
  // Many projections are singular on a pole, and ambiguous on the meridian opposite their center.
  const XY limit = {source_period_ / 2 * (1 - 1e-9), source_period_ / 4 * (1 - 1e-6)};
  if (is_finite && bounds.max.x - bounds.min.x < limit.x)
    return Bounds{{bounds.min.x, std::max(bounds.min.y, -limit.y)},
                  {bounds.max.x, std::min(bounds.max.y, limit.y)}};
  const double central_longitude = std::abs(center_x) < source_period_ / 36 ? 0 : center_x;
  const auto compute_gap = [&](XY a, XY b) {
    return compute_cell_distance(gdal_.reproject(*transformation_, a),
                                 gdal_.reproject(*transformation_, b));
  };
  // Where the projection is continuous, the bounds must leave no gap.
  const double y = std::isfinite(center.y) ? center.y / 2 : 0;
  const double half_width =
      compute_gap({central_longitude - limit.x, y}, {central_longitude + limit.x, y}) < 1
          ? source_period_ * 0.501
          : limit.x;
  const auto get_polar_bound = [&](double sign) {
    const double pole = sign * source_period_ / 4;
    return compute_gap({0, pole}, {0, sign * limit.y}) < 1 ? pole : sign * limit.y;
  };
  // The map may contain the pole of a hemisphere that it reaches.
  return Bounds{{central_longitude - half_width,
                 is_finite && bounds.min.y > 0 ? bounds.min.y : get_polar_bound(-1)},
                {central_longitude + half_width,
                 is_finite && bounds.max.y < 0 ? bounds.max.y : get_polar_bound(1)}};
}

double OutlineProjector::compute_cell_distance(XY a, XY b) const {
  const auto [a_row, a_column] = map_.get_fractional_cell(a);
  const auto [b_row, b_column] = map_.get_fractional_cell(b);
  return std::hypot(a_row - b_row, a_column - b_column);
}

XY OutlineProjector::transform_point(XY point, XY previous) const {
  const XY projected = gdal_.reproject(*transformation_, point);
  return {shift_longitude(projected.x, previous.x, map_period_), projected.y};
}

// Bisects the segment until it is straight on the map, and appends all its points but the first.
void OutlineProjector::densify_segment(XY start, XY end, XY projected_end, int depth,
                                       Polyline& output) const {
  constexpr int kMaxDepth = 14;
  constexpr double kToleranceInCells = 0.005;
  // A long segment may bend in both directions, and so pass through the middle of its chord.
  constexpr double kMaxLengthInCells = 16;
  const XY first = output.back();
  const XY middle = {(start.x + end.x) / 2, (start.y + end.y) / 2};
  const XY projected_middle = transform_point(middle, first);
  projected_end.x = shift_longitude(projected_end.x, projected_middle.x, map_period_);
  const XY chord_middle = {(first.x + projected_end.x) / 2, (first.y + projected_end.y) / 2};
  if (depth < kMaxDepth && std::isfinite(projected_middle.x + chord_middle.x) &&
      (compute_cell_distance(projected_middle, chord_middle) > kToleranceInCells ||
       (depth < 2 && compute_cell_distance(first, projected_end) > kMaxLengthInCells))) {
    densify_segment(start, middle, projected_middle, depth + 1, output);
    return densify_segment(middle, end, projected_end, depth + 1, output);
  }
  output.push_back(projected_end);
}

bool OutlineProjector::transform_outline(Outline& outline) const {
  for (Polyline& path : outline.paths) {
    Polyline projected = {gdal_.reproject(*transformation_, path[0])};
    for (std::size_t i = 1; i < path.size() && std::isfinite(projected.back().x); ++i) {
      if (i % 256 == 0) poll_cancellation();
      densify_segment(path[i - 1], path[i], transform_point(path[i], projected.back()), 0,
                      projected);
    }
    if (!std::isfinite(projected.back().x)) return false;
    path = std::move(projected);
  }
  close_rings(outline, map_period_);
  return true;
}

void OutlineProjector::append_cell_outlines(const Outline& outline,
                                            std::vector<Outline>& output) const {
  const double center = map_.get_cell_center({shape_[0] / 2, shape_[1] / 2}).x;
  const Bounds bounds = {{-2, -2},
                         {static_cast<double>(shape_[1] + 2), static_cast<double>(shape_[0] + 2)}};
  for (Outline& copy : repeat_outline(outline, center, map_period_)) {
    for (XY& point : copy.paths | std::views::join) {
      const auto [row, column] = map_.get_fractional_cell(point);
      // The limit keeps the differences of coordinates finite.
      point = {std::clamp(column, -1e300, 1e300), std::clamp(row, -1e300, 1e300)};
    }
    copy = clip_outline(std::move(copy), bounds);
    if (!copy.paths.empty()) output.push_back(std::move(copy));
  }
}

std::optional<std::vector<Outline>> OutlineProjector::project_outline(Outline outline) const {
  for (Polyline& path : outline.paths) {
    if (!std::ranges::all_of(path, [](XY point) { return std::isfinite(point.x + point.y); }))
      return std::nullopt;
    if (outline.is_polygon) path.push_back(path[0]);
    if (source_period_ != 0) unwrap_longitudes(path, source_period_);
  }
  close_rings(outline, source_period_);
  std::vector<Outline> output;
  if (transformation_ == nullptr) {
    append_cell_outlines(outline, output);
    return output;
  }
  const double center = source_bounds_ ? (source_bounds_->min.x + source_bounds_->max.x) / 2 : 0;
  for (Outline& copy : repeat_outline(outline, center, source_period_)) {
    if (source_bounds_) copy = clip_outline(std::move(copy), *source_bounds_);
    if (copy.paths.empty()) continue;
    if (!transform_outline(copy)) return std::nullopt;
    append_cell_outlines(copy, output);
  }
  return output;
}

void rasterize_outline(const Gdal& gdal, const Outline& outline, bool all_touched, const Grid& grid,
                       std::vector<std::size_t>& cells) {
  const Bounds bounds = compute_bounds(outline.paths);
  const auto clamp_to_grid = [&](double value, std::size_t axis) {
    return static_cast<int>(std::clamp(value, 0.0, static_cast<double>(grid.shape()[axis])));
  };
  const int top = clamp_to_grid(bounds.min.y - 1, 0);
  const int left = clamp_to_grid(bounds.min.x - 1, 1);
  const int height = clamp_to_grid(bounds.max.y + 2, 0) - top;
  const int width = clamp_to_grid(bounds.max.x + 2, 1) - left;
  if (height == 0 || width == 0) return;

  enum GeometryType : std::uint8_t { line = 2, polygon = 3, lines = 5, ring = 101 };
  const Gdal::Handle geometry(gdal->OGR_G_CreateGeometry(outline.is_polygon ? polygon : lines),
                              gdal->OGR_G_DestroyGeometry);
  for (const Polyline& path : outline.paths) {
    void* part = gdal->OGR_G_CreateGeometry(outline.is_polygon ? ring : line);
    gdal->OGR_G_SetPoints(part, static_cast<int>(path.size()), &path[0].x, sizeof(XY), &path[0].y,
                          sizeof(XY), nullptr, 0);
    gdal->OGR_G_AddGeometryDirectly(geometry.get(), part);
  }
  const int byte_type = Gdal::to_type_code(DType::uint8);
  const Gdal::Handle raster = gdal.wrap_dataset(
      gdal->GDALCreate(gdal->GDALGetDriverByName("MEM"), "", width, height, 1, byte_type, nullptr));
  const std::array<double, 6> transform = {static_cast<double>(left), 1, 0,
                                           static_cast<double>(top),  0, 1};
  gdal->GDALSetGeoTransform(raster.get(), transform.data());
  const int band = 1;
  const double burn_value = 1;
  const std::array geometries = {geometry.get()};
  const std::array<const char*, 2> options = {all_touched ? "ALL_TOUCHED=TRUE" : nullptr};
  gdal.check(gdal->GDALRasterizeGeometries(raster.get(), 1, &band, 1, geometries.data(), nullptr,
                                           nullptr, &burn_value, options.data(), nullptr,
                                           nullptr) == 0);

  std::vector<std::uint8_t> burned(width);
  for (int row = 0; row < height; ++row) {
    poll_cancellation();
    gdal.check(gdal->GDALRasterIO(gdal->GDALGetRasterBand(raster.get(), band), 0, 0, row, width, 1,
                                  burned.data(), width, 1, byte_type, 0, 0) == 0);
    for (int column = 0; column < width; ++column) {
      if (const Cell cell = {top + row, left + column}; burned[column] != 0 && grid.passable(cell))
        cells.push_back(ravel_index(grid.shape(), cell));
    }
  }
}

}  // namespace brushfire::detail
