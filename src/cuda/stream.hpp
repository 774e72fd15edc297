// Device memory, transfers and kernel launches on one CUDA stream.
#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "brushfire/cuda.hpp"

namespace brushfire::detail::cuda {

struct DeviceState;

/// Device memory. It must not be released while a kernel that uses it is pending.
using DeviceBuffer = std::shared_ptr<void>;

struct Kernel {
  void* function;
  int thread_count;
  int resident_block_count;  ///< How many blocks the device runs at the same time.
};

/// Makes the device's primary context, which the array frameworks share, current on this thread.
/// The destructor waits for the stream.
class Stream {
 public:
  explicit Stream(const CudaStream& stream, int copy_thread_count = 1);
  Stream(const Stream&) = delete;
  Stream& operator=(const Stream&) = delete;
  ~Stream();

  /// Throws TooLarge if device memory is exhausted. This object shares the buffer until it is
  /// destroyed.
  DeviceBuffer allocate(std::size_t byte_count);
  /// Like allocate(), for an array that the caller may use on any stream: releasing it waits for
  /// the whole device.
  DeviceBuffer allocate_for_caller(std::size_t byte_count);

  /// These return once the host memory, which must be pageable, may be reused or read.
  void upload(void* device_address, const void* host_address, std::size_t byte_count);
  void download(void* host_address, const void* device_address, std::size_t byte_count);
  template <class T>
  DeviceBuffer upload_array(std::span<const T> values) {
    DeviceBuffer buffer = allocate(values.size_bytes());
    upload(buffer.get(), values.data(), values.size_bytes());
    return buffer;
  }
  template <class T>
  T download_value(const void* device_address) {
    T value;
    download(&value, device_address, sizeof value);
    return value;
  }

  void copy_on_device(void* to, const void* from, std::size_t byte_count);
  void set_bytes(void* device_address, unsigned char value, std::size_t byte_count);
  void synchronize();

  /// Compiles and loads the kernel type on first use.
  Kernel get_kernel(const std::string& kernel_type, int thread_count);
  /// `parameters` points to the kernel's Parameters.
  void launch(const Kernel& kernel, int block_count, const void* parameters);
  /// Launches a kernel that loops over `element_count` elements with for_each_element.
  void launch_for_elements(const std::string& kernel_type, std::size_t element_count,
                           const void* parameters);

 private:
  void transfer(void* to, const void* from, std::size_t byte_count, bool is_upload);

  DeviceState& device_;
  void* handle_;
  int copy_thread_count_;
  std::vector<DeviceBuffer> pending_buffers_;
};

}  // namespace brushfire::detail::cuda
