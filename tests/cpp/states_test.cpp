// Tests search_states on implicit graphs.
#include <brushfire/states.hpp>

#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <optional>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

#include "checks.hpp"

namespace {

// `encode_node` converts a node to a State, and `decode_state` is its inverse.
template <class Cost>
void expect_shortest_state_path(const GraphCase& graph, const std::vector<std::size_t>& starts,
                                std::size_t goal, auto encode_node, auto decode_state, auto table) {
  using State = decltype(encode_node(goal));
  reference::Problem<Cost> problem = {graph.list_edges<Cost>(), {}, {}};
  std::vector<State> start_states;
  for (const std::size_t start : starts) {
    problem.sources.push_back({start, 0, 0});
    start_states.push_back(encode_node(start));
  }
  std::vector<int> expansion_counts(problem.edges.size());
  const auto path = bf::search_states_from<Cost>(
      start_states,
      [&](const State& state, auto step) {
        ++expansion_counts[decode_state(state)];
        for (const auto& [head, edge_cost] : problem.edges[decode_state(state)])
          step(encode_node(head), edge_cost);
      },
      [&](const State& state) { return decode_state(state) == goal; }, table);
  ASSERT_LE(std::ranges::max(expansion_counts), 1);
  ASSERT_EQ(path ? std::optional(path->cost) : std::nullopt,
            reference::run_dijkstra(problem)[goal]);
  if (!path) return;
  ASSERT_THAT(start_states, testing::Contains(path->states.front()));
  ASSERT_EQ(decode_state(path->states.back()), goal);
  Cost sum = 0;
  for (std::size_t i = 1; i < path->states.size(); ++i) {
    std::optional<Cost> min_cost;
    for (const auto& [head, edge_cost] : problem.edges[decode_state(path->states[i - 1])]) {
      if (head == decode_state(path->states[i]))
        min_cost = std::min(edge_cost, min_cost.value_or(edge_cost));
    }
    sum += min_cost.value();
  }
  ASSERT_EQ(sum, path->cost);
}

TEST(States, EqualTheReference) {
  for_each_seed(1000, [](Random& random) {
    GraphCase graph = generate_graph(static_cast<CostKind>(random.generate_integer(0, 5)), random);
    // Rare outliers make the search convert a non-empty queue to a heap after several levels.
    if (graph.weights.dtype != bf::DType::boolean && random.generate_bool(0.3)) {
      for (long double& weight : graph.weights.values) weight += random.generate_bool(0.02) ? 2 : 0;
    }
    const auto generate_node = [&]() -> std::size_t {
      return random.generate_integer(0, graph.shape[0] - 1);
    };
    std::vector<std::size_t> starts(random.choose<int>({0, 1, 1, 1, 2, 9}));
    std::ranges::generate(starts, generate_node);
    const std::size_t goal = generate_node();

    const auto get_node = [](std::size_t node) { return node; };
    const auto format_node = [](std::size_t node) { return std::to_string(node); };
    const auto parse_node = [](const std::string& text) { return std::stoul(text); };
    expect_shortest_state_path<double>(graph, starts, goal, get_node, get_node, bf::Hashed());
    expect_shortest_state_path<double>(graph, starts, goal, format_node, parse_node, bf::Hashed());
    expect_shortest_state_path<double>(graph, starts, goal, format_node, parse_node,
                                       bf::Indexed(graph.shape[0], parse_node));
    if (graph.has_integer_edge_costs())
      expect_shortest_state_path<std::int64_t>(graph, starts, goal, get_node, get_node,
                                               bf::Indexed(graph.shape[0]));
  });
}

struct CollidingState {
  explicit CollidingState(int number) : value(number) {}
  bool operator==(const CollidingState&) const = default;

  int value;
};

}  // namespace

template <>
struct std::hash<CollidingState> {
  std::size_t operator()(const CollidingState& state) const { return state.value % 2; }
};

namespace {

TEST(States, DistinguishStatesWithEqualHashes) {
  const auto path = bf::search_states(
      CollidingState(0),
      [](CollidingState state, auto step) {
        for (const int offset : {-1, 1}) step(CollidingState(state.value + offset), 1);
      },
      [](CollidingState state) { return state.value == 200; });
  EXPECT_EQ(path.value().cost, 200);
}

TEST(States, StopAtTheGoalOfAnInfiniteSpace) {
  using State = std::pair<int, std::string>;
  const auto path = bf::search_states(
      State{1, ""},
      [](const State& state, auto step) {
        step({state.first * 2, state.second}, 1);
        step({state.first + 1, "odd"}, 1);
      },
      [](const State& state) { return state.first == 100; });
  EXPECT_EQ(path->cost, 8);
}

// Returns the cost of the path whose edges have `edge_costs`.
template <class Cost, class Input>
Cost search_chain(const std::vector<Input>& edge_costs) {
  return bf::search_states<Cost>(
             std::size_t{0}, [&](std::size_t i, auto step) { step(i + 1, edge_costs[i]); },
             [&](std::size_t i) { return i == edge_costs.size(); })
      .value()
      .cost;
}

TEST(States, RejectNegativeAndNanCosts) {
  EXPECT_THROW(search_chain<long long>(std::vector{-1}), std::invalid_argument);
  EXPECT_THROW(search_chain<double>(std::vector{NAN}), std::invalid_argument);
}

TEST(States, RejectDistanceOverflow) {
  EXPECT_THROW(search_chain<int>(std::vector{1 << 30, 1 << 30}), std::overflow_error);
  EXPECT_THROW(search_chain<int>(std::vector{1, 2, INT32_MAX - 2}), std::overflow_error);
  EXPECT_THROW(search_chain<std::uint8_t>(std::vector{200, 200}), std::overflow_error);
  EXPECT_THROW(search_chain<double>(std::vector{1e308, 1e308}), std::overflow_error);
  EXPECT_EQ(search_chain<int>(std::vector{1, 2, INT32_MAX - 3}), INT32_MAX);
}

TEST(States, ValidateCostsBeforeNarrowing) {
  EXPECT_THROW(search_chain<int>(std::vector{1LL << 32}), std::overflow_error);
  EXPECT_THROW(search_chain<int>(std::vector{-(1LL << 32)}), std::invalid_argument);
  EXPECT_THROW(search_chain<unsigned>(std::vector{-1}), std::invalid_argument);
  EXPECT_THROW(search_chain<long long>(std::vector{UINT64_MAX}), std::overflow_error);
  EXPECT_THROW(search_chain<float>(std::vector{1e300}), std::overflow_error);
  EXPECT_THROW(search_chain<float>(std::vector{-1e-300}), std::invalid_argument);
  EXPECT_EQ(search_chain<int>(std::vector<std::uint64_t>{INT32_MAX}), INT32_MAX);
  EXPECT_EQ(search_chain<int>(std::vector{true, false, true}), 2);
}

TEST(States, RejectIndexOutOfRange) {
  for (const int next : {-1, 3}) {
    EXPECT_THROW(
        bf::search_states(
            0, [&](int, auto step) { step(next, 1); }, [](int) { return false; }, bf::Indexed(3)),
        std::out_of_range);
  }
}

}  // namespace
