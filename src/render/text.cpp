#include "render/text.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cstdlib>
#include <iterator>
#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include "base/array_reader.hpp"
#include "base/error.hpp"
#include "brushfire/picture.hpp"
#include "render/cell_states.hpp"

namespace brushfire {
namespace detail {
namespace {

// Formats the elements of one layer. A result is valid until the next call.
class CellFormatter {
 public:
  CellFormatter(const AnyField& field, Layer layer)
      : values_(layer_view(field, layer)), layer_(layer), ndim_(field.shape().ndim()) {
    if (field.get_space().is_graph()) return;
    const Grid grid = field.get_space().as_grid("directions");
    if (const std::optional<Georeference>& map = grid.georeference()) {
      const auto& t = map->transform;
      is_transposed_ = std::abs(t[4]) > std::abs(t[1]);
      signs_ = {t[is_transposed_ ? 4 : 5] > 0 ? -1 : 1, t[is_transposed_ ? 2 : 1] < 0 ? -1 : 1, 1};
    }
  }

  std::string_view format_cell(std::size_t index) {
    return dispatch_dtype(values_.dtype, [&]<class T>(T) -> std::string_view {
      const T* values = static_cast<const T*>(values_.data);
      if (layer_ == Layer::direction) return format_direction(values + index * ndim_);
      return {digits_.data(), std::to_chars(digits_.begin(), digits_.end(), values[index]).ptr};
    });
  }

 private:
  // One letter per non-zero component (U or D, N or S, W or E), and its magnitude if above 1.
  template <class T>
  std::string_view format_direction(const T* offset) {
    constexpr std::string_view kLetters = "UDNSWE";
    letters_.clear();
    for (std::size_t axis = 0; axis < ndim_; ++axis) {
      const std::int64_t component =
          signs_[axis] * static_cast<std::int64_t>(offset[is_transposed_ ? 1 - axis : axis]);
      if (component != 0) letters_ += kLetters[2 * (axis + 3 - ndim_) + (component > 0 ? 1 : 0)];
      if (std::abs(component) > 1) letters_ += std::to_string(std::abs(component));
    }
    return letters_.empty() ? std::string_view("*") : letters_;
  }

