#include "base/parallel.hpp"

#include <exception>
#include <mutex>
#include <system_error>
#include <thread>
#include <vector>

#include "base/error.hpp"
#include "base/system_limits.hpp"

namespace brushfire::detail {

int choose_thread_count(std::size_t cell_count, int requested_count) {
  constexpr std::size_t kCellsPerThread = std::size_t{1} << 21;
  if (requested_count < 0)
    throw_error(ErrorCode::invalid_value, "{} must be positive, not {}", Argument("threads"),
                requested_count);
  const std::size_t max_useful_count = cell_count / kCellsPerThread;
  if (requested_count == 1 || max_useful_count < 2) return 1;
  const auto count = static_cast<int>(std::min(max_useful_count, get_usable_cpu_count()));
  return requested_count == 0 ? count : std::min(count, requested_count);
}

void run_threads(int count, const std::function<void(int)>& work) {
  std::mutex mutex;
  std::exception_ptr first_error;
  const auto run_and_catch = [&](int thread) {
    try {
      work(thread);
    } catch (...) {
      const std::scoped_lock lock(mutex);
      if (!first_error) first_error = std::current_exception();
    }
  };
  std::vector<std::jthread> workers;
  workers.reserve(count);
  try {
    for (int thread = 1; thread < count; ++thread) workers.emplace_back(run_and_catch, thread);
  } catch (const std::system_error&) {  // NOLINT(bugprone-empty-catch)
    // The threads that were created process the remaining work.
  }
  run_and_catch(0);
  workers.clear();
  if (first_error) std::rethrow_exception(first_error);
}

}  // namespace brushfire::detail
