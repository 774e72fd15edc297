// Path reconstruction from the tentative distances of A*, without stored predecessors.
// Invariant: each edge of the path is tight or improving. It need not be tight, because the
// distance of its tail may have decreased after it was relaxed. Time: O(degree * (path_length + the
// number of vertices on the plateaus that the path crosses)).
#include "routing/astar_backtrack.hpp"

#include <algorithm>
#include <tuple>
#include <unordered_map>

#include "base/progress.hpp"
#include "engine/grid_edges.hpp"
#include "engine/incident_edges.hpp"
#include "engine/tight_edge_rule.hpp"

namespace brushfire::detail {
namespace {

// Extends `path` backward while a stencil move has a tail of smaller distance. The previous move is
// tried first, which keeps the path straight and the branches predictable.
template <class Edges>
void backtrack_strict_edges(const Extent& extent, const Edges& edges,
                            const LazyDistanceArray& lazy_distances, std::vector<VertexIndex>& path,
                            ProgressReporter& reporter) {
  Point point = extent.to_point(path.back());
  double distance = lazy_distances.get_distance(path.back());
  for (std::size_t move = 0, failure_count = 0; failure_count < edges.get_move_count();) {
    const Point neighbor = point - edges.get_offset(move);
    const auto previous = static_cast<VertexIndex>(path.back() - edges.get_delta(move));
    if (extent.contains(neighbor) && lazy_distances.get_distance(previous) < distance) {
      const auto edge_cost = edges.evaluate_edge(move, previous, neighbor);
      if (edge_cost.is_open &&
          is_tight_or_improving(lazy_distances.get_distance(previous), edge_cost.cost, distance)) {
        path.push_back(previous);
        reporter.poll(1);
        std::tie(point, distance, failure_count) =
            std::tuple(neighbor, lazy_distances.get_distance(previous), 0);
        continue;
      }
    }
    move = move + 1 < edges.get_move_count() ? move + 1 : 0;
    ++failure_count;
  }
}

// Extends `path` backward by BFS over all incoming edges, including extra edges, to the nearest
// vertex that has a smaller distance or is a source.
void backtrack_plateau(IncidentEdges<double>& incident_edges,
                       const LazyDistanceArray& lazy_distances, const auto& is_source,
                       std::vector<VertexIndex>& path, ProgressReporter& reporter) {
  const double plateau_distance = lazy_distances.get_distance(path.back());
  std::unordered_map<VertexIndex, VertexIndex> successors;
  std::vector<VertexIndex> queue = {path.back()};
  for (std::size_t index = 0;; ++index) {
    const VertexIndex vertex = queue.at(index);
    reporter.poll(1);
    for (const IncidentEdge<double>& edge : incident_edges.list_incoming(vertex)) {
      if (!is_tight_or_improving(lazy_distances.get_distance(edge.vertex), edge.edge_cost,
                                 plateau_distance) ||
          edge.vertex == queue[0])
        continue;
      if (lazy_distances.get_distance(edge.vertex) < plateau_distance || is_source(edge.vertex)) {
        const std::size_t size = path.size();
        for (VertexIndex successor = vertex; successor != queue[0];
             successor = successors[successor])
          path.push_back(successor);
        std::reverse(path.begin() + size, path.end());
        return path.push_back(edge.vertex);
      }
      if (successors.try_emplace(edge.vertex, vertex).second) queue.push_back(edge.vertex);
    }
  }
}

}  // namespace

std::vector<VertexIndex> backtrack_path(const SpaceData& space,
                                        std::span<const VertexIndex> sources,
                                        const AStarState& astar) {
  const LazyDistanceArray& lazy_distances = astar.lazy_distances;
  const auto is_source = [&](VertexIndex vertex) {
    return lazy_distances.get_distance(vertex) == 0 && std::ranges::binary_search(sources, vertex);
  };
  IncidentEdges<double> incident_edges(space, false);
  ProgressReporter reporter;
  std::vector<VertexIndex> path;
  path.reserve(256);
  for (path.push_back(astar.get_best_goal()); !is_source(path.back());) {
    if (!space.is_graph())
      dispatch_grid_edges<double>(space.get_grid(), false, [&](const auto& edges) {
        backtrack_strict_edges(space.get_grid().extent, edges, lazy_distances, path, reporter);
      });
    if (!is_source(path.back()))
      backtrack_plateau(incident_edges, lazy_distances, is_source, path, reporter);
  }
  std::ranges::reverse(path);
  return path;
}

}  // namespace brushfire::detail
