// Branchless level-synchronous BFS and 0-1 BFS on grids, O(V * move_count), for edge costs that
// depend only on the head cell or only on the move.
//
// Invariant: the first edge that reaches a cell gives its final distance. No distances are
// therefore compared: one byte per cell (cell_states.hpp) encodes whether it is unvisited and what
// an edge into it costs. Padding with closed sentinel cells replaces the bounds checks. A queue
// entry is the index of a cell in the padded grid.
#include "queue/grid/grid_bfs.hpp"

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstring>
#include <optional>
#include <span>
#include <utility>

#include "base/array_reader.hpp"
#include "base/bits.hpp"
#include "engine/cost_model.hpp"
#include "queue/grid/cell_states.hpp"
#include "queue/queue_engines.hpp"
#include "queue/queue_scratch.hpp"
#include "queue/two_level_queue.hpp"

namespace brushfire::detail {
namespace {

constexpr std::size_t kMaxBfsMoveCount = 48;
constexpr std::array<Point, 4> kFourOffsets = {{{0, -1, 0}, {0, 0, -1}, {0, 0, 1}, {0, 1, 0}}};

// Consecutive rows and planes share the padding between them.
Extent get_padded_extent(const GridData& grid) {
  return Extent(grid.extent.size() + grid.stencil.radius);
}

// The cell states and distances that the spaces below operate on.
template <class Dist, bool kHasRegions>
struct BfsCells {
  static constexpr std::ptrdiff_t kStateStride = get_cell_state_stride(kHasRegions);

  CellState* states;
  Dist* distances;
  DistanceFilter<Dist> filter;
  ProgressReporter& reporter;
  const Extent& extent;
  const Extent& padded_extent;
  const RegionView& regions;

  void report_expanded(std::size_t count) const { reporter.advance(count); }

  std::ptrdiff_t to_vertex(std::ptrdiff_t cell) const {
    return extent.to_index(padded_extent.to_point(static_cast<VertexIndex>(cell)));
  }
  bool are_connected(std::ptrdiff_t tail_cell, std::ptrdiff_t head_cell) const {
    return !kHasRegions || regions.are_connected(to_vertex(tail_cell), to_vertex(head_cell));
  }
  // Returns false if the filter rejects `level`. The cell then stays closed, because any later
  // distance would be rejected too.
  bool set_distance(std::size_t vertex, Dist level) const {
    if (!filter.accepts(vertex, level)) [[unlikely]]
      return false;
    distances[vertex] = level;
    return true;
  }
  std::size_t get_boundary_mask(std::ptrdiff_t cell) const {
    return kHasRegions ? std::to_underlying(states[kStateStride * cell + 1]) : 0;
  }
  // Closes `cell`, unless bits 0 and 4 of `retained_bits` are set, and returns its previous state.
  std::size_t mark_visited(std::ptrdiff_t cell, std::size_t retained_bits = 0) const {
    CellState& state = states[kStateStride * cell];
    const std::size_t previous_state = std::to_underlying(state);
    state = static_cast<CellState>(previous_state & retained_bits);
    return previous_state;
  }
};

// The space for any set of moves.
template <class Dist, bool kHasRegions>
struct GeneralMoveSpace : BfsCells<Dist, kHasRegions> {
  std::span<const std::ptrdiff_t> cell_deltas;
  const std::ptrdiff_t* vertex_deltas;

  std::size_t get_max_push_count() const { return cell_deltas.size(); }

  template <class Push>
  bool expand(VertexIndex cell, Dist level, Push& push) const {
    const std::ptrdiff_t vertex = this->to_vertex(cell);
    if (!this->set_distance(vertex, level)) return false;
    if (this->get_boundary_mask(cell) != 0) {
      expand_boundary_cell(cell, vertex, push);
      return true;
    }
    for (const std::ptrdiff_t delta : cell_deltas) visit_neighbor(cell + delta, push);
    return true;
  }

  template <class Push>
  void visit_neighbor(std::ptrdiff_t neighbor, Push& push) const {
    const std::size_t state = this->mark_visited(neighbor);
    push(static_cast<VertexIndex>(neighbor), state >> 4, state & 1);
  }

