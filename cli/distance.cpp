// The subcommand distance.
#include <format>
#include <string_view>
#include <vector>

#include "arguments.hpp"
#include "inputs.hpp"
#include "outputs.hpp"
#include "streams.hpp"
#include "terminal.hpp"

namespace cli {
namespace {

void print_runs(std::string_view stage, const std::vector<bf::EngineRun>& runs) {
  for (const bf::EngineRun& run : runs)
    write_stderr(std::format("{}: {} {}, {} vertices, {} tile visits{}\n", stage, run.engine,
                             name(run.status), run.vertex_count, run.tile_visit_count,
                             run.converted_to_heap ? ", converted to a heap" : ""));
}

}  // namespace

bf::AnyField search_map(const Arguments& arguments, const InputSpace& input, LocationSet& sources,
                        const bf::Progress& progress) {
  bf::SearchOptions options = {
      .reverse = arguments.reverse,
      .on_wall = parse_on_wall_option(arguments),
      .dtype = parse_keyword(arguments.dtype, bf::parse_dtype),
      .method = parse_keyword(arguments.method, bf::parse_method).value_or(bf::Method::automatic),
      .threads = arguments.map.threads,
      .progress = progress};
  if (arguments.limit) options.limit = parse_number_option("--limit", *arguments.limit);

  const bf::Array labels = input.read_labels(arguments.labels);
  options.labels = labels.view ? labels.view : sources.get_sites().labels.view;
  const bf::Array before = input.read_times(arguments.before);
  options.before = before.view;
  const auto start_number = bf::parse_number(arguments.start.value_or("0"));
  const bf::Array start_array = input.read_values(start_number ? std::nullopt : arguments.start);
  start_number ? options.start = *start_number : options.start = start_array.view;
  if (labels.view.shape != input.get_space().shape()) {
    sources.set_default(input.get_marks().sources);
    sources.set_default(input.get_marks().players);
    if (sources.is_empty())
      throw UsageError(
          input.is_graph()
              ? "no sources: give --from NODE"
              : "no sources: give --from ROW,COLUMN, or mark them with * in a text map");
  }

  return bf::search(input.get_space(), sources.get_sources(), options);
}

void run_distance(const Arguments& arguments) {
  const FieldWriter writer(arguments);
  const InputSpace input(arguments);
  LocationSet sources("--from", arguments.from, input);
  ProgressBar progress_bar;
  const bf::AnyField field = search_map(arguments, input, sources, progress_bar.make_callback());
  progress_bar.clear_line();
  writer.write_field(field, input,
                     arguments.labels ? std::span<const std::string>() : sources.get_sites().names);
  if (!arguments.statistics) return;
  const bf::SearchStatistics statistics = field.statistics();
  print_runs("distance", statistics.runs);
  print_runs("nearest", statistics.nearest_runs);
}

}  // namespace cli
