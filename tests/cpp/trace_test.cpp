// Replays recorded queue operations and checks the invariants of 0-1 BFS.
#include <gtest/gtest.h>

#include <algorithm>
#include <deque>
#include <map>
#include <utility>
#include <vector>

#include "checks.hpp"

namespace {

using Event = bf::TraceEvent;

TEST(Trace, ReplaysAsDequeWithAtMostTwoDistances) {
  std::size_t stale_count = 0;
  std::size_t push_front_count = 0;
  for_each_seed(150, [&](Random& random) {
    GridCase grid_case =
        generate_grid({random.generate_integer(1, 20), random.generate_integer(1, 20)},
                      CostKind::zero_one, random);
    if (random.generate_bool(0.5)) {
      // Stale entries occur only if the edges into a cell have different costs.
      grid_case.step = bf::Step::move;
      grid_case.cost =
          generate_grid({4, grid_case.shape[0], grid_case.shape[1]}, CostKind::zero_one, random)
              .cost;
    }
    const bf::Grid grid = grid_case.build_space(random);
    const std::vector<bf::Cell> sources = generate_search(grid_case.shape, random).sources;
    const auto run_search = [&] {
      return bf::search(grid, sources, {.on_wall = bf::OnWall::skip});
    };
    bf::AnyField traced_field;
    const auto searches = bf::trace([&] { traced_field = run_search(); }, true);
    expect_same_field(traced_field, run_search());
    if (searches.empty()) return;

    const bf::TraceRun& run = searches[0].runs.at(0);
    const auto reached_count =
        static_cast<std::size_t>(std::ranges::count(traced_field.reached(), true));
    ASSERT_EQ(run.count(Event::pop), reached_count);
    ASSERT_EQ(searches[0].runs.at(1).count(Event::pop), reached_count);
    ASSERT_EQ(run.comparisons, 0);
    stale_count += run.count(Event::stale);
    push_front_count += run.count(Event::push_front);

    std::deque<std::pair<double, std::uint32_t>> deque;
    std::map<std::uint32_t, double> distances;
    for (const Event& event : run.events) {
      const std::pair entry = {event.distance.as<double>(), event.vertex};
      if (event.kind == Event::pop || event.kind == Event::stale) {
        ASSERT_EQ(deque.front(), entry);
        ASSERT_EQ(event.kind == Event::stale, distances[event.vertex] < entry.first);
        deque.pop_front();
      } else {
        event.kind == Event::push_front ? deque.push_front(entry) : deque.push_back(entry);
        distances[event.vertex] = entry.first;
      }
      int increase_count = 0;
      for (std::size_t i = 1; i < deque.size(); ++i) {
        ASSERT_LE(deque[i - 1].first, deque[i].first);
        increase_count += deque[i - 1].first < deque[i].first ? 1 : 0;
      }
      ASSERT_LE(increase_count, 1);
    }
    ASSERT_TRUE(deque.empty());
  });
  EXPECT_GT(stale_count, 0);
  EXPECT_GT(push_front_count, 0);
}

TEST(Trace, StopsRecordingAfterException) {
  const bf::Grid large_grid({.passable = bf::make_all_true_view({200, 200})});
  EXPECT_THROW(bf::trace([&] { bf::search(large_grid, {0, 0}); }), std::invalid_argument);
  EXPECT_EQ(bf::search<int>(large_grid, {0, 0}).distance({199, 199}), 398);
}

}  // namespace
