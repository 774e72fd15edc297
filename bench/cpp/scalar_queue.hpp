// The baseline of the options suite: a tuned scalar Dial's algorithm. It uses padded arrays, a
// sentinel distance for walls, a circular array of buckets, and one instantiation per step rule.
// It propagates labels and parents with the distances.
#pragma once

#include <array>
#include <brushfire/brushfire.hpp>
#include <cstddef>
#include <cstdint>
#include <vector>

namespace bench {

/// Cells are identified by their row-major index.
struct ScalarProblem {
  struct Move {
    std::array<int, 3> offset;
    double weight;
    /// How many of the two cells at `corner_offsets` must be passable.
    enum class CornerCheck : std::uint8_t { none, both, either } corner_check = CornerCheck::none;
    std::array<std::array<int, 3>, 2> corner_offsets{};
  };
  struct Link {
    std::size_t from;
    std::size_t to;
    int edge_cost;
  };

  std::array<int, 3> size{};
  std::vector<std::uint8_t> passable;
  std::vector<std::uint8_t> integer_costs;  ///< Empty for unit or floating-point costs.
  std::vector<float> float_costs;
  std::array<std::vector<Move>, 2> moves;  ///< The moves from even rows and from odd rows.
  brushfire::Step step = brushfire::Step::enter;
  bool has_integer_distances = true;
  double min_positive_edge_cost = 1;
  double max_edge_cost = 1;

  bool wraps = false;
  std::vector<Link> links;
  bool reverse = false;
  std::vector<double> before;
  bool computes_nearest = false;
  bool computes_parents = false;
};

/// Returns the search time in seconds. Fills `distances` untimed, with infinity where unreached.
double run_scalar_queue(const ScalarProblem& problem, const std::vector<std::size_t>& sources,
                        std::vector<double>& distances);

}  // namespace bench
