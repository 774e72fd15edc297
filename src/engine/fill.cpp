#include "engine/fill.hpp"

#include "base/array_reader.hpp"
#include "base/parallel.hpp"
#include "base/simd_dispatch.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "engine/fill.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "base/fill-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace brushfire::detail::HWY_NAMESPACE {

void fill_range(const DistanceArray& array, std::size_t first, std::size_t count, Number value) {
  dispatch_distance_type(array.dtype, [&]<class T>(T) HWY_ATTR {
    fill_values(array.as<T>() + first, count, value.as<T>());
  });
}

}  // namespace brushfire::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace brushfire::detail {

void fill_array(const DistanceArray& array, std::size_t count, Number value, int thread_count) {
  parallel_for(count, std::size_t{1} << 21, thread_count,
               [&](std::size_t begin, std::size_t end, int) {
                 BRUSHFIRE_DISPATCH(fill_range)(array, begin, end - begin, value);
               });
}

void fill_unreached(const DistanceArray& distances, std::size_t count, int thread_count) {
  dispatch_distance_type(distances.dtype, [&]<class Dist>(Dist) {
    fill_array(distances, count, kUnreached<Dist>, thread_count);
  });
}

}  // namespace brushfire::detail
#endif
