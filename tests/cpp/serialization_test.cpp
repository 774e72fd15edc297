// Round trips through export_state and restore_*. live_field_test.cpp covers edited live fields.
#include <gmock/gmock.h>

#include <algorithm>
#include <functional>
#include <memory>
#include <string_view>
#include <vector>

#include "checks.hpp"

namespace {

bf::Grid copy_by_state(const bf::Grid& grid) { return bf::Grid(bf::export_state(grid).options); }

bf::Graph copy_by_state(const bf::Graph& graph) {
  return bf::restore_graph(bf::export_state(graph).options);
}

void expect_restored_field_equals(const bf::Space& restored_space, const bf::AnyField& field,
                                  Random& random) {
  const bf::AnyField restored = bf::restore_field(restored_space, bf::export_state(field));
  ASSERT_NO_FATAL_FAILURE(expect_same_field(restored, field));
  EXPECT_EQ(restored.method(), field.method());
  EXPECT_EQ(restored.is_departure(), field.is_departure());
  EXPECT_EQ(restored.has_labels(), field.has_labels());
  EXPECT_TRUE(std::ranges::equal(restored.get_source_indices(), field.get_source_indices()));
  const bf::Cell cell = unravel_index(
      field.shape(), random.generate_integer(0, get_element_count(field.shape()) - 1));
  const auto path = restored.path(cell);
  const auto expected_path = field.path(cell);
  ASSERT_EQ(path.has_value(), expected_path.has_value());
  if (!path) return;
  EXPECT_EQ(path->cells, expected_path->cells);
  EXPECT_EQ(to_string(path->cost), to_string(expected_path->cost));
}

template <class Space>
void expect_round_trip(const Space& space, const SearchCase& search, Random& random) {
  const Space restored_space = copy_by_state(copy_by_state(space));
  std::vector<bf::Array> arrays;
  bf::SearchOptions options = search.make_options(arrays, random);
  if (random.generate_bool(0.2)) options.dtype = bf::DType::float64;
  const bf::AnyField field = bf::search(space, search.sources, options);
  ASSERT_NO_FATAL_FAILURE(
      expect_same_field(bf::search(restored_space, search.sources, options), field));
  expect_restored_field_equals(restored_space, field, random);
}

template <class Case>
void expect_departure_round_trip(const Case& test_case, Random& random) {
  const auto space = test_case.build_space(random);
  std::vector<bf::Cell> exits = generate_search(test_case.shape, random).sources;
  std::erase_if(exits, [&](const bf::Cell& cell) { return !test_case.is_passable(cell); });
  const bf::Array before = make_random_layout(generate_deadlines(test_case.shape, random), random);
  expect_restored_field_equals(copy_by_state(space), bf::last_departure(space, exits, before.view),
                               random);
}

TEST(Serialization, PreservesGridsAndTheirFields) {
  for_each_seed(1000, [](Random& random) {
    const GridCase grid = generate_small_grid(random);
    expect_round_trip(grid.build_space(random), generate_search(grid.shape, random), random);
  });
}

TEST(Serialization, PreservesGraphsAndTheirFields) {
  for_each_seed(1000, [](Random& random) {
    const auto costs = random.generate_bool(0.3)
                           ? CostKind::zero_one
                           : static_cast<CostKind>(random.generate_integer(0, 6));
    const GraphCase graph_case = generate_graph(costs, random);
    const bf::Graph graph = graph_case.build_space(random);
    EXPECT_EQ(copy_by_state(graph).edges(), graph.edges());
    EXPECT_EQ(copy_by_state(graph).directed(), graph.directed());
    expect_round_trip(graph, generate_search(graph.shape(), random), random);
  });
}

TEST(Serialization, PreservesNegativeWeights) {
  for_each_seed(100, [](Random& random) {
    const bf::Graph graph = generate_potential_graph(random).build_space(random);
    expect_round_trip(graph, {.sources = generate_search(graph.shape(), random).sources}, random);
  });
}

TEST(Serialization, PreservesDepartures) {
  for_each_seed(200, [](Random& random) {
    expect_departure_round_trip(generate_small_grid(random), random);
    expect_departure_round_trip(generate_graph(CostKind::small, random), random);
  });
}

// A live field restores the costs under the walls when `set_passable` opens them.
TEST(Serialization, PreservesCostsUnderWalls) {
  const std::vector passable = {1, 0, 1};
  const std::vector costs = {1, 7, 2};
  const bf::Grid grid({.passable = bf::view(passable, {1, 3}),
                       .cost = bf::view(costs, {1, 3}),
                       .metadata = {.length_unit = "m"}});
  bf::LiveField live(copy_by_state(grid), {0, 0});
  live.set_passable({0, 1}, true);
  EXPECT_EQ(live.distance_at({0, 2})->as<int>(), 9);
  EXPECT_EQ(copy_by_state(grid).get_metadata().length_unit, "m");
}

template <class T>
bf::Array make_array(const std::vector<T>& values, const bf::Shape& shape) {
  const auto owner = std::make_shared<std::vector<T>>(values);
  return {owner, bf::view(*owner, shape)};
}

class MalformedState : public testing::Test {
 protected:
  const std::vector<int> passable_ = {1, 1, 1, 1, 0, 1};
  const bf::Grid grid_{{.passable = bf::view(passable_, {2, 3})}};
  const bf::LiveField live_{grid_, {{0, 0}, {1, 2}}};

