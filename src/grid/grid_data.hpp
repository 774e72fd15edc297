// The internal data of a Grid. It is immutable while a field or a copy of the Grid shares it.
#pragma once

#include <optional>

#include "base/extent.hpp"
#include "brushfire/grid.hpp"
#include "grid/cost_storage.hpp"
#include "grid/extra_edges.hpp"
#include "grid/grid_view.hpp"
#include "grid/regions.hpp"
#include "grid/rule_coefficients.hpp"
#include "grid/stencil.hpp"
#include "space/space_data.hpp"

namespace brushfire::detail {

/// Row-major copies of the inputs, kept if both `passable` and `cost` were given, because a live
/// field can open a wall and then needs the cost under it.
struct RetainedInputs {
  Buffer passable;
  Buffer cost;
  Buffer cost_mask;
  std::optional<DType> passable_dtype;
  std::optional<DType> mask_dtype;
};

struct GridData final : SpaceData {
  Extent extent;
  Stencil stencil;
  ExtraEdges extra_edges;
  RegionStorage regions;
  std::optional<Georeference> georeference;
  Device device = Device::cpu;
  Step requested_step = Step::enter;
  /// The simplest rule that gives the same edge costs as `requested_step`.
  CostRule rule = CostRule::enter;
  std::optional<DType> cost_dtype;  ///< The type of the input; empty without `cost`.
  /// The walls, and the costs unless `rule` is per_move.
  CostStorage cells;
  /// Under CostRule::per_move: the cost of move k at cell u, at [k * cell_count + u].
  CostStorage per_move_costs;
  RetainedInputs retained;
  std::size_t open_cell_count = 0;  ///< Estimated from a sample.

  bool is_wall(std::size_t vertex) const override { return cells.is_wall(vertex); }
  bool is_symmetric() const override {
    return has_symmetric_moves() && extra_edges.get_links().empty();
  }
  MessagePart describe_vertex(std::size_t vertex) const override {
    return unravel_index(shape, vertex);
  }
  Cell to_cell_coordinates(VertexIndex vertex) const override {
    return to_cell(extent.to_point(vertex), shape.ndim());
  }

  const CostStorage& get_costs() const {
    return rule == CostRule::per_move ? per_move_costs : cells;
  }

  /// `costs` is the data of get_costs().
  template <class Cost>
  GridView<Cost> get_view(const Cost* costs) const {
    return {extent.size(),
            static_cast<std::ptrdiff_t>(extent.get_cell_count()),
            rule,
            costs,
            cells.data<std::uint8_t>(),
            stencil.moves.data(),
            stencil.required_cells.data(),
            stencil.row_weights.empty() ? nullptr : stencil.row_weights.data(),
            regions.get_view()};
  }

  /// Returns whether the existence of an edge depends on more than its ends being open.
  bool has_conditional_edges() const {
    return stencil.has_corner_checks || stencil.is_staggered || regions;
  }

  /// Returns whether every edge between open cells exists and costs one common weight times the
  /// cost of its head.
  bool has_single_weight_enter_costs() const {
    return get_rule_coefficients(rule).depends_only_on_head() && stencil.has_one_weight() &&
           !has_conditional_edges();
  }

  /// Returns whether every stencil edge has a reverse edge of the same cost.
  bool has_symmetric_moves() const {
    return stencil.is_symmetric && (get_rule_coefficients(rule).is_symmetric() ||
                                    (rule != CostRule::per_move && cells.is_uniform()));
  }

  double get_weight(std::size_t move_index, std::int64_t tail_row) const {
    return stencil.row_weights.empty()
               ? stencil.moves[move_index].weight
               : stencil.row_weights[move_index * extent.get_row_count() + tail_row];
  }
};

inline const GridData& SpaceData::get_grid() const { return static_cast<const GridData&>(*this); }

/// Validates `options`, and sets the members of `grid` that depend on no array element.
void build_geometry(const GridOptions& options, GridData& grid);
/// Validates `options` and overwrites `grid`, reusing its memory.
void build_grid_data(const GridOptions& options, StagingBuffers& staging, GridData& grid);
/// Loads the walls and costs of a grid whose shape, stencil and extra edges are set.
void load_cells(const CostInput& input, StagingBuffers& staging, GridData& grid);
/// Sets `grid.rule` and `grid.edge_costs` from the range of the stored costs.
void derive_edge_cost_bounds(GridData& grid);

}  // namespace brushfire::detail