  // Compares region ids. A move without an edge is redirected to `cell` itself, which is closed.
  template <class Push>
  void expand_boundary_cell(std::ptrdiff_t cell, std::ptrdiff_t vertex, Push& push) const {
    const RegionView region_view = this->regions;
    for (std::size_t move = 0; move < cell_deltas.size(); ++move) {
      // A closed neighbor may be outside the grid, where it has no id.
      const bool is_unvisited =
          this->states[this->kStateStride * (cell + cell_deltas[move])] != CellState::closed;
      const bool is_connected =
          region_view.are_connected(vertex, vertex + is_unvisited * vertex_deltas[move]);
      visit_neighbor(cell + is_connected * cell_deltas[move], push);
    }
  }
};

// For each bit mask of kFourOffsets, the index offsets of its moves and their count.
struct MoveSubsetTable {
  using Deltas = VertexIndex __attribute__((vector_size(16)));

  explicit MoveSubsetTable(const Extent& padded_extent) {
    for (std::size_t mask = 0; mask < 16; ++mask) {
      for (const std::size_t move : SetBits(mask))
        deltas[mask][sizes[mask]++] =
            static_cast<VertexIndex>(padded_extent.to_index(kFourOffsets[move]));
    }
  }

  Deltas deltas[16]{};
  std::size_t sizes[16]{};
};

// The space for the moves kFourOffsets in 2D. Store throughput limits its speed, so all neighbors
// of a cell are pushed with one vector store.
template <class Dist, bool kHasZeroCostEdges, bool kHasRegions>
struct FourMoveSpace : BfsCells<Dist, kHasRegions> {
  std::ptrdiff_t row_stride;
  Divisor row_divisor;
  VertexIndex padding_per_row;
  const MoveSubsetTable* subsets;

  static constexpr std::size_t get_max_push_count() { return 4; }

  template <class Push>
  bool expand(VertexIndex entry, Dist level, Push& push) const {
    if (!this->set_distance(entry - padding_per_row * row_divisor.divide_above_one(entry), level))
      return false;
    const std::ptrdiff_t cell = entry;
    const std::size_t boundary_mask = this->get_boundary_mask(cell);
    const std::size_t unvisited_masks =
        this->mark_visited(cell - row_stride, boundary_mask) +
        2 * this->mark_visited(cell - 1, boundary_mask >> 1) +
        4 * (this->mark_visited(cell + 1, boundary_mask >> 2) +
             2 * this->mark_visited(cell + row_stride, boundary_mask >> 3));
    const std::size_t masks = unvisited_masks & ~boundary_mask;
    const std::size_t nonzero_cost_mask = kHasZeroCostEdges ? masks % 16 : masks;
    push.push_group(false, subsets->deltas[nonzero_cost_mask] + entry,
                    subsets->sizes[nonzero_cost_mask]);
    if constexpr (kHasZeroCostEdges)
      push.push_group(true, subsets->deltas[masks / 16] + entry, subsets->sizes[masks / 16]);
    return true;
  }
};

// The moves whose heads are in one 8-byte word of the state array.
struct MoveWord {
  std::ptrdiff_t first_delta;
  std::uint64_t state_mask;  ///< 0xFF at the state of each head.
};

// The space for edge costs that depend only on the move. Expanding a cell follows its zero-weight
// moves, and pushes the cell to the next level with kDeferredFlag. Its nonzero-weight moves are
// followed there, after the cell's own level is complete, which preserves the invariant. By then
// few heads are unvisited, so a whole word of states is tested with one load.
template <class Dist, class ZeroWeightSpace>
struct DeferredMoveSpace {
  static constexpr VertexIndex kDeferredFlag = VertexIndex{1} << 31;

  ZeroWeightSpace space;
  std::span<const MoveWord> move_words;

  std::size_t get_max_push_count() const { return kMaxBfsMoveCount + 1; }
  void report_expanded(std::size_t count) const { space.report_expanded(count / 2); }

