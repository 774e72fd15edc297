// Binds functions of a library that is loaded on demand.
#pragma once

#include <dlfcn.h>

#include <initializer_list>
#include <string_view>

#include "base/error.hpp"

namespace brushfire::detail::cuda {

/// The library stays loaded until the process ends.
class SharedLibrary {
 public:
  /// Loads the first of `file_names` that exists, or throws UnavailableError naming `requirement`.
  SharedLibrary(std::initializer_list<const char*> file_names, std::string_view requirement) {
    for (const char* file_name : file_names) {
      handle_ = dlopen(file_name, RTLD_NOW);
      if (handle_ != nullptr) return;
    }
    throw_error(ErrorCode::unavailable, "{} needs {}: {}", Option{"device", "cuda"}, requirement,
                dlerror());
  }

  /// Converts to any function pointer type.
  struct Symbol {
    void* address;

    template <class Function>
    operator Function*() const {
      return reinterpret_cast<Function*>(address);
    }
  };

  Symbol find_symbol(const char* name) const {
    void* address = dlsym(handle_, name);
    if (address == nullptr)
      throw_error(ErrorCode::unavailable, "{} needs CUDA 12 or later: {}", Option{"device", "cuda"},
                  dlerror());
    return {address};
  }

 private:
  void* handle_ = nullptr;
};

}  // namespace brushfire::detail::cuda
