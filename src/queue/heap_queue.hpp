// The queue of Dijkstra's algorithm: a binary heap with lazy deletion, O(log n) per operation. Each
// round expands one entry of the minimum distance.
#pragma once

#include <span>

#include "base/binary_heap.hpp"
#include "queue/search_loop.hpp"

namespace brushfire::detail {

template <class Entry, class Order = GreaterDistance>
class HeapQueue : public BinaryHeap<Entry, Order> {
 public:
  using Level = decltype(Entry::distance);
  using BinaryHeap<Entry, Order>::BinaryHeap;

  void restart(Level /*start*/) {}
  bool is_within_current_level(Level start) const {
    return this->empty() || start <= this->get_min_distance();
  }

  template <class Space>
  void expand_round(Space& space) {
    const Entry entry = this->pop();
    expand_entries(space, std::span(&entry, 1), entry.distance, make_push_callback(*this));
  }
};

}  // namespace brushfire::detail
