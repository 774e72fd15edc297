// Compares randomly generated searches with the reference implementation.
#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <cstdint>
#include <optional>
#include <vector>

#include "checks.hpp"

namespace {

// The extents are at and next to multiples of the tile size and the SIMD lane count.
bf::Shape generate_shape(Random& random) {
  const auto generate_extent = [&] {
    return random.choose<std::int64_t>({1, 2, 7, 15, 16, 17, 31, 32, 33, 47, 64, 65, 97});
  };
  return {generate_extent(), generate_extent()};
}

class Properties : public testing::TestWithParam<CostKind> {};

TEST_P(Properties, HoldWithDefaultMoves) {
  for_each_seed(250, [](Random& random) {
    const GridCase grid = generate_grid(generate_shape(random), GetParam(), random);
    expect_matches_reference(grid, generate_search(grid.shape, random), random);
  });
}

TEST_P(Properties, HoldWithAllMoveOptions) {
  for_each_seed(250, [](Random& random) {
    GridCase grid = generate_grid(generate_shape(random), GetParam(), random);
    randomize_move_options(grid, GetParam(), random);
    expect_matches_reference(grid, generate_search(grid.shape, random), random);
  });
}

TEST_P(Properties, HoldIn3D) {
  for_each_seed(120, [](Random& random) {
    const auto generate_extent = [&] {
      return random.choose<std::int64_t>({1, 2, 3, 7, 8, 9, 17, 20});
    };
    GridCase grid = generate_grid({generate_extent(), generate_extent(), generate_extent()},
                                  GetParam(), random);
    if (random.generate_bool(0.8)) randomize_move_options(grid, GetParam(), random);
    expect_matches_reference(grid, generate_search(grid.shape, random), random);
  });
}

TEST_P(Properties, HoldWithWrapAndLinks) {
  for_each_seed(200, [](Random& random) {
    GridCase grid =
        generate_grid(random.generate_bool(0.15) ? bf::Shape{random.generate_integer(1, 10), 9, 12}
                                                 : generate_shape(random),
                      GetParam(), random);
    if (random.generate_bool(0.6)) randomize_move_options(grid, GetParam(), random);
    randomize_extra_edges(grid, random);
    expect_matches_reference(grid, generate_search(grid.shape, random), random);
  });
}

TEST_P(Properties, HoldOnGraphs) {
  for_each_seed(250, [](Random& random) {
    const GraphCase graph = generate_graph(GetParam(), random);
    expect_matches_reference(graph, generate_search(graph.shape, random), random);
  });
}

constexpr std::array kCostNames = {"unit", "zero_one", "small",  "large",
                                   "huge", "floating", "extreme"};
INSTANTIATE_TEST_SUITE_P(CostKind, Properties,
                         testing::Values(CostKind::unit, CostKind::zero_one, CostKind::small,
                                         CostKind::large, CostKind::huge, CostKind::floating,
                                         CostKind::extreme),
                         [](const auto& case_info) { return kCostNames.at(case_info.index); });

TEST(LongPaths, Exceed16Bits) {
  Random random(1);
  expect_matches_reference(make_serpentine_grid(520), {.sources = {{0, 0}}}, random);
}

TEST(LongPaths, ShareATileWithShortPaths) {
  Random random(1);
  GridCase grid = make_serpentine_grid(401);
  for (std::int64_t row = 0; row < 401; ++row)
    grid.passable.values[row * 401 + 1] = row % 2 == 0 && row > 398;
  grid.passable.values[1] = 1;
  expect_matches_reference(grid, {.sources = {{0, 5}, {400, 0}}}, random);
}

TEST(LongPaths, Exceed31Bits) {
  Random random(1);
  GridCase grid = make_serpentine_grid(100);
  grid.cost = {std::vector<long double>(10'000, 1 << 20), bf::DType::int32, grid.shape};
  expect_matches_reference(grid, {.sources = {{0, 0}}}, random);
  EXPECT_GT(bf::search(grid.build_space(random), {0, 0}).farthest()->second.as<double>(), 0x1p32);
}

TEST(EmptyGrids, HaveEmptyFields) {
  Random random(1);
  for (const bf::Shape& shape : {bf::Shape{0, 0}, {0, 5}, {5, 0}, {3, 0, 2}})
    expect_matches_reference(generate_grid(shape, CostKind::small, random), {}, random);
}

template <class Case>
void expect_extreme_search_matches_reference(const Case& test_case, Random& random) {
  const long double max_path_cost =
      test_case.compute_max_edge_cost() * get_element_count(test_case.shape);
  expect_matches_reference(test_case,
                           generate_extreme_search(test_case.shape, max_path_cost, random), random);
}

CostKind generate_cost_kind(Random& random) {
  return static_cast<CostKind>(random.generate_integer(0, 6));
}

TEST(ExtremeStarts, MatchReferenceWithDefaultMoves) {
  for_each_seed(600, [](Random& random) {
    const auto costs =
        random.choose<CostKind>({CostKind::unit, CostKind::zero_one, CostKind::small});
    const bf::Shape shape = random.choose<bf::Shape>({{13, 12}, {34, 40}, {9, 5, 10}});
    GridCase grid = generate_grid(shape, costs, random);
    if (random.generate_bool(0.3)) randomize_extra_edges(grid, random);
    expect_extreme_search_matches_reference(grid, random);
  });
}

TEST(ExtremeStarts, MatchReferenceWithAllGridOptions) {
  for_each_seed(600, [](Random& random) {
    expect_extreme_search_matches_reference(generate_small_grid(random), random);
  });
}

TEST(ExtremeStarts, MatchReferenceOnGraphs) {
  for_each_seed(600, [](Random& random) {
    expect_extreme_search_matches_reference(generate_graph(generate_cost_kind(random), random),
                                            random);
  });
}

// With so few vertices, the bound on the path cost is barely above a single edge cost.
TEST(ExtremeStarts, MatchReferenceOnTinySpacesWithHugeCosts) {
  for_each_seed(2000, [](Random& random) {
    const auto generate_costs = [&](const bf::Shape& shape) {
      ArrayData costs = {{}, bf::DType::int64, shape};
      while (costs.values.size() < get_element_count(shape))
        costs.values.push_back(
            random.choose<double>({1, 0x1p16, 0x1p30, 0x1p31, 0x1p32, 0x1p52, 0x1p60}) +
            random.generate_integer(-1, 1));
      return costs;
    };
    const auto shape = random.choose<bf::Shape>({{1, 1}, {1, 2}, {2, 1}, {2, 1, 1}});
    GridCase grid = {
        .shape = shape, .cost = generate_costs(shape), .move_count = shape.ndim() == 2 ? 4 : 6};
    if (random.generate_bool(0.3)) randomize_extra_edges(grid, random);
    expect_extreme_search_matches_reference(grid, random);

    const long double last_node = random.generate_integer(0, 1);
    const GraphCase graph = {{static_cast<int>(last_node) + 1},
                             {{0, last_node}, bf::DType::int32, {2}},
                             {{last_node, 0}, bf::DType::int32, {2}},
                             generate_costs({2})};
    expect_extreme_search_matches_reference(graph, random);
  });
}

TEST(ExtremeStarts, MaySpanMoreThan31BitsInSeparateComponents) {
  Random random(1);
  GridCase grid = {.shape = {64, 64}};
  grid.passable = {std::vector<long double>(4096, 1), bf::DType::boolean, grid.shape};
  std::fill_n(grid.passable.values.begin() + 32 * 64, 64, 0);
  expect_matches_reference(
      grid, {.sources = {{0, 0}, {63, 63}}, .starts = {{-1e9L, 1.5e9L}, bf::DType::int64, {2}}},
      random);
}

TEST(ExtremeStarts, OverflowExactlyAtTheLimitOfTheDistanceType) {
  const bf::Grid grid({.passable = bf::make_all_true_view({20, 20})});
  const std::vector<double> large_costs(400, 1e307);
  const bf::Grid large_cost_grid({.cost = bf::view(large_costs, {20, 20})});
  constexpr std::int64_t kMaxStart = INT64_MAX - 1 - 38;
  using enum bf::Method;
  for (const bf::Method method :
       {automatic, bfs, zero_one, buckets, dijkstra, bellman_ford, tiles}) {
    SCOPED_TRACE(name(method));
    const auto find_max_distance = [&](const bf::Grid& space, bf::Number start,
                                       std::optional<bf::Number> limit = {}) {
      return bf::search(space, {0, 0}, {.start = start, .limit = limit, .method = method})
          .farthest()
          ->second.as<long double>();
    };
    EXPECT_EQ(find_max_distance(grid, kMaxStart), INT64_MAX - 1);
    EXPECT_EQ(find_max_distance(grid, INT64_MAX - 9, INT64_MAX - 2), INT64_MAX - 2);
    EXPECT_THROW(find_max_distance(grid, kMaxStart + 1), bf::OverflowError);
    EXPECT_THROW(find_max_distance(grid, INT64_MAX), bf::OverflowError);
    EXPECT_THROW(find_max_distance(large_cost_grid, 1e308), bf::OverflowError);
    EXPECT_EQ(find_max_distance(large_cost_grid, 1e308, 1.15e308), 1e308 + 1e307);
  }
}

class Regions : public testing::TestWithParam<int> {};

TEST_P(Regions, MatchReferenceWithEveryCornerRuleAndStepRule) {
  for_each_seed(2, [](Random& random) {
    for (const CostKind costs :
         {CostKind::unit, CostKind::zero_one, CostKind::small, CostKind::floating}) {
      for (const auto corners : {bf::Corners::sealed, bf::Corners::clear, bf::Corners::cut}) {
        for (const auto step : {bf::Step::enter, bf::Step::mean, bf::Step::move}) {
          GridCase grid = generate_region_grid(GetParam(), costs, random);
          grid.corners = corners;
          grid.set_step(step, costs, random);
          ASSERT_NO_FATAL_FAILURE(
              expect_matches_reference(grid, generate_search(grid.shape, random), random));
        }
      }
    }
  });
}

INSTANTIATE_TEST_SUITE_P(MoveCount, Regions, testing::Values(4, 8, 16, 6, 26),
                         testing::PrintToStringParamName());

TEST(RegionsArgument, ImpliesThatAllCellsArePassable) {
  const std::vector labels = {1, 1, 2, 0, 1, 2};
  const bf::Grid grid({.regions = bf::view(labels, {2, 3})});
  constexpr int kNone = bf::kUnreached<int>;
  EXPECT_THAT(bf::search<int>(grid, {0, 0}).distance(),
              testing::ElementsAre(0, 1, kNone, kNone, 2, kNone));
  // A cell with the label 0 is passable, but has no edges.
  EXPECT_THAT(bf::search<int>(grid, {1, 0}).distance(),
              testing::ElementsAre(kNone, kNone, kNone, 0, kNone, kNone));
}

TEST(RegionsArgument, RejectsWrongTypeAndShape) {
  const std::vector<double> real_labels(6, 1);
  const std::vector<int> labels(6, 1);
  EXPECT_THAT([&] { bf::Grid({.regions = bf::view(real_labels, {2, 3})}); },
              testing::Throws<bf::TypeError>(has_error_argument("regions")));
  EXPECT_THAT(
      [&] {
        bf::Grid({.passable = bf::make_all_true_view({3, 2}), .regions = bf::view(labels, {2, 3})});
      },
      testing::Throws<bf::ValueError>(testing::AllOf(has_error_code(bf::ErrorCode::wrong_shape),
                                                     has_error_argument("regions"))));
  EXPECT_THAT([&] { bf::Grid({.regions = bf::view(labels)}); },
              testing::Throws<bf::ValueError>(has_error_argument("regions")));
}

}  // namespace
