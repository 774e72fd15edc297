#include "bindings.hpp"

namespace bindings {

void bind_routes(nb::module_& module) {
  const auto nullable = nb::arg().none();
  module.def(
      "route",
      [](const bf::Space& space, nb::handle sources, nb::handle goals, std::string_view on_wall) {
        const std::array locations = {SourceArgument(sources), SourceArgument(goals)};
        const bf::RouteOptions options = {bf::parse_on_wall(on_wall)};
        return to_python(call_without_gil([&] {
          return bf::route(space, locations[0].get_sources(), locations[1].get_sources(), options);
        }));
      },
      nullable, nullable, nullable, nullable);
  module.def(
      "tables",
      [](const bf::Space& space, nb::handle sources, nb::handle targets, bool reverse,
         OptionalString dtype, int threads, nb::handle progress) {
        const std::array locations = {SourceArgument(sources), SourceArgument(targets)};
        bf::TableOptions options = {
            locations[1].get_sources(), reverse, {}, threads, to_progress(progress)};
        if (dtype) options.dtype = bf::parse_dtype(*dtype);
        return to_numpy(call_without_gil(
            [&] { return bf::tables(space, locations[0].get_sources(), options); }));
      },
      nullable, nullable, nullable, nullable, nullable, nullable, nullable);
}

}  // namespace bindings
