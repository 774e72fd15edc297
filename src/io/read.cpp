// Reads a grid or a graph, and applies the default options of its format.
#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

#include "base/array_reader.hpp"
#include "brushfire/errors.hpp"
#include "io/file_io.hpp"
#include "io/images/image.hpp"
#include "io/parse_map.hpp"

namespace brushfire {
namespace {

using namespace detail;
namespace fs = std::filesystem;

// Returns whether `values` has at most one distinct non-zero value.
bool has_binary_values(const View& values) {
  return dispatch_dtype(values.dtype, [&]<class T>(T) {
    const std::span elements(static_cast<const T*>(values.data), get_element_count(values.shape));
    const auto first = std::ranges::find_if(elements, [](T value) { return value != 0; });
    bool is_binary = true;
    for_each_block(
        first - elements.begin(), elements.size(), [&](std::size_t begin, std::size_t count) {
          is_binary = is_binary &&
                      std::ranges::all_of(elements.subspan(begin, count),
                                          [&](T value) { return value == 0 || value == *first; });
        });
    return is_binary;
  });
}

// Returns whether the valid costs of `parsed` are 0 and `open_value`, and both occur.
bool resembles_mask(const ParsedMap& parsed, double open_value) {
  const View& values = parsed.cost.view;
  const auto* nodata_mask = static_cast<const std::uint8_t*>(parsed.nodata_mask.view.data);
  return dispatch_dtype(values.dtype, [&]<class T>(T) {
    const std::span elements(static_cast<const T*>(values.data), get_element_count(values.shape));
    std::array<bool, 2> has_value{};
    for (std::size_t i = 0; i < elements.size(); ++i) {
      if (i % (1 << 20) == 0) poll_cancellation();
      if (nodata_mask != nullptr && nodata_mask[i] != 0) continue;
      if (elements[i] == 0 || static_cast<double>(elements[i]) == open_value) {
        has_value[elements[i] == 0 ? 0 : 1] = true;
      } else if (std::isfinite(static_cast<double>(elements[i]))) {
        return false;
      }
    }
    return has_value[0] && has_value[1];
  });
}

// Throws if the file has several interpretations, and no option selects one.
void check_unambiguous(const InputFile& file, const ParsedMap& parsed, const GridOptions& options,
                       const ReadOptions& read_options) {
  if (parsed.is_irregular && !options.spacing && !read_options.transform)
    file.throw_format_error(
        "the raster's coordinates are not a regular grid in a known coordinate system; warp it, or "
        "pass {} or {}",
        Argument("transform"), Argument("spacing"));
  if (!parsed.plane_meaning.empty() && options.spacing.axes.size() != 3)
    file.throw_format_error(
        "the pages are {}, not depth; select one with {}, or if they are planes, pass three sizes "
        "as {}",
        parsed.plane_meaning, Option{"band", "N"}, Argument("spacing"));
  if (file.storage || !parsed.georeference || read_options.format == Format::cost ||
      read_options.format == Format::mask)
    return;
  for (const int open_value : {1, 255}) {
    if (resembles_mask(parsed, open_value))
      file.throw_format_error(
          "the raster holds only 0 and {}; pass {} if 0 is a wall, or {} if it is free to cross",
          open_value, Option{"format", "mask"}, Option{"format", "cost"});
  }
}

void apply_defaults(const InputFile& file, const ParsedMap& parsed, GridOptions& options) {
  const auto set_array = [&](std::string_view argument, const Array& from_file, View& option) {
    if (from_file.view && option)
      file.throw_format_error("the file already defines {}", Argument(argument));
    if (from_file.view) option = from_file.view;
  };
  set_array("passable", parsed.passable, options.passable);
  set_array("cost", parsed.cost, options.cost);
  set_array("nodata", parsed.nodata_mask, options.cost_mask);
  if (!options.moves.is_given()) options.moves = parsed.moves;
  if (!options.corners && !options.moves.is_listed()) options.corners = parsed.corners;
  if (!options.spacing) options.spacing = parsed.spacing;
  if (!options.georeference) options.georeference = parsed.georeference;
}

// Completes the metadata of `options` with the paths and units of the file.
SpaceMetadata make_metadata(const fs::path& path, const ParsedMap& parsed,
                            const GridOptions& options) {
  SpaceMetadata metadata = options.metadata;
  for (const std::string& name : parsed.input_files)
    metadata.input_files.push_back(fs::absolute(name).string());
  metadata.input_files.push_back(fs::absolute(path).string());
  if (metadata.length_unit.empty() && !options.spacing) metadata.length_unit = parsed.length_unit;
  return metadata;
}

bool has_friction(const ReadOptions& read_options) {
  return !read_options.reclass.empty() || !read_options.speed.empty();
}

void check_map_options(const fs::path& path, const InputFile& file,
                       const ReadOptions& read_options) {
  if (read_options.directed || !read_options.weight.empty())
    throw_file_error(ErrorCode::incompatible_arguments, file.name,
                     "{} applies only to graphs; if this is an edge list, read it with {}",
                     Argument(read_options.directed ? "directed" : "weight"),
                     Option{"format", "edges"});
  if (read_options.format == Format::edges)
    throw_file_error(ErrorCode::incompatible_arguments, file.name,
                     "{} selects a graph, but a grid was requested", Option{"format", "edges"});
  if (read_options.format == Format::mask && has_friction(read_options))
    throw_file_error(ErrorCode::incompatible_arguments, file.name, "{} cannot be combined with {}",
                     Argument(read_options.reclass.empty() ? "speed" : "reclass"),
                     Option{"format", "mask"});
  if (read_options.speed.empty() && !read_options.time_unit.empty())
    throw_file_error(ErrorCode::incompatible_arguments, file.name, "{} requires {}",
                     Argument("time_unit"), Argument("speed"));
  reject_argument(file.name, read_options.band != 0 && file.storage, "band", "rasters");
  reject_argument(file.name, read_options.unknown != Unknown::wall && !is_ros_map(path), "unknown",
                  "ROS maps");
}

void check_graph_options(const InputFile& file, const GridOptions& options,
                         const ReadOptions& read_options) {
  const auto reject = [&](bool is_set, std::string_view argument) {
    reject_argument(file.name, is_set, argument, "grids, and the file holds a graph");
  };
  reject(static_cast<bool>(options.passable), "passable");
  reject(options.cost || options.cost_mask, "cost");
  reject(options.moves.is_given(), "moves");
  reject(options.step.has_value(), "step");
  reject(options.corners.has_value(), "corners");
  reject(static_cast<bool>(options.spacing), "spacing");
  reject(!options.links.empty(), "links");
  reject(options.wrap.axes != Wrap().axes, "wrap");
  reject(options.georeference.has_value(), "georeference");
  reject(static_cast<bool>(options.regions), "regions");
  reject(options.device != Device::cpu, "device");
  reject(!read_options.crs.empty(), "crs");
  reject(read_options.transform.has_value(), "transform");
  reject(read_options.band != 0, "band");
  reject(!read_options.reclass.empty(), "reclass");
  reject(!read_options.speed.empty(), "speed");
  reject(!read_options.time_unit.empty(), "time_unit");
  reject(read_options.unknown != Unknown::wall, "unknown");
  reject(read_options.radius != 0, "radius");
}

Map read_map(const fs::path& path, const InputFile& file, GridOptions options,
             ReadOptions read_options) {
  check_map_options(path, file, read_options);
  const bool expects_costs = read_options.format == Format::cost;
  const bool expects_only_cells = read_options.format == Format::grid;
  if (has_friction(read_options) && !is_ros_map(path)) read_options.format = Format::cost;
  ParsedMap parsed = parse_map(path, file, get_text_kind(path), read_options);
  if (parsed.ambiguity && !expects_only_cells)
    file.throw_format_error(*parsed.ambiguity, parsed.ambiguity->line);
  if (expects_costs && !parsed.cost.view)
    throw_file_error(ErrorCode::incompatible_arguments, file.name, "{} requires a map of numbers",
                     Option{"format", "cost"});
  check_unambiguous(file, parsed, options, read_options);
  if (parsed.cost.view && (read_options.format == Format::mask ||
                           (parsed.is_image && read_options.format != Format::cost &&
                            has_binary_values(parsed.cost.view)))) {
    parsed.passable = make_nonzero_mask(extract_array(file, parsed, 0).view);
    parsed.cost = parsed.nodata_mask = {};
  }
  if (has_friction(read_options) && !parsed.cost.view)
    file.throw_format_error("{} requires a map of numbers",
                            Argument(read_options.reclass.empty() ? "speed" : "reclass"));
  if (!read_options.reclass.empty()) apply_reclass(file, read_options, parsed);
  if (read_options.transform) {
    parsed.spacing = {};
    parsed.length_unit = parsed.coordinate_unit = "";
  }
  options.metadata = make_metadata(path, parsed, options);
  apply_defaults(file, parsed, options);
  try {
    const CostConversion conversion = resolve_geometry(options,
                                                       {.crs = read_options.crs,
                                                        .transform = read_options.transform,
                                                        .speed = read_options.speed,
                                                        .time_unit = read_options.time_unit,
                                                        .detects_wrap = read_options.detects_wrap,
                                                        .coordinate_unit = parsed.coordinate_unit},
                                                       get_grid_shape(options));
    if (read_options.radius != 0 && conversion.distorted_map)
      throw_error(ErrorCode::incompatible_arguments,
                  "{} requires cells of equal ground size, which this map lacks; pass {}",
                  Argument("radius"), Argument("spacing"));
    const GridState state = convert_costs(std::move(options), conversion);
    options = state.options;
    Grid grid(options);
    if (read_options.radius != 0) {
      const std::vector<std::uint8_t> is_clear = grid.compute_clearance_mask(read_options.radius);
      options.passable = view(is_clear, grid.shape());
      // The clear cells may form a thin network, although the map does not.
      if (!options.corners && !options.moves.is_listed()) options.corners = Corners::sealed;
      grid = Grid(options);
    }

    return {std::move(grid), std::move(parsed.marks), std::move(parsed.warnings),
            conversion.distorted_map.has_value()};
  } catch (const ValueError& error) {
    file.throw_format_error(error.get_info());
  }
}

}  // namespace

Format parse_format(std::string_view text) {
  return parse_name<Format, 5>("format", text, {"auto", "grid", "edges", "mask", "cost"});
}

Unknown parse_unknown(std::string_view text) {
  return parse_name<Unknown, 2>("unknown", text, {"wall", "free"});
}

std::variant<Map, Graph> read_space(const fs::path& path, GridOptions options,
                                    const ReadOptions& read_options) {
  const InputFile file = open_input(path);
  const bool may_be_graph = read_options.format == Format::automatic && file.storage &&
                            !is_ros_map(path) && !is_image(file);
  if (read_options.format != Format::edges &&
      !(may_be_graph && is_graph(file, get_content_extension(path))))
    return read_map(path, file, std::move(options), read_options);
  check_graph_options(file, options, read_options);
  options.metadata.input_files.push_back(fs::absolute(path).string());
  return read_graph(file, get_content_extension(path), read_options, std::move(options.metadata));
}

Map read(const fs::path& path, GridOptions options, const ReadOptions& read_options) {
  return read_map(path, open_input(path), std::move(options), read_options);
}

Graph read_graph(const fs::path& path, ReadOptions read_options) {
  if (read_options.format != Format::automatic && read_options.format != Format::edges)
    throw_file_error(ErrorCode::incompatible_arguments, path.string(),
                     "{} must be 'auto' or 'edges' for a graph", Argument("format"));
  read_options.format = Format::edges;
  return std::get<Graph>(read_space(path, {}, read_options));
}

}  // namespace brushfire
