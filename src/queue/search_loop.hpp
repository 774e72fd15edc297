// The main loop of every queue search, and the contracts of its three policies: a queue orders the
// entries, a space generates their successors, and a source sequence supplies the first entries.
//
// A space passes each successor to a callback push(entry, is_zero_cost, is_nonzero_cost). At most
// one flag is set. An entry with neither flag is discarded, so that a space need not branch.
#pragma once

#include <concepts>
#include <cstddef>
#include <span>
#include <utility>

namespace brushfire::detail {

/// The maximum number of entries in one call of expand_batch.
inline constexpr std::size_t kBatchSize = 64;

/// report_expanded(count) receives the number of entries expanded since its last call. A space
/// also models BatchSpace, or else is cheap to copy and has:
///
///   expand(entry, level, push)  Pushes the successors of `entry`. `level` is the queue's current
///                               level, for entries that do not store their distance.
///   get_max_push_count()        Bounds the pushes of one expand(), discarded ones included.
template <class Space>
concept SearchSpace = requires(Space& space, std::size_t count) { space.report_expanded(count); };

/// expand_batch(batch, push) pushes the successors of 1 to kBatchSize entries. It must read `batch`
/// before the first push, which may reallocate it.
template <class Space, class Entry>
concept BatchSpace = SearchSpace<Space> && requires(Space& space, std::span<const Entry> batch,
                                                    void (*push)(const Entry&, bool, bool)) {
  space.expand_batch(batch, push);
};

/// get_start(position) returns the level at which the source at `position` < size() is pushed. It
/// is non-decreasing in `position`.
template <class Sources>
concept SourceSequence = requires(const Sources& sources, std::size_t position) {
  { sources.size() } -> std::convertible_to<std::size_t>;
  { sources.get_start(position) } -> std::totally_ordered;
};

/// A queue of entries, approximately or exactly in order of increasing level (distance).
///
///   restart(start)                  Sets the current level of an empty queue to `start`.
///   is_within_current_level(start)  Returns whether a source at `start` must be pushed before the
///                                   next round. It is true after restart(start).
///   push(entry)                     Inserts a source.
///   expand_round(space)             Removes at least one entry of the minimum level from a
///                                   non-empty queue, expands it, and inserts its successors.
template <class Queue, class Space, class Level>
concept SearchQueue = requires(Queue& queue, Space& space, Level start) {
  { queue.empty() } -> std::same_as<bool>;
  queue.restart(start);
  { queue.is_within_current_level(start) } -> std::same_as<bool>;
  queue.expand_round(space);
};

/// Expands every entry that is reachable from `sources`. push_source(position, push) calls
/// push(entry) for the source at `position`, unless its vertex already has a label as good.
template <SearchSpace Space, class Queue, SourceSequence Sources, class PushSource>
  requires SearchQueue<Queue, Space, decltype(std::declval<const Sources&>().get_start(0))>
void run_search_loop(Space& space, Queue& queue, const Sources& sources, PushSource&& push_source) {
  std::size_t position = 0;
  while (position < sources.size() || !queue.empty()) {
    if (queue.empty()) queue.restart(sources.get_start(position));
    for (; position < sources.size() && queue.is_within_current_level(sources.get_start(position));
         ++position) {
      push_source(position, [&](const auto& entry) { queue.push(entry); });
    }
    if (!queue.empty()) queue.expand_round(space);
  }
}

/// Expands `entries` with either kind of space.
template <SearchSpace Space, class Entry, class Level, class Push>
[[gnu::always_inline]] inline void expand_entries(Space& space, std::span<const Entry> entries,
                                                  Level level, Push&& push) {
  if constexpr (BatchSpace<Space, Entry>) {
    space.expand_batch(entries, push);
  } else {
    const Space local_space = space;  // The compiler keeps the members of a copy in registers.
    for (const Entry& entry : entries) local_space.expand(entry, level, push);
  }
  space.report_expanded(entries.size());
}

/// Returns the push callback of a queue that orders its entries by distance alone.
template <class Queue>
auto make_push_callback(Queue& queue) {
  return [&queue](const auto& entry, bool is_zero_cost, bool is_nonzero_cost) {
    if (is_zero_cost || is_nonzero_cost) queue.push(entry);
  };
}

}  // namespace brushfire::detail
