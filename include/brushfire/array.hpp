// Shapes, cells, numbers, and non-owning views of the caller's arrays.
#pragma once

#include <algorithm>
#include <array>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <memory>
#include <optional>
#include <ranges>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>
#include <type_traits>

namespace brushfire {

/// Up to four integers, one per axis, in row-major axis order. `Role` makes shapes, strides and
/// cells distinct types.
template <class Role>
class PerAxis {
 public:
  static constexpr std::size_t kMaxAxes = 4;

  constexpr PerAxis() = default;

  template <std::integral... Values>
    requires(sizeof...(Values) >= Role::kMinAxes && sizeof...(Values) <= kMaxAxes)
  constexpr PerAxis(Values... values)
      : values_{static_cast<std::int64_t>(values)...}, ndim_(sizeof...(Values)) {}

  /// Appends an axis. Throws std::out_of_range if there are already kMaxAxes.
  constexpr void push_back(std::int64_t value) { values_.at(ndim_++) = value; }

  /// Returns the number of axes.
  constexpr std::size_t ndim() const { return ndim_; }
  constexpr std::int64_t operator[](std::size_t axis) const { return values_[axis]; }
  constexpr std::int64_t& operator[](std::size_t axis) { return values_[axis]; }
  constexpr const std::int64_t* begin() const { return values_.data(); }
  constexpr const std::int64_t* end() const { return values_.data() + ndim_; }

  friend constexpr bool operator==(const PerAxis&, const PerAxis&) = default;

 private:
  std::array<std::int64_t, kMaxAxes> values_{};
  std::size_t ndim_ = 0;
};

namespace detail {
struct ShapeRole {
  static constexpr std::size_t kMinAxes = 1;
};
struct StridesRole : ShapeRole {};
struct CellRole {
  static constexpr std::size_t kMinAxes = 2;
};
}  // namespace detail

/// The size of an array along each axis.
using Shape = PerAxis<detail::ShapeRole>;
/// The distance in elements between adjacent indices of each axis.
using Strides = PerAxis<detail::StridesRole>;
/// {row, column} or {plane, row, column}; also the offset between two cells. In a graph, {node}.
using Cell = PerAxis<detail::CellRole>;

/// A cell, or a graph's node, as the argument of a call: {3, 4}, or 7.
struct Location : Cell {
  constexpr Location(const Cell& cell) : Cell(cell) {}
  template <std::integral... Values>
    requires(sizeof...(Values) <= kMaxAxes)
  constexpr Location(Values... values) {
    (push_back(static_cast<std::int64_t>(values)), ...);
  }
};

/// Returns `values` as a Python tuple, such as "(3, 4)".
template <class Role>
std::string to_string(const PerAxis<Role>& values) {
  std::string text = "(";
  for (std::size_t axis = 0; axis < values.ndim(); ++axis) {
    text += axis > 0 ? ", " : "";
    text += std::to_string(values[axis]);
  }
  return text + (values.ndim() == 1 ? ",)" : ")");
}

/// Returns the product of the sizes in `shape`.
constexpr std::size_t get_element_count(const Shape& shape) {
  std::size_t count = 1;
  for (const std::int64_t extent : shape) count *= static_cast<std::size_t>(extent);
  return count;
}

/// Returns whether `cell` has as many axes as `shape` and is within its bounds.
constexpr bool contains(const Shape& shape, const Cell& cell) {
  return std::ranges::equal(cell, shape,
                            [](auto index, auto extent) { return index >= 0 && index < extent; });
}

/// Returns the row-major index of `cell`. Requires contains(shape, cell).
constexpr std::size_t ravel_index(const Shape& shape, const Cell& cell) {
  std::int64_t index = 0;
  for (std::size_t axis = 0; axis < shape.ndim(); ++axis) index = index * shape[axis] + cell[axis];
  return static_cast<std::size_t>(index);
}

/// Returns the cell with the row-major index `index`. Requires index < get_element_count(shape).
constexpr Cell unravel_index(const Shape& shape, std::size_t index) {
  Cell cell;
  for (std::size_t axis = 0; axis < shape.ndim(); ++axis) cell.push_back(0);
  for (std::size_t axis = shape.ndim(); axis-- > 0;) {
    cell[axis] = static_cast<std::int64_t>(index) % shape[axis];
    index /= static_cast<std::size_t>(shape[axis]);
  }
  return cell;
}

/// An int64 or a double. A double among the inputs of a search makes its distances floating-point.
class Number {
 public:
  constexpr Number() = default;
  constexpr Number(double value) : floating_point_(value), is_integer_(false) {}
  /// Throws std::overflow_error if `value` exceeds the range of int64.
  template <std::integral T>
  constexpr Number(T value) : integer_(static_cast<std::int64_t>(value)) {
    if (integer_ < 0 && std::is_unsigned_v<T>) {
      throw std::overflow_error(std::to_string(value) + " does not fit a 64-bit signed integer");
    }
  }

