#include "bindings.hpp"

namespace bindings {
namespace {

void bind_module(nb::module_& module) {
  // Objects that are alive at interpreter exit are not leaks.
  nb::set_leak_warnings(false);
  module.attr("__version__") = BRUSHFIRE_VERSION;
  module.def("vector_target", bf::vector_target);
  module.def("vector_targets", bf::vector_targets);
  bind_errors(module);
  bind_grid(module);
  bind_geography(module);
  bind_graph(module);
  bind_files(module);
  bind_search(module);
  bind_cuda(module);
  bind_routes(module);
  bind_live(module);
  bind_state(module);
  bind_chunk_solver(module);
  bind_escape(module);
}

}  // namespace
}  // namespace bindings

// NOLINTNEXTLINE(performance-unnecessary-value-param)
NB_MODULE(_core, module) { bindings::bind_module(module); }
