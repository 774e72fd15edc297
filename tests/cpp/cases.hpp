// Randomly generated test cases. Each converts to a library space and to an adjacency list for the
// reference implementation.
#pragma once

#include <brushfire/brushfire.hpp>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <random>
#include <set>
#include <span>
#include <vector>

#include "reference.hpp"

namespace bf = brushfire;

class Random {
 public:
  explicit Random(std::uint64_t seed) : engine_(seed) {}

  std::int64_t generate_integer(std::int64_t low, std::int64_t high) {
    return low + static_cast<std::int64_t>(engine_() % static_cast<std::uint64_t>(high - low + 1));
  }
  double generate_double(double low, double high) {
    return low + (high - low) * static_cast<double>(engine_() >> 11) * 0x1p-53;
  }
  bool generate_bool(double probability) { return generate_double(0, 1) < probability; }
  template <class T>
  T choose(const std::vector<T>& choices) {
    return choices[generate_integer(0, std::ssize(choices) - 1)];
  }

 private:
  std::mt19937_64 engine_;
};

/// Row-major `values`, which the library receives as `dtype`. A long double represents every int64
/// and double exactly.
struct ArrayData {
  std::vector<long double> values;
  bf::DType dtype = bf::DType::boolean;
  bf::Shape shape{};

  explicit operator bool() const { return shape.ndim() > 0; }
  bool is_floating_point() const {
    return dtype == bf::DType::float32 || dtype == bf::DType::float64;
  }
  /// Returns the largest absolute value of a finite element, and at least 1.
  long double find_max_magnitude() const;
};

/// Copies `data` into an array whose axes are randomly permuted, reversed and strided.
bf::Array make_random_layout(const ArrayData& data, Random& random);
/// Returns the element at the flat `index` of the row-major `array`.
long double get_element(const bf::View& array, std::size_t index);
/// Returns the memory of the row-major `array`.
std::span<const std::byte> get_bytes(const bf::View& array);

enum class CostKind : std::uint8_t { unit, zero_one, small, large, huge, floating, extreme };

struct GridCase {
  bf::Shape shape;
  ArrayData passable{};
  ArrayData cost{};
  int move_count = 4;  ///< 0 selects `listed_moves`.
  std::vector<bf::Move> listed_moves{};
  bf::Step step = bf::Step::enter;
  bf::Spacing spacing{};
  bf::Corners corners = bf::Corners::cut;

  std::optional<bf::Hex> hex{};  ///< Overrides `move_count` and `listed_moves`.
  bf::Wrap wrap{};
  std::vector<bf::Link> links{};
  ArrayData regions{};

  /// Returns `cell` modulo the extent of each periodic axis.
  bf::Cell wrap_cell(bf::Cell cell) const;
  bool is_passable(const bf::Cell& cell) const;
  /// Returns whether `cell` is passable and in the same non-zero region as `tail`.
  bool is_open_from(const bf::Cell& tail, const bf::Cell& cell) const;
  bool has_integer_edge_costs() const;
  /// Sets the step rule. Step::move replaces the costs with one layer per move.
  void set_step(bf::Step rule, CostKind costs, Random& random);
  /// Returns an upper bound on the edge costs, if they are integers.
  long double compute_max_edge_cost() const;
  /// `arrays` receives the arrays that the options refer to.
  bf::GridOptions make_options(std::vector<bf::Array>& arrays, Random& random) const;
  bf::Grid build_space(Random& random) const;
  template <class Dist>
  reference::AdjacencyList<Dist> list_edges() const;
  /// Returns the edge costs that the move weights, cell costs and links can produce, wherever the
  /// walls are. The library selects and validates methods by bounds on these.
  std::set<double> list_possible_edge_costs() const;
};

struct GraphCase {
  bf::Shape shape;
  ArrayData tails{};
  ArrayData heads{};
  ArrayData weights{};
  bool directed = true;

  static bool is_passable(const bf::Cell& /*node*/) { return true; }
  long double compute_max_edge_cost() const { return weights.find_max_magnitude(); }
  bool has_integer_edge_costs() const { return !weights.is_floating_point(); }
  bf::Graph build_space(Random& random) const;
  template <class Dist>
  reference::AdjacencyList<Dist> list_edges() const {
    reference::AdjacencyList<Dist> adjacency(shape[0]);
    for (std::size_t edge = 0; edge < tails.values.size(); ++edge) {
      const auto tail = static_cast<std::size_t>(tails.values[edge]);
      const auto head = static_cast<std::size_t>(heads.values[edge]);
      const long double weight = weights ? weights.values[edge] : 1;
      if (!std::isfinite(weight)) continue;
      adjacency[tail].push_back({head, static_cast<Dist>(weight)});
      if (!directed) adjacency[head].push_back({tail, static_cast<Dist>(weight)});
    }
    return adjacency;
  }
  /// Returns the costs of the edges.
  std::set<double> list_possible_edge_costs() const;
};

struct SearchCase {
  std::vector<bf::Cell> sources{};
  ArrayData labels{};
  ArrayData starts{};
  std::optional<bf::Number> limit{};
  bool reverse = false;
  ArrayData before{};

  /// Returns options that skip sources on walls. `arrays` receives the arrays that they refer to.
  bf::SearchOptions make_options(std::vector<bf::Array>& arrays, Random& random) const;
};

/// Generates a grid with axis-aligned moves, and walls or costs in blocks, stripes or noise.
GridCase generate_grid(const bf::Shape& shape, CostKind costs, Random& random);
/// Randomizes the moves, step rule, spacing and corner rule of `grid`.
void randomize_move_options(GridCase& grid, CostKind costs, Random& random);
/// Randomizes the periodic axes and the links of `grid`.
void randomize_extra_edges(GridCase& grid, Random& random);
/// Gives `grid` region labels in blocks with noise, some of them 0.
void randomize_regions(GridCase& grid, Random& random);
/// Generates a 2D or 3D grid of at most 2,500 cells with any combination of options.
GridCase generate_small_grid(Random& random);
/// Generates a 2D or 3D grid of several tiles with `regions`. `move_count` is 4, 8, 16, 6 or 26.
GridCase generate_region_grid(int move_count, CostKind costs, Random& random);
/// Also randomizes `move_count`, `costs`, the step rule and the corner rule.
GridCase generate_region_grid(Random& random);
/// Returns a grid with a single corridor of about side^2 / 2 cells, which starts at (0, 0).
GridCase make_serpentine_grid(std::int64_t side);
/// Generates a `before` array in which some deadlines are infinite.
ArrayData generate_deadlines(const bf::Shape& shape, Random& random);
/// Generates a sparse or dense graph with self-loops, parallel edges and high-degree nodes.
GraphCase generate_graph(CostKind costs, Random& random);
/// Adds `potential[head] - potential[tail]` to each non-negative weight. Weights may become
/// negative, but the weight of every cycle is unchanged.
GraphCase generate_potential_graph(Random& random);
SearchCase generate_search(const bf::Shape& shape, Random& random);
/// Generates a search whose starts, limit and deadlines are near the limits of the distance types.
/// No start overflows if `max_path_cost` is added to it.
SearchCase generate_extreme_search(const bf::Shape& shape, long double max_path_cost,
                                   Random& random);
