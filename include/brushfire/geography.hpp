// Builds grids from a coordinate reference system (CRS), a transform and speeds.
#pragma once

#include <array>
#include <optional>
#include <string>
#include <string_view>

#include "brushfire/grid.hpp"
#include "brushfire/state.hpp"

namespace brushfire {

/// An ellipsoid of revolution. The default is WGS 84.
struct Ellipsoid {
  double semi_major_axis = 6378137;  ///< In metres.
  double flattening = 1 / 298.257223563;
};

/// The position of a grid on the ground. `crs` and `transform` override GridOptions::georeference.
struct GeoOptions {
  /// A name such as "EPSG:32633", or well-known text. All but WGS 84 require GDAL.
  std::string crs{};
  /// As in Georeference.
  std::optional<std::array<double, 6>> transform{};
  /// `cost` holds speeds in "km/h", "mph", "knots", "m/s", "m/min" or "ft/s", and zero is a wall.
  std::string speed{};
  /// The unit of the distances: "s", "min", "h" or "d". Defaults to the time unit of `speed`.
  std::string time_unit{};
  /// Whether a grid that spans 360 degrees wraps if GridOptions::wrap has its default value.
  bool detects_wrap = true;
  /// The unit of the transform, such as "km". Defaults to that of the CRS.
  std::string coordinate_unit{};
  /// Declares that the CRS is in degrees on this ellipsoid, so that GDAL is not required.
  std::optional<Ellipsoid> ellipsoid{};
};

/// Returns a grid whose lengths are ground distances: metres on a longitude-latitude map, and
/// otherwise the unit of the CRS. Map units are kept if their scale error is at most 1%, and
/// `options.spacing` overrides all lengths. If the lengths are sheared or vary within a row, the
/// grid has Step::move, with float32 costs that include the scale of each move. O(cells).
Grid make_grid(const GridOptions& options, const GeoOptions& geo_options);

/// The part of make_grid() that reads the arrays.
struct CostConversion {
  /// The time to travel one unit of length at speed 1, or 0 if `cost` does not hold speeds.
  double time_at_unit_speed = 0;
  /// Set if the costs must include the scale of each move on this map.
  std::optional<Georeference> distorted_map{};
  Shape shape{};  ///< Of the whole grid.
};

/// The first step of make_grid(), for a grid of `shape`. Sets the georeference, spacing, wrap,
/// links and units of `options`, and reads no array element. O(rows).
CostConversion resolve_geometry(GridOptions& options, const GeoOptions& geo_options,
                                const Shape& shape);
/// The second step of make_grid(). The arrays may be a window that starts at the cell `origin`.
GridState convert_costs(GridOptions options, const CostConversion& conversion,
                        const Cell& origin = {0, 0, 0});
/// Returns the shape of Grid(options), without validating it.
Shape get_grid_shape(const GridOptions& options);

/// Returns the transform and the well-known text that `geo_options` give, in the unit of the CRS.
std::optional<Georeference> resolve_georeference(std::optional<Georeference> georeference,
                                                 const GeoOptions& geo_options);
/// Returns whether the cells of two maps of `shape` coincide. An empty CRS equals any other.
bool are_aligned(const Georeference& map, const Georeference& other, const Shape& shape);

/// Returns the well-known text of a coordinate system such as "EPSG:32633".
std::string to_wkt(const std::string& crs);
/// Returns the length in metres of a unit such as "km" or "feet", or nullopt if it is unknown.
std::optional<double> find_metres_per_unit(std::string_view unit);

}  // namespace brushfire
