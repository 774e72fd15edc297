// A file can name other datasets, and GDAL has no setting that disables all of its network clients:
// WMS, OPeNDAP and the database drivers each have their own. A seccomp filter covers them all. It
// cannot be removed, so it applies to a thread that ends with the call.
#include "io/gis/isolation.hpp"

#include <fcntl.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sys/prctl.h>
#include <sys/syscall.h>

#include <array>
#include <cerrno>
#include <chrono>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <future>
#include <stop_token>
#include <thread>

#include "brushfire/cancellation.hpp"

namespace brushfire::detail {
namespace {

// Where the kernel lacks seccomp, only the settings of the Gdal class apply.
void restrict_current_thread() {
#ifdef SYS_mkdir
  constexpr std::uint32_t kMakeDirectory = SYS_mkdir;
#else
  constexpr std::uint32_t kMakeDirectory = SYS_mkdirat;
#endif
  constexpr std::uint32_t kOpenFlagsOffset = offsetof(seccomp_data, args) + 2 * sizeof(__u64);
  // The last two operands of a jump are the instructions skipped if it is true, and if it is false.
  auto program = std::to_array<sock_filter>({
      BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(seccomp_data, nr)),
      BPF_JUMP(BPF_JMP | BPF_JEQ, SYS_socket, 4, 0),
      BPF_JUMP(BPF_JMP | BPF_JEQ, kMakeDirectory, 3, 0),
      BPF_JUMP(BPF_JMP | BPF_JEQ, SYS_openat, 0, 3),
      BPF_STMT(BPF_LD | BPF_W | BPF_ABS, kOpenFlagsOffset),
      BPF_JUMP(BPF_JMP | BPF_JSET, O_WRONLY | O_RDWR | O_CREAT, 0, 1),
      BPF_STMT(BPF_RET, SECCOMP_RET_ERRNO | EACCES),
      BPF_STMT(BPF_RET, SECCOMP_RET_ALLOW),
  });
  const sock_fprog filter = {program.size(), program.data()};
  prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0);
  prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &filter);
}

}  // namespace

void run_isolated_task(const std::function<void()>& task) {
  std::packaged_task<void(std::stop_token)> isolated_task([&](const std::stop_token& stop_token) {
    restrict_current_thread();
    const CancellationScope scope([&] { return stop_token.stop_requested(); });
    task();
  });
  std::future<void> result = isolated_task.get_future();
  // If the poll throws, the destructor requests a stop and joins the thread.
  const std::jthread thread([&](const std::stop_token& stop_token) { isolated_task(stop_token); });
  while (result.wait_for(std::chrono::milliseconds(10)) != std::future_status::ready)
    poll_cancellation();
  result.get();
}

}  // namespace brushfire::detail
