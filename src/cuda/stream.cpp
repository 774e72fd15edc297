#include "cuda/stream.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>
#include <map>
#include <utility>

#include "base/fork_safe_mutex.hpp"
#include "base/parallel.hpp"
#include "cuda/compiler.hpp"
#include "cuda/driver.hpp"
#include "cuda/kernels/intrinsics.hpp"

namespace brushfire::detail::cuda {
namespace {

constexpr std::size_t kPinnedBufferSize = std::size_t{4} << 20;
constexpr int kMaxCopyThreadCount = 8;

void* get_per_thread_stream() { return reinterpret_cast<void*>(kPerThreadStream); }

}  // namespace

/// Created on first use, and never destroyed, because the driver may shut down first at exit.
struct DeviceState {
  void* context = nullptr;
  void* pool = nullptr;
  int multiprocessor_count = 0;
  int architecture = 0;
  int driver_version = 0;

  ForkSafeMutex kernel_mutex;
  std::map<std::string, Kernel> kernels;
  ForkSafeMutex pinned_mutex;
  std::array<void*, kMaxCopyThreadCount> pinned_buffers{};
};

namespace {

class ScopedContext {
 public:
  explicit ScopedContext(const DeviceState& device)
      : is_current_(get_driver().push_context(device.context) == 0) {}
  ScopedContext(const ScopedContext&) = delete;
  ScopedContext& operator=(const ScopedContext&) = delete;
  ~ScopedContext() {
    void* context = nullptr;
    if (is_current_) get_driver().pop_context(&context);
  }

