// The bucket queue of Dial's algorithm (Dial 1969): a circular array of unsorted buckets, O(1) per
// operation, with a binary heap for distances beyond the array.
//
// Invariant: bucket k holds the distances d with floor((d - base_distance) / bucket_width) = k. If
// bucket_width <= the minimum positive edge cost, the order within a bucket is irrelevant.
// Otherwise a vertex may be expanded repeatedly, as in delta-stepping; once the space reports too
// much redundant work, all entries move to the heap, which bounds the search by O(E log V).
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>
#include <utility>
#include <vector>

#include "queue/heap_queue.hpp"
#include "queue/search_loop.hpp"

namespace brushfire::detail {

/// The reusable storage of a BucketQueue. A bucket is a linked list of chunks.
template <class Entry>
struct BucketPool {
  static constexpr std::uint32_t kNone = UINT32_MAX;

  struct Chunk {
    Chunk() {}  // NOLINT(modernize-use-equals-default): avoids zero-initialization
    std::array<Entry, kBatchSize> entries;
    std::uint32_t next;
  };
  struct Bucket {
    std::uint32_t first = kNone;
    std::uint32_t last = kNone;
    std::size_t last_size = kBatchSize;
  };

  std::vector<Chunk> chunks;
  std::vector<Bucket> ring;
  std::vector<Entry> overflow;
};

/// The space must have exceeds_work_limit(), which is called after each round.
template <class Entry, class Level>
class BucketQueue {
 public:
  static constexpr std::size_t kMaxBucketCount = 4096;

  /// Returns whether a ring of buckets of `bucket_width` can span `max_edge_cost`.
  static bool can_span_edge_costs(double bucket_width, double max_edge_cost) {
    return max_edge_cost <= bucket_width * (kMaxBucketCount - 2);
  }

  /// A round has the overhead of several entries, so a batch of fewer than `min_round_size` entries
  /// is extended with the following buckets. This causes O(min_round_size) redundant expansions per
  /// necessary one.
  BucketQueue(BucketPool<Entry>& pool, double bucket_width, double max_edge_cost,
              std::size_t min_round_size)
      : chunks_(pool.chunks),
        ring_(pool.ring),
        overflow_heap_(pool.overflow),
        inverse_width_(1 / std::max(bucket_width, 1e-300)),
        min_round_size_(min_round_size) {
    const double spanned_bucket_count = max_edge_cost * inverse_width_;
    bucket_count_ = spanned_bucket_count < kMaxBucketCount - 2
                        ? std::bit_ceil(static_cast<std::size_t>(spanned_bucket_count) + 2)
                        : kMaxBucketCount;
    ring_span_ = static_cast<double>(bucket_count_);
    chunks_.clear();
    ring_.assign(bucket_count_, {});
  }

  bool empty() const { return nonempty_words_ == 0 && overflow_heap_.empty(); }
  void restart(Level start) {
    base_distance_ = start;
    current_bucket_ = 0;
  }
  bool is_within_current_level(Level start) const {
    return nonempty_words_ == 0 ? overflow_heap_.is_within_current_level(start)
                                : is_in_ring(compute_bucket_offset(start));
  }

  [[gnu::always_inline]] void push(const Entry& entry) {
    const double bucket_offset = compute_bucket_offset(entry.distance);
    if (!is_in_ring(bucket_offset)) [[unlikely]]
      return push_overflow(entry);
    // The offset is clamped: rounding can make it slightly negative, and an infinite distance makes
    // it NaN.
    const std::size_t slot =
        (current_bucket_ + static_cast<std::int64_t>(std::max(0.0, bucket_offset))) &
        (bucket_count_ - 1);
    Bucket& bucket = ring_[slot];
    if (bucket.last_size == kBatchSize) [[unlikely]]
      append_chunk(slot);
    chunks_[bucket.last].entries[bucket.last_size++] = entry;
  }

  template <class Space>
  void expand_round(Space& space) {
    if (ring_span_ < 0) return overflow_heap_.expand_round(space);
    if (nonempty_words_ == 0) restart(overflow_heap_.get_min_distance());
    while (!overflow_heap_.empty() &&
           is_in_ring(compute_bucket_offset(overflow_heap_.get_min_distance())))
      push(overflow_heap_.pop());
    const std::size_t slot = find_nonempty_slot(current_bucket_ & (bucket_count_ - 1));
    current_bucket_ += (slot - current_bucket_) & (bucket_count_ - 1);
    // Zero-cost edges refill this slot for the next round.
    Bucket bucket = detach_bucket(slot);
    // Entries are copied to `batch` because a push may reallocate the chunks.
    std::array<Entry, kBatchSize> batch;
    while (bucket.first != kNone) {
      std::size_t size = pop_chunk(bucket, batch.data());
      while (size < min_round_size_ && nonempty_words_ != 0) {
        const std::size_t next = find_nonempty_slot(slot);
        if (ring_[next].first != ring_[next].last || ring_[next].last_size > min_round_size_) break;
        Bucket small_bucket = detach_bucket(next);
        size += pop_chunk(small_bucket, batch.data() + size);
      }
      expand_entries(space, std::span<const Entry>(batch.data(), size), Level{},
                     make_push_callback(*this));
    }
    if (space.exceeds_work_limit()) [[unlikely]]
      convert_to_heap();
  }

