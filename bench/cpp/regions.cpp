// The cost of `regions`, on one thread, with the Grid constructor. The regions are the cells
// nearest to each of 64 sources, so the distances equal those of the same search without regions.
#include <algorithm>
#include <brushfire/brushfire.hpp>
#include <format>
#include <random>
#include <stdexcept>
#include <string>
#include <vector>

#include "maps.hpp"
#include "suites.hpp"

namespace bench {
namespace {

namespace bf = brushfire;

template <class Dist>
void measure_case(Table& table, const std::string& name, bf::GridOptions options,
                  std::mt19937& random) {
  if (!table.matches_filter(name)) return;
  options.threads = 1;
  options.corners = bf::Corners::cut;
  const bf::Grid plain_grid(options);
  std::string engine;
  table.measure_case(
      name,
      [&] {
        std::vector<bf::Cell> sources;
        while (sources.size() < 64) {
          const bf::Cell cell =
              unravel_index(plain_grid.shape(), random() % get_element_count(plain_grid.shape()));
          if (plain_grid.passable(cell)) sources.push_back(cell);
        }
        const bf::Field<Dist> expected = bf::search<Dist>(plain_grid, sources);
        std::vector<std::uint16_t> labels;
        for (const std::int32_t source : expected.nearest()) labels.push_back(source + 1);
        const auto measure_search = [&](const bf::View& regions) {
          options.regions = regions;
          bf::Field<Dist> field;
          const auto search = [&] {
            field = bf::search<Dist>(bf::Grid(options), sources, {.threads = 1});
          };
          const double seconds =
              std::min({measure_seconds(search), measure_seconds(search), measure_seconds(search)});
          if (!std::ranges::equal(field.distance(), expected.distance()))
            throw std::logic_error(std::format("{}: the distances differ", name));
          engine = field.statistics().runs.back().engine;
          return seconds;
        };
        return std::vector{measure_search({}),
                           measure_search(bf::view(labels, plain_grid.shape()))};
      },
      engine);
}

}  // namespace

void run_regions_suite(const Settings& settings) {
  std::mt19937 random(settings.seed);
  Table table("Regions", {{.name = "with regions", .max_target = 1.3}}, settings);
  for (const Map2D& map : {generate_random_map(1024, 100, random), generate_cave_map(1024, random),
                           generate_maze_map(1023, 1, random)}) {
    const bf::View cells = bf::view(map.cells, {map.height, map.width});
    measure_case<std::int32_t>(table, map.name + ", unit", {.passable = cells}, random);
    measure_case<std::int32_t>(table, map.name + ", 0-1", {.cost = cells}, random);
    measure_case<double>(table, map.name + ", 8 moves",
                         {.passable = cells, .moves = bf::Moves::eight()}, random);
  }
  std::vector<float> costs(1 << 21);
  std::ranges::generate(costs, [&] { return std::uniform_real_distribution<float>(1, 4)(random); });
  measure_case<double>(table, "real costs, 8 moves",
                       {.cost = bf::view(costs, {1024, 2048}), .spacing = {{1}}}, random);
  measure_case<double>(table, "real costs, 26 moves",
                       {.cost = bf::view(costs, {128, 128, 128}), .spacing = {{1}}}, random);
  measure_case<std::int32_t>(table, "unit, 6 moves",
                             {.passable = bf::make_all_true_view({128, 128, 128})}, random);
  table.print_summary();
}

}  // namespace bench
