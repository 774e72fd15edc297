// Rate-limited progress reports and cancellation polling.
#pragma once

#include <algorithm>
#include <chrono>
#include <cstddef>
#include <functional>

#include "brushfire/cancellation.hpp"
#include "brushfire/errors.hpp"

namespace brushfire::detail {

/// Returns true, and restarts the 50 ms timer, if `deadline` has passed. The first call, with a
/// default-constructed `deadline`, only starts the timer.
inline bool restart_if_expired(std::chrono::steady_clock::time_point& deadline) {
  const auto now = std::chrono::steady_clock::now();
  if (now < deadline) return false;
  const bool was_started = deadline != std::chrono::steady_clock::time_point{};
  deadline = now + std::chrono::milliseconds(50);
  return was_started;
}

/// Used only by the thread that called the library. Any member may throw Cancelled.
class ProgressReporter {
 public:
  ProgressReporter() = default;
  ProgressReporter(const std::function<bool(double)>& callback, std::size_t total_count)
      : callback_(callback ? &callback : nullptr), total_count_(total_count) {}

  /// Adds `vertex_count` to the completed count.
  void advance(std::size_t vertex_count) {
    completed_count_ += vertex_count;
    poll(vertex_count);
  }

  /// Accounts for work on `vertex_count` vertices that does not change the reported fraction.
  void poll(std::size_t vertex_count) {
    work_since_report_ += vertex_count + kWorkPerCall;
    if (work_since_report_ >= kWorkBetweenReports) report_progress();
  }

  std::size_t get_completed_count() const { return completed_count_; }
  /// Lets a fallback engine count from an earlier value. The reported fraction never decreases.
  void set_completed_count(std::size_t count) { completed_count_ = count; }

 private:
  static constexpr std::size_t kWorkBetweenReports = std::size_t{1} << 16;
  static constexpr std::size_t kWorkPerCall = 16;

  [[gnu::noinline]] void report_progress() {
    work_since_report_ = 0;
    poll_cancellation();
    if (callback_ == nullptr || !restart_if_expired(next_report_)) return;
    fraction_ = std::clamp(
        static_cast<double>(completed_count_) / static_cast<double>(total_count_), fraction_, 1.0);
    if (!(*callback_)(fraction_)) throw Cancelled();
  }

  const std::function<bool(double)>* callback_ = nullptr;
  std::size_t total_count_ = 1;
  std::size_t completed_count_ = 0;
  std::size_t work_since_report_ = 0;
  double fraction_ = 0;
  std::chrono::steady_clock::time_point next_report_{};
};

}  // namespace brushfire::detail
