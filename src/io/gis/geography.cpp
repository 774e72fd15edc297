// Resolves a georeference to the spacing, the periodic axes and the costs of a grid.
#include "brushfire/geography.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "geo/crs.hpp"
#include "io/gis/ground_metric.hpp"
#include "io/gis/units.hpp"
#include "io/readers.hpp"

namespace brushfire {
namespace {

using namespace detail;

// Map units count as ground lengths up to this relative error.
constexpr double kMaxScaleError = 0.01;
// Beyond it, one cell size per row is used if it has at most this relative error.
constexpr double kMaxRowSpacingError = 0.0025;

// Returns up to 17 evenly spaced indices below `size`, including the first and the last.
std::vector<std::int64_t> sample_indices(std::int64_t size) {
  const std::int64_t count = std::min<std::int64_t>(size, 17);
  std::vector<std::int64_t> indices(count);
  for (std::int64_t i = 1; i < count; ++i) indices[i] = i * (size - 1) / (count - 1);
  return indices;
}

// Returns whether get_model(row) is within `tolerance` of the ground at a sample of the cells.
template <class GetModel>
bool matches_ground(const GroundMetric& ground, const Shape& shape, double tolerance,
                    GetModel get_model) {
  for (const std::int64_t row : sample_indices(shape[0])) {
    const Metric model = get_model(row);
    for (const std::int64_t column : sample_indices(shape[1])) {
      const Metric metric = ground.compute_metric(row, column);
      if (metric.is_valid() && !(metric.compute_error(model) <= tolerance)) return false;
    }
  }
  return true;
}

Metric remove_shear(const Metric& metric) { return {metric.row_row, 0, metric.column_column}; }

Spacing to_spacing(const Metric& metric) {
  return {{metric.compute_length(1, 0), metric.compute_length(0, 1)}};
}

// Returns the cell size of each row, or nullopt if that does not describe the ground.
std::optional<Spacing> compute_row_spacing(const GroundMetric& ground, const Shape& shape) {
  const auto get_model = [&](std::int64_t row) {
    return remove_shear(ground.compute_metric(row, shape[1] / 2));
  };
  if (!matches_ground(ground, shape, kMaxRowSpacingError, get_model)) return std::nullopt;
  Spacing spacing;
  for (std::int64_t row = 0; row < shape[0]; ++row) {
    poll_cancellation();
    const Metric metric = get_model(row);
    if (!(metric.row_row > 0 && metric.column_column > 0)) return std::nullopt;
    spacing.row_heights.push_back(metric.compute_length(1, 0));
    spacing.column_widths.push_back(metric.compute_length(0, 1));
  }
  return spacing;
}

// Sets `options.spacing`. Returns whether the lengths also require per-move costs.
bool resolve_spacing(GridOptions& options, const Georeference& map, const CrsProperties& crs,
                     const GroundMetric& ground, const Shape& shape) {
  const auto& t = map.transform;
  const bool is_geographic = crs.kind == CrsProperties::geographic;
  if (is_geographic && t[2] == 0 && t[4] == 0) {
    options.spacing = compute_geographic_spacing(map, shape[0], crs.ellipsoid, crs.unit);
    return false;
  }
  options.spacing = {{std::hypot(t[2], t[5]), std::hypot(t[1], t[4])}};
  // The weights of listed moves are their lengths.
  if (options.moves.is_listed()) return false;
  if (!is_geographic && has_rectangular_cells(map) &&
      matches_ground(ground, shape, kMaxScaleError,
                     [&](std::int64_t) { return ground.get_map_metric(); }))
    return false;
  if (options.moves.get_hex_layout())
    throw_error(ErrorCode::incompatible_arguments,
                "hex {} require cells of equal ground size, which this map lacks; pass {}",
                Argument("moves"), Argument("spacing"));
  if (crs.kind == CrsProperties::projected && !options.wrap.axes[1]) {
    if (std::optional<Spacing> spacing = compute_row_spacing(ground, shape)) {
      options.spacing = std::move(*spacing);
      return false;
    }
  }
  if (const Metric center = ground.compute_metric(shape[0] / 2, shape[1] / 2); center.is_valid()) {
    options.spacing = to_spacing(center);
  } else if (is_geographic) {
    throw_error(ErrorCode::invalid_value, "the map's coordinates are not longitudes and latitudes");
  }
  return true;
}

// Returns the number of cells in 360 degrees along `axis`, or 0 if the map has fewer.
std::int64_t find_period(const Georeference& map, const CrsProperties& crs,
                         const GroundMetric& ground, const Shape& shape, std::size_t axis) {
  if (crs.kind == CrsProperties::geographic) {
    if (map.transform[5 - axis] != 0) return 0;
    const double period = crs.get_longitude_period() / std::abs(map.transform[2 - axis]);
    if (period > static_cast<double>(shape[axis]) + 0.5 || period < 1.5) return 0;
    return std::llround(period);
  }
  // On a cylindrical projection, the first and last columns are then adjacent on the ground.
  constexpr std::int64_t kMinColumnCount = 8;
  if (crs.kind != CrsProperties::projected || axis != 1 || shape[1] < kMinColumnCount) return 0;
  const bool is_periodic = std::ranges::all_of(sample_indices(shape[0]), [&](std::int64_t row) {
    return ground.compute_chord({row, 0}, {row, shape[1] - 1}) <
           1.5 * ground.compute_chord({row, 0}, {row, 1});
  });
  return is_periodic ? shape[1] : 0;
}

void resolve_wrap(GridOptions& options, bool detects_wrap, const Georeference& map,
                  const CrsProperties& crs, const GroundMetric& ground, const Shape& shape) {
  const bool is_default =
      detects_wrap && options.wrap.ndim == 0 && options.wrap.axes == Wrap().axes;
  for (std::size_t axis = 0; axis < 2; ++axis) {
    bool& is_wrapped = options.wrap.axes[axis + 1];
    if (!is_default && !is_wrapped) continue;
    const std::int64_t period = find_period(map, crs, ground, shape, axis);
    if (period == 0 && is_wrapped && crs.kind == CrsProperties::geographic)
      throw_error(ErrorCode::incompatible_arguments,
                  "{}: the {} of this longitude-latitude map do not span 360 degrees of longitude",
                  Argument("wrap"), axis == 0 ? "rows" : "columns");
    if (period == 0) continue;
    is_wrapped = period == shape[axis];
    // A map that repeats its first meridian is joined there by edges of length 0.
    for (std::int64_t index = 0; !is_wrapped && index < shape[1 - axis]; ++index) {
      Cell first = {index, index};
      Cell repeated = first;
      first[axis] = 0;
      repeated[axis] = period;
      options.links.push_back({first, repeated, 0});
      options.links.push_back({repeated, first, 0});
    }
  }
}

bool may_be_in_degrees(const Georeference& map, const Shape& shape) {
  return std::ranges::all_of(std::array{Cell{0, 0}, Cell{shape[0] - 1, shape[1] - 1}},
                             [&](const Cell& cell) {
                               const XY center = map.get_cell_center(cell);
                               return std::abs(center.x) <= 360.001 && std::abs(center.y) <= 90.001;
                             });
}

// Sets the georeference, spacing and wrap. Returns the metres per unit of length, if it is known.
std::optional<double> resolve_map(GridOptions& options, const GeoOptions& geo_options,
                                  CostConversion& conversion) {
  const Shape& shape = conversion.shape;
  const Georeference& map = options.georeference.value();
  // Lengths that the caller gives do not require GDAL.
  if (options.spacing && geo_options.speed.empty() && !geo_options.ellipsoid && !is_wgs84(map.crs))
    return std::nullopt;
  const CrsProperties crs =
      geo_options.ellipsoid
          ? CrsProperties{CrsProperties::geographic, kRadiansPerDegree, *geo_options.ellipsoid}
          : describe_crs(map.crs);
  const GroundMetric ground(map, crs);
  if (!options.spacing && resolve_spacing(options, map, crs, ground, shape))
    conversion.distorted_map = map;
  resolve_wrap(options, geo_options.detects_wrap, map, crs, ground, shape);
  if (map.crs.empty()) return std::nullopt;
  return crs.kind == CrsProperties::geographic ? 1 : crs.unit;
}

std::string get_length_unit_name(double metres) {
  for (const char* unit : {"m", "km", "ft"}) {
    if (std::abs(metres / find_metres_per_unit(unit).value() - 1) < 1e-5) return unit;
  }
  return "";
}

Array convert_speeds(const GridOptions& options, double time_at_unit_speed, const Cell& origin) {
  const Shape shape = get_grid_shape(options);
  const Array mask = options.cost_mask ? make_nonzero_mask(options.cost_mask) : Array{};
  const auto* is_masked = static_cast<const bool*>(mask.view.data);
  return transform_array<double>(options.cost, [&](auto input, std::size_t index) {
    const auto speed = static_cast<double>(input);
    if (!std::isfinite(speed) || speed == 0 || (is_masked != nullptr && is_masked[index]))
      return kUnreached<double>;
    if (speed > 0) return time_at_unit_speed / speed;
    const std::size_t cell_index = index % get_element_count(shape);
    if (options.passable.shape == shape &&
        read_number(options.passable, cell_index).as<double>() == 0)
      return kUnreached<double>;
    Cell cell = unravel_index(shape, cell_index);
    for (std::size_t axis = 0; axis < std::min(cell.ndim(), origin.ndim()); ++axis)
      cell[axis] += origin[axis];
    throw_error(ErrorCode::invalid_value, "the speed at {} is negative: {}", cell, Number(speed));
  });
}

}  // namespace

std::string to_wkt(const std::string& crs) {
  if (crs.empty() || (crs.contains('[') && !crs.starts_with('{'))) return crs;
  if (to_lowercase(crs) == "epsg:4326" || crs == "4326") return std::string(kLongitudeLatitude);
  const Gdal gdal("");
  return gdal.export_wkt(gdal.parse_crs(crs).get());
}

Shape get_grid_shape(const GridOptions& options) {
  if (!options.cost) return (options.passable ? options.passable : options.regions).shape;
  return options.step == Step::move ? get_slice(options.cost, 0).shape : options.cost.shape;
}

std::optional<Georeference> resolve_georeference(std::optional<Georeference> georeference,
                                                 const GeoOptions& geo_options) {
  if (geo_options.transform)
    georeference = Georeference{*geo_options.transform, georeference ? georeference->crs : ""};
  if (!georeference) {
    if (geo_options.crs.empty()) return std::nullopt;
    throw_error(ErrorCode::incompatible_arguments, "{} requires {}, or a map with coordinates",
                Argument("crs"), Argument("transform"));
  }
  auto& [t, crs] = *georeference;
  // The coefficients of an affine.Affine would describe an extremely sheared map.
  const bool has_affine_order = t[1] == 0 && t[3] == 0 && t[5] != 0;
  if (has_affine_order || !std::isfinite(t[0] + t[3]) || !std::isnormal(t[1] * t[5] - t[2] * t[4]))
    throw_error(ErrorCode::invalid_value,
                "{} must be finite and invertible, in GDAL's order: x, cell width, 0, y, 0, cell "
                "height",
                Argument("transform"));
  crs = to_wkt(geo_options.crs.empty() ? crs : geo_options.crs);
  const std::optional<double> metres = find_metres_per_unit(geo_options.coordinate_unit);
  if (!metres || crs.empty()) return georeference;
  const CrsProperties properties = describe_crs(crs);
  if (properties.kind == CrsProperties::geographic)
    throw_error(ErrorCode::incompatible_arguments,
                "{} is geographic, but the coordinates are in {}", Argument("crs"),
                geo_options.coordinate_unit);
  // "feet" may denote US survey feet, which differ by 2e-6.
  if (const double scale = *metres / properties.unit; std::abs(scale - 1) > 1e-5) {
    for (double& coefficient : t) coefficient *= scale;
  }
  return georeference;
}

CostConversion resolve_geometry(GridOptions& options, const GeoOptions& geo_options,
                                const Shape& shape) {
  if (geo_options.speed.empty() && !geo_options.time_unit.empty())
    throw_error(ErrorCode::incompatible_arguments, "{} requires {}", Argument("time_unit"),
                Argument("speed"));
  if (!geo_options.speed.empty() && !options.cost)
    throw_error(ErrorCode::incompatible_arguments, "{} requires the speeds as {}",
                Argument("speed"), Argument("cost"));
  CostConversion conversion = {.shape = shape};
  const bool has_spacing = static_cast<bool>(options.spacing);
  options.georeference = resolve_georeference(options.georeference, geo_options);
  // Grid rejects a georeference in 3D.
  const bool is_map = options.georeference && shape.ndim() == 2 && std::ranges::min(shape) > 0;
  if (is_map) check_cell_count("the map", shape, 0);
  std::optional<double> metres =
      is_map ? resolve_map(options, geo_options, conversion) : std::nullopt;
  if (options.georeference && !options.spacing) options.spacing = {{1}};

  SpaceMetadata& metadata = options.metadata;
  if (metadata.length_unit.empty() && (!has_spacing || !is_map))
    metadata.length_unit = metres ? get_length_unit_name(*metres) : geo_options.coordinate_unit;
  std::string time_unit = to_lowercase(geo_options.time_unit);
  if (!geo_options.speed.empty()) {
    if (!metres) metres = find_metres_per_unit(metadata.length_unit);
    if (!metres && is_map && !has_spacing && may_be_in_degrees(*options.georeference, shape))
      throw_error(ErrorCode::incompatible_arguments,
                  "{} requires lengths, but the map has no coordinate system and may be in "
                  "degrees; pass {}, or the cell size in metres as {}",
                  Argument("speed"), Option{"crs", "EPSG:4326"}, Argument("spacing"));
    const SpeedUnit speed_unit = parse_speed_unit(geo_options.speed);
    if (time_unit.empty()) time_unit = speed_unit.time_unit;
    conversion.time_at_unit_speed = metres.value_or(1) *
                                    parse_seconds_per_unit(speed_unit.time_unit) /
                                    (speed_unit.metres * parse_seconds_per_unit(time_unit));
  }
  if (metadata.distance_unit.empty())
    metadata.distance_unit = options.cost ? time_unit : metadata.length_unit;
  return conversion;
}

GridState convert_costs(GridOptions options, const CostConversion& conversion, const Cell& origin) {
  GridState state = {std::move(options)};
  if (conversion.time_at_unit_speed != 0) {
    const Array costs = convert_speeds(state.options, conversion.time_at_unit_speed, origin);
    state.options.cost = costs.view;
    state.options.cost_mask = {};
    state.owners.push_back(costs.owner);
  }
  if (conversion.distorted_map) apply_move_lengths(state, conversion, origin);
  return state;
}

Grid make_grid(const GridOptions& options, const GeoOptions& geo_options) {
  GridOptions resolved = options;
  const CostConversion conversion =
      resolve_geometry(resolved, geo_options, get_grid_shape(options));
  return Grid(convert_costs(std::move(resolved), conversion).options);
}

bool are_aligned(const Georeference& map, const Georeference& other, const Shape& shape) {
  std::optional<Gdal> gdal;
  Gdal::Handle transformation(nullptr, nullptr);
  if (!map.crs.empty() && !other.crs.empty() && !are_same_crs(map.crs, other.crs))
    transformation = gdal.emplace("").create_transformation(other.crs, map.crs);
  const auto is_aligned = [&](const Cell& cell) {
    XY center = other.get_cell_center(cell);
    if (transformation) {
      // A corner of a world map may be outside the domain of its projection.
      if (const XY point = gdal->reproject(transformation, center); std::isfinite(point.x))
        center = point;
    }
    const auto [row, column] = map.get_fractional_cell(center);
    return std::hypot(row - 0.5 - static_cast<double>(cell[0]),
                      column - 0.5 - static_cast<double>(cell[1])) < 0.05;
  };
  return std::ranges::all_of(std::array{Cell{0, 0}, Cell{shape[0] - 1, 0}, Cell{0, shape[1] - 1},
                                        Cell{shape[0] / 3, shape[1] / 3}},
                             is_aligned);
}

}  // namespace brushfire
