// The inputs of a distance search, already validated.
#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include "engine/tight_edge_test.hpp"
#include "graph/graph_data.hpp"
#include "grid/grid_data.hpp"

namespace brushfire::detail {

/// The sources of a search. None is on a wall.
struct SourceSet {
  std::vector<VertexIndex> vertices;
  /// One start distance per source, or a single one for all.
  std::vector<Number> starts;
  /// The tie-break key of each source: its input position, or the order of its label. Empty if
  /// that equals its position in `vertices`.
  std::vector<std::int32_t> ranks;
  Number min_start;
  Number max_start;
  std::int32_t max_rank = 0;

  std::size_t size() const { return vertices.size(); }
  bool has_uniform_start() const { return starts.size() == 1; }
  bool has_integer_valued_starts() const;
  Number get_start(std::size_t source_index) const {
    return starts[has_uniform_start() ? 0 : source_index];
  }
  std::int32_t get_rank(std::size_t source_index) const {
    return ranks.empty() ? static_cast<std::int32_t>(source_index) : ranks[source_index];
  }
};

/// Bounds every value that a search computes: any distance, and any distance plus one edge cost.
/// An engine that narrows its values checks with this range that they fit.
struct ValueRange {
  double max_magnitude = 0;
  double max_offset = 0;  ///< From min(min_start, 0).

  bool is_exact_in_double() const { return max_magnitude < kMaxExactInteger; }
  bool fits_int32() const { return std::max(max_magnitude, max_offset) < INT32_MAX; }
  /// Returns whether a search in int64 or double needs no overflow check.
  bool cannot_overflow() const { return max_magnitude < 0x1p61; }
};

ValueRange compute_value_range(const SpaceData& space, const SourceSet& source_set);

/// A row-major array of distances.
struct DistanceArray {
  void* data = nullptr;
  DType dtype = DType::int32;

  template <class Dist>
  Dist* as() const {
    return static_cast<Dist*>(data);
  }
  double read_as_double(std::size_t vertex) const {
    if (dtype == DType::int32) return as<std::int32_t>()[vertex];
    return dtype == DType::int64 ? static_cast<double>(as<std::int64_t>()[vertex])
                                 : as<double>()[vertex];
  }
};

/// The largest distance of a reached vertex.
template <class Dist>
inline constexpr Dist kMaxDistance =
    std::numeric_limits<Dist>::max() - (std::is_integral_v<Dist> ? 1 : 0);

/// Holds any distance plus any edge cost without wrapping.
template <class Dist>
using Sum =
    std::conditional_t<std::is_same_v<Dist, std::int32_t>, std::int64_t,
                       std::conditional_t<std::is_same_v<Dist, std::int64_t>, __int128_t, double>>;

/// Optional per-vertex bounds on the distance.
struct VertexBounds {
  /// Of the distance type. A vertex accepts only distances strictly below its upper bound.
  const void* upper_bounds = nullptr;
  /// A smaller distance is raised to the lower bound. Requires float64 distances.
  const double* lower_bounds = nullptr;

  explicit operator bool() const { return upper_bounds != nullptr || lower_bounds != nullptr; }
};

struct DistanceProblem {
  const SpaceData& space;
  const SourceSet& source_set;
  bool reverse;  ///< Follow every edge from its head to its tail.
  DType dtype;   ///< The type to compute in: int32, int64 or float64.
  /// The largest distance to keep, as a value of `dtype`: min_start <= limit < kUnreached.
  Number limit;
  ValueRange range;
  VertexBounds bounds{};
  /// The output already holds the distances for a subset of the sources, or for higher starts.
  bool is_warm_start = false;
};

/// A DistanceProblem on a grid.
struct GridProblem : DistanceProblem {
  explicit GridProblem(const DistanceProblem& problem)
      : DistanceProblem(problem), grid(problem.space.get_grid()) {}

  const GridData& grid;
};

/// A DistanceProblem on a graph.
struct GraphProblem : DistanceProblem {
  explicit GraphProblem(const DistanceProblem& problem)
      : DistanceProblem(problem), graph(problem.space.get_graph()) {}

  const GraphData& graph;
};

/// Applies the limit and the vertex bounds of a problem to a candidate distance.
template <class Dist>
class DistanceFilter {
 public:
  explicit DistanceFilter(const DistanceProblem& problem)
      : limit_(problem.limit.as<Dist>()),
        upper_bounds_(static_cast<const Dist*>(problem.bounds.upper_bounds)),
        lower_bounds_(problem.bounds.lower_bounds) {}

  Sum<Dist> clamp_to_lower_bound(std::size_t vertex, Sum<Dist> distance) const {
    return detail::clamp_to_lower_bound(lower_bounds_, vertex, distance);
  }
  bool accepts(std::size_t vertex, Sum<Dist> distance) const {
    return (distance <= limit_) & (upper_bounds_ == nullptr || distance < upper_bounds_[vertex]);
  }

 private:
  Dist limit_;
  const Dist* upper_bounds_;
  const double* lower_bounds_;
};

/// Returns how many elements before and after an array a branchless relaxation or a vector load
/// may read: the largest index offset of a move, rounded up to a multiple of 64.
std::size_t compute_padding(const GridData& grid);

}  // namespace brushfire::detail
