// The deque of the textbook 0-1 BFS, O(1) per operation: a zero-cost edge pushes to the front, and
// any other edge to the back.
//
// Invariant: apart from stale entries, the deque is sorted and holds at most two distances.
#pragma once

#include <deque>
#include <span>

#include "queue/search_loop.hpp"

namespace brushfire::detail {

template <class Entry>
class ZeroOneDeque {
 public:
  using Level = decltype(Entry::distance);

  bool empty() const { return entries_.empty(); }
  void restart(Level /*start*/) {}
  bool is_within_current_level(Level start) const {
    return empty() || start <= entries_.front().distance;
  }
  void push(const Entry& entry) {
    const bool precedes_back = !empty() && entry.distance < entries_.back().distance;
    precedes_back ? entries_.push_front(entry) : entries_.push_back(entry);
  }

  Entry pop() {
    const Entry entry = entries_.front();
    entries_.pop_front();
    return entry;
  }

  template <class Space>
  void expand_round(Space& space) {
    const Entry entry = pop();
    expand_entries(space, std::span(&entry, 1), entry.distance,
                   [&](const Entry& successor, bool is_zero_cost, bool is_nonzero_cost) {
                     if (is_zero_cost) entries_.push_front(successor);
                     if (is_nonzero_cost) entries_.push_back(successor);
                   });
  }

 private:
  std::deque<Entry> entries_;
};

}  // namespace brushfire::detail
