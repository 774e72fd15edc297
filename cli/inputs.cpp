#include "inputs.hpp"

#include <algorithm>
#include <array>
#include <filesystem>
#include <format>
#include <ranges>
#include <stdexcept>
#include <utility>

#include "streams.hpp"

namespace cli {
namespace {

// Accepts "3,4", "3, 4", "3 4" and "(3, 4)".
std::vector<bf::Number> parse_number_list(std::string_view option, std::string_view text) {
  std::vector<bf::Number> numbers;
  bool is_valid = true;
  for (std::string_view remaining = text; !remaining.empty();) {
    const std::size_t end = std::min(remaining.find_first_of(",; ()[]"), remaining.size());
    if (end > 0) {
      const auto number = bf::parse_number(remaining.substr(0, end));
      is_valid = is_valid && number;
      if (number) numbers.push_back(*number);
    }
    remaining.remove_prefix(std::min(end + 1, remaining.size()));
  }
  if (!is_valid || numbers.empty())
    throw UsageError(std::format("{} takes numbers, not '{}'", option, text));
  return numbers;
}

bf::XY parse_point(std::string_view option, std::string_view text) {
  const std::vector<bf::Number> numbers = parse_number_list(option, text);
  if (numbers.size() != 2)
    throw UsageError(std::format("{} takes X,Y with decimal points, not '{}'", option, text));
  return {numbers[0].as<double>(), numbers[1].as<double>()};
}

bf::Cell parse_cell(std::string_view option, std::string_view text) {
  const std::vector<bf::Number> numbers = parse_number_list(option, text);
  if (numbers.size() < 2 || numbers.size() > 3 ||
      !std::ranges::all_of(numbers, &bf::Number::is_integer)) {
    const std::string advice = numbers.size() == 1 ? "; if MAP is an edge list, add --format edges"
                               : option == "--path"
                                   ? ""
                                   : std::format("; for map coordinates, use {}-xy", option);
    throw UsageError(
        std::format("{} takes ROW,COLUMN or PLANE,ROW,COLUMN, not '{}'{}", option, text, advice));
  }
  bf::Cell cell;
  for (const bf::Number number : numbers) cell.push_back(number.as<std::int64_t>());
  return cell;
}

void print_warnings(const std::vector<std::string>& warnings) {
  for (const std::string& warning : warnings) print_diagnostic(warning);
}

std::array<double, 6> parse_transform(std::string_view text) {
  const std::vector<bf::Number> numbers = parse_number_list("--transform", text);
  std::array<double, 6> transform{};
  if (numbers.size() != transform.size())
    throw UsageError(std::format("--transform takes six numbers, not '{}'", text));
  std::ranges::transform(numbers, transform.begin(), &bf::Number::as<double>);
  return transform;
}

// The library calls the coordinate systems of both a map and its points `crs`.
[[noreturn]] void throw_map_error(bf::ErrorInfo info) {
  for (bf::MessagePart& part : info.parts) {
    if (auto* argument = std::get_if<bf::Argument>(&part);
        argument != nullptr && argument->name == "crs")
      argument->name = "map_crs";
    if (auto* option = std::get_if<bf::Option>(&part); option != nullptr && option->name == "crs")
      option->name = "map_crs";
  }
  throw bf::FormatError(std::move(info));
}

std::vector<std::string> split_names(const OptionalText& text) {
  return std::views::split(text.value_or(""), ',') | std::ranges::to<std::vector<std::string>>();
}

// CSV and .npy outputs store the label 0 in unreached cells. The others mark them.
bool can_store_zero_id(const OptionalText& nearest_path) {
  const std::string extension = bf::get_extension(nearest_path.value_or(""));
  return extension != ".csv" && extension != ".npy";
}

std::variant<bf::Map, bf::Graph> read_map_argument(const MapArguments& arguments) {
  bf::ReadOptions read_options = {
      .format = parse_keyword(arguments.format, bf::parse_format).value_or(bf::Format::automatic),
      .weight = arguments.weight.value_or(""),
      .band = arguments.band,
      .speed = arguments.speed.value_or(""),
      .time_unit = arguments.time_unit.value_or(""),
      .unknown = parse_keyword(arguments.unknown, bf::parse_unknown).value_or(bf::Unknown::wall),
      .radius = parse_number_option("--radius", arguments.radius.value_or("0")).as<double>(),
      .crs = arguments.crs.value_or(""),
      .transform = arguments.transform.transform(parse_transform),
      .detects_wrap = !arguments.wrap};
  if (arguments.reclass) read_options.reclass = bf::read_reclass(*arguments.reclass);
  if (arguments.undirected) read_options.directed = false;
  bf::GridOptions grid_options = {.step = parse_keyword(arguments.step, bf::parse_step),
                                  .corners = parse_keyword(arguments.corners, bf::parse_corners),
                                  .threads = arguments.threads};
  if (arguments.moves) grid_options.moves = *parse_keyword(arguments.moves, bf::parse_moves);
  if (arguments.spacing) {
    for (const bf::Number size : parse_number_list("--spacing", *arguments.spacing))
      grid_options.spacing.axes.push_back(size.as<double>());
  }
  if (arguments.wrap) grid_options.wrap = *parse_keyword(arguments.wrap, bf::parse_wrap);
  if (arguments.device) grid_options.device = *parse_keyword(arguments.device, bf::parse_device);
  if (arguments.links) grid_options.links = bf::read_links(*arguments.links);
  const bf::Array passable =
      arguments.passable ? bf::read_passable(*arguments.passable) : bf::Array{};
  const bf::Array cost = arguments.cost ? bf::read_array(*arguments.cost) : bf::Array{};
  const bf::Array regions = arguments.regions ? bf::read_array(*arguments.regions, 0) : bf::Array{};
  grid_options.regions = regions.view;
  grid_options.passable = passable.view;
  grid_options.cost = cost.view;
  try {
    return bf::read_space(arguments.path, grid_options, read_options);
  } catch (const bf::Error& error) {
    throw_map_error(error.get_info());
  }
}

auto list_locations(const Arguments& arguments) {
  return std::array{&arguments.from, &arguments.to, &arguments.exits, &arguments.hazards};
}

std::ptrdiff_t count_site_files(const Arguments& arguments) {
  return std::ranges::count_if(list_locations(arguments),
                               [](const auto* location) { return location->file.has_value(); });
}

std::ptrdiff_t count_point_lists(const Arguments& arguments) {
  return std::ranges::count_if(list_locations(arguments),
                               [](const auto* location) { return !location->points.empty(); });
}

// If `error` says that a member of `options` does not apply to a file, resets that member and
// returns true.
bool reset_rejected_option(const bf::ErrorInfo& error, bf::SiteOptions& options) {
  const std::string_view argument = error.get_argument();
  // A table of rows and columns reports `crs` as a format error.
  const bool is_cell_table = error.code == bf::ErrorCode::malformed_file && argument == "crs" &&
                             error.parts.size() == 1 &&
                             std::holds_alternative<bf::Argument>(error.parts[0]);
  if (error.code != bf::ErrorCode::incompatible_arguments && !is_cell_table) return false;
  if (argument == "crs") return !std::exchange(options.crs, {}).empty();
  if (argument == "snap") return std::exchange(options.snap, std::nullopt).has_value();
  if (argument == "columns") return !std::exchange(options.columns, {}).empty();
  if (argument == "id") return !std::exchange(options.id, {}).empty();
  return argument == "layer" && !std::exchange(options.layer, {}).empty();
}

// Rejects the options that would have no effect, and that no call of the library rejects because
// the call is not made or because the value equals its default.
void reject_unused_options(const Arguments& arguments, bool is_graph) {
  const auto check_option = [](std::string_view option, bool is_specified, bool is_used,
                               std::string_view requirement) {
    if (is_specified && !is_used)
      throw UsageError(std::format("{} requires {}", option, requirement));
  };
  const bool has_site_file = !is_graph && count_site_files(arguments) > 0;
  const bool has_points = has_site_file || count_point_lists(arguments) > 0;
  constexpr std::string_view kSiteFile = "a grid and a file of sites, such as --from-file FILE";
  constexpr std::string_view kPoints =
      "a grid and points in map coordinates, such as --from-xy X,Y";
  check_option("--id", arguments.id.has_value(), has_site_file, kSiteFile);
  check_option("--layer", arguments.layer.has_value(), has_site_file, kSiteFile);
  check_option("--columns", arguments.columns.has_value(), has_site_file, kSiteFile);
  check_option("--points-crs", arguments.points_crs.has_value(), has_points, kPoints);
  check_option("--snap", arguments.snap.has_value(), has_points, kPoints);

  const MapArguments& map = arguments.map;
  constexpr std::string_view kGrid = "a grid, but MAP is a graph";
  check_option("--on-wall", arguments.on_wall.has_value(), !is_graph, kGrid);
  check_option("--radius", map.radius.has_value(), !is_graph, kGrid);
  check_option("--wrap", map.wrap.has_value(), !is_graph, kGrid);
  check_option("--regions", map.regions.has_value(), !is_graph, kGrid);
  check_option("--device", map.device.has_value(), !is_graph, kGrid);
  check_option("--links", map.links.has_value(), !is_graph, kGrid);
  const std::string extension = bf::get_extension(map.path);
  check_option("--unknown", map.unknown.has_value(), extension == ".yaml" || extension == ".yml",
               "a ROS map (.yaml or .yml)");
}

}  // namespace

bf::Number parse_number_option(std::string_view option, std::string_view text) {
  const auto number = bf::parse_number(text);
  if (!number) throw UsageError(std::format("{} takes a number, not '{}'", option, text));
  return *number;
}

bf::OnWall parse_on_wall_option(const Arguments& arguments) {
  return parse_keyword(arguments.on_wall, bf::parse_on_wall).value_or(bf::OnWall::error);
}

InputSpace::InputSpace(const Arguments& arguments)
    : contents_(read_map_argument(arguments.map)),
      site_options_{.crs = arguments.points_crs.value_or(""),
                    .on_wall = parse_on_wall_option(arguments),
                    .id = arguments.id.value_or(""),
                    .layer = arguments.layer.value_or(""),
                    .columns = split_names(arguments.columns),
                    .keeps_zero_id = can_store_zero_id(arguments.nearest)} {
  reject_unused_options(arguments, is_graph());
  if (arguments.snap)
    site_options_.snap = parse_number_option("--snap", *arguments.snap).as<double>();
  if (is_graph()) return;
  const std::ptrdiff_t file_count = count_site_files(arguments);
  const std::ptrdiff_t input_count = file_count + count_point_lists(arguments);
  candidate_counts_ = {{"crs", input_count},
                       {"snap", input_count},
                       {"id", file_count},
                       {"layer", file_count},
                       {"columns", file_count}};
  const bf::Map& map = std::get<bf::Map>(contents_);
  print_warnings(map.notes);
  for (const OptionalText& path :
       {arguments.map.passable, arguments.map.cost, arguments.map.regions, arguments.labels,
        arguments.start, arguments.before}) {
    if (path) bf::require_aligned(*path, map.grid);
  }
}

const bf::Space& InputSpace::get_space() const {
  if (is_graph()) return get_graph();
  return std::get<bf::Map>(contents_).grid;
}

const bf::Grid& InputSpace::get_grid(std::string_view purpose) const {
  if (is_graph()) throw UsageError(std::format("{} requires a grid, but MAP is a graph", purpose));
  return std::get<bf::Map>(contents_).grid;
}

const bf::Marks& InputSpace::get_marks() const {
  static const bf::Marks no_marks;
  return is_graph() ? no_marks : std::get<bf::Map>(contents_).marks;
}

bf::Cell InputSpace::parse_location(std::string_view option, std::string_view text) const {
  if (!is_graph()) return parse_cell(option, text);
  const auto node = get_graph().find(text);
  if (!node)
    throw std::invalid_argument(std::format("{}: the graph has no node '{}'", option, text));
  return bf::Location(*node);
}

std::string InputSpace::format_location(const bf::Cell& location) const {
  if (is_graph()) return get_graph().ids().text(location[0]);
  std::string text;
  for (const std::int64_t coordinate : location)
    text += std::format("{}{}", text.empty() ? "" : ",", coordinate);
  return text;
}

bf::Sites InputSpace::read_sites(const std::string& path, std::string_view option) const {
  for (bf::SiteOptions options = site_options_;;) {
    try {
      return bf::read_sites(path, get_grid(option), options);
    } catch (const bf::Error& error) {
      // A pipe cannot be read again.
      if (!std::filesystem::is_regular_file(path) ||
          !reset_rejected_option(error.get_info(), options) ||
          --candidate_counts_.find(error.get_info().get_argument())->second == 0)
        throw;
    }
  }
}

bf::Array InputSpace::read_values(const OptionalText& path) const {
  if (!path) return {};
  return is_graph() ? bf::read_node_values(*path, get_graph(), false)
                    : bf::read_values(*path, get_space().shape());
}

bf::Array InputSpace::read_labels(const OptionalText& path) const {
  return path && !is_graph() ? bf::read_labels(*path, get_space().shape()) : read_values(path);
}

bf::Array InputSpace::read_times(const OptionalText& path) const {
  if (!path) return {};
  return is_graph() ? bf::read_node_values(*path, get_graph(), true)
                    : bf::read_times(*path, get_space().shape());
}

LocationSet::LocationSet(std::string_view option, const LocationArguments& arguments,
                         const InputSpace& input) {
  const int variant_count = int{arguments.file.has_value()} + int{!arguments.cells.empty()} +
                            int{!arguments.points.empty()};
  if (variant_count > 1)
    throw UsageError(std::format("{0}, {0}-xy and {0}-file are mutually exclusive", option));
  for (const std::string& text : arguments.cells)
    cells_.push_back(input.parse_location(option, text));
  const std::string xy_option = std::format("{}-xy", option);
  std::vector<bf::XY> points;
  points.reserve(arguments.points.size());
  for (const std::string& text : arguments.points) points.push_back(parse_point(xy_option, text));
  if (!points.empty())
    sites_ = bf::locate(input.get_grid(xy_option), points, input.get_site_options(), xy_option);
  if (arguments.file)
    sites_ = input.is_graph() ? bf::Sites{bf::read_nodes(*arguments.file, input.get_graph())}
                              : input.read_sites(*arguments.file, option);
  print_warnings(sites_.notes);
}

void LocationSet::set_default(const std::vector<bf::Cell>& cells) {
  if (is_empty()) cells_ = cells;
}

bf::Sources LocationSet::get_sources() const {
  if (is_empty()) return {};
  return sites_.cells.view ? sites_.sources() : cells_;
}

}  // namespace cli
