#include "checks.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <cstdlib>
#include <format>
#include <map>
#include <set>
#include <span>
#include <string>
#include <utility>
#include <vector>

namespace {

template <class Dist, class Case>
reference::Problem<Dist> make_reference_problem(const Case& space, const SearchCase& search) {
  reference::Problem<Dist> problem = {space.template list_edges<Dist>(), {}, {}};
  if (search.reverse) {
    const auto forward_edges =
        std::exchange(problem.edges, decltype(problem.edges)(problem.edges.size()));
    for (std::size_t tail = 0; tail < forward_edges.size(); ++tail) {
      for (const auto& [head, edge_cost] : forward_edges[tail])
        problem.edges[head].push_back({tail, edge_cost});
    }
  }
  for (std::size_t i = 0; i < search.sources.size(); ++i) {
    if (!space.is_passable(search.sources[i])) continue;
    problem.sources.push_back(
        {ravel_index(space.shape, search.sources[i]),
         search.starts ? static_cast<Dist>(search.starts.values[i]) : 0,
         static_cast<std::int64_t>(search.labels ? search.labels.values[i] : i)});
  }
  if (search.limit) {
    problem.limit = search.limit->as<long double>();
  }
  const long double infinite_deadline =
      search.before.dtype == bf::DType::int32 ? INT32_MAX : INT64_MAX;
  for (const long double deadline : search.before.values)
    problem.before.push_back(
        !search.before.is_floating_point() && deadline == infinite_deadline ? INFINITY : deadline);
  return problem;
}

template <class Dist>
bool has_negative_weights(const reference::Problem<Dist>& problem) {
  return std::ranges::any_of(problem.edges, [](const auto& edges) {
    return std::ranges::any_of(edges, [](const auto& edge) { return edge.cost < 0; });
  });
}

template <class Dist>
void expect_distances_and_nearest(const bf::AnyField& field,
                                  const reference::Problem<Dist>& problem,
                                  const reference::Distances<Dist>& distances,
                                  std::int64_t unreached_id) {
  const bf::View distance = field.distance_view();
  ASSERT_EQ(distance.dtype == bf::DType::float64, std::is_floating_point_v<Dist>);
  const Dist unreached = distance.dtype == bf::DType::int32 ? INT32_MAX : bf::kUnreached<Dist>;
  const auto ids = reference::find_nearest_ids(problem, distances);
  for (std::size_t index = 0; index < distances.size(); ++index) {
    ASSERT_EQ(get_element(distance, index), distances[index].value_or(unreached))
        << "at index " << index;
    ASSERT_EQ(field.reached()[index], distances[index].has_value());
  }
  const bf::View nearest = field.nearest_view();
  for (std::size_t index = 0; index < distances.size(); ++index)
    ASSERT_EQ(get_element(nearest, index), ids[index].value_or(unreached_id))
        << "at index " << index;
}

// Asserts that the parents form a forest of tight edges, each tree with one value of `nearest`.
template <class Dist>
void expect_parents(const bf::AnyField& field, const reference::Problem<Dist>& problem,
                    const reference::Distances<Dist>& distances) {
  const auto roots = reference::find_root_ids(problem, distances);
  const auto parents = field.parent();
  const bf::View nearest = field.nearest_view();
  std::vector<std::size_t> first_visitor(distances.size(), SIZE_MAX);
  for (std::size_t index = 0; index < distances.size(); ++index) {
    ASSERT_EQ(parents[index] < 0, !distances[index] || roots[index]) << "at index " << index;
    if (parents[index] < 0) continue;
    const auto parent = static_cast<std::size_t>(parents[index]);
    ASSERT_TRUE(distances[parent] && std::ranges::any_of(problem.edges[parent],
                                                         [&](const auto& edge) {
                                                           return edge.head == index &&
                                                                  *distances[parent] + edge.cost ==
                                                                      *distances[index];
                                                         }))
        << "no tight edge from the parent to index " << index;
    ASSERT_EQ(get_element(nearest, parent), get_element(nearest, index));
    std::int64_t ancestor = parents[index];
    for (; ancestor >= 0 && first_visitor[ancestor] == SIZE_MAX; ancestor = parents[ancestor])
      first_visitor[ancestor] = index;
    ASSERT_TRUE(ancestor < 0 || first_visitor[ancestor] != index)
        << "the ancestors of index " << index << " form a cycle";
  }
}

// `uncached_field` has no parent array yet, so `path` backtracks without it where possible.
void expect_paths(const bf::AnyField& uncached_field, const bf::AnyField& field, bool reverse,
                  Random& random) {
  const bf::Shape& shape = field.shape();
  const auto parents = field.parent();
  for (int iteration = 0; iteration < 4 && !parents.empty(); ++iteration) {
    std::int64_t index = random.generate_integer(0, std::ssize(parents) - 1);
    auto path = uncached_field.path(unravel_index(shape, index));
    ASSERT_EQ(path.has_value(), field.reached()[index]);
    if (!path) continue;
    ASSERT_EQ(path->cost.as<long double>(), get_element(field.distance_view(), index));
    if (!reverse) std::ranges::reverse(path->cells);
    for (const bf::Cell& cell : path->cells) {
      ASSERT_EQ(ravel_index(shape, cell), index);
      const bf::Cell next = parents[index] < 0 ? cell : unravel_index(shape, parents[index]);
      for (std::size_t axis = 0; shape.ndim() > 1 && axis < shape.ndim(); ++axis)
        ASSERT_EQ(
            std::fmod(cell[axis] + get_element(field.flow_view(), index * shape.ndim() + axis) -
                          next[axis],
                      shape[axis]),
            0);
      index = parents[index];
    }
    ASSERT_EQ(index, -1);
  }
}

template <class Dist, class Case>
void expect_field_equals_reference(const bf::AnyField& field, const Case& space,
                                   const SearchCase& search) {
  const auto problem = make_reference_problem<Dist>(space, search);
  const auto distances = has_negative_weights(problem)
                             ? reference::run_bellman_ford(problem).value()
                             : reference::run_dijkstra(problem);
  ASSERT_NO_FATAL_FAILURE(
      expect_distances_and_nearest(field, problem, distances, search.labels ? 0 : -1));
  ASSERT_NO_FATAL_FAILURE(expect_parents(field, problem, distances));
  const auto farthest = std::ranges::max_element(distances);
  ASSERT_EQ(field.farthest().has_value(), farthest != distances.end() && farthest->has_value());
  if (field.farthest()) {
    ASSERT_EQ(ravel_index(space.shape, field.farthest()->first), farthest - distances.begin());
  }
}

void expect_bitwise_equal(std::string_view array_name, const bf::View& actual,
                          const bf::View& expected) {
  ASSERT_EQ(name(actual.dtype), name(expected.dtype)) << array_name;
  ASSERT_EQ(to_string(actual.shape), to_string(expected.shape)) << array_name;
  const std::span actual_bytes = get_bytes(actual);
  const auto mismatch = std::ranges::mismatch(actual_bytes, get_bytes(expected)).in1;
  if (mismatch == actual_bytes.end()) return;
  const std::size_t index =
      (mismatch - actual_bytes.begin()) / (actual_bytes.size() / get_element_count(actual.shape));
  FAIL() << std::format("{} at index {} is {}, expected {}", array_name, index,
                        get_element(actual, index), get_element(expected, index));
}

// Returns whether `method` must be accepted for a space whose edge costs are in `edge_costs`.
bool supports_edge_costs(bf::Method method, const std::set<double>& edge_costs) {
  if (method == bf::Method::bellman_ford || edge_costs.empty()) return true;
  if (*edge_costs.begin() < 0) return false;
  if (method == bf::Method::bfs) return edge_costs.size() == 1;
  return method != bf::Method::zero_one || edge_costs.size() - edge_costs.count(0) <= 1;
}

// The manual: tiles support moves within two cells in 2D or one in 3D, and integers up to 2^53.
bool must_use_tiles(const GridCase& grid, const SearchCase& search, const bf::AnyField& field) {
  const std::int64_t max_radius = grid.shape.ndim() == 2 ? 2 : 1;
  for (const bf::Move& move : grid.listed_moves) {
    if (!grid.hex && std::ranges::any_of(move.offset, [&](std::int64_t delta) {
          return std::abs(delta) > max_radius;
        }))
      return false;
  }
  const bf::DType dtype = field.distance_view().dtype;
  const long double max_path_cost = grid.compute_max_edge_cost() * get_element_count(grid.shape);
  const long double max_start = search.starts.find_max_magnitude();

  if (dtype == bf::DType::int32) return max_path_cost + 2 * max_start < INT32_MAX;
  return dtype == bf::DType::float64 || max_path_cost + max_start < 0x1p53;
}

bool must_use_tiles(const GraphCase& /*graph*/, const SearchCase& /*search*/,
                    const bf::AnyField& /*field*/) {
  return false;
}

void expect_engine_of_method(const bf::AnyField& field, bf::Method requested, bool supports_tiles) {
  using enum bf::Method;
  static const std::map<bf::Method, std::set<std::string_view>> engines_by_method = {
      {bfs, {"grid-bfs", "graph-bfs", "fifo-queue"}},
      {zero_one, {"grid-bfs", "graph-bfs", "two-level-queue"}},
      {buckets, {"bucket-queue"}},
      {dijkstra, {"binary-heap"}},
      {bellman_ford, {"bellman-ford", "fifo-queue"}},
      {tiles, {"packed-tiles", "in-place-tiles"}}};
  const std::vector<bf::EngineRun> runs = field.statistics().runs;
  if (runs.empty()) {
    ASSERT_FALSE(field.farthest()) << "no engine ran, but a vertex is reached";
    return;
  }
  for (const bf::EngineRun& run : runs) {
    ASSERT_EQ(run.status == bf::RunStatus::finished, &run == &runs.back()) << run.engine;
    ASSERT_TRUE(requested == automatic || run.status != bf::RunStatus::over_budget) << run.engine;
  }
  ASSERT_THAT(engines_by_method.at(field.method()), testing::Contains(runs.back().engine));
  if (requested != automatic && (requested != tiles || supports_tiles)) {
    ASSERT_EQ(name(field.method()), name(requested));
  }
}

}  // namespace

