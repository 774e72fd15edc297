// Validates outputs, and selects the writer by file extension.
#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <filesystem>
#include <format>
#include <list>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <system_error>
#include <vector>

#include "base/array_reader.hpp"
#include "brushfire/picture.hpp"
#include "io/file_io.hpp"
#include "io/text/lines.hpp"
#include "io/writers.hpp"
#include "render/text.hpp"

namespace brushfire {
namespace {

using namespace detail;
namespace fs = std::filesystem;

void check_not_input(const Space& space, const fs::path& path) {
  for (const std::string& input : space.get_metadata().input_files) {
    std::error_code not_found;
    if (fs::equivalent(path, input, not_found))
      throw_file_error(ErrorCode::invalid_value, path.string(),
                       "the map was read from this file, and an output may not replace an input");
  }
}

void check_label_names(const AnyField& field, std::span<const std::string> names) {
  if (!field.has_labels())
    throw_error(ErrorCode::incompatible_arguments,
                "{} requires a search with {}; label k is named by element k - 1",
                Argument("names"), Argument("labels"));
  const Array labels = field.get_source_ids();
  dispatch_dtype(labels.view.dtype, [&]<class T>(T) {
    for (const T label :
         std::span(static_cast<const T*>(labels.view.data), get_element_count(labels.view.shape))) {
      if (label < 1 || static_cast<double>(label) > static_cast<double>(names.size()))
        throw_error(ErrorCode::invalid_value,
                    "{} covers the labels 1 to {}, but a source has the label {}",
                    Argument("names"), names.size(), label);
    }
  });
}

void check_field_outputs(const AnyField& field, const std::vector<Output>& outputs,
                         const SaveOptions& options) {
  std::set<fs::path> targets;
  for (const Output& output : outputs) {
    check_output(output.path, kFieldExtensions);
    check_not_input(field.get_space(), output.path);
    if (!targets.insert(resolve_output(output.path)).second)
      throw_file_error(ErrorCode::invalid_value, output.path.string(),
                       "two outputs refer to this file");
  }
  if (!options.names.empty() && std::ranges::contains(outputs, Layer::nearest, &Output::layer))
    check_label_names(field, options.names);
}

bool is_tiff(const fs::path& path) { return get_extension(path).starts_with(".tif"); }

void write_layer(const AnyField& field, Layer layer, const SaveOptions& options, OutputFile& file) {
  const std::string extension = get_extension(file.get_path());
  const auto sink = [&](std::string_view line) { file.write(line); };
  if (extension == ".npy") write_npy(layer_view(field, layer), file);
  if (extension == ".csv") write_csv(field, layer, options.names, sink);
  if (extension == ".txt") write_aligned(field, layer, sink);
  if (is_tiff(file.get_path())) write_tiff(field, layer, options.names, file);
  if (extension == ".png")
    file.write(to_png(draw_figure(field, {.layer = layer, .path = options.path}, options.names)));
}

// A GIS would otherwise display the overviews, statistics and mask of the replaced raster.
void remove_sidecars(const fs::path& raster) {
  for (const char* suffix : {".ovr", ".aux.xml", ".msk"}) fs::remove(raster.string() + suffix);
}

// The file in which GDAL stores a CRS that GeoTIFF keys cannot represent. The destructor removes it
// unless it was committed.
class CrsSidecar {
 public:
  explicit CrsSidecar(const OutputFile& raster)
      : raster_(raster), temporary_path_(raster.get_temporary_path().string() + ".aux.xml") {}
  CrsSidecar(const CrsSidecar&) = delete;
  CrsSidecar& operator=(const CrsSidecar&) = delete;
  ~CrsSidecar() { std::remove(temporary_path_.c_str()); }

  /// Replaces the sidecars of the raster, under both its names if it is a symbolic link.
  void commit() const {
    remove_sidecars(raster_.get_path());
    remove_sidecars(raster_.get_target());
    if (!fs::exists(temporary_path_)) return;
    if (fs::is_symlink(raster_.get_path()))
      fs::copy_file(temporary_path_, raster_.get_path().string() + ".aux.xml");
    fs::rename(temporary_path_, raster_.get_target().string() + ".aux.xml");
  }

