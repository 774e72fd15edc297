// Runs the main operations on generated inputs. Under callgrind, each job dumps one profile,
// labeled with its cell count and name. check_limits.py compares the profiles with limits.csv.
#include <valgrind/callgrind.h>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <format>
#include <random>
#include <string>
#include <string_view>
#include <vector>

#include "brushfire/array.hpp"
#include "brushfire/cpu.hpp"
#include "brushfire/field.hpp"
#include "brushfire/grid.hpp"
#include "brushfire/moves.hpp"
#include "brushfire/search.hpp"

namespace brushfire {
namespace {

constexpr Shape kShape2d{512, 512};
constexpr Shape kShape3d{64, 64, 64};
constexpr Cell kCenter2d{256, 256};
constexpr Cell kCenter3d{32, 32, 32};
constexpr std::size_t kCellCount = get_element_count(kShape2d);
static_assert(kCellCount == get_element_count(kShape3d));

// check_limits.py reports this exit code as a skip.
constexpr int kSkipExitCode = 77;

// Counts the instructions of `job`, without the destruction of its result.
auto count_instructions(std::string_view job_name, const auto& job) {
  CALLGRIND_TOGGLE_COLLECT;
  auto result = job();
  CALLGRIND_TOGGLE_COLLECT;
  const std::string label = std::format("{} {}", kCellCount, job_name);
  CALLGRIND_DUMP_STATS_AT(label.c_str());
  return result;
}

// Returns convert(r) for each cell, where r is pseudorandom in [0, 1000). The standard fixes the
// sequence of std::minstd_rand, unlike the output of its distributions.
template <class T>
std::vector<T> generate_values(unsigned seed, const auto& convert) {
  std::minstd_rand generator(seed);
  std::vector<T> values(kCellCount);
  std::ranges::generate(values, [&] { return static_cast<T>(convert(generator() % 1000)); });
  return values;
}

template <class T>
std::vector<T> generate_terrain() {
  return generate_values<T>(1, [](auto value) { return 1 + static_cast<double>(value) / 111; });
}

// 20% of the cells are walls. Both centers are passable.
std::vector<std::uint8_t> generate_passable() {
  auto passable = generate_values<std::uint8_t>(2, [](auto value) { return value >= 200; });
  passable[ravel_index(kShape2d, kCenter2d)] = 1;
  passable[ravel_index(kShape3d, kCenter3d)] = 1;
  return passable;
}

void count_grid(std::string_view job_name, GridOptions options) {
  options.threads = 1;
  count_instructions(job_name, [&] { return Grid(options); });
}

// Includes reading the distances, which a field may convert on first use.
AnyField count_search(std::string_view job_name, const Grid& grid, const Sources& sources,
                      SearchOptions options = {}) {
  options.threads = 1;
  return count_instructions(job_name, [&] {
    AnyField field = search(grid, sources, options);
    field.distance_view();
    return field;
  });
}

void run_jobs() {
  const auto passable = generate_passable();
  const auto uint8_costs = generate_terrain<std::uint8_t>();
  const auto float32_costs = generate_terrain<float>();
  const auto float64_costs = generate_terrain<double>();
  const auto zero_one_costs =
      generate_values<std::uint8_t>(3, [](auto value) { return value >= 300; });
  auto source_mask = generate_values<std::uint8_t>(4, [](auto value) { return value == 0; });
  for (std::size_t index = 0; index < kCellCount; ++index) source_mask[index] &= passable[index];

  count_grid("grid_passable_bool", {.passable = view(passable.data(), DType::boolean, kShape2d)});
  count_grid("grid_passable_uint8", {.passable = view(passable, kShape2d)});
  count_grid("grid_cost_uint8", {.cost = view(uint8_costs, kShape2d)});
  count_grid("grid_cost_float32", {.cost = view(float32_costs, kShape2d)});
  count_grid("grid_cost_float64", {.cost = view(float64_costs, kShape2d)});

  const Grid unit_grid({.passable = view(passable, kShape2d), .threads = 1});
  const Grid zero_one_grid({.cost = view(zero_one_costs, kShape2d), .threads = 1});
  const Grid terrain_grid(
      {.cost = view(float32_costs, kShape2d), .moves = Moves::eight(), .threads = 1});
  const Grid voxel_grid({.passable = view(passable, kShape3d), .threads = 1});

  const AnyField unit_field = count_search("search_unit", unit_grid, kCenter2d);
  count_search("search_unit_as_float32", unit_grid, kCenter2d, {.dtype = DType::float32});
  count_search("search_zero_one", zero_one_grid, kCenter2d);
  count_search("search_terrain_8_moves", terrain_grid, kCenter2d);
  count_search("search_unit_3d", voxel_grid, kCenter3d);
  const AnyField multi_source_field =
      count_search("search_source_mask", unit_grid,
                   Sources::mask(view(source_mask.data(), DType::boolean, kShape2d)));

  count_instructions("field_reached", [&] { return unit_field.reached(); });
  count_instructions("field_parent", [&] { return unit_field.parent(); });
  count_instructions("field_nearest", [&] { return multi_source_field.nearest_view(); });
}

}  // namespace
}  // namespace brushfire

int main() {
  // valgrind does not emulate AVX-512.
  brushfire::cap_vector_target("AVX2");
  if (brushfire::vector_target() != "AVX2") return brushfire::kSkipExitCode;
  brushfire::run_jobs();
}
