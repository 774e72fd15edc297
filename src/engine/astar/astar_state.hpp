// The state of one A* query. An engine expands vertices in order of the estimate f(v) = distance(v)
// + heuristic(v), and prunes those whose estimate cannot improve on the best goal distance found so
// far.
#pragma once

#include "engine/astar/heuristic.hpp"
#include "engine/astar/lazy_distances.hpp"

namespace brushfire::detail {

class AStarState {
 public:
  explicit AStarState(const SpaceData& space)
      : heuristic(space), lazy_distances(space), has_integer_costs_(space.edge_costs.are_integers) {
    goals.resize(space.get_vertex_count());
  }

  Heuristic heuristic;
  LazyDistanceArray lazy_distances;
  VertexSet goals;

  void restart() {
    lazy_distances.clear();
    best_distance_ = pruning_bound_ = kUnreached<double>;
  }

  void update_best(VertexIndex goal, double distance) {
    if (!(distance < best_distance_)) return;
    best_goal_ = goal;
    best_distance_ = distance;
    // The bound excludes paths that only tie with the best, which are numerous on open grids.
    pruning_bound_ = has_integer_costs_ ? distance - 0.5 : distance * (1 - kRelativeTolerance);
  }
  bool can_improve_best(double estimate) const { return estimate < pruning_bound_; }

  double get_best_distance() const { return best_distance_; }
  VertexIndex get_best_goal() const { return best_goal_; }

  /// The relative tolerance for rounding errors in an estimate.
  static constexpr double kRelativeTolerance = 0x1p-42;

 private:
  bool has_integer_costs_;
  double best_distance_ = kUnreached<double>;
  double pruning_bound_ = kUnreached<double>;
  VertexIndex best_goal_ = 0;
};

}  // namespace brushfire::detail
