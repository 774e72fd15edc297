#include <nanobind/stl/array.h>
#include <nanobind/stl/variant.h>

#include "bindings.hpp"

namespace bindings {
namespace {

namespace fs = std::filesystem;
// The first class, the last class and the value of each range.
using Classes = std::vector<std::array<double, 3>>;

bf::Reclass to_reclass(const std::variant<Classes, fs::path>& input) {
  if (const auto* path = std::get_if<fs::path>(&input)) return bf::read_reclass(*path);
  bf::Reclass reclass;
  for (const auto& [low, high, value] : std::get<Classes>(input))
    reclass.costs.push_back({low, high, value});
  reclass.speeds = reclass.costs;
  return reclass;
}

nb::object read(const fs::path& path, const GridOptions& input, const bf::GeoOptions& geo,
                std::string_view format, std::optional<bool> directed, const std::string& weight,
                int band, const std::variant<Classes, fs::path>& reclass, std::string_view unknown,
                double radius) {
  auto space = call_without_gil([&] {
    return bf::read_space(path, input.options,
                          {bf::parse_format(format), directed, weight, band, to_reclass(reclass),
                           geo.speed, geo.time_unit, bf::parse_unknown(unknown), radius, geo.crs,
                           geo.transform, geo.detects_wrap});
  });
  if (auto* graph = std::get_if<bf::Graph>(&space)) return nb::cast(std::move(*graph));
  auto& [grid, marks, warnings, has_move_lengths] = std::get<bf::Map>(space);
  const std::size_t ndim = grid.shape().ndim();
  return nb::make_tuple(std::move(grid), decode_lines(warnings), has_move_lengths,
                        to_numpy(marks.sources, ndim), to_numpy(marks.players, ndim),
                        to_numpy(marks.hazards, ndim));
}

using Points = nb::ndarray<const double, nb::shape<-1, 2>, nb::c_contig>;

nb::tuple find_sites(const bf::Grid& grid, const std::variant<Points, fs::path>& input,
                     const std::string& crs, std::optional<double> snap, std::string_view on_wall,
                     const std::string& id, const std::string& layer,
                     const std::vector<std::string>& columns) {
  const bf::SiteOptions options = {crs, snap, bf::parse_on_wall(on_wall), id, layer, columns};
  const bf::Sites sites = call_without_gil([&] {
    const auto* points = std::get_if<Points>(&input);
    return points != nullptr
               ? locate(grid, {reinterpret_cast<const bf::XY*>(points->data()), points->shape(0)},
                        options)
               : read_sites(std::get<fs::path>(input), grid, options);
  });
  return nb::make_tuple(to_numpy(sites.cells),
                        sites.labels.view ? to_numpy(sites.labels) : nb::none(),
                        decode_lines(sites.names), decode_lines(sites.notes));
}

}  // namespace

void bind_files(nb::module_& module) {
  const auto nullable = nb::arg().none();
  module.def("read", read, nullable, nullable, nullable, nullable, nullable, nullable, nullable,
             nullable, nullable, nullable);
  module.def("find_sites", find_sites, nullable, nullable, nullable, nullable, nullable, nullable,
             nullable, nullable);
  module.def("save_path", [](const bf::Space& space, const InputArray& cells, nb::handle cost,
                             const fs::path& path) {
    const bf::Path<bf::Number> route = {to_cells(cells), to_number(cost)};
    call_without_gil([&] { bf::save(route, space, path); });
  });
}

}  // namespace bindings
