// Behavior specific to graphs: negative weights, overflow and size limits.
#include <gmock/gmock.h>

#include <optional>
#include <utility>
#include <vector>

#include "checks.hpp"

namespace {

using testing::ElementsAre;

template <class Weight>
bf::Graph make_graph(const std::vector<int>& tails, const std::vector<int>& heads,
                     const std::vector<Weight>& weights) {
  return bf::Graph({bf::view(tails), bf::view(heads), bf::view(weights)});
}

TEST(NegativeWeights, MatchReference) {
  for_each_seed(300, [](Random& random) {
    const GraphCase graph = generate_potential_graph(random);
    SearchCase search = generate_search(graph.shape, random);
    search.limit.reset();
    // Inexact floating-point sums depend on the order of the additions.
    if (search.starts.is_floating_point() || graph.weights.is_floating_point()) search.starts = {};
    expect_matches_reference(graph, search, random);
  });
}

TEST(NegativeWeights, ReportReachableNegativeCycle) {
  int cycle_count = 0;
  for_each_seed(300, [&](Random& random) {
    GraphCase graph = generate_potential_graph(random);
    if (graph.shape[0] > 300) return;
    for (long double& weight : graph.weights.values) weight -= random.generate_bool(0.05) ? 50 : 0;
    const reference::Problem<std::int64_t> problem = {
        graph.list_edges<std::int64_t>(), {{0, 0, 0}}, {}};
    if (reference::run_bellman_ford(problem))
      return expect_matches_reference(graph, {.sources = {bf::Location(0)}}, random);
    try {
      bf::search(graph.build_space(random), 0);
      FAIL() << "no cycle was reported";
    } catch (const bf::NegativeCycle& error) {
      std::int64_t sum = 0;
      for (std::size_t i = 0; i < error.cycle.size(); ++i) {
        std::optional<std::int64_t> min_cost;
        for (const auto& [head, edge_cost] : problem.edges[error.cycle[i]]) {
          if (std::cmp_equal(head, error.cycle[(i + 1) % error.cycle.size()]))
            min_cost = std::min(edge_cost, min_cost.value_or(edge_cost));
        }
        sum += min_cost.value();
      }
      EXPECT_LT(sum, 0);
      ++cycle_count;
    }
  });
  EXPECT_GT(cycle_count, 5);
}

TEST(NegativeWeights, RoundingErrorIsNotANegativeCycle) {
  const auto field =
      bf::search<double>(make_graph<double>({0, 1, 2, 3}, {1, 2, 3, 1}, {0.7, 0.1, 0.2, -0.3}), 0);
  EXPECT_EQ(field.distance(1), 0.7);
  EXPECT_EQ(field.path(3)->cells.size(), 4);
}

TEST(NegativeWeights, RejectLimitAndDijkstra) {
  const bf::Graph graph = make_graph<int>({0, 1}, {1, 2}, {5, -4});
  EXPECT_THAT(
      [&] { bf::search(graph, 0, {.limit = 2}); },
      testing::Throws<bf::ValueError>(testing::AllOf(
          has_error_code(bf::ErrorCode::incompatible_arguments), has_error_argument("limit"))));
  EXPECT_THROW(bf::search(graph, 0, {.method = bf::Method::dijkstra}), std::invalid_argument);
}

TEST(Graphs, WidenDistanceTypeOrThrowOnOverflow) {
  const auto field = bf::search(make_graph<int>({0, 1}, {1, 2}, {INT32_MAX, INT32_MAX}), 0);
  EXPECT_EQ(field.distance_at(2)->as<std::int64_t>(), std::int64_t{2} * INT32_MAX);
  for (const std::int64_t weight : {INT64_MAX / 2 + 9, INT64_MIN / 2 - 9, INT64_MAX}) {
    EXPECT_THROW(bf::search(make_graph<std::int64_t>({0, 1}, {1, 2}, {weight, weight}), 0),
                 std::overflow_error);
    EXPECT_THROW(bf::search(make_graph<std::int64_t>({0, 1, 2}, {1, 2, 3}, {1, weight, weight}), 0),
                 std::overflow_error);
  }
  EXPECT_THROW(bf::search(make_graph<double>({0, 1}, {1, 2}, {1e308, 1.5e308}), 0),
               std::overflow_error);
}

TEST(Graphs, RejectExcessiveNodeCountBeforeAllocating) {
  const std::vector<std::int64_t> endpoints = {0};
  EXPECT_THROW(
      bf::Graph(
          {.tails = bf::view(endpoints), .heads = bf::view(endpoints), .nodes = 1'000'000'000'000}),
      bf::TooLarge);
}

TEST(Graphs, EscapeRespectsHazardsAndDeadlines) {
  const bf::Graph graph = make_graph<int>({0, 1, 0, 2, 4}, {1, 3, 2, 3, 1}, {1, 1, 2, 2, 1});
  const std::vector<double> before = {9, 9, 9, 4.5, 9};
  EXPECT_FALSE(bf::escape(graph, 0, {.hazards = 4, .exits = 3}));
  EXPECT_THAT(bf::escape(graph, 0, {.before = bf::view(before), .exits = 3})->cells,
              ElementsAre(bf::Location(0), bf::Location(1), bf::Location(3)));
  EXPECT_THAT(bf::last_departure(graph, 3, bf::view(before)).time(),
              ElementsAre(2.5, 3.5, 2.5, 4.5, 2.5));
}

TEST(Graphs, EscapeIsExactBeyondDoublePrecision) {
  constexpr std::int64_t kLargeWeight = (std::int64_t{1} << 60) + 1;
  const bf::Graph graph =
      make_graph<std::int64_t>({0, 1}, {2, 2}, {kLargeWeight, kLargeWeight + 1});
  const std::vector<std::int64_t> infinite_deadlines(3, INT64_MAX);
  EXPECT_TRUE(
      bf::escape(graph, 0, {.hazards = 1, .before = bf::view(infinite_deadlines), .exits = 2}));
}

}  // namespace
