// docs/problems.md quotes these functions; tests/python/test_problems.py checks the quotations.
#include <algorithm>
#include <cstring>
#include <functional>
#include <span>
#include <utility>

#include "brushfire/escape.hpp"
#include "brushfire/problems.hpp"
#include "brushfire/search.hpp"

namespace brushfire::problems {

int wizard_in_maze(const Board& maze, const Cell& start, const Cell& goal) {
  const Grid grid({.passable = maze.is('.').view(), .moves = Moves::cross(0) + Moves::box(2, 1)});
  const auto warps = search<int>(grid, start);
  return warps.reached(goal) ? warps.distance(goal) : -1;
}

int range_flip(const Board& squares) {
  const Board black = squares.is('#');
  const std::span<const std::uint8_t> cells = black.cells;
  const auto [height, width] = std::pair(black.shape[0], black.shape[1]);
  std::vector<std::uint8_t> costs(2 * cells.size());
  std::transform(cells.begin() + 1, cells.end(), cells.begin(), costs.begin(), std::greater());
  std::transform(cells.begin() + width, cells.end(), cells.begin(), costs.begin() + height * width,
                 std::greater());
  const Grid grid({.cost = view(costs, {2, height, width}),
                   .moves = {{{0, 1}, 1}, {{1, 0}, 1}},
                   .step = Step::move});
  return search<int>(grid, {0, 0}, {.start = cells[0]}).distance(black.last());
}

int obstacle_removal(const Board& obstacles) {
  return search<int>(Grid({.cost = obstacles.view()}), {0, 0}).distance(obstacles.last());
}

int valid_path(const Board& signs) {
  std::vector<std::uint8_t> costs(4 * signs.cells.size());
  auto layer = costs.begin();
  for (const std::uint8_t sign : {4, 2, 1, 3})  // Up, left, right, down: the order of the moves.
    layer = std::ranges::transform(signs.cells, layer, [=](auto cell) { return cell != sign; }).out;
  const Grid grid({.cost = view(costs, {4, signs.shape[0], signs.shape[1]}), .step = Step::move});
  return search<int>(grid, {0, 0}).distance(signs.last());
}

std::optional<std::string> monsters(const Board& labyrinth) {
  const auto path = escape(Grid({.passable = labyrinth.is_not('#').view()}),
                           Sources::mask(labyrinth.is('A').view()),
                           {.hazards = Sources::mask(labyrinth.is('M').view())});
  if (!path) return std::nullopt;
  std::string moves;
  for (auto to = path->cells.begin() + 1; to != path->cells.end(); ++to)
    moves += "UL.RD"[2 + 2 * (to[0][0] - to[-1][0]) + (to[0][1] - to[-1][1])];
  return moves;
}

int rotting_oranges(const Board& oranges) {
  const Board present = oranges.is_not(0);
  const auto minutes =
      search<int>(Grid({.passable = present.view()}), Sources::mask(oranges.is(2).view()));
  if (std::memcmp(minutes.reached().data(), present.cells.data(), present.cells.size()) != 0)
    return -1;
  const auto farthest = minutes.farthest();
  return farthest ? farthest->second : 0;
}

Field<int> zero_one_matrix(const Board& matrix) {
  return search<int>(Grid({.passable = make_all_true_view(matrix.shape)}),
                     Sources::mask(matrix.is(0).view()));
}

int far_from_land(const Board& land) {
  const auto farthest =
      search<int>(Grid({.passable = make_all_true_view(land.shape)}), Sources::mask(land.view()))
          .farthest();
  return farthest && farthest->second > 0 ? farthest->second : -1;
}

}  // namespace brushfire::problems
