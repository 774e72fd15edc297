// Detects the format of a file of sources or goals.
#include <cstddef>
#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "io/file_io.hpp"
#include "io/gis/locator.hpp"
#include "io/images/image.hpp"
#include "io/text/row.hpp"

namespace brushfire {
namespace {

using namespace detail;

void check_array_options(const std::string& file_name, const SiteOptions& options) {
  reject_point_options(file_name, options);
  reject_argument(file_name, !options.id.empty() && !is_none(options.id), "id",
                  "tables and vector files");
}

Sites read_raster_sites(const std::filesystem::path& path, const Grid& grid,
                        const SiteOptions& options) {
  check_array_options(path.string(), options);
  require_aligned(path, grid);
  const Array values = read_array(path, 0);
  Sites sites = {.cells = make_nonzero_mask(values.view), .are_points = false};
  if (values.view.dtype == DType::boolean || is_none(options.id)) return sites;
  sites.labels = convert_to_labels(path, values);
  return sites;
}

}  // namespace

Sites locate(const Grid& grid, std::span<const XY> points, const SiteOptions& options,
             std::string_view argument) {
  Locator locator(grid, options, options.crs, {.argument = std::string(argument)});
  for (std::size_t index = 0; index < points.size(); ++index) {
    locator.begin_feature(0, points.size() == 1 ? std::nullopt : std::optional(index),
                          std::nullopt);
    locator.add_point(points[index]);
  }
  return locator.build_sites(true, false);
}

Sites read_sites(const std::filesystem::path& path, const Grid& grid, const SiteOptions& options) {
  if (is_vector_file(path)) {
    reject_argument(path.string(), !options.columns.empty(), "columns", "tables of points");
    return read_features(path, grid, options);
  }
  reject_argument(path.string(), !options.layer.empty(), "layer", "vector files");
  if (is_raster(path)) return read_raster_sites(path, grid, options);
  const InputFile file = read_file(path);
  if (is_npy(file)) {
    check_array_options(file.name, options);
    return {read_npy(file)};
  }
  if (is_image(file)) return read_raster_sites(path, grid, options);
  // GDAL identifies GeoJSON by its content, whatever the extension.
  if (grid.georeference() && path != "-" && file.bytes.starts_with('{'))
    return read_features(path, grid, options);
  return grid.georeference()
             ? read_point_table(file, grid, options)
             : read_cell_table(file, options, options.id.empty() ? "none" : options.id);
}

}  // namespace brushfire
