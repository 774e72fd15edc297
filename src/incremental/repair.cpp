// Ramalingam-Reps incremental shortest paths ("An incremental algorithm for a generalization of the
// shortest-path problem", Journal of Algorithms 21, 1996).
//
// A distance is supported if it is at least the start of a source at its vertex, or if a tight or
// improving edge leads to it from a strictly smaller distance. Phase 1 invalidates, transitively,
// the distances that have no support. Phase 2 runs Dijkstra's algorithm from the boundary of the
// affected region. Phase 3 recomputes the source ranks in order of distance.
//
// Invariant: after phase 1, every finite distance is an upper bound on the true distance.
// Time: O(m log m) for bounded degree, where m counts the edges at dirty and affected vertices. The
// repair stops after `max_work_count` vertices.
#include "incremental/repair.hpp"

#include <algorithm>
#include <optional>
#include <utility>

#include "base/array_reader.hpp"
#include "base/binary_heap.hpp"
#include "engine/incident_edges.hpp"
#include "engine/tight_edge_rule.hpp"
#include "queue/queue_scratch.hpp"

namespace brushfire::detail {
namespace {

template <class Dist>
class FieldRepair {
 public:
  FieldRepair(const RepairProblem& problem, FieldData& field,
              std::vector<VertexIndex>& changed_vertices)
      : problem_(problem),
        field_(field),
        distances_(field_.distances.as<Dist>()),
        filter_(problem.search),
        incident_edges_(*field_.space, problem.search.reverse),
        changed_vertices_(changed_vertices) {
    heap_storage_.reserve(64);
  }

  RepairResult run_phases() {
    changed_vertices_.clear();
    const bool has_distances = invalidate_unsupported() && recompute_distances();
    const bool has_ranks = has_distances && problem_.repairs_ranks && repair_ranks();
    return {has_distances, has_ranks, work_count_};
  }

 private:
  using Entry = QueueEntry<Dist>;
  static constexpr Dist kInfinity = kUnreached<Dist>;

  bool consume_budget() {
    if (++work_count_ % 4096 == 0) poll_cancellation();
    return work_count_ <= problem_.max_work_count;
  }

  Sum<Dist> find_min_start(VertexIndex vertex) {
    Dist min_start = kInfinity;
    for (const std::size_t source_index : field_.get_sources_at(vertex))
      min_start = std::min(min_start, field_.source_set.get_start(source_index).as<Dist>());
    return min_start;
  }

  bool is_supported(VertexIndex vertex) {
    const Dist distance = distances_[vertex];
    const auto is_supporting_edge = [&](const IncidentEdge<Dist>& edge) {
      return distances_[edge.vertex] < distance &&
             is_tight_or_improving(distances_[edge.vertex], edge.edge_cost, distance);
    };
    return std::ranges::any_of(incident_edges_.list_incoming(vertex), is_supporting_edge) ||
           find_min_start(vertex) <= distance;
  }

  bool invalidate_unsupported() {
    std::vector<VertexIndex> candidates(problem_.dirty_vertices.begin(),
                                        problem_.dirty_vertices.end());
    for (std::size_t index = 0; index < candidates.size(); ++index) {
      const VertexIndex vertex = candidates[index];
      if (distances_[vertex] == kInfinity || is_supported(vertex)) continue;
      const Dist distance = std::exchange(distances_[vertex], kInfinity);
      changed_vertices_.push_back(vertex);
      for (const IncidentEdge<Dist>& edge : incident_edges_.list_outgoing(vertex)) {
        if (distances_[edge.vertex] != kInfinity &&
            is_tight_or_improving(distance, edge.edge_cost, distances_[edge.vertex]))
          candidates.push_back(edge.vertex);
      }
      if (!consume_budget()) return false;
    }
    return true;
  }

