// Runs a reader without network access and without write access to files.
#pragma once

#include <functional>
#include <optional>
#include <utility>

namespace brushfire::detail {

/// Calls `task` on a thread that can neither create a socket nor open a file for writing. Forwards
/// cancellation to it, and rethrows its exception.
void run_isolated_task(const std::function<void()>& task);

/// Returns read(), as computed by run_isolated_task().
template <class Read>
auto run_isolated(Read read) {
  std::optional<decltype(read())> result;
  run_isolated_task([&] { result.emplace(read()); });
  return std::move(result).value();
}

}  // namespace brushfire::detail
