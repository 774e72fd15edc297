// Multi-source shortest-path distances to every cell or node.
#pragma once

#include <array>
#include <initializer_list>
#include <memory>
#include <optional>
#include <span>
#include <variant>
#include <vector>

#include "brushfire/array.hpp"
#include "brushfire/field.hpp"
#include "brushfire/grid.hpp"

namespace brushfire {

/// The cells or nodes where a search starts. It copies a braced list or a temporary container, and
/// refers to any other container or View, which must outlive it.
class Sources {
 public:
  /// The input of mask().
  struct Mask {
    View array;
  };
  /// The input of coordinates(), or a container of nodes.
  struct Coordinates {
    View array;
  };
  /// A short list, stored without allocation.
  struct InlineCells {
    static constexpr std::size_t kCapacity = 8;

    std::array<Cell, kCapacity> cells;
    std::size_t count;
  };
  using Input = std::variant<std::monostate, Cell, std::span<const Cell>, InlineCells,
                             std::vector<Cell>, Mask, Coordinates, std::span<const std::uint32_t>>;

  /// No sources. A search with `labels` then starts at their non-zero cells.
  Sources() = default;
  /// One cell.
  Sources(const Cell& cell) : input_(cell) {}
  /// One cell of a grid, or any number of nodes of a graph.
  template <std::integral... Values>
  Sources(std::integral auto first, Values... rest) {
    if constexpr (sizeof...(rest) < Cell::kMaxAxes) {
      input_ = Cell(Location(first, rest...));
    } else {
      copy_cells(std::array{Location(first), Location(rest)...});
    }
  }
  /// A list of cells.
  Sources(std::initializer_list<Cell> cells) { copy_cells(cells); }
  /// A container of cells, or of a graph's nodes.
  template <std::ranges::contiguous_range Range, class Value = std::ranges::range_value_t<Range>>
    requires(!std::derived_from<std::remove_cvref_t<Range>, Cell> &&
             (std::same_as<Value, Cell> || std::integral<Value>))
  Sources(Range&& values) {
    if constexpr (!std::ranges::borrowed_range<Range>) {
      copy_cells(values);
    } else if constexpr (std::integral<Value>) {
      input_ = Coordinates{view(values)};
    } else {
      input_ = std::span<const Cell>(values);
    }
  }

  /// Returns the non-zero cells of `array`, which has the shape of the space, numbered in row-major
  /// order.
  static Sources mask(const View& array) { return from_input(Mask{array}); }
  /// Returns the cells in the rows of the integer `array`, or the nodes in a 1D `array`.
  static Sources coordinates(const View& array) { return from_input(Coordinates{array}); }
  /// Returns the cells or nodes with the row-major `indices`.
  static Sources flat(std::span<const std::uint32_t> indices) { return from_input(indices); }

  /// Returns false for a default-constructed Sources.
  explicit operator bool() const { return !std::holds_alternative<std::monostate>(input_); }
  /// Returns the input in the form in which it was given.
  const Input& get_input() const { return input_; }
  /// Returns the list of cells, if the input is one.
  std::optional<std::span<const Cell>> get_cells() const {
    if (const auto* cells = std::get_if<std::span<const Cell>>(&input_)) return *cells;
    if (const auto* cells = std::get_if<std::vector<Cell>>(&input_)) return *cells;
    const auto* list = std::get_if<InlineCells>(&input_);
    if (list == nullptr) return std::nullopt;
    return std::span(list->cells.data(), list->count);
  }

  /// Returns the argument name that error messages use.
  std::string_view name() const { return name_; }
  /// Returns a copy whose name() is `argument_name`, which must outlive it.
  Sources named(std::string_view argument_name) const {
    Sources copy = *this;
    copy.name_ = argument_name;
    return copy;
  }

 private:
  static Sources from_input(const auto& input) {
    Sources sources;
    sources.input_ = input;
    return sources;
  }