  bool recompute_distances() {
    BinaryHeap<Entry> heap(heap_storage_);
    const auto relax = [&](VertexIndex vertex, Sum<Dist> distance) {
      if (!(distance < distances_[vertex]) || !filter_.accepts(vertex, distance)) return;
      distances_[vertex] = static_cast<Dist>(distance);
      heap.push({distances_[vertex], vertex});
    };
    // All candidates are computed before any is stored, so that the heap initially holds only the
    // boundary of the affected region.
    std::vector<std::pair<VertexIndex, Sum<Dist>>> initial_entries;
    for (const auto vertices :
         {std::span<const VertexIndex>(changed_vertices_), problem_.dirty_vertices}) {
      for (const VertexIndex vertex : vertices) {
        Sum<Dist> min_distance = find_min_start(vertex);
        for (const IncidentEdge<Dist>& edge : incident_edges_.list_incoming(vertex)) {
          if (distances_[edge.vertex] != kInfinity)
            min_distance = std::min(min_distance, distances_[edge.vertex] + edge.edge_cost);
        }
        if (min_distance < distances_[vertex]) initial_entries.emplace_back(vertex, min_distance);
        if (!consume_budget()) return false;
      }
    }
    for (const auto& [vertex, distance] : initial_entries) relax(vertex, distance);
    while (!heap.empty()) {
      const auto [distance, vertex] = heap.pop();
      if (distance > distances_[vertex]) continue;
      changed_vertices_.push_back(vertex);
      for (const IncidentEdge<Dist>& edge : incident_edges_.list_outgoing(vertex))
        relax(edge.vertex, distance + edge.edge_cost);
      if (!consume_budget()) return false;
    }
    return true;
  }

  // Returns nullopt on a plateau, where outdated ranks may depend on each other in a cycle.
  std::optional<std::int32_t> compute_rank(VertexIndex vertex, const std::int32_t* ranks) {
    std::int32_t rank = INT32_MAX;
    for (const std::size_t source_index : field_.get_sources_at(vertex)) {
      if (is_root(field_.source_set, field_.distances, source_index))
        rank = std::min(rank, field_.source_set.get_rank(source_index));
    }
    if (rank != INT32_MAX) return rank;
    for (const IncidentEdge<Dist>& edge : incident_edges_.list_incoming(vertex)) {
      if (!is_tight_edge(distances_, edge.vertex, vertex, edge.edge_cost)) continue;
      if (distances_[edge.vertex] == distances_[vertex]) return std::nullopt;
      rank = std::min(rank, ranks[edge.vertex]);
    }
    return rank;
  }

  bool repair_ranks() {
    std::int32_t* ranks = field_.get_known_ranks();
    BinaryHeap<Entry> heap(heap_storage_);
    const auto enqueue = [&](VertexIndex vertex) {
      if (distances_[vertex] == kInfinity) return void(ranks[vertex] = kNoRank);
      if (ranks[vertex] < kNoRank) return;
      ranks[vertex] = toggle_queued_flag(ranks[vertex]);
      heap.push({distances_[vertex], vertex});
    };
    std::ranges::for_each(problem_.dirty_vertices, enqueue);
    for (const VertexIndex vertex : changed_vertices_) {
      enqueue(vertex);
      for (const IncidentEdge<Dist>& edge : incident_edges_.list_outgoing(vertex))
        enqueue(edge.vertex);
      if (!consume_budget()) return false;
    }
    while (!heap.empty()) {
      const VertexIndex vertex = heap.pop().vertex;
      const std::optional<std::int32_t> rank = compute_rank(vertex, ranks);
      if (!rank || !consume_budget()) return false;
      if (toggle_queued_flag(std::exchange(ranks[vertex], *rank)) == *rank) continue;
      for (const IncidentEdge<Dist>& edge : incident_edges_.list_outgoing(vertex)) {
        if (is_tight_edge(distances_, vertex, edge.vertex, edge.edge_cost) && edge.vertex != vertex)
          enqueue(edge.vertex);
      }
    }
    return true;
  }

  // Maps a rank (>= kNoRank) to a value below kNoRank, which marks a vertex in the heap, and back.
  static std::int32_t toggle_queued_flag(std::int32_t rank) { return -3 - rank; }

  const RepairProblem& problem_;
  FieldData& field_;
  Dist* distances_;
  DistanceFilter<Dist> filter_;
  IncidentEdges<Dist> incident_edges_;
  std::vector<VertexIndex>& changed_vertices_;
  std::vector<Entry> heap_storage_;
  std::size_t work_count_ = 0;
};

}  // namespace

RepairResult repair_field(const RepairProblem& problem, FieldData& field,
                          std::vector<VertexIndex>& changed_vertices) {
  return dispatch_distance_type(field.distances.dtype, [&]<class Dist>(Dist) {
    return FieldRepair<Dist>(problem, field, changed_vertices).run_phases();
  });
}

}  // namespace brushfire::detail
