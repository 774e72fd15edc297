// Behavior specific to the C++ interface. The Python tests cover the errors that both share.
#include <gmock/gmock.h>

#include <algorithm>
#include <array>
#include <format>
#include <string>
#include <thread>
#include <vector>

#include "checks.hpp"

namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::ThrowsMessage;

const std::vector<std::uint8_t> kPassable = {1, 1, 1, 1, 0, 1};

bf::Grid make_2x3_grid() { return bf::Grid({.passable = bf::view(kPassable, {2, 3})}); }

TEST(Field, HasRequestedDistanceType) {
  EXPECT_THAT(bf::search<std::uint8_t>(make_2x3_grid(), {1, 0}).distance(),
              ElementsAre(1, 2, 3, 0, 255, 4));
  EXPECT_THAT(bf::search<float>(make_2x3_grid(), {1, 0}).distance(),
              ElementsAre(1, 2, 3, 0, INFINITY, 4));
  const auto field = bf::search<double>(make_2x3_grid(), {{1, 0}, {1, 2}});
  EXPECT_EQ(field.distance({0, 1}), 2);
  EXPECT_EQ(field.nearest({0, 2}), 1);
  EXPECT_EQ(field.next({0, 2}), bf::Cell(1, 2));
  EXPECT_EQ(field.path({0, 1})->cells, (std::vector<bf::Cell>{{1, 0}, {0, 0}, {0, 1}}));
  EXPECT_THROW(field.nearest<std::int64_t>(), bf::TypeError);
  EXPECT_THAT([&] { field.distance({2, 0}); },
              testing::Throws<bf::ValueError>(testing::AllOf(
                  has_error_code(bf::ErrorCode::out_of_bounds), has_error_cell(bf::Cell(2, 0)))));
}

TEST(Field, IsEmptyAfterAFailedSearch) {
  bf::Workspace workspace;
  bf::Field<int> field;
  EXPECT_THROW(field.distance(), std::logic_error);
  bf::search(make_2x3_grid(), {0, 0}, {}, field, workspace);
  EXPECT_THROW(bf::search(make_2x3_grid(), {1, 1}, {}, field, workspace), std::invalid_argument);
  EXPECT_THROW(field.distance(), std::logic_error);
}

TEST(Field, ReusedFieldEqualsNewField) {
  bf::Workspace workspace;
  bf::Field<double> field;
  for_each_seed(60, [&](Random& random) {
    const auto costs =
        random.choose<CostKind>({CostKind::unit, CostKind::zero_one, CostKind::floating});
    GridCase grid_case = generate_grid(
        {random.generate_integer(1, 70), random.generate_integer(1, 70)}, costs, random);
    if (random.generate_bool(0.5)) randomize_move_options(grid_case, costs, random);
    const bf::Grid grid = grid_case.build_space(random);
    const std::vector<bf::Cell> sources = generate_search(grid_case.shape, random).sources;
    bf::search(grid, sources, {.on_wall = bf::OnWall::skip}, field, workspace);
    expect_same_field(field, bf::search<double>(grid, sources, {.on_wall = bf::OnWall::skip}));
  });
}

TEST(Grid, AssignPreservesEarlierFieldsAndCopies) {
  bf::Grid grid = make_2x3_grid();
  const bf::Grid copy = grid;
  const auto field = bf::search<int>(grid, {1, 0});
  const std::vector<int> all_ones(6, 1);
  for (int iteration = 0; iteration < 3; ++iteration)
    grid.assign({.passable = bf::view(all_ones, {2, 3})});
  EXPECT_EQ(bf::search<int>(grid, {1, 0}).distance({1, 2}), 2);
  EXPECT_EQ(field.path({1, 2})->cells.size(), 5);
  EXPECT_FALSE(copy.passable({1, 1}));
}

TEST(Grid, FailedAssignPreservesContents) {
  bf::Grid grid = make_2x3_grid();
  const std::vector<int> negative_costs(4, -1);
  EXPECT_THROW(grid.assign({.cost = bf::view(negative_costs, {2, 2})}), std::invalid_argument);
  EXPECT_EQ(bf::search<int>(grid, {1, 0}).distance({1, 2}), 4);
}

TEST(View, RejectsSizeMismatch) {
  EXPECT_THAT(
      [] { bf::view(kPassable, {2, 2}); },
      ThrowsMessage<std::invalid_argument>(testing::AllOf(HasSubstr("6"), HasSubstr("(2, 2)"))));
}

