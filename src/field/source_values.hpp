// Reads the per-source arguments `labels` and `start`.
#pragma once

#include <string_view>
#include <vector>

#include "base/array_reader.hpp"
#include "base/error.hpp"
#include "field/for_each_index.hpp"
#include "grid/grid_data.hpp"

namespace brushfire::detail {

/// Calls visit(value) for each source in order. `array` has one element per element of `vertices`,
/// or the shape of `space`.
template <class Visit>
void for_each_source_value(const SpaceData& space, std::string_view argument, const View& array,
                           const std::vector<VertexIndex>& vertices, Visit&& visit) {
  // If a graph has as many nodes as sources, the array is read as one value per source.
  const bool is_per_vertex = array.shape != Shape{vertices.size()};
  if (is_per_vertex && array.shape != space.shape) {
    throw_error(ErrorCode::wrong_shape,
                "{} has the shape {}; give one for each of the {} sources, or an array of the {}'s "
                "shape {}",
                Argument(argument), array.shape, vertices.size(), space.get_kind_name(),
                space.shape);
  }
  const Strides& strides = array.strides;
  const Point element_strides = strides.ndim() == 1   ? Point{0, 0, strides[0]}
                                : strides.ndim() == 2 ? Point{0, strides[0], strides[1]}
                                                      : Point{strides[0], strides[1], strides[2]};
  const Extent extent = space.is_graph() ? Extent({1, 1, space.shape[0]}) : space.get_grid().extent;
  dispatch_dtype(array.dtype, [&]<class T>(T) {
    for_each_index(vertices.size(), [&](std::size_t source) {
      const Point offsets = extent.to_point(vertices[source]) * element_strides;
      const T value = static_cast<const T*>(
          array.data)[is_per_vertex ? offsets.plane + offsets.row + offsets.column
                                    : static_cast<std::int64_t>(source) * strides[0]];
      visit(array.dtype == DType::boolean ? static_cast<T>(value != 0) : value);
    });
  });
}

}  // namespace brushfire::detail
