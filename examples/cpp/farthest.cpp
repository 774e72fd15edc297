// farthest MAP ROW COLUMN OUT: saves the distances from one cell, and prints the farthest cell.
#include <brushfire/brushfire.hpp>
#include <cstdio>
#include <print>
#include <stdexcept>
#include <string>

int main(int argc, char** argv) try {
  if (argc != 5) throw std::invalid_argument("usage: farthest MAP ROW COLUMN OUT");
  const brushfire::Map map = brushfire::read(argv[1], {.moves = brushfire::Moves::four()});
  const auto field = brushfire::search<int>(map.grid, {std::stoi(argv[2]), std::stoi(argv[3])});
  save(field, argv[4]);
  const auto [cell, distance] = field.farthest().value();
  std::println("{} is {} steps away", to_string(cell), distance);
} catch (const std::exception& error) {
  std::println(stderr, "{}", error.what());
  return 1;
}
