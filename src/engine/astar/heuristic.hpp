// The admissible A* heuristic of a grid, a maximum of linear lower bounds:
//
//   h(v) = max over g of dot(g, abs(goal - v))
//
// Every coefficient vector g satisfies dot(g, abs(offset)) <= min_edge_cost(move) for all moves, so
// h(v) never exceeds the remaining distance. With 4 moves this is the Manhattan distance, and with
// 8 the octile distance. One evaluation takes O(1) time.
#pragma once

#include <algorithm>
#include <array>
#include <span>
#include <vector>

#include "grid/grid_data.hpp"

namespace brushfire::detail {

class Heuristic {
 public:
  using Axes = std::array<double, 3>;
  /// The bounding box of one or more goals, with inclusive ends.
  struct Box {
    Axes min_corner;
    Axes max_corner;
  };

  /// On a graph the heuristic is zero.
  explicit Heuristic(const SpaceData& space);
  void set_goals(std::span<const VertexIndex> goals);

  std::span<const Axes> get_linear_bounds() const { return linear_bounds_; }
  std::span<const Box> get_goal_boxes() const { return goal_boxes_; }
  /// Returns a lower bound on the remaining cost of any path that uses a link.
  double get_link_bound() const { return link_bound_; }

  /// Returns the distance in cells from `coordinate` to `box` along `axis`, which may be periodic.
  double compute_gap(const Box& box, std::size_t axis, double coordinate) const {
    const double signed_gap =
        std::max(box.min_corner[axis] - coordinate, coordinate - box.max_corner[axis]);
    const double direct_gap = std::max(signed_gap, 0.0);
    return std::min(direct_gap,
                    periods_[axis] - (box.max_corner[axis] - box.min_corner[axis]) - direct_gap);
  }

  double operator()(const Point& point) const {
    double min_bound = link_bound_;
    for (const Box& box : goal_boxes_) {
      const Axes gaps = {compute_gap(box, 0, static_cast<double>(point.plane)),
                         compute_gap(box, 1, static_cast<double>(point.row)),
                         compute_gap(box, 2, static_cast<double>(point.column))};
      double box_bound = 0;
      for (const Axes& coefficients : linear_bounds_)
        box_bound = std::max(box_bound, coefficients[0] * gaps[0] + coefficients[1] * gaps[1] +
                                            coefficients[2] * gaps[2]);
      min_bound = std::min(min_bound, box_bound);
    }
    return min_bound;
  }
  double operator()(VertexIndex vertex) const {
    return grid_ != nullptr ? (*this)(grid_->extent.to_point(vertex)) : 0;
  }

 private:
  const GridData* grid_;
  std::vector<Axes> linear_bounds_;
  std::vector<Box> goal_boxes_;
  Axes periods_{};  ///< The size of each periodic axis; infinity for the others.
  double link_bound_ = 0;
};

}  // namespace brushfire::detail
