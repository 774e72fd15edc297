// Finds a shortest path from @ to $, where a key (a to z) opens its door (A to Z).
#include <brushfire/states.hpp>
#include <cctype>
#include <print>
#include <string>
#include <utility>
#include <vector>

struct State {
  int row;
  int column;
  unsigned keys;

  bool operator==(const State&) const = default;
};

int main() {
  const std::vector<std::string> maze = {"###########",  //
                                         "#b.A.@..#$#",  //
                                         "#######.#.#",  //
                                         "#a......B.#",  //
                                         "###########"};
  const auto list_successors = [&](State from, auto step) {
    for (const auto& [row_offset, column_offset] : {std::pair{-1, 0}, {1, 0}, {0, -1}, {0, 1}}) {
      State to = {from.row + row_offset, from.column + column_offset, from.keys};
      const char cell = maze[to.row][to.column];
      if (std::islower(cell) != 0) to.keys |= 1U << (cell - 'a');
      const bool is_locked = std::isupper(cell) != 0 && (to.keys >> (cell - 'A') & 1) == 0;
      if (cell != '#' && !is_locked) step(to, 1);
    }
  };
  const auto path = brushfire::search_states(State{1, 5, 0}, list_successors, [&](State state) {
    return maze[state.row][state.column] == '$';
  });
  if (path) {
    std::println("{} steps", path->cost);
  } else {
    std::println("no path");
  }
}
