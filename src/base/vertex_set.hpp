// A set of vertices, stored as a bitset.
#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include "base/bits.hpp"
#include "base/extent.hpp"

namespace brushfire::detail {

class VertexSet {
 public:
  /// Clears the set, and sizes it for the indices [0, vertex_count).
  void resize(std::size_t vertex_count) { words_.assign(vertex_count / 64 + 2, 0); }

  void insert(std::size_t vertex) { words_[vertex / 64] |= get_bit_mask(vertex); }
  void erase(std::size_t vertex) { words_[vertex / 64] &= ~get_bit_mask(vertex); }
  bool contains(std::size_t vertex) const {
    return (words_[vertex / 64] & get_bit_mask(vertex)) != 0;
  }

  /// Calls visit(vertex) for each member, in ascending order.
  template <class Visit>
  void for_each(Visit&& visit) const {
    for (std::size_t word = 0; word < words_.size(); ++word) {
      for (const std::size_t bit_index : SetBits(words_[word]))
        visit(static_cast<VertexIndex>(64 * word + bit_index));
    }
  }

  /// Calls visit(vertex, offset from `corner`) for each member in a box. Requires size.column < 64.
  template <class Visit>
  void for_each_in(const Extent& extent, const Point& corner, const Point& size,
                   Visit&& visit) const {
    const Point remaining = extent.size() - corner;
    const std::uint64_t column_mask = get_bit_mask(std::min(size.column, remaining.column)) - 1;
    for (Point offset; offset.plane < std::min(size.plane, remaining.plane); ++offset.plane) {
      for (offset.row = 0; offset.row < std::min(size.row, remaining.row); ++offset.row) {
        const std::size_t first = extent.to_index(corner + offset);
        const auto word_pair =
            static_cast<__uint128_t>(words_[first / 64 + 1]) << 64 | words_[first / 64];
        for (const std::size_t column :
             SetBits(static_cast<std::uint64_t>(word_pair >> (first % 64)) & column_mask))
          visit(static_cast<VertexIndex>(first + column),
                Point{offset.plane, offset.row, static_cast<std::int64_t>(column)});
      }
    }
  }

 private:
  static std::uint64_t get_bit_mask(std::size_t vertex) {
    return std::uint64_t{1} << (vertex % 64);
  }

  std::vector<std::uint64_t> words_;
};

}  // namespace brushfire::detail
