#include "bindings.hpp"

namespace bindings {
namespace {

using Live = bf::LiveField;

auto bind_cell_edit(void (Live::*edit)(const bf::Sources&, const bf::EditValues&)) {
  return [edit](Live& live, nb::handle cells, nb::handle values) {
    const SourceArgument locations(cells);
    const ValuesArgument input(values);
    call_without_gil([&] { (live.*edit)(locations.get_sources(), input.values); });
  };
}

template <class Edit>
auto bind_source_edit(Edit edit) {
  return [edit](Live& live, nb::handle cells, nb::handle start, const OptionalArray& labels) {
    const SourceArgument locations(cells);
    const ValuesArgument starts(start);
    return call_without_gil(
        [&] { return (live.*edit)(locations.get_sources(), starts.values, to_view(labels)); });
  };
}

}  // namespace

void bind_live(nb::module_& module) {
  const auto nullable = nb::arg().none();
  nb::class_<Live>(module, "LiveField")
      .def(
          "__init__",
          [](Live* live, const bf::Grid& grid, nb::handle sources, const SearchOptions& input) {
            const SourceArgument locations(sources);
            call_without_gil(
                [&] { new (live) Live(grid, locations.get_sources(), input.options); });
          },
          nullable, nullable, nullable)
      .def("snapshot", &Live::snapshot)
      .def("set_cost", bind_cell_edit(&Live::set_cost))
      .def("set_passable", bind_cell_edit(&Live::set_passable))
      .def("add_sources", bind_source_edit(&Live::add_sources), nullable, nullable, nullable)
      .def("set_sources", bind_source_edit(&Live::set_sources), nullable, nullable, nullable)
      .def("remove_sources",
           [](Live& live, nb::handle cells) {
             const SourceArgument locations(cells);
             call_without_gil([&] { live.remove_sources(locations.get_sources()); });
           })
      .def("remove_sources_by_number", [](Live& live, const std::vector<std::int32_t>& numbers) {
        call_without_gil([&] { live.remove_sources_by_number(numbers); });
      });
}

}  // namespace bindings
