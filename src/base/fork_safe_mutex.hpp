// A mutex for lazily computed results that survives fork() and can be cancelled while it waits.
#pragma once

#include <atomic>
#include <cstdint>

namespace brushfire::detail {

class ForkSafeMutex {
 private:
  friend class ForkSafeLock;

  std::atomic<std::uint64_t> owner_ = 0;  ///< The process id and a thread id; 0 if unlocked.
};

class ForkSafeLock {
 public:
  /// Throws StateError if this thread already holds `mutex`, as when a signal handler re-enters.
  explicit ForkSafeLock(ForkSafeMutex& mutex);
  ForkSafeLock(const ForkSafeLock&) = delete;
  ForkSafeLock& operator=(const ForkSafeLock&) = delete;
  ~ForkSafeLock() { mutex_.owner_.store(0, std::memory_order_release); }

  /// Returns whether a thread of the parent process held the mutex during fork(). The data that it
  /// guards may then be half-written, and must be replaced without running its destructors.
  bool was_abandoned() const { return was_abandoned_; }

 private:
  ForkSafeMutex& mutex_;
  bool was_abandoned_ = false;
};

}  // namespace brushfire::detail
