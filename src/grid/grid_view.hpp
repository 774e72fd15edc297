// A trivially copyable view of a grid, and the scalar evaluation of one edge. Plain C++20 without
// the standard library, so that device code can include it.
#pragma once

#include <cstddef>
#include <cstdint>

#include "base/point.hpp"

namespace brushfire::detail {

/// The stored cost of a wall or of a closed move: the maximum of an unsigned type, or infinity.
template <class Cost>
inline constexpr Cost kWall = static_cast<Cost>(~std::uint64_t{0});
template <>
inline constexpr float kWall<float> = __builtin_bit_cast(float, 0x7F80'0000U);
template <>
inline constexpr double kWall<double> = __builtin_bit_cast(double, 0x7FF0'0000'0000'0000ULL);

/// The same enumerators as Step, in the same order.
enum class CostRule : std::uint8_t { enter, mean, per_move };

namespace scalar_rules {
#include "grid/edge_cost_rules-inl.hpp"
}  // namespace scalar_rules

/// A cell that a diagonal move passes, relative to the tail of the move.
struct RequiredCell {
  Point offset;
  std::ptrdiff_t delta;
};

struct StencilMove {
  Point offset;
  std::ptrdiff_t delta = 0;  ///< `offset` as a difference of flat indices; 0 if it never fits.
  double weight = 0;
  std::int64_t integer_weight = 0;  ///< Valid if `has_integer_weight`.
  /// The corner rule: the move is open if all cells of any one alternative are open. The
  /// alternatives are consecutive in GridView::required_cells. With none, the move is always open.
  std::uint32_t first_required_cell = 0;
  std::uint8_t alternative_count = 0;
  std::uint8_t alternative_size = 0;
  bool has_integer_weight = false;
  bool is_knight = false;
  /// On staggered hexes: bit (2 * (row % 2) + column % 2) is set if such cells lack this move.
  std::uint8_t disabled_parity_mask = 0;

  constexpr bool is_enabled_at(const Point& tail) const {
    return (disabled_parity_mask >> (2 * (tail.row & 1) + (tail.column & 1)) & 1) == 0;
  }
};

/// One id per cell. An edge exists only between cells with the same non-zero id.
struct RegionView {
  /// At most one is not null.
  const std::uint16_t* ids_u16 = nullptr;
  const std::uint32_t* ids_u32 = nullptr;

  constexpr explicit operator bool() const { return ids_u16 != nullptr || ids_u32 != nullptr; }
  constexpr std::uint32_t get_id(std::ptrdiff_t cell) const {
    return ids_u16 != nullptr ? ids_u16[cell] : ids_u32[cell];
  }
  constexpr bool are_connected(std::ptrdiff_t tail, std::ptrdiff_t head) const {
    return (get_id(tail) != 0) & (get_id(tail) == get_id(head));
  }
};

template <class Value>
struct Edge {
  Value cost;  ///< Meaningless unless `is_open`.
  bool is_open;
};

/// `Cost` is the type in which the costs are stored.
template <class Cost>
struct GridView {
  Point size;
  std::ptrdiff_t cell_count;
  CostRule rule;
  /// Under CostRule::per_move, the cost of move k at cell u is costs[k * cell_count + u].
  const Cost* costs;
  const std::uint8_t* walls;  ///< Under CostRule::per_move: kWall on walls.
  const StencilMove* moves;
  const RequiredCell* required_cells;
  /// Null, or the weight of move k from row r at [k * size.row + r].
  const double* row_weights;
  RegionView regions;

  constexpr bool is_open(std::ptrdiff_t cell) const {
    return rule == CostRule::per_move ? walls[cell] != kWall<std::uint8_t>
                                      : costs[cell] != kWall<Cost>;
  }

  /// Evaluates move `move_index` from the open cell `tail`, which is at `tail_point`, to the open
  /// cell `head`. locate(RequiredCell) returns the flat index of a cell that the move passes.
  /// `Value` is double, or an integer type if all weights and costs are integers.
  template <class Value, class Locate>
  [[gnu::always_inline]] constexpr Edge<Value> evaluate_edge(std::size_t move_index,
                                                             const Point& tail_point,
                                                             std::ptrdiff_t tail,
                                                             std::ptrdiff_t head,
                                                             Locate locate) const {
    const StencilMove& move = moves[move_index];
    const Cost* move_cost =
        rule == CostRule::per_move ? costs + move_index * cell_count + tail : costs + head;
    bool is_open_edge = (*move_cost != kWall<Cost>)&move.is_enabled_at(tail_point);
    if (regions) [[unlikely]] {
      const std::uint32_t id = regions.get_id(tail);
      const auto is_open_in_region = [&](std::ptrdiff_t cell) {
        return is_open(cell) & (regions.get_id(cell) == id);
      };
      is_open_edge &=
          regions.are_connected(tail, head) & passes_corner_rule(move, locate, is_open_in_region);
    } else {
      is_open_edge &=
          passes_corner_rule(move, locate, [&](std::ptrdiff_t cell) { return is_open(cell); });
    }
    const Operands<Value, Locate> operands = {
        costs, tail, head, move_cost, required_cells + move.first_required_cell, locate};
    const auto compute_cost = [&]<class Rule>(Rule) {
      constexpr bool kIsInteger = Value{1} / 2 == 0;
      if constexpr (kIsInteger) {
        return Rule::sum_costs(operands) * static_cast<Value>(move.integer_weight);
      } else {
        const double weight = row_weights != nullptr
                                  ? row_weights[move_index * size.row + tail_point.row]
                                  : move.weight;
        return Rule::sum_costs(operands) * (weight / Rule::kWeightDivisor);
      }
    };
    return {scalar_rules::dispatch_rule(rule, move.is_knight, compute_cost), is_open_edge};
  }

 private:
  template <class Value, class Locate>
  struct Operands {
    const Cost* costs;
    std::ptrdiff_t tail;
    std::ptrdiff_t head;
    const Cost* move_cost;
    const RequiredCell* crossed_cells;
    Locate locate;

    constexpr Value load_tail() const { return static_cast<Value>(costs[tail]); }
    constexpr Value load_head() const { return static_cast<Value>(costs[head]); }
    constexpr Value load_crossed(int i) const {
      return static_cast<Value>(costs[locate(crossed_cells[i])]);
    }
    constexpr Value load_move_cost() const { return static_cast<Value>(*move_cost); }
  };

  template <class Locate, class IsOpen>
  [[gnu::always_inline]] constexpr bool passes_corner_rule(const StencilMove& move, Locate locate,
                                                           IsOpen is_open_cell) const {
    bool has_open_alternative = move.alternative_count == 0;
    const RequiredCell* cell = required_cells + move.first_required_cell;
    for (int alternative = 0; alternative < move.alternative_count; ++alternative) {
      bool are_all_open = true;
      for (int i = 0; i < move.alternative_size; ++i) are_all_open &= is_open_cell(locate(*cell++));
      has_open_alternative |= are_all_open;
    }
    return has_open_alternative;
  }
};

}  // namespace brushfire::detail
