// Shortest-path reconstruction from distances alone, by evaluating the edges into each vertex.
// Invariant: the distance strictly decreases at each edge. Time: O(path_length * move_count).
#include "field/local_backtrack.hpp"

#include <algorithm>
#include <optional>

#include "base/array_reader.hpp"
#include "engine/grid_edges.hpp"
#include "engine/tight_edge_rule.hpp"
#include "field/parent_rule.hpp"

namespace brushfire::detail {
namespace {

template <class Dist>
bool is_root_vertex(FieldData& field, VertexIndex vertex) {
  return field.distances.as<Dist>()[vertex] <= field.source_set.max_start.as<Dist>() &&
         std::ranges::any_of(field.get_sources_at(vertex), [&](std::size_t source_index) {
           return is_root(field.source_set, field.distances, source_index);
         });
}

template <class Dist, class Edges>
std::optional<VertexIndex> find_strict_parent(const Extent& extent, const Edges& edges,
                                              const ParentRule<Dist>& rule, VertexIndex head) {
  const Point point = extent.to_point(head);
  const bool is_interior = edges.is_interior(point);
  const auto get_tail = [&](std::size_t move) {
    const bool is_in_bounds = is_interior || extent.contains(point - edges.get_offset(move));
    return std::ptrdiff_t{head} - (is_in_bounds ? edges.get_delta(move) : 0);
  };
  const auto is_tight = [&](std::size_t move, std::ptrdiff_t tail) {
    const auto edge = edges.evaluate_edge(move, tail, point - edges.get_offset(move));
    return edge.is_open && is_tight_edge(rule.distances, tail, head, edge.cost);
  };
  const ParentMove move = rule.choose_strict_move(head, edges.get_move_count(), get_tail, is_tight);
  if (move != kNoParent) return static_cast<VertexIndex>(head - edges.get_delta(move));
  std::optional<VertexIndex> parent;
  edges.for_each_extra_edge(head, true, [&](std::size_t, VertexIndex tail, Sum<Dist> edge_cost) {
    if (!parent && rule.can_be_strict_parent(tail, head) &&
        is_tight_edge(rule.distances, tail, head, edge_cost))
      parent = tail;
  });
  return parent;
}

}  // namespace

bool backtrack_locally(FieldData& field, VertexIndex vertex,
                       const std::function<bool(VertexIndex)>& visit) {
  const std::int32_t* ranks = field.has_single_rank() ? nullptr : field.get_ranks();
  const GridData& grid = field.get_grid();
  ProgressReporter reporter;
  bool is_at_root = false;
  dispatch_distance_type(field.distances.dtype, [&]<class Dist>(Dist) {
    const ParentRule<Dist> rule = {field.distances.as<Dist>(), ranks};
    dispatch_grid_edges<Dist>(grid, field.edges_reversed, [&](const auto& edges) {
      while (!is_root_vertex<Dist>(field, vertex)) {
        const auto parent = find_strict_parent(grid.extent, edges, rule, vertex);
        if (!parent || !visit(*parent)) return;
        vertex = *parent;
        reporter.poll(1);
      }
      is_at_root = true;
    });
  });
  return is_at_root;
}

}  // namespace brushfire::detail
