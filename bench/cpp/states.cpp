// Measures search_states on three online judge problems against the textbook 0-1 BFS: Indexed
// against a flat distance array, and Hashed against std::unordered_map. Only search_states records
// the path.
#include <array>
#include <brushfire/states.hpp>
#include <climits>
#include <deque>
#include <format>
#include <functional>
#include <random>
#include <stdexcept>
#include <string>
#include <unordered_map>
#include <utility>
#include <vector>

#include "suites.hpp"

namespace bench {
namespace {

// AtCoder ARC084 D. A state is a remainder. Multiplying by 10 costs 0, and adding 1 costs 1.
struct SmallMultiple {
  using State = int;
  using Hash = std::hash<int>;

  explicit SmallMultiple(std::mt19937& random)
      : state_count(static_cast<int>(90'000 + random() % 10'000)) {}

  static int get_index(int remainder) { return remainder; }
  static bool is_goal(int remainder) { return remainder == 0; }
  void for_each_edge(int remainder, auto step) const {
    step(remainder * 10 % state_count, 0);
    step((remainder + 1) % state_count, 1);
  }

  int state_count;
  State start = 1;
};

// CodeChef REVERSE. A state is a node. Traversing an edge costs 0 forward, and 1 backward.
struct EdgeReversals {
  using State = int;
  using Hash = std::hash<int>;

  explicit EdgeReversals(std::mt19937& random) : adjacency(state_count) {
    for (int edge = 0; edge < state_count; ++edge) {
      const auto tail = static_cast<int>(random() % state_count);
      const auto head = static_cast<int>(random() % state_count);
      adjacency[tail].emplace_back(head, 0);
      adjacency[head].emplace_back(tail, 1);
      start = tail;
    }
  }

  static int get_index(int node) { return node; }
  bool is_goal(int node) const { return node == state_count - 1; }
  void for_each_edge(int node, auto step) const {
    for (const auto& [head, edge_cost] : adjacency[node]) step(head, edge_cost);
  }

  int state_count = 100'000;
  State start = 0;
  std::vector<std::vector<std::pair<int, int>>> adjacency;
};

// LeetCode 864 on a larger maze. A state is a cell and a bit set of keys. Every move costs 1.
struct AllKeys {
  static constexpr int kSide = 100;
  static constexpr int kKeyCount = 6;

  struct State {
    int row;
    int column;
    int keys;

    bool operator==(const State&) const = default;
  };
  struct Hash {
    std::size_t operator()(const State& state) const noexcept { return get_index(state); }
  };

  explicit AllKeys(std::mt19937& random) : maze(kSide, std::string(kSide, '#')) {
    for (int row = 1; row < kSide - 1; ++row) {
      for (int column = 1; column < kSide - 1; ++column)
        maze[row][column] = random() % 5 == 0 ? '#' : '.';
    }
    for (int key = 0; key < kKeyCount; ++key) {
      for (const char first_letter : {'a', 'A'}) {
        const auto row = 1 + random() % (kSide - 2);
        maze[row][1 + random() % (kSide - 2)] = static_cast<char>(first_letter + key);
      }
    }
  }

  static int get_index(const State& state) {
    return (state.keys * kSide + state.row) * kSide + state.column;
  }
  static bool is_goal(const State& state) { return state.keys == (1 << kKeyCount) - 1; }
  void for_each_edge(const State& state, auto step) const {
    static constexpr std::array<std::pair<int, int>, 4> kMoves = {
        {{-1, 0}, {1, 0}, {0, -1}, {0, 1}}};
    for (const auto& [row_offset, column_offset] : kMoves) {
      State next = {state.row + row_offset, state.column + column_offset, state.keys};
      const char cell = maze[next.row][next.column];
      if (cell >= 'a') {
        next.keys |= 1 << (cell - 'a');
      } else if (cell == '#' || (cell >= 'A' && (next.keys >> (cell - 'A') & 1) == 0)) {
        continue;
      }
      step(next, 1);
    }
  }

