#include "grid/stencil.hpp"

#include <algorithm>
#include <cmath>

#include "base/error.hpp"

namespace brushfire::detail {
namespace {

bool is_less(Number a, Number b) {
  return a.is_integer() && b.is_integer() ? a.as<std::int64_t>() < b.as<std::int64_t>()
                                          : a.as<double>() < b.as<double>();
}

void set_move_weight(StencilMove& move, Number weight) {
  move.weight = weight.as<double>();
  move.has_integer_weight = weight.is_integer();
  move.integer_weight = weight.is_integer() ? weight.as<std::int64_t>() : 0;
}

StencilMove& add_move(const Point& offset, Number weight, Stencil& stencil) {
  StencilMove& move = stencil.moves.emplace_back(offset);
  set_move_weight(move, weight);
  return move;
}

CellSize get_validated_cell_size(const Spacing& spacing, const Extent& extent, std::size_t ndim) {
  for (const auto* sizes : {&spacing.axes, &spacing.column_widths, &spacing.row_heights}) {
    for (const double size : *sizes) {
      // The square of a size must neither underflow nor overflow.
      if (!(size >= 1e-150 && size <= 1e150))
        throw_error(ErrorCode::invalid_value,
                    "{} must be positive and finite (1e-150 to 1e150), not {}", Argument("spacing"),
                    size);
    }
  }
  const std::vector<double>& axes = spacing.axes;
  if (!spacing.column_widths.empty() || !spacing.row_heights.empty()) {
    if (ndim != 2 ||
        (spacing.row_heights.empty() ? axes.size() != 1
                                     : spacing.row_heights.size() != spacing.column_widths.size()))
      throw_error(ErrorCode::wrong_shape,
                  "{}: column widths need a 2D grid, and either one row height or one per row",
                  Argument("spacing"));
    if (std::ssize(spacing.column_widths) != extent.get_row_count()) {
      throw_error(ErrorCode::wrong_shape, "{} has {} column widths for {} rows",
                  Argument("spacing"), spacing.column_widths.size(), extent.get_row_count());
    }
    return {1, spacing.row_heights.empty() ? axes[0] : spacing.row_heights[0],
            spacing.column_widths[0]};
  }
  if (axes.empty()) return {1, 1, 1};
  if (axes.size() == 1) return {axes[0], axes[0], axes[0]};
  if (axes.size() != ndim)
    throw_error(ErrorCode::wrong_shape, "{} has {} values for a {}D grid", Argument("spacing"),
                axes.size(), ndim);
  return {axes[0], axes[ndim - 2], axes[ndim - 1]};
}

double compute_length(const Point& offset, const CellSize& size) {
  const auto compute_squared_length = [](std::int64_t cell_count, double axis_size) {
    return (static_cast<double>(cell_count) * axis_size) *
           (static_cast<double>(cell_count) * axis_size);
  };
  return std::sqrt(compute_squared_length(offset.plane, size[0]) +
                   compute_squared_length(offset.row, size[1]) +
                   compute_squared_length(offset.column, size[2]));
}

void add_numbered_moves(const GridOptions& options, std::size_t ndim, Stencil& stencil) {
  int count = options.moves.number();
  if (count == 0) count = stencil.has_spacing ? (ndim == 2 ? 8 : 26) : (ndim == 2 ? 4 : 6);
  if ((count == 4 || count == 8 || count == 16) != (ndim == 2)) {
    throw_error(ErrorCode::incompatible_arguments, "{} is not valid for a {}D grid, which takes {}",
                Option{"moves", std::to_string(count)}, ndim,
                ndim == 2 ? "4, 8 or 16" : "6, 18 or 26");
  }
  const int max_axis_count = count <= 6 ? 1 : count == 26 ? 3 : 2;
  const bool has_unit_weights = max_axis_count == 1 && !stencil.has_spacing;
  stencil.moves.reserve(count);
  for_each_offset(count == 16 ? 2 : 1, ndim, [&](const Point& offset) {
    const bool is_knight = std::abs(offset.row * offset.column) == 2;
    if (count_nonzero_axes(offset) > max_axis_count ||
        (get_chebyshev_length(offset) > 1 && !is_knight))
      return;
    add_move(offset, has_unit_weights ? Number(1) : compute_length(offset, stencil.cell_size),
             stencil)
        .is_knight = is_knight;
  });
}

void add_hex_moves(Hex layout, std::size_t ndim, Stencil& stencil) {
  if (ndim != 2)
    throw_error(ErrorCode::incompatible_arguments, "hex {} need a 2D grid", Argument("moves"));
  if (!stencil.row_sizes.empty() || stencil.cell_size[1] != stencil.cell_size[2])
    throw_error(ErrorCode::incompatible_arguments,
                "{}: a hex grid takes one number, the distance between adjacent cells",
                Argument("spacing"));
  const bool shifts_rows = layout == Hex::odd_r || layout == Hex::even_r;
  const bool shifts_odd = layout == Hex::odd_r || layout == Hex::odd_q;
  stencil.is_staggered = layout != Hex::axial;
  for_each_offset(1, 2, [&](const Point& offset) {
    if (layout == Hex::axial && offset.row == offset.column) return;
    StencilMove& move =
        add_move(offset, stencil.has_spacing ? stencil.cell_size[2] : Number(1), stencil);
    if (stencil.is_staggered && count_nonzero_axes(offset) == 2) {
      // A cell of a shifted row or column has only the diagonals in the direction of the shift.
      const bool is_enabled_on_odd = ((shifts_rows ? offset.column : offset.row) > 0) == shifts_odd;
      const std::uint8_t odd_parity_mask = shifts_rows ? 0b1100 : 0b1010;
      move.disabled_parity_mask = is_enabled_on_odd ? odd_parity_mask ^ 0b1111 : odd_parity_mask;
    }
  });
}

void add_listed_moves(const std::vector<Move>& listed, std::size_t ndim, Step step,
                      Stencil& stencil) {
  if (listed.size() > kMaxMoveCount)
    throw_error(ErrorCode::invalid_value, "{} has {} entries; the limit is {}", Argument("moves"),
                listed.size(), kMaxMoveCount);
  for (const auto& [cell, weight] : listed) {
    if (cell.ndim() != ndim)
      throw_error(ErrorCode::wrong_shape, "{}: the offset {} is not valid for a {}D grid",
                  Argument("moves"), to_string(cell), ndim);
    constexpr std::int64_t kMaxOffset = 1 << 30;
    if (std::ranges::any_of(cell,
                            [](auto value) { return value < -kMaxOffset || value > kMaxOffset; })) {
      throw_error(ErrorCode::invalid_value, "{}: the offset {} is longer than the limit of {}",
                  Argument("moves"), to_string(cell), kMaxOffset);
    }
    const Point offset = to_point(cell);
    if (offset == Point{})
      throw_error(ErrorCode::invalid_value, "{}: the offset {} must not be zero", Argument("moves"),
                  to_string(cell));
    if (!(weight.as<double>() >= 0) || std::isinf(weight.as<double>())) {
      throw_error(ErrorCode::invalid_value,
                  "{}: the weight of {} must be finite and not negative, not {}", Argument("moves"),
                  to_string(cell), weight);
    }
    stencil.has_integer_weights &= weight.is_integer();
    const auto duplicate = std::ranges::find(stencil.moves, offset, &StencilMove::offset);
    if (duplicate == stencil.moves.end()) {
      add_move(offset, weight, stencil);
    } else if (step == Step::move) {
      throw_error(ErrorCode::incompatible_arguments,
                  "{} lists the offset {} twice, which {} does not allow", Argument("moves"),
                  to_string(cell), Option{"step", "move"});
    } else if (is_less(weight, get_move_weight(*duplicate))) {
      set_move_weight(*duplicate, weight);
    }
  }
  stencil.is_symmetric = std::ranges::all_of(stencil.moves, [&](const StencilMove& move) {
    const auto reverse = std::ranges::find(stencil.moves, -move.offset, &StencilMove::offset);
    return reverse != stencil.moves.end() &&
           !is_less(get_move_weight(*reverse), get_move_weight(move));
  });
}

// Appends the alternative sets of cells that must be open for `move`.
void add_corner_alternatives(StencilMove& move, Corners corners, const Extent& extent,
                             Stencil& stencil) {
  const Point& to = move.offset;
  const int axes = count_nonzero_axes(to);
  if (!move.is_knight && (corners == Corners::cut || axes < 2 || get_chebyshev_length(to) > 1))
    return;
  move.first_required_cell = static_cast<std::uint32_t>(stencil.required_cells.size());
  const auto require_cell = [&](const Point& offset) {
    stencil.required_cells.push_back({offset, extent.to_index(offset)});
  };
  const std::array<Point, 3> components = {{{to.plane, 0, 0}, {0, to.row, 0}, {0, 0, to.column}}};
  if (move.is_knight) {
    const Point straight = {0, to.row / 2, to.column / 2};
    require_cell(straight);
    require_cell(to - straight);
  } else if (axes == 2) {
    for (const Point& component : components) {
      if (component != Point{}) require_cell(component);
    }
  } else if (corners == Corners::clear) {
    for (const Point& component : components) {
      require_cell(component);
      require_cell(to - component);
    }
  } else {
    for (const Point& first : components) {
      for (const Point& second : components) {
        if (second == first) continue;
        require_cell(first);
        require_cell(first + second);
      }
    }
  }
  const auto cell_count =
      static_cast<std::uint8_t>(stencil.required_cells.size() - move.first_required_cell);
  move.alternative_size = move.is_knight || corners == Corners::clear ? cell_count : axes - 1;
  move.alternative_count = cell_count / move.alternative_size;
  stencil.has_corner_checks = true;
}

// A move between two rows uses their mean cell size, so that its reverse has the same weight.
void add_row_weights(Stencil& stencil) {
  const std::int64_t row_count = std::ssize(stencil.row_sizes);
  for (const StencilMove& move : stencil.moves) {
    for (std::int64_t row = 0; row < row_count; ++row) {
      const CellSize& from = stencil.row_sizes[row];
      const CellSize& to =
          stencil.row_sizes[std::clamp<std::int64_t>(row + move.offset.row, 0, row_count - 1)];
      stencil.row_weights.push_back(
          compute_length(move.offset, {1, (from[1] + to[1]) / 2, (from[2] + to[2]) / 2}));
    }
  }
}

void compute_weight_statistics(Stencil& stencil) {
  stencil.min_weight = stencil.max_weight =
      stencil.moves.empty() ? Number(0) : get_move_weight(stencil.moves[0]);
  stencil.min_positive_weight = stencil.min_weight;
  const auto add_weight = [&](Number weight) {
    const auto value = weight.as<double>();
    if (is_less(weight, stencil.min_weight)) stencil.min_weight = weight;
    if (is_less(stencil.max_weight, weight)) stencil.max_weight = weight;
    if (value > 0 && (stencil.min_positive_weight.as<double>() == 0 ||
                      is_less(weight, stencil.min_positive_weight))) {
      stencil.min_positive_weight = weight;
    }
    stencil.has_integer_valued_weights &= weight.is_integer() || value == std::floor(value);
  };
  for (const StencilMove& move : stencil.moves) {
    stencil.has_integer_weights &= move.has_integer_weight;
    add_weight(get_move_weight(move));
  }
  for (const double weight : stencil.row_weights) add_weight(weight);
}

}  // namespace

bool Stencil::is_subset_of_4_connected() const {
  return std::ranges::all_of(moves, [](const StencilMove& move) {
    return move.offset.plane == 0 && std::abs(move.offset.row) + std::abs(move.offset.column) == 1;
  });
}

void build_stencil(const GridOptions& options, const Spacing& spacing, const Extent& extent,
                   std::size_t ndim, Step step, Stencil& stencil) {
  stencil.moves.clear();
  stencil.required_cells.clear();
  stencil.row_weights.clear();
  stencil.radius = {};
  stencil.has_integer_weights = stencil.has_integer_valued_weights = stencil.is_symmetric = true;
  stencil.has_corner_checks = stencil.is_staggered = false;

  stencil.cell_size = get_validated_cell_size(spacing, extent, ndim);
  stencil.has_spacing = spacing || options.georeference;
  stencil.row_sizes.clear();
  for (std::size_t row = 0; row < spacing.column_widths.size(); ++row)
    stencil.row_sizes.push_back(
        {1, spacing.row_heights.empty() ? spacing.axes[0] : spacing.row_heights[row],
         spacing.column_widths[row]});
  const bool is_listed = stencil.is_listed = options.moves.is_listed();
  stencil.hex_layout = options.moves.get_hex_layout();
  if (is_listed) {
    add_listed_moves(options.moves.get_list(), ndim, step, stencil);
  } else if (stencil.hex_layout) {
    add_hex_moves(*options.moves.get_hex_layout(), ndim, stencil);
  } else {
    add_numbered_moves(options, ndim, stencil);
    add_row_weights(stencil);
  }
  // Adjacent hexagons share a side, so no move passes a corner.
  stencil.corners = stencil.hex_layout
                        ? Corners::cut
                        : options.corners.value_or(is_listed ? Corners::cut : Corners::sealed);
  for (StencilMove& move : stencil.moves) {
    const Point& to = move.offset;
    // A move that leaves the grid from every cell is never taken; its delta might overflow.
    const Point span = {std::abs(to.plane), std::abs(to.row), std::abs(to.column)};
    move.delta = extent.contains(span) ? extent.to_index(to) : 0;
    add_corner_alternatives(move, stencil.corners, extent, stencil);
    stencil.radius = {std::max(stencil.radius.plane, span.plane),
                      std::max(stencil.radius.row, span.row),
                      std::max(stencil.radius.column, span.column)};
  }
  compute_weight_statistics(stencil);
}

}  // namespace brushfire::detail
