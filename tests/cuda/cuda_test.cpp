// The GPU engine, on the emulated driver, whose device addresses are host addresses.
#include <gmock/gmock.h>

#include <cstring>
#include <string_view>
#include <vector>

#include "checks.hpp"

namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Throws;
using testing::ThrowsMessage;

bool has_finished_on_device(const std::vector<bf::EngineRun>& runs) {
  return runs.size() == 1 && runs[0].engine == "cuda-tiles" &&
         runs[0].status == bf::RunStatus::finished;
}

void expect_same_array(const bf::Array& actual, const bf::View& expected) {
  ASSERT_EQ(actual.view.dtype, expected.dtype);
  EXPECT_TRUE(std::ranges::equal(get_bytes(actual.view), get_bytes(expected)));
}

// Every specialization of a kernel is compiled, so the cases cover the options pairwise at most.
struct DeviceCase {
  const char* name;
  int move_count;
  CostKind costs;
  bf::Step step;
  bf::Corners corners;
  bool has_regions;
};

GridCase generate_device_grid(const DeviceCase& options, Random& random) {
  GridCase grid = generate_region_grid(options.move_count, options.costs, random);
  if (!options.has_regions && (grid.passable || grid.cost)) grid.regions = {};
  // A device rejects 64-bit labels beyond int32.
  for (long double& label : grid.regions.values) label = std::fmod(std::abs(label), 100);
  if (grid.regions) grid.regions.dtype = bf::DType::int32;
  grid.wrap = {};
  grid.links.clear();
  grid.step = options.step;
  grid.corners = options.corners;
  return grid;
}

class CudaSearch : public testing::TestWithParam<DeviceCase> {};

TEST_P(CudaSearch, MatchesReferenceWithHostAndDeviceArrays) {
  int device_run_count = 0;
  for_each_seed(3, [&](Random& random) {
    const GridCase grid_case = generate_device_grid(GetParam(), random);
    SearchCase search_case = generate_search(grid_case.shape, random);
    search_case.before = {};
    expect_matches_reference(grid_case, search_case, random);

    std::vector<bf::Array> arrays;
    bf::GridOptions grid_options = grid_case.make_options(arrays, random);
    std::vector<bf::Array> search_arrays;
    const bf::SearchOptions options = search_case.make_options(search_arrays, random);
    const bf::AnyField expected = bf::search(bf::Grid(grid_options), search_case.sources, options);
    grid_options.device = bf::Device::cuda;
    const bf::AnyField host_field =
        bf::search(bf::Grid(grid_options), search_case.sources, options);
    expect_same_field(host_field, expected);

    const bf::CudaField field =
        bf::search(bf::CudaGrid(grid_options), search_case.sources, options);
    expect_same_array(field.copy_distance(), expected.distance_view());
    expect_same_array(field.copy_nearest(), expected.nearest_view());
    expect_same_array(field.copy_reached(), bf::view(expected.reached(), expected.shape()));
    expect_same_field(field.copy_to_host(), expected);
    if (expected.statistics().runs.empty()) return;
    EXPECT_TRUE(has_finished_on_device(host_field.statistics().runs));
    EXPECT_TRUE(has_finished_on_device(field.statistics().runs));
    ++device_run_count;
  });
  EXPECT_GT(device_run_count, 0);
}

using enum bf::Step;
using enum bf::Corners;
INSTANTIATE_TEST_SUITE_P(
    Rules, CudaSearch,
    testing::Values(DeviceCase{"Unit4", 4, CostKind::unit, enter, sealed, false},
                    DeviceCase{"ZeroOne4", 4, CostKind::zero_one, enter, sealed, true},
                    DeviceCase{"Float8", 8, CostKind::floating, mean, sealed, false},
                    DeviceCase{"Regions8", 8, CostKind::small, enter, clear, true},
                    DeviceCase{"Knights16", 16, CostKind::floating, mean, clear, false},
                    DeviceCase{"Integer6", 6, CostKind::large, enter, sealed, false},
                    DeviceCase{"Float26", 26, CostKind::floating, mean, cut, true}),
    [](const auto& test) { return test.param.name; });

bf::GridOptions make_open_options(const bf::Shape& shape) {
  return {.passable = bf::make_all_true_view(shape), .device = bf::Device::cuda};
}

TEST(CudaEngine, MatchesTheCpuOnHexGridsAndPerRowSpacing) {
  const auto expect_same_as_cpu = [](bf::GridOptions options) {
    const std::vector<bf::Cell> sources = {{0, 0}, {69, 31}, {32, 64}};
    const bf::CudaField field = bf::search(bf::CudaGrid(options), sources, {.reverse = true});
    options.device = bf::Device::cpu;
    const bf::AnyField expected = bf::search(bf::Grid(options), sources, {.reverse = true});
    expect_same_array(field.copy_distance(), expected.distance_view());
    expect_same_array(field.copy_nearest(), expected.nearest_view());
    EXPECT_TRUE(has_finished_on_device(field.statistics().runs));
    EXPECT_TRUE(has_finished_on_device(field.statistics().nearest_runs));
  };
  bf::GridOptions options = make_open_options({70, 70});
  options.moves = bf::Moves::hex(bf::Hex::odd_r);
  expect_same_as_cpu(options);
  options.moves = {};
  options.spacing.axes = {1.5};
  for (int row = 0; row < 70; ++row) options.spacing.column_widths.push_back(0.3 + row / 50.0);
  expect_same_as_cpu(options);
}

