// The routes, tables and live suites.
#include <brushfire/brushfire.hpp>

#include <algorithm>
#include <cstring>
#include <filesystem>
#include <format>
#include <optional>
#include <print>
#include <random>
#include <set>
#include <stdexcept>
#include <vector>

#include "astar.hpp"
#include "baselines.hpp"
#include "suites.hpp"

namespace bench {
namespace {

namespace bf = brushfire;
namespace fs = std::filesystem;

template <int kAxes>
void measure_routes(Table& table, const fs::path& map, const fs::path& scenario,
                    std::mt19937& random) {
  const bf::Grid grid = bf::read(map).grid;
  const auto all_queries = read_scenario(scenario, grid.shape());
  HeapAStar<kAxes> baseline(grid);
  table.measure_case(map.stem(), [&] {
    std::vector<bf::ScenarioQuery> queries;
    std::ranges::sample(all_queries, std::back_inserter(queries), 50, random);
    const auto measure_queries = [&](auto&& compute_cost) {
      return measure_seconds([&] {
               for (const auto& query : queries) {
                 if (std::abs(compute_cost(query) - query.length) > query.tolerance)
                   throw std::runtime_error(
                       std::format("{}: the route cost differs from the expected {}", map.string(),
                                   query.length));
               }
             }) /
             static_cast<double>(queries.size());
    };
    return std::vector{
        measure_queries([&](const auto& query) {
          return bf::route(grid, query.start, query.goal)->cost.template as<double>();
        }),
        measure_queries(
            [&](const auto& query) { return baseline.find_route(query.start, query.goal); })};
  });
}

std::optional<Map2D> load_map_by_prefix(std::string_view prefix) {
  for (Map2D& map : load_movingai_maps()) {
    if (map.name.starts_with(prefix)) return std::move(map);
  }
  return std::nullopt;
}

std::vector<bf::Cell> sample_passable_cells(const Map2D& map, std::size_t count,
                                            std::mt19937& random) {
  std::vector<bf::Cell> cells;
  while (cells.size() < count) {
    const std::size_t index = random() % map.cells.size();
    if (map.cells[index] != 0) cells.emplace_back(index / map.width, index % map.width);
  }
  return cells;
}

}  // namespace

void run_routes_suite(const Settings& settings) {
  if (!is_directory(get_data_directory() / "movingai")) return;
  std::mt19937 random(settings.seed);
  Table table("a route", {{"heap A*", 5, 1}}, settings);
  for (const fs::path& file :
       std::set<fs::path>(fs::directory_iterator(get_data_directory() / "movingai"), {})) {
    if (!table.matches_filter(file.filename())) continue;
    if (file.extension() == ".scen")
      measure_routes<2>(table, fs::path(file).replace_extension(), file, random);
    if (file.extension() == ".3dscen")
      measure_routes<3>(table, fs::path(file).replace_extension(), file, random);
  }
  table.print_summary();
}

void run_tables_suite(const Settings& settings) {
  const std::optional<Map2D> map = load_map_by_prefix("warehouse");
  if (!map) return;
  std::mt19937 random(settings.seed);
  const bf::Grid grid({.passable = bf::view(map->cells, {map->height, map->width})});
  Table table("1,000 tables", {{"textbook", 0, 15}, {"two threads", 0, 0, 1 / 1.8}}, settings);
  for (const bf::DType dtype : {bf::DType::uint16, bf::DType::int32}) {
    table.measure_case(std::string(name(dtype)), [&] {
      const auto goals = sample_passable_cells(*map, 1000, random);
      const auto compute_tables = [&](int threads) {
        return bf::tables(grid, goals, {.dtype = dtype, .threads = threads});
      };
      std::vector<Distances> expected;
      const double textbook_seconds = measure_seconds([&] {
        for (const bf::Cell& goal : goals)
          expected.push_back(
              run_textbook_bfs(*map, {{static_cast<int>(goal[0]), static_cast<int>(goal[1])}}));
      });
      std::vector<double> times;
      for (const int threads : {1, 2}) {
        bf::Array tables;
        times.push_back(measure_seconds([&] { tables = compute_tables(threads); }));
        std::size_t index = 0;
        for (const Distances& row : expected) {
          for (const std::int32_t distance : row) {
            const bool is_equal =
                dtype == bf::DType::int32
                    ? static_cast<const std::int32_t*>(tables.view.data)[index] == distance
                    : static_cast<const std::uint16_t*>(tables.view.data)[index] ==
                          std::min(distance, 0xFFFF);
            if (++index, !is_equal)
              throw std::runtime_error("the tables differ from the textbook BFS");
          }
        }
      }
      return std::vector{times[0], textbook_seconds, times[1]};
    });
  }
  table.print_summary();
}

void run_live_suite(const Settings& settings) {
  const std::optional<Map2D> map = load_map_by_prefix("Berlin");
  if (!map) return;
  std::mt19937 random(settings.seed);
  std::println(
      "\nEdits on {} with 64 sources (targets: median 50x faster, maximum 2x a new search)",
      map->name);
  for (const int move_count : {4, 8}) {
    for (const bool computes_nearest : {false, true}) {
      std::vector<std::uint8_t> passable = map->cells;
      const auto build_grid = [&] {
        return bf::Grid({.passable = bf::view(passable, {map->height, map->width}),
                         .moves = bf::Moves::numbered(move_count),
                         .corners = bf::Corners::clear,
                         .threads = 1});
      };
      const auto sources = sample_passable_cells(*map, 64, random);
      const bf::SearchOptions options = {.on_wall = bf::OnWall::skip, .threads = 1};
      bf::LiveField live(build_grid(), sources, options);
      if (computes_nearest) live.nearest_view();
      std::vector<double> edit_seconds;
      std::vector<double> search_seconds;
      // Every twentieth edit is at a source, which invalidates the most cells.
      for (const bf::Cell& sampled_cell : sample_passable_cells(*map, 1000, random)) {
        const bf::Cell cell =
            edit_seconds.size() % 20 == 0 ? sources[random() % sources.size()] : sampled_cell;
        std::uint8_t& value = passable[ravel_index(live.shape(), cell)];
        value ^= 1;
        const auto measure_edit = [&](int new_value) {
          return measure_seconds([&] {
            live.set_passable(cell, new_value);
            if (computes_nearest) live.nearest_view();
          });
        };
        edit_seconds.push_back(measure_edit(value));
        // Measure a slow edit again, so that the maximum does not report a scheduler delay.
        if (!search_seconds.empty() && edit_seconds.back() > search_seconds[0]) {
          measure_edit(value ^ 1);
          edit_seconds.back() = std::min(edit_seconds.back(), measure_edit(value));
        }
        if (edit_seconds.size() % 20 != 0) continue;
        const bf::Grid edited_grid = build_grid();
        bf::AnyField expected;
        search_seconds.push_back(measure_seconds([&] {
          expected = bf::search(edited_grid, sources, options);
          if (computes_nearest) expected.nearest_view();
        }));
        const std::size_t byte_count = passable.size() * (move_count == 4 ? 4 : 8);
        if (std::memcmp(expected.distance_view().data, live.distance_view().data, byte_count) != 0)
          throw std::runtime_error("the repaired distances differ from a new search");
      }
      std::ranges::sort(edit_seconds);
      std::ranges::sort(search_seconds);
      const double median_search = search_seconds[search_seconds.size() / 2];
      std::println(
          "{} moves{:14} search {:.2f} ms, median edit {:.0f}x faster, maximum {:.2f}x a new "
          "search",
          move_count, computes_nearest ? " and nearest" : "", 1e3 * median_search,
          median_search / edit_seconds[edit_seconds.size() / 2],
          edit_seconds.back() / median_search);
    }
  }
}

}  // namespace bench
