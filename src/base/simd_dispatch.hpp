// Run-time dispatch among the copies of a kernel that Highway compiles, one per SIMD target.
//
// Highway's dispatcher is in its shared library, whose initialization (4 ms in version 1.0) takes
// ten times as long as a typical search. This one needs only Highway's headers, and does not affect
// the host program's use of Highway.
#pragma once

#include <array>
#include <cstddef>

namespace brushfire::detail {

/// Returns the index of the selected target in the table of BRUSHFIRE_DISPATCH.
std::size_t get_target_index();

}  // namespace brushfire::detail

/// The selected target's copy of a function that is defined in HWY_NAMESPACE.
#define BRUSHFIRE_DISPATCH(function)                                                   \
  (*std::array<decltype(&HWY_STATIC_DISPATCH(function)), 4>{                           \
      HWY_CHOOSE_AVX3(function), HWY_CHOOSE_AVX2(function), HWY_CHOOSE_SSE4(function), \
      &HWY_STATIC_DISPATCH(function)}[::brushfire::detail::get_target_index()])
