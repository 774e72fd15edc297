// Plain C++20 without the standard library, so that device code can include it.
#pragma once

#include <cstdint>

namespace brushfire::detail {

/// A cell, or the offset between two cells. A 2D grid is a volume with one plane.
struct Point {
  std::int64_t plane = 0;
  std::int64_t row = 0;
  std::int64_t column = 0;

  friend constexpr bool operator==(const Point&, const Point&) = default;
  friend constexpr Point operator+(const Point& a, const Point& b) {
    return {a.plane + b.plane, a.row + b.row, a.column + b.column};
  }
  friend constexpr Point operator-(const Point& a) { return {-a.plane, -a.row, -a.column}; }
  friend constexpr Point operator-(const Point& a, const Point& b) { return a + -b; }
  friend constexpr Point operator*(const Point& a, const Point& b) {
    return {a.plane * b.plane, a.row * b.row, a.column * b.column};
  }
};

}  // namespace brushfire::detail