  void expect_field_rejected(std::string_view description,
                             const std::function<void(bf::FieldState&)>& corrupt) const {
    bf::FieldState state = bf::export_state(static_cast<const bf::AnyField&>(live_));
    corrupt(state);
    EXPECT_THROW(bf::restore_field(grid_, state), bf::Error) << description;
  }

  void expect_live_field_rejected(std::string_view description,
                                  const std::function<void(bf::LiveFieldState&)>& corrupt) const {
    bf::LiveFieldState state = bf::export_state(live_);
    corrupt(state);
    EXPECT_THROW(bf::restore_live_field(state), bf::Error) << description;
  }
};

TEST_F(MalformedState, OfSourcesIsRejected) {
  const auto expect_rejected = [&](std::string_view description,
                                   bf::Array bf::SourceState::* member, const bf::Array& value) {
    expect_field_rejected(description, [&](auto& state) { state.sources.*member = value; });
    expect_live_field_rejected(description, [&](auto& state) { state.sources.*member = value; });
  };
  using State = bf::SourceState;
  expect_rejected("index out of bounds", &State::indices, make_array<std::uint32_t>({0, 6}, {2}));
  expect_rejected("int64 indices", &State::indices, make_array<std::int64_t>({0, 5}, {2}));
  expect_rejected("missing indices", &State::indices, {});
  expect_rejected("too few starts", &State::starts, make_array<std::int64_t>({0}, {1}));
  expect_rejected("NaN start", &State::starts, make_array<double>({0, NAN}, {2}));
  expect_rejected("too many ids", &State::ids, make_array<int>({0, 1, 2}, {3}));
  expect_rejected("float64 ids", &State::ids, make_array<double>({0, 1}, {2}));
}

TEST_F(MalformedState, OfFieldIsRejected) {
  const std::vector<double> zeros(6);
  expect_field_rejected("shape", [&](auto& state) { state.distances = make_array(zeros, {3, 2}); });
  expect_field_rejected("missing distances", [](auto& state) { state.distances = {}; });
  expect_field_rejected("uint8 distances",
                        [](auto& state) { state.distances.view.dtype = bf::DType::uint8; });
  expect_field_rejected("bool output", [](auto& state) { state.dtype = bf::DType::boolean; });
  expect_field_rejected("departure with integer distances",
                        [&](auto& state) { state.lower_bounds = make_array(zeros, {2, 3}); });
  expect_field_rejected("negative id",
                        [](auto& state) { state.sources.ids = make_array<int>({0, -1}, {2}); });
  expect_field_rejected("source on a wall", [](auto& state) {
    state.sources.indices = make_array<std::uint32_t>({0, 4}, {2});
  });
}

TEST_F(MalformedState, WithStartsThatDoNotFitTheDistanceTypeIsRejected) {
  expect_field_rejected("float64 starts with int32 distances", [](auto& state) {
    state.sources.starts = make_array<double>({0, 1e300}, {2});
  });
  expect_field_rejected("int64 starts with int32 distances", [](auto& state) {
    state.sources.starts = make_array<std::int64_t>({0, INT64_MIN}, {2});
  });
}

TEST_F(MalformedState, OfLiveFieldIsRejected) {
  expect_live_field_rejected("descending numbers",
                             [](auto& state) { state.numbers = make_array<int>({1, 0}, {2}); });
  expect_live_field_rejected("too few numbers",
                             [](auto& state) { state.numbers = make_array<int>({0}, {1}); });
  expect_live_field_rejected("next_number in use", [](auto& state) { state.next_number = 1; });
  expect_live_field_rejected("missing grid", [](auto& state) { state.grid = {}; });
}

TEST_F(MalformedState, OfGraphIsRejected) {
  const auto restore = [](const std::vector<int>& offsets, const std::vector<int>& heads) {
    return bf::restore_graph({.heads = bf::view(heads), .offsets = bf::view(offsets)});
  };
  EXPECT_EQ(restore({0, 1, 2}, {1, 0}).edges(), 2);
  EXPECT_THROW(restore({0, 2, 1, 2}, {1, 0}), bf::ValueError);
  EXPECT_THROW(restore({0, 1, 3}, {1, 0}), bf::ValueError);
  EXPECT_THROW(restore({0, 1, 2}, {1, 2}), bf::ValueError);
  EXPECT_THROW(restore({0, 1, 2}, {1, -1}), bf::ValueError);
  EXPECT_THROW(restore({}, {}), bf::ValueError);
  EXPECT_THROW(bf::restore_graph({}), bf::ValueError);
}

TEST(Serialization, RejectsEmptyFields) {
  EXPECT_THROW(bf::export_state(bf::AnyField()), bf::StateError);
}

}  // namespace
