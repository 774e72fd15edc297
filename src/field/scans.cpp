#include "field/scans.hpp"

#include <algorithm>
#include <array>
#include <limits>
#include <type_traits>

#include "base/array_reader.hpp"
#include "base/bits.hpp"
#include "base/simd_dispatch.hpp"
#include "engine/label_problem.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "field/scans.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "base/widen-inl.hpp"
#include "field/lanes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace brushfire::detail::HWY_NAMESPACE {

template <class Dist>
std::size_t find_max_index(const Dist* distances, std::size_t count) {
  constexpr Dist kLowest =
      std::is_integral_v<Dist> ? std::numeric_limits<Dist>::min() : -kUnreached<Dist>;
  const hn::ScalableTag<Dist> tag;
  // Only the block that contains the maximum is read twice.
  Dist max_distance = kLowest;
  std::size_t max_block_begin = 0;
  for_each_block(0, count, [&](std::size_t first, std::size_t size) HWY_ATTR {
    auto maxima = hn::Set(tag, kLowest);
    for (std::size_t i = 0; i < size; i += hn::Lanes(tag)) {
      // The array is padded for this load.
      const auto values = hn::LoadU(tag, distances + first + i);
      auto is_valid = hn::Lt(values, hn::Set(tag, kUnreached<Dist>));
      if (size - i < hn::Lanes(tag)) is_valid = hn::And(is_valid, hn::FirstN(tag, size - i));
      maxima = hn::Max(maxima, hn::IfThenElse(is_valid, values, hn::Set(tag, kLowest)));
    }
    const Dist block_max = hn::GetLane(hn::MaxOfLanes(tag, maxima));
    if (block_max > max_distance) max_block_begin = first;
    max_distance = std::max(max_distance, block_max);
  });
  return std::find(distances + max_block_begin, distances + count, max_distance) - distances;
}

std::size_t find_farthest(const DistanceArray& distances, std::size_t count) {
  return dispatch_distance_type(distances.dtype, [&]<class Dist>(Dist) {
    return find_max_index(distances.as<Dist>(), count);
  });
}

template <class Dist>
void store_reached_flags(const Dist* distances, std::size_t count, std::uint8_t* flags) {
  std::size_t i = 0;
  for (; i + kGroupSize <= count; i += kGroupSize) {
    expand_bitmask<std::uint8_t>(find_unequal_elements(distances + i, kUnreached<Dist>),
                                 [&](auto tag, std::size_t offset, auto is_reached) HWY_ATTR {
                                   hn::StoreU(hn::IfThenElseZero(is_reached, hn::Set(tag, 1)), tag,
                                              flags + i + offset);
                                 });
  }
  for (; i < count; ++i) flags[i] = distances[i] != kUnreached<Dist> ? 1 : 0;
}

void mark_reached(const DistanceArray& distances, std::size_t begin, std::size_t end,
                  bool* reached) {
  dispatch_distance_type(distances.dtype, [&]<class Dist>(Dist) {
    store_reached_flags(distances.as<Dist>() + begin, end - begin,
                        reinterpret_cast<std::uint8_t*>(reached + begin));
  });
}

template <class Dist>
void store_single_rank(const Dist* distances, std::size_t count, std::int32_t rank,
                       std::int32_t* ranks) {
  static_assert(kNoRank == -1, "a true mask lane is stored as kNoRank");
  const hn::ScalableTag<Dist> tag;
  const hn::RebindToSigned<decltype(tag)> rank_tag;
  std::size_t i = 0;
  for (; i + hn::Lanes(tag) <= count; i += hn::Lanes(tag)) {
    const auto is_unreached = hn::Eq(hn::LoadU(tag, distances + i), hn::Set(tag, kUnreached<Dist>));
    store_truncated(
        rank_tag,
        hn::Or(hn::BitCast(rank_tag, hn::VecFromMask(tag, is_unreached)), hn::Set(rank_tag, rank)),
        ranks + i);
  }
  for (; i < count; ++i) ranks[i] = distances[i] != kUnreached<Dist> ? rank : kNoRank;
}

void fill_single_rank(const DistanceArray& distances, std::int32_t rank, std::size_t begin,
                      std::size_t end, std::int32_t* ranks) {
  dispatch_distance_type(distances.dtype, [&]<class Dist>(Dist) {
    store_single_rank(distances.as<Dist>() + begin, end - begin, rank, ranks + begin);
  });
}

