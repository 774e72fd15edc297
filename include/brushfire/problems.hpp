// Solutions of eight online-judge problems, written with the public API.
#pragma once

#include <algorithm>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "brushfire/field.hpp"

namespace brushfire::problems {

/// The input grid of a problem, in row-major order: characters, or the numbers of a JSON array.
struct Board {
  Shape shape;
  std::vector<std::uint8_t> cells;

  View view() const { return brushfire::view(cells, shape); }
  /// Returns the bottom right cell.
  Cell last() const { return {shape[0] - 1, shape[1] - 1}; }

  /// Returns the board whose cells are function(cell).
  template <class Function>
  Board map(Function function) const {
    Board mapped = {shape, std::vector<std::uint8_t>(cells.size())};
    std::ranges::transform(cells, mapped.cells.begin(), function);
    return mapped;
  }
  Board is(std::uint8_t value) const {
    return map([value](std::uint8_t cell) { return cell == value; });
  }
  Board is_not(std::uint8_t value) const {
    return map([value](std::uint8_t cell) { return cell != value; });
  }
};

int wizard_in_maze(const Board& maze, const Cell& start, const Cell& goal);
int range_flip(const Board& squares);
int obstacle_removal(const Board& obstacles);
int valid_path(const Board& signs);
/// Returns the moves as the letters U, D, L and R, or nothing if there is no escape path.
std::optional<std::string> monsters(const Board& labyrinth);
int rotting_oranges(const Board& oranges);
Field<int> zero_one_matrix(const Board& matrix);
int far_from_land(const Board& land);

/// Returns the problem names that solve() accepts, such as "wizard-in-maze".
std::vector<std::string> names();

/// Reads the input of `problem` from `path` ("-" is standard input), and returns the output in the
/// judge's format.
std::string solve(std::string_view problem, const std::filesystem::path& path);

}  // namespace brushfire::problems
