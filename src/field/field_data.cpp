#include "field/field_data.hpp"

#include <algorithm>
#include <numeric>

#include "base/array_reader.hpp"
#include "base/sort.hpp"
#include "field/distance_types.hpp"
#include "field/scans.hpp"

namespace brushfire::detail {

FieldData::FieldData(const FieldData& other) : SearchResult(other) {
  distances.data = distance_storage.as<std::byte>() +
                   (other.distances.as<std::byte>() - other.distance_storage.as<std::byte>());
  if (const std::int32_t* known = other.get_known_ranks()) {
    std::copy_n(known, space->get_vertex_count(),
                ranks_.storage.ensure_capacity<std::int32_t>(space->get_vertex_count() + 1));
    ranks_.result = ranks_.storage.as<void>();
  }
}

void FieldData::clear() {
  space = nullptr;
  lower_bounds = {};
  invalidate_lazy_arrays(false, false);
}

void FieldData::convert_output(const SpaceData& searched_space) {
  if (!is_converted()) return;
  const std::size_t count = searched_space.get_vertex_count();
  void* output = converted.ensure_capacity<std::byte>((count + 1) * get_element_size(output_dtype));
  if (!is_departure()) return convert_distances(distances, searched_space, output_dtype, output);
  negate_array(distances.as<double>(), count, static_cast<double*>(output));
}

SearchStatistics FieldData::get_statistics() const {
  SearchStatistics statistics;
  statistics.runs.assign_range(log.get_runs());
  if (get_known_ranks() != nullptr) statistics.nearest_runs.assign_range(nearest_log_.get_runs());
  return statistics;
}

std::array<FieldData::LazyArray*, 8> FieldData::list_lazy_arrays() {
  return {&source_order_,   &reached_,      &forest_,  &ranks_,
          &nearest_labels_, &parent_moves_, &parents_, &flow_};
}

// After fork(), objects that another thread was writing may be inconsistent. They are overwritten
// without running their destructors, so their memory leaks.
void FieldData::discard_partial_results() {
  std::construct_at(&scratch_);
  for (LazyArray* array : list_lazy_arrays()) {
    if (array->result == nullptr) std::construct_at(&array->storage);
  }
  if (parent_moves_.result == nullptr) std::construct_at(&extra_edge_parents_);
}

void FieldData::invalidate_lazy_arrays(bool keeps_ranks, bool keeps_source_order) {
  nearest_log_.run_count = 0;
  for (LazyArray* array : list_lazy_arrays()) {
    if ((array != &ranks_ || !keeps_ranks) && (array != &source_order_ || !keeps_source_order))
      array->result.store(nullptr, std::memory_order_relaxed);
  }
}

void FieldData::prepare_computation(LazyArray& array, std::size_t bytes_per_vertex) {
  if (array.storage.capacity() == 0)
    require_memory(static_cast<double>(space->get_vertex_count() * bytes_per_vertex),
                   "the requested array of the field");
  if (!scratch_) scratch_ = std::make_unique<SearchScratch>();
  // A null result means "not computed", so an empty grid also needs an allocation.
  array.storage.ensure_capacity<std::byte>(1);
}

bool FieldData::is_reached(std::size_t vertex) const {
  return dispatch_distance_type(distances.dtype, [&]<class Dist>(Dist) {
    return distances.as<Dist>()[vertex] != kUnreached<Dist>;
  });
}

Number FieldData::get_distance(std::size_t vertex) const {
  if (is_converted())
    return read_number(view(converted.as<void>(), output_dtype, space->shape), vertex);
  return dispatch_distance_type(
      distances.dtype, [&]<class Dist>(Dist) { return Number(distances.as<Dist>()[vertex]); });
}

std::span<const std::uint32_t> FieldData::get_sources_at(VertexIndex vertex) {
  const auto to_vertex = [&](std::uint32_t source_index) {
    return source_set.vertices[source_index];
  };
  const auto* order =
      get_or_compute<std::uint32_t>(source_order_, 0, [&](Buffer& storage, std::size_t) {
        const std::span indices(storage.ensure_capacity<std::uint32_t>(source_set.size()),
                                source_set.size());
        std::ranges::iota(indices, 0);
        if (!std::ranges::is_sorted(source_set.vertices)) sort_cancellably(indices, to_vertex);
        return indices.data();
      });
  return {std::ranges::lower_bound(order, order + source_set.size(), vertex, {}, to_vertex),
          std::ranges::upper_bound(order, order + source_set.size(), vertex, {}, to_vertex)};
}

const bool* FieldData::get_reached_mask() {
  return get_or_compute<bool>(reached_, 1, [&](Buffer& storage, std::size_t vertex_count) {
    bool* output = storage.ensure_capacity<bool>(vertex_count);
    for_each_vertex_range(
        [&](std::size_t begin, std::size_t end) { mark_reached(distances, begin, end, output); });
    return output;
  });
}

}  // namespace brushfire::detail
