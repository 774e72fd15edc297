#include "tile/in_place/sweep_taps.hpp"

#include <algorithm>
#include <cstdlib>
#include <utility>
#include <vector>

namespace brushfire::detail {
namespace {

// The last axis is swept on the transposed window, in which rows and columns are swapped.
Point transpose_offset(const Point& offset) { return {offset.plane, offset.column, offset.row}; }

// Sets the cost offset of each tap of the move `offset` to get_cost_offset(is_transposed).
template <class GetCostOffset>
void assign_taps(EdgeCostLayout& layout, int axis_count, const Point& offset,
                 GetCostOffset&& get_cost_offset) {
  for (int axis = 0; axis < axis_count; ++axis) {
    const bool is_transposed = axis == axis_count - 1;
    const auto [plane, row, lane] = is_transposed ? transpose_offset(offset) : offset;
    const auto [sweep_offset, cross_offset] =
        axis_count == 3 && axis == 0 ? std::pair(plane, row) : std::pair(row, plane);
    for (std::size_t tap = 0; tap < kMaxTapCount; ++tap) {
      if (contains_tap(layout.tap_set, tap) &&
          get_tap(axis_count, tap) == Tap{std::abs(sweep_offset), cross_offset, lane})
        layout.taps[axis][sweep_offset < 0 ? 1 : 0][tap] = get_cost_offset(is_transposed);
    }
  }
}

}  // namespace

std::int64_t get_max_move_radius(const GridData& grid) {
  std::int64_t max_radius = 0;
  for (const StencilMove& move : grid.stencil.moves) {
    if (move.delta != 0) max_radius = std::max(max_radius, get_chebyshev_length(move.offset));
  }
  return max_radius;
}

EdgeCostLayout::EdgeCostLayout(const GridData& grid, bool reverse, CostSharing cost_sharing,
                               const Extent& window)
    : sharing(cost_sharing) {
  const std::vector<StencilMove>& moves = grid.stencil.moves;
  for (std::size_t move = 0; move < moves.size(); ++move) {
    if (moves[move].delta == 0) continue;
    move_list.at(move_count++) = {move, reverse ? -moves[move].offset : moves[move].offset, 0};
    max_axes_per_move = std::max(max_axes_per_move, count_nonzero_axes(moves[move].offset));
  }
  tap_set = get_max_move_radius(grid) > 1   ? TapSet::radius_two
            : max_axes_per_move == 1        ? TapSet::axial
            : window.get_plane_count() == 1 ? TapSet::lane_diagonals
                                            : TapSet::box;

  for (Move& directed_move : std::span(move_list).first(move_count)) {
    const StencilMove& move = moves[directed_move.move_index];
    const auto is_shareable = [&](const CostWindow& other) {
      return sharing == CostSharing::weights ? moves[other.move_index].weight == move.weight
                                             : sharing == CostSharing::opposite_moves &&
                                                   moves[other.move_index].offset == -move.offset;
    };
    CostWindow* cost_window =
        std::find_if(cost_windows.data(), cost_windows.data() + cost_window_count, is_shareable);
    if (cost_window == cost_windows.data() + cost_window_count)
      cost_windows[cost_window_count++] = {directed_move.move_index, window_count++, 0};
    const Point shift = sharing == CostSharing::opposite_moves &&
                                cost_window->move_index != directed_move.move_index
                            ? -directed_move.offset
                            : Point{};
    const auto get_cost_offset = [&](bool is_transposed) {
      if (is_transposed && cost_window->transposed_window == 0)
        cost_window->transposed_window = window_count++;
      return static_cast<std::int32_t>(
          (is_transposed ? cost_window->transposed_window : cost_window->window) *
              window.get_cell_count() +
          window.to_index(is_transposed ? transpose_offset(shift) : shift));
    };
    directed_move.cost_offset = get_cost_offset(false);
    assign_taps(*this, window.get_plane_count() == 1 ? 2 : 3, directed_move.offset,
                [&](bool is_transposed) {
                  return is_transposed
                             ? directed_move.transposed_cost_offset = get_cost_offset(true)
                             : directed_move.cost_offset;
                });
  }
  has_single_cost_window =
      sharing == CostSharing::weights && cost_window_count == 1 && move_count == kMaxMoveCount;
  ++window_count;
}

}  // namespace brushfire::detail
