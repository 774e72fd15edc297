#include "base/buffer.hpp"

#include <sys/mman.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <cmath>
#include <memory>
#include <new>

#include "base/error.hpp"
#include "base/system_limits.hpp"
#include "brushfire/errors.hpp"

namespace brushfire::detail {
namespace {

using Block = Buffer::Block;

constexpr std::size_t kMebibyte = std::size_t{1} << 20;
constexpr std::size_t kCacheLine = 64;
constexpr std::size_t kHugePage = 2 * kMebibyte;
constexpr std::size_t kMinCachedBlockBytes = std::size_t{32} << 10;
#ifdef __SANITIZE_ADDRESS__
constexpr std::size_t kMaxCachedBytes = 0;  // Reused blocks would hide overruns.
#else
constexpr std::size_t kMaxCachedBytes = 128 * kMebibyte;
#endif

// A non-blocking cache: a thread that finds it locked bypasses it, so a child process that was
// forked while it was locked cannot deadlock.
class BlockCache {
 public:
  Block take_block(std::size_t bytes) {
    if (is_locked_.test_and_set(std::memory_order_acquire)) return {};
    Block* best = nullptr;
    for (Block& block : blocks_) {
      const bool fits = block.capacity >= bytes && block.capacity <= bytes + bytes / 2;
      if (fits && (best == nullptr || block.capacity < best->capacity)) best = &block;
    }
    const Block result = best != nullptr ? std::exchange(*best, {}) : Block{};
    cached_bytes_ -= result.capacity;
    // Cached blocks must not add to the peak memory of a large allocation.
    if (best == nullptr && bytes > kMaxCachedBytes / 8) {
      for (Block& block : blocks_) free_block(block);
    }
    is_locked_.clear(std::memory_order_release);
    return result;
  }

  bool try_store_block(const Block& block) {
    if (block.capacity > kMaxCachedBytes || is_locked_.test_and_set(std::memory_order_acquire))
      return false;
    auto* slot = std::ranges::find(blocks_, nullptr, &Block::start);
    while (slot == blocks_.end() || cached_bytes_ + block.capacity > kMaxCachedBytes) {
      slot = &blocks_[next_eviction_index_++ % blocks_.size()];
      free_block(*slot);
    }
    *slot = block;
    cached_bytes_ += block.capacity;
    is_locked_.clear(std::memory_order_release);
    return true;
  }

 private:
  void free_block(Block& block) {
    cached_bytes_ -= block.capacity;
    ::operator delete(std::exchange(block, {}).start);
  }

  std::atomic_flag is_locked_;
  std::array<Block, 16> blocks_{};
  std::size_t cached_bytes_ = 0;
  std::size_t next_eviction_index_ = 0;
};

constinit BlockCache cache;

Block allocate_aligned(std::size_t bytes) {
  const std::size_t alignment = bytes >= kHugePage ? kHugePage : kCacheLine;
  std::size_t allocation_size = bytes + alignment;
  Block block{::operator new(allocation_size), nullptr, bytes};
  block.aligned = block.start;
  std::align(alignment, bytes, block.aligned, allocation_size);
#ifdef MADV_HUGEPAGE
  if (alignment == kHugePage) madvise(block.aligned, bytes, MADV_HUGEPAGE);
#endif
  return block;
}

}  // namespace

void Buffer::allocate_block(std::size_t bytes) {
  if (block_.start != nullptr) release_block();
  if (bytes >= kMinCachedBlockBytes) block_ = cache.take_block(bytes);
  if (block_.start == nullptr) block_ = allocate_aligned(bytes);
}

void Buffer::release_block() noexcept {
  const Block block = std::exchange(block_, {});
  if (block.capacity < kMinCachedBlockBytes || !cache.try_store_block(block))
    ::operator delete(block.start);
}

bool has_available_memory(double bytes) {
#ifdef FUZZING_BUILD_MODE_UNSAFE_FOR_PRODUCTION
  // A header may claim a size that fits in memory but takes too long for a fuzzer.
  if (bytes > 4 * kMebibyte) return false;
#endif
  // Reading the limits takes about 100 µs, which would slow down small searches.
  return bytes < 64 * kMebibyte || bytes <= get_available_memory();
}

void require_memory(double bytes, std::string_view subject, ErrorCode code) {
  if (has_available_memory(bytes)) return;
  const auto to_gigabytes = [](double size) { return std::round(size / 1e7) / 100; };
  throw_error(code, "{} needs about {} GB of memory, and {} GB is available", subject,
              to_gigabytes(bytes), to_gigabytes(get_available_memory()));
}

}  // namespace brushfire::detail
