// Cooperative cancellation of any long call: searches, constructors, readers and writers.
#pragma once

#include <chrono>
#include <functional>

namespace brushfire {

/// While it exists, long calls on this thread invoke `is_cancelled` about every 50 ms, and throw
/// Cancelled if it returns true. An exception from the callback propagates. Scopes nest, and an
/// empty callback disables the enclosing one.
class CancellationScope {
 public:
  explicit CancellationScope(std::function<bool()> is_cancelled = {});
  CancellationScope(const CancellationScope&) = delete;
  CancellationScope& operator=(const CancellationScope&) = delete;
  ~CancellationScope();

 private:
  friend void poll_cancellation();
  friend void check_cancellation();

  std::function<bool()> is_cancelled_;
  CancellationScope* outer_;
  std::chrono::steady_clock::time_point next_check_{};
};

/// Calls check_cancellation() if 50 ms have passed since the previous check. Reads the clock, so
/// call it once per block of work of at least 10 µs.
void poll_cancellation();

/// Invokes this thread's callback, if there is one. Call it before an irreversible step.
void check_cancellation();

}  // namespace brushfire
