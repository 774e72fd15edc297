// Threads that start and end inside a call, so that a forked child inherits no pool.
#pragma once

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <functional>

#include "brushfire/cancellation.hpp"

namespace brushfire::detail {

/// Returns the thread count for a pass over `cell_count` cells: at most `requested_count` (0 is no
/// limit), the usable CPU count, and one thread per 2^21 cells. Throws ValueError if
/// `requested_count` is negative.
int choose_thread_count(std::size_t cell_count, int requested_count);

/// Runs work(0) on this thread and work(1) to work(count - 1) on others, and waits for all. Throws
/// the first exception among them. If a thread cannot be created, its call is skipped.
void run_threads(int count, const std::function<void(int)>& work);

/// Calls work(begin, end, thread) for ranges of at most `grain_size` indices that partition [0,
/// size). Polls for cancellation between ranges.
template <class Work>
void parallel_for(std::size_t size, std::size_t grain_size, int thread_count, Work&& work) {
  std::atomic<std::size_t> next_begin = 0;
  const auto process_ranges = [&](int thread) {
    for (std::size_t begin = 0;
         (begin = next_begin.fetch_add(grain_size, std::memory_order_relaxed)) < size;) {
      try {
        if (begin > 0) poll_cancellation();
        work(begin, std::min(size, begin + grain_size), thread);
      } catch (...) {
        next_begin = size;
        throw;
      }
    }
  };
  if (thread_count > 1 && size > grain_size) return run_threads(thread_count, process_ranges);
  for (std::size_t begin = 0; begin < size; begin += grain_size) {
    if (begin > 0) poll_cancellation();
    work(begin, std::min(size, begin + grain_size), 0);
  }
}

}  // namespace brushfire::detail