  View values_;
  Layer layer_;
  std::size_t ndim_;
  // On a map, these convert an offset in cells to steps south and east.
  bool is_transposed_ = false;
  std::array<int, 3> signs_ = {1, 1, 1};
  std::array<char, 32> digits_{};
  std::string letters_;
};

// Calls visit(index) for each index in [begin, end), and polls for cancellation.
template <class Visit>
void for_each_index(std::size_t begin, std::size_t end, Visit&& visit) {
  for_each_block(begin, end, [&](std::size_t first, std::size_t count) {
    for (std::size_t index = first; index < first + count; ++index) visit(index);
  });
}

// Right-aligns each cell to `min_width`, and separates planes with an empty line.
template <class FormatCell>
void write_rows(const Shape& shape, char separator, std::size_t min_width, FormatCell&& format_cell,
                const TextSink& sink, const CellDecorator& decorate_cell = {}) {
  const auto column_count = static_cast<std::size_t>(shape[shape.ndim() - 1]);
  const std::size_t plane_size = column_count * shape[shape.ndim() - 2];
  std::string line;
  for (std::size_t first = 0; first < get_element_count(shape); first += column_count) {
    line.assign(first > 0 && first % plane_size == 0 ? 1 : 0, '\n');
    for_each_index(first, first + column_count, [&](std::size_t index) {
      const std::string_view cell_text = format_cell(index);
      const std::size_t start = line.size();
      if (min_width > cell_text.size()) line.append(min_width - cell_text.size(), ' ');
      line += cell_text;
      if (decorate_cell)
        line.replace(start, std::string::npos,
                     decorate_cell(index, std::string_view(line).substr(start)));
      if (!decorate_cell && index + 1 < first + column_count) line += separator;
    });
    line += '\n';
    sink(line);
  }
}

std::string_view get_unreached_text(const AnyField& field) {
  return field.is_departure() ? "-inf" : "inf";
}

// Maps each value of `nearest` of an unlabelled field to the flat index of that source.
std::unordered_map<std::int32_t, std::size_t> index_sources_by_id(const AnyField& field) {
  const Array ids = field.get_source_ids();
  const std::span indices = field.get_source_indices();
  std::unordered_map<std::int32_t, std::size_t> source_by_id(indices.size());
  for_each_index(0, indices.size(), [&](std::size_t i) {
    source_by_id.emplace(static_cast<const std::int32_t*>(ids.view.data)[i], indices[i]);
  });
  return source_by_id;
}

}  // namespace

void write_node_table(const AnyField& field, Layer layer, NodeTableFormat format,
                      const TextSink& sink) {
  const Graph graph = field.get_space().as_graph("a node table");
  const NodeIds& ids = graph.ids();
  const bool is_csv = format == NodeTableFormat::csv;
  const auto format_node_id = [&](std::size_t node) {
    if (format == NodeTableFormat::terminal) return escape_control_characters(ids.text(node));
    return is_csv ? csv_text(ids.text(node)) : ids.text(node);
  };

  CellFormatter formatter(field, layer);
  const std::span<const bool> reached = field.reached();
  const auto parents = layer == Layer::direction ? field.parent() : std::span<const std::int64_t>();
  std::span<const std::int32_t> nearest_ids;
  std::unordered_map<std::int32_t, std::size_t> source_by_id;
  if (layer == Layer::nearest && !field.has_labels()) {
    nearest_ids = field.nearest();
    source_by_id = index_sources_by_id(field);
  }
  const std::string_view unreached_text = !is_csv                    ? "-"
                                          : layer == Layer::distance ? get_unreached_text(field)
                                                                     : "";
  const auto format_value = [&](std::size_t node) -> std::string {
    if (!reached[node]) return std::string(unreached_text);
    if (!parents.empty())
      return parents[node] >= 0 ? format_node_id(parents[node]) : is_csv ? "" : "*";
    if (!nearest_ids.empty()) return format_node_id(source_by_id.at(nearest_ids[node]));
    return std::string(formatter.format_cell(node));
  };

  std::size_t id_width = 0;
  if (is_csv) {
    sink(std::format("node,{}\n", layer == Layer::nearest     ? "nearest"
                                  : layer == Layer::direction ? "parent"
                                  : field.is_departure()      ? "time"
                                                              : "distance"));
  } else {
    for_each_index(0, reached.size(), [&](std::size_t node) {
      id_width = std::max(id_width, format_node_id(node).size());
    });
  }
  std::string line;
  for_each_index(0, reached.size(), [&](std::size_t node) {
    line = format_node_id(node);
    line.resize(std::max(id_width, line.size()), ' ');
    sink(line.append(is_csv ? "," : " ").append(format_value(node)).append("\n"));
  });
}

std::string csv_text(std::string_view text) {
  const bool is_formula = text.find_first_of("=+-@\t\r") == 0 && !parse<std::int64_t>(text);
  if (!is_formula && text.find_first_of(",;\"\t\r\n") == std::string_view::npos)
    return std::string(text);
  std::string quoted = is_formula ? "\"'" : "\"";
  for (const char character : text) quoted.append(character == '"' ? 2 : 1, character);
  return quoted + '"';
}

void write_aligned(const AnyField& field, Layer layer, const TextSink& sink,
                   const CellDecorator& decorate_cell) {
  if (field.get_space().is_graph())
    return write_node_table(field, layer, NodeTableFormat::aligned, sink);
  CellFormatter formatter(field, layer);
  const CellStates states(field);
  const auto format_cell = [&](std::size_t index) {
    return states.is_reached(index) ? formatter.format_cell(index)
           : states.is_wall(index)  ? "#"
                                    : "-";
  };
  std::size_t column_width = 1;
  for_each_index(0, get_element_count(field.shape()), [&](std::size_t index) {
    column_width = std::max(column_width, format_cell(index).size());
  });
  write_rows(field.shape(), ' ', column_width, format_cell, sink, decorate_cell);
}

void write_csv(const AnyField& field, Layer layer, std::span<const std::string> names,
               const TextSink& sink) {
  if (field.get_space().is_graph())
    return write_node_table(field, layer, NodeTableFormat::csv, sink);
  CellFormatter formatter(field, layer);
  const std::span<const bool> reached = field.reached();
  std::vector<std::string> name_by_label = {""};
  std::ranges::transform(names, std::back_inserter(name_by_label), csv_text);
  const View labels = layer == Layer::nearest && !names.empty() ? field.nearest_view() : View{};
  const std::string_view unreached_text =
      layer == Layer::distance ? get_unreached_text(field) : "-";
  const auto format_cell = [&](std::size_t index) -> std::string_view {
    if (labels) return name_by_label.at(read_number(labels, index).as<std::size_t>());
    return reached[index] || layer == Layer::nearest ? formatter.format_cell(index)
                                                     : unreached_text;
  };
  write_rows(field.shape(), ',', 0, format_cell, sink);
}

}  // namespace detail

Layer parse_layer(std::string_view text) {
  return detail::parse_name<Layer, 3>("layer", text, {"distance", "nearest", "direction"});
}

View layer_view(const AnyField& field, Layer layer) {
  if (layer == Layer::direction && field.get_space().is_graph()) return view(field.parent());
  return layer == Layer::distance  ? field.distance_view()
         : layer == Layer::nearest ? field.nearest_view()
                                   : field.flow_view();
}

std::string to_text(const View& distances, char separator) {
  if (distances.shape.ndim() != 2)
    detail::throw_error(ErrorCode::wrong_shape, "text output requires a 2D array, not the shape {}",
                        distances.shape);
  std::string text;
  detail::dispatch_dtype(distances.dtype, [&]<class T>(T) {
    detail::Buffer staging;
    detail::BlockReader reader(distances, staging);
    std::array<char, 32> digits{};
    const auto format_cell = [&](std::size_t index) -> std::string_view {
      const T value = *static_cast<const T*>(reader.read(index, 1));
      if (value == kUnreached<T>) return "inf";
      return {digits.data(), std::to_chars(digits.begin(), digits.end(), value).ptr};
    };
    detail::write_rows(distances.shape, separator, 0, format_cell,
                       [&](std::string_view line) { text += line; });
  });
  return text;
}

std::string to_text(const AnyField& field, Layer layer) {
  std::string text;
  detail::write_aligned(field, layer, [&](std::string_view line) { text += line; });
  return text;
}

}  // namespace brushfire