  template <class Push>
  void expand(VertexIndex entry, Dist level, Push& push) const {
    if (entry < kDeferredFlag) {
      if (space.expand(entry, level, push)) push(entry | kDeferredFlag, 0, 1);
      return;
    }
    constexpr std::ptrdiff_t kStateStride = ZeroWeightSpace::kStateStride;
    const std::ptrdiff_t cell = entry - kDeferredFlag;
    for (const MoveWord& move_word : move_words) {
      const std::ptrdiff_t first_head = cell + move_word.first_delta;
      std::uint64_t word = 0;
      std::memcpy(&word, space.states + kStateStride * first_head, sizeof word);
      for (const std::size_t bit : SetBits(word & move_word.state_mask)) {
        const std::ptrdiff_t head = first_head + bit / (8 * kStateStride);
        if (!space.are_connected(cell, head)) continue;
        space.mark_visited(head);
        push(static_cast<VertexIndex>(head), 1, 0);
      }
    }
  }
};

bool has_move_dependent_costs(const GridData& grid) {
  return !grid.edge_costs.are_equal && !grid.stencil.has_one_weight();
}

// The moves in the direction of the search: the immediate ones, which are followed when a cell is
// expanded, and the deferred ones of a DeferredMoveSpace.
struct MoveTable {
  MoveTable(const GridProblem& problem, const Extent& padded_extent, std::ptrdiff_t state_stride) {
    const GridData& grid = problem.grid;
    for (const StencilMove& move : grid.stencil.moves) {
      const Point offset = problem.reverse ? -move.offset : move.offset;
      if (has_move_dependent_costs(grid) && move.weight > 0) {
        add_deferred_move(padded_extent.to_index(offset), state_stride);
        continue;
      }
      offsets[immediate_count] = offset;
      cell_deltas[immediate_count] = padded_extent.to_index(offset);
      vertex_deltas[immediate_count++] = grid.extent.to_index(offset);
    }
    is_four_connected = grid.extent.get_plane_count() == 1 &&
                        std::ranges::is_permutation(
                            std::span(cell_deltas.data(), immediate_count), kFourOffsets, {}, {},
                            [&](const Point& offset) { return padded_extent.to_index(offset); });
  }

  void add_deferred_move(std::ptrdiff_t delta, std::ptrdiff_t state_stride) {
    MoveWord* word =
        std::find_if(words.data(), words.data() + word_count, [&](const MoveWord& other) {
          return delta >= other.first_delta && delta < other.first_delta + 8 / state_stride;
        });
    if (word == words.data() + word_count) words[word_count++] = {delta, 0};
    word->state_mask |= std::uint64_t{0xFF} << (8 * state_stride * (delta - word->first_delta));
  }

