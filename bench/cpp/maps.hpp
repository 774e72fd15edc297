// The input grids of the benchmarks.
#pragma once

#include <cstdint>
#include <filesystem>
#include <random>
#include <string>
#include <vector>

namespace bench {

/// `cells` is the passable mask for unit searches, and the cost for 0-1 searches.
struct Map2D {
  std::string name;
  int height = 0;
  int width = 0;
  std::vector<std::uint8_t> cells;
};

std::filesystem::path get_data_directory();
/// Returns the MovingAI maps of the data directory, or none if it does not exist.
std::vector<Map2D> load_movingai_maps();

Map2D generate_random_map(int side, int percent_ones, std::mt19937& random);
/// Generates a spanning-tree maze by randomized depth-first search.
Map2D generate_maze_map(int side, int corridor_width, std::mt19937& random);
/// Generates noise and smooths it with a 3x3 majority filter.
Map2D generate_cave_map(int side, std::mt19937& random);
/// Returns a single corridor that reverses direction in every second row.
Map2D make_serpentine_map(int side);
Map2D make_spiral_map(int side);
Map2D make_comb_map(int side);

/// Returns costs of 0 for the passable cells of `map`, and 1 for its walls.
Map2D convert_walls_to_costs(Map2D map);

}  // namespace bench
