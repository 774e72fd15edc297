// Compares brushfire with the scalar queue on random combinations of options, on one thread.
#include <algorithm>
#include <cmath>
#include <format>
#include <random>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

#include "maps.hpp"
#include "scalar_queue.hpp"
#include "suites.hpp"

namespace bench {
namespace {

namespace bf = brushfire;

/// One random search, as the inputs of both brushfire and the baseline.
class Combination {
 public:
  Combination(int side, unsigned seed) : random_(seed), name_(std::to_string(side)) {
    map_kind_ = choose_option({"open", "dots", "caves", "maze"});
    moves_ = choose_option({"4", "8", "16", "hex", "hex-odd-r", "wizard", "6", "26"});
    costs_ = choose_option({"unit", "0-1", "1-9", "real"});
    step_ =
        moves_ == "wizard" || costs_ == "unit" ? "enter" : choose_option({"enter", "mean", "move"});
    if (moves_ == "hex-odd-r" && step_ == "move") step_ = "enter";
    extra_edges_ = choose_option({"", "", "wrap", "links"});
    search_option_ = choose_option({"", "", "reverse", "before"});
    output_ = choose_option({"", "", "nearest", "parent"});
    source_count_ = random_() % 2 == 0 ? 1 : 16;
    for (const std::string& option :
         {map_kind_, moves_, costs_, step_, extra_edges_, search_option_, output_}) {
      if (!option.empty()) name_ += " " + option;
    }
    name_ += std::format(" x{}", source_count_);
    side_ = side;
  }

  const std::string& get_name() const { return name_; }

  void generate_inputs() {
    generate_map();
    list_moves();
    generate_costs();
    grid_options_.wrap.axes[2] = problem_.wraps = extra_edges_ == "wrap";
    for (std::size_t link = 0; extra_edges_ == "links" && link < 8; ++link) {
      const auto [from, to, edge_cost] = problem_.links.emplace_back(
          ScalarProblem::Link{sample_passable_index(), sample_passable_index(), 1});
      grid_options_.links.push_back({to_cell(from), to_cell(to), edge_cost});
    }
    search_options_.reverse = problem_.reverse = search_option_ == "reverse";
    if (search_option_ == "before") {
      problem_.before.resize(problem_.passable.size());
      for (double& deadline : problem_.before)
        deadline = random_() % 16 == 0 ? 1 + random_() % side_ : 1e9;
      search_options_.before = bf::view(problem_.before, shape_);
    }
    problem_.computes_nearest = output_ == "nearest";
    problem_.computes_parents = output_ == "parent";
  }

  std::vector<double> run_round(std::string& method) {
    std::vector<std::size_t> indices(source_count_);
    std::ranges::generate(indices, [&] { return sample_passable_index(); });
    std::vector<bf::Cell> sources(indices.size());
    std::ranges::transform(indices, sources.begin(),
                           [&](std::size_t index) { return to_cell(index); });
    bf::AnyField field;
    const double brushfire_seconds = measure_seconds([&] {
      field = bf::search(bf::Grid(grid_options_), sources, search_options_);
      if (problem_.computes_nearest) field.nearest_view();
      if (problem_.computes_parents) field.parent();
    });
    method = bf::name(field.method());
    const double baseline_seconds = run_scalar_queue(problem_, indices, expected_);
    for (std::size_t index = 0; index < expected_.size(); index += 1 + index % 5) {
      if (field.distance_at(to_cell(index)).value_or(bf::kUnreached<double>).as<double>() !=
          expected_[index])
        throw std::logic_error(std::format("{}: the distances differ at index {}", name_, index));
    }
    return {brushfire_seconds, baseline_seconds};
  }

 private:
  std::string choose_option(std::initializer_list<const char*> choices) {
    return choices.begin()[random_() % choices.size()];
  }

  bool is_3d() const { return moves_ == "6" || moves_ == "26"; }

  bf::Cell to_cell(std::size_t index) const {
    const auto [planes, rows, columns] = problem_.size;
    const auto flat_index = static_cast<int>(index);
    return is_3d() ? bf::Cell(flat_index / columns / rows, flat_index / columns % rows,
                              flat_index % columns)
                   : bf::Cell(flat_index / columns, flat_index % columns);
  }

  std::size_t sample_passable_index() {
    for (;;) {
      const std::size_t index = random_() % problem_.passable.size();
      if (problem_.passable[index] != 0) return index;
    }
  }

