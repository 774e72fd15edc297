// Detects the format of a map or array file, and calls its reader.
#pragma once

#include <filesystem>

#include "io/readers.hpp"

namespace brushfire::detail {

/// Reads `path` into memory, unless it is a raster, which GDAL reads itself.
InputFile open_input(const std::filesystem::path& path);
bool is_ros_map(const std::filesystem::path& path);
TextKind get_text_kind(const std::filesystem::path& path);
ParsedMap parse_map(const std::filesystem::path& path, const InputFile& file, TextKind kind,
                    const ReadOptions& read_options);
/// Returns the only array of `parsed`, with nodata replaced by `fill`.
Array extract_array(const InputFile& file, const ParsedMap& parsed, double fill);

}  // namespace brushfire::detail
