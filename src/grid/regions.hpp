// A grid's copy of its `regions` label image.
#pragma once

#include "base/buffer.hpp"
#include "brushfire/array.hpp"
#include "grid/grid_view.hpp"

namespace brushfire::detail {

/// Stores ids that are equal where the labels are equal, and 0 where the label is 0.
class RegionStorage {
 public:
  /// Validates and copies `labels`, or empties the storage if it is not given.
  void load_labels(const View& labels, Buffer& staging);

  /// The arrays have kPadding zeros before and after them.
  RegionView get_view() const {
    if (id_size_ == 0) return {};
    if (id_size_ == 2) return {.ids_u16 = storage_.as<std::uint16_t>() + kPadding};
    return {.ids_u32 = storage_.as<std::uint32_t>() + kPadding};
  }
  explicit operator bool() const { return id_size_ != 0; }

 private:
  static constexpr std::size_t kPadding = 64;

  template <class Id>
  Id* allocate_ids(std::size_t cell_count);

  Buffer storage_;
  std::size_t id_size_ = 0;
};

}  // namespace brushfire::detail
