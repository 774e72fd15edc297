#include "textbook_problems.hpp"

#include <algorithm>
#include <charconv>
#include <cstdint>
#include <cstdio>
#include <deque>
#include <filesystem>
#include <fstream>
#include <queue>
#include <utility>

namespace bench {
namespace {

using brushfire::problems::Board;

constexpr int kInfinity = INT32_MAX;
// Right, left, down and up, in the order of the direction codes of valid-path.
constexpr int kRowOffsets[] = {0, 0, 1, -1};
constexpr int kColumnOffsets[] = {1, -1, 0, 0};

struct GridView {
  explicit GridView(const Board& input_grid)
      : height(static_cast<int>(input_grid.shape[0])),
        width(static_cast<int>(input_grid.shape[1])),
        cells(input_grid.cells) {}
  bool contains(int row, int column) const {
    return row >= 0 && row < height && column >= 0 && column < width;
  }

  int height;
  int width;
  const std::vector<std::uint8_t>& cells;
};

// The sources are the cells equal to `source`. `can_enter(cell, distance)` filters the edges.
template <class CanEnter>
std::vector<int> run_bfs(const GridView& grid, int source, CanEnter can_enter) {
  std::vector<int> distance(grid.cells.size(), kInfinity);
  std::queue<std::pair<int, int>> queue;
  for (int row = 0; row < grid.height; ++row) {
    for (int column = 0; column < grid.width; ++column) {
      if (grid.cells[row * grid.width + column] != source) continue;
      distance[row * grid.width + column] = 0;
      queue.emplace(row, column);
    }
  }
  for (; !queue.empty(); queue.pop()) {
    const auto [row, column] = queue.front();
    const int next_distance = distance[row * grid.width + column] + 1;
    for (int move = 0; move < 4; ++move) {
      const int next = (row + kRowOffsets[move]) * grid.width + column + kColumnOffsets[move];
      if (!grid.contains(row + kRowOffsets[move], column + kColumnOffsets[move]) ||
          distance[next] != kInfinity || !can_enter(next, next_distance))
        continue;
      distance[next] = next_distance;
      queue.emplace(row + kRowOffsets[move], column + kColumnOffsets[move]);
    }
  }
  return distance;
}

// `for_each_move(relax_move)` calls `relax_move(row_offset, column_offset, get_edge_cost)` per
// move. `get_edge_cost(from, to)` receives two cell values, and returns -1 for a wall.
template <class ForEachMove>
int run_zero_one_bfs(const GridView& grid, int margin, int start_distance,
                     ForEachMove for_each_move) {
  std::vector<int> distance(grid.cells.size(), kInfinity);
  std::deque<std::pair<int, int>> deque = {{margin, margin}};
  const int start_index = margin * grid.width + margin;
  distance[start_index] = start_distance;
  while (!deque.empty()) {
    const std::pair<int, int> current = deque.front();
    deque.pop_front();
    const int cell = current.first * grid.width + current.second;
    for_each_move([&](int row_offset, int column_offset, auto get_edge_cost) {
      if (!grid.contains(current.first + row_offset, current.second + column_offset)) return;
      const int next = cell + row_offset * grid.width + column_offset;
      const int edge_cost = get_edge_cost(grid.cells[cell], grid.cells[next]);
      if (edge_cost < 0 || distance[cell] + edge_cost >= distance[next]) return;
      distance[next] = distance[cell] + edge_cost;
      edge_cost == 0
          ? deque.emplace_front(current.first + row_offset, current.second + column_offset)
          : deque.emplace_back(current.first + row_offset, current.second + column_offset);
    });
  }
  const int answer = distance[distance.size() - 1 - start_index];
  return answer == kInfinity ? -1 : answer;
}

int solve_monsters(const GridView& grid) {
  const auto monster_distances =
      run_bfs(grid, 'M', [&](int cell, int) { return grid.cells[cell] != '#'; });
  const auto player_distances = run_bfs(grid, 'A', [&](int cell, int time) {
    return grid.cells[cell] != '#' && time < monster_distances[cell];
  });
  int min_distance = kInfinity;
  for (int row = 0; row < grid.height; ++row) {
    for (int column = 0; column < grid.width;
         column += row % (grid.height - 1) == 0 ? 1 : grid.width - 1)
      min_distance = std::min(min_distance, player_distances[row * grid.width + column]);
  }
  return min_distance == kInfinity ? -1 : min_distance;
}

int solve_rotting_oranges(const GridView& grid) {
  const auto minutes = run_bfs(grid, 2, [&](int cell, int) { return grid.cells[cell] == 1; });
  int max_minutes = 0;
  for (std::size_t cell = 0; cell < minutes.size(); ++cell)
    max_minutes = std::max(max_minutes, grid.cells[cell] != 0 ? minutes[cell] : 0);
  return max_minutes == kInfinity ? -1 : max_minutes;
}

Board parse_input(const std::string& text) {
  Board input_grid = {{0, 0}, std::vector<std::uint8_t>(text.size())};
  std::size_t count = 0;
  if (text[0] == '[') {
    for (const char symbol : text) {
      if (symbol >= '0' && symbol <= '9') input_grid.cells[count++] = symbol - '0';
      if (symbol == '[') ++input_grid.shape[0];
    }
    --input_grid.shape[0];
  } else {
    input_grid.shape[0] = std::stoi(text.substr(0, 9));
    for (const char symbol : text) {
      if (symbol > '9' || symbol == '.' || symbol == '#') input_grid.cells[count++] = symbol;
    }
  }
  input_grid.cells.resize(count);
  input_grid.shape[1] = static_cast<std::int64_t>(count) / input_grid.shape[0];
  return input_grid;
}

}  // namespace

std::vector<int> solve_with_textbook(const std::string& problem, const Board& input_grid) {
  const GridView grid(input_grid);
  const auto accept_all = [](int, int) { return true; };
  const auto make_four_moves = [](auto get_edge_cost) {
    return [get_edge_cost](auto relax_move) {
      for (int move = 0; move < 4; ++move)
        relax_move(kRowOffsets[move], kColumnOffsets[move],
                   [=](int from, int to) { return get_edge_cost(move, from, to); });
    };
  };
  if (problem == "wizard-in-maze") {
    return {run_zero_one_bfs(grid, 1, 0, [&](auto relax_move) {
      make_four_moves([](int, int, int to) { return to == '#' ? -1 : 0; })(relax_move);
      for (int row_offset = -2; row_offset <= 2; ++row_offset) {
        for (int column_offset = -2; column_offset <= 2; ++column_offset)
          relax_move(row_offset, column_offset, [](int, int to) { return to == '#' ? -1 : 1; });
      }
    })};
  }
  if (problem == "range-flip") {
    return {run_zero_one_bfs(grid, 0, input_grid.cells[0] == '#', [](auto relax_move) {
      for (const int row_offset : {0, 1})
        relax_move(row_offset, 1 - row_offset,
                   [](int from, int to) { return int{from == '.' && to == '#'}; });
    })};
  }
  if (problem == "obstacle-removal")
    return {run_zero_one_bfs(grid, 0, 0, make_four_moves([](int, int, int to) { return to; }))};
  if (problem == "valid-path")
    return {run_zero_one_bfs(grid, 0, 0, make_four_moves([](int move, int from, int) {
                               return int{from != move + 1};
                             }))};
  if (problem == "monsters") return {solve_monsters(grid)};
  if (problem == "rotting-oranges") return {solve_rotting_oranges(grid)};
  if (problem == "zero-one-matrix") return run_bfs(grid, 0, accept_all);
  const int farthest = std::ranges::max(run_bfs(grid, 1, accept_all));
  return {farthest == 0 || farthest == kInfinity ? -1 : farthest};
}

void run_textbook_program(const std::string& problem, const std::string& path) {
  std::string text(std::filesystem::file_size(path), '\0');
  std::ifstream(path).read(text.data(), std::ssize(text));
  const std::vector<int> answer = solve_with_textbook(problem, parse_input(text));
  text.resize(12 * answer.size());
  char* end = text.data();
  for (const int number : answer) {
    end = std::to_chars(end, end + 11, number).ptr;
    *end++ = ',';
  }
  std::fwrite(text.data(), 1, end - text.data(), stdout);
}

}  // namespace bench
