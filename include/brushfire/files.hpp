// Reads spaces and arrays from files, and writes results to files.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <initializer_list>
#include <limits>
#include <optional>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

#include "brushfire/errors.hpp"
#include "brushfire/field.hpp"
#include "brushfire/geography.hpp"
#include "brushfire/graph.hpp"
#include "brushfire/grid.hpp"

namespace brushfire {

/// The cells that a text map marks.
struct Marks {
  std::vector<Cell> sources;  ///< `*`
  std::vector<Cell> players;  ///< `A`
  std::vector<Cell> hazards;  ///< `M`
};

struct Map {
  Grid grid;
  Marks marks;
  /// Warnings about the interpretation of the file.
  std::vector<std::string> notes{};
  /// Whether the costs became per-move costs that include the map scale; see make_grid().
  bool has_move_lengths = false;
};

/// Selects the interpretation of an ambiguous file. By default a numeric table is a grid, an image
/// is a mask, and a raster holds costs.
enum class Format : std::uint8_t { automatic, grid, edges, mask, cost };
Format parse_format(std::string_view text);

/// Selects the interpretation of unknown cells in a ROS map.
enum class Unknown : std::uint8_t { wall, free };
Unknown parse_unknown(std::string_view text);

/// Gives `value` to the classes from `low` to `high`, inclusive. NaN is a wall.
struct ClassRange {
  double low;
  double high;
  double value;
};

/// Maps classes to costs, or with `speed` to speeds. An end of two ranges belongs to the lower one.
struct Reclass {
  Reclass() = default;
  /// Each pair is a class and its value, which serves as a cost or as a speed.
  Reclass(const std::vector<std::pair<double, double>>& classes);
  Reclass(std::initializer_list<std::pair<double, double>> classes)
      : Reclass(std::vector(classes)) {}

  bool empty() const { return costs.empty() && speeds.empty(); }