  /// Returns whether the type is int64. It is false for a double with an integer value.
  constexpr bool is_integer() const { return is_integer_; }
  /// Returns the value converted by static_cast, without a range check.
  template <class T>
  constexpr T as() const {
    return is_integer_ ? static_cast<T>(integer_) : static_cast<T>(floating_point_);
  }

 private:
  union {
    std::int64_t integer_ = 0;
    double floating_point_;
  };
  bool is_integer_ = true;
};

/// Returns the shortest text that parses to the value of `number`.
std::string to_string(Number number);
/// Parses all of `text` as an int64, or else as a double. Returns nullopt if it is neither.
std::optional<Number> parse_number(std::string_view text);

/// The element type of an array.
enum class DType : std::uint8_t {
  boolean,
  int8,
  uint8,
  int16,
  uint16,
  int32,
  uint32,
  int64,
  uint64,
  float32,
  float64
};

/// Returns NumPy's name for `dtype`, such as "float32".
std::string_view name(DType dtype);
/// Returns the type whose name is `text`. Throws a ValueError that lists the valid names.
DType parse_dtype(std::string_view text);

/// A C++ type that has a DType.
template <class T>
concept Element = std::is_arithmetic_v<T> && sizeof(T) <= 8;

/// Returns the DType of T.
template <Element T>
constexpr DType get_dtype() {
  if (std::is_same_v<T, bool>) return DType::boolean;
  if (std::is_floating_point_v<T>) return sizeof(T) == 4 ? DType::float32 : DType::float64;
  if (sizeof(T) == 1) return std::is_signed_v<T> ? DType::int8 : DType::uint8;
  if (sizeof(T) == 2) return std::is_signed_v<T> ? DType::int16 : DType::uint16;
  if (sizeof(T) == 4) return std::is_signed_v<T> ? DType::int32 : DType::uint32;
  return std::is_signed_v<T> ? DType::int64 : DType::uint64;
}

/// The distance of a cell or node that no source reaches: infinity, or the maximum of T.
template <class T>
inline constexpr T kUnreached = std::is_floating_point_v<T> ? std::numeric_limits<T>::infinity()
                                                            : std::numeric_limits<T>::max();

/// A non-owning view of an array. Functions copy the data that they retain, so the array need only
/// outlive the call. A default-constructed View converts to false and denotes an omitted argument.
struct View {
  const void* data = nullptr;
  DType dtype = DType::boolean;
  Shape shape{};
  Strides strides{};  ///< In elements. A stride may be zero or negative.

  explicit constexpr operator bool() const { return shape.ndim() > 0; }
};

/// An array whose memory is valid while `owner` exists.
struct Array {
  std::shared_ptr<const void> owner;
  View view;
};

/// Returns a view of a row-major array whose element type is known only at run time.
constexpr View view(const void* data, DType dtype, const Shape& shape) {
  Strides strides;
  for (std::size_t axis = 0; axis < shape.ndim(); ++axis) strides.push_back(1);
  for (std::size_t axis = shape.ndim(); axis-- > 1;) {
    strides[axis - 1] = strides[axis] * shape[axis];
  }
  return {data, dtype, shape, strides};
}

/// Returns a view of a row-major array.
template <Element T>
constexpr View view(const T* data, const Shape& shape) {
  return view(data, get_dtype<T>(), shape);
}

/// Returns a view of a strided array. Throws std::invalid_argument if `strides` and `shape` differ
/// in length.
template <Element T>
constexpr View view(const T* data, const Shape& shape, const Strides& strides) {
  if (strides.ndim() != shape.ndim())
    throw std::invalid_argument("view: strides must have one value per axis");
  return {data, get_dtype<T>(), shape, strides};
}

/// Returns a view that is true in every cell, such as the `passable` of a grid without walls. O(1).
inline View make_all_true_view(const Shape& shape) {
  static constexpr bool kTrue = true;
  View result = view(&kTrue, shape);
  for (std::size_t axis = 0; axis < shape.ndim(); ++axis) result.strides[axis] = 0;
  return result;
}

/// Returns a row-major view of `values`. Throws std::invalid_argument unless its size is
/// get_element_count(shape).
template <std::ranges::contiguous_range Range>
View view(const Range& values, const Shape& shape) {
  if (std::ranges::size(values) != get_element_count(shape)) {
    throw std::invalid_argument("view: " + std::to_string(std::ranges::size(values)) +
                                " values do not match the shape " + to_string(shape));
  }
  return view(std::ranges::data(values), get_dtype<std::ranges::range_value_t<Range>>(), shape);
}

/// Returns a 1D view of `values`, such as one label per source.
template <std::ranges::contiguous_range Range>
View view(const Range& values) {
  return view(values, {std::ranges::size(values)});
}

}  // namespace brushfire
