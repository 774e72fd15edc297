// The moves of a grid: the offsets and weights of the edges that leave each cell.
#pragma once

#include <initializer_list>
#include <optional>
#include <string_view>
#include <utility>
#include <vector>

#include "brushfire/array.hpp"

namespace brushfire {

/// An edge from each cell to the cell at `offset`. `weight` must be finite and non-negative.
struct Move {
  Cell offset;
  Number weight = 1;
};

/// The layout of hexagonal cells in an array. Axial: the neighbors are along the axes, at (-1, 1)
/// and at (1, -1). The others shift the odd or even rows (r) to the right, or columns (q) down, by
/// half a cell.
enum class Hex : std::uint8_t { axial, odd_r, even_r, odd_q, even_q };

/// A built-in set of moves, whose weights are their lengths, or a list with explicit weights. A
/// default-constructed Moves selects the default of the grid.
class Moves {
 public:
  Moves() = default;
  Moves(std::vector<Move> listed) : listed_(std::move(listed)), is_listed_(true) {}
  Moves(std::initializer_list<Move> listed) : listed_(listed), is_listed_(true) {}

  /// Returns the built-in set of `count` moves: 4, 8 or 16 in 2D, and 6, 18 or 26 in 3D. Throws
  /// ValueError for any other `count`.
  static Moves numbered(int count);
  static Moves four() { return numbered(4); }
  static Moves eight() { return numbered(8); }
  static Moves sixteen() { return numbered(16); }
  static Moves six() { return numbered(6); }
  static Moves eighteen() { return numbered(18); }
  static Moves twenty_six() { return numbered(26); }

  /// Returns the six moves of a hexagonal grid. Each has the integer weight 1, or `spacing`. An
  /// offset layout lists eight moves, of which six apply to each cell.
  static Moves hex(Hex layout = Hex::axial);

  /// Returns a list of the unit offsets along each axis, in lexicographic order. Throws ValueError
  /// unless `ndim` is 2 or 3.
  static Moves cross(Number weight, int ndim = 2);
  /// Returns a list of the non-zero offsets with a Chebyshev length up to `radius`, in
  /// lexicographic order. Throws ValueError unless `ndim` is 2 or 3 and `radius` is 1 to 31 (1 to 7
  /// in 3D).
  static Moves box(int radius, Number weight, int ndim = 2);

  /// Concatenates two lists. A grid uses the minimum weight of a duplicate offset. Throws
  /// ValueError if an operand is not a list.
  friend Moves operator+(Moves first, const Moves& second);

  /// Returns false for a default-constructed Moves.
  bool is_given() const { return is_listed_ || number_ != 0 || hex_; }
  /// Returns the layout of hexagonal moves, or nullopt for other moves.
  std::optional<Hex> get_hex_layout() const { return hex_; }
  /// Returns whether the moves are an explicit list.
  bool is_listed() const { return is_listed_; }
  /// Returns the explicit list, which is empty for a built-in set.
  const std::vector<Move>& get_list() const { return listed_; }
  /// Returns the `count` of numbered(), or 0 for other moves.
  int number() const { return number_; }

 private:
  std::vector<Move> listed_;
  int number_ = 0;
  std::optional<Hex> hex_;
  bool is_listed_ = false;
};

/// Returns the built-in set whose name is `text`, such as "8", "hex" or "hex-odd-r". Throws a
/// ValueError that lists the valid names.
Moves parse_moves(std::string_view text);

}  // namespace brushfire