 private:
  bool is_current_;
};

void open_device(int index, DeviceState& state) {
  const Driver& driver = get_driver();
  int device = 0;
  check_result(driver.get_device(&device, index), std::format("open device {}", index));
  check_result(driver.retain_primary_context(&state.context, device), "create a context");
  const auto get_attribute = [&](int attribute) {
    int value = 0;
    check_result(driver.get_attribute(&value, attribute, device), "query the device");
    return value;
  };
  check_result(driver.get_version(&state.driver_version), "query the driver");
  state.multiprocessor_count = get_attribute(kMultiprocessorCount);
  state.architecture =
      10 * get_attribute(kComputeCapabilityMajor) + get_attribute(kComputeCapabilityMinor);

  const ScopedContext context(state);
  const PoolProperties properties = {.device = device};
  check_result(driver.create_pool(&state.pool, &properties), "create a memory pool");
  // Mapping device memory takes longer than searching it, so a part of what is freed stays mapped.
  std::size_t free_bytes = 0;
  std::size_t total_bytes = 0;
  check_result(driver.get_memory_info(&free_bytes, &total_bytes), "query the device");
  std::uint64_t retained_bytes = total_bytes / 32;
  check_result(driver.set_pool_attribute(state.pool, kPoolReleaseThreshold, &retained_bytes),
               "configure the memory pool");
}

DeviceState& get_device_state(int index) {
  static ForkSafeMutex mutex;
  static auto& devices = *new std::map<int, std::unique_ptr<DeviceState>>;
  const ForkSafeLock lock(mutex);
  std::unique_ptr<DeviceState>& state = devices[index];
  if (!state) {
    auto opened = std::make_unique<DeviceState>();
    open_device(index, *opened);
    state = std::move(opened);
  }
  return *state;
}

DeviceBuffer allocate_buffer(const DeviceState& device, void* stream, std::size_t byte_count,
                             bool waits_for_device) {
  const Driver& driver = get_driver();
  void* address = nullptr;
  const int result =
      driver.allocate(&address, std::max<std::size_t>(byte_count, 1), device.pool, stream);
  if (result == kOutOfMemory) {
    std::size_t free_bytes = 0;
    std::size_t total_bytes = 0;
    driver.get_memory_info(&free_bytes, &total_bytes);
    throw_error(ErrorCode::too_large,
                "{}: an array needs {} MB of device memory, and {} MB is free",
                Option{"device", "cuda"}, byte_count / 1'000'000, free_bytes / 1'000'000);
  }
  check_result(result, "allocate memory");
  return {address, [&device, waits_for_device](void* released) {
            const ScopedContext context(device);
            if (waits_for_device) get_driver().synchronize_context();
            get_driver().release(released, get_per_thread_stream());
          }};
}

}  // namespace

Stream::Stream(const CudaStream& stream, int copy_thread_count)
    : device_(get_device_state(stream.device_index)),
      handle_(reinterpret_cast<void*>(stream.handle)),
      copy_thread_count_(std::min(copy_thread_count, kMaxCopyThreadCount)) {
  check_result(get_driver().push_context(device_.context),
               "use the device, which a forked child process cannot do");
}

Stream::~Stream() {
  get_driver().synchronize_stream(handle_);
  pending_buffers_.clear();
  void* context = nullptr;
  get_driver().pop_context(&context);
}

DeviceBuffer Stream::allocate(std::size_t byte_count) {
  return pending_buffers_.emplace_back(allocate_buffer(device_, handle_, byte_count, false));
}

DeviceBuffer Stream::allocate_for_caller(std::size_t byte_count) {
  return pending_buffers_.emplace_back(allocate_buffer(device_, handle_, byte_count, true));
}

void Stream::upload(void* device_address, const void* host_address, std::size_t byte_count) {
  transfer(device_address, host_address, byte_count, true);
}

void Stream::download(void* host_address, const void* device_address, std::size_t byte_count) {
  transfer(host_address, device_address, byte_count, false);
}

// A large transfer goes through pinned buffers on several threads, since copying pageable memory,
// and faulting it in, is slower than the bus.
void Stream::transfer(void* to, const void* from, std::size_t byte_count, bool is_upload) {
  if (byte_count <= kPinnedBufferSize) {
    copy_on_device(to, from, byte_count);
    if (!is_upload) synchronize();
    return;
  }
  synchronize();
  const Driver& driver = get_driver();
  const ForkSafeLock lock(device_.pinned_mutex);
  parallel_for(byte_count, kPinnedBufferSize, copy_thread_count_,
               [&](std::size_t begin, std::size_t end, int thread) {
                 const ScopedContext context(device_);
                 void*& pinned = device_.pinned_buffers.at(thread);
                 if (pinned == nullptr)
                   check_result(driver.allocate_pinned(&pinned, kPinnedBufferSize, 0),
                                "allocate pinned memory");
                 std::byte* destination = static_cast<std::byte*>(to) + begin;
                 const std::byte* origin = static_cast<const std::byte*>(from) + begin;
                 if (is_upload) std::memcpy(pinned, origin, end - begin);
                 check_result(
                     driver.copy(is_upload ? destination : pinned, is_upload ? pinned : origin,
                                 end - begin, get_per_thread_stream()),
                     "copy memory");
                 check_result(driver.synchronize_stream(get_per_thread_stream()), "copy memory");
                 if (!is_upload) std::memcpy(destination, pinned, end - begin);
               });
}

void Stream::copy_on_device(void* to, const void* from, std::size_t byte_count) {
  if (byte_count > 0) check_result(get_driver().copy(to, from, byte_count, handle_), "copy memory");
}

void Stream::set_bytes(void* device_address, unsigned char value, std::size_t byte_count) {
  if (byte_count > 0)
    check_result(get_driver().set_bytes(device_address, value, byte_count, handle_), "fill memory");
}

void Stream::synchronize() {
  check_result(get_driver().synchronize_stream(handle_), "run a kernel");
}

Kernel Stream::get_kernel(const std::string& kernel_type, int thread_count) {
  const ForkSafeLock lock(device_.kernel_mutex);
  if (const auto found = device_.kernels.find(kernel_type); found != device_.kernels.end())
    return found->second;
  const Driver& driver = get_driver();
  const std::string image =
      compile_kernel(kernel_type, thread_count, device_.architecture, device_.driver_version);
  void* module = nullptr;
  Kernel kernel = {nullptr, thread_count, 0};
  check_result(driver.load_module(&module, image.data()), "load a kernel");
  check_result(driver.get_function(&kernel.function, module, kEntryPoint), "load a kernel");
  check_result(driver.get_occupancy(&kernel.resident_block_count, kernel.function, thread_count, 0),
               "load a kernel");
  kernel.resident_block_count *= device_.multiprocessor_count;
  return device_.kernels[kernel_type] = kernel;
}

void Stream::launch(const Kernel& kernel, int block_count, const void* parameters) {
  void* argument = const_cast<void*>(parameters);
  check_result(get_driver().launch(kernel.function, block_count, 1, 1, kernel.thread_count, 1, 1, 0,
                                   handle_, &argument, nullptr),
               "launch a kernel");
}

void Stream::launch_for_elements(const std::string& kernel_type, std::size_t element_count,
                                 const void* parameters) {
  if (element_count == 0) return;
  const Kernel kernel = get_kernel(kernel_type, kElementThreadCount);
  const std::size_t needed_block_count =
      (element_count + kElementThreadCount - 1) / kElementThreadCount;
  launch(kernel,
         static_cast<int>(std::min<std::size_t>(needed_block_count, kernel.resident_block_count)),
         parameters);
}

}  // namespace brushfire::detail::cuda