  // A 3D grid has about side_^2 cells, and repeats one 2D map in every plane.
  void generate_map() {
    const int side = is_3d() ? static_cast<int>(std::cbrt(side_ * side_)) : side_;
    const Map2D map = map_kind_ == "caves" ? generate_cave_map(side, random_)
                      : map_kind_ == "maze"
                          ? generate_maze_map(side, 1, random_)
                          : generate_random_map(side, map_kind_ == "open" ? 100 : 75, random_);
    problem_.size = {is_3d() ? side : 1, map.height, map.width};
    for (int plane = 0; plane < problem_.size[0]; ++plane)
      problem_.passable.insert(problem_.passable.end(), map.cells.begin(), map.cells.end());
    problem_.passable[0] = 1;
    shape_ = is_3d() ? bf::Shape{side, map.height, map.width} : bf::Shape{map.height, map.width};
    grid_options_.passable = bf::view(problem_.passable, shape_);
  }

  void list_moves() {
    using CornerCheck = ScalarProblem::Move::CornerCheck;
    grid_options_.moves =
        moves_ == "wizard" ? bf::Moves::cross(0) + bf::Moves::box(2, 1) : bf::parse_moves(moves_);
    if (moves_ == "26") grid_options_.corners = bf::Corners::cut;
    for (const auto& [offset, weight] : bf::Grid(grid_options_).moves()) {
      const auto row = static_cast<int>(offset[is_3d() ? 1 : 0]);
      const auto column = static_cast<int>(offset[is_3d() ? 2 : 1]);
      ScalarProblem::Move move = {{is_3d() ? static_cast<int>(offset[0]) : 0, row, column},
                                  weight.as<double>()};
      if ((moves_ == "8" || moves_ == "16") && row * column != 0) {
        const bool is_knight = std::abs(row * column) == 2;
        move.corner_check = is_knight ? CornerCheck::both : CornerCheck::either;
        move.corner_offsets = {{{0, is_knight ? row / 2 : row, column / 2},
                                {0, is_knight ? row - row / 2 : 0, column - column / 2}}};
      }
      if (moves_ != "hex-odd-r" || row == 0 || column <= 0) problem_.moves[0].push_back(move);
      if (moves_ == "hex-odd-r" && (row == 0 || column >= 0)) problem_.moves[1].push_back(move);
      problem_.has_integer_distances &= weight.is_integer();
      problem_.max_edge_cost = std::max(problem_.max_edge_cost, move.weight);
    }
    // In an offset layout, the negated moves of one row parity are the moves of the other.
    if (moves_ == "hex-odd-r" && search_option_ == "reverse")
      std::swap(problem_.moves[0], problem_.moves[1]);
  }

  void generate_costs() {
    grid_options_.step = problem_.step = bf::parse_step(step_);
    problem_.has_integer_distances &= step_ != "mean" && costs_ != "real";
    if (costs_ == "unit") return;
    bf::Shape shape;
    if (step_ == "move") shape.push_back(static_cast<std::int64_t>(problem_.moves[0].size()));
    for (const std::int64_t extent : shape_) shape.push_back(extent);
    if (costs_ == "real") {
      problem_.float_costs.resize(bf::get_element_count(shape));
      for (float& cost : problem_.float_costs)
        cost = std::uniform_real_distribution<float>(1, 9)(random_);
      grid_options_.cost = bf::view(problem_.float_costs, shape);
    } else {
      problem_.integer_costs.resize(bf::get_element_count(shape));
      for (std::uint8_t& cost : problem_.integer_costs)
        cost = costs_ == "0-1" ? random_() % 4 != 0 : 1 + random_() % 9;
      grid_options_.cost = bf::view(problem_.integer_costs, shape);
    }
    problem_.max_edge_cost *= costs_ == "0-1" ? 1 : 9;
    problem_.min_positive_edge_cost = costs_ == "0-1" && step_ == "mean" ? 0.5 : 1;
  }

  std::mt19937 random_;
  std::string name_, map_kind_, moves_, costs_, step_, extra_edges_, search_option_, output_;
  std::size_t source_count_;
  int side_;
  bf::Shape shape_;
  ScalarProblem problem_;
  bf::GridOptions grid_options_ = {.threads = 1};
  bf::SearchOptions search_options_ = {.threads = 1};
  std::vector<double> expected_;
};

}  // namespace

void run_options_suite(const Settings& settings) {
  std::mt19937 random(settings.seed);
  for (const auto& [side, count] : {std::pair{32, 100}, {500, 300}, {1600, 40}}) {
    Settings scaled_settings = settings;
    scaled_settings.seconds *= side / 5000.0;
    Table table(std::format("Options, side {}", side), {{"scalar queue", 0, 1 / 1.25}},
                scaled_settings);
    for (int i = 0; i < count; ++i) {
      Combination combination(side, random());
      if (!table.matches_filter(combination.get_name())) continue;
      combination.generate_inputs();
      std::string method;
      table.measure_case(
          combination.get_name(), [&] { return combination.run_round(method); }, method);
    }
    table.print_summary();
  }
}

}  // namespace bench
