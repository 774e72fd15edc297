// One round of the block fast iterative method (Jeong and Whitaker, 2008), ordered as in
// delta-stepping. A thread block copies an active tile and its halo to shared memory, sweeps it
// with one warp per direction until a pass changes nothing, stores it, and activates each neighbor
// that has a cell to improve. The search ends when a round activates no tile.
//
// Invariant: every finite value is the cost of a path from a source, summed in path order, so the
// fixed point equals Dijkstra's bit for bit. Warps race on shared memory, and a store may overwrite
// a lower value, but any store causes another pass. Only a tile's own block writes its cells, so a
// halo that another block is updating is at worst too high, which activates a tile needlessly.
//
// Work: O(moves) per cell and pass. The host bounds the number of passes with a WorkBudget.
#pragma once

#include "cuda/kernels/intrinsics.hpp"
#include "cuda/kernels/parameters.hpp"
#include "engine/tight_edge_test.hpp"
#include "grid/grid_view.hpp"

namespace brushfire::detail::cuda {

/// Appends `tile` to the list of round `round`, or lowers its key there.
inline void activate_tile(const Worklist& worklist, unsigned round, unsigned tile, unsigned key) {
  const unsigned half = round % 2 * worklist.tile_count;
  RoundCounters& counters = *worklist.counters;
  atomic_min(&counters.min_keys[round % 3], key);
  if (atomic_min(&worklist.keys[half + tile], key) == kInactiveKey)
    worklist.lists[half + atomic_add(&counters.list_sizes[round % 3], 1)] = tile;
}

/// Requires distance >= min_start.
template <class Dist>
unsigned compute_key(Dist distance, Dist min_start) {
  return cast_bits<unsigned>(
      static_cast<float>(static_cast<double>(distance) - static_cast<double>(min_start)));
}

/// A move of the stencil. The offsets of a knight's crossed cells are relative to its tail.
struct DeviceMove {
  int index;
  int offset[3];  ///< In the direction of the search.
  bool is_knight;
  int crossed[2][3];
};

/// The layout of a tile with its halo in shared memory. Odd strides avoid bank conflicts.
template <int kAxisCount, int kRadius>
struct TileLayout {
  static constexpr int kSide = get_tile_side(kAxisCount);
  static constexpr int kPaddedSide = kSide + 2 * kRadius;
  static constexpr int kPlaneRadius = kAxisCount == 3 ? kRadius : 0;
  static constexpr int kPlaneCount = kAxisCount == 3 ? kPaddedSide : 1;
  static constexpr int kRowStride = kPaddedSide + 1;
  static constexpr int kPlaneStride = kRowStride * kPaddedSide + 1;
  static constexpr int kSize = kPlaneCount * kPlaneStride;

  static constexpr int get_stride(int axis) {
    return axis == 2 ? 1 : axis == 1 ? kRowStride : kPlaneStride;
  }
  static constexpr int get_delta(int plane, int row, int column) {
    return plane * kPlaneStride + row * kRowStride + column;
  }
  /// Coordinates are relative to the first cell of the tile, and negative in the halo.
  static constexpr int get_index(int plane, int row, int column) {
    return get_delta(plane + kPlaneRadius, row + kRadius, column + kRadius);
  }
};

/// Lowers distances. An edge costs what `kRule` gives on the tile's costs.
template <class Dist, class Cost, CostRule kRule, bool kReverse, bool kHasRowWeights>
struct DistancePolicy {
  using Value = Dist;
  static constexpr Value kInfinity = kNoDistance<Dist>;
  static constexpr bool kHasCosts = true;

  /// The edge mask closes a wall, so its cost is 0 here, which keeps integer sums in range.
  static Value load_cost(const RelaxParameters& parameters, std::size_t vertex) {
    const Cost cost = static_cast<const Cost*>(parameters.costs)[vertex];
    return cost != kWall<Cost> ? static_cast<Value>(cost) : 0;
  }
  static unsigned get_key(const RelaxParameters& parameters, Value value) {
    return compute_key(value, parameters.min_start.as<Value>());
  }
  static bool accepts(const RelaxParameters& parameters, Value value) {
    return value <= parameters.limit.as<Value>();
  }

