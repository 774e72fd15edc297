// The separable squared Euclidean distance transform of Felzenszwalb and Huttenlocher (2012), in
// O(cells). Along each axis, the result is the lower envelope of one parabola per cell.
#include "grid/clearance.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <span>
#include <vector>

#include "base/error.hpp"

namespace brushfire::detail {
namespace {

class LowerEnvelope {
 public:
  /// Replaces `line` with its 1D transform. Values above `max_squared_distance` cannot affect the
  /// mask, and are skipped.
  void transform_line(std::span<double> line, double cell_size, double max_squared_distance) {
    parabolas_.clear();
    for (std::size_t i = 0; i < line.size(); ++i) {
      if (line[i] > max_squared_distance) continue;
      Parabola next = {static_cast<double>(i) * cell_size, line[i], -kUnreached<double>};
      for (; !parabolas_.empty(); parabolas_.pop_back()) {
        const Parabola& last = parabolas_.back();
        next.start = ((next.height - last.height) / (next.center - last.center) + next.center +
                      last.center) /
                     2;
        if (next.start > last.start) break;
      }
      parabolas_.push_back(next);
    }
    for (std::size_t i = 0, min_index = 0; i < line.size() && !parabolas_.empty(); ++i) {
      const double coordinate = static_cast<double>(i) * cell_size;
      while (min_index + 1 < parabolas_.size() && parabolas_[min_index + 1].start < coordinate)
        ++min_index;
      line[i] =
          parabolas_[min_index].height + std::pow(coordinate - parabolas_[min_index].center, 2);
    }
  }

 private:
  struct Parabola {
    double center;
    double height;
    double start;  ///< The coordinate from which this parabola is the minimum.
  };
  std::vector<Parabola> parabolas_;
};

}  // namespace

std::vector<std::uint8_t> compute_clearance_mask(const GridData& grid, double radius) {
  if (!(radius >= 0))
    throw_error(ErrorCode::invalid_value, "{} must not be negative, not {}", Argument("radius"),
                radius);
  if (!grid.stencil.row_weights.empty() || grid.extra_edges.get_wrapped_axes() != Point{} ||
      grid.stencil.hex_layout)
    throw_error(ErrorCode::incompatible_arguments,
                "{} needs equal rectangular cells, so it does not support longitudes and "
                "latitudes, hex {} or {}",
                Argument("radius"), Argument("moves"), Argument("wrap"));
  const std::size_t cell_count = grid.get_vertex_count();
  require_memory(9.0 * static_cast<double>(cell_count), "the clearance mask");
  Buffer storage;
  auto* squared_distances = storage.ensure_capacity<double>(cell_count);
  grid.cells.dispatch_storage([&]<class Cost>(const Cost* costs) {
    std::transform(costs, costs + cell_count, squared_distances,
                   [](Cost cost) { return cost == kWall<Cost> ? 0 : kUnreached<double>; });
  });
  // The tolerance makes a wall at exactly `radius` block the cell, regardless of rounding.
  const double max_squared_distance = radius * radius * (1 + 1e-9);
  const std::array axis_sizes = {grid.extent.get_plane_count(), grid.extent.get_row_count(),
                                 grid.extent.get_column_count()};
  LowerEnvelope envelope;
  std::vector<double> line;
  for (std::size_t axis = 3, stride = 1; axis-- > 0; stride *= axis_sizes[axis]) {
    line.resize(axis_sizes[axis]);
    for (std::size_t line_index = 0; line.size() > 1 && line_index < cell_count / line.size();
         ++line_index) {
      double* first =
          squared_distances + line_index / stride * stride * line.size() + line_index % stride;
      for (std::size_t i = 0; i < line.size(); ++i) line[i] = first[i * stride];
      envelope.transform_line(line, grid.stencil.cell_size[axis], max_squared_distance);
      for (std::size_t i = 0; i < line.size(); ++i) first[i * stride] = line[i];
    }
  }
  std::vector<std::uint8_t> is_clear(cell_count);
  std::transform(squared_distances, squared_distances + cell_count, is_clear.begin(),
                 [&](double squared_distance) { return squared_distance > max_squared_distance; });
  return is_clear;
}

}  // namespace brushfire::detail
