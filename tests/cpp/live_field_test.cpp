// Compares a LiveField with a new search after each random edit.
#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <utility>
#include <vector>

#include "checks.hpp"

namespace {

// Applies each edit both to a LiveField and to its own copy of the arrays and sources.
class ReferenceModel {
 public:
  ReferenceModel(GridCase grid, SearchCase search, bf::Method method, Random& random)
      : random_(random), grid_(std::move(grid)), search_(std::move(search)), method_(method) {
    search_.sources.resize(std::min<std::size_t>(search_.sources.size(), 12));
    for (ArrayData* values : {&search_.labels, &search_.starts}) {
      if (*values) values->values.resize(values->shape[0] = std::ssize(search_.sources));
    }
    for (int source_id = 0; source_id < std::ssize(search_.sources); ++source_id)
      source_ids_.push_back(source_id);
  }

  // Returns `search_function(grid, sources, options)`.
  template <class Search>
  auto run_search(Search&& search_function) {
    std::vector<bf::Array> arrays;
    bf::SearchOptions options = search_.make_options(arrays, random_);
    options.method = method_;
    return search_function(grid_.build_space(random_), search_.sources, options);
  }

  void apply_random_edit(bf::LiveField& live) {
    const std::int64_t kind = random_.generate_integer(0, 9);
    const bf::Cell cell =
        !search_.sources.empty() && random_.generate_bool(0.15)
            ? random_.choose(search_.sources)
            : unravel_index(grid_.shape, random_.generate_integer(0, get_cell_count() - 1));
    if (kind < 4) return set_passable(live, cell);
    if (kind < 8) return set_cost(live, cell);
    kind == 8 || source_ids_.empty() ? add_source(live, cell) : remove_source(live);
  }

  void expect_equals_new_search(const bf::LiveField& live) {
    const bf::AnyField expected =
        run_search([](const auto&... arguments) { return bf::search(arguments...); });
    ASSERT_EQ(live.distance_view().dtype, expected.distance_view().dtype);
    const bool checks_all_outputs = random_.generate_bool(0.7);
    for (std::int64_t index = 0; index < get_cell_count(); ++index) {
      ASSERT_EQ(get_element(live.distance_view(), index),
                get_element(expected.distance_view(), index))
          << "at index " << index;
      if (!checks_all_outputs) continue;
      const long double nearest = get_element(expected.nearest_view(), index);
      ASSERT_EQ(get_element(live.nearest_view(), index),
                search_.labels || nearest < 0 ? nearest : source_ids_[nearest])
          << "at index " << index;
    }
    if (!checks_all_outputs) return;
    const bf::Cell cell =
        unravel_index(grid_.shape, random_.generate_integer(0, get_cell_count() - 1));
    ASSERT_EQ(live.next(cell), expected.next(cell));
    ASSERT_TRUE(std::ranges::equal(live.parent(), expected.parent()));
    for (std::size_t index = 0; index < get_element_count(expected.flow_view().shape); ++index)
      ASSERT_EQ(get_element(live.flow_view(), index), get_element(expected.flow_view(), index));
  }

 private:
  std::int64_t get_cell_count() const {
    return static_cast<std::int64_t>(get_element_count(grid_.shape));
  }

  void set_passable(bf::LiveField& live, const bf::Cell& cell) {
    if (!grid_.passable)
      grid_.passable = {std::vector<long double>(get_cell_count(), 1), bf::DType::boolean,
                        grid_.shape};
    for (long double& value : grid_.passable.values) value = value != 0 ? 1 : 0;
    long double& value = grid_.passable.values[ravel_index(grid_.shape, cell)];
    value = 1 - value;
    live.set_passable(cell, value != 0);
  }

  void set_cost(bf::LiveField& live, const bf::Cell& cell) {
    ArrayData& cost = grid_.cost;
    if (!cost)
      cost = {std::vector<long double>(get_cell_count(), 1), bf::DType::int64, grid_.shape};
    const auto value = cost.is_floating_point()
                           ? random_.choose<double>({0, 0, 1, 1, 2.5, 300, INFINITY})
                           : random_.choose<double>({0, 0, 0, 1, 1, 1, 1, 2, 7, 300, 1 << 30, 0.5});
    if (!cost.is_floating_point())
      cost.dtype = value == 0.5 ? bf::DType::float64 : bf::DType::int64;
    for (std::size_t index = ravel_index(grid_.shape, cell); index < cost.values.size();
         index += get_cell_count())
      cost.values[index] = value;
    live.set_cost(cell, value);
  }

