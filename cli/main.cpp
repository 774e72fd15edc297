// Declares the subcommands and their options, and maps errors to exit statuses.
#include <CLI/CLI.hpp>
#include <brushfire/problems.hpp>
#include <csignal>
#include <cstdint>
#include <filesystem>
#include <format>
#include <map>
#include <new>
#include <sstream>
#include <string>

#include "arguments.hpp"
#include "errors.hpp"
#include "streams.hpp"

namespace cli {
namespace {

constexpr int kExitSuccess = 0;
constexpr int kExitFailure = 1;
constexpr int kExitUsage = 2;

using CommandFunction = void (*)(const Arguments&);
using CommandTable = std::map<const CLI::App*, CommandFunction>;

CLI::Option* add_text_option(CLI::App& command, const std::string& name, OptionalText& value,
                             const std::string& type_name, const std::string& help) {
  return command
      .add_option_function<std::string>(
          name, [&value](const std::string& text) { value = text; }, help)
      ->type_name(type_name)
      ->check([](const std::string& text) { return text.empty() ? "the value is empty" : ""; });
}

CLI::Option* add_count_option(CLI::App& command, const std::string& name, int& value, int max_value,
                              const std::string& help) {
  return command.add_option(name, value, help)
      ->check(CLI::Range(1, max_value).description(""))
      ->type_name("N");
}

void add_map_options(CLI::App& command, MapArguments& map) {
  command
      .add_option("MAP", map.path,
                  "Read this text map, image, raster, array or graph; - is standard input.")
      ->required()
      ->type_name("");
  add_count_option(command, "--threads", map.threads, 4096, "Use at most N threads.");
  std::string group = "Grid options";
  const auto add_option = [&](const char* name, OptionalText& value, const char* type_name,
                              const char* help) {
    add_text_option(command, name, value, type_name, help)->group(group);
  };
  add_option("--passable", map.passable, "FILE", "Read the passable cells for a MAP of costs.");
  add_option("--cost", map.cost, "FILE", "Read the cell costs for a MAP of walls.");
  add_option("--regions", map.regions, "FILE",
             "Read integer labels; edges connect only cells with the same non-zero label.");
  add_option("--device", map.device, "NAME", "Search a grid on this device: cpu or cuda.");
  add_option("--moves", map.moves, "N",
             "Select the moves: 4, 8, 16, hex or hex-{odd,even}-{r,q} in 2D; 6, 18 or 26 in 3D.");
  add_option("--step", map.step, "RULE", "Select the edge cost rule: enter, mean or move.");
  add_option("--spacing", map.spacing, "X[,X...]", "Set the cell size, for all axes or per axis.");
  add_option("--corners", map.corners, "RULE",
             "Select the rule for diagonal moves beside walls: sealed, clear or cut.");
  add_option("--wrap", map.wrap, "AXES",
             "Make these axes periodic: all, rows, columns, planes or false.");
  add_option("--crs", map.crs, "CRS", "Set the coordinate system of MAP, such as EPSG:32633.");
  add_option("--transform", map.transform, "X,W,0,Y,0,H", "Set the GDAL geotransform of MAP.");
  add_option("--links", map.links, "FILE", "Read extra directed edges, one R,C,R,C,COST per line.");
  group = "MAP input options";
  add_option("--format", map.format, "KIND", "Interpret MAP as grid, edges, mask or cost.");
  add_count_option(command, "--band", map.band, INT32_MAX, "Read raster band N, counted from 1.")
      ->group(group);
  add_option("--reclass", map.reclass, "FILE",
             "Read a table that maps the classes in MAP to costs or speeds.");
  add_option("--speed", map.speed, "UNIT",
             "Interpret the values as speeds in km/h, mph, knots, m/s, m/min or ft/s.");
  add_option("--time-unit", map.time_unit, "UNIT",
             "Report times in s, min, h or d; the default is the time unit of --speed.");
  add_option("--unknown", map.unknown, "STATE",
             "Treat the unknown cells of a ROS map as wall or free.");
  add_option("--radius", map.radius, "X", "Inflate the walls by the robot radius X.");
  add_option("--weight", map.weight, "COLUMN",
             "Read the weights of an edge list from COLUMN; none makes it unweighted.");
  command.add_flag("--undirected", map.undirected, "Treat the edges of a graph as undirected.")
      ->group(group);
}

enum class SiteIds : std::uint8_t { used, unused };

void add_site_options(CLI::App& command, Arguments& arguments, SiteIds ids) {
  const auto add_option = [&](const char* name, OptionalText& value, const char* type_name,
                              const char* help) {
    return add_text_option(command, name, value, type_name, help)->group("Point input options");
  };
  add_option("--points-crs", arguments.points_crs, "CRS",
             "Set the coordinate system of the points, such as EPSG:4326.");
  add_option("--snap", arguments.snap, "DISTANCE",
             "Move a point that is outside or on a wall to a passable cell within DISTANCE.");
  if (ids == SiteIds::used) {
    add_option("--id", arguments.id, "COLUMN",
               "Read the source ids from COLUMN, or none; the default is id, or else name.");
  } else {
    add_option("--id", arguments.id, "none", "Skip the validation of the id column.")
        ->transform(CLI::IsMember({"none"}, CLI::ignore_case).description(""));
  }
  add_option("--layer", arguments.layer, "NAME", "Read this layer of a vector file.");
  add_option("--columns", arguments.columns, "X,Y",
             "Read the coordinates of a table of points from these columns.");
}

void add_location_options(CLI::App& command, const std::string& name, LocationArguments& locations,
                          std::string_view role) {
  command
      .add_option(name, locations.cells,
                  std::format("Add one {}: a cell counted from 0, or a node id. Repeatable.", role))
      ->allow_extra_args(false)
      ->type_name("R,C");
  command
      .add_option(name + "-xy", locations.points,
                  std::format("Add one {} in map coordinates. Repeatable.", role))
      ->allow_extra_args(false)
      ->type_name("X,Y");
  add_text_option(
      command, name + "-file", locations.file, "FILE",
      std::format("Read the {}s from a table, vector file, raster or .npy array.", role));
}

void add_before_option(CLI::App& command, Arguments& arguments) {
  add_text_option(command, "--before", arguments.before, "FILE",
                  "Read the time at which each cell becomes impassable.");
}

void add_reverse_option(CLI::App& command, Arguments& arguments) {
  command.add_flag("--reverse", arguments.reverse,
                   "Compute the distances to the sources instead of from them.");
}

void add_on_wall_option(CLI::App& command, Arguments& arguments) {
  add_text_option(command, "--on-wall", arguments.on_wall, "ACTION",
                  "Select the action for a source on a wall or off the map: error or skip.");
}

void add_dtype_option(CLI::App& command, Arguments& arguments) {
  add_text_option(command, "--dtype", arguments.dtype, "TYPE",
                  "Convert the distances to TYPE, such as uint16.");
}

void add_output_option(CLI::App& command, Arguments& arguments, const std::string& help) {
  add_text_option(command, "-o,--output", arguments.output, "OUT", help);
}

void add_layer_options(CLI::App& command, Arguments& arguments, std::string_view quantity,
                       std::string_view root) {
  add_output_option(
      command, arguments,
      std::format("Save the {} as .txt, .csv, .npy, .png or .tif; - prints them.", quantity));
  add_text_option(command, "--nearest", arguments.nearest, "OUT",
                  std::format("Save the {} of each cell.", root));
  add_text_option(command, "--direction", arguments.direction, "OUT",
                  std::format("Save the first move from each cell towards its {}.", root));
  add_text_option(command, "--path", arguments.path, "R,C",
                  std::format("Print the path between this cell and its {}.", root));
}

void add_hazard_options(CLI::App& command, Arguments& arguments) {
  add_location_options(command, "--hazard", arguments.hazards, "hazard");
  add_before_option(command, arguments);
  add_location_options(command, "--exit", arguments.exits, "exit");
  add_map_options(command, arguments.map);
  add_site_options(command, arguments, SiteIds::unused);
  command.footer(
      "By default, the hazards are the M cells of a text map, and the exits are the passable "
      "border cells.");
}

void add_path_options(CLI::App& command, Arguments& arguments) {
  add_output_option(command, arguments, "Save the path as .txt, .csv, .npy, .png or .geojson.");
  add_location_options(command, "--from", arguments.from, "source");
}

void add_search_options(CLI::App& command, Arguments& arguments, SiteIds ids) {
  add_location_options(command, "--from", arguments.from, "source");
  add_text_option(command, "--limit", arguments.limit, "X",
                  "Leave the cells whose distance exceeds X unreached.");
  add_map_options(command, arguments.map);
  add_site_options(command, arguments, ids);
  add_before_option(command, arguments);
  add_reverse_option(command, arguments);
  add_on_wall_option(command, arguments);
}

CommandTable add_commands(CLI::App& app, Arguments& arguments) {
  CommandTable commands;
  const auto add_command = [&](const char* name, CommandFunction function,
                               const char* help) -> CLI::App& {
    CLI::App* command = app.add_subcommand(name, help);
    commands.emplace(command, function);
    return *command;
  };
  const CLI::IsMember problem_names(brushfire::problems::names(), CLI::ignore_case);

  CLI::App& distance = add_command("distance", run_distance,
                                   "Compute the distance from the sources to every cell or node.");
  add_layer_options(distance, arguments, "distances", "nearest source");
  add_search_options(distance, arguments, SiteIds::used);
  add_text_option(distance, "--labels", arguments.labels, "FILE",
                  "Read a label image whose non-zero cells are the sources, or one id per source.")
      ->excludes("--id");
  add_text_option(distance, "--start", arguments.start, "X|FILE",
                  "Set the initial distances of the sources.");
  add_dtype_option(distance, arguments);
  add_text_option(
      distance, "--method", arguments.method, "NAME",
      "Select the algorithm: auto, bfs, zero-one, buckets, dijkstra, bellman-ford or tiles.");
  distance.add_flag("--statistics", arguments.statistics,
                    "Print the engine runs and their work counters to standard error.");

  CLI::App& route =
      add_command("route", run_route, "Find a shortest path from any source to any goal.");
  add_path_options(route, arguments);
  add_location_options(route, "--to", arguments.to, "goal");
  add_map_options(route, arguments.map);
  add_site_options(route, arguments, SiteIds::unused);
  add_on_wall_option(route, arguments);

  CLI::App& tables = add_command(
      "tables", run_tables, "Compute one distance field per source, or a source-target matrix.");
  add_output_option(tables, arguments, "Save the result as .npy, or a matrix as .txt or .csv.");
  add_location_options(tables, "--from", arguments.from, "source");
  add_location_options(tables, "--to", arguments.to, "target");
  add_map_options(tables, arguments.map);
  add_site_options(tables, arguments, SiteIds::unused);
  add_reverse_option(tables, arguments);
  add_dtype_option(tables, arguments);

  CLI::App& scenario = add_command(
      "scenario", run_scenario, "Verify a MovingAI scenario file; a mismatch gives exit status 1.");
  add_map_options(scenario, arguments.map);
  add_text_option(scenario, "SCEN", arguments.scenario, "",
                  "Read the queries and their expected lengths from this file.")
      ->required();
  add_count_option(scenario, "--every", arguments.every, INT32_MAX, "Verify only every Nth query.");

  CLI::App& escape = add_command("escape", run_escape,
                                 "Find a shortest path to an exit, strictly ahead of the hazards.");
  add_path_options(escape, arguments);
  add_hazard_options(escape, arguments);

  CLI::App& departure = add_command("departure", run_departure,
                                    "Compute the last departure time from each cell to an exit.");
  add_layer_options(departure, arguments, "times", "exit");
  add_hazard_options(departure, arguments);

  CLI::App& solve = add_command("solve", run_solve, "Solve a problem of an online judge.");
  add_text_option(solve, "PROBLEM", arguments.problem, "", "Select the problem.")
      ->required()
      ->transform(problem_names);
  solve.add_option("FILE", arguments.map.path, "Read this file; the default is standard input.")
      ->type_name("");

  CLI::App& trace = add_command("trace", run_trace, "Record the queue operations of a search.");
  add_search_options(trace, arguments, SiteIds::unused);
  CLI::Option* problem = add_text_option(trace, "--problem", arguments.problem, "",
                                         "Interpret MAP as the input of this problem.")
                             ->transform(problem_names);
  // A problem defines the grid and the sources.
  for (CLI::Option* option : trace.get_options()) {
    if (option != problem && option->nonpositional() && option != trace.get_help_ptr())
      problem->excludes(option);
  }
  add_output_option(trace, arguments, "Save the trace as an interactive .html page, or as .txt.");
  add_text_option(trace, "--compare", arguments.compare, "",
                  "Repeat each deque search with a binary heap.")
      ->transform(CLI::IsMember({"dijkstra"}, CLI::ignore_case));
  return commands;
}

OptionUsage get_option_usage(const CLI::App& command) {
  OptionUsage usage;
  for (const CLI::Option* option : command.get_options())
    usage.emplace(option->get_name(), option->count() > 0);
  return usage;
}

int report_error(int exit_status, std::string_view message, std::string_view help = "") {
  print_diagnostic(message);
  write_stderr(help);
  return exit_status;
}

int report_parse_error(const CLI::App& app, const CLI::ParseError& error,
                       std::string_view first_argument) {
  // CLI11 also throws for --help and --version.
  if (error.get_exit_code() == 0) {
    std::ostringstream text;
    app.exit(error, text);
    write_stdout(text.view());
    return kExitSuccess;
  }
  if (app.get_subcommands().empty())
    return report_error(kExitUsage, std::format("'{}' is not a command", first_argument),
                        "\n" + app.help());
  return report_error(kExitUsage, error.what(), "Run with --help to list the options.\n");
}

int run_command_line(int argc, char** argv) {
  Arguments arguments;
  CLI::App app("Compute exact distances, nearest sources and shortest paths.", "brushfire");
  app.set_version_flag("--version", "brushfire " BRUSHFIRE_VERSION);
  app.require_subcommand(0, 1);
  const CommandTable commands = add_commands(app, arguments);
  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    return report_parse_error(app, error, argv[1]);
  }
  if (app.get_subcommands().empty())
    return report_error(kExitUsage, "give a command", "\n" + app.help());