// Label is unsigned, so `first_label + rank` wraps.
template <class Label>
void store_dense_labels(std::span<const std::int32_t> ranks, Label first_label, Label* labels) {
  using Lane = std::conditional_t<sizeof(Label) == 8, std::int64_t, std::int32_t>;
  const hn::ScalableTag<Lane> tag;
  std::size_t i = 0;
  for (; i + hn::Lanes(tag) <= ranks.size(); i += hn::Lanes(tag)) {
    const auto rank = load_widened(tag, ranks.data() + i);
    const auto label = hn::Add(rank, hn::Set(tag, static_cast<Lane>(first_label)));
    store_truncated(tag, hn::IfThenZeroElse(hn::Eq(rank, hn::Set(tag, kNoRank)), label),
                    labels + i);
  }
  for (; i < ranks.size(); ++i)
    labels[i] = ranks[i] == kNoRank ? 0 : static_cast<Label>(first_label + ranks[i]);
}

void convert_ranks_to_dense_labels(std::span<const std::int32_t> ranks, std::uint64_t first_label,
                                   DType dtype, void* labels) {
  dispatch_dtype(dtype, [&]<class T>(T) {
    using Label = hwy::MakeUnsigned<T>;
    store_dense_labels(ranks, static_cast<Label>(first_label), static_cast<Label*>(labels));
  });
}

// Writes `first + i` to `indices` for each non-zero `values[i]`, and returns the end of the output.
template <class T>
VertexIndex* store_nonzero_indices(const T* values, std::size_t first, std::size_t count,
                                   VertexIndex* indices) {
  std::size_t i = 0;
  for (; i + kGroupSize <= count; i += kGroupSize) {
    const std::uint64_t nonzero_bits = find_unequal_elements(values + i, T{0});
    if (nonzero_bits == UINT64_MAX) {
      const hn::ScalableTag<VertexIndex> tag;
      for (std::size_t offset = 0; offset < kGroupSize; offset += hn::Lanes(tag)) {
        const auto base = hn::Set(tag, static_cast<VertexIndex>(first + i + offset));
        hn::StoreU(hn::Add(base, hn::Iota(tag, 0)), tag, indices + offset);
      }
      indices += kGroupSize;
      continue;
    }
    for (const std::size_t bit : SetBits(nonzero_bits))
      *indices++ = static_cast<VertexIndex>(first + i + bit);
  }
  for (; i < count; ++i) {
    if (values[i] != 0) *indices++ = static_cast<VertexIndex>(first + i);
  }
  return indices;
}

VertexIndex* list_nonzero_indices(const void* values, DType dtype, std::size_t first,
                                  std::size_t count, VertexIndex* indices) {
  return dispatch_dtype(dtype, [&]<class T>(T) {
    // Signed and unsigned integers of one size share an instantiation.
    using Lane = std::conditional_t<std::is_integral_v<T>, hwy::MakeUnsigned<T>, T>;
    return store_nonzero_indices(static_cast<const Lane*>(values), first, count, indices);
  });
}

void negate_block(const double* input, std::size_t count, double* output) {
  const hn::ScalableTag<double> tag;
  std::size_t i = 0;
  for (; i + hn::Lanes(tag) <= count; i += hn::Lanes(tag))
    hn::StoreU(hn::Sub(hn::Zero(tag), hn::LoadU(tag, input + i)), tag, output + i);
  for (; i < count; ++i) output[i] = 0.0 - input[i];
}

}  // namespace brushfire::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace brushfire::detail {

std::size_t find_farthest(const DistanceArray& distances, std::size_t count) {
  return BRUSHFIRE_DISPATCH(find_farthest)(distances, count);
}

void mark_reached(const DistanceArray& distances, std::size_t begin, std::size_t end,
                  bool* reached) {
  BRUSHFIRE_DISPATCH(mark_reached)(distances, begin, end, reached);
}

void fill_single_rank(const DistanceArray& distances, std::int32_t rank, std::size_t begin,
                      std::size_t end, std::int32_t* ranks) {
  BRUSHFIRE_DISPATCH(fill_single_rank)(distances, rank, begin, end, ranks);
}

void convert_ranks_to_dense_labels(std::span<const std::int32_t> ranks, std::uint64_t first_label,
                                   DType dtype, void* labels) {
  BRUSHFIRE_DISPATCH(convert_ranks_to_dense_labels)(ranks, first_label, dtype, labels);
}

void append_nonzero_indices(const View& array, Buffer& staging, std::vector<VertexIndex>& indices) {
  const auto list_indices = &BRUSHFIRE_DISPATCH(list_nonzero_indices);
  BlockReader reader(array, staging);
  for_each_block(0, get_element_count(array.shape), [&](std::size_t first, std::size_t count) {
    std::array<VertexIndex, BlockReader::kBlockSize> block_indices;
    indices.insert(
        indices.end(), block_indices.data(),
        list_indices(reader.read(first, count), array.dtype, first, count, block_indices.data()));
  });
}

void negate_array(const double* input, std::size_t count, double* output) {
  const auto negate = &BRUSHFIRE_DISPATCH(negate_block);
  for_each_block(0, count, [&](std::size_t first, std::size_t block_size) {
    negate(input + first, block_size, output + first);
  });
}

}  // namespace brushfire::detail
#endif
