// A 2D or 3D space of cells.
#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "brushfire/array.hpp"
#include "brushfire/georeference.hpp"
#include "brushfire/moves.hpp"
#include "brushfire/space.hpp"

namespace brushfire {

namespace detail {
struct StagingBuffers;
}

/// The rule for the cost of the edge from cell u to cell v by move k.
enum class Step : std::uint8_t {
  enter,  ///< weight * cost[v]
  mean,   ///< (cost[u] + cost[v]) * (weight / 2)
  move,   ///< weight * cost[k][u]
};

/// The cells that must be open for a diagonal move.
enum class Corners : std::uint8_t {
  sealed,  ///< All cells of at least one equivalent sequence of single-axis moves.
  clear,   ///< All cells of the bounding box of the move.
  cut,     ///< Only the two ends of the move.
};

/// Where searches of a grid run. It never changes an answer.
enum class Device : std::uint8_t {
  cpu,
  cuda,  ///< Each search uploads the grid. See cuda.hpp for arrays that are already on a device.
};

/// Returns the Device whose name is `text`. Throws a ValueError that lists the valid names.
Device parse_device(std::string_view text);
/// Returns the Step whose name is `text`. Throws a ValueError that lists the valid names.
Step parse_step(std::string_view text);
/// Returns the Corners whose name is `text`. Throws a ValueError that lists the valid names.
Corners parse_corners(std::string_view text);

/// The physical size of a cell. It converts to false if no size is given.
struct Spacing {
  std::vector<double> axes{};  ///< One size for all axes, or one per axis.
  /// For 2D longitude-latitude maps: one cell width per row. `axes` then holds only the height.
  std::vector<double> column_widths{};
  /// One cell height per row. It requires `column_widths`, and replaces `axes`.
  std::vector<double> row_heights{};

  explicit operator bool() const {
    return !axes.empty() || !column_widths.empty() || !row_heights.empty();
  }
};

/// Returns the cell sizes of a grid with `row_count` rows, in O(row_count). Throws ValueError if
/// the cells are not rectangles, if the system is neither Cartesian nor WGS 84, or if a geographic
/// map is rotated or has a latitude beyond a pole.
Spacing compute_spacing(const Georeference& georeference, std::int64_t row_count);

/// The axes with periodic boundaries: one value for all axes, or one per axis.
struct Wrap {
  Wrap(bool all = false) : axes{all, all, all} {}
  Wrap(bool rows, bool columns) : axes{false, rows, columns}, ndim(2) {}
  Wrap(bool planes, bool rows, bool columns) : axes{planes, rows, columns}, ndim(3) {}

  std::array<bool, 3> axes;  ///< Planes, rows and columns.
  std::size_t ndim = 0;      ///< The number of values given; 0 is valid for 2D and 3D.
};

/// Parses "all", a subset of "planes,rows,columns", or one truth value per axis, such as "0,1".
/// Throws ValueError for any other text.
Wrap parse_wrap(std::string_view text);

/// An additional directed edge, such as a stair or a portal. It is disabled while either end is a
/// wall.
struct Link {
  Cell from;
  Cell to;
  Number price = 1;  ///< The edge cost, which must be finite and non-negative.
};

/// The inputs of a Grid, which requires at least one of `passable`, `cost` and `regions`. The
/// defaults are 4 or 6 moves and Step::enter; with `spacing` or `georeference`, they are 8 or 26
/// moves and Step::mean.
struct GridOptions {
  View passable{};   ///< Zero is a wall; all non-zero values must be equal.
  View cost{};       ///< NaN and infinity are walls. Other values must not be negative.
  View cost_mask{};  ///< Shaped like `cost`: where it is non-zero, the cost counts as NaN.
  Moves moves{};
  std::optional<Step> step{};
  Spacing spacing{};
  std::optional<Corners> corners{};  ///< Default: sealed for numbered moves, cut for listed ones.
  Wrap wrap{};
  std::vector<Link> links{};
  /// Requires a 2D grid. Without `spacing`, the cell sizes are those of compute_spacing.
  std::optional<Georeference> georeference{};
  /// Integer labels. An edge exists only between two cells with the same non-zero label, and for
  /// `corners` every other label is a wall. Given alone, it implies that all cells are passable.
  View regions{};
  SpaceMetadata metadata{};
  Device device = Device::cpu;
  int threads = 0;  ///< The maximum thread count for reading the arrays; 0 is automatic.
};

/// Throws TooLarge, naming `subject`, if `shape` exceeds the cell limit of a Grid, or if
/// `bytes_per_cell` for each of its cells exceeds the available memory.
void check_cell_count(std::string_view subject, const Shape& shape, double bytes_per_cell);

/// A 2D or 3D grid of cells, with walls, costs and a set of moves.
class Grid : public Space {
 public:
  /// Copies and validates the arrays, in O(cells). Throws ValueError for an invalid shape, value or
  /// option, TypeError for floating-point `regions`, OverflowError for an integer cost that exceeds
  /// int64, and TooLarge beyond 4,000,000,000 cells or the available memory.
  explicit Grid(const GridOptions& options);

  /// Replaces the contents with Grid(options), reusing memory. Existing fields and copies of the
  /// grid are unaffected. If it throws, the grid is unchanged.
  void assign(const GridOptions& options);

  /// Returns whether `cell` is within bounds and is not a wall. O(1).
  bool passable(const Cell& cell) const;
  /// Writes passable(cell) for every cell to `output`, in row-major order. Throws ValueError unless
  /// `output` has one element per cell. O(cells).
  void copy_passable(std::span<bool> output) const;
  /// Returns the moves, in the order of the layers of `cost` under Step::move.
  std::vector<Move> moves() const;
  /// Returns GridOptions::georeference.
  const std::optional<Georeference>& georeference() const;
  /// Returns whether the grid was given `spacing` or a georeference.
  bool has_spacing() const;
  /// Returns the size of the cells in `row` along planes, rows and columns; ones without spacing.
  std::array<double, 3> get_cell_size(std::int64_t row = 0) const;
  /// Returns a row-major mask of the cells whose center is farther than `radius` from the center
  /// of every wall. O(cells). Throws ValueError if `radius` is negative, or if the grid has hex
  /// moves, wrapped axes or per-row spacing.
  std::vector<std::uint8_t> compute_clearance_mask(double radius) const;

 private:
  friend class Space;

  explicit Grid(const Space& space) : Space(space) {}

  std::shared_ptr<const detail::SpaceData> back_buffer_;
  std::shared_ptr<detail::StagingBuffers> staging_;
};

}  // namespace brushfire
