// Writes a path as GeoJSON, in longitude and latitude as RFC 7946 requires. A grid without a
// coordinate system keeps its own coordinates.
#include <cmath>
#include <cstdint>
#include <nlohmann/json.hpp>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "base/progress.hpp"
#include "geo/crs.hpp"
#include "io/file_io.hpp"
#include "io/gis/gdal.hpp"
#include "io/writers.hpp"

namespace brushfire::detail {
namespace {

using Json = nlohmann::ordered_json;

// Returns lines with longitudes from -180 to 180, cut at the antimeridian (RFC 7946, 3.1.9).
Json cut_at_antimeridian(const std::vector<XY>& points) {
  ProgressReporter progress;
  Json lines = Json::array({Json::array()});
  std::optional<XY> previous;
  for (XY point : points) {
    progress.poll(1);
    point.x = std::remainder(point.x, 360);
    if (previous && std::abs(point.x) == 180) point.x = std::copysign(180, previous->x);
    if (previous && std::abs(point.x - previous->x) > 180) {
      const double edge = std::copysign(180, previous->x);
      const double fraction = (edge - previous->x) / (point.x + 2 * edge - previous->x);
      const double y = previous->y + fraction * (point.y - previous->y);
      lines.back().push_back(Json::array({edge, y}));
      lines.push_back(Json::array({Json::array({-edge, y})}));
    }
    lines.back().push_back(Json::array({point.x, point.y}));
    previous = point;
  }
  return lines;
}

Json make_line_feature(const Path<Number>& path, const Georeference& georeference,
                       const std::string& file_name) {
  ProgressReporter progress;
  std::vector<XY> points;
  points.reserve(path.cells.size() + 1);
  for (const Cell& cell : path.cells) points.push_back(georeference.get_cell_center(cell));
  // A LineString requires at least two positions.
  if (points.size() == 1) points.push_back(points[0]);
  if (!georeference.crs.empty() && !is_wgs84(georeference.crs)) {
    const Gdal gdal(file_name);
    const Gdal::Handle transformation =
        gdal.create_transformation(georeference.crs, std::string(kLongitudeLatitude));
    for (XY& point : points) {
      point = gdal.reproject(transformation, point);
      progress.poll(1);
    }
  }
  Json coordinates = Json::array();
  for (const XY& point : points) {
    if (!std::isfinite(point.x + point.y))
      throw_file_error(ErrorCode::invalid_value, file_name,
                       "a point of the path cannot be transformed to longitude and latitude");
    if (georeference.crs.empty()) coordinates.push_back(Json::array({point.x, point.y}));
    progress.poll(1);
  }
  Json lines = georeference.crs.empty() ? Json::array({std::move(coordinates)})
                                        : cut_at_antimeridian(points);
  const bool is_cut = lines.size() > 1;
  const Json cost =
      path.cost.is_integer() ? Json(path.cost.as<std::int64_t>()) : Json(path.cost.as<double>());
  return {{"type", "Feature"},
          {"properties", {{"cost", cost}}},
          {"geometry",
           {{"type", is_cut ? "MultiLineString" : "LineString"},
            {"coordinates", std::move(is_cut ? lines : lines[0])}}}};
}

}  // namespace

void write_geojson(const std::optional<Path<Number>>& path, const Grid& grid, OutputFile& file) {
  const std::string file_name = file.get_path().string();
  if (!grid.georeference())
    throw_file_error(ErrorCode::invalid_value, file_name,
                     "GeoJSON requires a map with coordinates; save the cells as .csv");
  Json collection = {{"type", "FeatureCollection"}, {"features", Json::array()}};
  if (path)
    collection["features"].push_back(make_line_feature(*path, *grid.georeference(), file_name));
  file.write(collection.dump() + '\n');
}

}  // namespace brushfire::detail
