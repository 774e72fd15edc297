// The stencil taps that each sweep of a window relaxes, and the memory layout of their edge costs.
#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <span>

#include "grid/grid_data.hpp"

namespace brushfire::detail {

/// A move in the coordinates of a sweep: along the swept axis, along the other non-contiguous axis
/// (3D only), and along the SIMD lanes.
struct Tap {
  std::int64_t sweep_offset;
  std::int64_t cross_offset;
  std::int64_t lane_offset;

  bool operator==(const Tap&) const = default;
};

inline constexpr std::size_t kMaxTapCount = 9;

/// Returns tap `tap_index`. Taps are in groups of three, and tap 0 is the axial move.
constexpr Tap get_tap(int axis_count, std::size_t tap_index) {
  constexpr std::array kOffsets = {0, -1, 1};
  const int lane_offset = kOffsets.at(tap_index % 3);
  if (axis_count == 3) return {1, kOffsets.at(tap_index / 3), lane_offset};
  return {tap_index < 3 ? 1 : 2, 0, tap_index < 6 ? lane_offset : 2 * lane_offset};
}

/// The taps that a kernel relaxes, as a bit mask of tap indices. A tap without a move in the
/// stencil reads the closed window.
enum class TapSet : std::uint16_t {
  axial = 0b1,
  lane_diagonals = 0b111,
  cross_diagonals = 0b1'001'001,
  box = 0b111'111'111,         ///< 3D only: all moves of radius 1.
  radius_two = 0b110'111'111,  ///< 2D only: moves of radius <= 2.
};

constexpr bool contains_tap(TapSet tap_set, std::size_t tap) {
  return (static_cast<unsigned>(tap_set) >> tap & 1) != 0;
}
constexpr int count_taps(TapSet tap_set) { return std::popcount(static_cast<unsigned>(tap_set)); }

/// Returns the maximum Chebyshev length of the moves that fit in `grid`.
std::int64_t get_max_move_radius(const GridData& grid);

/// The offset of each tap's edge costs, in lanes from the first edge-cost window, for the forward
/// and the backward sweep.
using TapOffsets = std::array<std::array<std::int32_t, kMaxTapCount>, 2>;

/// Which moves may share one edge-cost window.
enum class CostSharing : std::uint8_t {
  none,
  opposite_moves,  ///< A move's costs are those of its opposite, shifted by its offset.
  weights,         ///< A cost depends only on the move's weight and the cell entered.
};

/// The assignment of a grid's moves to edge-cost windows. The first and last windows are all
/// kInfinity, and also serve as margins for shifted loads.
struct EdgeCostLayout {
  /// A window with the edge costs of one move, indexed by the cell that the move enters.
  struct CostWindow {
    std::size_t move_index;
    std::int32_t window;
    std::int32_t transposed_window;  ///< 0 if no sweep needs one.
  };
  struct Move {
    std::size_t move_index;
    Point offset;                             ///< In the direction of the search.
    std::int32_t cost_offset;                 ///< In lanes, as in TapOffsets.
    std::int32_t transposed_cost_offset = 0;  ///< 0 if no sweep needs them.
  };
  static constexpr std::size_t kMaxMoveCount = 26;

  EdgeCostLayout(const GridData& grid, bool reverse, CostSharing sharing, const Extent& window);

  std::span<const CostWindow> get_cost_windows() const {
    return {cost_windows.data(), cost_window_count};
  }
  std::span<const Move> get_moves() const { return {move_list.data(), move_count}; }

  CostSharing sharing;
  TapSet tap_set = TapSet::axial;
  bool has_single_cost_window = false;  ///< Every tap reads the same window.
  int max_axes_per_move = 1;
  std::int32_t window_count = 1;
  std::array<TapOffsets, 3> taps{};  ///< For each axis.
  std::array<CostWindow, kMaxMoveCount> cost_windows;
  std::array<Move, kMaxMoveCount> move_list;
  std::size_t cost_window_count = 0;
  std::size_t move_count = 0;
};

}  // namespace brushfire::detail
