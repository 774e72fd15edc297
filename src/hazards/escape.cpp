// Earliest-arrival path to an exit under per-vertex deadlines.
// Invariant: the path reaches each vertex strictly before it closes. Time: at most two searches.
#include "brushfire/escape.hpp"

#include <optional>
#include <vector>

#include "field/search.hpp"
#include "hazards/closing_times.hpp"
#include "hazards/exits.hpp"
#include "routing/nearest_goal.hpp"

namespace brushfire {

std::optional<Path<Number>> escape(const Space& space, const Sources& origin,
                                   const EscapeOptions& options) {
  using namespace detail;
  const std::vector<VertexIndex> exits = collect_exits(SpaceAccess::get_data(space), options.exits);
  SearchOptions search_options = {.threads = options.threads, .progress = options.progress};
  const ClosingTimes closing_times(space, options.hazards, options.before, false, search_options);
  // The hazards use the same edges, so a path that is late at one vertex is late at all later ones.
  // It then suffices to check the exit, which lets the tile engines run the second search as well.
  const AnyField* hazard_field = closing_times.get_hazard_field();
  const bool checks_exit_only =
      !options.before && hazard_field != nullptr && hazard_field->method() == Method::tiles;
  if (!checks_exit_only) search_options.before = closing_times.get_view();
  // Unlike search(), this accepts deadlines on every device, and applies them on the CPU.
  AnyField field;
  detail::SearchScratch scratch;
  detail::compute_field(detail::SpaceAccess::share_data(space), origin.named("origin"),
                        search_options, std::nullopt,
                        detail::FieldAccess::get_or_create_data(field), scratch);
  return detail::find_path_to_nearest_goal(field, exits, checks_exit_only ? hazard_field : nullptr);
}

}  // namespace brushfire
