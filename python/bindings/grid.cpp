#include <nanobind/stl/array.h>

#include <memory>

#include "bindings.hpp"

namespace bindings {
namespace {

using GeoreferencePair = std::pair<std::array<double, 6>, std::string>;

bf::Georeference to_georeference(const GeoreferencePair& georeference) {
  return {georeference.first, bf::to_wkt(georeference.second)};
}

bf::Moves to_moves(nb::handle moves) {
  if (moves.is_none()) return {};
  if (nb::isinstance<nb::str>(moves)) return bf::parse_moves(nb::cast<std::string_view>(moves));
  std::vector<bf::Move> listed;
  for (const nb::handle move : moves) listed.push_back({to_cell(move[0]), to_number(move[1])});
  return listed;
}

std::vector<bf::Link> to_links(const nb::list& input) {
  std::vector<bf::Link> links;
  for (const nb::handle link : input)
    links.push_back({to_cell(link[0]), to_cell(link[1]), to_number(link[2])});
  return links;
}

GridOptions make_grid_options(const OptionalArray& passable, const OptionalArray& cost,
                              const OptionalArray& cost_mask, nb::handle moves, OptionalString step,
                              std::vector<double> axes, std::vector<double> column_widths,
                              std::vector<double> row_heights, OptionalString corners,
                              std::string_view wrap, const nb::list& links,
                              const std::optional<GeoreferencePair>& georeference,
                              const OptionalArray& regions, OptionalString device, int threads) {
  return {
      {passable, cost, cost_mask, regions},
      {.passable = to_view(passable),
       .cost = to_view(cost),
       .cost_mask = to_view(cost_mask),
       .moves = to_moves(moves),
       .step = step ? std::optional(bf::parse_step(*step)) : std::nullopt,
       .spacing = {std::move(axes), std::move(column_widths), std::move(row_heights)},
       .corners = corners ? std::optional(bf::parse_corners(*corners)) : std::nullopt,
       .wrap = bf::parse_wrap(wrap),
       .links = to_links(links),
       .georeference = georeference ? std::optional(to_georeference(*georeference)) : std::nullopt,
       .regions = to_view(regions),
       .device = device ? bf::parse_device(*device) : bf::Device::cpu,
       .threads = threads}};
}

}  // namespace

void bind_grid(nb::module_& module) {
  const auto nullable = nb::arg().none();
  nb::class_<GridOptions>(module, "GridOptions")
      .def(nb::new_(&make_grid_options), nullable, nullable, nullable, nullable, nullable, nullable,
           nullable, nullable, nullable, nullable, nullable, nullable, nullable, nullable,
           nullable);

  nb::class_<bf::Space>(module, "Space").def_prop_ro("shape", [](const bf::Space& space) {
    return to_python(space.shape());
  });

  nb::class_<bf::Grid, bf::Space>(module, "Grid")
      .def("__init__",
           [](bf::Grid* grid, const GridOptions& input) {
             call_without_gil([&] { new (grid) bf::Grid(input.options); });
           })

      .def_prop_ro("moves", [](const bf::Grid& grid) { return to_python(grid.moves()); })
      .def_prop_ro("georeference",
                   [](const bf::Grid& grid) {
                     const auto& map = grid.georeference();
                     return map ? std::optional(GeoreferencePair{map->transform, map->crs})
                                : std::nullopt;
                   })
      .def("compute_cell_centers",
           [](const bf::Grid& grid, const InputArray& cells) {
             const auto points = std::make_shared<std::vector<bf::XY>>();
             for (const bf::Cell& cell : to_cells(cells))
               points->push_back(grid.georeference().value().get_cell_center(cell));
             return to_numpy(
                 {points, bf::view(points->data(), bf::DType::float64, {points->size(), 2})});
           })
      .def("copy_passable", [](const bf::Grid& grid) {
        const std::size_t cell_count = get_element_count(grid.shape());
        const nb::bytearray bytes(nullptr, cell_count);
        auto* passable = static_cast<bool*>(const_cast<void*>(bytes.data()));
        call_without_gil([&] { grid.copy_passable({passable, cell_count}); });
        return to_numpy(bf::view(passable, bf::DType::boolean, grid.shape()), bytes);
      });

  module.def("cross", [](nb::handle weight, int ndim) {
    return to_python(bf::Moves::cross(to_number(weight), ndim).get_list());
  });
  module.def("box", [](int radius, nb::handle weight, int ndim) {
    return to_python(bf::Moves::box(radius, to_number(weight), ndim).get_list());
  });
}

}  // namespace bindings
