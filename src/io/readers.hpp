// Declares the reader of each format.
#pragma once

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/array_reader.hpp"
#include "io/file_io.hpp"
#include "io/text/lines.hpp"

namespace brushfire::detail {

/// The arrays of a map file, and the default options of its format.
struct ParsedMap {
  Array passable{};
  Array cost{};
  Marks marks{};
  Moves moves{};
  std::optional<Corners> corners{};
  Array nodata_mask{};  ///< True where `cost` is nodata.
  std::optional<Georeference> georeference{};
  Spacing spacing{};
  std::string length_unit{};      ///< The unit of `spacing`.
  std::string coordinate_unit{};  ///< The unit of `georeference`, if it may not be that of the CRS.
  /// Whether the file has map coordinates that no affine transform describes.
  bool is_irregular = false;
  /// What the planes of `cost` are if the file does not declare them as depth, such as "channels".
  std::string plane_meaning{};
  /// If true, a `cost` with only one non-zero value is interpreted as a mask.
  bool is_image = false;
  std::vector<std::string> input_files{};  ///< Other files that were read.
  std::vector<std::string> warnings{};
  /// The error for a table that may not be a grid, unless the format is Format::grid.
  std::optional<ErrorInfo> ambiguity{};
};

template <class T>
Array make_owned_array(std::vector<T> values, const Shape& shape, DType dtype = get_dtype<T>()) {
  const auto owner = std::make_shared<std::vector<T>>(std::move(values));
  return {owner, view(owner->data(), dtype, shape)};
}

/// Returns a row-major array of convert(value, index). `In` is the element type of `values`.
template <class Out, class In, class Convert>
Array transform_array(const View& values, Convert convert) {
  const std::size_t count = get_element_count(values.shape);
  const auto storage = std::make_shared<Buffer>();
  Out* out = storage->ensure_capacity<Out>(count + 1);
  Buffer staging;
  BlockReader reader(values, staging);
  for_each_block(0, count, [&](std::size_t first, std::size_t size) {
    const auto* block = static_cast<const In*>(reader.read(first, size));
    for (std::size_t i = 0; i < size; ++i) out[first + i] = convert(block[i], first + i);
  });
  return {storage, view(out, values.shape)};
}

/// Dispatches on the element type of `values`, so `convert` must accept every type.
template <class Out, class Convert>
Array transform_array(const View& values, Convert convert) {
  return dispatch_dtype(values.dtype,
                        [&]<class In>(In) { return transform_array<Out, In>(values, convert); });
}

/// Returns a bool array that is true where `values` is neither zero nor NaN.
inline Array make_nonzero_mask(const View& values) {
  return transform_array<bool>(values, [](auto value, std::size_t) {
    return value != 0 && !std::isnan(static_cast<double>(value));
  });
}

/// These return whether GDAL identifies `path`, unless it is in a built-in format.
bool is_raster(const std::filesystem::path& path);
bool is_vector_file(const std::filesystem::path& path);
/// Returns whether a world file or an .aux.xml file accompanies the image `path`.
bool has_georeference_sidecar(const std::filesystem::path& path);
bool is_esri_header(std::string_view line);
ParsedMap read_raster(const std::filesystem::path& path, int band);
std::optional<Georeference> read_georeference(const std::filesystem::path& path);
/// Sets the spacing and `plane_meaning` from the description of a TIFF with `sample_count` bands.
void read_voxel_size(const InputFile& file, std::string_view description, const Shape& shape,
                     int sample_count, XY pixels_per_unit, bool is_per_centimetre,
                     ParsedMap& parsed);
/// Converts `parsed.cost` according to `read_options.reclass`.
void apply_reclass(const InputFile& file, const ReadOptions& read_options, ParsedMap& parsed);
/// Returns `values` with an integer type. NaN becomes 0, and a fraction is an error of `path`.
Array convert_to_labels(const std::filesystem::path& path, const Array& values);

ParsedMap read_ros_map(const InputFile& file, const std::filesystem::path& directory,
                       const ReadOptions& read_options);

bool is_npy(const InputFile& file);
Array read_npy(const InputFile& file);

bool is_movingai(const std::vector<Line>& lines);
ParsedMap read_movingai(const InputFile& file, const std::vector<Line>& lines);

bool is_voxel_map(const std::vector<Line>& lines);
ParsedMap read_voxel_map(const InputFile& file, const std::vector<Line>& lines);

Array read_cell_list(const InputFile& file, const std::vector<Line>& lines);

/// Detects a graph by its extension or its first lines. Throws if the file may also be a grid.
bool is_graph(const InputFile& file, std::string_view extension);
Graph read_graph(const InputFile& file, std::string_view extension, const ReadOptions& read_options,
                 SpaceMetadata metadata);

/// A line without delimiters is one field in a `table`, and one field per character otherwise. In
/// `times`, the symbols `#`, `.` and `-` denote infinity.
enum class TextKind : std::uint8_t { map, table, times };
ParsedMap read_text_map(const InputFile& file, const std::vector<Line>& lines, TextKind kind);

}  // namespace brushfire::detail
