#include "base/system_limits.hpp"

#include <sched.h>
#include <sys/resource.h>

#include <algorithm>
#include <cmath>
#include <fstream>
#include <limits>
#include <optional>
#include <string_view>
#include <thread>

namespace brushfire::detail {
namespace {

constexpr double kUnlimited = std::numeric_limits<double>::infinity();

// Returns the number after the word `key` in the file, or its first number if `key` is empty.
std::optional<double> read_value(const std::string& path, std::string_view key = {}) {
  std::ifstream file(path);
  for (std::string word; !key.empty() && file >> word && word != key;) {
  }
  double value = 0;
  return file >> value ? std::optional(value) : std::nullopt;
}

// Returns the minimum of read_limit(directory, is_v2) over this process's cgroups for `controller`
// and their ancestors. A line of /proc/self/cgroup is "id:controllers:path".
template <class ReadLimit>
double find_min_cgroup_limit(const std::string& root, const std::string& controller,
                             ReadLimit read_limit) {
  double min_limit = kUnlimited;
  std::ifstream file(root + "/proc/self/cgroup");
  for (std::string id, controllers, path; std::getline(file, id, ':') &&
                                          std::getline(file, controllers, ':') &&
                                          std::getline(file, path);) {
    const bool is_v2 = controllers.empty();
    if (!is_v2 && !("," + controllers + ",").contains("," + controller + ",")) continue;
    const std::string mount = root + "/sys/fs/cgroup/" + (is_v2 ? "" : controller);
    for (;; path.resize(path.rfind('/'))) {
      min_limit = std::min(min_limit, read_limit(mount + path + "/", is_v2));
      if (!path.contains('/')) break;
    }
  }
  return min_limit;
}

double read_available_memory(const std::string& directory, bool is_v2) {
  const auto limit = read_value(directory + (is_v2 ? "memory.max" : "memory.limit_in_bytes"));
  if (!limit) return kUnlimited;
  const auto usage = read_value(directory + (is_v2 ? "memory.current" : "memory.usage_in_bytes"));
  // The usage includes the page cache, which the kernel reclaims before it kills a process.
  const std::string statistics = directory + "memory.stat";
  const double page_cache =
      read_value(statistics, is_v2 ? "active_file" : "total_active_file").value_or(0) +
      read_value(statistics, is_v2 ? "inactive_file" : "total_inactive_file").value_or(0);
  return *limit - usage.value_or(0) + page_cache;
}

double read_cpu_quota(const std::string& directory, bool is_v2) {
  double quota = 0;
  double period = 0;
  if (is_v2) {
    std::ifstream(directory + "cpu.max") >> quota >> period;
  } else {
    quota = read_value(directory + "cpu.cfs_quota_us").value_or(0);
    period = read_value(directory + "cpu.cfs_period_us").value_or(0);
  }
  return quota > 0 && period > 0 ? std::ceil(quota / period) : kUnlimited;
}

std::size_t get_affinity_count() {
#ifdef __linux__
  cpu_set_t allowed;
  if (sched_getaffinity(0, sizeof allowed, &allowed) == 0) return CPU_COUNT(&allowed);
#endif
  return std::max(1U, std::thread::hardware_concurrency());
}

}  // namespace

double get_available_memory(const std::string& root) {
  rlimit address_space{};
  getrlimit(RLIMIT_AS, &address_space);
  const double mapped = 1024 * read_value(root + "/proc/self/status", "VmSize:").value_or(0);
  const double available =
      std::min({1024 * read_value(root + "/proc/meminfo", "MemAvailable:").value_or(kUnlimited),
                find_min_cgroup_limit(root, "memory", read_available_memory),
                static_cast<double>(address_space.rlim_cur) - mapped});
  return std::max(available, 0.0);
}

std::size_t get_usable_cpu_count(const std::string& root) {
  return static_cast<std::size_t>(std::min(static_cast<double>(get_affinity_count()),
                                           find_min_cgroup_limit(root, "cpu", read_cpu_quota)));
}

}  // namespace brushfire::detail
