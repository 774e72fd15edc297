#include "bindings.hpp"

namespace bindings {
namespace {

using DeviceArray = std::optional<nb::ndarray<nb::ro>>;

bf::View to_device_view(const DeviceArray& array) {
  return array ? to_view(InputArray(*array)) : bf::View{};
}

bf::CudaGrid make_grid(const GridOptions& input, const DeviceArray& passable,
                       const DeviceArray& cost, const DeviceArray& regions, int device_index,
                       std::uintptr_t stream) {
  bf::GridOptions options = input.options;
  options.passable = to_device_view(passable);
  options.cost = to_device_view(cost);
  options.regions = to_device_view(regions);
  return call_without_gil([&] { return bf::CudaGrid(options, {device_index, stream}); });
}

// Returns a method whose result supports DLPack.
auto bind_array_copy(bf::Array (bf::CudaField::*copy)(std::uintptr_t) const) {
  return [copy](const bf::CudaField& field, std::uintptr_t stream) {
    return to_device_array(call_without_gil([&] { return (field.*copy)(stream); }),
                           field.get_device_index());
  };
}

}  // namespace

void bind_cuda(nb::module_& module) {
  const auto nullable = nb::arg().none();
  nb::class_<bf::CudaGrid>(module, "CudaGrid")
      .def(nb::new_(&make_grid), nullable, nullable, nullable, nullable, nullable, nullable)
      .def_prop_ro("shape", [](const bf::CudaGrid& grid) { return to_python(grid.shape()); })
      .def("copy_to_host",
           [](const bf::CudaGrid& grid) {
             return call_without_gil([&] { return grid.copy_to_host(); });
           })
      .def(
          "search",
          [](const bf::CudaGrid& grid, nb::handle sources, const SearchOptions& input,
             std::uintptr_t stream) {
            const SourceArgument locations(sources);
            return call_without_gil(
                [&] { return bf::search(grid, locations.get_sources(), input.options, stream); });
          },
          nullable, nullable, nullable);

  nb::class_<bf::CudaField>(module, "CudaField")
      .def_prop_ro("method", [](const bf::CudaField& field) { return name(field.method()); })
      .def("get_statistics",
           [](const bf::CudaField& field) {
             return to_python(call_without_gil([&] { return field.statistics(); }));
           })
      .def("copy_distance", bind_array_copy(&bf::CudaField::copy_distance))
      .def("copy_nearest", bind_array_copy(&bf::CudaField::copy_nearest))
      .def("copy_reached", bind_array_copy(&bf::CudaField::copy_reached))
      .def(
          "copy_to_host",
          [](const bf::CudaField& field) {
            return call_without_gil([&] { return &field.copy_to_host(); });
          },
          nb::rv_policy::reference_internal);
}

}  // namespace bindings