  /// Returns the candidate for the cell whose cost is at `cost`, and whose grid row is `row`.
  template <class Layout, DeviceMove kMove>
  static Value compute_candidate(const RelaxParameters& parameters, Value neighbor_value,
                                 const Value* cost, int row) {
    constexpr int kDelta = Layout::get_delta(kMove.offset[0], kMove.offset[1], kMove.offset[2]);
    constexpr int kFirstCrossed = Layout::get_delta(0, kMove.crossed[0][1], kMove.crossed[0][2]);
    constexpr int kSecondCrossed = Layout::get_delta(0, kMove.crossed[1][1], kMove.crossed[1][2]);
    constexpr int kIndex = kMove.index;
    constexpr int kRowOffset = kMove.offset[1];
    constexpr bool kIsKnight = kMove.is_knight;
    const Operands operands = {kReverse ? cost : cost - kDelta,
                               kReverse ? cost - kDelta : cost,
                               {kFirstCrossed, kSecondCrossed}};
    Value weight = parameters.weights[kIndex].template as<Value>();
    if constexpr (kHasRowWeights) {
      const std::int64_t row_count = parameters.worklist.grid_size.row;
      const int tail_row = kReverse ? row : row - kRowOffset;
      weight = parameters.row_weights[kIndex * row_count +
                                      (tail_row >= 0 && tail_row < row_count ? tail_row : 0)];
    }
    const Value edge_cost = scalar_rules::dispatch_rule(kRule, kIsKnight, [&]<class Rule>(Rule) {
      return Rule::sum_costs(operands) * (weight / Rule::kWeightDivisor);
    });
    constexpr bool kIsInteger = Value{1} / 2 == 0;
    return kIsInteger && neighbor_value == kInfinity ? kInfinity : neighbor_value + edge_cost;
  }

 private:
  struct Operands {
    const Value* tail;
    const Value* head;
    int crossed_deltas[2];

    Value load_tail() const { return *tail; }
    Value load_head() const { return *head; }
    Value load_crossed(int i) const { return tail[crossed_deltas[i]]; }
    Value load_move_cost() const { return 0; }  ///< The host rejects CostRule::per_move.
  };
};

/// Lowers source ranks along the edges of the mask, which are the tight ones.
struct RankPolicy {
  using Value = std::uint32_t;
  static constexpr Value kInfinity = ~0U;
  static constexpr bool kHasCosts = false;

  static unsigned get_key(const RelaxParameters& /*parameters*/, Value /*value*/) { return 0; }
  static bool accepts(const RelaxParameters& /*parameters*/, Value /*value*/) { return true; }
  template <class Layout, DeviceMove kMove>
  static Value compute_candidate(const RelaxParameters& /*parameters*/, Value neighbor_value,
                                 const Value* /*cost*/, int /*row*/) {
    return neighbor_value;
  }
};

template <class Policy, class Mask, int kAxisCount, int kRadius, DeviceMove... kMoves>
class RelaxTiles {
 public:
  using Parameters = RelaxParameters;

  static void run(const Parameters& parameters) {
    BRUSHFIRE_SHARED Tile tile;
    const Worklist& worklist = parameters.worklist;
    RoundCounters& counters = *worklist.counters;
    const unsigned round = parameters.round;
    const unsigned list_size = counters.list_sizes[round % 3];
    const bool is_leader = get_thread_index() == 0;
    if (is_leader && get_block_index() == 0) {
      counters.round_count += list_size > 0 ? 1 : 0;
      counters.critical_pass_count += counters.max_pass_counts[round % 3];
      counters.list_sizes[(round + 2) % 3] = counters.max_pass_counts[(round + 2) % 3] = 0;
      counters.min_keys[(round + 2) % 3] = kInactiveKey;
    }
    const unsigned max_key =
        list_size > get_block_count()
            ? cast_bits<unsigned>(cast_bits<float>(counters.min_keys[round % 3]) + parameters.delta)
            : kInactiveKey;
    const unsigned half = round % 2 * worklist.tile_count;
    for (unsigned entry = get_block_index(); entry < list_size; entry += get_block_count()) {
      const unsigned tile_index = worklist.lists[half + entry];
      const unsigned key = worklist.keys[half + tile_index];
      synchronize_block();
      if (is_leader) worklist.keys[half + tile_index] = kInactiveKey;
      if (key <= max_key) {
        RelaxTiles(parameters, tile, tile_index).visit_tile();
      } else if (is_leader) {
        activate_tile(worklist, round + 1, tile_index, key);
      }
    }
  }

