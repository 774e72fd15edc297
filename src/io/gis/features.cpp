// Rasterizes the points, lines and polygons of a vector file with GDAL.
#include <algorithm>
#include <cstddef>
#include <filesystem>
#include <format>
#include <nlohmann/json.hpp>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/error.hpp"
#include "io/file_io.hpp"
#include "io/gis/isolation.hpp"
#include "io/gis/locator.hpp"
#include "io/gis/shapes.hpp"
#include "io/text/lines.hpp"
#include "io/text/row.hpp"

namespace brushfire::detail {
namespace {

void* select_layer(const Gdal& gdal, void* dataset, const std::string& requested) {
  const int count = gdal->GDALDatasetGetLayerCount(dataset);
  std::string names;
  for (int layer_index = 0; layer_index < count; ++layer_index) {
    void* layer = gdal->GDALDatasetGetLayer(dataset, layer_index);
    if (requested.empty() ? count == 1 : requested == gdal->OGR_L_GetName(layer)) return layer;
    names += std::format(" '{}'", gdal->OGR_L_GetName(layer));
  }
  throw_file_error(ErrorCode::malformed_file, gdal.get_file_name(),
                   "select one of the layers{} with {}", names, Option{"layer", "NAME"});
}

// Returns the value of a field, the feature id column, or the "id" member of a GeoJSON feature.
std::optional<std::string> find_value(const Gdal& gdal, void* layer, void* feature,
                                      const std::string& name) {
  if (const int field = gdal->OGR_F_GetFieldIndex(feature, name.c_str()); field >= 0)
    return gdal->OGR_F_GetFieldAsString(feature, field);
  if (normalize_column_name(name) == normalize_column_name(gdal->OGR_L_GetFIDColumn(layer)))
    return std::format("{}", gdal->OGR_F_GetFID(feature));
  const char* text = name == "id" ? gdal->OGR_F_GetNativeData(feature) : nullptr;
  if (text == nullptr) return std::nullopt;
  const auto object = nlohmann::json::parse(text, nullptr, false);
  if (!object.contains("id") || !object["id"].is_number()) return std::nullopt;
  return object["id"].dump();
}

// Returns the name of the id column, or "". Some drivers define `id` and `name` for every file, so
// a default column must have a value in the first feature.
std::string select_id_column(const Gdal& gdal, void* layer, void* feature,
                             const std::string& requested) {
  if (is_none(requested)) return "";
  if (!requested.empty() && !find_value(gdal, layer, feature, requested))
    throw_file_error(ErrorCode::malformed_file, gdal.get_file_name(), "{}: there is no column {}",
                     Argument("id"), quote(requested));
  if (!requested.empty()) return requested;
  for (const char* name : {"id", "name"}) {
    if (!find_value(gdal, layer, feature, name).value_or("").empty()) return name;
  }
  return "";
}

class GeometryReader {
 public:
  GeometryReader(const Gdal& gdal, const std::string& crs, Locator& locator)
      : gdal_(gdal), crs_(crs), locator_(locator) {}

  bool has_only_points() const { return !projector_; }

  /// Adds the cells of one feature to the locator. Returns false if it has neither cells nor
  /// points.
  bool add_geometry(void* geometry) {
    const Gdal::Handle linear(gdal_->OGR_G_HasCurveGeometry(geometry, 0) != 0
                                  ? gdal_->OGR_G_GetLinearGeometry(geometry, 1, nullptr)
                                  : nullptr,
                              gdal_->OGR_G_DestroyGeometry);
    cells_.clear();
    has_points_ = false;
    add_parts(linear ? linear.get() : geometry);
    if (!std::ranges::is_sorted(cells_)) std::ranges::sort(cells_);
    cells_.erase(std::ranges::unique(cells_).begin(), cells_.end());
    for (const std::size_t index : cells_)
      locator_.add_cell(unravel_index(locator_.get_grid().shape(), index));
    return has_points_ || !cells_.empty();
  }

 private:
  Polyline read_points(void* geometry) const {
    Polyline points(gdal_->OGR_G_GetPointCount(geometry));
    if (!points.empty())
      gdal_->OGR_G_GetPoints(geometry, &points[0].x, sizeof(XY), &points[0].y, sizeof(XY), nullptr,
                             0);
    return points;
  }

