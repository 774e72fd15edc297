// Level-synchronous multi-source BFS over the tight edges into unresolved cells. It starts from all
// roots and all cells with a strict parent. It compares no distances, because an unresolved cell
// has no strict parent.
// Invariant: after level k, a cell has a parent if it is at most k edges from a starting cell.
// Time: O(cell_count + plateau_cell_count * move_count + extra_edge_count).
#include "field/plateau_parents.hpp"

#include <array>
#include <span>
#include <utility>
#include <vector>

#include "base/array_reader.hpp"
#include "field/tight_edges.hpp"

namespace brushfire::detail {
namespace {

class PlateauBfs {
 public:
  PlateauBfs(const ParentProblem& problem, ProgressReporter& reporter)
      : problem_(problem), deltas_(problem.field.get_move_deltas()), reporter_(reporter) {}

  void build_first_level(std::vector<VertexIndex>& level) const {
    level.clear();
    for_each_block(0, problem_.field.space->get_vertex_count(),
                   [&](std::size_t first, std::size_t count) {
                     scan_block_for_first_level(first, count, level);
                     reporter_.poll(0);
                   });
    for (const ExtraEdge& edge : problem_.tight.extra_edges_by_head) {
      reporter_.poll(1);
      if (problem_.has_parent(edge.head) || is_on_plateau(edge.tail) ||
          !have_same_rank(problem_.ranks, edge.tail, edge.head))
        continue;
      problem_.parents[edge.head] = kFirstLevelOffset + problem_.record_extra_edge(edge);
      level.push_back(edge.head);
    }
    for (const VertexIndex vertex : level) problem_.parents[vertex] -= kFirstLevelOffset;
  }

  void expand_level(std::span<const VertexIndex> level, std::vector<VertexIndex>& next) const {
    ParentMove* parents = problem_.parents;
    const std::int32_t* ranks = problem_.ranks;
    next.clear();
    // Moves are the outer loop, so that the lowest move index is chosen.
    for (std::size_t move = 0; move < deltas_.size(); ++move) {
      const std::ptrdiff_t delta = deltas_[move];
      const TightMoveBits tight_bits(problem_.tight, move);
      for (const VertexIndex tail : level) {
        // The head of an edge that is not tight may be out of bounds, so `tail` replaces it.
        const std::ptrdiff_t head = tail + delta * tight_bits.contains(tail + delta);
        if (parents[head] != kParentUnresolved || !have_same_rank(ranks, tail, head)) continue;
        parents[head] = static_cast<ParentMove>(move);
        next.push_back(static_cast<VertexIndex>(head));
      }
      reporter_.poll(level.size());
    }
    if (problem_.tight.extra_edges_by_tail.empty()) return;
    for (const VertexIndex tail : level) {
      reporter_.poll(1);
      for (const ExtraEdge& edge : problem_.tight.get_extra_edges_from(tail)) {
        if (problem_.has_parent(edge.head) || !have_same_rank(ranks, tail, edge.head)) continue;
        parents[edge.head] = problem_.record_extra_edge(edge);
        next.push_back(edge.head);
      }
    }
  }

 private:
  // Added to the moves of the first level until it is complete, so that its cells are not mistaken
  // for starting cells.
  static constexpr ParentMove kFirstLevelOffset = 2 * kMaxMoveCount;

  // True for an unresolved cell and for a cell of the incomplete first level. kNoParent + 1 is 0.
  bool is_on_plateau(std::ptrdiff_t vertex) const {
    return static_cast<ParentMove>(problem_.parents[vertex] + 1) > kFirstLevelOffset;
  }

  void scan_block_for_first_level(std::size_t first, std::size_t count,
                                  std::vector<VertexIndex>& level) const {
    ParentMove* parents = problem_.parents;
    std::array<VertexIndex, BlockReader::kBlockSize> storage;
    std::size_t unresolved_count = 0;
    for (std::size_t vertex = first; vertex < first + count; ++vertex) {
      storage[unresolved_count] = static_cast<VertexIndex>(vertex);
      unresolved_count += parents[vertex] == kParentUnresolved ? 1 : 0;
    }
    if (unresolved_count == 0) return;
    const std::span unresolved(storage.data(), unresolved_count);
    // Moves are in descending order, so that the lowest move index is written last.
    for (std::size_t move = deltas_.size(); move-- > 0;) {
      const std::ptrdiff_t delta = deltas_[move];
      const TightMoveBits tight_bits(problem_.tight, move);
      for (const VertexIndex head : unresolved) {
        const std::ptrdiff_t tail = head - delta * tight_bits.contains(head);
        // Indexing avoids an unpredictable branch.
        const std::array<ParentMove, 2> choices = {
            parents[head], static_cast<ParentMove>(kFirstLevelOffset + move)};
        parents[head] = choices[!is_on_plateau(tail) & have_same_rank(problem_.ranks, tail, head)];
      }
    }
    for (const VertexIndex vertex : unresolved) {
      if (parents[vertex] != kParentUnresolved) level.push_back(vertex);
    }
  }

  ParentProblem problem_;
  MoveDeltas deltas_;
  ProgressReporter& reporter_;
};

}  // namespace

void choose_plateau_parents(const ParentProblem& problem, LevelLists<VertexIndex>& levels,
                            ProgressReporter& reporter) {
  const PlateauBfs bfs(problem, reporter);
  std::vector<VertexIndex>* level = &levels[0];
  std::vector<VertexIndex>* next = &levels[1];
  for (bfs.build_first_level(*level); !level->empty(); std::swap(level, next))
    bfs.expand_level(*level, *next);
}

}  // namespace brushfire::detail