 private:
  using Value = Policy::Value;
  using Layout = TileLayout<kAxisCount, kRadius>;
  static constexpr int kSide = Layout::kSide;
  static constexpr int kThreadCount = kActiveThreadCount<get_tile_thread_count(kAxisCount)>;
  static constexpr int kFaceSize = kAxisCount == 3 ? kSide * kSide : kSide;
  static constexpr int kNeighborCount = 27;

  struct Tile {
    Value values[Layout::kSize];
    Value costs[Policy::kHasCosts ? Layout::kSize : 1];
    Mask edge_masks[Layout::kSize];  ///< 0 outside the grid.
    unsigned neighbor_keys[kNeighborCount];
    unsigned reached_count;
  };

  RelaxTiles(const Parameters& parameters, Tile& tile, unsigned tile_index)
      : parameters_(parameters), tile_(tile), tile_index_(tile_index) {
    const auto column_count = static_cast<unsigned>(parameters.worklist.tile_counts.column);
    const auto row_count = static_cast<unsigned>(parameters.worklist.tile_counts.row);
    first_column_ = static_cast<int>(tile_index % column_count) * kSide;
    first_row_ = static_cast<int>(tile_index / column_count % row_count) * kSide;
    first_plane_ = static_cast<int>(tile_index / column_count / row_count) * kSide;
  }

  void visit_tile() const {
    load_tile();
    synchronize_block();
    unsigned pass_count = 1;
    while (synchronize_block_any(sweep_all_directions())) ++pass_count;
    if (pass_count > 1) store_tile();
    find_neighbor_keys();
    synchronize_block();

    const Worklist& worklist = parameters_.worklist;
    for (int i = get_thread_index(); i < kNeighborCount; i += kThreadCount) {
      if (tile_.neighbor_keys[i] == kInactiveKey) continue;
      const auto delta =
          ((i / 9 - 1) * worklist.tile_counts.row + i / 3 % 3 - 1) * worklist.tile_counts.column +
          i % 3 - 1;
      activate_tile(worklist, parameters_.round + 1, static_cast<unsigned>(tile_index_ + delta),
                    tile_.neighbor_keys[i]);
    }
    if (get_thread_index() != kThreadCount - 1) return;
    RoundCounters& counters = *worklist.counters;
    atomic_add(&counters.visit_count, 1);
    atomic_store_max(&counters.max_pass_counts[(parameters_.round + 1) % 3], pass_count);
    if (pass_count == 1) return;
    atomic_add(&counters.reached_count, tile_.reached_count - worklist.reached_counts[tile_index_]);
    worklist.reached_counts[tile_index_] = tile_.reached_count;
  }

  // Calls visit(plane, row, column) for this thread's share of the tile and `kMargin` cells around
  // it.
  template <int kMargin, class Visit>
  static void for_each_cell(Visit visit) {
    constexpr int kWidth = kSide + 2 * kMargin;
    constexpr int kCount = kWidth * kWidth * (kAxisCount == 3 ? kWidth : 1);
    BRUSHFIRE_UNROLL
    for (int first = 0; first < kCount; first += kThreadCount) {
      const int i = first + get_thread_index();
      if (i < kCount)
        visit(kAxisCount == 3 ? i / (kWidth * kWidth) - kMargin : 0, i / kWidth % kWidth - kMargin,
              i % kWidth - kMargin);
    }
  }