  void add_parts(void* geometry) {
    if (gdal_->OGR_G_IsEmpty(geometry) != 0) return;
    const std::string_view type = gdal_->OGR_G_GetGeometryName(geometry);
    if (type == "POINT") {
      has_points_ = true;
      return locator_.add_point(read_points(geometry).at(0));
    }
    if (type == "LINESTRING") return add_outline({{read_points(geometry)}, false});
    const bool is_polygon = type == "POLYGON" || type == "TRIANGLE";
    std::vector<Polyline> rings;
    for (int index = 0; index < gdal_->OGR_G_GetGeometryCount(geometry); ++index) {
      void* part = gdal_->OGR_G_GetGeometryRef(geometry, index);
      if (!is_polygon) {
        add_parts(part);
      } else if (gdal_->OGR_G_IsEmpty(part) == 0) {
        rings.push_back(read_points(part));
      }
    }
    if (!rings.empty()) add_outline({std::move(rings), true});
  }

  void add_outline(Outline outline) {
    const Grid& grid = locator_.get_grid();
    if (!projector_) projector_.emplace(gdal_, grid, crs_, locator_.get_transformation());
    const bool is_polygon = outline.is_polygon;
    const auto parts = projector_->project_outline(std::move(outline));
    if (!parts)
      locator_.throw_feature_error(
          ErrorCode::malformed_file,
          "{}{}the geometry cannot be transformed to the coordinate system of the map");
    const std::size_t previous_count = cells_.size();
    for (const Outline& part : *parts) rasterize_outline(gdal_, part, !is_polygon, grid, cells_);
    // A thin polygon may contain no cell center.
    if (!is_polygon || cells_.size() > previous_count) return;
    for (const Outline& part : *parts) rasterize_outline(gdal_, part, true, grid, cells_);
  }

  const Gdal& gdal_;
  const std::string& crs_;
  Locator& locator_;
  std::optional<OutlineProjector> projector_;
  std::vector<std::size_t> cells_;
  bool has_points_ = false;
};

Sites read_layer(const std::filesystem::path& path, const Grid& grid, const SiteOptions& options) {
  const Gdal gdal(path.string());
  const Gdal::Handle dataset = gdal.open(path, Gdal::vector);
  void* layer = select_layer(gdal, dataset.get(), options.layer);
  void* layer_crs = gdal.filter_undefined_crs(gdal->OGR_L_GetSpatialRef(layer));
  // GeoJSON always declares WGS 84, so the layer CRS is ignored if the map has no CRS.
  const bool map_has_crs = grid.georeference() && !grid.georeference()->crs.empty();
  const std::string crs = options.crs.empty() && layer_crs != nullptr && map_has_crs
                              ? gdal.export_wkt(layer_crs)
                              : to_wkt(options.crs);
  Locator locator(grid, options, crs, {.file = gdal.get_file_name()});
  GeometryReader reader(gdal, crs, locator);
  std::string id_column;
  std::size_t count = 0;
  while (const Gdal::Handle feature{gdal->OGR_L_GetNextFeature(layer), gdal->OGR_F_Destroy}) {
    if (count == 0) id_column = select_id_column(gdal, layer, feature.get(), options.id);
    locator.begin_feature(
        0, ++count,
        id_column.empty()
            ? std::nullopt
            : std::optional(find_value(gdal, layer, feature.get(), id_column).value_or("")));
    void* geometry = gdal->OGR_F_GetGeometryRef(feature.get());
    const bool is_empty = geometry == nullptr || gdal->OGR_G_IsEmpty(geometry) != 0;
    if ((is_empty || !reader.add_geometry(geometry)) && options.on_wall == OnWall::error)
      locator.throw_feature_error(is_empty ? ErrorCode::malformed_file : ErrorCode::on_wall,
                                  "{}{}the geometry {}; {} omits such features",
                                  is_empty ? "is empty" : "touches no open cell of the map",
                                  Option{"on_wall", "skip"});
  }
  gdal.check(true);
  return locator.build_sites(reader.has_only_points(), options.id.empty() && id_column == "name");
}

}  // namespace

Sites read_features(const std::filesystem::path& path, const Grid& grid,
                    const SiteOptions& options) {
  return run_isolated([&] { return read_layer(path, grid, options); });
}

}  // namespace brushfire::detail
