// The subcommands route, tables and scenario.
#include <brushfire/route.hpp>
#include <brushfire/scenario.hpp>
#include <brushfire/tables.hpp>
#include <cmath>
#include <format>
#include <ranges>
#include <stdexcept>

#include "arguments.hpp"
#include "inputs.hpp"
#include "outputs.hpp"
#include "signals.hpp"
#include "streams.hpp"
#include "terminal.hpp"

namespace cli {

void run_route(const Arguments& arguments) {
  const PathWriter writer(arguments);
  const InputSpace input(arguments);
  LocationSet sources("--from", arguments.from, input);
  LocationSet goals("--to", arguments.to, input);
  // In a text map, the route leads from A to the * cells.
  sources.set_default(input.get_marks().players);
  goals.set_default(input.get_marks().sources);
  if (sources.is_empty() || goals.is_empty())
    throw UsageError("give --from and --to, or mark them with A and * in a text map");

  ProgressBar progress_bar;
  const auto path = bf::route(
      input.get_space(), sources.get_sources(), goals.get_sources(),
      {.on_wall = parse_on_wall_option(arguments), .progress = progress_bar.make_callback()});
  progress_bar.clear_line();
  writer.write_path(path, input, sources, "no way");
}

void run_tables(const Arguments& arguments) {
  const OptionalText output_file = validate_output_option(arguments, bf::kTableExtensions);
  const InputSpace input(arguments);
  LocationSet sources("--from", arguments.from, input);
  const LocationSet targets("--to", arguments.to, input);
  sources.set_default(input.get_marks().sources);
  if (sources.is_empty())
    throw UsageError("no sources: give --from-file FILE, or --from for each source");
  if (sources.get_sites().labels.view && !sources.get_sites().are_points)
    throw UsageError(
        "--from-file must contain points, not lines, polygons or a raster, because each table has "
        "one source cell");
  if (targets.is_empty() && bf::get_extension(output_file.value_or("")) != ".npy")
    throw UsageError(
        "one field per source requires -o FILE.npy; for a text matrix, give --to or --to-file");

  ProgressBar progress_bar;
  const bf::Array tables = bf::tables(input.get_space(), sources.get_sources(),
                                      {.targets = targets.get_sources(),
                                       .reverse = arguments.reverse,
                                       .dtype = parse_keyword(arguments.dtype, bf::parse_dtype),
                                       .threads = arguments.map.threads,
                                       .progress = progress_bar.make_callback()});
  progress_bar.clear_line();
  if (!output_file) return write_stdout(bf::to_text(tables.view));
  const SignalCancellationScope signal_scope;
  bf::save(tables.view, *output_file);
}

void run_scenario(const Arguments& arguments) {
  const InputSpace input(arguments);
  const bf::Grid& grid = input.get_grid("scenario");
  const auto queries = bf::read_scenario(*arguments.scenario, grid.shape());
  std::size_t query_count = 0;
  std::size_t mismatch_count = 0;
  for (const bf::ScenarioQuery& query : queries | std::views::stride(arguments.every)) {
    ++query_count;
    const auto path = bf::route(grid, query.start, query.goal, {.on_wall = bf::OnWall::skip});
    if (path && std::abs(path->cost.as<double>() - query.length) <= query.tolerance) continue;
    ++mismatch_count;
    print_diagnostic(std::format(
        "{}:{}: from {} to {}: expected the length {}, found {}", *arguments.scenario, query.line,
        input.format_location(query.start), input.format_location(query.goal),
        format_real(query.length), path ? to_string(path->cost) : "no path"));
  }
  if (mismatch_count > 0)
    throw std::runtime_error(
        std::format("{} of {} queries do not match", mismatch_count, query_count));
  print_output("all {} queries match\n", query_count);
}

}  // namespace cli