  // Returns the flat index of a cell, or -1 outside the grid.
  std::int64_t find_vertex(int plane, int row, int column) const {
    const Point& size = parameters_.worklist.grid_size;
    const auto is_within = [](int value, std::int64_t end) {
      return static_cast<unsigned>(value) < static_cast<unsigned>(end);
    };
    plane += first_plane_;
    row += first_row_;
    column += first_column_;
    const bool is_inside =
        is_within(plane, size.plane) & is_within(row, size.row) & is_within(column, size.column);
    return is_inside ? (plane * size.row + row) * size.column + column : -1;
  }

  void load_tile() const {
    const auto* values = static_cast<const Value*>(parameters_.values);
    const auto* edge_masks = static_cast<const Mask*>(parameters_.edge_masks);
    for_each_cell<kRadius>([&](int plane, int row, int column) {
      const int index = Layout::get_index(plane, row, column);
      const std::int64_t vertex = find_vertex(plane, row, column);
      tile_.values[index] = vertex >= 0 ? values[vertex] : Policy::kInfinity;
      tile_.edge_masks[index] = vertex < 0              ? 0
                                : edge_masks != nullptr ? edge_masks[vertex]
                                                        : static_cast<Mask>(~0U);
      if constexpr (Policy::kHasCosts)
        tile_.costs[index] = vertex >= 0 ? Policy::load_cost(parameters_, vertex) : 0;
    });
    for (int i = get_thread_index(); i < kNeighborCount; i += kThreadCount)
      tile_.neighbor_keys[i] = kInactiveKey;
    if (get_thread_index() == 0) tile_.reached_count = 0;
  }

  void store_tile() const {
    unsigned reached_count = 0;
    for_each_cell<0>([&](int plane, int row, int column) {
      const Value value = tile_.values[Layout::get_index(plane, row, column)];
      if (value == Policy::kInfinity) return;
      static_cast<Value*>(parameters_.values)[find_vertex(plane, row, column)] = value;
      ++reached_count;
    });
    atomic_add(&tile_.reached_count, reached_count);
  }

  // Lowers `best` to the candidate that move `kMove` gives the cell at `index`.
  template <DeviceMove kMove>
  void relax_edge(int index, int row, Mask edge_mask, Value& best) const {
    constexpr int kDelta = Layout::get_delta(kMove.offset[0], kMove.offset[1], kMove.offset[2]);
    constexpr int kIndex = kMove.index;
    // Evaluating closed edges too lets the loads of all moves overlap.
    const Value neighbor_value = static_cast<const volatile Value*>(tile_.values)[index - kDelta];
    const Value candidate = Policy::template compute_candidate<Layout, kMove>(
        parameters_, neighbor_value, Policy::kHasCosts ? tile_.costs + index : nullptr,
        first_row_ + row);
    best = ((edge_mask >> kIndex & 1) != 0) & (candidate < best) ? candidate : best;
  }

  // A sweep takes the moves that lead along its direction at least as far as along any other axis.
  static constexpr bool is_in_sweep(DeviceMove move, int axis, int sign) {
    const int forward = move.offset[axis] * sign;
    for (const int other : move.offset) {
      if (other > forward || -other > forward) return false;
    }
    return true;
  }

  template <int kAxis, int kSign>
  bool sweep_direction(int lane) const {
    constexpr int kLaneAxis = kAxis == 2 ? 1 : 2;
    constexpr int kOuterAxis = kAxis == 0 ? 1 : 0;
    bool has_changed = false;
    for (int step = 0; step < kSide; ++step) {
      const int layer = kSign > 0 ? step : kSide - 1 - step;
      BRUSHFIRE_UNROLL
      for (int first = 0; first < kFaceSize; first += kWarpSize) {
        const int inner = (first + lane) % kSide;
        const int outer = (first + lane) / kSide;
        const int index = Layout::get_index(0, 0, 0) + layer * Layout::get_stride(kAxis) +
                          inner * Layout::get_stride(kLaneAxis) +
                          outer * Layout::get_stride(kOuterAxis);
        const int row = kAxis == 1 ? layer : kLaneAxis == 1 ? inner : outer;
        volatile Value& value = tile_.values[index];
        const Value previous = value;
        const Mask edge_mask = tile_.edge_masks[index];
        Value best = Policy::kInfinity;
        const auto relax_if_in_sweep = [&]<DeviceMove kMove>() {
          if constexpr (is_in_sweep(kMove, kAxis, kSign))
            relax_edge<kMove>(index, row, edge_mask, best);
        };
        (relax_if_in_sweep.template operator()<kMoves>(), ...);
        if (best < previous && Policy::accepts(parameters_, best)) {
          value = best;
          has_changed = true;
        }
      }
      synchronize_warp();
    }
    return has_changed;
  }

