#include "tile/tile_queue.hpp"

#include <algorithm>
#include <atomic>
#include <bit>
#include <cstdlib>
#include <mutex>
#include <optional>
#include <thread>
#include <utility>
#include <vector>

#include "base/parallel.hpp"

namespace brushfire::detail {
namespace {

// Non-negative doubles have the same order as their bit patterns.
std::uint64_t encode_key(double key) { return std::bit_cast<std::uint64_t>(key > 0 ? key : 0.0); }

Point compute_index_bits(const Point& tiles, int max_bits) {
  const auto count_bits = [&](std::uint64_t count) {
    return std::min(max_bits, std::bit_width(count - 1));
  };
  return {count_bits(tiles.plane), count_bits(tiles.row), count_bits(tiles.column)};
}

std::size_t count_leaves(const Point& bits) {
  return std::size_t{1} << (bits.plane + bits.row + bits.column);
}

}  // namespace

void TileQueue::TournamentTree::decrease_key(std::size_t leaf, std::uint64_t key) const {
  const std::uint64_t new_entry = make_entry(leaf, key);
  for (std::size_t node = leaf_count + leaf; node > 0; node /= 2)
    nodes[node] = std::min(nodes[node], new_entry);
}

void TileQueue::TournamentTree::remove(std::size_t leaf) const {
  std::uint64_t winner = kInactive;
  for (std::size_t node = leaf_count + leaf; node > 1; node /= 2) {
    nodes[node] = winner;
    winner = std::min(winner, nodes[node ^ 1]);
  }
  nodes[1] = winner;
}

TileQueue::TileQueue(const Point& tiles, int thread_count, int block_bits, Buffer& storage)
    : thread_count_(thread_count),
      block_bits_(compute_index_bits(tiles, thread_count > 1 ? block_bits : 32)),
      leaf_count_(count_leaves(block_bits_)),
      blocks_(get_block(tiles - Point{1, 1, 1}) + Point{1, 1, 1}) {
  const std::size_t tile_node_count = 2 * leaf_count_ * blocks_.get_cell_count();
  const std::size_t block_leaf_count = std::bit_ceil(blocks_.get_cell_count());
  nodes_ = storage.ensure_capacity<std::uint64_t>(tile_node_count + 2 * block_leaf_count);
  std::fill_n(nodes_, tile_node_count + 2 * block_leaf_count, TournamentTree::kInactive);
  block_tree_ = {nodes_ + tile_node_count, block_leaf_count};
}

std::size_t TileQueue::get_leaf(const Point& tile) const {
  const auto get_low_bits = [](std::int64_t value, std::int64_t bits) {
    return value & ((std::int64_t{1} << bits) - 1);
  };
  return (((get_low_bits(tile.plane, block_bits_.plane) << block_bits_.row) |
           get_low_bits(tile.row, block_bits_.row))
          << block_bits_.column) |
         get_low_bits(tile.column, block_bits_.column);
}

Point TileQueue::get_tile(const Point& block, std::size_t leaf) const {
  const auto get_coordinate = [&](std::int64_t block_coordinate, std::int64_t shift,
                                  std::int64_t bits) {
    return (block_coordinate << bits) |
           static_cast<std::int64_t>((leaf >> shift) & ((std::size_t{1} << bits) - 1));
  };
  return {get_coordinate(block.plane, block_bits_.row + block_bits_.column, block_bits_.plane),
          get_coordinate(block.row, block_bits_.column, block_bits_.row),
          get_coordinate(block.column, 0, block_bits_.column)};
}

void TileQueue::activate(const Point& tile, double key) {
  const std::size_t block = blocks_.to_index(get_block(tile));
  const TournamentTree tiles = get_tile_tree(block);
  const std::size_t leaf = get_leaf(tile);
  if (tiles.make_entry(leaf, encode_key(key)) >= tiles.nodes[leaf_count_ + leaf]) return;
  tiles.decrease_key(leaf, encode_key(key));
  block_tree_.decrease_key(block, encode_key(key));
}

/// Visits the tiles of the block that one thread has acquired, and accumulates their statistics.
class TileQueue::BlockWorker {
 public:
  struct RemoteActivation {
    Point tile;
    double key;
  };

  BlockWorker(const TileQueue& queue, TileVisitor& visitor, int thread)
      : queue_(queue), visitor_(visitor), thread_(thread) {}

  bool has_active_tiles(std::size_t block) const {
    return queue_.get_tile_tree(block).get_min_entry() != TournamentTree::kInactive;
  }

  /// Visits the minimum-key tile of `block`. Activations of tiles in other blocks are deferred to
  /// `remote_activations`.
  void visit_next_tile(std::size_t block) {
    const TournamentTree tiles = queue_.get_tile_tree(block);
    const Point block_position = queue_.blocks_.to_point(static_cast<VertexIndex>(block));
    const Point tile = queue_.get_tile(block_position, tiles.get_leaf(tiles.get_min_entry()));
    tiles.remove(tiles.get_leaf(tiles.get_min_entry()));

    Visit visit;
    visit.reset(thread_,
                has_active_tiles(block)
                    ? queue_.get_tile(block_position, tiles.get_leaf(tiles.get_min_entry()))
                    : tile);
    visitor_.visit(tile, visit);
    for (const Visit::Activation& activation : visit.get_activations()) {
      const Point neighbor = tile + activation.get_offset();
      if (queue_.get_block(neighbor) == block_position) {
        tiles.decrease_key(queue_.get_leaf(neighbor), encode_key(activation.key));
      } else {
        remote_activations.push_back({neighbor, activation.key});
      }
    }
    reached_cell_count += visit.reached_cell_count;
    modelled_ns += visit.modelled_ns;
    overflowed |= visit.overflowed;
    ++visit_count;
  }

