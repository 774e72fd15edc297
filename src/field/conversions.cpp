// Converts final distances to the output dtype, and rejects those that it cannot represent.
#include <algorithm>
#include <limits>
#include <type_traits>
#include <utility>

#include "base/array_reader.hpp"
#include "base/error.hpp"
#include "base/simd_dispatch.hpp"
#include "field/distance_types.hpp"
#include "field/for_each_index.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "field/conversions.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "base/widen-inl.hpp"
#include "field/lanes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace brushfire::detail::HWY_NAMESPACE {

// Returns the minimum and maximum distance that To can represent, excluding kUnreached<To>.
template <class To, class From>
constexpr std::pair<From, From> get_representable_range() {
  using Source = std::numeric_limits<From>;
  using Target = std::numeric_limits<To>;
  long double max_value = static_cast<long double>(Target::max()) - (Target::is_integer ? 1 : 0);
  // The conversion to double must not round `max_value` up.
  if (!Source::is_integer && Target::is_integer && sizeof(To) == 8) max_value *= 1 - 0x1p-53;
  return {static_cast<From>(std::max<long double>(Target::lowest(), Source::lowest())),
          static_cast<From>(std::min<long double>(max_value, Source::max()))};
}

// Converts the elements after the last full vector, and the type pairs that have no vector form.
template <class To, class From>
HWY_NOINLINE ConversionStatus convert_scalars(const From* HWY_RESTRICT distances, std::size_t count,
                                              To* HWY_RESTRICT output) {
  using Flag = hwy::MakeUnsigned<From>;
  constexpr std::pair<From, From> kRange = get_representable_range<To, From>();
  Flag is_out_of_range = 0;
  Flag is_fraction = 0;
  for (std::size_t i = 0; i < count; ++i) {
    const From distance = distances[i];
    const From clamped_below = distance > kRange.first ? distance : kRange.first;
    const From clamped = clamped_below < kRange.second ? clamped_below : kRange.second;
    const auto converted = static_cast<To>(clamped);
    const Flag is_reached = distance != kUnreached<From> ? 1 : 0;
    is_out_of_range |= clamped != distance ? is_reached : 0;
    if constexpr (std::is_integral_v<To> && !std::is_integral_v<From>)
      is_fraction |= static_cast<From>(converted) != clamped ? is_reached : 0;
    output[i] = distance != kUnreached<From> ? converted : kUnreached<To>;
  }
  return is_out_of_range != 0 ? ConversionStatus::out_of_range
         : is_fraction != 0   ? ConversionStatus::fraction
                              : ConversionStatus::exact;
}

// Before AVX-512, x86 converts neither double to an integer wider than int32 nor int64 to float.
template <class To, class From>
constexpr bool kHasVectorConversion =
    std::is_floating_point_v<From>
        ? std::is_floating_point_v<To> || std::numeric_limits<To>::digits < 32
        : sizeof(From) == 4 || !std::is_same_v<To, float>;

// Stores `distances` as To, and kUnreached<To> in the lanes of `is_unreached`.
template <class To, class Tag>
HWY_INLINE void store_converted(Tag tag, hn::Vec<Tag> distances, hn::Mask<Tag> is_unreached,
                                To* output) {
  using Lane = hn::TFromD<Tag>;
  const hn::Rebind<To, Tag> output_tag;
  if constexpr (std::is_integral_v<To> || std::is_same_v<To, Lane>) {
    const auto values =
        hn::IfThenElse(is_unreached, hn::Set(tag, static_cast<Lane>(kUnreached<To>)), distances);
    if constexpr (std::is_same_v<To, Lane>) {
      hn::StoreU(values, tag, output);
    } else if constexpr (std::is_integral_v<Lane>) {
      store_truncated(tag, values, output);
    } else {
      const hn::Rebind<std::int32_t, Tag> int32_tag;
      store_truncated(int32_tag, hn::DemoteTo(int32_tag, values), output);
    }
  } else if constexpr (std::is_integral_v<Lane>) {
    hn::StoreU(
        hn::IfThenElse(hn::RebindMask(output_tag, is_unreached),
                       hn::Set(output_tag, kUnreached<To>), hn::ConvertTo(output_tag, distances)),
        output_tag, output);
  } else {
    // Some targets demote infinity to the maximum float, so unreached lanes are demoted as NaN.
    const auto values =
        hn::DemoteTo(output_tag, hn::Or(distances, hn::VecFromMask(tag, is_unreached)));
    hn::StoreU(hn::IfThenElse(hn::IsNaN(values), hn::Set(output_tag, kUnreached<To>), values),
               output_tag, output);
  }
}

