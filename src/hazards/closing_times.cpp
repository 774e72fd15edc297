#include "hazards/closing_times.hpp"

#include <algorithm>

#include "base/array_reader.hpp"
#include "field/field_data.hpp"
#include "field/for_each_index.hpp"
#include "field/vertex_bounds.hpp"

namespace brushfire::detail {

ClosingTimes::ClosingTimes(const Space& space, const Sources& hazards, const View& before,
                           bool is_for_departure, const SearchOptions& options)
    : times_(before) {
  if (!hazards) return;
  hazard_field_ = search(space, hazards.named("hazards"), options);
  times_ = hazard_field_->distance_view();
  if (!before) return;
  // Departure times must not be rounded to integers. An escape keeps the type of the hazard
  // distances, because a double cannot represent every int64.
  const FieldData& field = FieldAccess::get_result(*hazard_field_);
  const DType dtype = is_for_departure ? DType::float64 : field.distances.dtype;
  Buffer staging;
  times_ = view(load_upper_bounds(before, *field.space, dtype, staging, min_times_), dtype,
                space.shape());
  dispatch_distance_type(dtype, [&]<class Time>(Time) {
    auto* min_times = min_times_.as<Time>();
    dispatch_distance_type(field.distances.dtype, [&]<class Dist>(Dist) {
      const Dist* distances = field.distances.as<Dist>();
      for_each_index(field.space->get_vertex_count(), [&](std::size_t vertex) {
        if (distances[vertex] != kUnreached<Dist>)
          min_times[vertex] = std::min(min_times[vertex], static_cast<Time>(distances[vertex]));
      });
    });
  });
}

}  // namespace brushfire::detail
