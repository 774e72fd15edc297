#include "signals.hpp"

#include <atomic>
#include <csignal>

namespace cli {
namespace {

// The handler may run on any thread.
std::atomic<int> received_signal = 0;
static_assert(std::atomic<int>::is_always_lock_free);

void record_signal(int signal) { received_signal = signal; }

void replace_signal_handlers(void (*old_handler)(int), void (*new_handler)(int)) {
  for (const int signal : {SIGINT, SIGTERM, SIGHUP}) {
    struct sigaction action{};
    sigaction(signal, nullptr, &action);
    if (action.sa_handler != old_handler) continue;
    action.sa_handler = new_handler;
    action.sa_flags = SA_RESTART;
    sigaction(signal, &action, nullptr);
  }
}

}  // namespace

SignalCancellationScope::SignalCancellationScope()
    : cancellation_scope_([] { return received_signal != 0; }) {
  replace_signal_handlers(SIG_DFL, record_signal);
}

SignalCancellationScope::~SignalCancellationScope() {
  replace_signal_handlers(record_signal, SIG_DFL);
  if (received_signal != 0) std::raise(received_signal);
}

}  // namespace cli
