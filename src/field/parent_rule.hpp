// The scalar form of the choice of parent. strict_parents.cpp has the vector form.
//
// The parent of a vertex is the tail of a tight edge into it that has the same source rank. A
// strict parent also has a strictly smaller distance. The strict parent with the lowest move index
// is chosen, and extra edges follow all moves. A vertex without a strict parent is a root or lies
// on a plateau (plateau_parents.hpp).
#pragma once

#include <cstddef>
#include <cstdint>

#include "field/field_data.hpp"

namespace brushfire::detail {

/// `ranks` is null if all sources have one rank.
inline bool have_same_rank(const std::int32_t* ranks, std::ptrdiff_t tail, std::ptrdiff_t head) {
  return ranks == nullptr || ranks[tail] == ranks[head];
}

template <class Dist>
struct ParentRule {
  const Dist* distances;
  const std::int32_t* ranks;  ///< Null if all sources have one rank.

  /// Returns whether `tail` is a strict parent of `head`, provided that their edge is tight.
  bool can_be_strict_parent(std::ptrdiff_t tail, std::ptrdiff_t head) const {
    return distances[tail] < distances[head] && have_same_rank(ranks, tail, head);
  }

  /// Returns the move from the chosen strict parent of `head`, or kNoParent. get_tail(move) returns
  /// the tail of the edge into `head`, or `head` to skip the move. is_tight(move, tail) is called
  /// last, because it may evaluate the edge cost.
  ParentMove choose_strict_move(std::ptrdiff_t head, std::size_t move_count, const auto& get_tail,
                                const auto& is_tight) const {
    for (std::size_t move = 0; move < move_count; ++move) {
      const std::ptrdiff_t tail = get_tail(move);
      if (can_be_strict_parent(tail, head) && is_tight(move, tail))
        return static_cast<ParentMove>(move);
    }
    return kNoParent;
  }
};

/// The inputs and outputs of the choice of every parent in a grid.
struct ParentProblem {
  const FieldData& field;
  const TightEdgeMask& tight;
  const std::int32_t* ranks;  ///< Null if all sources have one rank.
  ParentMove* parents;
  ExtraEdgeParents& extra_edge_parents;

  bool has_parent(VertexIndex vertex) const { return parents[vertex] < kParentUnresolved; }
  /// Stores `extra_edge` as the edge from the parent of its head, and returns the head's move.
  ParentMove record_extra_edge(const ExtraEdge& extra_edge) const {
    extra_edge_parents[extra_edge.head] = extra_edge;
    return kByExtraEdge;
  }
};

}  // namespace brushfire::detail
