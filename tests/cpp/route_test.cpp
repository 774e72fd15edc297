// Compares route with the reference implementation, and tables with search.
#include <gtest/gtest.h>

#include <algorithm>
#include <optional>
#include <vector>

#include "checks.hpp"

namespace {

std::vector<bf::Cell> generate_cells(const bf::Shape& shape, Random& random) {
  std::vector<bf::Cell> cells(random.choose<int>({1, 1, 1, 2, 9}));
  for (bf::Cell& cell : cells)
    cell = unravel_index(
        shape, random.generate_integer(0, static_cast<std::int64_t>(get_element_count(shape)) - 1));
  return cells;
}

template <class Dist, class Case>
void expect_shortest_routes(const Case& test_case, Random& random) {
  const auto space = test_case.build_space(random);
  reference::Problem<Dist> problem = {test_case.template list_edges<Dist>(), {}, {}};
  // Consecutive queries reuse the workspace that the space caches.
  for (int iteration = 0; iteration < 4; ++iteration) {
    const auto sources = generate_cells(test_case.shape, random);
    const auto goals = generate_cells(test_case.shape, random);
    problem.sources.clear();
    for (const bf::Cell& cell : sources) {
      if (test_case.is_passable(cell))
        problem.sources.push_back({ravel_index(test_case.shape, cell), 0, 0});
    }
    const auto distances = reference::run_dijkstra(problem);
    Dist expected_cost = bf::kUnreached<Dist>;
    for (const bf::Cell& goal : goals)
      expected_cost = std::min(
          expected_cost, distances[ravel_index(test_case.shape, goal)].value_or(expected_cost));
    const auto expect_optimal_cost = [&](Dist cost) {
      ASSERT_TRUE(cost == expected_cost ||
                  std::abs(cost - expected_cost) <
                      expected_cost * (std::is_integral_v<Dist> ? 0 : 1e-12))
          << cost << " differs from the expected cost " << expected_cost;
    };

    for_each_simd_target([&] {
      const auto path = bf::route(space, sources, goals, {.on_wall = bf::OnWall::skip});
      ASSERT_EQ(path.has_value(), expected_cost != bf::kUnreached<Dist>);
      if (!path) return;
      ASSERT_EQ(path->cost.is_integer(), std::is_integral_v<Dist>);
      expect_optimal_cost(path->cost.template as<Dist>());
      ASSERT_GT(std::ranges::count(sources, path->cells.front()), 0);
      ASSERT_GT(std::ranges::count(goals, path->cells.back()), 0);
      Dist sum = 0;
      for (std::size_t i = 1; i < path->cells.size(); ++i) {
        ASSERT_EQ(std::ranges::count(path->cells, path->cells[i]), 1);
        std::optional<Dist> min_cost;
        for (const auto& [head, edge_cost] :
             problem.edges[ravel_index(test_case.shape, path->cells[i - 1])]) {
          if (head == ravel_index(test_case.shape, path->cells[i]))
            min_cost = std::min(edge_cost, min_cost.value_or(edge_cost));
        }
        sum += min_cost.value();
      }
      expect_optimal_cost(sum);
    });
  }
}

TEST(Routes, AreShortestOnGrids) {
  for_each_seed(1500, [](Random& random) {
    const GridCase grid = generate_small_grid(random);
    grid.has_integer_edge_costs() ? expect_shortest_routes<std::int64_t>(grid, random)
                                  : expect_shortest_routes<double>(grid, random);
  });
}

TEST(Routes, AreShortestWithRegions) {
  for_each_seed(150, [](Random& random) {
    const GridCase grid = generate_region_grid(random);
    grid.has_integer_edge_costs() ? expect_shortest_routes<std::int64_t>(grid, random)
                                  : expect_shortest_routes<double>(grid, random);
  });
}

TEST(Routes, AreShortestOnGraphs) {
  for_each_seed(500, [](Random& random) {
    const GraphCase graph =
        generate_graph(static_cast<CostKind>(random.generate_integer(0, 6)), random);
    graph.has_integer_edge_costs() ? expect_shortest_routes<std::int64_t>(graph, random)
                                   : expect_shortest_routes<double>(graph, random);
  });
}

TEST(Routes, SupportNegativeWeights) {
  const std::vector tails = {0, 0, 2};
  const std::vector heads = {1, 2, 1};
  const std::vector weights = {1, 5, -9};
  EXPECT_EQ(bf::route(bf::Graph({bf::view(tails), bf::view(heads), bf::view(weights)}), 0, 1)
                ->cost.as<int>(),
            -4);
}

void expect_tables_equal_searches(const GridCase& test_case, Random& random) {
  const bf::Grid grid = test_case.build_space(random);
  auto sources = generate_cells(grid.shape(), random);
  std::erase_if(sources, [&](const bf::Cell& cell) { return !test_case.is_passable(cell); });
  const auto targets = generate_cells(grid.shape(), random);
  const bool reverse = random.generate_bool(0.5);
  const bf::Array full_tables = bf::tables(grid, sources, {.reverse = reverse});
  const bf::Array matrix = bf::tables(grid, sources, {.targets = targets, .reverse = reverse});
  ASSERT_EQ(matrix.view.shape, bf::Shape(sources.size(), targets.size()));
  const std::size_t cell_count = get_element_count(grid.shape());
  for (std::size_t row = 0; row < sources.size(); ++row) {
    const bf::AnyField field = bf::search(grid, sources[row], {.reverse = reverse});
    for (std::size_t index = 0; index < cell_count; ++index)
      ASSERT_EQ(get_element(full_tables.view, row * cell_count + index),
                get_element(field.distance_view(), index));
    for (std::size_t column = 0; column < targets.size(); ++column)
      ASSERT_EQ(get_element(matrix.view, row * targets.size() + column),
                get_element(field.distance_view(), ravel_index(grid.shape(), targets[column])));
  }
}

TEST(Tables, EqualSearches) {
  for_each_seed(300, [](Random& random) {
    expect_tables_equal_searches(generate_small_grid(random), random);
  });
}

TEST(Tables, EqualSearchesWithRegions) {
  for_each_seed(100, [](Random& random) {
    expect_tables_equal_searches(generate_region_grid(random), random);
  });
}

// Packed tiles write uint16 rows directly only while every distance is below 16,384.
TEST(Tables, HoldUint16DistancesUpTo65534) {
  const auto make_grid = [](int max_distance) {
    // The last cell is the farthest from (0, 0), at 500 * (11 + column_count - 2) plus its cost.
    const int column_count = (max_distance - 500) / 500 - 9;
    std::vector<int> costs(12 * column_count, 500);
    costs.back() = 500 + max_distance % 500;
    return bf::Grid({.cost = bf::view(costs, {12, column_count})});
  };
  const auto compute_tables = [](const bf::Grid& grid) {
    return bf::tables(grid, {{0, 0}, {5, 9}}, {.dtype = bf::DType::uint16});
  };
  for_each_simd_target([&] {
    for (const int max_distance : {16'383, 16'384, 16'385, 30'000, 65'000, 65'534}) {
      SCOPED_TRACE(max_distance);
      const bf::Grid grid = make_grid(max_distance);
      const auto expected = bf::search<int>(grid, {0, 0}, {.method = bf::Method::dijkstra});
      ASSERT_EQ(expected.farthest()->second, max_distance);
      const bf::Array rows = compute_tables(grid);
      for (std::size_t index = 0; index < expected.distance().size(); ++index)
        ASSERT_EQ(get_element(rows.view, index), expected.distance()[index])
            << "at index " << index;
    }
    for (const int max_distance : {65'535, 65'536, 70'000, 140'000})
      EXPECT_THROW(compute_tables(make_grid(max_distance)), bf::OverflowError) << max_distance;
  });
}

TEST(Tables, SupportEmptyGrids) {
  const bf::Grid grid({.passable = bf::make_all_true_view({0, 5})});
  EXPECT_EQ(bf::tables(grid, std::vector<bf::Cell>()).view.shape, bf::Shape(0, 0, 5));
}

}  // namespace
