// Unit tests of the planner: the engines of each plan, their order and their budgets.
#include "planner/planner.hpp"

#include <gmock/gmock.h>

#include <algorithm>
#include <brushfire/brushfire.hpp>
#include <string_view>
#include <utility>
#include <vector>

#include "engine/cost_model.hpp"

namespace brushfire::detail {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

constexpr std::string_view kPacked = "packed-tiles";
constexpr std::string_view kInplace = "in-place-tiles";

// The costs repeat `cost_pattern` in row-major order.
template <class Cost = int>
Grid make_grid(const Shape& shape, const std::vector<Cost>& cost_pattern, const Moves& moves = {}) {
  std::vector<Cost> costs(get_element_count(shape));
  for (std::size_t index = 0; index < costs.size(); ++index)
    costs[index] = cost_pattern[index % cost_pattern.size()];
  return Grid({.cost = view(costs, shape), .moves = moves});
}

Grid make_unit_grid() { return make_grid({64, 64}, {1}); }
Grid make_long_move_grid() { return make_grid({64, 64}, {1, 2}, Moves::box(3, 1)); }

Graph make_path_graph(int first_weight, int second_weight) {
  const std::vector tails = {0, 1};
  const std::vector heads = {1, 2};
  const std::vector weights = {first_weight, second_weight};
  return Graph({view(tails), view(heads), view(weights)});
}

// Owns the inputs of a problem. Source i is at vertex i, and `starts` is in ascending order.
struct ProblemInputs {
  explicit ProblemInputs(Space searched_space, const std::vector<Number>& starts = {0},
                         DType distance_dtype = DType::int32)
      : space(std::move(searched_space)), dtype(distance_dtype) {
    for (VertexIndex vertex = 0; vertex < starts.size(); ++vertex)
      source_set.vertices.push_back(vertex);
    source_set.starts = starts;
    source_set.min_start = starts.front();
    source_set.max_start = starts.back();
  }

  const SpaceData& get_data() const { return SpaceAccess::get_data(space); }
  ValueRange compute_range() const { return compute_value_range(get_data(), source_set); }
  DistanceProblem make_problem() const {
    return {get_data(), source_set, false, dtype, INT32_MAX - 1, compute_range()};
  }

