// Exports a field as plain arrays, and restores it without a search.
#include "field/field_state.hpp"

#include <algorithm>
#include <cstring>

#include "base/array_reader.hpp"
#include "base/error.hpp"
#include "base/parallel.hpp"
#include "field/distance_types.hpp"
#include "field/field_data.hpp"
#include "field/for_each_index.hpp"

namespace brushfire {
namespace detail {
namespace {

template <class Start>
Array list_starts(const SourceSet& source_set) {
  std::vector<Start> starts(source_set.size());
  for (std::size_t i = 0; i < starts.size(); ++i) starts[i] = source_set.get_start(i).as<Start>();
  return make_list(std::move(starts));
}

void require_array(std::string_view argument, const View& array, const Shape& shape,
                   bool has_expected_dtype) {
  if (array.shape != shape || !has_expected_dtype)
    throw_error(array.shape != shape ? ErrorCode::wrong_shape : ErrorCode::invalid_value,
                "{}: the state holds {} of shape {}, which does not match the shape {} or the "
                "expected type",
                Argument(argument), array.dtype, array.shape, shape);
}

void restore_sources(const SpaceData& space, const FieldState& state, FieldData& field) {
  const std::vector<VertexIndex> indices = read_source_indices(state.sources);
  SearchOptions options = {.labels = state.sources.has_labels ? state.sources.ids.view : View{}};
  if (!field.is_departure()) options.start = state.sources.starts.view;
  Buffer staging;
  SourceSet& source_set = field.source_set;
  collect_sources(space, Sources::flat(indices), options, staging, source_set, field.labels);
  if (field.is_departure()) start_at_lower_bounds(field.lower_bounds.as<double>(), source_set);
  if (state.sources.has_labels || indices.empty()) return;
  for_each_index(indices.size(), [&](std::size_t i) {
    source_set.ranks.push_back(read_number(state.sources.ids.view, i).as<std::int32_t>());
  });
  if (std::ranges::min(source_set.ranks) < 0)
    throw_error(ErrorCode::invalid_value, "{}: a source number is negative", Argument("ids"));
  source_set.max_rank = std::ranges::max(source_set.ranks);
}

}  // namespace

std::vector<VertexIndex> read_source_indices(const SourceState& state) {
  const Shape shape = {get_element_count(state.indices.view.shape)};
  require_array("indices", state.indices.view, shape, state.indices.view.dtype == DType::uint32);
  require_array("starts", state.starts.view, shape, true);
  require_array("ids", state.ids.view, shape,
                state.has_labels || state.ids.view.dtype == DType::int32);
  std::vector<VertexIndex> indices(shape[0]);
  for_each_index(indices.size(), [&](std::size_t i) {
    indices[i] = read_number(state.indices.view, i).as<VertexIndex>();
  });
  return indices;
}

}  // namespace detail

FieldState export_state(const AnyField& field) {
  const detail::FieldData& data = detail::FieldAccess::get_result(field);
  const detail::SourceSet& source_set = data.source_set;
  return {
      .sources = {{nullptr, view(source_set.vertices)},
                  source_set.min_start.is_integer() ? detail::list_starts<std::int64_t>(source_set)
                                                    : detail::list_starts<double>(source_set),
                  field.get_source_ids(),
                  field.has_labels()},
      .distances = {nullptr, view(data.distances.data, data.distances.dtype, field.shape())},
      .lower_bounds = {nullptr, data.is_departure()
                                    ? view(data.lower_bounds.as<double>(), field.shape())
                                    : View{}},
      .dtype = data.output_dtype,
      .reverse = data.paths_reversed,
      .method = data.log.method};
}

AnyField restore_field(const Space& space, const FieldState& state) {
  using namespace detail;
  const SpaceData& space_data = SpaceAccess::get_data(space);
  const View& distances = state.distances.view;
  const bool is_integer = distances.dtype == DType::int32 || distances.dtype == DType::int64;
  require_array(
      "distances", distances, space.shape(),
      distances.dtype == DType::float64 || (is_integer && space_data.edge_costs.are_integers));
  check_output_dtype(state.dtype);

  AnyField field;
  FieldData& data = FieldAccess::get_or_create_data(field);
  const std::size_t vertex_count = space_data.get_vertex_count();
  Buffer staging;
  if (const View& bounds = state.lower_bounds.view) {
    require_array("lower_bounds", bounds, space.shape(),
                  bounds.dtype == DType::float64 && !is_integer && state.dtype == DType::float64);
    data.lower_bounds.ensure_capacity<double>(vertex_count + 1);
    copy_array(bounds, staging, data.lower_bounds);
  }
  restore_sources(space_data, state, data);
  const double max_start = distances.dtype == DType::int32 ? 0x1p31 : 0x1p63;
  for (const Number start : {data.source_set.min_start, data.source_set.max_start}) {
    if (is_integer && data.source_set.size() > 0 &&
        (!start.is_integer() || std::abs(start.as<double>()) > max_start))
      throw_error(ErrorCode::invalid_value, "{}: {} does not fit distances of {}",
                  Argument("starts"), start, distances.dtype);
  }
  data.distances = allocate_distances(vertex_count, distances.dtype, data.distance_storage);
  BlockReader reader(distances, staging);
  const std::size_t element_size = get_element_size(distances.dtype);
  for_each_block(0, vertex_count, [&](std::size_t first, std::size_t count) {
    std::memcpy(data.distances.as<std::byte>() + first * element_size, reader.read(first, count),
                count * element_size);
  });
  data.output_dtype = state.dtype;
  data.log.method = state.method;
  data.thread_count = choose_thread_count(vertex_count, 0);
  data.set_direction(space_data, state.reverse);
  data.convert_output(space_data);
  data.space = SpaceAccess::share_data(space);
  return field;
}

}  // namespace brushfire
