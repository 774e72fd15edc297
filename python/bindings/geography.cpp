// Exposes the steps of make_grid(), which a chunked search applies separately.
#include <nanobind/stl/array.h>
#include <nanobind/stl/tuple.h>

#include <tuple>
#include <utility>

#include "bindings.hpp"

namespace bindings {
namespace {

using Transform = std::array<double, 6>;
using GeoreferencePair = std::pair<Transform, std::string>;
// The members of bf::CostConversion, as built-in types that pickle supports.
using ConversionTuple =
    std::tuple<double, std::optional<GeoreferencePair>, std::vector<std::int64_t>>;

template <class PerAxis>
PerAxis to_per_axis(const std::vector<std::int64_t>& values) {
  PerAxis result;
  for (const std::int64_t value : values) result.push_back(value);
  return result;
}

std::optional<GeoreferencePair> to_pair(const std::optional<bf::Georeference>& map) {
  return map ? std::optional(GeoreferencePair{map->transform, map->crs}) : std::nullopt;
}

bf::Georeference to_georeference(const GeoreferencePair& pair) { return {pair.first, pair.second}; }

bf::GeoOptions make_geo_options(const std::string& crs, std::optional<Transform> transform,
                                const std::string& speed, const std::string& time_unit,
                                bool detects_wrap, const std::string& coordinate_unit,
                                std::optional<std::pair<double, double>> ellipsoid) {
  return {
      crs,
      transform,
      speed,
      time_unit,
      detects_wrap,
      coordinate_unit,
      ellipsoid ? std::optional(bf::Ellipsoid{ellipsoid->first, ellipsoid->second}) : std::nullopt};
}

ConversionTuple resolve_geometry(GridOptions& input, const bf::GeoOptions& geo_options,
                                 const std::optional<std::vector<std::int64_t>>& shape) {
  const bf::CostConversion conversion = call_without_gil([&] {
    return bf::resolve_geometry(
        input.options, geo_options,
        shape ? to_per_axis<bf::Shape>(*shape) : bf::get_grid_shape(input.options));
  });
  return {conversion.time_at_unit_speed,
          to_pair(conversion.distorted_map),
          {conversion.shape.begin(), conversion.shape.end()}};
}

void convert_costs(GridOptions& input, const ConversionTuple& conversion,
                   const std::vector<std::int64_t>& origin) {
  const auto& [time_at_unit_speed, map, shape] = conversion;
  if (time_at_unit_speed == 0 && !map) return;
  bf::GridState state = call_without_gil([&] {
    return bf::convert_costs(
        input.options,
        {time_at_unit_speed, map.transform(to_georeference), to_per_axis<bf::Shape>(shape)},
        to_per_axis<bf::Cell>(origin));
  });
  input.options = std::move(state.options);
  input.owners = std::move(state.owners);
}

// Returns the sizes per axis, the widths, the heights, the wrap of three axes, and the links.
nb::tuple export_geometry(const GridOptions& input) {
  const bf::GridOptions& options = input.options;
  nb::list links;
  for (const auto& [tail, head, edge_cost] : options.links)
    links.append(nb::make_tuple(to_python(tail), to_python(head), to_python(edge_cost)));
  return nb::make_tuple(options.spacing.axes, options.spacing.column_widths,
                        options.spacing.row_heights, options.wrap.axes, links);
}

}  // namespace

void bind_geography(nb::module_& module) {
  const auto nullable = nb::arg().none();
  nb::class_<bf::GeoOptions>(module, "GeoOptions")
      .def(nb::new_(&make_geo_options), nullable, nullable, nullable, nullable, nullable, nullable,
           nullable);
  module.def("resolve_geometry", resolve_geometry, nullable, nullable, nullable);
  module.def("convert_costs", convert_costs);
  module.def("export_geometry", export_geometry);
  module.def("resolve_georeference", [](const bf::GeoOptions& geo_options) {
    return to_pair(bf::resolve_georeference(std::nullopt, geo_options));
  });
  module.def("are_aligned", [](const GeoreferencePair& map, const GeoreferencePair& other,
                               const std::vector<std::int64_t>& shape) {
    return bf::are_aligned(to_georeference(map), to_georeference(other),
                           to_per_axis<bf::Shape>(shape));
  });
  module.def("to_wkt", bf::to_wkt);
  module.def("find_metres_per_unit", bf::find_metres_per_unit);
}

}  // namespace bindings