TEST(ConcurrentCalls, CanShareGridAndField) {
  Random random(3);
  GridCase grid_case = generate_grid({90, 90}, CostKind::small, random);
  grid_case.passable = {};
  const bf::Grid grid = grid_case.build_space(random);
  const auto run_search = [&] {
    return bf::search(grid, {{0, 0}, {80, 9}}, {.on_wall = bf::OnWall::skip});
  };
  const bf::AnyField shared_field = run_search();
  std::array<std::jthread, 4> threads;
  for (auto& thread : threads)
    thread = std::jthread([&] { expect_same_field(run_search(), shared_field); });
}

// All start distances are in one bucket, in ascending order. Without the heap fallback, each
// source would relax the vertices of all later sources, in O(kLength^2) total time.
TEST(BucketQueue, FallsBackToHeapAfterRepeatedRelaxations) {
  constexpr std::int64_t kLength = 200'000;
  std::vector<double> costs(kLength, 0);
  std::vector<double> starts(kLength);
  std::vector<std::int64_t> tails(kLength);
  std::vector<std::int64_t> heads(kLength);
  for (std::int64_t index = 0; index < kLength; ++index) {
    starts[index] = static_cast<double>(index) / (2 * kLength);
    tails[index] = index;
    heads[index] = (index + 1) % kLength;
  }
  costs.back() = 1;
  const std::vector<std::uint8_t> all_ones(kLength, 1);
  const auto expect_zero_distances = [&](const bf::Space& space, const bf::Shape& shape) {
    const auto field = bf::search<double>(
        space, bf::Sources::mask(bf::view(all_ones.data(), bf::DType::boolean, shape)),
        {.start = bf::view(starts, shape), .method = bf::Method::buckets});

    EXPECT_EQ(std::ranges::count(field.distance().first(kLength - 1), 0), kLength - 1);
    const std::vector<bf::EngineRun> runs = field.statistics().runs;
    ASSERT_EQ(runs.size(), 1);
    EXPECT_EQ(runs[0].engine, "bucket-queue");
    EXPECT_TRUE(runs[0].converted_to_heap);
    EXPECT_LT(runs[0].vertex_count, 20 * kLength);
  };
  expect_zero_distances(bf::Grid({.cost = bf::view(costs, {1, kLength})}), {1, kLength});
  expect_zero_distances(
      bf::Graph({.tails = bf::view(tails), .heads = bf::view(heads), .weights = bf::view(costs)}),
      {kLength});
}

TEST(SimdTargets, CanBeCapped) {
  std::vector<std::string_view> selected_targets;
  for_each_simd_target([&] { selected_targets.push_back(bf::vector_target()); });
  EXPECT_EQ(selected_targets, bf::vector_targets());
  EXPECT_THROW(bf::cap_vector_target("MMX"), std::invalid_argument);
}

TEST(Sources, CopyBracedListsInOptions) {
  const bf::Grid grid({.passable = bf::make_all_true_view({1, 12})});
  const bf::EscapeOptions escape_options = {.hazards = {{0, 0}, {0, 1}},
                                            .exits = {{0, 2}, {0, 11}}};
  const bf::TableOptions table_options = {
      .targets = {{0, 9}, {0, 8}, {0, 7}, {0, 6}, {0, 5}, {0, 4}, {0, 3}, {0, 2}, {0, 1}}};
  const bf::DepartureOptions departure_options = {.hazards = std::vector<bf::Cell>{{0, 0}, {0, 1}}};
  EXPECT_EQ(bf::escape(grid, {0, 5}, escape_options)->cells.back(), bf::Cell(0, 11));
  const bf::Array distances = bf::tables(grid, {0, 0}, table_options);
  for (std::size_t column = 0; column < 9; ++column)
    EXPECT_EQ(get_element(distances.view, column), 9 - column);
  EXPECT_EQ(bf::last_departure(grid, {0, 11}, {}, departure_options).time({0, 5}), 4);
}

TEST(Sources, AcceptAnyNumberOfNodesInBraces) {
  const std::vector tails = {4};
  const std::vector heads = {10};
  const bf::Graph graph({bf::view(tails), bf::view(heads)});
  EXPECT_THAT(bf::search(graph, {0, 1, 2, 3}).get_source_indices(), ElementsAre(0, 1, 2, 3));
  EXPECT_EQ(bf::search(graph, {0, 1, 2, 3, 4}).nearest(10), 4);
  EXPECT_EQ(bf::search(graph, {9, 8, 7, 6, 5, 3, 2, 1, 0, 4}).nearest(10), 9);
}