  std::vector<ClassRange> costs{};
  std::vector<ClassRange> speeds{};
  std::string speed_unit{};  ///< The unit that the table declares for `speeds`, if any.
};

/// Options that control how a file is parsed. An option that does not apply to the file is an
/// error.
struct ReadOptions {
  Format format = Format::automatic;
  /// By default edges are directed, unless the file declares otherwise.
  std::optional<bool> directed{};
  /// The name of an edge list's column of weights, or "none".
  std::string weight{};
  /// The band of a multi-band raster, or the page of a TIFF that is not a volume, from 1.
  int band = 0;
  Reclass reclass{};
  /// `speed`, `time_unit`, `crs`, `transform` and `detects_wrap` are as in GeoOptions.
  std::string speed{};
  std::string time_unit{};
  Unknown unknown = Unknown::wall;
  /// Makes a wall of every cell whose center is within this distance of the center of a wall.
  double radius = 0;
  std::string crs{};
  std::optional<std::array<double, 6>> transform{};
  bool detects_wrap = true;
};

/// Reads a text or MovingAI map, a .npy array, an image, a raster, a TIFF stack or a ROS map; "-"
/// is standard input. `options` override the defaults of the format, and may supply the array that
/// the file lacks. Throws std::filesystem::filesystem_error if the file cannot be opened.
Map read(const std::filesystem::path& path, GridOptions options = {},
         const ReadOptions& read_options = {});

/// Reads DIMACS, Matrix Market or a list of edges. The graph keeps the file's ids.
Graph read_graph(const std::filesystem::path& path, ReadOptions read_options = {});

/// Reads a grid or a graph, depending on the contents of the file.
std::variant<Map, Graph> read_space(const std::filesystem::path& path, GridOptions options = {},
                                    const ReadOptions& read_options = {});

/// Reads an array, a table or a raster, and replaces nodata with `missing`. For a map, returns its
/// costs, or else its passable mask.
Array read_array(const std::filesystem::path& path,
                 double missing = std::numeric_limits<double>::quiet_NaN());
/// Reads an array for GridOptions::passable. Dark pixels of an image are walls.
Array read_passable(const std::filesystem::path& path);
/// Reads the labels or start distances of a search: an array of the shape `grid`, or a list.
Array read_values(const std::filesystem::path& path, const Shape& grid);
/// Returns read_values() as integers. Throws if a value is fractional.
Array read_labels(const std::filesystem::path& path, const Shape& grid);
/// Reads the times for `before`. In text, `#`, `.` and `-` denote infinity, so a saved field is a
/// valid input.
Array read_times(const std::filesystem::path& path, const Shape& grid);
/// Throws if `path` is a raster whose cells are not aligned with those of `grid`.
void require_aligned(const std::filesystem::path& path, const Grid& grid);

/// Reads a table with a class or a range of classes, and its cost or speed, on each line.
Reclass read_reclass(const std::filesystem::path& path);
/// Reads a table with the two cells and the edge cost of one link on each line.
std::vector<Link> read_links(const std::filesystem::path& path);
/// Reads a table with one cell per line, or a .npy array of cells or a bool mask. read_sites()
/// supports more formats.
Array read_sources(const std::filesystem::path& path);

/// Returns the indices of the nodes whose ids are listed one per line or in a .npy array. A .npy
/// mask is returned unchanged.
Array read_nodes(const std::filesystem::path& path, const Graph& graph);
/// Reads one value per node from rows of an id and a value, a list or a .npy array. Omitted nodes
/// have the value 0, or with `are_times` infinity.
Array read_node_values(const std::filesystem::path& path, const Graph& graph, bool are_times);

enum class Layer : std::uint8_t { distance, nearest, direction };
Layer parse_layer(std::string_view text);

/// Returns the distances, nearest sources or flow of `field`. The directions of a graph are its
/// parents.
View layer_view(const AnyField& field, Layer layer);

using Extensions = std::vector<std::string_view>;
inline const Extensions kFieldExtensions = {".txt", ".csv", ".npy", ".png", ".tif", ".tiff"};
inline const Extensions kPathExtensions = {".txt", ".csv", ".npy", ".geojson"};
inline const Extensions kTableExtensions = {".txt", ".csv", ".npy"};

/// Returns the extension in lowercase, including the dot.
std::string get_extension(const std::filesystem::path& path);

/// Throws unless `path` has one of `extensions`, its directory exists, and any existing file is
/// writable. Call it before a long search.
void check_output(const std::filesystem::path& path,
                  const Extensions& extensions = kFieldExtensions);

struct Output {
  std::filesystem::path path;
  Layer layer = Layer::distance;
};

struct SaveOptions {
  /// The path that is drawn on .png outputs.
  std::span<const Cell> path{};
  /// names[k - 1] is the name of label k. If Layer::nearest is saved, every label must have a name.
  std::span<const std::string> names{};
};

/// Replaces the outputs atomically, after all are written; an error or cancellation before that
/// leaves existing files unchanged. Follows symbolic links and preserves file modes. An output must
/// not be read-only, or an input file of the space.
void save(const AnyField& field, const std::vector<Output>& outputs,
          const SaveOptions& options = {});
inline void save(const AnyField& field, const std::filesystem::path& path,
                 Layer layer = Layer::distance) {
  save(field, std::vector<Output>{{path, layer}});
}

/// Saves the cells of `path` with their map coordinates, or its node ids. Without a path, the file
/// has no rows.
void save(const std::optional<Path<Number>>& path, const Space& space,
          const std::filesystem::path& output_path);
/// Saves one cell per row.
void save(const std::vector<Cell>& cells, std::size_t ndim, const std::filesystem::path& path);
/// Saves an array with any strides. Text formats require a matrix, and write `inf` where unreached.
void save(const View& distances, const std::filesystem::path& path);
void save_text(std::string_view text, const std::filesystem::path& path);

/// Returns aligned text: `#` is a wall and `-` is unreached. Blank lines separate planes, and a
/// graph has one line per node.
std::string to_text(const AnyField& field, Layer layer = Layer::distance);
std::string to_text(const View& distances, char separator = ' ');

}  // namespace brushfire
