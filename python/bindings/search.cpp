#include <functional>
#include <memory>

#include "bindings.hpp"

namespace bindings {
namespace {

using Field = bf::AnyField;

SearchOptions make_search_options(const OptionalArray& labels, nb::handle start, nb::handle limit,
                                  const OptionalArray& before, bool reverse,
                                  std::string_view on_wall, OptionalString dtype,
                                  std::string_view method, int threads, nb::handle progress) {
  const ValuesArgument starts(start);
  return {{labels, starts.array, before},
          {.labels = to_view(labels),
           .start = starts.values,
           .limit = limit.is_none() ? std::nullopt : std::optional(to_number(limit)),
           .before = to_view(before),
           .reverse = reverse,
           .on_wall = bf::parse_on_wall(on_wall),
           .dtype = dtype ? std::optional(bf::parse_dtype(*dtype)) : std::nullopt,
           .method = bf::parse_method(method),
           .threads = threads,
           .progress = to_progress(progress)}};
}

Field search(const bf::Space& space, nb::handle sources, const SearchOptions& input) {
  const SourceArgument locations(sources);
  return call_without_gil(
      [&] { return bf::search(space, locations.get_sources(), input.options); });
}

// Returns a method that calls `compute` without the GIL, and wraps the resulting view.
template <class Compute>
auto bind_array_getter(Compute compute) {
  return [compute](nb::pointer_and_handle<Field> field) {
    return to_numpy(call_without_gil([&] { return std::invoke(compute, *field.p); }), field.h);
  };
}

}  // namespace

void bind_search(nb::module_& module) {
  nb::class_<Field>(module, "Field")
      .def_prop_ro("method", [](const Field& field) { return name(field.method()); })
      .def("get_statistics",
           [](const Field& field) {
             return to_python(call_without_gil([&] { return field.statistics(); }));
           })
      .def("get_distance",
           [](nb::pointer_and_handle<Field> field) {
             return to_numpy(field.p->distance_view(), field.h);
           })
      .def("get_nearest", bind_array_getter(&Field::nearest_view))
      .def("find_unreached_id",
           [](const Field& field) -> std::optional<int> {
             if (!field.has_labels()) return -1;
             const bf::Array ids = field.get_source_ids();
             const nb::object is_zero = to_numpy(ids).attr("__eq__")(0);
             return nb::cast<bool>(nb::bool_(is_zero.attr("any")())) ? std::nullopt
                                                                     : std::optional(0);
           })
      .def("get_flow", bind_array_getter(&Field::flow_view))
      .def("get_reached",
           bind_array_getter([](const Field& f) { return bf::view(f.reached(), f.shape()); }))
      .def("get_parent",
           bind_array_getter([](const Field& f) { return bf::view(f.parent(), f.shape()); }))
      .def("find_next",
           [](const Field& field, nb::handle coordinates) -> nb::object {
             const bf::Cell cell = to_cell(coordinates);
             const auto next = call_without_gil([&] { return field.next(cell); });
             return next ? nb::object(to_python(*next)) : nb::none();
           })
      .def("distance_at",
           [](const Field& field, nb::handle coordinates) {
             const auto distance = field.distance_at(to_cell(coordinates));
             return distance ? to_python(*distance) : nb::none();
           })
      .def("find_path",
           [](const Field& field, nb::handle coordinates) -> nb::object {
             const bf::Cell cell = to_cell(coordinates);
             return to_python(call_without_gil([&] { return field.path(cell); }));
           })
      .def("find_farthest",
           [](const Field& field) -> nb::object {
             const auto farthest = call_without_gil([&] { return field.farthest(); });
             if (!farthest) return nb::none();
             return nb::make_tuple(to_python(farthest->first), to_python(farthest->second));
           })
      .def(
          "draw",
          [](const Field& field, std::string_view layer, int longest_side,
             std::optional<std::int64_t> plane) {
            const bf::PictureOptions options = {
                .layer = bf::parse_layer(layer), .longest_side = longest_side, .plane = plane};
            const auto [image, range] = call_without_gil([&] {
              return std::pair(std::make_shared<bf::Picture>(draw(field, options)),
                               value_range(field));
            });
            const bf::View pixels =
                bf::view(image->pixels.data(), bf::DType::uint8, {image->height, image->width, 3});
            return nb::make_tuple(to_numpy({image, pixels}), range);
          },
          nb::arg(), nb::arg(), nb::arg().none())
      .def("save",
           [](const Field& field, const std::filesystem::path& path, std::string_view layer,
              const InputArray& path_cells, const std::vector<std::string>& names) {
             const std::vector<bf::Cell> cells = to_cells(path_cells);
             call_without_gil(
                 [&] { bf::save(field, {{path, bf::parse_layer(layer)}}, {cells, names}); });
           })
      .def("encode_png",
           [](const Field& field) {
             const std::string bytes = call_without_gil([&] { return to_png(draw_figure(field)); });
             return nb::bytes(bytes.data(), bytes.size());
           })
      .def("format_text", [](const Field& field, std::string_view layer) {
        return decode_text(
            call_without_gil([&] { return bf::to_text(field, bf::parse_layer(layer)); }));
      });

  module.def("sample_color_scale", [](int count) {
    nb::list colours;
    for (int step = 0; step < count; ++step) {
      const bf::Colour colour = bf::scale_colour(step / (count - 1.0));
      colours.append(nb::make_tuple(colour.red, colour.green, colour.blue));
    }
    return colours;
  });

  const auto nullable = nb::arg().none();
  const nb::class_<SearchOptions> opaque(module, "SearchOptions");
  module.def("make_search_options", make_search_options, nullable, nullable, nullable, nullable,
             nullable, nullable, nullable, nullable, nullable, nullable);
  module.def("search", search, nullable, nullable, nullable);
}

}  // namespace bindings
