// The CUDA driver functions that brushfire calls, on host memory. A module is a shared object from
// emulated_nvrtc.cpp, preceded by its size.
#include <dlfcn.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cstdlib>
#include <cstring>
#include <string>

namespace {

constexpr int kInvalidValue = 1;
constexpr int kOutOfMemory = 2;
constexpr int kInvalidDevice = 101;
constexpr int kInvalidContext = 201;
constexpr std::size_t kDeviceMemory = std::size_t{64} << 20;

thread_local int context_depth = 0;

int require_context() { return context_depth > 0 ? 0 : kInvalidContext; }

}  // namespace

// NOLINTBEGIN(readability-identifier-naming): the driver API prescribes these names.
extern "C" {

int cuInit(unsigned /*flags*/) { return 0; }
int cuGetErrorString(int /*result*/, const char** text) {
  *text = "emulated error";
  return 0;
}
int cuDriverGetVersion(int* version) {
  *version = 13000;
  return 0;
}
int cuDeviceGet(int* device, int ordinal) {
  *device = ordinal;
  return ordinal == 0 ? 0 : kInvalidDevice;
}
int cuDeviceGetAttribute(int* value, int attribute, int /*device*/) {
  // Two multiprocessors, of compute capability 9.0.
  *value = attribute == 16 ? 2 : attribute == 75 ? 9 : 0;
  return 0;
}
int cuDevicePrimaryCtxRetain(void** /*context*/, int /*device*/) { return 0; }
int cuCtxPushCurrent_v2(void* /*context*/) {
  ++context_depth;
  return 0;
}
int cuCtxPopCurrent_v2(void** /*context*/) { return --context_depth >= 0 ? 0 : kInvalidContext; }
int cuCtxSynchronize() { return require_context(); }
int cuStreamSynchronize(void* /*stream*/) { return require_context(); }

int cuMemGetInfo_v2(std::size_t* free_bytes, std::size_t* total_bytes) {
  *free_bytes = *total_bytes = kDeviceMemory;
  return require_context();
}
int cuMemPoolCreate(void** /*pool*/, const void* /*properties*/) { return 0; }
int cuMemPoolSetAttribute(void* /*pool*/, int /*attribute*/, void* /*value*/) { return 0; }
int cuMemAllocFromPoolAsync(void** address, std::size_t size, void* /*pool*/, void* /*stream*/) {
  if (size > kDeviceMemory) return kOutOfMemory;
  // A kernel that reads uninitialized memory then gives a wrong answer.
  *address = std::memset(std::malloc(size), 0x5A, size);
  return require_context();
}
int cuMemFreeAsync(void* address, void* /*stream*/) {
  std::free(address);
  return require_context();
}
int cuMemHostAlloc(void** address, std::size_t size, unsigned /*flags*/) {
  *address = std::malloc(size);
  return require_context();
}
int cuMemcpyAsync(void* to, const void* from, std::size_t size, void* /*stream*/) {
  std::memcpy(to, from, size);
  return require_context();
}
int cuMemsetD8Async(void* address, unsigned char value, std::size_t size, void* /*stream*/) {
  std::memset(address, value, size);
  return require_context();
}

int cuModuleLoadData(void** module, const char* image) {
  ssize_t size = 0;
  std::memcpy(&size, image, sizeof size);
  // The descriptor stays open, since dlopen identifies a library by its path.
  const int descriptor = memfd_create("kernel", MFD_CLOEXEC);
  if (write(descriptor, image + sizeof size, size) != size) return kInvalidValue;
  *module = dlopen(("/proc/self/fd/" + std::to_string(descriptor)).c_str(), RTLD_NOW);
  return *module != nullptr ? require_context() : kInvalidValue;
}
int cuModuleGetFunction(void** function, void* module, const char* name) {
  *function = dlsym(module, "run_block");
  return dlsym(module, name) != nullptr ? 0 : kInvalidValue;
}
int cuOccupancyMaxActiveBlocksPerMultiprocessor(int* block_count, void* /*function*/,
                                                int /*thread_count*/,
                                                std::size_t /*shared_bytes*/) {
  *block_count = 2;
  return 0;
}
int cuLaunchKernel(void* function, unsigned block_count, unsigned /*grid_y*/, unsigned /*grid_z*/,
                   unsigned /*block_x*/, unsigned /*block_y*/, unsigned /*block_z*/,
                   unsigned /*shared_bytes*/, void* /*stream*/, void** arguments,
                   void** /*extra*/) {
  // Blocks may run in any order, so each launch starts with another.
  thread_local unsigned first_block = 0;
  ++first_block;
  for (unsigned i = 0; i < block_count; ++i)
    reinterpret_cast<void (*)(const void*, unsigned, unsigned)>(function)(
        arguments[0], (first_block + i) % block_count, block_count);
  return block_count > 0 ? require_context() : kInvalidValue;
}
}
// NOLINTEND(readability-identifier-naming)
