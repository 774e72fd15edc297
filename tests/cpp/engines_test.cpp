// Asserts by the search statistics that each engine and each fallback runs.
#include <gmock/gmock.h>

#include <format>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "checks.hpp"

namespace {

using testing::ElementsAre;
using testing::IsEmpty;

std::vector<std::string> describe_runs(const std::vector<bf::EngineRun>& runs) {
  std::vector<std::string> descriptions;
  descriptions.reserve(runs.size());
  for (const bf::EngineRun& run : runs)
    descriptions.push_back(std::format("{} {}", run.engine, name(run.status)));
  return descriptions;
}

std::vector<std::string> describe_runs(const bf::AnyField& field) {
  return describe_runs(field.statistics().runs);
}

bf::Grid make_open_grid(const bf::Moves& moves = {}) {
  return bf::Grid({.passable = bf::make_all_true_view({200, 200}), .moves = moves});
}

bf::Grid make_maze() {
  Random random(1);
  return make_serpentine_grid(201).build_space(random);
}

TEST(TileEngines, FinishOnOpenGrids) {
  for_each_simd_target([] {
    // Without SIMD, a queue is faster.
    const bf::Method method =
        bf::vector_target() == "SCALAR" ? bf::Method::tiles : bf::Method::automatic;
    const bf::AnyField field =
        bf::search(make_open_grid(), {{0, 0}, {150, 99}}, {.method = method});
    ASSERT_THAT(describe_runs(field), ElementsAre("packed-tiles finished"));
    EXPECT_GE(field.statistics().runs[0].tile_visit_count, 7 * 7);
    EXPECT_THAT(field.statistics().nearest_runs, IsEmpty());
    field.nearest_view();
    EXPECT_THAT(describe_runs(field.statistics().nearest_runs),
                ElementsAre("packed-tiles finished"));
    EXPECT_THAT(describe_runs(bf::search(make_open_grid(bf::Moves::eight()), {0, 0},
                                         {.method = bf::Method::tiles})),
                ElementsAre("in-place-tiles finished"));
  });
}

TEST(TileEngines, FallBackToAQueueOnAMaze) {
  for_each_simd_target([] {
    const bf::AnyField field = bf::search(make_maze(), {0, 0});
    EXPECT_THAT(describe_runs(field), ElementsAre("packed-tiles over-budget", "grid-bfs finished"));
    EXPECT_EQ(field.method(), bf::Method::bfs);
    const bf::AnyField tile_field = bf::search(make_maze(), {0, 0}, {.method = bf::Method::tiles});
    EXPECT_THAT(describe_runs(tile_field), ElementsAre("packed-tiles finished"));
    EXPECT_LT(field.statistics().runs[0].tile_visit_count,
              tile_field.statistics().runs[0].tile_visit_count / 4);
    expect_same_field(field, tile_field);
  });
}

TEST(TileEngines, OverflowFromPackedToInplace) {
  // The corridor within one tile has about 500 cells, so its distances span more than 16 bits.
  Random random(1);
  GridCase grid_case = make_serpentine_grid(31);
  grid_case.cost = {std::vector<long double>(31 * 31, 1000), bf::DType::int32, grid_case.shape};
  const bf::Grid grid = grid_case.build_space(random);
  for_each_simd_target([&] {
    const bf::AnyField field = bf::search(grid, {0, 0}, {.method = bf::Method::tiles});
    EXPECT_THAT(describe_runs(field),
                ElementsAre("packed-tiles overflowed", "in-place-tiles finished"));
    expect_same_field(field, bf::search(grid, {0, 0}, {.method = bf::Method::dijkstra}));
  });
}

TEST(TileEngines, LeaveInt32StartsOfAWiderSpanToAQueue) {
  const std::vector starts = {-1'000'000'000, 1'500'000'000};
  const bf::AnyField field = bf::search(make_open_grid(), {{0, 0}, {0, 1}},
                                        {.start = bf::view(starts), .method = bf::Method::tiles});
  EXPECT_EQ(name(field.method()), "bfs");
  EXPECT_EQ(field.distance_at({0, 1})->as<std::int64_t>(), -999'999'999);
}

TEST(BucketQueue, ExpandsEachVertexOnceWithUnitCosts) {
  const auto runs =
      bf::search(make_open_grid(), {0, 0}, {.method = bf::Method::buckets}).statistics().runs;
  ASSERT_THAT(describe_runs(runs), ElementsAre("bucket-queue finished"));
  EXPECT_FALSE(runs[0].converted_to_heap);
  EXPECT_EQ(runs[0].vertex_count, 200 * 200);
}

TEST(Repair, HandlesLocalEdits) {
  bf::LiveField live(make_open_grid(), {0, 0});
  live.set_passable({190, 190}, false);
  ASSERT_THAT(describe_runs(live), ElementsAre("repair finished"));
  EXPECT_LT(live.statistics().runs[0].vertex_count, 100);
  live.add_sources({199, 199}, 395);
  EXPECT_THAT(describe_runs(live), ElementsAre("repair finished"));
  EXPECT_EQ(live.distance_at({199, 198})->as<int>(), 396);
}

TEST(Repair, FallsBackToASearchWhenOverBudget) {
  bf::LiveField live(make_open_grid(), {0, 0});
  live.set_cost({{0, 1}, {1, 0}}, 9);
  EXPECT_THAT(describe_runs(live), ElementsAre("repair over-budget", "packed-tiles finished"));
  EXPECT_EQ(live.distance_at({199, 199})->as<int>(), 398 + 8);
}

TEST(Repair, HasDeterministicStatistics) {
  const auto record_edits = [] {
    Random random(1);
    bf::LiveField live(make_open_grid(), {100, 100});
    std::vector<std::string> log;
    for (int edit = 0; edit < 100; ++edit) {
      const std::int64_t radius = edit % 2 == 0 ? 3 : 99;
      live.set_cost({100 + random.generate_integer(-radius, radius),
                     100 + random.generate_integer(-radius, radius)},
                    random.generate_integer(0, 9));
      for (const bf::EngineRun& run : live.statistics().runs)
        log.push_back(std::format("{} {} {} {}", run.engine, name(run.status), run.vertex_count,
                                  run.tile_visit_count));
    }
    return log;
  };
  const std::vector<std::string> log = record_edits();
  EXPECT_THAT(log, testing::Contains(testing::StartsWith("repair finished")));
  EXPECT_THAT(log, testing::Contains(testing::StartsWith("repair over-budget")));
  EXPECT_EQ(record_edits(), log);
}

TEST(RouteEngines, RunForTheirKindOfProblem) {
  bf::SearchStatistics statistics;
  const auto describe_route = [&](const bf::Space& space, const bf::Sources& sources,
                                  const bf::Sources& goals) {
    bf::route(space, sources, goals, {.statistics = &statistics});
    return describe_runs(statistics.runs);
  };
  EXPECT_THAT(describe_route(make_open_grid(), {0, 0}, {150, 99}),
              ElementsAre("greedy-path finished"));

  std::vector<int> costs(200 * 200, 2);
  costs.back() = 1;
  const bf::View cost = bf::view(costs, {200, 200});
  EXPECT_THAT(describe_route(bf::Grid({.cost = cost}), {0, 0}, {150, 99}),
              ElementsAre("in-place-tiles finished"));
  EXPECT_THAT(
      describe_route(bf::Grid({.cost = cost, .moves = bf::Moves::box(3, 1)}), {0, 0}, {150, 99}),
      ElementsAre("bucket-queue finished"));
  EXPECT_THAT(describe_route(make_maze(), {0, 0}, {200, 0}),
              ElementsAre("in-place-tiles over-budget", "bucket-queue finished"));

  const std::vector tails = {0, 1};
  const std::vector heads = {1, 2};
  const auto make_graph = [&](const std::vector<int>& weights) {
    return bf::Graph({bf::view(tails), bf::view(heads), bf::view(weights)});
  };
  EXPECT_THAT(describe_route(make_graph({1, 2}), 0, 2), ElementsAre("bucket-queue finished"));
  EXPECT_THAT(describe_route(make_graph({1, -2}), 0, 2), ElementsAre("bellman-ford finished"));
  EXPECT_THAT(describe_route(make_graph({1, 2}), 0, std::vector<int>()), IsEmpty());
}

TEST(GeneratedCases, ExerciseEveryEngine) {
  std::set<std::string_view> engine_names;
  const auto record_runs = [&](const bf::SearchStatistics& statistics) {
    for (const bf::EngineRun& run : statistics.runs) engine_names.insert(run.engine);
  };
  // The seed count is not scaled, because the expected set depends on it.
  for (int seed = 0; seed < 100; ++seed) {
    Random random(seed);
    const GridCase grid_case = generate_small_grid(random);
    const SearchCase search = generate_search(grid_case.shape, random);
    expect_matches_reference(grid_case, search, random, &engine_names);

    const bf::Grid grid = grid_case.build_space(random);
    const bf::Cell first_cell = unravel_index(grid.shape(), 0);
    bf::SearchStatistics statistics;
    bf::route(grid, search.sources, first_cell,
              {.on_wall = bf::OnWall::skip, .statistics = &statistics});
    record_runs(statistics);
    bf::LiveField live(grid, search.sources, {.on_wall = bf::OnWall::skip});
    live.set_passable(first_cell, false);
    record_runs(live.statistics());

    const GraphCase graph = seed % 4 == 3 ? generate_potential_graph(random)
                                          : generate_graph(static_cast<CostKind>(seed % 4), random);
    expect_matches_reference(graph, {.sources = generate_search(graph.shape, random).sources},
                             random, &engine_names);
  }
  EXPECT_THAT(engine_names, testing::UnorderedElementsAre(
                                "packed-tiles", "in-place-tiles", "grid-bfs", "graph-bfs",
                                "fifo-queue", "two-level-queue", "bucket-queue", "binary-heap",
                                "bellman-ford", "greedy-path", "repair"));
}

}  // namespace
