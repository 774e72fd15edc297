// The part of the CUDA driver API that brushfire calls. Building needs no CUDA header.
#pragma once

#include <array>
#include <cstddef>

#include "cuda/shared_library.hpp"

namespace brushfire::detail::cuda {

inline constexpr int kOutOfMemory = 2;           ///< CUDA_ERROR_OUT_OF_MEMORY
inline constexpr int kMultiprocessorCount = 16;  ///< CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT
inline constexpr int kComputeCapabilityMajor =
    75;  ///< CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR
inline constexpr int kComputeCapabilityMinor =
    76;                                          ///< CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR
inline constexpr int kPoolReleaseThreshold = 4;  ///< CU_MEMPOOL_ATTR_RELEASE_THRESHOLD
inline constexpr std::size_t kPerThreadStream = 2;  ///< CU_STREAM_PER_THREAD

/// CUmemPoolProps.
struct PoolProperties {
  int allocation_type = 1;  ///< CU_MEM_ALLOCATION_TYPE_PINNED
  int handle_types = 0;
  int location_type = 1;  ///< CU_MEM_LOCATION_TYPE_DEVICE
  int device = 0;
  std::array<std::byte, 72> reserved{};
};

/// Each function returns a CUresult. Handles and device addresses are `void*`.
struct Driver {
  SharedLibrary library{{"libcuda.so.1"}, "an NVIDIA driver"};

  int (*initialize)(unsigned flags) = library.find_symbol("cuInit");
  int (*get_error_string)(int result, const char** text) = library.find_symbol("cuGetErrorString");
  int (*get_version)(int* version) = library.find_symbol("cuDriverGetVersion");
  int (*get_device)(int* device, int ordinal) = library.find_symbol("cuDeviceGet");
  int (*get_attribute)(int* value, int attribute,
                       int device) = library.find_symbol("cuDeviceGetAttribute");
  int (*retain_primary_context)(void** context,
                                int device) = library.find_symbol("cuDevicePrimaryCtxRetain");
  int (*push_context)(void* context) = library.find_symbol("cuCtxPushCurrent_v2");
  int (*pop_context)(void** context) = library.find_symbol("cuCtxPopCurrent_v2");
  int (*synchronize_context)() = library.find_symbol("cuCtxSynchronize");
  int (*synchronize_stream)(void* stream) = library.find_symbol("cuStreamSynchronize");
  int (*get_memory_info)(std::size_t* free_bytes,
                         std::size_t* total_bytes) = library.find_symbol("cuMemGetInfo_v2");
  int (*create_pool)(void** pool,
                     const PoolProperties* properties) = library.find_symbol("cuMemPoolCreate");
  int (*set_pool_attribute)(void* pool, int attribute,
                            void* value) = library.find_symbol("cuMemPoolSetAttribute");
  int (*allocate)(void** address, std::size_t size, void* pool,
                  void* stream) = library.find_symbol("cuMemAllocFromPoolAsync");
  int (*release)(void* address, void* stream) = library.find_symbol("cuMemFreeAsync");
  int (*allocate_pinned)(void** address, std::size_t size,
                         unsigned flags) = library.find_symbol("cuMemHostAlloc");
  int (*copy)(void* to, const void* from, std::size_t size,
              void* stream) = library.find_symbol("cuMemcpyAsync");
  int (*set_bytes)(void* address, unsigned char value, std::size_t size,
                   void* stream) = library.find_symbol("cuMemsetD8Async");
  int (*load_module)(void** module, const void* image) = library.find_symbol("cuModuleLoadData");
  int (*get_function)(void** function, void* module,
                      const char* name) = library.find_symbol("cuModuleGetFunction");
  int (*get_occupancy)(int* block_count, void* function, int thread_count,
                       std::size_t shared_bytes) =
      library.find_symbol("cuOccupancyMaxActiveBlocksPerMultiprocessor");
  int (*launch)(void* function, unsigned grid_x, unsigned grid_y, unsigned grid_z, unsigned block_x,
                unsigned block_y, unsigned block_z, unsigned shared_bytes, void* stream,
                void** arguments, void** extra) = library.find_symbol("cuLaunchKernel");
};

/// Loads and initializes the driver on first use. Throws UnavailableError if that fails.
const Driver& get_driver();

/// Throws UnavailableError, naming `operation`, unless `result` is success.
void check_result(int result, std::string_view operation);

}  // namespace brushfire::detail::cuda
