// Reads array arguments: labels, start distances, times, links and sources.
#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <string_view>
#include <vector>

#include "base/progress.hpp"
#include "io/file_io.hpp"
#include "io/images/image.hpp"
#include "io/parse_map.hpp"
#include "io/text/lines.hpp"

namespace brushfire {
namespace {

using namespace detail;
namespace fs = std::filesystem;

// Text stores the planes of a volume as consecutive rows.
Array reshape_to_volume(Array array, const Shape& grid) {
  View& values = array.view;
  if (grid.ndim() == 3 && values.shape == Shape{grid[0] * grid[1], grid[2]} &&
      values.strides[1] == 1)
    values = view(values.data, values.dtype, grid);
  return array;
}

Array read_numbers(const fs::path& path, const InputFile& file, TextKind kind, double fill) {
  return extract_array(
      file,
      parse_map(path, file, kind, {.format = is_ros_map(path) ? Format::automatic : Format::cost}),
      fill);
}

}  // namespace

Array detail::convert_to_labels(const fs::path& path, const Array& values) {
  if (!is_floating_point(values.view.dtype)) return values;
  return transform_array<std::int64_t>(values.view, [&](auto input, std::size_t index) {
    const double id = std::isnan(static_cast<double>(input)) ? 0 : static_cast<double>(input);
    if (id != std::floor(id) || std::abs(id) > 0x1p53)
      throw_file_error(ErrorCode::malformed_file, path.string(),
                       "the id {} at {} is not an integer", id,
                       unravel_index(values.view.shape, index));
    return static_cast<std::int64_t>(id);
  });
}

void require_aligned(const fs::path& path, const Grid& grid) {
  const std::optional<Georeference>& map = grid.georeference();
  const std::optional<Georeference> other =
      map && (is_raster(path) || has_georeference_sidecar(path)) ? read_georeference(path)
                                                                 : std::nullopt;
  if (map && other && !are_aligned(*map, *other, grid.shape()))
    throw_file_error(ErrorCode::malformed_file, path.string(),
                     "the raster is not aligned with the map; warp it to the same coordinate "
                     "system, extent and resolution");
}

Array read_array(const fs::path& path, double missing) {
  const InputFile file = open_input(path);
  // If zero denotes absence, a color image is thresholded by brightness.
  if (missing == 0 && is_image(file)) {
    if (const Image image = read_image(file, true); image.channels > 2)
      return threshold_image(file, image, false);
  }
  return read_numbers(path, file, get_text_kind(path), missing);
}

Array read_passable(const fs::path& path) {
  const InputFile file = open_input(path);
  Array passable = extract_array(file, parse_map(path, file, get_text_kind(path), {}), 0);
  if (!is_floating_point(passable.view.dtype)) return passable;
  return transform_array<double>(passable.view, [](auto value, std::size_t) {
    return std::isnan(static_cast<double>(value)) ? 0 : static_cast<double>(value);
  });
}

Array read_values(const fs::path& path, const Shape& grid) {
  const InputFile file = open_input(path);
  Array array = read_numbers(path, file, TextKind::table, 0);
  View& values = array.view;
  if (values.shape == grid || values.shape.ndim() != 2 || std::ranges::min(values.shape) > 1)
    return reshape_to_volume(array, grid);
  // A single column of numbers may be a text map with one digit per cell.
  if (values.shape == Shape{grid[0], 1} &&
      std::ranges::all_of(split_lines(file.bytes), [&](const auto& line) {
        return std::ssize(line.text) == grid[1] &&
               line.text.find_first_not_of("0123456789") == std::string_view::npos;
      }))
    return read_numbers(path, file, TextKind::map, 0);
  values = view(values.data, values.dtype, {get_element_count(values.shape)});
  return array;
}

Array read_labels(const fs::path& path, const Shape& grid) {
  return convert_to_labels(path, read_values(path, grid));
}

Array read_times(const fs::path& path, const Shape& grid) {
  Array times = read_numbers(path, open_input(path), TextKind::times, kUnreached<double>);
  // A saved field stores NaN in unreached cells.
  if (is_raster(path) && is_floating_point(times.view.dtype))
    times = transform_array<double>(times.view, [](auto time, std::size_t) {
      return std::isnan(static_cast<double>(time)) ? kUnreached<double> : static_cast<double>(time);
    });
  return reshape_to_volume(times, grid);
}

Array read_sources(const fs::path& path) {
  const InputFile file = read_file(path);
  return is_npy(file) ? read_npy(file) : read_cell_list(file, split_lines(file.bytes));
}

}  // namespace brushfire
