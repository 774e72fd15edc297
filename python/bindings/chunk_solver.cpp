#include "incremental/chunk_solver.hpp"

#include <span>
#include <variant>

#include "bindings.hpp"
#include "grid/thin_network.hpp"

namespace bindings {
namespace {

template <class T>
using Vector = nb::ndarray<const T, nb::ndim<1>, nb::c_contig>;
using Indices = Vector<std::uint32_t>;
using Ranks = Vector<std::int32_t>;

template <class T>
std::span<const T> to_span(const Vector<T>& vector) {
  return {vector.data(), vector.size()};
}

// The position of a chunk's window in the full grid.
struct WindowPosition {
  bf::Cell origin;  // Negative where a periodic axis wraps.
  bf::Cell grid_shape;

  // A leading axis of `cell` that the grid lacks indexes the layers of step='move'.
  void shift_cell(bf::Cell& cell) const {
    if (cell.ndim() < origin.ndim()) return;
    for (std::size_t axis = 0; axis < origin.ndim(); ++axis) {
      std::int64_t& coordinate = cell[cell.ndim() - origin.ndim() + axis];
      const std::int64_t size = grid_shape[axis];
      coordinate = ((coordinate + origin[axis]) % size + size) % size;
    }
  }

  // Calls `function` without the GIL. The cells of an error refer to the full grid.
  template <class Function>
  auto call_in_window(Function function) const {
    try {
      return call_without_gil(function);
    } catch (const bf::Error& error) {
      bf::ErrorInfo info = error.get_info();
      for (bf::MessagePart& part : info.parts) {
        if (auto* cell = std::get_if<bf::Cell>(&part)) shift_cell(*cell);
      }
      raise_error(info);
    }
  }
};

struct WindowSolver {
  bf::ChunkSolver solver;
  WindowPosition position;
};

}  // namespace

void bind_chunk_solver(nb::module_& module) {
  const auto nullable = nb::arg().none();
  module.def("make_window_grid",
             [](const GridOptions& input, nb::handle origin, nb::handle grid_shape) {
               const WindowPosition position = {to_cell(origin), to_cell(grid_shape)};
               return position.call_in_window([&] { return bf::Grid(input.options); });
             });
  module.def("count_network_cells", [](const bf::Grid& grid, nb::handle origin, nb::handle shape) {
    const bf::Cell box_origin = to_cell(origin);
    const bf::Cell box_shape = to_cell(shape);
    const auto counts = call_without_gil(
        [&] { return bf::detail::count_network_cells(grid, box_origin, box_shape); });
    return nb::make_tuple(counts.cell_count, counts.open_count, counts.thin_count,
                          counts.contact_count);
  });
  module.def("may_be_thin_network",
             [](std::size_t cell_count, std::size_t open_count, std::size_t max_thin_count) {
               return bf::detail::may_be_thin_network({cell_count, open_count, max_thin_count});
             });
  module.def("check_network_counts", [](std::size_t cell_count, std::size_t open_count,
                                        std::size_t thin_count, std::size_t contact_count) {
    bf::detail::check_network_counts({cell_count, open_count, thin_count, contact_count});
  });
  nb::class_<WindowSolver>(module, "ChunkSolver")
      .def(
          "__init__",
          [](WindowSolver* self, const bf::Grid& grid, nb::handle limit, bool reverse,
             nb::handle origin, nb::handle grid_shape) {
            new (self) WindowSolver{
                {grid, limit.is_none() ? std::nullopt : std::optional(to_number(limit)), reverse},
                {to_cell(origin), to_cell(grid_shape)}};
          },
          nullable, nullable, nullable, nullable, nullable)
      .def("update_distances",
           [](nb::pointer_and_handle<WindowSolver> self, const Indices& indices,
              const InputArray& starts) {
             const bf::View distances = self.p->position.call_in_window([&] {
               return self.p->solver.update_distances(to_span(indices), to_view(starts));
             });
             return to_numpy(distances, self.h);
           })
      .def("propagate_ranks",
           [](WindowSolver& self, const Indices& roots, const Ranks& root_ranks,
              const Indices& boundary_indices, const Ranks& boundary_ranks) {
             return to_numpy(self.position.call_in_window([&] {
               return self.solver.compute_ranks(
                   {to_span(roots), to_span(root_ranks)},
                   {to_span(boundary_indices), to_span(boundary_ranks)});
             }));
           })
      .def_static(
          "get_max_edge_cost",
          [](const bf::Grid& grid) { return to_python(bf::ChunkSolver::get_max_edge_cost(grid)); })
      .def_static("choose_integer_type", [](std::int64_t cell_count, double max_edge_cost,
                                            std::int64_t min_start, std::int64_t max_start) {
        return name(bf::ChunkSolver::choose_integer_type({cell_count}, max_edge_cost, min_start,
                                                         max_start));
      });
}

}  // namespace bindings