  Space space;
  DType dtype;
  SourceSet source_set;
};

template <class EngineType>
std::vector<std::string_view> list_engines(const Plan<EngineType>& plan) {
  std::vector<std::string_view> names;
  for (const auto& step : plan.get_steps()) names.push_back(step.engine->name);
  return names;
}

auto list_distance_engines(const Space& space, Method method = Method::automatic,
                           const std::vector<Number>& starts = {0}, DType dtype = DType::int32) {
  return list_engines(plan_distances(ProblemInputs(space, starts, dtype).make_problem(), method));
}

double get_open_cell_count(const Space& grid) {
  return static_cast<double>(SpaceAccess::get_data(grid).get_grid().open_cell_count);
}

bool is_unlimited(const WorkBudget& budget) { return budget.fixed_budget_ns == kUnreached<double>; }

template <class EngineType>
void expect_tile_budgets(const Plan<EngineType>& plan, double start_ns, double cell_count) {
  const auto steps = plan.get_steps();
  ASSERT_GT(steps.size(), 1);
  const double fallback_ns = steps.back().ns_per_vertex;
  EXPECT_TRUE(std::ranges::is_sorted(steps, {}, &PlanStep<EngineType>::ns_per_vertex));
  EXPECT_TRUE(is_unlimited(steps.back().budget));
  for (const auto& step : steps.first(steps.size() - 1)) {
    EXPECT_EQ(step.method, Method::tiles);
    EXPECT_EQ(step.budget.ns_per_cell, fallback_ns);
    EXPECT_EQ(step.budget.cell_count, cell_count);
    EXPECT_DOUBLE_EQ(step.budget.fixed_budget_ns,
                     start_ns + cost_model::kBudgetFraction * fallback_ns * cell_count);
  }
}

TEST(PlanDistances, TriesTilesBeforeTheSimplestQueueOnGrids) {
  EXPECT_THAT(list_distance_engines(make_unit_grid()), ElementsAre(kPacked, kInplace, "grid-bfs"));
  EXPECT_THAT(list_distance_engines(make_grid({64, 64}, {0, 1})),
              ElementsAre(kPacked, kInplace, "grid-bfs"));
  EXPECT_THAT(list_distance_engines(make_grid({64, 64}, {1, 1000})),
              ElementsAre(kPacked, kInplace, "bucket-queue"));
  EXPECT_THAT(list_distance_engines(make_grid({64, 64}, {1, 1001})),
              ElementsAre(kInplace, "bucket-queue"));
  EXPECT_THAT(list_distance_engines(make_grid({64, 64}, {1}, Moves::eight()), Method::automatic,
                                    {0}, DType::float64),
              ElementsAre(kInplace, "bucket-queue"));
  EXPECT_THAT(list_distance_engines(make_grid({9, 9, 9}, {1})), ElementsAre(kInplace, "grid-bfs"));
  EXPECT_THAT(list_distance_engines(make_long_move_grid()), ElementsAre("bucket-queue"));
}

TEST(PlanDistances, UsesTilesOnNarrowGridsOnlyOnRequest) {
  const Grid grid = make_grid({500, 4}, {1});
  EXPECT_THAT(list_distance_engines(grid), ElementsAre("grid-bfs"));
  EXPECT_THAT(list_distance_engines(grid, Method::tiles),
              ElementsAre(kPacked, kInplace, "grid-bfs"));
  EXPECT_THAT(list_distance_engines(make_long_move_grid(), Method::tiles),
              ElementsAre("bucket-queue"));
}

TEST(PlanDistances, ChoosesTheQueueByWeightsAndStartsOnGraphs) {
  constexpr Method kAutomatic = Method::automatic;
  EXPECT_THAT(list_distance_engines(make_path_graph(3, 3)), ElementsAre("graph-bfs"));
  EXPECT_THAT(list_distance_engines(make_path_graph(0, 3)), ElementsAre("graph-bfs"));
  EXPECT_THAT(list_distance_engines(make_path_graph(1, 3)), ElementsAre("bucket-queue"));
  EXPECT_THAT(list_distance_engines(make_path_graph(-1, 3)), ElementsAre("bellman-ford"));
  EXPECT_THAT(list_distance_engines(make_path_graph(3, 3), kAutomatic, {0, 1}),
              ElementsAre("fifo-queue"));
  EXPECT_THAT(list_distance_engines(make_path_graph(0, 1), kAutomatic, {0, 1}),
              ElementsAre("two-level-queue"));
  EXPECT_THAT(list_distance_engines(make_path_graph(0, 3), kAutomatic, {0, 1}),
              ElementsAre("bucket-queue"));
  EXPECT_THAT(list_distance_engines(make_path_graph(0, 0), kAutomatic, {0, 0.5}, DType::float64),
              ElementsAre("binary-heap"));
}

TEST(PlanDistances, HasOneStepForARequestedQueue) {
  const Grid grid = make_unit_grid();
  EXPECT_THAT(list_distance_engines(grid, Method::bfs), ElementsAre("grid-bfs"));
  EXPECT_THAT(list_distance_engines(grid, Method::zero_one), ElementsAre("grid-bfs"));
  EXPECT_THAT(list_distance_engines(grid, Method::buckets), ElementsAre("bucket-queue"));
  EXPECT_THAT(list_distance_engines(grid, Method::dijkstra), ElementsAre("binary-heap"));
  EXPECT_THAT(list_distance_engines(grid, Method::bellman_ford), ElementsAre("fifo-queue"));
}

TEST(PlanDistances, OmitsTileEnginesThatCannotRepresentTheStarts) {
  const Grid grid = make_grid({64, 64}, {1, 2});
  EXPECT_THAT(list_distance_engines(grid, Method::tiles, {0.5}, DType::float64),
              ElementsAre(kInplace, "bucket-queue"));
  EXPECT_THAT(list_distance_engines(grid, Method::tiles, {1LL << 52}, DType::int64),
              ElementsAre(kPacked, kInplace, "bucket-queue"));
  EXPECT_THAT(list_distance_engines(grid, Method::tiles, {1LL << 53}, DType::int64),
              ElementsAre("bucket-queue"));
}

TEST(PlanDistances, OmitsTileEnginesThatDoNotSupportVertexBounds) {
  const ProblemInputs inputs(make_grid({64, 64}, {1, 2}), {0}, DType::float64);
  const std::vector<double> bounds(64 * 64);
  DistanceProblem problem = inputs.make_problem();
  problem.bounds = {.upper_bounds = bounds.data()};
  EXPECT_THAT(list_engines(plan_distances(problem, Method::automatic)),
              ElementsAre(kInplace, "bucket-queue"));
  problem.bounds = {.lower_bounds = bounds.data()};
  EXPECT_THAT(list_engines(plan_distances(problem, Method::tiles)), ElementsAre("bucket-queue"));
}

TEST(PlanDistances, LimitsTileEnginesUnlessTheyAreRequested) {
  const ProblemInputs half_walls(make_grid<double>({64, 64}, {1, INFINITY}), {0}, DType::float64);
  expect_tile_budgets(plan_distances(half_walls.make_problem(), Method::automatic),
                      cost_model::kStartBudget2dNs, get_open_cell_count(half_walls.space));
  const ProblemInputs volume(make_grid({9, 9, 9}, {1, 2}));
  expect_tile_budgets(plan_distances(volume.make_problem(), Method::automatic),
                      cost_model::kStartBudget3dNs, get_open_cell_count(volume.space));
  const auto plan = plan_distances(half_walls.make_problem(), Method::tiles);
  for (const auto& step : plan.get_steps()) EXPECT_TRUE(is_unlimited(step.budget));
}

TEST(PlanWarmStart, ContinuesWithTheFamilyOfThePreviousEngine) {
  const ProblemInputs inputs(make_grid({64, 64}, {1, 2}));
  DistanceProblem problem = inputs.make_problem();
  problem.is_warm_start = true;
  EXPECT_THAT(list_engines(plan_warm_start(problem, kPacked)), IsEmpty());

  const auto queue_plan = plan_warm_start(problem, "binary-heap");
  ASSERT_THAT(list_engines(queue_plan), ElementsAre("bucket-queue"));
  EXPECT_TRUE(is_unlimited(queue_plan.get_steps()[0].budget));

  const auto tile_plan = plan_warm_start(problem, kInplace);
  ASSERT_THAT(list_engines(tile_plan), ElementsAre(kInplace));
  EXPECT_EQ(tile_plan.get_steps()[0].budget.fixed_budget_ns,
            64 * 64 * queue_plan.get_steps()[0].ns_per_vertex);
}

Plan<LabelEngine> make_label_plan(const Grid& grid, Method method, std::int32_t max_rank = 1,
                                  double min_start = 0) {
  return plan_labels(
      {SpaceAccess::get_data(grid).get_grid(), false, {}, min_start, {}, {}, max_rank}, method);
}

TEST(PlanLabels, TriesTilesBeforeRankPropagation) {
  constexpr std::string_view kQueue = "two-level-queue";
  const Grid grid = make_unit_grid();
  EXPECT_THAT(list_engines(make_label_plan(grid, Method::automatic, 65'534)),
              ElementsAre(kPacked, kInplace, kQueue));
  EXPECT_THAT(list_engines(make_label_plan(grid, Method::automatic, 65'535)),
              ElementsAre(kInplace, kQueue));
  EXPECT_THAT(list_engines(make_label_plan(grid, Method::tiles, 1, -kUnreached<double>)),
              ElementsAre(kQueue));
  EXPECT_THAT(list_engines(make_label_plan(grid, Method::dijkstra)), ElementsAre(kQueue));
  EXPECT_THAT(list_engines(make_label_plan(make_long_move_grid(), Method::tiles)),
              ElementsAre(kQueue));
  expect_tile_budgets(make_label_plan(grid, Method::automatic), cost_model::kStartBudget2dNs,
                      get_open_cell_count(grid));
}

Plan<RouteEngine> make_route_plan(const Space& space) {
  const ProblemInputs inputs(space);
  return plan_route({inputs.get_data(), inputs.source_set, {}, inputs.compute_range()});
}

TEST(PlanRoute, TriesTilesWithABudgetThatIsIndependentOfTheGridSize) {
  EXPECT_THAT(list_engines(make_route_plan(make_unit_grid())),
              ElementsAre(kInplace, "bucket-queue"));
  EXPECT_THAT(list_engines(make_route_plan(make_long_move_grid())), ElementsAre("bucket-queue"));
  EXPECT_THAT(list_engines(make_route_plan(make_grid({500, 4}, {1}))), ElementsAre("bucket-queue"));
  EXPECT_THAT(list_engines(make_route_plan(make_path_graph(1, 2))), ElementsAre("bucket-queue"));
  expect_tile_budgets(make_route_plan(make_unit_grid()), cost_model::kRouteStartBudget2dNs, 0);
  expect_tile_budgets(make_route_plan(make_grid({9, 9, 9}, {1})), cost_model::kRouteStartBudget3dNs,
                      0);
}

TEST(WorkBudget, IsUnlimitedByDefault) { EXPECT_FALSE(WorkBudget().is_exhausted(1e300, 0)); }

TEST(WorkBudget, AllowsMoreLagAsMoreCellsAreReached) {
  const WorkBudget budget = {.ns_per_cell = 2, .fixed_budget_ns = 100, .cell_count = 1000};
  EXPECT_FALSE(budget.is_exhausted(100, 0));
  EXPECT_TRUE(budget.is_exhausted(101, 0));
  // The allowed lag is 2 * 500^2 / 4 / 500 ns at 500 cells, and 2 * 1000^2 / 4 / 500 ns at 1000.
  EXPECT_FALSE(budget.is_exhausted(100 + 1000 + 249, 500));
  EXPECT_TRUE(budget.is_exhausted(100 + 1000 + 250, 500));
  EXPECT_FALSE(budget.is_exhausted(100 + 2000 + 999, 1000));
  EXPECT_TRUE(budget.is_exhausted(100 + 2000 + 1000, 1000));
}

TEST(ValueRange, BoundsMagnitudeAndOffset) {
  const ValueRange range = ProblemInputs(make_path_graph(-7, 2), {-100, 30}).compute_range();
  EXPECT_EQ(range.max_magnitude, 3 * 7 + 100);
  EXPECT_EQ(range.max_offset, 3 * 7 + 130);
  EXPECT_EQ(ProblemInputs(make_path_graph(1, 2), {10, 30}).compute_range().max_offset, 3 * 2 + 30);
}

TEST(ValueRange, ReportsTheTypesThatItFits) {
  const auto compute_range = [](const std::vector<Number>& starts) {
    return ProblemInputs(make_path_graph(1, 1), starts).compute_range();
  };
  EXPECT_TRUE(compute_range({INT32_MAX - 4}).fits_int32());
  EXPECT_FALSE(compute_range({INT32_MAX - 3}).fits_int32());
  EXPECT_FALSE(compute_range({INT32_MIN}).fits_int32());
  EXPECT_FALSE(compute_range({-1'000'000'000, 1'500'000'000}).fits_int32());
  EXPECT_TRUE(compute_range({(1LL << 53) - 4}).is_exact_in_double());
  EXPECT_FALSE(compute_range({3 - (1LL << 53)}).is_exact_in_double());
  EXPECT_TRUE(compute_range({1LL << 60}).cannot_overflow());
  EXPECT_FALSE(compute_range({INT64_MIN}).cannot_overflow());
  EXPECT_FALSE(compute_range({-1e308, 1e308}).cannot_overflow());
}

}  // namespace
}  // namespace brushfire::detail
