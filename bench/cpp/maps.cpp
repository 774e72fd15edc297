#include "maps.hpp"

#include <algorithm>
#include <array>
#include <brushfire/brushfire.hpp>

#include <cstdlib>
#include <filesystem>
#include <format>
#include <print>

namespace bench {
namespace {

template <class IsSet>
Map2D make_map(const std::string& kind, int side, IsSet&& is_set) {
  Map2D map = {std::format("{}-{}", kind, side), side, side, {}};
  for (int row = 0; row < side; ++row) {
    for (int column = 0; column < side; ++column) map.cells.push_back(is_set(row, column));
  }
  return map;
}

}  // namespace

std::filesystem::path get_data_directory() {
  const char* data = std::getenv("BRUSHFIRE_DATA");
  return data != nullptr ? data : "../shared/data";
}

std::vector<Map2D> load_movingai_maps() {
  const auto directory = get_data_directory() / "movingai";
  std::vector<Map2D> maps;
  if (!std::filesystem::is_directory(directory)) {
    std::println("Skipping the MovingAI maps: {} does not exist (set BRUSHFIRE_DATA).",
                 directory.string());
    return maps;
  }
  for (const auto& entry : std::filesystem::directory_iterator(directory)) {
    if (entry.path().extension() != ".map") continue;
    const brushfire::Array passable = brushfire::read_array(entry.path());
    const auto* cells = static_cast<const std::uint8_t*>(passable.view.data);
    maps.push_back({entry.path().stem(),
                    static_cast<int>(passable.view.shape[0]),
                    static_cast<int>(passable.view.shape[1]),
                    {cells, cells + get_element_count(passable.view.shape)}});
  }
  std::ranges::sort(maps, {}, &Map2D::name);
  return maps;
}

Map2D generate_random_map(int side, int percent_ones, std::mt19937& random) {
  return make_map(std::format("random{}", percent_ones), side,
                  [&](int, int) { return static_cast<int>(random() % 100) < percent_ones; });
}

Map2D generate_maze_map(int side, int corridor_width, std::mt19937& random) {
  const int pitch = corridor_width + 1;
  const int size = 2 * (side / pitch) + 1;
  std::vector<bool> lattice(static_cast<std::size_t>(size) * size);
  std::vector<int> stack = {size + 1};
  lattice[size + 1] = true;
  while (!stack.empty()) {
    const int node = stack.back();
    std::array offsets = {-1, 1, -size, size};
    std::ranges::shuffle(offsets, random);
    const auto* offset = std::ranges::find_if(offsets, [&](int delta) {
      const int edge = node + delta;
      return edge % size > 0 && edge % size < size - 1 && edge > size && edge < size * (size - 1) &&
             !lattice[edge + delta];
    });
    if (offset == offsets.end()) {
      stack.pop_back();
    } else {
      lattice[node + *offset] = lattice[node + 2 * *offset] = true;
      stack.push_back(node + 2 * *offset);
    }
  }
  const auto to_lattice_coordinate = [&](int coordinate) {
    return std::min(size - 1, 2 * (coordinate / pitch) + (coordinate % pitch > 0 ? 1 : 0));
  };
  return make_map(std::format("maze{}", corridor_width), side, [&](int row, int column) -> bool {
    return lattice[to_lattice_coordinate(row) * size + to_lattice_coordinate(column)];
  });
}

Map2D generate_cave_map(int side, std::mt19937& random) {
  Map2D map = generate_random_map(side, 54, random);
  for (int pass = 0; pass < 4; ++pass) {
    map = make_map("cave", side, [&](int row, int column) {
      int passable_count = 0;
      for (int i = 0; i < 9; ++i) {
        passable_count += map.cells[std::clamp(row + i / 3 - 1, 0, side - 1) * side +
                                    std::clamp(column + i % 3 - 1, 0, side - 1)];
      }
      return passable_count >= 5;
    });
  }
  return map;
}

Map2D make_serpentine_map(int side) {
  return make_map("serpentine", side, [&](int row, int column) {
    return row % 2 == 0 || column == (row % 4 == 1 ? side - 1 : 0);
  });
}

Map2D make_spiral_map(int side) {
  return make_map("spiral", side, [&](int row, int column) {
    const int ring = std::min({row, column, side - 1 - row, side - 1 - column});
    // Inverting one cell per ring blocks each passable ring and connects it to the next.
    const bool is_junction = row == ring + 1 && column == ring;
    return (ring % 2 == 0) != is_junction;
  });
}

Map2D make_comb_map(int side) {
  return make_map("comb", side, [](int row, int column) { return row == 0 || column % 2 == 0; });
}

Map2D convert_walls_to_costs(Map2D map) {
  for (std::uint8_t& cell : map.cells) cell ^= 1;
  return map;
}

}  // namespace bench
