// Greedy descent of an admissible heuristic, without backtracking.
// Invariant: distance + heuristic stays equal to the heuristic at the source, up to rounding, so a
// path that reaches a goal is optimal. Time: O(source_count + path_length), in at most 5 attempts.
#include "routing/greedy_path.hpp"

#include <algorithm>
#include <array>
#include <functional>
#include <tuple>

#include "engine/grid_edges.hpp"

namespace brushfire::detail {
namespace {

// Tries only the first four moves that can keep the invariant at the source. Attempt k starts with
// move k and repeats a move until it fails; the last attempt alternates between the moves.
template <class Edges>
void descend_heuristic(const SpaceData& space, const Edges& edges, AStarState& astar,
                       std::vector<VertexIndex>& path) {
  const Extent& extent = space.get_grid().extent;
  const Point source = extent.to_point(path[0]);
  const double source_estimate = astar.heuristic(source);
  const double max_path_cost = space.edge_costs.are_integers
                                   ? source_estimate + 0.5
                                   : source_estimate * (1 + AStarState::kRelativeTolerance);
  const auto min_cell_cost = space.get_grid().get_costs().min_cost.as<double>();
  std::array<std::size_t, 4> moves{};
  std::size_t move_count = 0;
  for (std::size_t move = 0; move < edges.get_move_count() && move_count < moves.size(); ++move) {
    const double min_edge_cost = space.get_grid().get_weight(move, source.row) * min_cell_cost;
    if (min_edge_cost > 0 &&
        min_edge_cost + astar.heuristic(source + edges.get_offset(move)) <= max_path_cost)
      moves[move_count++] = move;
  }
  for (std::size_t attempt = 0; move_count > 0 && attempt < move_count + (move_count > 1 ? 1 : 0);
       ++attempt) {
    path.resize(1);
    Point point = source;
    double distance = 0;
    double current_estimate = source_estimate;
    for (std::size_t index = attempt % move_count, failure_count = 0; failure_count < move_count;) {
      const std::size_t move = moves[index];
      const Point neighbor = point + edges.get_offset(move);
      const auto next = static_cast<VertexIndex>(path.back() + edges.get_delta(move));
      ++failure_count;
      if (extent.contains(neighbor) && edges.is_open(next)) {
        const auto edge_cost = edges.evaluate_edge(move, path.back(), point);
        const double next_estimate = astar.heuristic(neighbor);
        if (edge_cost.is_open && next_estimate < current_estimate &&
            distance + edge_cost.cost + next_estimate <= max_path_cost) {
          path.push_back(next);
          std::tie(point, distance, current_estimate, failure_count) =
              std::tuple(neighbor, distance + edge_cost.cost, next_estimate, 0);
          if (next_estimate == 0 && astar.goals.contains(next))
            return astar.update_best(next, distance);
        }
      }
      if (failure_count > 0 || attempt == move_count)
        index = index + 1 < move_count ? index + 1 : 0;
    }
  }
}

}  // namespace

std::vector<VertexIndex> try_greedy_path(const SpaceData& space,
                                         std::span<const VertexIndex> sources, AStarState& astar) {
  const auto is_goal = [&](VertexIndex vertex) { return astar.goals.contains(vertex); };
  const auto source_at_goal = std::ranges::find_if(sources, is_goal);
  std::vector<VertexIndex> path;
  path.reserve(256);
  path.push_back(source_at_goal != sources.end()
                     ? *source_at_goal
                     : std::ranges::min(sources, {}, std::cref(astar.heuristic)));
  if (source_at_goal != sources.end()) {
    astar.update_best(*source_at_goal, 0);
  } else if (!space.is_graph()) {
    dispatch_grid_edges<double>(space.get_grid(), false, [&](const auto& edges) {
      descend_heuristic(space, edges, astar, path);
    });
  }
  if (astar.get_best_distance() == kUnreached<double>) path.clear();
  return path;
}

}  // namespace brushfire::detail
