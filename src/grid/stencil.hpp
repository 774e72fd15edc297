// The description of a grid's edges that every engine reads. It reduces `moves`, `spacing` and
// `corners` to offsets, weights, and the cells that each move requires to be open.
#pragma once

#include <array>
#include <cstdlib>
#include <span>
#include <vector>

#include "base/extent.hpp"
#include "brushfire/grid.hpp"
#include "grid/grid_view.hpp"

namespace brushfire::detail {

inline constexpr std::size_t kMaxMoveCount = 4096;

constexpr int count_nonzero_axes(const Point& offset) {
  return int{offset.plane != 0} + int{offset.row != 0} + int{offset.column != 0};
}

inline std::int64_t get_chebyshev_length(const Point& offset) {
  return std::max({std::abs(offset.plane), std::abs(offset.row), std::abs(offset.column)});
}

/// Visits every non-zero offset within `radius`, in lexicographic order.
template <class Visit>
void for_each_offset(std::int64_t radius, std::size_t ndim, Visit&& visit) {
  const std::int64_t depth = ndim == 3 ? radius : 0;
  for (std::int64_t plane = -depth; plane <= depth; ++plane) {
    for (std::int64_t row = -radius; row <= radius; ++row) {
      for (std::int64_t column = -radius; column <= radius; ++column) {
        if (plane != 0 || row != 0 || column != 0) visit(Point{plane, row, column});
      }
    }
  }
}

inline Number get_move_weight(const StencilMove& move) {
  return move.has_integer_weight ? Number(move.integer_weight) : move.weight;
}

using CellSize = std::array<double, 3>;

struct Stencil {
  CellSize cell_size{};
  std::vector<CellSize> row_sizes;  ///< One size per row; empty if the spacing is uniform.
  bool has_spacing = false;
  bool is_listed = false;
  std::optional<Hex> hex_layout;
  Corners corners = Corners::sealed;
  std::vector<StencilMove> moves;
  std::vector<RequiredCell> required_cells;
  /// With `row_sizes`: the weight of move k from row r, at [k * row_count + r].
  std::vector<double> row_weights;
  /// The maximum absolute offset along each axis.
  Point radius;
  Number min_weight;
  Number min_positive_weight;  ///< Zero if no weight is positive.
  Number max_weight;
  bool has_integer_weights = true;         ///< Every weight has an integer type.
  bool has_integer_valued_weights = true;  ///< Every weight equals an integer.
  bool has_corner_checks = false;
  bool is_staggered = false;  ///< The layout is hexagonal, with shifted rows or columns.
  /// Each move has an opposite one of the same weight.
  bool is_symmetric = true;

  const CellSize& get_cell_size(std::int64_t row) const {
    return row_sizes.empty() ? cell_size : row_sizes[row];
  }
  std::span<const RequiredCell> get_corner_alternative(const StencilMove& move,
                                                       std::size_t alternative_index) const {
    return {required_cells.data() + move.first_required_cell +
                alternative_index * move.alternative_size,
            move.alternative_size};
  }
  bool has_one_weight() const {
    return has_integer_weights ? min_weight.as<std::int64_t>() == max_weight.as<std::int64_t>()
                               : min_weight.as<double>() == max_weight.as<double>();
  }
  /// Returns whether the moves are up, left, right and down, in any order.
  bool is_4_connected() const { return moves.size() == 4 && is_subset_of_4_connected(); }
  /// Returns whether every move is up, left, right or down.
  bool is_subset_of_4_connected() const;
};

/// Validates the options and fills `stencil`, reusing its memory.
void build_stencil(const GridOptions& options, const Spacing& spacing, const Extent& extent,
                   std::size_t ndim, Step step, Stencil& stencil);

}  // namespace brushfire::detail