 private:
  const OutputFile& raster_;
  fs::path temporary_path_;
};

void write_cells(const std::vector<Cell>& cells, std::size_t ndim, OutputFile& file) {
  const std::string extension = get_extension(file.get_path());
  std::vector<std::int64_t> values;
  for (const Cell& cell : cells) values.insert(values.end(), cell.begin(), cell.end());
  if (extension == ".npy") return write_npy(view(values, {cells.size(), ndim}), file);
  const char delimiter = extension == ".csv" ? ',' : ' ';
  if (extension == ".csv") file.write(ndim == 3 ? "plane,row,column\n" : "row,column\n");
  for (std::size_t i = 0; i < values.size(); ++i)
    file.write(std::format("{}{}", values[i], (i + 1) % ndim == 0 ? '\n' : delimiter));
}

void write_node_list(const std::vector<Cell>& nodes, const Graph& graph, OutputFile& file) {
  const std::string extension = get_extension(file.get_path());
  const NodeIds& ids = graph.ids();
  std::vector<std::int64_t> numbers;
  if (extension == ".csv") file.write("node\n");
  for (const Cell& node : nodes) {
    if (!contains(graph.shape(), node))
      throw_error(ErrorCode::out_of_bounds, "{}: {} is not a node of a graph with {} nodes",
                  Argument("cells"), to_string(node), graph.nodes());
    if (extension == ".npy") {
      numbers.push_back(ids.are_names() ? node[0] : ids.number(node[0]));
    } else {
      file.write((extension == ".csv" ? csv_text(ids.text(node[0])) : ids.text(node[0])) + '\n');
    }
  }
  if (extension == ".npy") write_npy(view(numbers), file);
}

void write_georeferenced_cells(const std::vector<Cell>& cells, const Georeference& georeference,
                               OutputFile& file) {
  file.write("row,column,x,y\n");
  for (const Cell& cell : cells) {
    const XY center = georeference.get_cell_center(cell);
    file.write(std::format("{},{},{},{}\n", cell[0], cell[1], center.x, center.y));
  }
}

// Formats one row at a time, so that the text of the whole matrix is never in memory.
void write_matrix(const View& matrix, char delimiter, OutputFile& file) {
  if (matrix.shape.ndim() != 2)
    throw_file_error(ErrorCode::wrong_shape, file.get_path().string(),
                     "text output requires a matrix, not the shape {}; use .npy", matrix.shape);
  Buffer staging;
  Buffer values;
  for (std::int64_t row = 0; row < matrix.shape[0] && matrix.shape[1] > 0; ++row) {
    copy_array(get_slice(matrix, row), staging, values);
    file.write(to_text(view(values.as<void>(), matrix.dtype, {1, matrix.shape[1]}), delimiter));
  }
}

}  // namespace

std::string get_extension(const fs::path& path) { return to_lowercase(path.extension().string()); }

void check_output(const fs::path& path, const Extensions& extensions) {
  if (!std::ranges::contains(extensions, get_extension(path))) {
    std::string choices;
    for (const std::string_view extension : extensions) {
      if (!choices.empty()) choices += extension == extensions.back() ? " or " : ", ";
      choices += extension;
    }
    throw_file_error(ErrorCode::invalid_value, path.string(), "the name must end in {}", choices);
  }
  resolve_output(path);
}

void save(const AnyField& field, const std::vector<Output>& outputs, const SaveOptions& options) {
  check_field_outputs(field, outputs, options);
  std::list<OutputFile> storage;
  std::list<CrsSidecar> sidecars;
  std::vector<OutputFile*> files;
  for (const auto& [path, layer] : outputs) {
    files.push_back(&storage.emplace_back(path));
    if (is_tiff(path)) sidecars.emplace_back(*files.back());
    write_layer(field, layer, options, *files.back());
  }
  OutputFile::commit_all(files);
  for (const CrsSidecar& sidecar : sidecars) sidecar.commit();
}

void save(const std::vector<Cell>& cells, std::size_t ndim, const fs::path& path) {
  check_output(path, kTableExtensions);
  OutputFile file(path);
  write_cells(cells, ndim, file);
  file.commit();
}

void save(const std::optional<Path<Number>>& path, const Space& space,
          const fs::path& output_path) {
  check_output(output_path, kPathExtensions);
  check_not_input(space, output_path);
  const std::vector<Cell> cells = path ? path->cells : std::vector<Cell>();
  const std::string extension = get_extension(output_path);
  OutputFile file(output_path);
  if (extension == ".geojson") {
    write_geojson(path, space.as_grid("GeoJSON"), file);
  } else if (space.is_graph()) {
    write_node_list(cells, space.as_graph("a list of nodes"), file);
  } else if (const Grid grid = space.as_grid("a list of cells");
             grid.georeference() && extension == ".csv") {
    write_georeferenced_cells(cells, *grid.georeference(), file);
  } else {
    write_cells(cells, space.shape().ndim(), file);
  }
  file.commit();
}

void save(const View& distances, const fs::path& path) {
  check_output(path, kTableExtensions);
  OutputFile file(path);
  if (get_extension(path) == ".npy") {
    write_npy(distances, file);
  } else {
    write_matrix(distances, get_extension(path) == ".csv" ? ',' : ' ', file);
  }
  file.commit();
}

void save_text(std::string_view text, const fs::path& path) {
  OutputFile file(path);
  file.write(text);
  file.commit();
}

}  // namespace brushfire
