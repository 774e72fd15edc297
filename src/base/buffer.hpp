// Reusable uninitialized memory, and checks of the available memory.
#pragma once

#include <cstddef>
#include <cstring>
#include <string_view>
#include <utility>

#include "brushfire/errors.hpp"

namespace brushfire::detail {

/// Aligned to a cache line. Large blocks return to a small shared cache, because faulting in fresh
/// pages takes longer than searching them.
class Buffer {
 public:
  Buffer() = default;
  Buffer(const Buffer& other) {
    if (other.capacity() > 0)
      std::memcpy(ensure_capacity<std::byte>(other.capacity()), other.as<void>(), other.capacity());
  }
  Buffer(Buffer&& other) noexcept : block_(std::exchange(other.block_, {})) {}
  Buffer& operator=(Buffer&& other) noexcept {
    std::swap(block_, other.block_);
    return *this;
  }
  ~Buffer() {
    if (block_.start != nullptr) release_block();
  }

  /// Returns storage for `count` values. The contents are preserved only if the capacity was
  /// sufficient.
  template <class T>
  T* ensure_capacity(std::size_t count) {
    if (count * sizeof(T) > block_.capacity) allocate_block(count * sizeof(T));
    return as<T>();
  }

  template <class T>
  T* as() const {
    return static_cast<T*>(block_.aligned);
  }
  std::size_t capacity() const { return block_.capacity; }

  struct Block {
    void* start = nullptr;
    void* aligned = nullptr;
    std::size_t capacity = 0;
  };

 private:
  void allocate_block(std::size_t bytes);
  void release_block() noexcept;

  Block block_;
};

/// Returns whether `bytes` can be allocated within the limits of the machine and the process.
bool has_available_memory(double bytes);

/// Throws TooLarge with `code`, naming `subject`, unless `bytes` can be allocated.
void require_memory(double bytes, std::string_view subject, ErrorCode code = ErrorCode::too_large);

}  // namespace brushfire::detail
