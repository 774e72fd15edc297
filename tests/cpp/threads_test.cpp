// On grids large enough for parallel search, the result is independent of `threads`.
#include <gtest/gtest.h>
#include <sched.h>

#include <thread>
#include <utility>
#include <vector>

#include "checks.hpp"

namespace {

struct LargeGridCase {
  const char* name;
  bf::Shape shape;
  int move_count;
  bool has_floating_costs;
  int wall_percent;
};

class Threads : public testing::TestWithParam<LargeGridCase> {
 protected:
  void SetUp() override {
    cpu_set_t allowed_cpus;
    ASSERT_EQ(sched_getaffinity(0, sizeof allowed_cpus, &allowed_cpus), 0);
    if (CPU_COUNT(&allowed_cpus) < 2) GTEST_SKIP() << "the library runs one thread on one CPU";
  }

  // Five sixths of the cells are walls, to shorten the test. The rest spans many parallel blocks.
  static bf::Grid build_grid(Random& random, int threads) {
    const LargeGridCase& test_case = GetParam();
    std::vector<float> cost(get_element_count(test_case.shape), NAN);
    for (std::size_t index = 0; index < cost.size() / 6; ++index) {
      if (random.generate_integer(0, 99) >= test_case.wall_percent)
        cost[index] =
            test_case.has_floating_costs ? static_cast<float>(random.generate_double(1, 3)) : 1;
    }
    return bf::Grid({.cost = bf::view(cost, test_case.shape),
                     .moves = bf::Moves::numbered(test_case.move_count),
                     .threads = threads});
  }
};

TEST_P(Threads, TwoThreadsEqualOneThread) {
  const auto run_search = [](int threads) {
    Random random(1);
    const bf::Grid grid = build_grid(random, threads);
    std::vector<bf::Cell> sources(9);
    for (bf::Cell& cell : sources)
      cell = unravel_index(grid.shape(),
                           random.generate_integer(0, get_element_count(grid.shape()) / 6));
    return bf::search(grid, sources, {.on_wall = bf::OnWall::skip, .threads = threads});
  };
  expect_same_field(run_search(2), run_search(1));
}

INSTANTIATE_TEST_SUITE_P(Grids, Threads,
                         testing::Values(LargeGridCase{"sparse_walls", {3000, 1400}, 4, false, 10},
                                         LargeGridCase{"dense_walls", {3000, 1400}, 4, false, 39},
                                         LargeGridCase{"terrain", {3000, 1403}, 16, true, 5},
                                         LargeGridCase{"volume", {420, 100, 100}, 6, true, 20}),
                         [](const auto& case_info) { return case_info.param.name; });

TEST(ThreadsWithGridCopies, AssignIndependently) {
  const auto assign_repeatedly = [](bf::Grid grid, int cost) {
    const std::vector<int> costs(40 * 40, cost);
    for (int iteration = 0; iteration < 4; ++iteration) {
      // The strides are column-major, so that `assign` uses its staging buffers.
      grid.assign({.cost = bf::view(costs.data(), {40, 40}, {1, 40})});
      EXPECT_EQ(bf::search<int>(grid, {0, 0}).distance({39, 39}), 78 * cost);
    }
  };
  for (int iteration = 0; iteration < 20; ++iteration) {
    bf::Grid grid({.passable = bf::make_all_true_view({40, 40})});
    // After an assignment, the copies also share the spare storage of `grid`.
    for (int count = 0; count < iteration % 3; ++count)
      grid.assign({.passable = bf::make_all_true_view({40, 40})});
    bf::Grid copy = grid;
    const std::jthread first(assign_repeatedly, std::move(grid), 2);
    const std::jthread second(assign_repeatedly, std::move(copy), 300);
  }
}

}  // namespace
