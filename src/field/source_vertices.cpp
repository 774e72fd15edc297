#include "field/source_vertices.hpp"

#include <algorithm>
#include <span>
#include <string_view>
#include <utility>
#include <variant>

#include "base/array_reader.hpp"
#include "base/error.hpp"
#include "field/for_each_index.hpp"
#include "field/scans.hpp"

namespace brushfire::detail {
namespace {

void append_cell(const SpaceData& space, std::string_view argument, const Cell& cell,
                 std::vector<VertexIndex>& vertices) {
  if (space.is_graph()) {
    for (const std::int64_t node : cell)
      vertices.push_back(space.to_vertex(Location(node), argument));
  } else if (cell.ndim() == 1) {
    throw_error(
        ErrorCode::wrong_shape,
        "{}: {} is not a cell of the grid of shape {}; if the file is a list of edges, read "
        "it with {}",
        Argument(argument), cell[0], space.shape, Option{"format", "edges"});
  } else {
    vertices.push_back(space.to_vertex(cell, argument));
  }
}

[[noreturn]] void throw_coordinate_shape_error(const SpaceData& space, std::string_view argument,
                                               const Shape& shape) {
  // An array with the shape of the grid is probably a mask or a label image.
  const bool is_image = shape == space.shape;
  const auto select_part = [](bool is_shown, MessagePart part) {
    return is_shown ? std::move(part) : MessagePart();
  };
  const bool suggests_labels = is_image && argument == "sources";
  throw_error(ErrorCode::wrong_shape,
              "{} must be cells of {} integers, or a bool mask, not an array of shape {}{}{}{}{}{}",
              Argument(argument), space.shape.ndim(), shape, is_image ? "; for a mask pass " : "",
              select_part(is_image, Argument(argument)), is_image ? " != 0" : "",
              suggests_labels ? ", for an image of ids " : "",
              select_part(suggests_labels, Option{"labels"}));
}

void append_coordinates(const SpaceData& space, std::string_view argument, View array,
                        std::vector<VertexIndex>& vertices) {
  const std::size_t ndim = space.shape.ndim();
  if (is_floating_point(array.dtype) || array.dtype == DType::boolean)
    throw_error(ErrorCode::wrong_type, "{} must be integer {}, not {}", Argument(argument),
                space.is_graph() ? "nodes" : "cells", array.dtype);
  if (space.is_graph()) {
    if (array.shape.ndim() != 1)
      throw_error(ErrorCode::wrong_shape,
                  "{} must be a list of nodes, or a bool mask, not an array of shape {}",
                  Argument(argument), array.shape);
    array.shape.push_back(1);
  }
  if (array.shape.ndim() != 2 || array.shape[1] != static_cast<std::int64_t>(ndim))
    throw_coordinate_shape_error(space, argument, array.shape);
  vertices.reserve(array.shape[0]);
  dispatch_dtype(array.dtype, [&]<class T>(T) {
    for_each_index(array.shape[0], [&](std::int64_t row) {
      const T* values = static_cast<const T*>(array.data) + row * array.strides[0];
      Cell cell;
      for (std::size_t axis = 0; axis < ndim; ++axis)
        cell.push_back(
            static_cast<std::int64_t>(values[static_cast<std::int64_t>(axis) * array.strides[1]]));
      vertices.push_back(contains(space.shape, cell) ? ravel_index(space.shape, cell)
                                                     : space.to_vertex(cell, argument));
    });
  });
}

void append_nonzero_elements(const SpaceData& space, std::string_view argument, const View& array,
                             Buffer& staging, std::vector<VertexIndex>& vertices) {
  if (array.shape != space.shape)
    throw_error(ErrorCode::wrong_shape, "{} has the shape {} and the {} has {}", Argument(argument),
                array.shape, space.get_kind_name(), space.shape);
  append_nonzero_indices(array, staging, vertices);
}

}  // namespace

void list_vertices(const SpaceData& space, const Sources& sources, const View& labels,
                   Buffer& staging, std::vector<VertexIndex>& vertices) {
  const Sources::Input& input = sources.get_input();
  const std::string_view argument = sources.name();
  vertices.clear();
  if (const auto* cell = std::get_if<Cell>(&input)) {
    append_cell(space, argument, *cell, vertices);
  } else if (const auto cells = sources.get_cells()) {
    vertices.reserve(cells->size());
    for_each_index(cells->size(),
                   [&](std::size_t i) { append_cell(space, argument, (*cells)[i], vertices); });
  } else if (const auto* coordinates = std::get_if<Sources::Coordinates>(&input)) {
    append_coordinates(space, argument, coordinates->array, vertices);
  } else if (const auto* mask = std::get_if<Sources::Mask>(&input)) {
    append_nonzero_elements(space, argument, mask->array, staging, vertices);
  } else if (const auto* flat = std::get_if<std::span<const VertexIndex>>(&input)) {
    vertices.assign(flat->begin(), flat->end());
    if (!flat->empty() && std::ranges::max(*flat) >= get_element_count(space.shape))
      throw_error(ErrorCode::out_of_bounds, "{}: the flat index {} is outside the shape {}",
                  Argument(argument), std::ranges::max(*flat), space.shape);
  } else if (labels) {
    append_nonzero_elements(space, "labels", labels, staging, vertices);
  }
  if (vertices.size() > INT32_MAX)
    throw_error(ErrorCode::too_large, "{} has {} elements; the limit is {}", Argument(argument),
                vertices.size(), INT32_MAX);
}

}  // namespace brushfire::detail
