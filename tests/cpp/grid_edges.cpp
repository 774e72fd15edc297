// Converts a GridCase to an adjacency list by the definitions in the manual.
#include <algorithm>
#include <cmath>
#include <optional>
#include <ranges>
#include <set>
#include <utility>
#include <vector>

#include "cases.hpp"

namespace {

bf::Cell operator+(bf::Cell cell, const bf::Cell& offset) {
  for (std::size_t axis = 0; axis < cell.ndim(); ++axis) cell[axis] += offset[axis];
  return cell;
}

std::int64_t get_squared_length(const bf::Cell& offset) {
  std::int64_t sum = 0;
  for (const std::int64_t delta : offset) sum += delta * delta;
  return sum;
}

std::vector<bf::Move> list_moves(const GridCase& grid) {
  if (grid.move_count == 0) return grid.listed_moves;
  const bf::Shape box = grid.shape.ndim() == 2 ? bf::Shape{5, 5} : bf::Shape{5, 5, 5};
  std::vector<bf::Move> moves;
  for (std::size_t index = 0; index < get_element_count(box); ++index) {
    const bf::Cell offset = unravel_index(box, index) + bf::Cell{-2, -2, -2};
    const std::int64_t squared_length = get_squared_length(offset);
    if (grid.hex == bf::Hex::axial && offset[0] == offset[1]) continue;
    const int max_squared_length = grid.hex                ? 2
                                   : grid.move_count <= 6  ? 1
                                   : grid.move_count == 26 ? 3
                                                           : 2;
    if ((squared_length > 0 && squared_length <= max_squared_length) ||
        (squared_length == 5 && grid.move_count == 16))
      moves.push_back({offset});
  }
  return moves;
}

// In an offset layout, two hexes are adjacent if the distance between their centers is 1.
bool are_hexes_adjacent(bf::Hex layout, const bf::Cell& from, const bf::Cell& offset) {
  if (layout == bf::Hex::axial) return true;
  const std::size_t line_axis = layout == bf::Hex::odd_r || layout == bf::Hex::even_r ? 0 : 1;
  const std::int64_t shifted_parity = layout == bf::Hex::odd_r || layout == bf::Hex::odd_q ? 1 : 0;
  const auto get_doubled_coordinate = [&](const bf::Cell& cell) {
    return 2 * cell[1 - line_axis] + ((cell[line_axis] & 1) == shifted_parity ? 1 : 0);
  };
  const std::int64_t doubled_delta =
      get_doubled_coordinate(from + offset) - get_doubled_coordinate(from);
  return doubled_delta * doubled_delta + 3 * offset[line_axis] * offset[line_axis] == 4;
}

double get_move_length(const GridCase& grid, const bf::Cell& from, const bf::Cell& offset) {
  const auto& [axes, widths, heights] = grid.spacing;
  if (grid.hex) return axes.empty() ? 1 : axes[0];
  double sum = 0;
  for (std::size_t axis = 0; axis < offset.ndim(); ++axis) {
    const double cell_size = axis == 1 && !widths.empty()
                                 ? (widths[from[0]] + widths[from[0] + offset[0]]) / 2
                             : axes.empty() ? 1
                                            : axes[axis % axes.size()];
    const double component = static_cast<double>(offset[axis]) * cell_size;
    sum += component * component;
  }
  return std::sqrt(sum);
}

// Returns whether some order of the single-axis steps of `offset` visits only passable cells, or,
// with `requires_all`, whether every order does.
bool is_corner_passable(const GridCase& grid, const bf::Cell& tail, const bf::Cell& from,
                        const bf::Cell& offset, bool requires_all) {
  if (!grid.is_open_from(tail, from)) return false;
  if (get_squared_length(offset) == 0) return true;
  for (std::size_t axis = 0; axis < offset.ndim(); ++axis) {
    if (offset[axis] == 0) continue;
    bf::Cell next = from;
    bf::Cell remaining_offset = offset;
    next[axis] += std::exchange(remaining_offset[axis], 0);
    if (is_corner_passable(grid, tail, next, remaining_offset, requires_all) != requires_all)
      return !requires_all;
  }
  return requires_all;
}

template <class Dist>
std::optional<Dist> compute_edge_cost(const GridCase& grid, const bf::Cell& from,
                                      std::size_t move_index, const bf::Move& move) {
  const bf::Cell& offset = move.offset;
  const bf::Cell to = from + offset;
  if (!grid.is_passable(from) || !grid.is_open_from(from, to)) return std::nullopt;
  const bool is_adjacent =
      std::ranges::all_of(offset, [](auto delta) { return std::abs(delta) <= 1; });
  if (grid.hex && !are_hexes_adjacent(*grid.hex, from, offset)) return std::nullopt;
  if (is_adjacent && !grid.hex && grid.corners != bf::Corners::cut &&
      !is_corner_passable(grid, from, from, offset, grid.corners == bf::Corners::clear))
    return std::nullopt;
  const bool is_knight = grid.move_count == 16 && !is_adjacent;
  const bf::Cell near_cell = is_knight ? from + bf::Cell{offset[0] / 2, offset[1] / 2} : from;
  const bf::Cell far_cell = is_knight ? to + bf::Cell{-offset[0] / 2, -offset[1] / 2} : from;
  if (!grid.is_open_from(from, near_cell) || !grid.is_open_from(from, far_cell))
    return std::nullopt;

  const Dist weight = grid.move_count > 0 ? static_cast<Dist>(get_move_length(grid, from, offset))
                                          : move.weight.as<Dist>();
  if (!grid.cost) return weight;
  const auto get_cost = [&](const bf::Cell& cell, std::size_t layer = 0) {
    return static_cast<Dist>(grid.cost.values[layer * get_element_count(grid.shape) +
                                              ravel_index(grid.shape, grid.wrap_cell(cell))]);
  };
  if (grid.step == bf::Step::enter) return weight * get_cost(to);
  if (grid.step == bf::Step::move) {
    return std::isfinite(get_cost(from, move_index))
               ? std::optional(weight * get_cost(from, move_index))
               : std::nullopt;
  }
  if (is_knight)
    return ((get_cost(from) + get_cost(to)) + (get_cost(near_cell) + get_cost(far_cell))) *
           (weight / 4);
  return (get_cost(from) + get_cost(to)) * (weight / 2);
}

}  // namespace

