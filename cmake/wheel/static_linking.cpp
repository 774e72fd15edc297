// Definitions that static archives need inside the wheel's extension module.
#include <unwind.h>

#include <cstdio>

// Debian compiles libpng.a and libyaml-cpp.a with -fPIE. Such code addresses glibc's variables
// PC-relatively, which in a shared object requires a local definition. The linker option
// --wrap=NAME redirects the references to __wrap_NAME. Any other such reference is a link error.
extern "C" {
extern std::FILE* __real_stderr;
std::FILE* __wrap_stderr = nullptr;
// Zero selects atomic reference counts, which are correct for any thread count.
char __wrap___libc_single_threaded = 0;
}

namespace {

// Priority 101 runs before the module's other static initializers.
[[gnu::constructor(101)]] void initialize_static_libraries() {
  __wrap_stderr = __real_stderr;
  // pthread_exit unwinds with the system's libgcc_s, which calls this module's personality routine.
  // That aborts unless the static libgcc has initialized its register size table by unwinding once.
  _Unwind_Backtrace([](_Unwind_Context*, void*) { return _URC_END_OF_STACK; }, nullptr);
}

}  // namespace
