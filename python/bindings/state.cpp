// Exports spaces and fields as dicts of arrays, numbers and strings, and restores them. The arrays
// are views, which the package copies before the exported object is edited or destroyed.
#include <nanobind/stl/tuple.h>

#include <array>
#include <brushfire/state.hpp>
#include <filesystem>
#include <memory>
#include <tuple>
#include <utility>

#include "bindings.hpp"

namespace bindings {
namespace {

using Owner = std::shared_ptr<const void>;
// The input files, the length unit and the distance unit.
using MetadataTuple = std::tuple<std::vector<std::filesystem::path>, std::string, std::string>;
// The indices, the starts, the ids, and whether the ids are labels.
using SourceTuple = std::tuple<InputArray, InputArray, InputArray, bool>;

nb::object export_array(bf::View array, const Owner& owner) {
  if (!array) return nb::none();
  // NumPy requires a non-null pointer even for an empty array.
  if (array.data == nullptr) array.data = owner.get();
  return to_numpy({owner, array});
}

nb::tuple export_metadata(const bf::SpaceMetadata& metadata) {
  return nb::make_tuple(decode_lines(metadata.input_files), metadata.length_unit,
                        metadata.distance_unit);
}

bf::SpaceMetadata to_metadata(const MetadataTuple& input) {
  const auto& [files, length_unit, distance_unit] = input;
  return {{files.begin(), files.end()}, length_unit, distance_unit};
}

nb::object export_moves(const bf::Moves& moves) {
  constexpr std::array kHexNames = {"hex", "hex-odd-r", "hex-even-r", "hex-odd-q", "hex-even-q"};
  if (const auto layout = moves.get_hex_layout())
    return nb::str(kHexNames.at(std::to_underlying(*layout)));
  return moves.is_listed() ? nb::object(to_python(moves.get_list())) : nb::cast(moves.number());
}

nb::dict export_grid_options(const bf::GridOptions& options, const Owner& owner) {
  constexpr std::array kStepNames = {"enter", "mean", "move"};
  constexpr std::array kCornerNames = {"sealed", "clear", "cut"};
  nb::list links;
  for (const auto& [tail, head, edge_cost] : options.links)
    links.append(nb::make_tuple(to_python(tail), to_python(head), to_python(edge_cost)));
  nb::list wrap;
  for (std::size_t axis = 3 - options.wrap.ndim; axis < 3; ++axis)
    wrap.append(options.wrap.axes.at(axis));
  nb::dict result;
  result["passable"] = export_array(options.passable, owner);
  result["cost"] = export_array(options.cost, owner);
  result["cost_mask"] = export_array(options.cost_mask, owner);
  result["regions"] = export_array(options.regions, owner);
  result["moves"] = export_moves(options.moves);
  result["step"] = kStepNames.at(std::to_underlying(options.step.value()));
  result["cell_size"] = options.spacing.axes;
  result["column_widths"] = options.spacing.column_widths;
  result["row_heights"] = options.spacing.row_heights;
  result["corners"] = kCornerNames.at(std::to_underlying(options.corners.value()));
  result["wrap"] = wrap;
  result["links"] = links;
  result["georeference"] = options.georeference.transform([](const bf::Georeference& map) {
    return std::pair(std::vector(map.transform.begin(), map.transform.end()), map.crs);
  });
  result["metadata"] = export_metadata(options.metadata);
  return result;
}

nb::dict export_grid(const bf::Grid& grid) {
  const auto state =
      std::make_shared<bf::GridState>(call_without_gil([&] { return bf::export_state(grid); }));
  return export_grid_options(state->options, state);
}

nb::dict export_graph(const bf::Graph& graph) {
  const auto state =
      std::make_shared<bf::GraphState>(call_without_gil([&] { return bf::export_state(graph); }));
  nb::dict result;
  result["offsets"] = export_array(state->options.offsets, state);
  result["heads"] = export_array(state->options.heads, state);
  result["weights"] = export_array(state->options.weights, state);
  result["directed"] = state->options.directed;
  result["metadata"] = export_metadata(state->options.metadata);
  return result;
}

// `ids` is None for indices, a list of UTF-8 bytes objects for names, or an int64 array.
bf::NodeIds to_node_ids(nb::handle ids) {
  if (ids.is_none()) return bf::NodeIds(0);
  if (nb::isinstance<nb::list>(ids)) {
    std::vector<std::string> names;
    for (const nb::handle id : ids) {
      const auto bytes = nb::cast<nb::bytes>(id);
      names.emplace_back(bytes.c_str(), bytes.size());
    }
    return bf::NodeIds(std::move(names));
  }
  const auto numbers = nb::cast<nb::ndarray<const std::int64_t, nb::ndim<1>, nb::c_contig>>(ids);
  return bf::NodeIds(std::vector(numbers.data(), numbers.data() + numbers.size()));
}

bf::Graph restore_graph(const InputArray& offsets, const InputArray& heads,
                        const OptionalArray& weights, bool directed, nb::handle ids,
                        const MetadataTuple& metadata) {
  bf::GraphOptions options = {.heads = to_view(heads),
                              .weights = to_view(weights),
                              .directed = directed,
                              .offsets = to_view(offsets),
                              .ids = to_node_ids(ids),
                              .metadata = to_metadata(metadata)};
  return call_without_gil([&] { return bf::restore_graph(std::move(options)); });
}

nb::tuple export_sources(const bf::SourceState& sources, const Owner& owner) {
  return nb::make_tuple(export_array(sources.indices.view, owner),
                        export_array(sources.starts.view, owner),
                        export_array(sources.ids.view, owner), sources.has_labels);
}

bf::SourceState to_source_state(const SourceTuple& input) {
  const auto& [indices, starts, ids, has_labels] = input;
  return {
      {nullptr, to_view(indices)}, {nullptr, to_view(starts)}, {nullptr, to_view(ids)}, has_labels};
}

nb::dict export_field(const bf::AnyField& field) {
  const auto state =
      std::make_shared<bf::FieldState>(call_without_gil([&] { return bf::export_state(field); }));
  nb::dict result;
  result["sources"] = export_sources(state->sources, state);
  result["distances"] = export_array(state->distances.view, state);
  result["lower_bounds"] = export_array(state->lower_bounds.view, state);
  result["dtype"] = name(state->dtype);
  result["reverse"] = state->reverse;
  result["method"] = name(state->method);
  return result;
}

bf::AnyField restore_field(const bf::Space& space, const SourceTuple& sources,
                           const InputArray& distances, const OptionalArray& lower_bounds,
                           std::string_view dtype, bool reverse, std::string_view method) {
  const bf::FieldState state = {.sources = to_source_state(sources),
                                .distances = {nullptr, to_view(distances)},
                                .lower_bounds = {nullptr, to_view(lower_bounds)},
                                .dtype = bf::parse_dtype(dtype),
                                .reverse = reverse,
                                .method = bf::parse_method(method)};
  return call_without_gil([&] { return bf::restore_field(space, state); });
}

nb::dict export_live_field(const bf::LiveField& field) {
  const auto state = std::make_shared<bf::LiveFieldState>(
      call_without_gil([&] { return bf::export_state(field); }));
  const bf::SearchOptions& search = state->options;
  nb::dict options;
  options["limit"] = search.limit ? to_python(*search.limit) : nb::none();
  options["before"] = export_array(search.before, state);
  options["reverse"] = search.reverse;
  options["on_wall"] = search.on_wall == bf::OnWall::skip ? "skip" : "error";
  options["dtype"] = search.dtype.transform([](bf::DType dtype) { return name(dtype); });
  options["method"] = name(search.method);
  options["threads"] = search.threads > 0 ? nb::cast(search.threads) : nb::none();
  nb::dict result;
  result["grid"] = export_grid_options(state->grid.options, state);
  result["sources"] = export_sources(state->sources, state);
  result["numbers"] = export_array(state->numbers.view, state);
  result["next_number"] = state->next_number;
  result["options"] = options;
  return result;
}

bf::LiveField restore_live_field(const GridOptions& grid, const SourceTuple& sources,
                                 const InputArray& numbers, std::int32_t next_number,
                                 const SearchOptions& search) {
  const bf::LiveFieldState state = {.grid = {grid.options},
                                    .sources = to_source_state(sources),
                                    .numbers = {nullptr, to_view(numbers)},
                                    .next_number = next_number,
                                    .options = search.options};
  return call_without_gil([&] { return bf::restore_live_field(state); });
}

}  // namespace

void bind_state(nb::module_& module) {
  const auto required = nb::arg();
  const auto nullable = nb::arg().none();
  module.def("export_grid", export_grid);
  module.def("export_graph", export_graph);
  module.def("export_field", export_field);
  module.def("export_live_field", export_live_field);
  module.def("get_field_grid",
             [](const bf::AnyField& field) { return field.get_space().as_grid("a snapshot"); });
  module.def("set_metadata", [](GridOptions& grid, const MetadataTuple& metadata) {
    grid.options.metadata = to_metadata(metadata);
  });
  module.def("restore_graph", restore_graph, required, required, nullable, required, nullable,
             required);
  module.def("restore_field", restore_field, required, required, required, nullable, required,
             required, required);
  module.def("restore_live_field", restore_live_field);
}

}  // namespace bindings
