// The arguments of the kernels. The host and the device compile the same definitions, and every
// pointer in them is a device address.
#pragma once

#include <cstddef>
#include <cstdint>

#include "base/point.hpp"
#include "grid/grid_view.hpp"

namespace brushfire::detail::cuda {

inline constexpr int kMaxDeviceMoveCount = 26;
inline constexpr unsigned kInactiveKey = ~0U;

constexpr int get_tile_side(int axis_count) { return axis_count == 2 ? 32 : 8; }
/// One warp per sweep direction.
constexpr int get_tile_thread_count(int axis_count) { return 64 * axis_count; }

/// Round r reads the elements r % 3, writes the elements (r + 1) % 3, and resets the others.
struct RoundCounters {
  unsigned list_sizes[3];
  unsigned min_keys[3];
  unsigned max_pass_counts[3];
  unsigned round_count;          ///< The rounds that had an active tile.
  unsigned critical_pass_count;  ///< The sum, over the rounds, of the most passes of one visit.
  unsigned visit_count;
  unsigned reached_count;
};

/// The active tiles. Round r reads half r % 2 of `lists` and `keys`, and fills the other half.
struct Worklist {
  Point grid_size;
  Point tile_counts;
  unsigned tile_count;
  unsigned* lists;
  /// The bits of a non-negative float: the minimum candidate value in the tile, minus `min_start`.
  unsigned* keys;
  unsigned* reached_counts;  ///< Per tile.
  RoundCounters* counters;
};

/// The bits of a distance of any type.
union DistanceBits {
  std::int64_t integer;
  double real;

  template <class Dist>
  constexpr Dist as() const {
    if constexpr (Dist{1} / 2 == 0) {
      return static_cast<Dist>(integer);
    } else {
      return real;
    }
  }
};

struct RelaxParameters {
  Worklist worklist;
  unsigned round;
  /// While there are more active tiles than blocks, those with a key above the minimum plus `delta`
  /// are deferred to a later round.
  float delta;
  void* values;  ///< Distances or ranks.
  /// Bit k of a cell is set if the search may enter it by move k. Null if it always may.
  const void* edge_masks;
  const void* costs;
  const double* row_weights;
  DistanceBits weights[kMaxDeviceMoveCount];
  DistanceBits min_start;
  DistanceBits limit;
};

struct SeedParameters {
  Worklist worklist;
  std::size_t source_count;
  const std::uint32_t* vertices;
  const DistanceBits* starts;
  std::size_t start_stride;  ///< 0 if all sources share one start.
  DistanceBits min_start;
  DistanceBits limit;
  void* distances;
  // Only for roots.
  const std::int32_t* source_ranks;  ///< Null if a source's rank is its position.
  std::uint32_t* ranks;
  void* edge_masks;
};

template <class Cost>
struct MarkParameters {
  GridView<Cost> grid;
  int move_count;
  bool reverse;
  const void* distances;  ///< Null to mark the open edges, and otherwise the tight ones.
  void* edge_masks;
};

struct StridedArray {
  const void* data;
  Point strides;  ///< In elements.
};

/// Costs are compared as unsigned bits, which orders non-negative floating-point values too.
struct InputStatistics {
  unsigned long long min_cost;
  unsigned long long min_positive_cost;
  unsigned long long max_cost;
  unsigned long long min_passable;  ///< Over the non-zero values.
  unsigned long long max_passable;
  unsigned wall_count;
  unsigned unlabeled_count;  ///< The open cells with the region label 0.
  unsigned is_invalid;
  unsigned has_wide_region;
};

struct LoadParameters {
  Point grid_size;
  StridedArray passable;
  StridedArray cost;
  StridedArray regions;
  void* costs;
  std::uint32_t* region_ids;
  InputStatistics* statistics;
};

/// For the kernels that compute output[i] from input[i], or from table[input[i]].
struct MapParameters {
  std::size_t count = 0;
  const void* input = nullptr;
  void* output = nullptr;
  const void* table = nullptr;
  std::uint64_t constant = 0;
  unsigned* has_failed = nullptr;
};

}  // namespace brushfire::detail::cuda
