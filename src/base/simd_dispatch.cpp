#include "base/simd_dispatch.hpp"

#include <hwy/targets.h>

#include <array>
#include <atomic>
#include <cctype>
#include <cstdlib>
#include <string>

#include "base/error.hpp"
#include "brushfire/cpu.hpp"

namespace brushfire {
namespace {

constexpr std::array<std::int64_t, 4> kTargets = {HWY_AVX3, HWY_AVX2, HWY_SSE4, HWY_STATIC_TARGET};
constexpr std::size_t kBaseline = kTargets.size() - 1;
constexpr std::size_t kUnselected = kTargets.size();

std::atomic<std::size_t> selected_index = kUnselected;

bool is_supported(std::size_t index) {
  if (index == kBaseline) return true;
#if HWY_ARCH_X86
  __builtin_cpu_init();
  const bool sse4 = __builtin_cpu_supports("sse4.2") && __builtin_cpu_supports("aes") &&
                    __builtin_cpu_supports("pclmul");
  const bool avx2 = sse4 && __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi2") &&
                    __builtin_cpu_supports("fma");
  const bool avx3 = avx2 && __builtin_cpu_supports("avx512bw") &&
                    __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512vl");
  return (HWY_TARGETS & kTargets[index]) != 0 && std::array{avx3, avx2, sse4}[index];
#else
  return false;
#endif
}

// Returns the index of the best supported target that is no better than `cap`. Highway gives better
// targets lower bits.
std::size_t find_best_target(std::int64_t cap) {
  std::size_t index = 0;
  while (index < kBaseline && (kTargets[index] < cap || !is_supported(index))) ++index;
  return index;
}

std::int64_t parse_target(std::string_view argument, std::string_view text) {
  constexpr std::array<std::string_view, 11> kNames = {"AVX3_SPR", "AVX3_ZEN4", "AVX3_DL", "AVX3",
                                                       "AVX2",     "SSE4",      "SSSE3",   "SSE2",
                                                       "NEON",     "EMU128",    "SCALAR"};
  constexpr std::array<std::int64_t, 11> kCaps = {
      0, 0, 0, HWY_AVX3, HWY_AVX2, HWY_SSE4, HWY_SSSE3, HWY_SSSE3, 0, HWY_SCALAR, HWY_SCALAR};
  std::string upper_case(text);
  for (char& letter : upper_case)
    letter = static_cast<char>(std::toupper(static_cast<unsigned char>(letter)));
  return kCaps.at(detail::parse_name<std::size_t>(argument, upper_case, kNames));
}

}  // namespace

std::size_t detail::get_target_index() {
  std::size_t index = selected_index.load(std::memory_order_relaxed);
  if (index == kUnselected) {
    const char* cap = std::getenv("BRUSHFIRE_ISA");
    index =
        find_best_target(cap != nullptr && *cap != '\0' ? parse_target("BRUSHFIRE_ISA", cap) : 0);
    selected_index.store(index, std::memory_order_relaxed);
  }
  return index;
}

std::vector<std::string_view> vector_targets() {
  std::vector<std::string_view> names;
  for (std::size_t index = 0; index < kTargets.size(); ++index) {
    if (is_supported(index)) names.emplace_back(hwy::TargetName(kTargets[index]));
  }
  return names;
}

std::string_view vector_target() { return hwy::TargetName(kTargets[detail::get_target_index()]); }

void cap_vector_target(std::string_view target) {
  selected_index.store(find_best_target(parse_target("target", target)), std::memory_order_relaxed);
}

}  // namespace brushfire
