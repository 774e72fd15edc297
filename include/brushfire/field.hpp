// The result of a search: the distance, the nearest source and a shortest path of every vertex.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string_view>
#include <utility>
#include <vector>

#include "brushfire/array.hpp"
#include "brushfire/grid.hpp"
#include "brushfire/statistics.hpp"

namespace brushfire {

/// A shortest-path algorithm. `automatic` selects one from the edge costs and the size of the
/// space.
enum class Method : std::uint8_t {
  automatic,
  bfs,
  zero_one,
  buckets,
  dijkstra,
  bellman_ford,
  tiles
};

/// Returns "auto", "bfs", "zero-one", "buckets", "dijkstra", "bellman-ford" or "tiles".
std::string_view name(Method method);
/// Returns the method whose name is `text`. Throws a ValueError that lists the valid names.
Method parse_method(std::string_view text);

/// A callback that receives the completed fraction, from 0 to 1, about every 50 ms on the calling
/// thread. If it returns false, the operation throws Cancelled. An exception from it propagates.
using Progress = std::function<bool(double)>;

/// A path whose cost has the type T.
template <class T>
struct Path {
  std::vector<Cell> cells;  ///< Both ends included, in the direction of travel.
  T cost;                   ///< The distance of the queried cell, including the source's `start`.
};

namespace detail {
class FieldData;
struct FieldAccess;
}  // namespace detail

/// A field whose distance type is known only at run time. All arrays are row-major, and are valid
/// until the field is destroyed or reused by a search. Every array but the distances is computed on
/// first use, in O(vertices + edges). Threads may read a field concurrently.
///
/// Accessors throw StateError if no search has filled the field, ValueError if `cell` is out of
/// bounds, and TypeError if a template argument is not the element type of the array.
class AnyField {
 public:
  AnyField();
  AnyField(AnyField&&) noexcept;
  AnyField& operator=(AnyField&&) noexcept;
  ~AnyField();

  /// Returns the shape of the space.
  const Shape& shape() const;
  /// Returns the space that was searched, in O(1).
  Space get_space() const;
  /// Returns whether the values are the times of last_departure, and the sources are its exits.
  bool is_departure() const;
  /// Returns the flat indices of the sources, without those that were skipped.
  std::span<const std::uint32_t> get_source_indices() const;
  /// Returns the value that `nearest` has for each element of get_source_indices().
  Array get_source_ids() const;
  /// Returns whether the search was given `labels`.
  bool has_labels() const;
  /// Returns the method that finished the search.
  Method method() const;
  /// Returns the engines that ran and their work counts.
  SearchStatistics statistics() const;

  /// Returns the distances, with kUnreached where no source reaches.
  View distance_view() const;
  /// Returns the int32 index of each vertex's nearest source, or -1 if it is unreached. With
  /// `labels`, returns the label of that source in the labels' type, or 0.
  View nearest_view() const;
  /// Returns the offset from each cell of a grid to its parent, with the shape (*shape, ndim), and
  /// zeros for a cell without a parent. The type is int8, or int32 if a move or a link is longer
  /// than 127.
  View flow_view() const;

  /// Returns a mask of the vertices that a source reaches.
  std::span<const bool> reached() const;
  /// Returns whether a source reaches `cell`. O(1).
  bool reached(const Location& cell) const;
  /// Returns whether `cell` is a wall. O(1).
  bool is_wall(const Location& cell) const;
  /// Returns the distance of `cell`, or nullopt if it is unreached. O(1).
  std::optional<Number> distance_at(const Location& cell) const;

  /// Returns nearest_view() as a span. `Label` is the type of `labels`, or int32 without labels.
  template <Element Label = std::int32_t>
  std::span<const Label> nearest() const {
    return as_span<Label>(nearest_view());
  }
  /// Returns the element of nearest() for `cell`.
  template <Element Label = std::int32_t>
  Label nearest(const Location& cell) const {
    return nearest<Label>()[to_index(cell)];
  }
  /// Returns flow_view() as a span.
  template <Element Offset = std::int8_t>
  std::span<const Offset> flow() const {
    return as_span<Offset>(flow_view());
  }

  /// Returns the flat index of each vertex's parent in the shortest-path forest, or -1 if it has
  /// none.
  std::span<const std::int64_t> parent() const;
  /// Returns the parent of `cell`, or nullopt if it has none. With one source and no zero-cost
  /// edges, it examines only the neighbors of `cell`.
  std::optional<Cell> next(const Location& cell) const;

  /// Returns a shortest path between `cell` and its nearest source, or nullopt if it is unreached.
  std::optional<Path<Number>> path(const Location& cell) const;
  /// Returns the reached cell with the maximum distance, and that distance, or nullopt if no cell
  /// is reached. Ties go to the lowest index. O(vertices).
  std::optional<std::pair<Cell, Number>> farthest() const;

 protected:
  /// Returns the flat index of `cell`, after a bounds check.
  std::size_t to_index(const Location& cell) const;

  /// Returns `array` as a span, after a check of its element type.
  template <class T>
  static std::span<const T> as_span(const View& array) {
    require_dtype(array.dtype, get_dtype<T>());
    return {static_cast<const T*>(array.data), get_element_count(array.shape)};
  }

 private:
  friend struct detail::FieldAccess;

  static void require_dtype(DType actual, DType expected);
  /// Throws StateError if no search has filled the field.
  detail::FieldData& get_result() const;

  std::shared_ptr<detail::FieldData> data_;
};

/// A field with distances of type T.
template <Element T>
class Field : public AnyField {
 public:
  /// Returns the distances, with kUnreached<T> where no source reaches.
  std::span<const T> distance() const { return as_span<T>(distance_view()); }
  /// Returns the element of distance() for `cell`.
  T distance(const Location& cell) const { return distance()[to_index(cell)]; }

  /// Returns AnyField::path(cell) with a cost of type T.
  std::optional<Path<T>> path(const Location& cell) const {
    auto result = AnyField::path(cell);
    if (!result) return std::nullopt;
    return Path<T>{std::move(result->cells), result->cost.template as<T>()};
  }

  /// Returns AnyField::farthest() with a distance of type T.
  std::optional<std::pair<Cell, T>> farthest() const {
    const auto result = AnyField::farthest();
    if (!result) return std::nullopt;
    return std::pair{result->first, result->second.template as<T>()};
  }
};

}  // namespace brushfire
