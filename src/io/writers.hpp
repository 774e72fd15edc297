// The writers of binary and structured formats.
#pragma once

#include <optional>
#include <span>
#include <string>

#include "brushfire/files.hpp"
#include "io/output_file.hpp"

namespace brushfire::detail {

/// Writes `array`, which may have any strides, in row-major order.
void write_npy(const View& array, OutputFile& file);
/// Stores names[k - 1] as the metadata item of label k.
void write_tiff(const AnyField& field, Layer layer, std::span<const std::string> names,
                const OutputFile& file);
/// Writes a collection of one line, or an empty collection if there is no `path`.
void write_geojson(const std::optional<Path<Number>>& path, const Grid& grid, OutputFile& file);

}  // namespace brushfire::detail
