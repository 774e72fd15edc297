// Iterates over the set bits of a 64-bit mask.
#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>

namespace brushfire::detail {

/// A range of the indices of the set bits of `mask`, in ascending order.
class SetBits {
 public:
  explicit SetBits(std::uint64_t mask) : mask_(mask) {}

  SetBits begin() const { return *this; }
  static SetBits end() { return SetBits(0); }
  bool operator==(const SetBits&) const = default;
  std::size_t operator*() const { return std::countr_zero(mask_); }
  void operator++() { mask_ &= mask_ - 1; }

 private:
  std::uint64_t mask_;
};

}  // namespace brushfire::detail
