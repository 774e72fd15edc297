#include "gil.hpp"

#include <cxxabi.h>
#include <unistd.h>

namespace bindings {
namespace {

namespace nb = nanobind;

// PyGILState_Ensure is undefined after finalization, whereas PyEval_RestoreThread is not.
thread_local PyThreadState* saved_thread_state = nullptr;

// Before Python 3.14, a daemon thread that requests the GIL during finalization calls pthread_exit.
// The forced unwinding would release Python objects without the GIL, and abort in a noexcept frame.
// This function blocks the thread until the process exits, as Python 3.14 does. `function` must
// hold no object with a destructor.
template <class Function>
auto call_python_api(Function function) {
  try {
    return function();
  } catch (abi::__forced_unwind&) {
    while (true) pause();
  }
}

void release_gil() { saved_thread_state = PyEval_SaveThread(); }

void acquire_gil() {
  call_python_api([] { PyEval_RestoreThread(saved_thread_state); });
}

// `function` returns a C API status: negative if it raised an exception, and otherwise a boolean.
template <class Function>
bool call_with_gil(Function function) {
  struct ScopedGilAcquire {
    ScopedGilAcquire() { acquire_gil(); }
    ~ScopedGilAcquire() { release_gil(); }
  } const acquire;
  const int status = call_python_api(function);
  if (status < 0) throw nb::python_error();
  return status != 0;
}

}  // namespace

ScopedGilRelease::ScopedGilRelease()
    : cancellation_([] { return call_with_gil(PyErr_CheckSignals); }) {
  release_gil();
}

ScopedGilRelease::~ScopedGilRelease() { acquire_gil(); }

brushfire::Progress to_progress(nb::handle callback) {
  if (callback.is_none()) return {};
  return [callback](double fraction) {
    return call_with_gil([&] {
      PyObject* result = PyObject_CallFunction(callback.ptr(), "d", fraction);
      if (result == nullptr) return -1;
      const int should_continue = result == Py_None ? 1 : PyObject_IsTrue(result);
      Py_DECREF(result);
      return should_continue;
    });
  };
}

}  // namespace bindings
