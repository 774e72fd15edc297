#include "brushfire/field.hpp"

#include <algorithm>

#include "base/array_reader.hpp"
#include "base/error.hpp"
#include "brushfire/errors.hpp"
#include "engine/incident_edges.hpp"
#include "field/field_data.hpp"
#include "field/for_each_index.hpp"
#include "field/scans.hpp"

namespace brushfire {

using detail::FieldData;
using detail::throw_error;

namespace {
constexpr std::array<std::string_view, 7> kMethodNames = {
    "auto", "bfs", "zero-one", "buckets", "dijkstra", "bellman-ford", "tiles"};
}

std::string_view name(Method method) { return kMethodNames.at(static_cast<std::size_t>(method)); }

Method parse_method(std::string_view text) {
  return detail::parse_name<Method>("method", text, kMethodNames);
}

AnyField::AnyField() = default;
AnyField::AnyField(AnyField&&) noexcept = default;
AnyField& AnyField::operator=(AnyField&&) noexcept = default;
AnyField::~AnyField() = default;

FieldData& AnyField::get_result() const {
  if (!data_ || !data_->space)
    throw_error(ErrorCode::invalid_state, "the field is empty: no search has filled it");
  if (data_->is_under_repair)
    throw_error(ErrorCode::invalid_state, "the field cannot be read during an edit");
  return *data_;
}

void AnyField::require_dtype(DType actual, DType requested) {
  if (actual != requested)
    throw_error(ErrorCode::wrong_type, "the array holds {}, not {}", actual, requested);
}

std::size_t AnyField::to_index(const Location& cell) const {
  return get_result().space->to_vertex(cell, "place");
}

const Shape& AnyField::shape() const { return get_result().space->shape; }

Space AnyField::get_space() const { return detail::SpaceAccess::make_space(get_result().space); }

bool AnyField::is_departure() const { return get_result().is_departure(); }

std::span<const std::uint32_t> AnyField::get_source_indices() const {
  return get_result().source_set.vertices;
}

Array AnyField::get_source_ids() const {
  const FieldData& field = get_result();
  const DType dtype = field.labels.dtype.value_or(DType::int32);
  const std::size_t count = field.source_set.size();
  const auto storage = std::make_shared<detail::Buffer>();
  detail::dispatch_dtype(dtype, [&]<class Id>(Id) {
    Id* ids = storage->ensure_capacity<Id>(count + 1);
    detail::for_each_index(count, [&](std::size_t i) {
      const std::int32_t rank = field.source_set.get_rank(i);
      ids[i] = has_labels() ? field.labels.get_label<Id>(rank) : static_cast<Id>(rank);
    });
  });
  return {storage, view(storage->as<void>(), dtype, {count})};
}

bool AnyField::has_labels() const { return get_result().labels.dtype.has_value(); }

Method AnyField::method() const { return get_result().log.method; }

SearchStatistics AnyField::statistics() const { return get_result().get_statistics(); }

View AnyField::distance_view() const {
  const FieldData& field = get_result();
  return view(field.is_converted() ? field.converted.as<void>() : field.distances.data,
              field.output_dtype, shape());
}

View AnyField::nearest_view() const {
  return view(get_result().get_nearest_labels(), data_->labels.dtype.value_or(DType::int32),
              shape());
}

View AnyField::flow_view() const {
  FieldData& field = get_result();
  field.space->require_grid("flow");
  const detail::GridData& grid = field.get_grid();
  const DType dtype = std::max(get_chebyshev_length(grid.stencil.radius),
                               grid.extra_edges.get_max_link_span()) <= INT8_MAX
                          ? DType::int8
                          : DType::int32;
  Shape flow_shape = shape();
  flow_shape.push_back(static_cast<std::int64_t>(shape().ndim()));
  return view(field.get_flow(dtype), dtype, flow_shape);
}

std::span<const bool> AnyField::reached() const {
  return {get_result().get_reached_mask(), get_element_count(shape())};
}

bool AnyField::reached(const Location& cell) const {
  return get_result().is_reached(to_index(cell));
}

bool AnyField::is_wall(const Location& cell) const {
  return get_result().space->is_wall(to_index(cell));
}

std::optional<Number> AnyField::distance_at(const Location& cell) const {
  return reached(cell) ? std::optional(data_->get_distance(to_index(cell))) : std::nullopt;
}

std::span<const std::int64_t> AnyField::parent() const {
  return {get_result().get_parents(), get_element_count(shape())};
}

std::optional<Cell> AnyField::next(const Location& cell) const {
  const auto parent = get_result().find_parent(static_cast<detail::VertexIndex>(to_index(cell)));
  return parent ? std::optional(data_->space->to_cell_coordinates(*parent)) : std::nullopt;
}

std::optional<Path<Number>> AnyField::path(const Location& cell) const {
  if (!reached(cell)) return std::nullopt;
  Path<Number> path = {{}, data_->get_distance(to_index(cell))};
  std::vector<detail::VertexIndex> vertices =
      data_->backtrack_path(static_cast<detail::VertexIndex>(to_index(cell)));
  if (!data_->paths_reversed) std::ranges::reverse(vertices);
  path.cells.reserve(vertices.size());
  detail::for_each_index(vertices.size(), [&](std::size_t i) {
    path.cells.push_back(data_->space->to_cell_coordinates(vertices[i]));
  });
  if (is_departure()) {
    detail::IncidentEdges<double> incident_edges(*data_->space, false);
    double cost = 0;
    detail::for_each_index(vertices.size() - 1, [&](std::size_t i) {
      cost += incident_edges.find_min_edge_cost(vertices[i], vertices[i + 1]);
    });
    path.cost = cost;
  }
  return path;
}

std::optional<std::pair<Cell, Number>> AnyField::farthest() const {
  const FieldData& field = get_result();
  const std::size_t vertex_count = field.space->get_vertex_count();
  const std::size_t vertex = find_farthest(field.distances, vertex_count);
  if (vertex == vertex_count) return std::nullopt;
  return std::pair{unravel_index(shape(), vertex), field.get_distance(vertex)};
}

}  // namespace brushfire
