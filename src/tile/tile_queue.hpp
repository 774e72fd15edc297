// Schedules tile visits: a priority-ordered fast iterative method (label correcting over tiles),
// with a tournament tree as the priority queue.
//
// Invariant: every edge that can still be relaxed belongs to an active tile. A visit brings one
// tile to a fixed point and activates the neighbors that its border improves, so an empty queue
// means that the grid is at the unique fixed point that Dijkstra's algorithm computes. The order
// affects only the number of visits. An activation or removal takes O(log(tile count)).
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>

#include "base/buffer.hpp"
#include "base/extent.hpp"
#include "engine/engine.hpp"

namespace brushfire::detail {

/// The inputs and results of one tile visit.
struct Visit {
  struct Activation {
    std::int8_t plane;  ///< The neighbor's offset, in tiles.
    std::int8_t row;
    std::int8_t column;
    double key;  ///< The neighbor's priority, typically its minimum candidate distance.

    Point get_offset() const { return {plane, row, column}; }
  };

  int thread;       ///< Input: the index of the calling thread.
  Point next_tile;  ///< Input: the tile most likely to be visited next, for prefetching.
  std::array<Activation, 26> activations;
  std::size_t activation_count;
  std::size_t reached_cell_count;  ///< Cells reached for the first time; may be an estimate.
  double modelled_ns;              ///< Modelled, not measured, so that runs are deterministic.
  bool overflowed;

  void reset(int thread_index, const Point& next) {
    thread = thread_index;
    next_tile = next;
    activation_count = reached_cell_count = 0;
    overflowed = false;
  }
  std::span<const Activation> get_activations() const {
    return {activations.data(), activation_count};
  }
  void activate(const Point& direction, double key) {
    activations[activation_count++] = {static_cast<std::int8_t>(direction.plane),
                                       static_cast<std::int8_t>(direction.row),
                                       static_cast<std::int8_t>(direction.column), key};
  }
};

class TileVisitor {
 public:
  /// May read and write `tile` and its neighbors. Tiles in non-adjacent blocks are visited
  /// concurrently.
  virtual void visit(const Point& tile, Visit& result) = 0;

 protected:
  ~TileVisitor() = default;
};

class TileQueue {
 public:
  /// Creates a queue of `tiles` inactive tiles per axis. If `thread_count` > 1, tiles are grouped
  /// in blocks of 2^block_bits tiles per axis; otherwise there is one block.
  TileQueue(const Point& tiles, int thread_count, int block_bits, Buffer& storage);

  /// Enqueues `tile`, or decreases its key to `key`.
  void activate(const Point& tile, double key);
  /// Visits active tiles until none remains, `budget` is exhausted or a visit overflows.
  RunStatus run(TileVisitor& visitor, const WorkBudget& budget, ExecutionContext& context);

 private:
  class BlockWorker;
  class ParallelScheduler;

  // A tournament tree: each node is the minimum of its children. An entry is a key whose lowest
  // log2(leaf_count) bits are replaced by the leaf index. Updates are branch-free, and there are no
  // stale entries.
  struct TournamentTree {
    static constexpr std::uint64_t kInactive = UINT64_MAX;

    std::uint64_t* nodes;
    std::size_t leaf_count;

    std::uint64_t get_min_entry() const { return nodes[1]; }
    std::size_t get_leaf(std::uint64_t entry) const { return entry & (leaf_count - 1); }
    std::uint64_t make_entry(std::size_t leaf, std::uint64_t key) const {
      return (key & ~(leaf_count - 1)) | leaf;
    }
    void decrease_key(std::size_t leaf, std::uint64_t key) const;
    void remove(std::size_t leaf) const;
  };

  Point get_block(const Point& tile) const {
    return {tile.plane >> block_bits_.plane, tile.row >> block_bits_.row,
            tile.column >> block_bits_.column};
  }
  std::size_t get_leaf(const Point& tile) const;
  Point get_tile(const Point& block, std::size_t leaf) const;
  TournamentTree get_tile_tree(std::size_t block) const {
    return {nodes_ + 2 * leaf_count_ * block, leaf_count_};
  }

  int thread_count_;
  Point block_bits_;  ///< log2 of a block's size on each axis.
  std::size_t leaf_count_;
  Extent blocks_;
  std::uint64_t* nodes_;
  TournamentTree block_tree_{};
};

}  // namespace brushfire::detail