 private:
  using Bucket = BucketPool<Entry>::Bucket;
  static constexpr std::uint32_t kNone = BucketPool<Entry>::kNone;

  static std::uint64_t make_bit_mask(std::size_t position) { return std::uint64_t{1} << position; }

  Bucket detach_bucket(std::size_t slot) {
    nonempty_slots_[slot / 64] &= ~make_bit_mask(slot % 64);
    nonempty_words_ &= ~(std::uint64_t{nonempty_slots_[slot / 64] == 0} << slot / 64);
    return std::exchange(ring_[slot], {});
  }

  // Copies the first chunk of `bucket` to `out`, frees the chunk and returns its entry count.
  std::size_t pop_chunk(Bucket& bucket, Entry* out) {
    constexpr std::size_t kEntriesPerCopy = 4;
    auto& chunk = chunks_[bucket.first];
    const std::size_t size = bucket.first == bucket.last ? bucket.last_size : kBatchSize;
    for (std::size_t i = 0; i < size; i += kEntriesPerCopy)
      std::memcpy(out + i, &chunk.entries[i], kEntriesPerCopy * sizeof(Entry));
    bucket.first = std::exchange(chunk.next, std::exchange(free_list_, bucket.first));
    return size;
  }

  [[gnu::noinline]] void convert_to_heap() {
    std::array<Entry, kBatchSize> batch;
    while (nonempty_words_ != 0) {
      for (Bucket bucket = detach_bucket(find_nonempty_slot(0)); bucket.first != kNone;) {
        for (const Entry& entry : std::span(batch.data(), pop_chunk(bucket, batch.data())))
          overflow_heap_.push(entry);
      }
    }
    ring_span_ = -1;
  }

  [[gnu::noinline]] void push_overflow(const Entry& entry) { overflow_heap_.push(entry); }

  void append_chunk(std::size_t slot) {
    if (free_list_ == kNone) {
      free_list_ = static_cast<std::uint32_t>(chunks_.size());
      chunks_.emplace_back().next = kNone;
    }
    const std::uint32_t chunk = free_list_;
    free_list_ = std::exchange(chunks_[chunk].next, kNone);
    Bucket& bucket = ring_[slot];
    (bucket.first == kNone ? bucket.first : chunks_[bucket.last].next) = chunk;
    bucket.last = chunk;
    bucket.last_size = 0;
    nonempty_slots_[slot / 64] |= make_bit_mask(slot % 64);
    nonempty_words_ |= make_bit_mask(slot / 64);
  }

  bool is_in_ring(double bucket_offset) const {
    return !(std::max(0.0, bucket_offset) >= ring_span_);
  }

  // Returns the offset of `distance` from the current bucket, in buckets.
  double compute_bucket_offset(Level distance) const {
    return static_cast<double>(distance - base_distance_) * inverse_width_ -
           static_cast<double>(static_cast<std::int64_t>(current_bucket_));
  }

  std::size_t find_nonempty_slot(std::size_t slot) const {
    if (const std::uint64_t remaining_slots = nonempty_slots_[slot / 64] >> (slot % 64))
      return slot + std::countr_zero(remaining_slots);
    const std::uint64_t later_words = nonempty_words_ & (~std::uint64_t{1} << (slot / 64));
    const std::size_t word = std::countr_zero(later_words != 0 ? later_words : nonempty_words_);
    return word * 64 + std::countr_zero(nonempty_slots_[word]);
  }

  std::vector<typename BucketPool<Entry>::Chunk>& chunks_;
  std::vector<Bucket>& ring_;
  HeapQueue<Entry> overflow_heap_;
  double inverse_width_;
  std::size_t min_round_size_;
  double ring_span_;                 ///< In buckets; -1 after convert_to_heap().
  std::uint32_t free_list_ = kNone;  ///< The first unused chunk.
  /// A two-level bit set of the non-empty slots of the ring.
  std::array<std::uint64_t, kMaxBucketCount / 64> nonempty_slots_{};
  std::uint64_t nonempty_words_ = 0;
  std::size_t bucket_count_;
  std::size_t current_bucket_ = 0;
  Level base_distance_{};
};

}  // namespace brushfire::detail
