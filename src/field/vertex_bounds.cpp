#include "field/vertex_bounds.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <type_traits>
#include <utility>

#include "base/array_reader.hpp"
#include "base/error.hpp"
#include "base/simd_dispatch.hpp"
#include "brushfire/errors.hpp"
#include "field/scans.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "field/vertex_bounds.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "base/widen-inl.hpp"
#include "field/lanes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace brushfire::detail::HWY_NAMESPACE {

// Returns the minimum Dist that is at least `time`, saturated to the range of Dist. `time` is not
// NaN, and kUnreached<Time> maps to kUnreached<Dist>.
template <class Dist, class Time>
Dist round_up(Time time) {
  constexpr Dist kLowest = std::numeric_limits<Dist>::lowest();
  if constexpr (std::is_floating_point_v<Time>) {
    if (std::is_floating_point_v<Dist>) return static_cast<Dist>(time);
    if (time <= static_cast<Time>(kLowest)) return kLowest;
    return time < static_cast<Time>(kUnreached<Dist>) ? static_cast<Dist>(std::ceil(time))
                                                      : kUnreached<Dist>;
  } else if constexpr (std::is_integral_v<Dist>) {
    if (time == kUnreached<Time> || std::cmp_greater(time, kUnreached<Dist>))
      return kUnreached<Dist>;
    return std::cmp_less(time, kLowest) ? kLowest : static_cast<Dist>(time);
  } else {
    if (time == kUnreached<Time>) return kUnreached<Dist>;
    const auto rounded = static_cast<double>(time);
    const bool is_rounded_down =
        sizeof(Time) == 8 && static_cast<long double>(rounded) < static_cast<long double>(time);
    return is_rounded_down ? std::nextafter(rounded, kUnreached<double>) : rounded;
  }
}

template <class Dist, class Time>
constexpr bool kHasVectorRounding =
    std::is_floating_point_v<Time>       ? !std::is_same_v<Dist, std::int64_t>
    : std::is_same_v<Time, std::int64_t> ? std::is_integral_v<Dist>
                                         : std::numeric_limits<Time>::digits < 32;

// The vector form of round_up. Returns the element count of the full vectors before the first NaN.
template <class Dist, class Time>
std::size_t round_up_vectors(const Time* times, std::size_t count, Dist* bounds) {
  using Lane = std::conditional_t<std::is_floating_point_v<Time>, double,
                                  std::conditional_t<(sizeof(Time) > sizeof(Dist)), Time, Dist>>;
  const hn::ScalableTag<Lane> tag;
  const auto never = hn::Set(tag, kUnreached<Dist>);
  std::size_t i = 0;
  for (; i + hn::Lanes(tag) <= count; i += hn::Lanes(tag)) {
    auto values = load_widened(tag, times + i);
    if constexpr (std::is_floating_point_v<Time>) {
      if (!hn::AllFalse(tag, hn::IsNaN(values))) break;
    } else {
      values = hn::IfThenElse(hn::Eq(values, hn::Set(tag, kUnreached<Time>)), never, values);
    }
    if constexpr (std::is_same_v<Lane, Dist>) {
      hn::StoreU(values, tag, bounds + i);
    } else {
      values = hn::Min(hn::Max(values, hn::Set(tag, std::numeric_limits<Dist>::lowest())), never);
      if constexpr (std::is_integral_v<Lane>) {
        store_truncated(tag, values, bounds + i);
      } else {
        const hn::Rebind<Dist, decltype(tag)> bound_tag;
        hn::StoreU(hn::DemoteTo(bound_tag, hn::Ceil(values)), bound_tag, bounds + i);
      }
    }
  }
  return i;
}

// Writes `bounds[first + i]` for each `times[i]`. Returns the index of the first NaN, or `count`.
std::size_t round_up_block(const void* times, DType time_dtype, std::size_t first,
                           std::size_t count, const DistanceArray& bounds) {
  return dispatch_distance_type(bounds.dtype, [&]<class Dist>(Dist) {
    return dispatch_dtype(time_dtype, [&]<class Time>(Time) {
      const auto* input = static_cast<const Time*>(times);
      Dist* output = bounds.as<Dist>() + first;
      std::size_t i = 0;
      if constexpr (kHasVectorRounding<Dist, Time>) i = round_up_vectors(input, count, output);
      for (; i < count && (std::is_integral_v<Time> || !std::isnan(input[i])); ++i)
        output[i] = round_up<Dist>(input[i]);
      return i;
    });
  });
}

}  // namespace brushfire::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace brushfire::detail {

const void* load_upper_bounds(const View& before, const SpaceData& space, DType dtype,
                              Buffer& staging, Buffer& storage) {
  if (before.dtype == DType::boolean)
    throw_error(ErrorCode::wrong_type, "{} must hold times, not bool", Argument("before"));
  if (before.shape != space.shape)
    throw_error(ErrorCode::wrong_shape, "{} has the shape {} and the space has {}",
                Argument("before"), before.shape, space.shape);
  const DistanceArray bounds = {
      storage.ensure_capacity<std::byte>((space.get_vertex_count() + 1) * get_element_size(dtype)),
      dtype};
  const auto round_up_times = &BRUSHFIRE_DISPATCH(round_up_block);
  BlockReader reader(before, staging);
  for_each_block(0, space.get_vertex_count(), [&](std::size_t first, std::size_t count) {
    const std::size_t nan_index =
        round_up_times(reader.read(first, count), before.dtype, first, count, bounds);
    if (nan_index == count) return;
    throw_error(ErrorCode::invalid_value,
                "{} is NaN at {}; if that means never, use inf, and if it means always closed, "
                "use -inf",
                Argument("before"), space.describe_vertex(first + nan_index));
  });
  return bounds.data;
}

const double* load_lower_bounds(const View& before, const SpaceData& space, Buffer& staging,
                                Buffer& storage) {
  load_upper_bounds(before, space, DType::float64, staging, storage);
  negate_array(storage.as<double>(), space.get_vertex_count(), storage.as<double>());
  return storage.as<double>();
}

}  // namespace brushfire::detail
#endif
