// The subcommands escape and departure.
#include <brushfire/escape.hpp>

#include "arguments.hpp"
#include "inputs.hpp"
#include "outputs.hpp"
#include "terminal.hpp"

namespace cli {
namespace {

struct HazardInputs {
  HazardInputs(const Arguments& arguments, const InputSpace& input)
      : exits("--exit", arguments.exits, input),
        hazards("--hazard", arguments.hazards, input),
        before(input.read_times(arguments.before)) {
    hazards.set_default(input.get_marks().hazards);
  }

  LocationSet exits;
  LocationSet hazards;
  bf::Array before;
};

}  // namespace

void run_escape(const Arguments& arguments) {
  const PathWriter writer(arguments);
  const InputSpace input(arguments);
  LocationSet origin("--from", arguments.from, input);
  const auto [exits, hazards, before] = HazardInputs(arguments, input);
  origin.set_default(input.get_marks().players);
  if (origin.is_empty())
    throw UsageError("no player: give --from ROW,COLUMN, or mark one with A in a text map");

  ProgressBar progress_bar;
  const auto path = bf::escape(input.get_space(), origin.get_sources(),
                               {.hazards = hazards.get_sources(),
                                .before = before.view,
                                .exits = exits.get_sources(),
                                .threads = arguments.map.threads,
                                .progress = progress_bar.make_callback()});
  progress_bar.clear_line();
  writer.write_path(path, input, hazards.is_empty() ? origin : hazards, "no way out");
}

void run_departure(const Arguments& arguments) {
  const FieldWriter writer(arguments);
  const InputSpace input(arguments);
  const auto [exits, hazards, before] = HazardInputs(arguments, input);
  if (!before.view && hazards.is_empty())
    throw UsageError(
        "no deadlines: give --before FILE or --hazard ROW,COLUMN, or mark hazards with M in a text "
        "map");

  ProgressBar progress_bar;
  const bf::Departure departure =
      bf::last_departure(input.get_space(), exits.get_sources(), before.view,
                         {.hazards = hazards.get_sources(),
                          .threads = arguments.map.threads,
                          .progress = progress_bar.make_callback()});
  progress_bar.clear_line();
  writer.write_field(departure, input);
}

}  // namespace cli
