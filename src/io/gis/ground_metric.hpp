// The ground lengths of the cells of a map, in any coordinate reference system (CRS).
#pragma once

#include <array>
#include <cmath>
#include <cstdint>
#include <numbers>
#include <optional>
#include <string>

#include "brushfire/geography.hpp"
#include "io/gis/gdal.hpp"

namespace brushfire::detail {

struct CrsProperties {
  enum Kind : std::uint8_t { cartesian, projected, geographic };

  Kind kind = cartesian;
  double unit = 1;  ///< In radians if `kind` is geographic, and otherwise in metres.
  Ellipsoid ellipsoid{};

  /// Returns 360 degrees in the unit of the CRS, or 0 unless it is geographic.
  double get_longitude_period() const {
    return kind == geographic ? std::round(2e6 * std::numbers::pi / unit) / 1e6 : 0;
  }
};

/// Loads GDAL unless `crs` is empty or WGS 84.
CrsProperties describe_crs(const std::string& crs);
/// Returns whether coordinates need no transformation between two systems, by their text alone.
bool are_same_crs(const std::string& crs, const std::string& other);

/// The first fundamental form of the ground at a cell: the dot products of a step of one row and a
/// step of one column. They are NaN outside the domain of the projection.
struct Metric {
  double row_row;
  double row_column;
  double column_column;

  bool is_valid() const { return std::isfinite(row_row + column_column); }
  double compute_length(double rows, double columns) const {
    return std::sqrt(std::fmax(
        rows * rows * row_row + 2 * rows * columns * row_column + columns * columns * column_column,
        0));
  }
  /// Returns the maximum relative difference from the lengths of `other`, over all directions.
  double compute_error(const Metric& other) const;
};

/// Lengths are in metres on a geographic map, and otherwise in the unit of the CRS.
class GroundMetric {
 public:
  GroundMetric(const Georeference& georeference, const CrsProperties& crs);

  /// Returns the metric at the center of a cell.
  Metric compute_metric(std::int64_t row, std::int64_t column) const;
  /// Returns the metric of the transform alone.
  Metric get_map_metric() const { return to_cell_metric({1, 0, 0}, {0, 1, 0}); }
  /// Returns the straight-line distance between two cell centers of a projected map.
  double compute_chord(const Cell& from, const Cell& to) const;

 private:
  using Vector = std::array<double, 3>;

  Vector to_geocentric(XY point) const;
  Metric to_cell_metric(const Vector& per_x, const Vector& per_y) const;

  Georeference georeference_;
  CrsProperties crs_;
  std::optional<Gdal> gdal_;
  Gdal::Handle to_geographic_{nullptr, nullptr};
  double radians_per_unit_ = 1;  ///< Of the results of `to_geographic_`.
};

/// Replaces the costs of `state` with one layer per move, which includes the ground length of each
/// edge. The arrays are a window of `conversion.shape` that starts at `origin`.
void apply_move_lengths(GridState& state, const CostConversion& conversion, const Cell& origin);

}  // namespace brushfire::detail