void for_each_simd_target(const std::function<void()>& check) {
  static const std::vector<std::string_view> targets = bf::vector_targets();
  for (const std::string_view target : targets) {
    SCOPED_TRACE(target);
    bf::cap_vector_target(target);
    check();
  }
  bf::cap_vector_target(targets.front());
}

void expect_same_field(const bf::AnyField& field, const bf::AnyField& expected) {
  ASSERT_NO_FATAL_FAILURE(
      expect_bitwise_equal("distance", field.distance_view(), expected.distance_view()));
  ASSERT_NO_FATAL_FAILURE(
      expect_bitwise_equal("nearest", field.nearest_view(), expected.nearest_view()));
  expect_bitwise_equal("parent", bf::view(field.parent()), bf::view(expected.parent()));
}

template <class Case>
void expect_matches_reference(const Case& test_case, const SearchCase& search, Random& random,
                              std::set<std::string_view>* engine_names) {
  std::vector<bf::Array> arrays;
  bf::SearchOptions options = search.make_options(arrays, random);
  const auto run_search = [&](const bf::Space& space, bf::Method method) {
    options.method = method;
    bf::AnyField field = bf::search(space, search.sources, options);
    expect_engine_of_method(field, method, must_use_tiles(test_case, search, field));
    for (const bf::EngineRun& run : field.statistics().runs) {
      if (engine_names != nullptr) engine_names->insert(run.engine);
    }
    return field;
  };
  const auto space = test_case.build_space(random);
  const bf::AnyField expected = run_search(space, bf::Method::automatic);
  const bool is_integer = test_case.has_integer_edge_costs() && !search.starts.is_floating_point();
  ASSERT_NO_FATAL_FAILURE(
      is_integer ? expect_field_equals_reference<std::int64_t>(expected, test_case, search)
                 : expect_field_equals_reference<double>(expected, test_case, search));
  expect_paths(run_search(space, bf::Method::automatic), expected, search.reverse, random);

  const std::set<double> edge_costs = test_case.list_possible_edge_costs();
  using enum bf::Method;
  for (const bf::Method method : {bfs, zero_one, buckets, dijkstra, bellman_ford}) {
    SCOPED_TRACE(name(method));
    try {
      expect_same_field(run_search(space, method), expected);
    } catch (const bf::ValueError& error) {
      // The bounds on the edge costs are doubles, which cannot show that such integers are equal.
      if ((method == bfs || method == zero_one) && test_case.has_integer_edge_costs() &&
          test_case.compute_max_edge_cost() >= 0x1p53)
        continue;
      ASSERT_FALSE(supports_edge_costs(method, edge_costs)) << error.what();
    }
  }
  for_each_simd_target([&] {
    expect_same_field(
        run_search(test_case.build_space(random), space.shape().ndim() > 1 ? tiles : automatic),
        expected);
  });
}

template void expect_matches_reference(const GridCase&, const SearchCase&, Random&,
                                       std::set<std::string_view>*);
template void expect_matches_reference(const GraphCase&, const SearchCase&, Random&,
                                       std::set<std::string_view>*);

void for_each_seed(int count, const std::function<void(Random&)>& check) {
  const char* scale = std::getenv("BRUSHFIRE_TEST_SCALE");
  const double seed_count = count * (scale != nullptr ? std::stod(scale) : 1);
  for (int seed = 0; seed < seed_count && !testing::Test::HasFailure(); ++seed) {
    SCOPED_TRACE(std::format("seed {}", seed));
    Random random(seed);
    check(random);
  }
}