bf::Cell GridCase::wrap_cell(bf::Cell cell) const {
  for (std::size_t axis = 0; axis < shape.ndim(); ++axis) {
    if (wrap.axes.at(axis + 3 - shape.ndim()))
      cell[axis] = (cell[axis] % shape[axis] + shape[axis]) % shape[axis];
  }
  return cell;
}

bool GridCase::is_passable(const bf::Cell& unwrapped_cell) const {
  const bf::Cell cell = wrap_cell(unwrapped_cell);
  if (!contains(shape, cell)) return false;
  const std::size_t index = ravel_index(shape, cell);
  return (!passable || passable.values[index] != 0) &&
         (!cost || step == bf::Step::move || std::isfinite(cost.values[index]));
}

bool GridCase::is_open_from(const bf::Cell& tail, const bf::Cell& cell) const {
  if (!is_passable(cell) || !regions) return is_passable(cell);
  const long double label = regions.values[ravel_index(shape, wrap_cell(cell))];
  return label != 0 && label == regions.values[ravel_index(shape, tail)];
}

bool GridCase::has_integer_edge_costs() const {
  const bool has_integer_weights =
      move_count > 0
          ? (move_count <= 6 || hex) && spacing.axes.empty()
          : std::ranges::all_of(listed_moves, &bf::Number::is_integer, &bf::Move::weight);
  return has_integer_weights && !cost.is_floating_point() && step != bf::Step::mean &&
         std::ranges::all_of(links, &bf::Number::is_integer, &bf::Link::price);
}

template <class Dist>
reference::AdjacencyList<Dist> GridCase::list_edges() const {
  const std::vector<bf::Move> moves = list_moves(*this);
  reference::AdjacencyList<Dist> adjacency(get_element_count(shape));
  for (std::size_t index = 0; index < adjacency.size(); ++index) {
    const bf::Cell from = unravel_index(shape, index);
    for (std::size_t move = 0; move < moves.size(); ++move) {
      if (const auto edge_cost = compute_edge_cost<Dist>(*this, from, move, moves[move]))
        adjacency[index].push_back(
            {ravel_index(shape, wrap_cell(from + moves[move].offset)), *edge_cost});
    }
  }
  for (const bf::Link& link : links) {
    if (is_passable(link.from) && is_open_from(link.from, link.to))
      adjacency[ravel_index(shape, link.from)].push_back(
          {ravel_index(shape, link.to), link.price.as<Dist>()});
  }
  return adjacency;
}

std::set<double> GridCase::list_possible_edge_costs() const {
  std::set<double> weights;
  if (move_count > 0 && !spacing.column_widths.empty()) {
    // The widths are random, so they and the height suffice to show that the weights differ.
    weights.insert_range(spacing.column_widths);
    weights.insert_range(spacing.axes);
  } else {
    for (const bf::Move& move : list_moves(*this))
      weights.insert(move_count > 0 ? get_move_length(*this, {}, move.offset)
                                    : move.weight.as<double>());
  }

  std::set<double> cell_costs;
  bool has_passable_cell = false;
  const std::size_t cell_count = get_element_count(shape);
  for (std::size_t index = 0; index < (cost ? cost.values.size() : cell_count); ++index) {
    const double cell_cost = cost ? static_cast<double>(cost.values[index]) : 1;
    if (!std::isfinite(cell_cost)) continue;
    cell_costs.insert(cell_cost);
    has_passable_cell = has_passable_cell || is_passable(unravel_index(shape, index % cell_count));
  }
  if (!has_passable_cell) cell_costs = {0};
  if (step == bf::Step::mean) cell_costs.insert((*cell_costs.begin() + *cell_costs.rbegin()) / 2);

  std::set<double> edge_costs;
  // Three distinct values already exclude both uniform and 0-1 edge costs.
  for (const double cell_cost : cell_costs | std::views::take(3)) {
    for (const double weight : weights) edge_costs.insert(weight * cell_cost);
  }
  for (const bf::Link& link : links) edge_costs.insert(link.price.as<double>());
  return edge_costs;
}

template reference::AdjacencyList<std::int64_t> GridCase::list_edges() const;
template reference::AdjacencyList<double> GridCase::list_edges() const;
