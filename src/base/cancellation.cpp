#include "brushfire/cancellation.hpp"

#include <utility>

#include "base/progress.hpp"
#include "brushfire/errors.hpp"

namespace brushfire {
namespace {
thread_local CancellationScope* current_scope = nullptr;
}

CancellationScope::CancellationScope(std::function<bool()> is_cancelled)
    : is_cancelled_(std::move(is_cancelled)), outer_(std::exchange(current_scope, this)) {}

CancellationScope::~CancellationScope() { current_scope = outer_; }

void poll_cancellation() {
  if (current_scope != nullptr && detail::restart_if_expired(current_scope->next_check_))
    check_cancellation();
}

void check_cancellation() {
  if (current_scope != nullptr && current_scope->is_cancelled_ && current_scope->is_cancelled_())
    throw Cancelled();
}

}  // namespace brushfire
