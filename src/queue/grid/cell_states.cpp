#include "queue/grid/cell_states.hpp"

#include <array>
#include <type_traits>
#include <utility>

#include "base/simd_dispatch.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "queue/grid/cell_states.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace brushfire::detail::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

// Converts unsigned `lanes` to the lane type of `tag`.
template <class Tag, class Vector>
HWY_INLINE hn::Vec<Tag> resize_lanes(Tag tag, Vector lanes) {
  if constexpr (sizeof(hn::TFromV<Vector>) < sizeof(hn::TFromD<Tag>)) {
    return hn::PromoteTo(tag, lanes);
  } else if constexpr (sizeof(hn::TFromV<Vector>) > sizeof(hn::TFromD<Tag>)) {
    return hn::TruncateTo(tag, lanes);
  } else {
    return lanes;
  }
}

// Writes the states of `count` cells, and closes up to one vector of cells after them.
template <class Cost, class Word>
void write_row_states(const Cost* costs, std::size_t count, const CellStateLayout& layout,
                      Word* words) {
  using WidestLane = std::conditional_t<(sizeof(Cost) > sizeof(Word)), Cost, Word>;
  const hn::Rebind<Cost, hn::ScalableTag<WidestLane>> cost_tag;
  const hn::RebindToUnsigned<decltype(cost_tag)> state_tag;
  const hn::Rebind<Word, decltype(cost_tag)> word_tag;
  constexpr std::size_t kLanes = hn::MaxLanes(cost_tag);
  const auto zero_cell_state = hn::Set(state_tag, std::to_underlying(layout.zero_cell_state));
  const auto nonzero_cell_state = hn::Set(state_tag, std::to_underlying(layout.nonzero_cell_state));
  const auto compute_words = [&](std::size_t column) HWY_ATTR {
    const auto cost = hn::LoadU(cost_tag, costs + column);
    const auto is_zero = hn::RebindMask(state_tag, hn::Eq(cost, hn::Zero(cost_tag)));
    const auto is_wall = hn::RebindMask(state_tag, hn::Eq(cost, hn::Set(cost_tag, kWall<Cost>)));
    const auto open_state = hn::IfThenElse(is_zero, zero_cell_state, nonzero_cell_state);
    return resize_lanes(word_tag, hn::IfThenZeroElse(is_wall, open_state));
  };
  std::size_t column = 0;
  for (; column + kLanes <= count; column += kLanes)
    hn::StoreU(compute_words(column), word_tag, words + column);
  if (column == count) return;
  hn::StoreU(hn::IfThenElseZero(hn::FirstN(word_tag, count - column), compute_words(column)),
             word_tag, words + column);
}

// Sets the boundary masks, in the high bytes of `words`, of the row that starts at `row_start`. The
// bit of a neighbor outside the grid is unspecified, which is harmless because padding is closed.
template <class Id>
void write_row_boundary_masks(const Id* ids, const Extent& extent, const Point& row_start,
                              std::span<const Point> offsets, std::uint16_t* words) {
  const hn::ScalableTag<Id> id_tag;
  const hn::Rebind<std::uint16_t, decltype(id_tag)> word_tag;
  constexpr std::size_t kLanes = hn::MaxLanes(id_tag);
  const Id* row_ids = ids + extent.to_index(row_start);
  const auto count = static_cast<std::size_t>(extent.get_column_count());
  for (std::size_t k = 0; k < offsets.size(); ++k) {
    if (!extent.contains(row_start + Point{offsets[k].plane, offsets[k].row, 0})) continue;
    const Id* neighbor_ids = row_ids + extent.to_index(offsets[k]);
    const auto move_bits = hn::Set(id_tag, static_cast<Id>(0x1100U << k % 4));
    for (std::size_t column = 0; column < count; column += kLanes) {
      const auto id = hn::LoadU(id_tag, row_ids + column);
      const auto is_connected = hn::AndNot(hn::Eq(id, hn::Zero(id_tag)),
                                           hn::Eq(id, hn::LoadU(id_tag, neighbor_ids + column)));
      const auto bits = resize_lanes(word_tag, hn::IfThenZeroElse(is_connected, move_bits));
      hn::StoreU(hn::Or(hn::LoadU(word_tag, words + column), bits), word_tag, words + column);
    }
  }
}

// Rows are written in ascending order, because the last vector of a row may overlap the next rows.
void write_cell_states(const GridData& grid, const CellStateLayout& layout, CellState* states) {
  const Extent& extent = grid.extent;
  const RegionView regions = grid.regions.get_view();
  const auto column_count = static_cast<std::size_t>(extent.get_column_count());
  grid.cells.dispatch_storage([&](const auto* costs) HWY_ATTR {
    for (Point start; start.plane < extent.get_plane_count(); ++start.plane) {
      for (start.row = 0; start.row < extent.get_row_count(); ++start.row) {
        const auto* row_costs = costs + extent.to_index(start);
        const std::ptrdiff_t first_cell = layout.padded_extent.to_index(start);
        if (!regions) {
          write_row_states(row_costs, column_count, layout,
                           reinterpret_cast<std::uint8_t*>(states) + first_cell);
          continue;
        }
        std::uint16_t* words = reinterpret_cast<std::uint16_t*>(states) + first_cell;
        write_row_states(row_costs, column_count, layout, words);
        if (regions.ids_u16 != nullptr) {
          write_row_boundary_masks(regions.ids_u16, extent, start, layout.offsets, words);
        } else {
          write_row_boundary_masks(regions.ids_u32, extent, start, layout.offsets, words);
        }
      }
    }
  });
}

}  // namespace
}  // namespace brushfire::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace brushfire::detail {

void initialize_cell_states(const GridData& grid, const CellStateLayout& layout,
                            CellState* states) {
  BRUSHFIRE_DISPATCH(write_cell_states)(grid, layout, states);
}

}  // namespace brushfire::detail
#endif
