// The memory and the CPUs that this process may use, with container limits applied.
#pragma once

#include <cstddef>
#include <string>

namespace brushfire::detail {

/// Returns the bytes that can still be allocated: the minimum over the machine, RLIMIT_AS and
/// every enclosing cgroup (v1 and v2), each less its usage. `root` is prepended to /proc and /sys.
double get_available_memory(const std::string& root = "");

/// Returns the size of the affinity mask, capped by the CPU quota of every enclosing cgroup.
std::size_t get_usable_cpu_count(const std::string& root = "");

}  // namespace brushfire::detail
