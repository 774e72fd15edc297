// The queue of level-synchronous BFS and 0-1 BFS, O(1) amortized per operation. It stores the deque
// of 0-1 BFS as two arrays. Without zero-cost edges it is a FIFO queue, which on unequal edge costs
// gives the Bellman-Ford algorithm.
//
// Invariant, if all edge costs are 0 or `level_step`: the entries of one array have the distance
// `level`, and those of the other `level + level_step`.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstring>
#include <span>
#include <utility>
#include <vector>

#include "queue/search_loop.hpp"

namespace brushfire::detail {

/// The reusable storage of a TwoLevelQueue.
template <class Entry>
using LevelLists = std::array<std::vector<Entry>, 2>;

template <class Entry, class Level, bool kHasZeroCostEdges>
class TwoLevelQueue {
 public:
  TwoLevelQueue(LevelLists<Entry>& lists, Level level_step)
      : current_level_{&lists[0]}, next_level_{&lists[1]}, level_step_(level_step) {}

  bool empty() const { return current_level_.size == 0; }
  void restart(Level start) { level_ = start; }
  bool is_within_current_level(Level start) const {
    return start <= level_ || start < level_ + level_step_;
  }
  void push(const Entry& entry) {
    *current_level_.reserve_back(1) = entry;
    ++current_level_.size;
  }

  template <class Space>
  void expand_round(Space& space) {
    for (std::size_t head = 0; head < current_level_.size;) {
      head += expand_from(space, head);
      // Zero-cost edges append to the current list, so its expanded prefix is erased periodically.
      if (kHasZeroCostEdges && head > 64 * kBatchSize && head > 4 * (current_level_.size - head)) {
        std::copy(current_level_.storage->data() + head,
                  current_level_.storage->data() + current_level_.size,
                  current_level_.storage->data());
        current_level_.size -= std::exchange(head, 0);
      }
    }
    current_level_.size = 0;
    std::swap(current_level_, next_level_);
    level_ += level_step_;
  }

 private:
  // Capacity is reserved once per batch, so that a push is one store and one addition.
  struct List {
    std::vector<Entry>* storage;
    std::size_t size = 0;

    Entry* reserve_back(std::size_t extra_count) {
      if (size + extra_count > storage->size()) [[unlikely]]
        storage->resize((size + extra_count) * 3 / 2 + 64);
      return storage->data() + size;
    }
  };

  // Every call stores the entry, and the flags decide whether the end of a list advances.
  struct BranchlessPush {
    Entry* next_level_end;
    Entry* current_level_end;

    void operator()(const Entry& entry, std::size_t is_zero_cost, std::size_t is_nonzero_cost) {
      *next_level_end = entry;
      next_level_end += kHasZeroCostEdges ? is_nonzero_cost : is_nonzero_cost | is_zero_cost;
      if constexpr (kHasZeroCostEdges) {
        *current_level_end = entry;
        current_level_end += is_zero_cost;
      }
    }

    /// Pushes the first `count` of `entries` with one vector store. The size of `entries` must not
    /// exceed get_max_push_count().
    template <class Group>
    void push_group(bool is_zero_cost, const Group& entries, std::size_t count) {
      Entry*& end = is_zero_cost ? current_level_end : next_level_end;
      std::memcpy(end, &entries, sizeof entries);
      end += count;
    }
  };

  // Expands up to kBatchSize entries of the current level from index `head`, and returns their
  // count.
  template <BatchSpace<Entry> Space>
  std::size_t expand_from(Space& space, std::size_t head) {
    const std::span<const Entry> batch(current_level_.storage->data() + head,
                                       std::min(kBatchSize, current_level_.size - head));
    expand_entries(space, batch, level_,
                   [&](const Entry& entry, bool is_zero_cost, bool is_nonzero_cost) {
                     List& list = kHasZeroCostEdges && is_zero_cost ? current_level_ : next_level_;
                     *list.reserve_back(1) = entry;
                     list.size += is_zero_cost || is_nonzero_cost ? 1 : 0;
                   });
    return batch.size();
  }

  // The overload for a space that expands single entries. It reserves capacity for all pushes
  // first, so that they need no bounds check.
  template <class Space>
  std::size_t expand_from(Space& space, std::size_t head) {
    constexpr std::size_t kMaxEntryCount = 2 * kBatchSize;
    std::size_t count =
        kHasZeroCostEdges ? kMaxEntryCount : std::min(kMaxEntryCount, current_level_.size - head);
    const std::size_t max_push_count = count * space.get_max_push_count() + 1;
    const BranchlessPush initial = {
        next_level_.reserve_back(max_push_count),
        kHasZeroCostEdges ? current_level_.reserve_back(max_push_count) : nullptr};
    BranchlessPush push = initial;
    const Entry* entries = current_level_.storage->data() + head;
    if constexpr (kHasZeroCostEdges) {
      // On a path of zero-cost edges each entry pushes exactly one more. One loop that runs to the
      // moving end of the list avoids a mispredicted branch per entry.
      const Space local_space = space;
      const Level level = level_;
      for (count = 0; count < kMaxEntryCount && entries + count != push.current_level_end; ++count)
        local_space.expand(entries[count], level, push);
      space.report_expanded(count);
    } else {
      expand_entries(space, std::span(entries, count), level_, push);
    }
    next_level_.size += push.next_level_end - initial.next_level_end;
    current_level_.size += push.current_level_end - initial.current_level_end;
    return count;
  }

  List current_level_;
  List next_level_;
  Level level_step_;
  Level level_{};
};

}  // namespace brushfire::detail