  // Returns whether this thread stored a value.
  bool sweep_all_directions() const {
    const int lane = get_thread_index() % kWarpSize;
    bool has_changed = false;
    for (int direction = get_thread_index() / kWarpSize; direction < 2 * kAxisCount;
         direction += kThreadCount / kWarpSize) {
      if (direction == 0) has_changed |= sweep_direction<2, 1>(lane);
      if (direction == 1) has_changed |= sweep_direction<2, -1>(lane);
      if (direction == 2) has_changed |= sweep_direction<1, 1>(lane);
      if (direction == 3) has_changed |= sweep_direction<1, -1>(lane);
      if constexpr (kAxisCount == 3) {
        if (direction == 4) has_changed |= sweep_direction<0, 1>(lane);
        if (direction == 5) has_changed |= sweep_direction<0, -1>(lane);
      }
    }
    return has_changed;
  }

  // Gives each neighboring tile the key of the best edge from this tile that improves one of its
  // cells.
  void find_neighbor_keys() const {
    const auto is_in_tile = [](int plane, int row, int column) {
      return static_cast<unsigned>(plane | row | column) < kSide;
    };
    const auto get_neighbor_coordinate = [](int coordinate) {
      return coordinate < 0 ? 0 : coordinate < kSide ? 1 : 2;
    };
    for_each_halo_cell([&](int plane, int row, int column) {
      const int index = Layout::get_index(plane, row, column);
      const Mask edge_mask = tile_.edge_masks[index];
      Value best = Policy::kInfinity;
      const auto relax_if_from_tile = [&]<DeviceMove kMove>() {
        constexpr int kPlane = kMove.offset[0];
        constexpr int kRow = kMove.offset[1];
        constexpr int kColumn = kMove.offset[2];
        if (is_in_tile(plane - kPlane, row - kRow, column - kColumn))
          relax_edge<kMove>(index, row, edge_mask, best);
      };
      (relax_if_from_tile.template operator()<kMoves>(), ...);
      if (best < tile_.values[index] && Policy::accepts(parameters_, best))
        atomic_min(&tile_.neighbor_keys[9 * get_neighbor_coordinate(plane) +
                                        3 * get_neighbor_coordinate(row) +
                                        get_neighbor_coordinate(column)],
                   Policy::get_key(parameters_, best));
    });
  }

  // Calls visit(plane, row, column) for this thread's share of the faces of the halo. Faces overlap
  // at the edges and corners.
  template <class Visit>
  static void for_each_halo_cell(Visit visit) {
    constexpr int kWidth = Layout::kPaddedSide;
    constexpr int kLayerSize = kAxisCount == 3 ? kWidth * kWidth : kWidth;
    for (int i = get_thread_index(); i < 2 * kRadius * kAxisCount * kLayerSize; i += kThreadCount) {
      const int layer = i / kLayerSize % (2 * kRadius) - kRadius;
      const int depth = layer < 0 ? layer : kSide + layer;
      const int inner = i % kWidth - kRadius;
      const int outer = kAxisCount == 3 ? i / kWidth % kWidth - kRadius : 0;
      const int face = i / (2 * kRadius * kLayerSize);
      visit(face == 2 ? depth : outer,
            face == 0   ? inner
            : face == 1 ? depth
                        : outer,
            face == 0 ? depth : inner);
    }
  }

  const Parameters& parameters_;
  Tile& tile_;
  unsigned tile_index_;
  int first_plane_;
  int first_row_;
  int first_column_;
};

}  // namespace brushfire::detail::cuda
