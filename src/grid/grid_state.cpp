// Recovers the options that a grid was built from.
#include "grid/grid_state.hpp"

#include <algorithm>

#include "base/array_reader.hpp"

namespace brushfire {
namespace detail {
namespace {

Moves export_moves(const GridData& grid) {
  const Stencil& stencil = grid.stencil;
  if (stencil.hex_layout) return Moves::hex(*stencil.hex_layout);
  if (!stencil.is_listed) return Moves::numbered(static_cast<int>(stencil.moves.size()));
  // A floating-point weight makes the distances floating-point, even if a duplicate offset has
  // replaced it.
  const bool lost_float_weight =
      !stencil.has_integer_weights &&
      std::ranges::all_of(stencil.moves, &StencilMove::has_integer_weight);
  std::vector<Move> moves;
  moves.reserve(stencil.moves.size());
  for (const StencilMove& move : stencil.moves)
    moves.push_back({to_cell(move.offset, grid.shape.ndim()),
                     lost_float_weight ? move.weight : get_move_weight(move)});
  return moves;
}

Spacing export_spacing(const GridData& grid) {
  const Stencil& stencil = grid.stencil;
  Spacing spacing;
  for (const CellSize& size : stencil.row_sizes) {
    spacing.row_heights.push_back(size[1]);
    spacing.column_widths.push_back(size[2]);
  }
  if (stencil.has_spacing && stencil.row_sizes.empty())
    spacing.axes.assign(stencil.cell_size.end() - grid.shape.ndim(), stencil.cell_size.end());
  return spacing;
}

// Converts the stored costs back to the input type, with the walls in `cost_mask`.
void export_stored_costs(const GridData& grid, const Shape& shape, GridState& state) {
  const std::size_t count = get_element_count(shape);
  const auto storage = std::make_shared<std::array<Buffer, 2>>();
  bool* mask = (*storage)[0].ensure_capacity<bool>(count + 1);
  // An edit of a live field may have stored a cost that the input type cannot represent.
  const bool fits_input = dispatch_dtype(*grid.cost_dtype, [&]<class Input>(Input) {
    return grid.get_costs().max_cost.as<long double>() <=
           (*grid.cost_dtype == DType::boolean ? 1 : std::numeric_limits<Input>::max());
  });
  const DType dtype = fits_input                            ? *grid.cost_dtype
                      : is_floating_point(*grid.cost_dtype) ? DType::float64
                                                            : DType::int64;
  dispatch_dtype(dtype, [&]<class Input>(Input) {
    auto* costs = (*storage)[1].ensure_capacity<Input>(count + 1);
    grid.get_costs().dispatch_storage([&]<class Cost>(const Cost* stored) {
      for (std::size_t i = 0; i < count; ++i) {
        mask[i] = stored[i] == kWall<Cost>;
        costs[i] = mask[i] ? Input{0} : static_cast<Input>(stored[i]);
      }
    });
    state.options.cost = view(costs, dtype, shape);
  });
  if (std::ranges::contains(mask, mask + count, true)) state.options.cost_mask = view(mask, shape);
  state.owners.push_back(storage);
}

}  // namespace

void export_geometry(const GridData& grid, GridOptions& options) {
  options.moves = export_moves(grid);
  options.step = grid.requested_step;
  options.spacing = export_spacing(grid);
  options.corners = grid.stencil.corners;
  const Point& wrapped = grid.extra_edges.get_wrapped_axes();
  options.wrap = grid.shape.ndim() == 2
                     ? Wrap(wrapped.row != 0, wrapped.column != 0)
                     : Wrap(wrapped.plane != 0, wrapped.row != 0, wrapped.column != 0);
  for (const ExtraEdges::Link& link : grid.extra_edges.get_links())
    options.links.push_back({grid.to_cell_coordinates(link.vertex),
                             grid.to_cell_coordinates(link.neighbor), link.edge_cost});
  options.georeference = grid.georeference;
  if (const RegionView regions = grid.regions.get_view())
    options.regions = regions.ids_u16 != nullptr ? view(regions.ids_u16, grid.shape)
                                                 : view(regions.ids_u32, grid.shape);
  options.metadata = grid.metadata;
}

}  // namespace detail

GridState export_state(const Grid& grid) {
  const detail::GridData& data = detail::SpaceAccess::get_data(grid).get_grid();
  GridState state = {{}, {detail::SpaceAccess::share_data(grid)}};
  GridOptions& options = state.options;
  detail::export_geometry(data, options);
  Shape cost_shape = data.requested_step == Step::move ? Shape{data.stencil.moves.size()} : Shape();
  for (const std::int64_t extent : data.shape) cost_shape.push_back(extent);

  const detail::RetainedInputs& retained = data.retained;
  if (retained.passable_dtype) {
    options.passable = view(retained.passable.as<void>(), *retained.passable_dtype, data.shape);
    options.cost = view(retained.cost.as<void>(), *data.cost_dtype, cost_shape);
    if (retained.mask_dtype)
      options.cost_mask = view(retained.cost_mask.as<void>(), *retained.mask_dtype, cost_shape);
    return state;
  }
  if (data.cost_dtype) detail::export_stored_costs(data, cost_shape, state);
  // Per-move costs do not determine the walls.
  if (!data.cost_dtype || data.requested_step == Step::move) {
    const std::size_t count = data.get_vertex_count();
    const auto passable = std::make_shared_for_overwrite<bool[]>(count);
    grid.copy_passable({passable.get(), count});
    options.passable = view(passable.get(), data.shape);
    state.owners.emplace_back(passable, passable.get());
  }
  return state;
}

}  // namespace brushfire
