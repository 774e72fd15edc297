// Unit and 0-1 searches with four moves, on one thread. The time of brushfire includes the Grid
// constructor, the search and the distances. Each round generates sources and verifies every cell.
#include <algorithm>
#include <brushfire/brushfire.hpp>
#include <format>
#include <random>
#include <span>
#include <stdexcept>
#include <string>
#include <vector>

#include "baselines.hpp"
#include "suites.hpp"

namespace bench {
namespace {

namespace bf = brushfire;

std::vector<Source> generate_sources(const Map2D& map, bool is_zero_one, std::size_t source_count,
                                     std::mt19937& random) {
  std::vector<Source> sources;
  while (sources.size() < source_count) {
    const auto cell = static_cast<int>(random() % map.cells.size());
    if (is_zero_one || map.cells[cell] != 0)
      sources.push_back({cell / map.width, cell % map.width});
  }
  return sources;
}

// Comparing with a stored array would evict the measured implementation's data from the cache.
std::uint64_t compute_checksum(std::span<const std::int32_t> distances) {
  std::uint64_t sum = 0;
  std::uint32_t factor = 1;
  for (const std::int32_t distance : distances)
    sum += std::uint64_t{factor += 2} * static_cast<std::uint32_t>(distance);
  return sum;
}

// Runs each implementation on the same new sets of sources. The first set is an untimed warm-up.
std::vector<double> run_round(const Map2D& map, bool is_zero_one, std::size_t source_count,
                              std::mt19937& random, std::string& method) {
  const std::size_t timed_set_count = map.cells.size() > 4'000'000 ? 1 : 6;
  std::vector<std::vector<Source>> source_sets(timed_set_count + 1);
  for (auto& sources : source_sets)
    sources = generate_sources(map, is_zero_one, source_count, random);
  const auto measure_mean = [&](auto&& measure_set) {
    measure_set(0);
    double total = 0;
    for (std::size_t set_index = 1; set_index <= timed_set_count; ++set_index)
      total += measure_set(set_index);
    return total / static_cast<double>(timed_set_count);
  };
  std::vector<std::uint64_t> expected(source_sets.size());
  const auto verify_distances = [&](std::size_t set_index,
                                    std::span<const std::int32_t> distances) {
    if (expected[set_index] == 0) expected[set_index] = compute_checksum(distances);
    if (expected[set_index] != compute_checksum(distances))
      throw std::logic_error(std::format("{}: the distances differ", map.name));
  };
  const auto measure_baseline = [&](auto&& search, bool is_search) {
    return measure_mean([&](std::size_t set_index) {
      Distances distances;
      const double seconds = measure_seconds([&] { distances = search(source_sets[set_index]); });
      if (is_search) verify_distances(set_index, distances);
      return seconds;
    });
  };
  bf::GridOptions options = {.threads = 1};
  (is_zero_one ? options.cost : options.passable) = bf::view(map.cells, {map.height, map.width});
  const auto measure_brushfire = [&](bool measures_nearest) {
    return measure_mean([&](std::size_t set_index) {
      std::vector<bf::Cell> cells;
      for (const Source& source : source_sets[set_index])
        cells.emplace_back(source.row, source.column);
      bf::Field<std::int32_t> field;
      const double seconds = measure_seconds(
          [&] { field = bf::search<std::int32_t>(bf::Grid(options), cells, {.threads = 1}); });
      if (measures_nearest) return measure_seconds([&] { field.nearest(); });
      verify_distances(set_index, field.distance());
      method = bf::name(field.method());
      return seconds;
    });
  };

  const double textbook_seconds = measure_baseline(
      [&](const auto& sources) {
        return (is_zero_one ? run_textbook_zero_one_bfs : run_textbook_bfs)(map, sources);
      },
      true);
  return {measure_brushfire(false), textbook_seconds,
          measure_baseline(
              [&](const auto& sources) { return run_tuned_bfs(map, sources, is_zero_one); }, true),
          measure_baseline([&](const auto&) { return copy_cells(map); }, false),
          measure_brushfire(true)};
}

void measure_map(Table& table, const Map2D& map, bool is_zero_one, std::mt19937& random) {
  for (const std::size_t source_count : {1, 64}) {
    const std::string name =
        std::format("{}{} x{}", is_zero_one ? "0-1 " : "", map.name, source_count);
    std::string method;
    if (table.matches_filter(name))
      table.measure_case(
          name, [&] { return run_round(map, is_zero_one, source_count, random, method); }, method);
  }
}

std::vector<Table::Column> make_columns(double mean_target, double min_target) {
  // The targets are for AVX-512. Narrower SIMD targets must reach 60% of them.
  const double target_fraction = bf::vector_target() == "AVX3" ? 1 : 0.6;
  return {{"textbook", target_fraction * mean_target, target_fraction * min_target},
          {"tuned queue"},
          {"read+write"},
          {"nearest", 0, 0, mean_target > 0 ? 2.0 : 0}};
}

}  // namespace

void run_unit_suite(const Settings& settings) {
  std::mt19937 random(settings.seed);
  Table table("Unit cost", make_columns(15, 3), settings);
  for (const Map2D& map : load_movingai_maps()) measure_map(table, map, false, random);
  table.print_summary();
}

void run_zero_one_suite(const Settings& settings) {
  std::mt19937 random(settings.seed);
  Table table("0-1 costs", make_columns(15, 3), settings);
  for (const Map2D& map : load_movingai_maps())
    measure_map(table, convert_walls_to_costs(map), true, random);
  for (const int percent : {30, 50, 80})
    measure_map(table, generate_random_map(1024, percent, random), true, random);
  table.print_summary();
}

void run_generated_suite(const Settings& settings) {
  std::mt19937 random(settings.seed);
  Table table("Generated maps", make_columns(0, 0), settings);
  for (const int side : {100, 1000, 3200}) {
    for (const Map2D& map :
         {generate_random_map(side, 100, random), generate_random_map(side, 75, random),
          generate_cave_map(side, random), generate_maze_map(side, 1, random),
          generate_maze_map(side, 3, random), make_serpentine_map(side), make_spiral_map(side),
          make_comb_map(side)}) {
      measure_map(table, map, false, random);
      measure_map(table, convert_walls_to_costs(map), true, random);
    }
  }
  table.print_summary();
}

}  // namespace bench