  int state_count = kSide * kSide << kKeyCount;
  State start = {kSide / 2, kSide / 2, 0};
  std::vector<std::string> maze;
};

// `get_distance(state)` returns a reference to a distance that is initially INT_MAX.
template <class Problem>
long long run_deque_bfs(const Problem& problem, auto get_distance) {
  using State = Problem::State;
  get_distance(problem.start) = 0;
  for (std::deque<State> deque = {problem.start}; !deque.empty();) {
    const State state = deque.front();
    deque.pop_front();
    const int distance = get_distance(state);
    if (problem.is_goal(state)) return distance;
    problem.for_each_edge(state, [&](const State& next, int edge_cost) {
      int& next_distance = get_distance(next);
      if (distance + edge_cost >= next_distance) return;
      next_distance = distance + edge_cost;
      edge_cost == 0 ? deque.push_front(next) : deque.push_back(next);
    });
  }
  return -1;
}

template <bool kIsHashed, class Problem>
[[gnu::noinline]] long long solve_with_textbook(const Problem& problem) {
  if constexpr (kIsHashed) {
    std::unordered_map<typename Problem::State, int, typename Problem::Hash> distances;
    return run_deque_bfs(problem, [&](const auto& state) -> int& {
      return distances.try_emplace(state, INT_MAX).first->second;
    });
  } else {
    std::vector<int> distances(problem.state_count, INT_MAX);
    return run_deque_bfs(
        problem, [&](const auto& state) -> int& { return distances[Problem::get_index(state)]; });
  }
}

template <bool kIsHashed, class Problem>
[[gnu::noinline]] long long solve_with_search_states(const Problem& problem) {
  const auto solve_with_table = [&](auto table) {
    const auto path = brushfire::search_states(
        problem.start, [&](const auto& state, auto step) { problem.for_each_edge(state, step); },
        [&](const auto& state) { return problem.is_goal(state); }, table);
    return path ? path->cost : -1;
  };
  if constexpr (kIsHashed) {
    return solve_with_table(brushfire::Hashed());
  } else {
    return solve_with_table(brushfire::Indexed(
        problem.state_count, [](const auto& state) { return Problem::get_index(state); }));
  }
}

// A round sums the times of several inputs, because the work depends on where the goal is.
template <bool kIsHashed, class Problem>
void measure_problem(Table& table, const std::string& name, std::mt19937& random) {
  if (!table.matches_filter(name)) return;
  table.measure_case(name, [&] {
    std::vector<double> times(2);
    for (int input = 0; input < 8; ++input) {
      const Problem problem(random);
      long long actual = 0;
      long long expected = 0;
      const std::array<std::function<void()>, 2> solvers = {
          [&] { actual = solve_with_search_states<kIsHashed>(problem); },
          [&] { expected = solve_with_textbook<kIsHashed>(problem); }};
      // The solver that runs second finds the input in the cache, so the order alternates.
      for (const int solver : {input % 2, 1 - input % 2})
        times[solver] += measure_seconds(solvers[solver]);
      if (actual != expected)
        throw std::logic_error(std::format("{}: cost is {}, expected {}", name, actual, expected));
    }
    return times;
  });
}

template <bool kIsHashed>
void measure_problems(Table table, unsigned seed) {
  std::mt19937 random(seed);
  measure_problem<kIsHashed, SmallMultiple>(table, "small-multiple", random);
  measure_problem<kIsHashed, EdgeReversals>(table, "edge-reversals", random);
  measure_problem<kIsHashed, AllKeys>(table, "all-keys", random);
  table.print_summary();
}

}  // namespace

void run_states_suite(const Settings& settings) {
  measure_problems<false>({"Indexed states, 8 inputs", {{"std::deque", 0, 1}}, settings},
                          settings.seed);
  measure_problems<true>({"Hashed states, 8 inputs", {{"unordered_map", 0, 2}}, settings},
                         settings.seed);
}

}  // namespace bench
