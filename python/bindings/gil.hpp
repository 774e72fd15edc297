// Releases the GIL around library calls, and reacquires it for callbacks.
#pragma once

#include <nanobind/nanobind.h>

#include <brushfire/cancellation.hpp>
#include <brushfire/field.hpp>

namespace bindings {

/// Releases the GIL. Long library calls in its lifetime run Python's signal handlers periodically,
/// and an exception from a handler, such as KeyboardInterrupt, propagates out of the call.
class ScopedGilRelease {
 public:
  ScopedGilRelease();
  ScopedGilRelease(const ScopedGilRelease&) = delete;
  ScopedGilRelease& operator=(const ScopedGilRelease&) = delete;
  ~ScopedGilRelease();

 private:
  brushfire::CancellationScope cancellation_;
};

template <class Function>
decltype(auto) call_without_gil(Function&& function) {
  const ScopedGilRelease release;
  return function();
}

/// Adapts a Python callable, or None, for use inside call_without_gil. Any falsy result except None
/// cancels. The caller must keep `callback` alive.
brushfire::Progress to_progress(nanobind::handle callback);

}  // namespace bindings