  std::array<Point, kMaxBfsMoveCount> offsets;
  std::array<std::ptrdiff_t, kMaxBfsMoveCount> cell_deltas{};    ///< In the padded grid.
  std::array<std::ptrdiff_t, kMaxBfsMoveCount> vertex_deltas{};  ///< In the grid.
  std::size_t immediate_count = 0;
  bool is_four_connected = false;  ///< The immediate moves are kFourOffsets, in any order.
  std::array<MoveWord, kMaxBfsMoveCount> words{};
  std::size_t word_count = 0;
};

// Returns the state of the first cell of the grid, in `storage`.
CellState* create_cell_states(const GridData& grid, const Extent& padded_extent,
                              const MoveTable& moves, Buffer& storage) {
  const std::size_t size = compute_bfs_state_size(grid);
  auto* states = storage.ensure_capacity<CellState>(size);
  std::fill_n(states, size, CellState::closed);
  states += padded_extent.to_index(grid.stencil.radius) *
            get_cell_state_stride(static_cast<bool>(grid.regions));
  const CellStateLayout layout = {
      padded_extent, grid.edge_costs.are_equal ? CellState::nonzero_cost : CellState::zero_cost,
      has_move_dependent_costs(grid) ? CellState::zero_cost : CellState::nonzero_cost,
      moves.is_four_connected ? std::span<const Point>(kFourOffsets)
                              : std::span(moves.offsets.data(), moves.immediate_count)};
  initialize_cell_states(grid, layout, states);
  return states;
}

template <class Dist, bool kHasZeroCostEdges, bool kHasRegions>
void search_grid(const GridProblem& problem, Dist* distances, ExecutionContext& context) {
  auto& scratch = context.scratch.get_or_create<QueueScratch>();
  const GridData& grid = problem.grid;
  const Extent padded_extent = get_padded_extent(grid);
  const MoveTable moves(problem, padded_extent, get_cell_state_stride(kHasRegions));
  const RegionView regions = grid.regions.get_view();
  const BfsCells<Dist, kHasRegions> cells = {
      create_cell_states(grid, padded_extent, moves, scratch.states),
      distances,
      DistanceFilter<Dist>(problem),
      context.reporter,
      grid.extent,
      padded_extent,
      regions};
  const SourcesByStart<Dist> sources(problem, scratch.source_order);
  const auto search_space = [&](auto space) {
    TwoLevelQueue<VertexIndex, Dist, kHasZeroCostEdges> queue(
        scratch.vertex_levels, static_cast<Dist>(grid.edge_costs.max_cost));
    run_search_loop(space, queue, sources, [&](std::size_t position, auto push) {
      const auto cell = static_cast<VertexIndex>(
          padded_extent.to_index(grid.extent.to_point(sources.get_vertex(position))));
      if (cells.mark_visited(cell) != 0) push(cell);
    });
  };
  const auto search_with_deferred_moves = [&]<class Space>(Space space) {
    if constexpr (kHasZeroCostEdges) {
      if (moves.word_count > 0)
        return search_space(
            DeferredMoveSpace<Dist, Space>{space, {moves.words.data(), moves.word_count}});
    }
    search_space(space);
  };
  if (moves.is_four_connected) {
    const MoveSubsetTable subsets(padded_extent);
    const std::ptrdiff_t row_stride = padded_extent.get_column_count();
    return search_with_deferred_moves(FourMoveSpace<Dist, kHasZeroCostEdges, kHasRegions>{
        cells, row_stride, Divisor(row_stride),
        static_cast<VertexIndex>(grid.stencil.radius.column), &subsets});
  }
  search_with_deferred_moves(GeneralMoveSpace<Dist, kHasRegions>{
      cells, {moves.cell_deltas.data(), moves.immediate_count}, moves.vertex_deltas.data()});
}

bool supports_branchless_bfs(const GridProblem& problem) {
  const GridData& grid = problem.grid;
  const SourceSet& source_set = problem.source_set;
  if (!grid.edge_costs.are_zero_or_equal ||
      !get_rule_coefficients(grid.rule).depends_only_on_head() || grid.stencil.has_corner_checks ||
      grid.stencil.is_staggered || grid.extra_edges || problem.bounds.lower_bounds != nullptr ||
      problem.is_warm_start)
    return false;
  const std::size_t state_size = compute_bfs_state_size(grid);
  const bool supports_moves = has_move_dependent_costs(grid)
                                  ? grid.cells.is_uniform() && source_set.has_uniform_start() &&
                                        state_size < INT32_MAX && grid.stencil.row_weights.empty()
                                  : !problem.reverse || grid.edge_costs.are_equal;
  if (state_size == 0 || !supports_moves) return false;
  if (!problem.range.is_exact_in_double())
    return problem.dtype == DType::float64 && source_set.has_uniform_start();
  // Every start must coincide with a level.
  return source_set.has_uniform_start() ||
         (grid.edge_costs.max_cost == 1 && source_set.has_integer_valued_starts());
}

std::optional<double> estimate_grid_bfs_ns(const DistanceProblem& problem) {
  if (problem.space.is_graph() || !supports_branchless_bfs(GridProblem(problem)))
    return std::nullopt;
  return cost_model::estimate_branchless_bfs_ns(problem.space.get_grid(),
                                                !problem.space.edge_costs.are_equal);
}

RunStatus run_grid_bfs(const DistanceProblem& problem, DistanceOutput& output,
                       const WorkBudget& /*budget*/, ExecutionContext& context) {
  output.initialize(problem, context);
  dispatch_distance_type(problem.dtype, [&]<class Dist>(Dist) {
    const GridProblem grid_problem(problem);
    const bool has_zero_cost_edges = !problem.space.edge_costs.are_equal;
    const auto search =
        grid_problem.grid.regions
            ? (has_zero_cost_edges ? search_grid<Dist, true, true> : search_grid<Dist, false, true>)
            : (has_zero_cost_edges ? search_grid<Dist, true, false>
                                   : search_grid<Dist, false, false>);
    search(grid_problem, output.array.as<Dist>(), context);
  });
  return RunStatus::finished;
}

}  // namespace

std::size_t compute_bfs_state_size(const GridData& grid) {
  if (grid.stencil.moves.size() > kMaxBfsMoveCount || get_chebyshev_length(grid.stencil.radius) > 3)
    return 0;
  const Extent padded_extent = get_padded_extent(grid);
  const std::size_t cell_count = padded_extent.get_cell_count() +
                                 padded_extent.to_index(grid.stencil.radius) + kCellStatePadding;
  return cell_count <= UINT32_MAX
             ? cell_count * get_cell_state_stride(static_cast<bool>(grid.regions))
             : 0;
}

const DistanceEngine kGridBfsEngine = {
    "grid-bfs", {Method::bfs, Method::zero_one}, estimate_grid_bfs_ns, run_grid_bfs};

}  // namespace brushfire::detail
