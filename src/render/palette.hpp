// Maps the cells of a grid's field to colors.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <utility>

#include "brushfire/picture.hpp"
#include "render/cell_states.hpp"

namespace brushfire::detail {

inline constexpr Colour kWallColor = {24, 24, 28};
inline constexpr Colour kUnreachedColor = {150, 150, 155};
inline constexpr Colour kSourceColor = {255, 255, 255};
inline constexpr Colour kPathColor = {255, 60, 70};

/// Returns element `index` of the contiguous array `ids`.
std::int64_t read_source_id(const View& ids, std::size_t index);
Colour get_region_color(std::int64_t source_id);

/// Returns the flat index of a cell of PictureOptions::path, or throws if it is outside `shape`.
std::size_t get_path_cell_index(const Shape& shape, const Cell& cell);

class Palette {
 public:
  Palette(const AnyField& field, Layer layer);

  const CellStates& get_cell_states() const { return cell_states_; }
  const std::pair<double, double>& get_value_range() const { return value_range_; }
  Colour get_cell_color(std::size_t index) const;
  /// Calls visit(index, color) in drawing order: for the cells of `path`, then for the sources.
  void for_each_marker(std::span<const Cell> path,
                       const std::function<void(std::size_t, Colour)>& visit) const;

 private:
  const AnyField& field_;
  CellStates cell_states_;
  View distances_;
  std::pair<double, double> value_range_;
  View nearest_ids_{};
};

}  // namespace brushfire::detail
