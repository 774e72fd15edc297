// The shortest-path forest of a field, as parent indices, flow offsets and single paths. Grids
// follow parent_rule.hpp, and graphs use build_shortest_path_forest.
#include <algorithm>
#include <array>
#include <optional>
#include <vector>

#include "base/array_reader.hpp"
#include "field/field_data.hpp"
#include "field/local_backtrack.hpp"
#include "field/plateau_parents.hpp"
#include "field/strict_parents.hpp"
#include "field/tight_edges.hpp"
#include "queue/queue_scratch.hpp"

namespace brushfire::detail {

const TreeEntry* FieldData::get_forest() {
  return get_or_compute<TreeEntry>(
      forest_, sizeof(TreeEntry), [&](Buffer& storage, std::size_t vertex_count) {
        ProgressReporter reporter;
        ExecutionContext context = {thread_count, reporter, scratch_->engines};
        find_roots(source_set, distances, scratch_->roots);
        build_shortest_path_forest({space->get_graph(), edges_reversed, distances,
                                    lower_bounds.as<double>(), scratch_->roots},
                                   storage.ensure_capacity<TreeEntry>(vertex_count), context);
        return storage.as<TreeEntry>();
      });
}

const ParentMove* FieldData::get_parent_moves() {
  const std::size_t bytes_per_cell =
      10 + TightEdgeMask::get_layer_count(get_grid().stencil.moves.size());
  return get_or_compute<ParentMove>(
      parent_moves_, bytes_per_cell, [&](Buffer& storage, std::size_t vertex_count) {
        ProgressReporter reporter;
        ExecutionContext context = {thread_count, reporter, scratch_->engines};
        const TightEdgeMask tight = find_tight_edges(context);
        if (!has_single_rank() && get_known_ranks() == nullptr)
          ranks_.result = propagate_ranks(tight, context);
        auto* output = storage.ensure_capacity<ParentMove>(vertex_count);
        const ParentProblem problem = {*this, tight,
                                       has_single_rank() ? nullptr : get_known_ranks(), output,
                                       extra_edge_parents_};
        LevelLists<VertexIndex>& levels =
            scratch_->engines.get_or_create<QueueScratch>().vertex_levels;
        if (choose_strict_parents(problem, reporter))
          choose_plateau_parents(problem, levels, reporter);
        return output;
      });
}

Point FieldData::get_parent_offset(ParentMove move) const {
  const Point& offset = get_grid().stencil.moves[move].offset;
  return edges_reversed ? offset : -offset;
}

VertexIndex FieldData::get_parent_by_move(ParentMove move, VertexIndex vertex) const {
  return move == kByExtraEdge ? extra_edge_parents_.at(vertex).tail
                              : static_cast<VertexIndex>(
                                    vertex + get_grid().extent.to_index(get_parent_offset(move)));
}

std::optional<VertexIndex> FieldData::find_parent(VertexIndex vertex) {
  if (!is_reached(vertex)) return std::nullopt;
  if (space->is_graph()) {
    const VertexIndex result = get_forest()[vertex].parent;
    return result != TreeEntry::kNone ? std::optional(result) : std::nullopt;
  }
  std::optional<VertexIndex> result;
  const auto visit = [&](VertexIndex parent) {
    result = parent;
    return false;
  };
  if (can_backtrack_locally() && (backtrack_locally(*this, vertex, visit) || result)) return result;
  const ParentMove move = get_parent_moves()[vertex];
  return move != kNoParent ? std::optional(get_parent_by_move(move, vertex)) : std::nullopt;
}

std::vector<VertexIndex> FieldData::backtrack_path(VertexIndex vertex) {
  std::vector<VertexIndex> path = {vertex};
  ProgressReporter reporter;
  if (space->is_graph()) {
    for (const TreeEntry* forest = get_forest(); forest[path.back()].parent != TreeEntry::kNone;
         reporter.poll(1))
      path.push_back(forest[path.back()].parent);
    return path;
  }
  const auto visit = [&](VertexIndex parent) {
    path.push_back(parent);
    return true;
  };
  if (can_backtrack_locally() && backtrack_locally(*this, vertex, visit)) return path;
  for (const ParentMove* moves = get_parent_moves(); moves[path.back()] != kNoParent;
       reporter.poll(1))
    path.push_back(get_parent_by_move(moves[path.back()], path.back()));
  return path;
}

const std::int64_t* FieldData::get_parents() {
  if (space->is_graph()) {
    const TreeEntry* forest = get_forest();
    return get_or_compute<std::int64_t>(
        parents_, 8, [&](Buffer& storage, std::size_t vertex_count) {
          return transform_vertices(
              forest, storage.ensure_capacity<std::int64_t>(vertex_count),
              [](const TreeEntry& entry) {
                return entry.parent != TreeEntry::kNone ? std::int64_t{entry.parent} : -1;
              });
        });
  }
  const ParentMove* moves = get_parent_moves();
  return get_or_compute<std::int64_t>(parents_, 8, [&](Buffer& storage, std::size_t vertex_count) {
    auto* output = storage.ensure_capacity<std::int64_t>(vertex_count);
    // Indexed by `move + 1`, so that kNoParent wraps to 0. Its delta makes every sum negative.
    std::array<std::int64_t, kByExtraEdge + 2> parent_deltas;
    parent_deltas[0] = parent_deltas[kByExtraEdge + 1] = INT64_MIN;
    const MoveDeltas deltas = get_move_deltas();
    for (std::size_t move = 0; move < deltas.size(); ++move)
      parent_deltas[move + 1] = -deltas[move];
    for_each_vertex_range([&](std::int64_t begin, std::int64_t end) {
      for (std::int64_t vertex = begin; vertex < end; ++vertex)
        output[vertex] = std::max<std::int64_t>(
            vertex + parent_deltas[static_cast<ParentMove>(moves[vertex] + 1)], -1);
    });
    for (const auto& [vertex, extra_edge] : extra_edge_parents_) output[vertex] = extra_edge.tail;
    return output;
  });
}

const void* FieldData::get_flow(DType dtype) {
  const ParentMove* moves = get_parent_moves();
  const std::size_t ndim = space->shape.ndim();
  return get_or_compute<void>(
      flow_, ndim * get_element_size(dtype), [&](Buffer& storage, std::size_t vertex_count) {
        const auto fill_offsets = [&]<class Offset, std::size_t kAxisCount>(
                                      std::array<Offset, kAxisCount>) -> const void* {
          // Indexed by `move + 1`, so that kNoParent wraps to 0, whose offset is zero.
          std::array<std::array<Offset, kAxisCount>, kByExtraEdge + 2> offsets;
          offsets[0] = offsets[kByExtraEdge + 1] = {};
          for (std::size_t move = 0; move < get_grid().stencil.moves.size(); ++move) {
            std::ranges::copy(to_cell(get_parent_offset(static_cast<ParentMove>(move)), kAxisCount),
                              offsets[move + 1].begin());
          }
          auto* output = transform_vertices(
              moves, storage.ensure_capacity<std::array<Offset, kAxisCount>>(vertex_count),
              [&](ParentMove move) { return offsets[static_cast<ParentMove>(move + 1)]; });
          for (const auto& [vertex, extra_edge] : extra_edge_parents_) {
            const Point offset = extra_edge.move != ExtraEdge::kLinkMove
                                     ? get_parent_offset(extra_edge.move)
                                     : get_grid().extent.to_point(extra_edge.tail) -
                                           get_grid().extent.to_point(vertex);
            std::ranges::copy(to_cell(offset, kAxisCount), output[vertex].begin());
          }
          return output;
        };
        if (dtype == DType::int8)
          return ndim == 2 ? fill_offsets(std::array<std::int8_t, 2>{})
                           : fill_offsets(std::array<std::int8_t, 3>{});
        return ndim == 2 ? fill_offsets(std::array<std::int32_t, 2>{})
                         : fill_offsets(std::array<std::int32_t, 3>{});
      });
}

}  // namespace brushfire::detail