  void copy_cells(const auto& values) {
    const std::size_t count = std::ranges::size(values);
    Cell* cells = count <= InlineCells::kCapacity
                      ? input_.emplace<InlineCells>(InlineCells{{}, count}).cells.data()
                      : input_.emplace<std::vector<Cell>>(count).data();
    for (const auto& value : values) *cells++ = Location(value);
  }

  Input input_;
  std::string_view name_ = "sources";
};

/// Whether a source on a wall is an error or is ignored.
enum class OnWall : std::uint8_t { error, skip };
/// Returns the value whose name is `text`. Throws a ValueError that lists the valid names.
OnWall parse_on_wall(std::string_view text);

/// The options of search.
struct SearchOptions {
  /// The integer values that `nearest` reports: one per source, or an array shaped like the space.
  View labels{};
  /// The initial distances of the sources: one number, one per source, or an array shaped like the
  /// grid.
  std::variant<Number, View> start{};
  /// The maximum distance. Vertices beyond it are unreached, and are not expanded.
  std::optional<Number> limit{};
  /// Deadlines, shaped like the space: a vertex, even a source, is reached only at a distance
  /// strictly below its value. Infinity and the maximum of an integer type mean no deadline, so the
  /// distances of another field are a valid input.
  View before{};
  /// Computes the distances to the sources instead of from them.
  bool reverse = false;
  OnWall on_wall = OnWall::error;
  /// The type of the distances of an AnyField. The search throws if a distance is not
  /// representable.
  std::optional<DType> dtype{};
  /// Never changes the result. The search throws ValueError if the method does not support the
  /// input.
  Method method = Method::automatic;
  /// The maximum thread count; 0 is automatic.
  int threads = 0;
  Progress progress{};
};

class Workspace;

namespace detail {
struct SearchScratch;

void search_into(const Space& space, const Sources& sources, const SearchOptions& options,
                 std::optional<DType> dtype, AnyField& field, Workspace* workspace);
}  // namespace detail

/// Scratch memory that consecutive searches reuse. Concurrent searches must not share it.
class Workspace {
 public:
  Workspace();
  Workspace(Workspace&&) noexcept;
  Workspace& operator=(Workspace&&) noexcept;
  ~Workspace();

 private:
  friend void detail::search_into(const Space&, const Sources&, const SearchOptions&,
                                  std::optional<DType>, AnyField&, Workspace*);

  std::unique_ptr<detail::SearchScratch> scratch_;
};

/// Returns the distance from the nearest of `sources` to every vertex of `space`, as int32, int64
/// or double unless `options.dtype` is set.
///
/// O(vertices + edges) if the edge costs are all equal, or all 0 or k. Other non-negative costs add
/// at most a logarithmic factor, and negative weights take O(nodes * edges).
///
/// Throws ValueError or TypeError for an invalid argument, OverflowError if a distance exceeds its
/// type, NegativeCycle, TooLarge if the memory is not available, or Cancelled.
inline AnyField search(const Space& space, const Sources& sources,
                       const SearchOptions& options = {}) {
  AnyField field;
  detail::search_into(space, sources, options, options.dtype, field, nullptr);
  return field;
}

/// Returns the distances as T. Throws OverflowError if one is outside the range of T, and
/// ValueError if T is an integer type and one is fractional.
template <Element T>
Field<T> search(const Space& space, const Sources& sources, const SearchOptions& options = {}) {
  Field<T> field;
  detail::search_into(space, sources, options, get_dtype<T>(), field, nullptr);
  return field;
}

/// Stores the distances in `field`, reusing its memory and that of `workspace`: on one thread, a
/// repeated search allocates nothing. If it throws, `field` is left empty.
template <Element T>
void search(const Space& space, const Sources& sources, const SearchOptions& options,
            Field<T>& field, Workspace& workspace) {
  detail::search_into(space, sources, options, get_dtype<T>(), field, &workspace);
}

}  // namespace brushfire