  std::vector<RemoteActivation> remote_activations;
  std::size_t reached_cell_count = 0;
  double modelled_ns = 0;
  std::uint64_t visit_count = 0;
  bool overflowed = false;

 private:
  const TileQueue& queue_;
  TileVisitor& visitor_;
  int thread_;
};

/// Each thread repeatedly acquires the minimum-key block that is not adjacent to an acquired block.
/// Tiles therefore need no locks, and `mutex_` is locked once per acquisition instead of per visit.
class TileQueue::ParallelScheduler {
 public:
  ParallelScheduler(TileQueue& queue, TileVisitor& visitor, const WorkBudget& budget,
                    ExecutionContext& context)
      : queue_(queue), visitor_(visitor), budget_(budget), context_(context) {}

  RunStatus run() {
    run_threads(queue_.thread_count_, [&](int thread) {
      try {
        run_worker(thread);
      } catch (...) {
        is_stopped_ = true;
        throw;
      }
    });
    context_.counters.tile_ns = modelled_ns_;
    context_.reporter.advance(unreported_cell_count_);
    return status_;
  }

 private:
  // A thread keeps its block for up to this many visits even if another block has a smaller key,
  // for cache locality.
  static constexpr int kMaxVisitsPerAcquisition = 48;

  void run_worker(int thread) {
    const bool is_calling_thread = thread == 0;
    std::optional<std::size_t> block;
    BlockWorker worker(queue_, visitor_, thread);
    while (!is_stopped_) {
      std::size_t reached_cell_count = 0;
      {
        const std::scoped_lock lock(mutex_);
        if (block) release_block(*block, worker);
        block = acquire_block();
        if (!block && acquired_blocks_.empty()) is_stopped_ = true;
        if (is_calling_thread) reached_cell_count = std::exchange(unreported_cell_count_, 0);
      }
      if (is_calling_thread) context_.reporter.advance(reached_cell_count);
      if (!block) std::this_thread::yield();
      for (int visit_count = 0;
           block && visit_count < kMaxVisitsPerAcquisition && worker.has_active_tiles(*block);
           ++visit_count)
        worker.visit_next_tile(*block);
    }
  }

  std::optional<std::size_t> acquire_block() {
    const TournamentTree& block_tree = queue_.block_tree_;
    std::optional<std::size_t> acquired;
    while (!acquired && block_tree.get_min_entry() != TournamentTree::kInactive) {
      const std::size_t block = block_tree.get_leaf(block_tree.get_min_entry());
      block_tree.remove(block);
      const auto is_adjacent = [&](std::size_t other) {
        const Point offset = queue_.blocks_.to_point(static_cast<VertexIndex>(block)) -
                             queue_.blocks_.to_point(static_cast<VertexIndex>(other));
        return std::abs(offset.plane) <= 1 && std::abs(offset.row) <= 1 &&
               std::abs(offset.column) <= 1;
      };
      if (std::ranges::any_of(acquired_blocks_, is_adjacent)) {
        skipped_blocks_.push_back(block);
      } else {
        acquired = block;
        acquired_blocks_.push_back(block);
      }
    }
    for (const std::size_t block : skipped_blocks_) requeue_block(block);
    skipped_blocks_.clear();
    return acquired;
  }

  void requeue_block(std::size_t block) const {
    const std::uint64_t min_entry = queue_.get_tile_tree(block).get_min_entry();
    if (min_entry != TournamentTree::kInactive) queue_.block_tree_.decrease_key(block, min_entry);
  }

  void release_block(std::size_t block, BlockWorker& worker) {
    std::erase(acquired_blocks_, block);
    requeue_block(block);
    for (const auto& [tile, key] : worker.remote_activations) queue_.activate(tile, key);
    worker.remote_activations.clear();
    unreported_cell_count_ += worker.reached_cell_count;
    context_.counters.tile_visit_count += std::exchange(worker.visit_count, 0);
    reached_cell_count_ += std::exchange(worker.reached_cell_count, 0);
    modelled_ns_ += std::exchange(worker.modelled_ns, 0);
    if (worker.overflowed || budget_.is_exhausted(modelled_ns_, reached_cell_count_)) {
      status_ = worker.overflowed ? RunStatus::overflowed : RunStatus::over_budget;
      is_stopped_ = true;
    }
  }

  TileQueue& queue_;
  TileVisitor& visitor_;
  const WorkBudget& budget_;
  ExecutionContext& context_;
  std::atomic<bool> is_stopped_ = false;
  std::mutex mutex_;  // Guards the members below and TileQueue::block_tree_.
  std::vector<std::size_t> acquired_blocks_;
  std::vector<std::size_t> skipped_blocks_;
  std::size_t unreported_cell_count_ = 0;
  std::size_t reached_cell_count_ = 0;
  double modelled_ns_ = 0;
  RunStatus status_ = RunStatus::finished;
};

RunStatus TileQueue::run(TileVisitor& visitor, const WorkBudget& budget,
                         ExecutionContext& context) {
  if (blocks_.get_cell_count() > 1) return ParallelScheduler(*this, visitor, budget, context).run();
  BlockWorker worker(*this, visitor, 0);
  while (worker.has_active_tiles(0)) {
    const std::size_t previous_cell_count = worker.reached_cell_count;
    worker.visit_next_tile(0);
    context.counters = {.tile_visit_count = worker.visit_count, .tile_ns = worker.modelled_ns};
    context.reporter.advance(worker.reached_cell_count - previous_cell_count);
    if (worker.overflowed) return RunStatus::overflowed;
    if (budget.is_exhausted(worker.modelled_ns, worker.reached_cell_count))
      return RunStatus::over_budget;
  }
  return RunStatus::finished;
}

}  // namespace brushfire::detail
