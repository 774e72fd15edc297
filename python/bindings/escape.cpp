#include "bindings.hpp"

namespace bindings {

void bind_escape(nb::module_& module) {
  const auto nullable = nb::arg().none();
  module.def(
      "escape",
      [](const bf::Space& space, nb::handle origin, nb::handle hazards, const OptionalArray& before,
         nb::handle exits, int threads) {
        const std::array locations = {SourceArgument(origin), SourceArgument(hazards),
                                      SourceArgument(exits)};
        const bf::EscapeOptions options = {locations[1].get_sources(), to_view(before),
                                           locations[2].get_sources(), threads};
        return to_python(call_without_gil(
            [&] { return bf::escape(space, locations[0].get_sources(), options); }));
      },
      nullable, nullable, nullable, nullable, nullable, nullable);
  module.def(
      "last_departure",
      [](const bf::Space& space, nb::handle exits, const OptionalArray& before, nb::handle hazards,
         int threads) {
        const std::array locations = {SourceArgument(exits), SourceArgument(hazards)};
        const bf::DepartureOptions options = {locations[1].get_sources(), threads};
        return call_without_gil([&]() -> bf::AnyField {
          return bf::last_departure(space, locations[0].get_sources(), to_view(before), options);
        });
      },
      nullable, nullable, nullable, nullable, nullable);
}

}  // namespace bindings
