// Compiles the kernels with NVRTC, and caches the machine code on disk.
#pragma once

#include <string>
#include <string_view>

#include "brushfire/array.hpp"

namespace brushfire::detail::cuda {

/// The name of the one function in each compiled module.
inline constexpr const char* kEntryPoint = "run_kernel";

/// Returns a module whose entry point calls `kernel_type::run`. `kernel_type` names a type of
/// src/cuda/kernels, and `architecture` is a compute capability, such as 90.
/// `driver_version` is 1000 * major + 10 * minor.
std::string compile_kernel(std::string_view kernel_type, int thread_count, int architecture,
                           int driver_version);

/// Returns the C++ name of an element type in device code.
std::string_view get_type_name(DType dtype);

}  // namespace brushfire::detail::cuda