  void add_source(bf::LiveField& live, const bf::Cell& cell) {
    const std::array label = {random_.generate_integer(-3, 3)};
    const std::int64_t start = search_.starts ? random_.generate_integer(0, 9) : 0;
    search_.sources.push_back(cell);
    if (search_.labels)
      search_.labels.values.insert(search_.labels.values.begin() + search_.labels.shape[0]++,
                                   label[0]);
    if (search_.starts)
      search_.starts.values.insert(search_.starts.values.begin() + search_.starts.shape[0]++,
                                   start);
    source_ids_.push_back(
        live.add_sources(cell, start, search_.labels ? bf::view(label) : bf::View{}));
  }

  void remove_source(bf::LiveField& live) {
    const std::int64_t source_index = random_.generate_integer(0, std::ssize(source_ids_) - 1);
    live.remove_sources_by_number({&source_ids_[source_index], 1});
    source_ids_.erase(source_ids_.begin() + source_index);
    search_.sources.erase(search_.sources.begin() + source_index);
    for (ArrayData* values : {&search_.labels, &search_.starts}) {
      if (!*values) continue;
      values->values.erase(values->values.begin() + source_index);
      --values->shape[0];
    }
  }

  Random& random_;
  GridCase grid_;
  SearchCase search_;
  bf::Method method_;
  std::vector<std::int32_t> source_ids_;
};

// Before each edit, the field is replaced by its restored state with `restore_probability`.
void expect_edits_equal_new_searches(const GridCase& grid, const SearchCase& search, Random& random,
                                     double restore_probability = 0) {
  // Method::dijkstra has a large repair budget, so repair handles most edits on small grids.
  const bf::Method method =
      random.generate_bool(0.8) ? bf::Method::dijkstra : bf::Method::automatic;
  ReferenceModel model(grid, search, method, random);
  bf::LiveField live =
      model.run_search([](const auto&... arguments) { return bf::LiveField(arguments...); });
  for (int iteration = 0; iteration < 20 && !testing::Test::HasFailure(); ++iteration) {
    SCOPED_TRACE(iteration);
    if (random.generate_bool(restore_probability)) {
      bf::LiveField restored = bf::restore_live_field(bf::export_state(live));
      expect_same_field(restored, live);
      expect_same_field(bf::restore_field(live.get_space(), bf::export_state(live.snapshot())),
                        live);
      live = std::move(restored);
    }
    const bf::AnyField snapshot = random.generate_bool(0.2) ? live.snapshot() : bf::AnyField();
    model.apply_random_edit(live);
    model.expect_equals_new_search(live);
  }
}

TEST(LiveFields, EqualNewSearchAfterEachEdit) {
  for_each_seed(600, [](Random& random) {
    const GridCase grid = generate_small_grid(random);
    expect_edits_equal_new_searches(grid, generate_search(grid.shape, random), random);
  });
}

TEST(LiveFields, EqualNewSearchWithRegions) {
  for_each_seed(40, [](Random& random) {
    const GridCase grid = generate_region_grid(random);
    expect_edits_equal_new_searches(grid, generate_search(grid.shape, random), random);
  });
}

TEST(LiveFields, EqualNewSearchWithExtremeStarts) {
  for_each_seed(300, [](Random& random) {
    const GridCase grid = generate_small_grid(random);
    // An edit may raise a cost to 2^30, and a move has a weight of at most 3.
    const long double max_path_cost =
        std::max(grid.compute_max_edge_cost(), 0x3p30L) * get_element_count(grid.shape);
    expect_edits_equal_new_searches(
        grid, generate_extreme_search(grid.shape, max_path_cost, random), random);
  });
}

TEST(LiveFields, EqualNewSearchAfterRestoringTheirState) {
  for_each_seed(300, [](Random& random) {
    const GridCase grid = generate_small_grid(random);
    expect_edits_equal_new_searches(grid, generate_search(grid.shape, random), random, 0.2);
  });
}

TEST(LiveFields, PreserveSnapshotsAndRollBackFailedEdits) {
  bf::LiveField live(bf::Grid({.passable = bf::make_all_true_view({1, 4})}), {0, 0},
                     {.dtype = bf::DType::uint8});
  const bf::AnyField snapshot = live.snapshot();
  live.set_cost({0, 1}, 5);
  EXPECT_THROW(live.set_cost({0, 2}, 255), std::overflow_error);
  EXPECT_THROW(live.set_cost({0, 2}, 0.5), std::invalid_argument);
  EXPECT_THROW(live.set_cost({0, 2}, -1), std::invalid_argument);
  EXPECT_THROW(live.add_sources({0, 9}), std::invalid_argument);
  live.set_cost({0, 3}, 2);
  EXPECT_EQ(live.distance_at({0, 3})->as<int>(), 8);
  EXPECT_EQ(snapshot.path({0, 3})->cost.as<int>(), 3);
}

}  // namespace
