// A binary min-heap with lazy deletion, on storage that the caller reuses.
#pragma once

#include <algorithm>
#include <vector>

namespace brushfire::detail {

struct GreaterDistance {
  bool operator()(const auto& a, const auto& b) const { return a.distance > b.distance; }
};

/// `Entry` has a member `distance`, which is the key.
template <class Entry, class Order = GreaterDistance>
class BinaryHeap {
 public:
  explicit BinaryHeap(std::vector<Entry>& entries, Order order = {})
      : entries_(entries), order_(order) {
    entries_.clear();
  }

  bool empty() const { return entries_.empty(); }
  auto get_min_distance() const { return entries_.front().distance; }
  void push(const Entry& entry) {
    entries_.push_back(entry);
    std::push_heap(entries_.begin(), entries_.end(), order_);
  }
  Entry pop() {
    std::pop_heap(entries_.begin(), entries_.end(), order_);
    const Entry entry = entries_.back();
    entries_.pop_back();
    return entry;
  }

 private:
  std::vector<Entry>& entries_;
  Order order_;
};

}  // namespace brushfire::detail
