// Latest departure times under per-vertex deadlines, by a reverse search from the exits.
// Invariant: time[u] = min(before[u], max(time[v] - edge_cost(u, v))). After negation, this is a
// shortest-path problem in which -before[u] is a lower bound on the distance of u.
// Time: at most two searches.
#include <vector>

#include "base/error.hpp"
#include "brushfire/escape.hpp"
#include "field/field_data.hpp"
#include "field/search.hpp"
#include "field/vertex_bounds.hpp"
#include "hazards/closing_times.hpp"
#include "hazards/exits.hpp"

namespace brushfire {

Departure last_departure(const Space& space, const Sources& exits, const View& before,
                         const DepartureOptions& options) {
  using namespace detail;
  if (!before && !options.hazards)
    throw_error(ErrorCode::incompatible_arguments, "last_departure needs {}, {} or both",
                Argument("before"), Argument("hazards"));
  const std::vector<VertexIndex> vertices = collect_exits(SpaceAccess::get_data(space), exits);
  const ClosingTimes closing_times(space, options.hazards, before, true,
                                   {.threads = options.threads, .progress = options.progress});
  const SpaceData& space_data = SpaceAccess::get_data(space);
  if (space_data.edge_costs.min_cost < 0)
    throw_error(ErrorCode::incompatible_arguments,
                "last_departure needs non-negative edge costs, but the minimum weight is {}",
                space_data.edge_costs.min_cost);

  Departure departure;
  FieldData& field = FieldAccess::get_or_create_data(departure);
  SearchScratch scratch;
  const double* lower_bounds =
      load_lower_bounds(closing_times.get_view(), space_data, scratch.staging, field.lower_bounds);
  collect_sources(space_data, Sources::flat(vertices), {}, scratch.staging, field.source_set,
                  field.labels);
  start_at_lower_bounds(lower_bounds, field.source_set);
  field.output_dtype = DType::float64;
  solve_field(SpaceAccess::share_data(space),
              {.reverse = true, .threads = options.threads, .progress = options.progress},
              DType::float64, {.lower_bounds = lower_bounds}, field, scratch);
  return departure;
}

}  // namespace brushfire
