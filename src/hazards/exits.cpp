#include "hazards/exits.hpp"

#include <algorithm>
#include <cstdint>

#include "base/error.hpp"
#include "field/sources.hpp"
#include "grid/grid_data.hpp"

namespace brushfire::detail {
namespace {

std::vector<VertexIndex> list_open_border_cells(const GridData& grid) {
  std::vector<VertexIndex> vertices;
  const Extent& extent = grid.extent;
  const Point& wraps = grid.extra_edges.get_wrapped_axes();
  if (count_nonzero_axes(wraps) == static_cast<int>(grid.shape.ndim()))
    throw_error(ErrorCode::invalid_value,
                "a grid that wraps on every axis has no border, so give its {}", Argument("exits"));
  const auto is_border = [](std::int64_t coordinate, std::int64_t size, std::int64_t does_wrap) {
    return does_wrap == 0 && (coordinate == 0 || coordinate == size - 1);
  };
  for (Point point; point.plane < extent.get_plane_count(); ++point.plane) {
    const bool is_border_plane =
        grid.shape.ndim() == 3 && is_border(point.plane, extent.get_plane_count(), wraps.plane);
    for (point.row = 0; point.row < extent.get_row_count(); ++point.row) {
      const bool is_border_row =
          is_border_plane || is_border(point.row, extent.get_row_count(), wraps.row);
      if (!is_border_row && wraps.column != 0) continue;
      const std::int64_t stride =
          is_border_row ? 1 : std::max<std::int64_t>(extent.get_column_count() - 1, 1);
      for (point.column = 0; point.column < extent.get_column_count(); point.column += stride) {
        if (!grid.cells.is_wall(extent.to_index(point)))
          vertices.push_back(static_cast<VertexIndex>(extent.to_index(point)));
      }
    }
  }
  return vertices;
}

}  // namespace

std::vector<VertexIndex> collect_exits(const SpaceData& space, const Sources& exits) {
  if (exits) return collect_open_vertices(space, exits.named("exits"));
  if (space.is_graph())
    throw_error(ErrorCode::invalid_value, "a graph has no border, so give its {}",
                Argument("exits"));
  return list_open_border_cells(space.get_grid());
}

}  // namespace brushfire::detail
