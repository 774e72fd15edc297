// Renders a field at one pixel per cell, or downsampled by an integer factor.
#include "brushfire/picture.hpp"

#include <algorithm>

#include "base/error.hpp"
#include "brushfire/cancellation.hpp"
#include "render/image_plane.hpp"
#include "render/palette.hpp"
#include "render/rasterizer.hpp"

namespace brushfire {
namespace detail {

Extent get_grid_extent(const AnyField& field) {
  const Shape shape = field.get_space().as_grid("an image").shape();
  return Extent(shape.ndim() == 2 ? Point{1, shape[0], shape[1]}
                                  : Point{shape[0], shape[1], shape[2]});
}

std::int64_t select_plane(const AnyField& field, const PictureOptions& options) {
  const Extent extent = get_grid_extent(field);
  const std::span sources = field.get_source_indices();
  const std::int64_t plane =
      options.plane.value_or(sources.empty() ? 0 : extent.to_point(sources[0]).plane);
  if (plane < 0 || plane >= extent.get_plane_count())
    throw_error(ErrorCode::invalid_value, "{} must be 0 to {}, not {}", Argument("plane"),
                extent.get_plane_count() - 1, plane);
  return plane;
}

}  // namespace detail

Picture draw(const AnyField& field, const PictureOptions& options) {
  using namespace detail;
  const Extent extent = get_grid_extent(field);
  if (extent.get_cell_count() == 0) return {};
  const std::int64_t plane = select_plane(field, options);
  if (options.longest_side < 1)
    throw_error(ErrorCode::invalid_value, "{} must be positive, not {}", Argument("longest_side"),
                options.longest_side);
  const std::int64_t row_count = extent.get_row_count();
  const std::int64_t column_count = extent.get_column_count();
  const std::int64_t factor = (std::max(row_count, column_count) - 1) / options.longest_side + 1;
  Picture image = {(row_count - 1) / factor + 1, (column_count - 1) / factor + 1};

  const Palette palette(field, options.layer);
  // Each pixel is the mean of at most 4x4 cells. An odd stride avoids aliasing with mazes.
  const std::int64_t stride = (factor + 3) / 4 | 1;
  for (std::int64_t top = 0; top < row_count; top += factor) {
    poll_cancellation();
    for (std::int64_t left = 0; left < column_count; left += factor) {
      Colour mean{};
      double sample_count = 0;
      for (std::int64_t row = top; row < std::min(top + factor, row_count); row += stride) {
        for (std::int64_t column = left; column < std::min(left + factor, column_count);
             column += stride) {
          const Colour sample = palette.get_cell_color(extent.to_index({plane, row, column}));
          mean = blend_colors(mean, sample, 1 / ++sample_count);
        }
      }
      image.pixels.push_back(mean);
    }
  }

  const std::int64_t marker_radius = std::max(image.height, image.width) / 256;
  palette.for_each_marker(options.path, [&](std::size_t index, Colour color) {
    const Point point = extent.to_point(static_cast<VertexIndex>(index));
    if (point.plane != plane) return;
    const std::int64_t left = std::max<std::int64_t>(point.column / factor - marker_radius, 0);
    const std::int64_t right = std::min(point.column / factor + marker_radius + 1, image.width);
    const std::int64_t top = std::max<std::int64_t>(point.row / factor - marker_radius, 0);
    const std::int64_t bottom = std::min(point.row / factor + marker_radius + 1, image.height);
    Rasterizer(image).fill_rectangle(left, top, right - left, bottom - top, color);
  });
  return image;
}

}  // namespace brushfire
