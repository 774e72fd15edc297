// A SIMD pre-filter for edge relaxation on grids, O(move_count / 4) per vertex. It tests
// distance[tail] + lower_bound(edge_cost) < distance[head] for four neighbors at a time, so that
// few edges need a scalar evaluation.
//
// Invariant: it never discards an edge that improves its head.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>

#include "engine/problem.hpp"
#include "queue/search_loop.hpp"

namespace brushfire::detail {

class EdgeFilter {
 public:
  using Batch = std::array<VertexIndex, kBatchSize>;
  struct Candidate {
    std::uint16_t entry;
    std::uint16_t move;
  };
  /// filter_edges may write this many elements past the end of its result.
  static constexpr std::size_t kPadding = 4;

  /// Up to four moves to consecutive cells, the first at index offset `delta`. For each lane,
  /// edge_cost >= factor * (the combination of cell costs that the cost rule defines).
  struct MoveGroup {
    std::array<double, 4> factors;                    ///< NaN where there is no move.
    std::array<std::ptrdiff_t, 4> move_cost_offsets;  ///< From a vertex, under CostRule::per_move.
    std::ptrdiff_t delta;
  };

  /// Returns the bytes of `tables` that the constructor needs.
  static std::size_t get_table_size(std::size_t move_count) {
    return move_count * sizeof(MoveGroup) + (4 * move_count + 1) * sizeof(std::uint16_t);
  }

  EdgeFilter(const GridProblem& problem, const void* distances, Buffer& tables);

  /// Writes to `out` the edges that may improve an open cell, for each entry of `batch` whose bit
  /// is set in `entry_mask`. All moves from those entries must stay inside the grid. Returns the
  /// end of the list.
  Candidate* filter_edges(const Batch& batch, std::uint64_t entry_mask, Candidate* out) const {
    return kernel_(*this, batch, entry_mask, out);
  }
  /// Like filter_edges, for entries at any position. The list may include edges into walls and
  /// edges that leave the grid.
  Candidate* filter_boundary_edges(const Batch& batch, std::uint64_t entry_mask,
                                   Candidate* out) const;

  const GridProblem& get_problem() const { return *problem_; }
  const void* get_distances() const { return distances_; }
  std::span<const MoveGroup> get_groups() const { return groups_; }
  /// Returns the move index of each lane, four per group.
  const std::uint16_t* get_move_indices() const { return moves_; }

  using Kernel = Candidate* (*)(const EdgeFilter&, const Batch&, std::uint64_t, Candidate*);

 private:
  const GridProblem* problem_;
  const void* distances_;
  Kernel kernel_;
  std::size_t padding_;
  std::span<MoveGroup> groups_;
  std::uint16_t* moves_;
};

}  // namespace brushfire::detail