TEST(CudaEngine, HandsAMazeOverToTheCpu) {
  Random random(1);
  std::vector<bf::Array> arrays;
  bf::GridOptions options = make_serpentine_grid(401).make_options(arrays, random);
  const bf::AnyField expected = bf::search(bf::Grid(options), {{0, 0}, {2, 2}});
  options.device = bf::Device::cuda;
  const bf::AnyField host_field = bf::search(bf::Grid(options), {{0, 0}, {2, 2}});
  const bf::CudaField field = bf::search(bf::CudaGrid(options), {{0, 0}, {2, 2}});
  for (const auto& runs : {host_field.statistics().runs, field.statistics().runs}) {
    EXPECT_EQ(runs.front().engine, "cuda-tiles");
    EXPECT_EQ(runs.front().status, bf::RunStatus::over_budget);
    EXPECT_EQ(runs.back().engine, "grid-bfs");
  }
  expect_same_field(host_field, expected);
  expect_same_array(field.copy_distance(), expected.distance_view());
  expect_same_array(field.copy_nearest(), expected.nearest_view());
}

TEST(CudaEngine, TransfersArraysLargerThanAPinnedBuffer) {
  const bf::AnyField field =
      bf::search(bf::Grid(make_open_options({1100, 1000})), {0, 0}, {.threads = 2});
  EXPECT_TRUE(has_finished_on_device(field.statistics().runs));
  const auto* distances = static_cast<const std::int32_t*>(field.distance_view().data);
  for (int i = 0; i < 1100 * 1000; ++i) ASSERT_EQ(distances[i], i / 1000 + i % 1000);
}

TEST(CudaEngine, ConvertsDistancesOrReportsOverflow) {
  const bf::CudaGrid grid(make_open_options({2, 300}));
  const bf::SearchOptions options = {.limit = 200, .dtype = bf::DType::uint8};
  expect_same_array(bf::search(grid, {0, 0}, options).copy_distance(),
                    bf::search(grid.copy_to_host(), {0, 0}, options).distance_view());
  EXPECT_THROW(bf::search(grid, {0, 0}, {.dtype = bf::DType::uint8}), bf::OverflowError);
}

TEST(CudaEngine, IsCancelledByProgress) {
  const bf::CudaGrid grid(make_open_options({1500, 1500}));
  EXPECT_THROW(bf::search(grid, {0, 0}, {.progress = [](double) { return false; }}), bf::Cancelled);
}

TEST(CudaErrors, NameTheCellOfAnInvalidCostOrSource) {
  std::vector<float> costs = {1, 1, 1, -2, INFINITY, 1};
  const bf::GridOptions options = {.cost = bf::view(costs, {2, 3})};
  EXPECT_THAT(
      [&] { const bf::CudaGrid grid(options); },
      Throws<bf::ValueError>(AllOf(has_error_argument("cost"), has_error_cell(bf::Cell{1, 0}))));
  costs[3] = 2;
  EXPECT_THAT([&] { bf::search(bf::CudaGrid(options), {1, 1}); },
              Throws<bf::ValueError>(has_error_cell(bf::Cell{1, 1})));
}

TEST(CudaErrors, RequireCornersOnAThinNetwork) {
  std::vector<std::uint8_t> diagonal(20 * 20);
  for (int i = 0; i < 20; ++i) diagonal[21 * i] = 1;
  const bf::GridOptions options = {.passable = bf::view(diagonal, {20, 20}),
                                   .moves = bf::Moves::eight()};
  EXPECT_THAT([&] { const bf::CudaGrid grid(options); },
              ThrowsMessage<bf::ValueError>(HasSubstr("corners")));
}

TEST(CudaErrors, NameAnUnsupportedOption) {
  const auto expect_rejected = [](std::string_view argument, auto set_option) {
    bf::GridOptions options = make_open_options({9, 9});
    set_option(options);
    EXPECT_THAT([&] { const bf::Grid grid(options); },
                Throws<bf::ValueError>(has_error_argument(argument)));
    EXPECT_THAT([&] { const bf::CudaGrid grid(options); },
                Throws<bf::ValueError>(has_error_argument(argument)));
  };
  expect_rejected("wrap", [](bf::GridOptions& options) { options.wrap = true; });
  expect_rejected("links", [](bf::GridOptions& options) { options.links = {{{0, 0}, {5, 5}}}; });
  expect_rejected("step", [](bf::GridOptions& options) { options.step = bf::Step::move; });
  expect_rejected("moves",
                  [](bf::GridOptions& options) { options.moves = bf::Moves::box(3, 1, 2); });

  const bf::Grid grid(make_open_options({9, 9}));
  const std::vector<int> deadlines(81, 5);
  EXPECT_THAT([&] { bf::search(grid, {0, 0}, {.before = bf::view(deadlines, {9, 9})}); },
              Throws<bf::ValueError>(has_error_argument("before")));
  EXPECT_THAT([&] { bf::search(grid, {0, 0}, {.method = bf::Method::dijkstra}); },
              Throws<bf::ValueError>(has_error_argument("method")));
}

TEST(CudaErrors, ReportAFullOrMissingDevice) {
  EXPECT_THAT([] { const bf::CudaGrid grid(make_open_options({9000, 9000})); },
              ThrowsMessage<bf::TooLarge>(HasSubstr("device memory")));
  EXPECT_THAT([] { const bf::CudaGrid grid(make_open_options({9, 9}), {.device_index = 3}); },
              ThrowsMessage<bf::UnavailableError>(HasSubstr("device 3")));
}

}  // namespace
