// Interprets the coordinate variables of a NetCDF file, which GDAL's raster interface omits.
#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "brushfire/geography.hpp"
#include "io/gis/raster.hpp"
#include "io/text/lines.hpp"

namespace brushfire::detail {
namespace {

struct Axis {
  std::string name;
  std::string unit{};
  std::vector<double> coordinates{};

  bool is_longitude() const {
    return name == "lon" || name == "longitude" ||
           (unit.starts_with("degree") && (unit.ends_with("east") || unit.ends_with("_e")));
  }
  bool is_latitude() const {
    return name == "lat" || name == "latitude" ||
           (unit.starts_with("degree") && (unit.ends_with("north") || unit.ends_with("_n")));
  }
  // Returns nullopt unless the coordinates are evenly spaced.
  std::optional<double> find_step() const {
    if (coordinates.size() < 2) return std::nullopt;
    const double step =
        (coordinates.back() - coordinates[0]) / static_cast<double>(coordinates.size() - 1);
    for (std::size_t i = 0; i < coordinates.size(); ++i) {
      if (!(std::abs(coordinates[0] + static_cast<double>(i) * step - coordinates[i]) <
            0.02 * std::abs(step)))
        return std::nullopt;
    }
    return step;
  }
};

Axis read_axis(const Gdal& gdal, void* dimension) {
  Axis axis = {to_lowercase(gdal->GDALDimensionGetName(dimension))};
  const Gdal::Handle variable(gdal->GDALDimensionGetIndexingVariable(dimension),
                              gdal->GDALMDArrayRelease);
  if (!variable || gdal->GDALMDArrayGetDimensionCount(variable.get()) != 1) return axis;
  axis.unit = to_lowercase(gdal->GDALMDArrayGetUnit(variable.get()));
  const Gdal::Handle unpacked(gdal->GDALMDArrayGetUnscaled(variable.get()),
                              gdal->GDALMDArrayRelease);
  gdal.check(unpacked != nullptr);
  const Gdal::Handle row =
      gdal.wrap_dataset(gdal->GDALMDArrayAsClassicDataset(unpacked.get(), 0, 0));
  const int size = gdal->GDALGetRasterXSize(row.get());
  axis.coordinates.resize(size);
  gdal.check(gdal->GDALRasterIO(gdal->GDALGetRasterBand(row.get(), 1), 0, 0, 0, size, 1,
                                axis.coordinates.data(), size, 1,
                                Gdal::to_type_code(DType::float64), 0, 0) == 0);
  return axis;
}

// Returns the last two axes of the variable, or none if it is not in the root group.
std::vector<Axis> read_axes(const Gdal& gdal, const std::filesystem::path& path, void* band) {
  const std::string name(gdal.get_metadata_item(band, "NETCDF_VARNAME"));
  const Gdal::Handle dataset = gdal.open(path, Gdal::multidimensional);
  const Gdal::Handle group(gdal->GDALDatasetGetRootGroup(dataset.get()), gdal->GDALGroupRelease);
  gdal.check(group != nullptr);
  const Gdal::Handle variable(gdal->GDALGroupOpenMDArray(group.get(), name.c_str(), nullptr),
                              gdal->GDALMDArrayRelease);
  gdal->CPLErrorReset();
  if (!variable) return {};
  std::size_t count = 0;
  const auto release = [&](void** list) { gdal->GDALReleaseDimensions(list, count); };
  const std::unique_ptr<void*[], decltype(release)> dimensions(
      gdal->GDALMDArrayGetDimensions(variable.get(), &count), release);
  if (count < 2) return {};
  return {read_axis(gdal, dimensions[count - 2]), read_axis(gdal, dimensions[count - 1])};
}

}  // namespace

bool read_netcdf_axes(const Gdal& gdal, const std::filesystem::path& path, void* band,
                      ParsedMap& parsed) {
  const std::vector<Axis> axes = read_axes(gdal, path, band);
  if (axes.empty()) return false;
  const Axis& rows = axes[0];
  const Axis& columns = axes[1];
  const std::optional<double> height = rows.find_step();
  const std::optional<double> width = columns.find_step();
  const bool is_transposed = rows.is_longitude() || rows.name == "x";
  const bool uses_file_order = !parsed.georeference || is_transposed;
  if (uses_file_order && height && width) {
    const double top = rows.coordinates[0] - *height / 2;
    const double left = columns.coordinates[0] - *width / 2;
    parsed.georeference = {is_transposed ? std::array{top, 0., *height, left, *width, 0.}
                                         : std::array{left, *width, 0., top, 0., *height},
                           parsed.georeference ? parsed.georeference->crs : ""};
  } else if (uses_file_order) {
    parsed.georeference = std::nullopt;
    parsed.is_irregular |= !rows.coordinates.empty() || !columns.coordinates.empty();
    return true;
  }
  auto& [transform, crs] = parsed.georeference.value();
  if (crs.empty() && ((rows.is_latitude() && columns.is_longitude()) ||
                      (rows.is_longitude() && columns.is_latitude())))
    crs = kLongitudeLatitude;
  parsed.is_irregular |= crs.empty() && columns.unit.starts_with("degree");
  // Some versions of GDAL have already converted the transform to the unit of the CRS.
  if (find_metres_per_unit(columns.unit) && width &&
      std::abs(std::hypot(transform[1], transform[4]) / std::abs(*width) - 1) < 0.01)
    parsed.coordinate_unit = columns.unit;
  return uses_file_order;
}

}  // namespace brushfire::detail
