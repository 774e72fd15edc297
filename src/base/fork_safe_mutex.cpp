#include "base/fork_safe_mutex.hpp"

#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <thread>

#include "base/error.hpp"
#include "brushfire/cancellation.hpp"

namespace brushfire::detail {

ForkSafeLock::ForkSafeLock(ForkSafeMutex& mutex) : mutex_(mutex) {
  static std::atomic<std::uint32_t> next_thread_id = 0;
  thread_local const std::uint32_t thread_id = next_thread_id++;
  const std::uint64_t self = static_cast<std::uint64_t>(getpid()) << 32 | thread_id;
  std::chrono::microseconds backoff{10};
  std::uint64_t owner = 0;
  while (!mutex.owner_.compare_exchange_strong(owner, self, std::memory_order_acquire)) {
    if (owner == self)
      throw_error(ErrorCode::invalid_state, "a callback re-entered the object that it interrupted");
    // The next iteration takes the lock from an owner in another process.
    if (owner >> 32 != self >> 32) continue;
    poll_cancellation();
    std::this_thread::sleep_for(backoff);
    backoff = std::min(2 * backoff, std::chrono::microseconds(1000));
    owner = 0;
  }
  was_abandoned_ = owner != 0;
}

}  // namespace brushfire::detail
