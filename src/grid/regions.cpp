#include "grid/regions.hpp"

#include <algorithm>
#include <unordered_map>

#include "base/array_reader.hpp"
#include "base/error.hpp"
#include "base/simd_dispatch.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "grid/regions.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace brushfire::detail::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

// Stores the low bits of `count` labels, a multiple of the lane count. Returns whether all fit.
template <class Tag, class Label, class Id>
HWY_INLINE bool convert_label_vectors(Tag tag, const Label* labels, std::size_t count, Id* ids) {
  const hn::Rebind<Label, Tag> label_tag;
  const hn::Rebind<Id, Tag> id_tag;
  auto all_bits = hn::Zero(label_tag);
  for (std::size_t i = 0; i < count; i += hn::Lanes(tag)) {
    const auto values = hn::LoadU(label_tag, labels + i);
    all_bits = hn::Or(all_bits, values);
    if constexpr (sizeof(Label) < sizeof(Id)) {
      hn::StoreU(hn::PromoteTo(id_tag, values), id_tag, ids + i);
    } else if constexpr (sizeof(Label) == sizeof(Id)) {
      hn::StoreU(values, id_tag, ids + i);
    } else {
      hn::StoreU(hn::TruncateTo(id_tag, values), id_tag, ids + i);
    }
  }
  if constexpr (sizeof(Label) <= sizeof(Id)) {
    return true;
  } else {
    return hn::AllTrue(label_tag,
                       hn::Eq(hn::ShiftRight<8 * sizeof(Id)>(all_bits), hn::Zero(label_tag)));
  }
}

template <class Label, class Id>
bool convert_labels(const void* data, std::size_t count, Id* ids) {
  using Widest = std::conditional_t<(sizeof(Label) > sizeof(Id)), Label, Id>;
  const auto* labels = static_cast<const Label*>(data);
  const hn::ScalableTag<Widest> tag;
  const std::size_t body = count - count % hn::Lanes(tag);
  return convert_label_vectors(tag, labels, body, ids) &&
         convert_label_vectors(hn::CappedTag<Widest, 1>(), labels + body, count - body, ids + body);
}

// Signed labels are read as unsigned, which preserves equality and zero.
bool convert_label_block(const void* labels, std::size_t label_size, std::size_t count,
                         std::size_t id_size, void* ids) {
  if (id_size == 4) {
    auto* ids_u32 = static_cast<std::uint32_t*>(ids);
    return label_size == 4 ? convert_labels<std::uint32_t>(labels, count, ids_u32)
                           : convert_labels<std::uint64_t>(labels, count, ids_u32);
  }
  auto* ids_u16 = static_cast<std::uint16_t*>(ids);
  switch (label_size) {
    case 1: return convert_labels<std::uint8_t>(labels, count, ids_u16);
    case 2: return convert_labels<std::uint16_t>(labels, count, ids_u16);
    case 4: return convert_labels<std::uint32_t>(labels, count, ids_u16);
    default: return convert_labels<std::uint64_t>(labels, count, ids_u16);
  }
}

}  // namespace brushfire::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace brushfire::detail {
namespace {

// Returns whether every label fits an Id.
template <class Id>
bool try_convert_labels(const View& labels, Buffer& staging, Id* ids) {
  BlockReader reader(labels, staging);
  bool fits = true;
  for_each_block(0, get_element_count(labels.shape), [&](std::size_t first, std::size_t count) {
    fits = fits && BRUSHFIRE_DISPATCH(convert_label_block)(reader.read(first, count),
                                                           get_element_size(labels.dtype), count,
                                                           sizeof(Id), ids + first);
  });
  return fits;
}

// Numbers 64-bit labels in their order of appearance.
void renumber_labels(const View& labels, Buffer& staging, std::uint32_t* ids) {
  BlockReader reader(labels, staging);
  std::unordered_map<std::uint64_t, std::uint32_t> id_by_label = {{0, 0}};
  auto previous = id_by_label.begin();
  for_each_block(0, get_element_count(labels.shape), [&](std::size_t first, std::size_t count) {
    for (const std::uint64_t label :
         std::span(static_cast<const std::uint64_t*>(reader.read(first, count)), count)) {
      if (label != previous->first)
        previous = id_by_label.try_emplace(label, id_by_label.size()).first;
      *ids++ = previous->second;
    }
  });
}

}  // namespace

template <class Id>
Id* RegionStorage::allocate_ids(std::size_t cell_count) {
  require_memory(static_cast<double>(cell_count * sizeof(Id)), "the grid",
                 ErrorCode::grid_too_large);
  id_size_ = sizeof(Id);
  Id* ids = storage_.ensure_capacity<Id>(cell_count + 2 * kPadding) + kPadding;
  std::fill_n(ids - kPadding, kPadding, 0);
  std::fill_n(ids + cell_count, kPadding, 0);
  return ids;
}

void RegionStorage::load_labels(const View& labels, Buffer& staging) {
  id_size_ = 0;
  if (!labels) return;

  const std::size_t cell_count = get_element_count(labels.shape);
  auto* ids_u16 = allocate_ids<std::uint16_t>(cell_count);
  if (try_convert_labels(labels, staging, ids_u16)) {
    // Any non-zero byte of a bool array is true.
    if (labels.dtype == DType::boolean)
      std::replace_if(ids_u16, ids_u16 + cell_count, [](std::uint16_t id) { return id > 1; }, 1);
    return;
  }
  auto* ids_u32 = allocate_ids<std::uint32_t>(cell_count);
  if (!try_convert_labels(labels, staging, ids_u32)) renumber_labels(labels, staging, ids_u32);
}

}  // namespace brushfire::detail
#endif