// Converts full vectors, and returns their element count, or 0 if any distance does not fit.
template <class To, class From>
std::size_t convert_vectors(const From* distances, std::size_t count, To* output) {
  using Wide = std::conditional_t<std::is_integral_v<To>, std::int64_t, double>;
  using Lane = std::conditional_t<(sizeof(To) > sizeof(From)), Wide, From>;
  constexpr std::pair<From, From> kRange = get_representable_range<To, From>();
  const hn::ScalableTag<Lane> tag;
  auto has_error = hn::MaskFromVec(hn::Zero(tag));
  std::size_t i = 0;
  for (; i + hn::Lanes(tag) <= count; i += hn::Lanes(tag)) {
    const auto values = load_widened(tag, distances + i);
    const auto is_unreached = hn::Eq(values, hn::Set(tag, kUnreached<From>));
    if constexpr (kRange.first > std::numeric_limits<From>::lowest())
      has_error = hn::Or(has_error, hn::Lt(values, hn::Set(tag, kRange.first)));
    if constexpr (kRange.second < std::numeric_limits<From>::max() - 1)
      has_error =
          hn::Or(has_error, hn::AndNot(is_unreached, hn::Gt(values, hn::Set(tag, kRange.second))));
    if constexpr (std::is_integral_v<To> && !std::is_integral_v<From>)
      has_error = hn::Or(has_error, hn::Lt(hn::Floor(values), values));
    store_converted(tag, values, is_unreached, output + i);
  }
  return hn::AllFalse(tag, has_error) ? i : 0;
}

ConversionStatus convert_range(const DistanceArray& distances, std::size_t first, std::size_t count,
                               DType dtype, void* output) {
  return dispatch_distance_type(distances.dtype, [&]<class From>(From) {
    return dispatch_dtype(dtype, [&]<class To>(To) {
      const From* input = distances.as<From>() + first;
      std::size_t converted_count = 0;
      if constexpr (kHasVectorConversion<To, From>)
        converted_count = convert_vectors(input, count, static_cast<To*>(output));
      return convert_scalars(input + converted_count, count - converted_count,
                             static_cast<To*>(output) + converted_count);
    });
  });
}

}  // namespace brushfire::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace brushfire::detail {

void convert_distances(const DistanceArray& distances, const SpaceData& space,
                       std::span<const VertexIndex> vertices, DType dtype, void* output) {
  const auto convert = &BRUSHFIRE_DISPATCH(convert_range);
  const std::size_t element_size = get_element_size(dtype);
  for_each_index(vertices.size(), [&](std::size_t i) {
    const VertexIndex vertex = vertices[i];
    const ConversionStatus status =
        convert(distances, vertex, 1, dtype, static_cast<std::byte*>(output) + i * element_size);
    if (status == ConversionStatus::exact) return;
    const Number distance = read_number(view(distances.data, distances.dtype, space.shape), vertex);
    const bool is_fraction = status == ConversionStatus::fraction;
    throw_error(is_fraction ? ErrorCode::invalid_value : ErrorCode::overflow,
                "{}={} cannot hold the distance {} at {}{}", Argument("dtype"), dtype, distance,
                space.describe_vertex(vertex),
                is_fraction ? ", which is not a whole number"
                : !is_floating_point(dtype) && distance.as<double>() > 0
                    ? "; its maximum means unreached"
                    : "");
  });
}

void convert_distances(const DistanceArray& distances, const SpaceData& space, DType dtype,
                       void* output) {
  const auto convert = &BRUSHFIRE_DISPATCH(convert_range);
  const std::size_t element_size = get_element_size(dtype);
  for_each_block(0, space.get_vertex_count(), [&](std::size_t first, std::size_t count) {
    std::byte* block = static_cast<std::byte*>(output) + first * element_size;
    if (convert(distances, first, count, dtype, block) == ConversionStatus::exact) return;
    // Throws at the first vertex of the block whose distance does not fit.
    for (auto vertex = static_cast<VertexIndex>(first);; ++vertex)
      convert_distances(distances, space, {&vertex, 1}, dtype, block);
  });
}

}  // namespace brushfire::detail
#endif
