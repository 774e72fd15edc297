// The CUDA primitives that the kernels use. Compiled for the host, a block has one warp of one
// lane, and blocks run one after another, so that tests can run the kernels without a GPU.
//
// Every file of this directory is plain C++20 without the standard library, and is compiled by
// NVRTC at run time.
#pragma once

#include <cstddef>
#include <cstdint>

namespace brushfire::detail::cuda {

#ifdef __CUDACC_RTC__
#define BRUSHFIRE_SHARED __shared__
#define BRUSHFIRE_UNROLL _Pragma("unroll")
#define BRUSHFIRE_KERNEL(thread_count) extern "C" __global__ void __launch_bounds__(thread_count, 4)

inline constexpr int kWarpSize = 32;
template <int kThreadCount>
inline constexpr int kActiveThreadCount = kThreadCount;

inline int get_thread_index() { return static_cast<int>(threadIdx.x); }
inline unsigned get_block_index() { return blockIdx.x; }
inline unsigned get_block_count() { return gridDim.x; }
inline void synchronize_warp() { __syncwarp(); }
inline void synchronize_block() { __syncthreads(); }
inline bool synchronize_block_any(bool value) { return __syncthreads_or(value) != 0; }

// Each returns the previous value.
inline unsigned atomic_add(unsigned* address, unsigned value) { return atomicAdd(address, value); }
inline unsigned atomic_min(unsigned* address, unsigned value) { return atomicMin(address, value); }
template <class Word>
Word atomic_compare_exchange(Word* address, Word expected, Word value) {
  return atomicCAS(address, expected, value);
}
#else
#define BRUSHFIRE_SHARED static thread_local
#define BRUSHFIRE_UNROLL
#define BRUSHFIRE_KERNEL(thread_count) extern "C" void

inline constexpr int kWarpSize = 1;
template <int kThreadCount>
inline constexpr int kActiveThreadCount = 1;

inline thread_local unsigned host_block_index = 0;
inline thread_local unsigned host_block_count = 1;

inline int get_thread_index() { return 0; }
inline unsigned get_block_index() { return host_block_index; }
inline unsigned get_block_count() { return host_block_count; }
inline void synchronize_warp() {}
inline void synchronize_block() {}
inline bool synchronize_block_any(bool value) { return value; }

template <class Word>
Word atomic_compare_exchange(Word* address, Word expected, Word value) {
  const Word previous = *address;
  if (previous == expected) *address = value;
  return previous;
}
inline unsigned atomic_add(unsigned* address, unsigned value) {
  return atomic_compare_exchange(address, *address, *address + value);
}
inline unsigned atomic_min(unsigned* address, unsigned value) {
  return atomic_compare_exchange(address, *address, value < *address ? value : *address);
}
#endif

template <std::size_t kSize>
struct WordOfSize {
  using Type = unsigned;
};
template <>
struct WordOfSize<8> {
  using Type = unsigned long long;
};

template <class To, class From>
To cast_bits(From value) {
  return __builtin_bit_cast(To, value);
}

/// Atomically sets `*address` to `value` if should_replace(value, *address). T has 4 or 8 bytes.
template <class T, class Predicate>
void atomic_replace_if(T* address, T value, Predicate should_replace) {
  using Word = WordOfSize<sizeof(T)>::Type;
  Word* word = reinterpret_cast<Word*>(address);
  Word expected = *static_cast<volatile Word*>(word);
  while (should_replace(value, cast_bits<T>(expected))) {
    const Word previous = atomic_compare_exchange(word, expected, cast_bits<Word>(value));
    if (previous == expected) return;
    expected = previous;
  }
}
template <class T>
void atomic_store_min(T* address, T value) {
  atomic_replace_if(address, value, [](T a, T b) { return a < b; });
}
template <class T>
void atomic_store_max(T* address, T value) {
  atomic_replace_if(address, value, [](T a, T b) { return a > b; });
}

/// The block size of the kernels that have one thread per element.
inline constexpr int kElementThreadCount = 256;

/// Calls visit(index) for this thread's share of [0, count), in a grid-stride loop.
template <class Visit>
void for_each_element(std::size_t count, Visit visit) {
  constexpr std::size_t kThreadCount = kActiveThreadCount<kElementThreadCount>;
  for (std::size_t index = get_block_index() * kThreadCount + get_thread_index(); index < count;
       index += get_block_count() * kThreadCount)
    visit(index);
}

}  // namespace brushfire::detail::cuda