TEST(Sources, AreRequiredForStart) {
  const std::vector<double> starts(6, 1);
  const auto throws_for_start = testing::Throws<bf::ValueError>(testing::AllOf(
      has_error_code(bf::ErrorCode::incompatible_arguments), has_error_argument("start")));
  const bf::SearchOptions options = {.start = bf::view(starts, {2, 3})};
  EXPECT_THAT([&] { bf::search(make_2x3_grid(), bf::Sources(), options); }, throws_for_start);
  EXPECT_THAT([&] { bf::search(make_2x3_grid(), bf::Sources(), {.start = 5}); }, throws_for_start);
  EXPECT_THAT([&] { bf::LiveField(make_2x3_grid(), bf::Sources(), options); }, throws_for_start);
  EXPECT_FALSE(bf::search(make_2x3_grid(), std::vector<bf::Cell>(), options).farthest());
}

TEST(Graph, MayHaveNoNodes) {
  const std::vector<int> endpoints;
  const bf::Graph graph({bf::view(endpoints), bf::view(endpoints)});
  EXPECT_EQ(graph.nodes(), 0);
  EXPECT_EQ(graph.edges(), 0);
  EXPECT_TRUE(bf::search(graph, endpoints).parent().empty());
  EXPECT_EQ(bf::restore_graph(bf::export_state(graph).options).nodes(), 0);
}

class FlagFormatter : public bf::MessageFormatter {
 public:
  std::string format_argument(const bf::Argument& argument) const override {
    return "--" + argument.name;
  }
  std::string format_option(const bf::Option& option) const override {
    return std::format("--{} {}", option.name, option.value);
  }
  std::string format_cell(const bf::Cell& cell) const override {
    return std::format("{},{}", cell[0], cell[1]);
  }
};

TEST(MessageFormatter, FormatsEachPartAndPreservesLiteralText) {
  bf::ErrorInfo info = {bf::ErrorCode::malformed_file,
                        "{} {} {} {} {}",
                        {std::string("band=1/{}"), bf::Option{"format", "edges"},
                         bf::Argument("cost"), bf::Cell(3, 4), bf::Option{"band", "2"}}};
  EXPECT_EQ(bf::MessageFormatter().format_message(info),
            "band=1/{} format='edges' cost (3, 4) band=2");
  info.file = "a{}.txt";
  EXPECT_THAT(bf::FormatError(info).what(), testing::StartsWith("a{}.txt: band"));
  info.line = 7;
  EXPECT_EQ(FlagFormatter().format_message(info),
            "a{}.txt:7: band=1/{} --format edges --cost 3,4 --band 2");
}

TEST(ErrorInfo, ReturnsFirstArgumentOrElseFirstOption) {
  bf::ErrorInfo info = {bf::ErrorCode::invalid_value, ""};
  EXPECT_EQ(info.get_argument(), "");
  EXPECT_FALSE(info.get_cell());
  info.parts.emplace_back(bf::Option{"method", "bfs"});
  EXPECT_EQ(info.get_argument(), "method");
  info.parts.insert(info.parts.end(),
                    {bf::Argument("cost"), bf::Cell(1, 2), bf::Argument("limit"), bf::Cell(3, 4)});
  EXPECT_EQ(info.get_argument(), "cost");
  EXPECT_EQ(info.get_cell(), bf::Cell(1, 2));
  EXPECT_EQ(name(bf::ErrorCode::invalid_value), "invalid_value");
  EXPECT_EQ(name(bf::ErrorCode::unavailable), "unavailable");
}

TEST(ErrorInfo, LetsAFormatterRewriteTheSuggestedOption) {
  try {
    bf::search(make_2x3_grid(), {1, 1});
    FAIL() << "a source on a wall was accepted";
  } catch (const bf::Error& error) {
    EXPECT_EQ(error.get_info().code, bf::ErrorCode::on_wall);
    EXPECT_EQ(error.get_info().get_cell(), bf::Cell(1, 1));
    const std::string message = FlagFormatter().format_message(error.get_info());
    EXPECT_THAT(message, testing::StartsWith("--sources: 1,1 "));
    EXPECT_THAT(message, HasSubstr("--on_wall skip"));
  }
}

}  // namespace
