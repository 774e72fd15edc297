// Compares escape and last_departure with direct implementations of their definitions.
#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <utility>
#include <vector>

#include "checks.hpp"

namespace {

constexpr double kInfinity = bf::kUnreached<double>;

struct EscapeCase {
  GridCase grid_case;
  bf::Grid grid;
  reference::AdjacencyList<double> edges;
  std::vector<bf::Cell> passable_cells;

  std::vector<bf::Cell> sample_cells(std::int64_t max_count, Random& random) const {
    std::vector<bf::Cell> cells(passable_cells.empty() ? 0 : random.generate_integer(1, max_count));
    for (bf::Cell& cell : cells) cell = random.choose(passable_cells);
    return cells;
  }
  std::size_t get_index(const bf::Cell& cell) const { return ravel_index(grid_case.shape, cell); }

  double get_edge_cost(const bf::Cell& from, const bf::Cell& to) const {
    double min_cost = kInfinity;
    for (const auto& edge : edges[get_index(from)]) {
      if (edge.head == get_index(to)) min_cost = std::min(min_cost, edge.cost);
    }
    return min_cost;
  }

  reference::Distances<double> compute_distances(const std::vector<bf::Cell>& cells,
                                                 std::vector<long double> before = {}) const {
    reference::Problem<double> problem = {edges, {}, {}, std::move(before)};
    for (const bf::Cell& cell : cells) problem.sources.push_back({get_index(cell), 0, 0});
    return reference::run_dijkstra(problem);
  }
};

enum class Variant : std::uint8_t { plain, regions, large_costs };

GridCase generate_escape_grid(Variant variant, Random& random) {
  if (variant == Variant::regions) return generate_region_grid(random);
  const auto costs = variant == Variant::large_costs
                         ? CostKind::large
                         : random.choose<CostKind>({CostKind::unit, CostKind::zero_one,
                                                    CostKind::small, CostKind::floating});
  const bf::Shape shape = random.generate_bool(0.2) ? bf::Shape{5, 9, 8}
                                                    : bf::Shape{random.generate_integer(1, 40),
                                                                random.generate_integer(1, 40)};
  GridCase grid_case = generate_grid(shape, costs, random);
  if (random.generate_bool(0.6)) randomize_move_options(grid_case, costs, random);
  return grid_case;
}

EscapeCase generate_escape_case(Variant variant, Random& random) {
  const GridCase grid_case = generate_escape_grid(variant, random);
  const bf::Shape& shape = grid_case.shape;
  EscapeCase test_case = {
      grid_case, grid_case.build_space(random), grid_case.list_edges<double>(), {}};
  for (std::size_t index = 0; index < get_element_count(shape); ++index) {
    if (grid_case.is_passable(unravel_index(shape, index)))
      test_case.passable_cells.push_back(unravel_index(shape, index));
  }
  return test_case;
}

// With large costs, the finite deadlines are scaled to the limits of the distance types.
ArrayData generate_before(Variant variant, const bf::Shape& shape, Random& random) {
  ArrayData before = generate_deadlines(shape, random);
  if (variant != Variant::large_costs || before.dtype != bf::DType::float64) return before;
  const auto scale = random.choose<double>({0x1p27, 0x1p49, 0x1p59, 0x1p1011});
  for (long double& deadline : before.values) deadline *= scale;
  return before;
}

std::vector<long double> convert_deadlines(const ArrayData& before) {
  std::vector<long double> deadline_values = before.values;
  std::ranges::replace(deadline_values, static_cast<long double>(INT32_MAX), INFINITY);
  return deadline_values;
}

bool is_on_border(const GridCase& grid, const bf::Cell& cell) {
  for (std::size_t axis = 0; axis < cell.ndim(); ++axis) {
    const bool is_periodic = grid.wrap.axes.at(axis + 3 - cell.ndim());
    if (!is_periodic && (cell[axis] == 0 || cell[axis] == grid.shape[axis] - 1)) return true;
  }
  return false;
}

class Hazards : public testing::TestWithParam<Variant> {
 protected:
  static int get_seed_count() { return GetParam() == Variant::regions ? 60 : 500; }
};

constexpr std::array kVariantNames = {"plain", "regions", "large_costs"};
INSTANTIATE_TEST_SUITE_P(Variant, Hazards,
                         testing::Values(Variant::plain, Variant::regions, Variant::large_costs),
                         [](const auto& case_info) { return kVariantNames.at(case_info.index); });

TEST_P(Hazards, EscapeReturnsShortestPathThatMeetsDeadlines) {
  for_each_seed(get_seed_count(), [](Random& random) {
    const EscapeCase test_case = generate_escape_case(GetParam(), random);
    const bf::Shape& shape = test_case.grid_case.shape;
    const auto origin = test_case.sample_cells(1, random);
    const auto hazards = test_case.sample_cells(3, random);
    const ArrayData before =
        random.generate_bool(0.4) ? generate_before(GetParam(), shape, random) : ArrayData{};
    const bool has_hazards = !before || random.generate_bool(0.5);
    std::vector<long double> deadlines = convert_deadlines(before);
    deadlines.resize(get_element_count(shape), INFINITY);
    const auto hazard_distances = test_case.compute_distances(hazards);
    for (std::size_t index = 0; has_hazards && index < deadlines.size(); ++index)
      deadlines[index] =
          std::min<long double>(deadlines[index], hazard_distances[index].value_or(kInfinity));

    const bool has_border = is_on_border(test_case.grid_case, unravel_index(shape, 0));
    const bool has_exits = random.generate_bool(0.5) || !has_border;
    std::vector<bf::Cell> exits =
        has_exits ? test_case.sample_cells(9, random) : test_case.passable_cells;
    std::erase_if(exits, [&](const bf::Cell& cell) {
      return !has_exits && !is_on_border(test_case.grid_case, cell);
    });
    const auto distances = test_case.compute_distances(origin, deadlines);
    double min_cost = kInfinity;
    for (const bf::Cell& exit : exits)
      min_cost = std::min(min_cost, distances[test_case.get_index(exit)].value_or(kInfinity));

    const bf::Array deadline_values = make_random_layout(before, random);
    const auto path = bf::escape(test_case.grid, origin,
                                 {.hazards = has_hazards ? hazards : bf::Sources(),
                                  .before = deadline_values.view,
                                  .exits = has_exits ? exits : bf::Sources()});
    ASSERT_EQ(path ? path->cost.as<double>() : kInfinity, min_cost);
    if (!path) return;
    ASSERT_EQ(path->cells.front(), origin[0]);
    ASSERT_GT(std::ranges::count(exits, path->cells.back()), 0);
    double elapsed = 0;
    for (std::size_t i = 0; i < path->cells.size(); ++i) {
      if (i > 0) elapsed += test_case.get_edge_cost(path->cells[i - 1], path->cells[i]);
      ASSERT_LT(elapsed, deadlines[test_case.get_index(path->cells[i])]);
    }
    ASSERT_EQ(elapsed, min_cost);
  });
}

TEST_P(Hazards, LastDepartureSatisfiesRecurrence) {
  for_each_seed(get_seed_count(), [](Random& random) {
    const EscapeCase test_case = generate_escape_case(GetParam(), random);
    const auto exits = test_case.sample_cells(12, random);
    const ArrayData before = generate_before(GetParam(), test_case.grid_case.shape, random);
    const std::vector<long double> deadlines = convert_deadlines(before);
    std::vector<double> expected(deadlines.size(), -kInfinity);
    for (const bf::Cell& exit : exits)
      expected[test_case.get_index(exit)] =
          static_cast<double>(deadlines[test_case.get_index(exit)]);
    for (bool has_changed = true; std::exchange(has_changed, false);) {
      for (std::size_t index = 0; index < expected.size(); ++index) {
        for (const auto& [head, edge_cost] : test_case.edges[index]) {
          const double time =
              std::min(static_cast<double>(deadlines[index]), expected[head] - edge_cost);
          has_changed |= time > expected[index];
          expected[index] = std::max(expected[index], time);
        }
      }
    }
    const auto departure =
        bf::last_departure(test_case.grid, exits, make_random_layout(before, random).view);
    ASSERT_TRUE(std::ranges::equal(departure.time(), expected));

    for (const bf::Cell& cell : test_case.sample_cells(10, random)) {
      const auto path = departure.path(cell);
      ASSERT_EQ(path.has_value(), departure.time(cell) > -kInfinity);
      if (!path) continue;
      ASSERT_EQ(path->cells.front(), cell);
      ASSERT_EQ(path->cells.back(), exits[departure.nearest(cell)]);
      double cost = 0;
      for (std::size_t i = 1; i < path->cells.size(); ++i) {
        const double edge_cost = test_case.get_edge_cost(path->cells[i - 1], path->cells[i]);
        ASSERT_LE(departure.time(path->cells[i - 1]), departure.time(path->cells[i]) - edge_cost);
        cost += edge_cost;
      }
      ASSERT_EQ(path->cost.as<double>(), cost);
    }
  });
}

}  // namespace
