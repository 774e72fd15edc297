// Decides whether GDAL reads a file. It is loaded only for files in no built-in format.
#include <algorithm>
#include <array>
#include <filesystem>
#include <fstream>
#include <string>
#include <string_view>

#include "io/gis/gdal.hpp"
#include "io/gis/isolation.hpp"
#include "io/images/image.hpp"
#include "io/readers.hpp"
#include "io/text/lines.hpp"

namespace brushfire::detail {
namespace {

namespace fs = std::filesystem;

std::string read_start(const fs::path& path) {
  std::string start(256, '\0');
  std::ifstream stream(path, std::ios::binary);
  stream.read(start.data(), std::ssize(start));
  start.resize(stream.gcount());
  return start;
}

bool is_tiff(std::string_view start) {
  using namespace std::string_view_literals;
  return std::ranges::contains(std::array{"II*\0"sv, "MM\0*"sv, "II+\0"sv, "MM\0+"sv},
                               start.substr(0, 4));
}

// Returns whether `path`, which starts with `start`, can only be in a built-in format.
bool has_builtin_format(const fs::path& path, std::string_view start) {
  const InputFile file = {path.string(), {}, start};
  if (is_npy(file) || is_image(file) || start.starts_with("% ")) return true;
  constexpr std::array kTextExtensions = {".txt",  ".csv", ".tsv",      ".map",    ".3dmap",
                                          ".yaml", ".yml", ".el",       ".wel",    ".edges",
                                          ".gr",   ".mtx", ".edgelist", ".graphml"};
  const std::string extension = get_content_extension(path);
  if (to_lowercase(start.substr(0, 6)) == "north:") return false;
  if (file.is_binary() && !start.starts_with("\x1f\x8b")) return false;
  // An ENVI raster may have no extension, and any bytes.
  return std::ranges::contains(kTextExtensions, extension) ||
         (extension.empty() && start.find_first_of("<{") != 0 && !exists(fs::path(path) += ".hdr"));
}

bool is_dataset(const fs::path& path, Gdal::DatasetKind kind) {
  // A pipe can be read only once.
  if (!is_regular_file(path) && !is_directory(path)) return false;
  const std::string start = is_directory(path) ? "" : read_start(path);
  if (is_tiff(start) || is_esri_header(start)) return kind == Gdal::raster;
  if (!is_directory(path) && has_builtin_format(path, start)) return false;
  // Without GDAL, the text readers still apply. Gdal reports its absence for any other file.
  if (!Gdal::is_installed() && (!start.contains('\0') || start.starts_with("\x1f\x8b")) &&
      start.find_first_of("<{") != 0)
    return false;
  return run_isolated([&] { return !Gdal(path.string()).find_dataset(path, kind).empty(); });
}

}  // namespace

bool has_georeference_sidecar(const fs::path& path) {
  const auto has_world_file = [&](const char* extension) {
    return exists(fs::path(path).replace_extension(extension));
  };
  return exists(fs::path(path) += ".aux.xml") ||
         std::ranges::any_of(std::array{".pgw", ".pngw", ".bpw", ".bmpw", ".wld"}, has_world_file);
}

bool is_raster(const fs::path& path) { return is_dataset(path, Gdal::raster); }

bool is_vector_file(const fs::path& path) {
  if (!is_dataset(path, Gdal::vector)) return false;
  // Some drivers, such as GeoPackage, identify both kinds.
  return !is_raster(path) || run_isolated([&] {
    const Gdal gdal(path.string());
    const Gdal::Handle dataset(gdal->GDALOpenEx(gdal.find_dataset(path, Gdal::vector).c_str(),
                                                Gdal::vector, nullptr, nullptr, nullptr),
                               gdal->GDALClose);
    return dataset && gdal->GDALDatasetGetLayerCount(dataset.get()) > 0;
  });
}

bool is_esri_header(std::string_view line) {
  const std::string key = to_lowercase(line.substr(0, 5));
  return (key == "ncols" || key == "nrows") && line.size() > 5 && is_space(line[5]);
}

}  // namespace brushfire::detail
