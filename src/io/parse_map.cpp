#include "io/parse_map.hpp"

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <string>
#include <utility>
#include <vector>

#include "base/array_reader.hpp"
#include "io/images/image.hpp"
#include "io/text/lines.hpp"

namespace brushfire::detail {

namespace fs = std::filesystem;

InputFile open_input(const fs::path& path) {
  return is_raster(path) ? InputFile{path.string(), {}, {}} : read_file(path);
}

bool is_ros_map(const fs::path& path) {
  return get_extension(path) == ".yaml" || get_extension(path) == ".yml";
}

TextKind get_text_kind(const fs::path& path) {
  const std::string extension = get_content_extension(path);
  return extension == ".csv" || extension == ".tsv" ? TextKind::table : TextKind::map;
}

ParsedMap parse_map(const fs::path& path, const InputFile& file, TextKind kind,
                    const ReadOptions& read_options) {
  if (!file.storage) return read_raster(path, read_options.band);
  if (is_ros_map(path)) return read_ros_map(file, path.parent_path(), read_options);
  if (is_image(file)) {
    ParsedMap parsed = read_image_map(file, read_options.format);
    if (has_georeference_sidecar(path)) parsed.georeference = read_georeference(path);
    return parsed;
  }
  if (is_npy(file)) {
    ParsedMap parsed;
    Array array = read_npy(file);
    (array.view.dtype == DType::boolean ? parsed.passable : parsed.cost) = std::move(array);
    return parsed;
  }
  if (file.is_binary())
    file.throw_format_error(
        "not a text map, a MovingAI map, a .npy array, a PNG, a PGM or a raster; if it is text, "
        "save it as UTF-8");
  const std::vector<Line> lines = split_lines(file.bytes);
  if (is_voxel_map(lines)) return read_voxel_map(file, lines);
  return is_movingai(lines) ? read_movingai(file, lines) : read_text_map(file, lines, kind);
}

Array extract_array(const InputFile& file, const ParsedMap& parsed, double fill) {
  if (parsed.cost.view && parsed.passable.view)
    file.throw_format_error(
        "the file holds both walls and numbers; an array must contain only one of them");
  if (!parsed.nodata_mask.view) return parsed.cost.view ? parsed.cost : parsed.passable;
  const auto* nodata_mask = static_cast<const std::uint8_t*>(parsed.nodata_mask.view.data);
  const View& values = parsed.cost.view;
  if (fill != 0)
    return transform_array<double>(values, [&](auto value, std::size_t index) {
      return nodata_mask[index] != 0 ? fill : static_cast<double>(value);
    });
  // Every element type represents 0, so the type is preserved.
  return dispatch_dtype(values.dtype, [&]<class T>(T) {
    return transform_array<T, T>(values, [&](T value, std::size_t index) {
      return nodata_mask[index] != 0 || std::isnan(static_cast<double>(value)) ? T{0} : value;
    });
  });
}

}  // namespace brushfire::detail