  const CLI::App* command = app.get_subcommands().front();
  try {
    commands.at(command)(arguments);
    return kExitSuccess;
  } catch (const OptionValueError& error) {
    return report_error(kExitUsage, format_error(error.get_info(), get_option_usage(*command)));
  } catch (const bf::Error& error) {
    return report_error(kExitFailure, format_error(error.get_info(), get_option_usage(*command)));
  }
}

int run_program(int argc, char** argv) try {
  const int exit_status = run_command_line(argc, argv);
  flush_stdout();
  return exit_status;
} catch (const UsageError& error) {
  return report_error(kExitUsage, error.what());
} catch (const std::filesystem::filesystem_error& error) {
  return report_error(kExitFailure,
                      std::format("{}: {}", error.path1().string(), error.code().message()));
} catch (const std::bad_alloc&) {
  return report_error(kExitFailure, "out of memory");
} catch (const std::exception& error) {
  return report_error(kExitFailure, error.what());
}

}  // namespace
}  // namespace cli

int main(int argc, char** argv) try {
  // A write beyond RLIMIT_FSIZE then fails with EFBIG, and unwinding removes the temporary file.
  std::signal(SIGXFSZ, SIG_IGN);
  return cli::run_program(argc, argv);
} catch (const std::exception&) {
  // Writing an error message failed, so no further message is possible.
  return cli::kExitFailure;
}
