// Handling of SIGINT, SIGTERM and SIGHUP while output files are written.
#pragma once

#include <brushfire/cancellation.hpp>

namespace cli {

/// While it exists, these signals make the library throw Cancelled, so that unwinding removes the
/// temporary files. The destructor then terminates the process with the signal that it received.
/// At all other times the signals have their default action, which also ends a blocked read.
/// A signal that the parent process ignores, as under nohup, stays ignored. Scopes do not nest.
class SignalCancellationScope {
 public:
  SignalCancellationScope();
  SignalCancellationScope(const SignalCancellationScope&) = delete;
  SignalCancellationScope& operator=(const SignalCancellationScope&) = delete;
  ~SignalCancellationScope();

 private:
  brushfire::CancellationScope cancellation_scope_;
};

}  // namespace cli
