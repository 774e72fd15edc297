// Conversions between cells, points and flat indices. A 2D grid is a volume with one plane.
#pragma once

#include <cstddef>
#include <cstdint>

#include "base/point.hpp"
#include "brushfire/array.hpp"

namespace brushfire::detail {

/// The row-major index of a cell.
using VertexIndex = std::uint32_t;
inline constexpr std::size_t kMaxCellCount = 4'000'000'000;

constexpr Point to_point(const Cell& cell) {
  return cell.ndim() == 2 ? Point{0, cell[0], cell[1]} : Point{cell[0], cell[1], cell[2]};
}

constexpr Cell to_cell(const Point& point, std::size_t ndim) {
  return ndim == 2 ? Cell{point.row, point.column} : Cell{point.plane, point.row, point.column};
}

/// Divides a 32-bit index by a constant, as a multiplication by its 64-bit reciprocal (Lemire et
/// al., "Faster remainder by direct computation", 2019).
class Divisor {
 public:
  constexpr explicit Divisor(std::int64_t divisor = 1)
      : is_one_(divisor <= 1),
        reciprocal_(is_one_ ? 0 : UINT64_MAX / static_cast<std::uint64_t>(divisor) + 1) {}

  constexpr VertexIndex divide(VertexIndex vertex) const {
    return is_one_ ? vertex : divide_above_one(vertex);
  }
  /// Requires a divisor greater than 1.
  constexpr VertexIndex divide_above_one(VertexIndex vertex) const {
    return static_cast<VertexIndex>((static_cast<__uint128_t>(reciprocal_) * vertex) >> 64);
  }

 private:
  bool is_one_;
  std::uint64_t reciprocal_;
};

/// The size of a box of cells, with conversions between its points and flat indices.
class Extent {
 public:
  constexpr Extent() = default;
  constexpr explicit Extent(const Point& size)
      : size_(size), row_divisor_(size.row), column_divisor_(size.column) {}

  constexpr const Point& size() const { return size_; }
  constexpr std::int64_t get_plane_count() const { return size_.plane; }
  constexpr std::int64_t get_row_count() const { return size_.row; }
  constexpr std::int64_t get_column_count() const { return size_.column; }
  constexpr std::size_t get_cell_count() const {
    return static_cast<std::size_t>(get_plane_count() * get_row_count() * get_column_count());
  }

  constexpr bool contains(const Point& point) const {
    const auto is_below = [](std::uint64_t value, std::uint64_t end) { return value < end; };
    return is_below(point.column, get_column_count()) && is_below(point.row, get_row_count()) &&
           is_below(point.plane, get_plane_count());
  }
  /// Returns the flat index of a point, or the index difference of an offset.
  constexpr std::ptrdiff_t to_index(const Point& point) const {
    return (point.plane * get_row_count() + point.row) * get_column_count() + point.column;
  }
  constexpr Point to_point(VertexIndex vertex) const {
    const VertexIndex flat_row = column_divisor_.divide(vertex);
    const VertexIndex plane = row_divisor_.divide(flat_row);
    return {plane, flat_row - plane * get_row_count(), vertex - flat_row * get_column_count()};
  }

 private:
  Point size_;
  Divisor row_divisor_;
  Divisor column_divisor_;
};

}  // namespace brushfire::detail
