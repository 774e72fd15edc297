// Extracts the shortest-path DAG (with zero-cost cycles, a subgraph) of a grid from its distances.
// Invariant: a bit is set if and only if its edge is tight and its head is reached and not a root.
// Time: O(cell_count * move_count), plus sorting the roots and tight extra edges if there are any.
#include "field/tight_edges.hpp"

#include <algorithm>
#include <array>
#include <cstring>
#include <optional>
#include <tuple>

#include "base/array_reader.hpp"
#include "base/parallel.hpp"
#include "base/simd_dispatch.hpp"
#include "base/sort.hpp"
#include "engine/cost_model.hpp"
#include "engine/grid_edges.hpp"
#include "engine/incident_edges.hpp"
#include "engine/tight_edge_rule.hpp"
#include "field/for_each_index.hpp"
#include "planner/plan.hpp"
#include "tile/tile_engines.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "field/tight_edges.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "engine/tight_edge_rule-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace brushfire::detail::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

// Marks one row of a forward search with four moves, uint8 costs and int32 distances. The row is at
// least one vector long, and the distances have one element of padding at both ends.
void mark_four_move_row(const TightEdgeProblem& problem, std::int64_t row, std::uint8_t* bits) {
  const hn::ScalableTag<std::int32_t> tag;
  const hn::Rebind<std::uint8_t, decltype(tag)> byte_tag;
  const auto lane_count = static_cast<std::int64_t>(hn::Lanes(tag));
  const GridData& grid = problem.grid;
  const std::int64_t column_count = grid.extent.get_column_count();
  const std::int32_t* distances = problem.distances.as<std::int32_t>() + row * column_count;
  const std::uint8_t* costs = grid.cells.data<std::uint8_t>() + row * column_count;
  bits += row * column_count;
  const auto weight =
      hn::Set(tag, grid.edge_costs.max_cost > 0 ? grid.stencil.max_weight.as<std::int32_t>() : 0);
  const auto unreached = hn::Set(tag, kUnreached<std::int32_t>);
  std::array<std::ptrdiff_t, 4> deltas{};
  std::array<std::int32_t, 4> move_bits{};
  std::uint8_t first_column_mask = 0xFF;
  std::uint8_t last_column_mask = 0xFF;
  for (std::size_t move = 0; move < 4; ++move) {
    const Point& offset = grid.stencil.moves[move].offset;
    const bool is_inside = grid.extent.contains({0, row - offset.row, 0});
    deltas[move] = is_inside ? grid.stencil.moves[move].delta : 0;
    move_bits[move] = is_inside ? 1 << move : 0;
    if (offset.column != 0) (offset.column > 0 ? first_column_mask : last_column_mask) ^= 1 << move;
  }
  for (std::int64_t next = 0; next < column_count; next += lane_count) {
    const std::int64_t column = std::min(next, column_count - lane_count);
    const auto distance = hn::LoadU(tag, distances + column);
    if (hn::AllTrue(tag, hn::Eq(distance, unreached))) {
      hn::StoreU(hn::Zero(byte_tag), byte_tag, bits + column);
      continue;
    }
    const auto edge_costs =
        hn::Mul(weight, hn::PromoteTo(tag, hn::LoadU(byte_tag, costs + column)));
    auto tight = hn::Zero(tag);
    for (std::size_t move = 0; move < 4; ++move) {
      const auto is_tight =
          find_tight_lanes(hn::LoadU(tag, distances + column - deltas[move]), edge_costs, distance);
      tight = hn::IfThenElse(is_tight, hn::Or(tight, hn::Set(tag, move_bits[move])), tight);
    }
    tight = hn::IfThenZeroElse(hn::Eq(distance, unreached), tight);
    hn::StoreU(hn::TruncateTo(byte_tag, hn::BitCast(hn::RebindToUnsigned<decltype(tag)>(), tight)),
               byte_tag, bits + column);
  }
  bits[0] &= first_column_mask;
  bits[column_count - 1] &= last_column_mask;
}

}  // namespace brushfire::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace brushfire::detail {
namespace {

template <class Dist>
void mark_vertex_range(const TightEdgeProblem& problem, std::size_t begin, std::size_t end,
                       const TightEdgeMask& tight) {
  const Dist* distances = problem.distances.as<Dist>();
  for (std::size_t move = 0; move < problem.grid.stencil.moves.size(); move += 8)
    std::memset(tight.get_layer(move) + begin, 0, end - begin);
  dispatch_grid_edges<Dist>(problem.grid, problem.reverse, [&](const auto& edges) {
    for (std::size_t vertex = begin; vertex < end; ++vertex) {
      if (distances[vertex] == kUnreached<Dist>) continue;
      edges.for_each_stencil_edge(static_cast<VertexIndex>(vertex), true,
                                  [&](std::size_t move, VertexIndex tail, Sum<Dist> edge_cost) {
                                    const bool is_tight = is_tight_edge(
                                        distances, tail, vertex, edge_cost, problem.lower_bounds);
                                    TightMoveBits(tight, move).insert_if(is_tight, vertex);
                                  });
    }
  });
}

template <class Dist>
void list_tight_extra_edges(const TightEdgeProblem& problem, std::vector<Root>& roots,
                            std::vector<ExtraEdge>& extra_edges) {
  ProgressReporter reporter;
  const Dist* distances = problem.distances.as<Dist>();
  sort_cancellably(roots, &Root::vertex);
  IncidentEdges<Dist> incident_edges(problem.grid, problem.reverse);
  problem.grid.extra_edges.get_endpoints().for_each([&](VertexIndex head) {
    reporter.poll(1);
    if (distances[head] == kUnreached<Dist> ||
        std::ranges::binary_search(roots, head, {}, &Root::vertex))
      return;
    for (const IncidentEdge<Dist>& edge : incident_edges.get_extra_edges_into(head)) {
      if (is_tight_edge(distances, edge.vertex, head, edge.edge_cost, problem.lower_bounds))
        extra_edges.push_back({edge.vertex, head, edge.move});
    }
  });
}

// Calls mark_rows(first_row, end_row) over the rows of all planes, on the context's threads.
template <class MarkRows>
RunStatus mark_in_row_blocks(const TightEdgeProblem& problem, ExecutionContext& context,
                             MarkRows mark_rows) {
  const Extent& extent = problem.grid.extent;
  const std::size_t block_size = (std::size_t{1} << 18) / extent.get_column_count() + 1;
  parallel_for(extent.get_plane_count() * extent.get_row_count(), block_size, context.thread_count,
               [&](std::size_t begin, std::size_t end, int) { mark_rows(begin, end); });
  return RunStatus::finished;
}

std::optional<double> estimate_four_move_ns(const TightEdgeProblem& problem) {
  const GridData& grid = problem.grid;
  // The sum for an unreached tail wraps to INT32_MIN + edge_cost - 1, which is below the range.
  const bool is_supported = grid.has_single_weight_enter_costs() && grid.stencil.is_4_connected() &&
                            grid.extent.get_plane_count() == 1 && !problem.reverse &&
                            grid.cells.dtype == DType::uint8 &&
                            problem.distances.dtype == DType::int32 && problem.range.fits_int32() &&
                            grid.extent.get_column_count() >= 16;
  return is_supported ? std::optional(cost_model::kPackedTileNs) : std::nullopt;
}

RunStatus mark_four_moves(const TightEdgeProblem& problem, const TightEdgeMask& tight,
                          const WorkBudget& /*budget*/, ExecutionContext& context) {
  const auto mark_row = &BRUSHFIRE_DISPATCH(mark_four_move_row);
  return mark_in_row_blocks(problem, context, [&](std::int64_t begin, std::int64_t end) {
    for (std::int64_t row = begin; row < end; ++row) mark_row(problem, row, tight.bits);
  });
}

std::optional<double> estimate_scalar_ns(const TightEdgeProblem& problem) {
  return cost_model::estimate_queue_ns(problem.grid, cost_model::kQueueNs);
}

RunStatus mark_scalar(const TightEdgeProblem& problem, const TightEdgeMask& tight,
                      const WorkBudget& /*budget*/, ExecutionContext& context) {
  const std::size_t column_count = problem.grid.extent.get_column_count();
  return mark_in_row_blocks(problem, context, [&](std::size_t begin, std::size_t end) {
    dispatch_distance_type(problem.distances.dtype, [&]<class Dist>(Dist) {
      mark_vertex_range<Dist>(problem, begin * column_count, end * column_count, tight);
    });
  });
}

// Marking needs no fallback, so the planner selects among all its engines under one method.
constexpr TightEdgeEngine kFourMoveEngine = {
    "four-move-rows", {Method::tiles}, estimate_four_move_ns, mark_four_moves};
constexpr TightEdgeEngine kScalarEngine = {
    "scalar", {Method::tiles}, estimate_scalar_ns, mark_scalar};
constexpr std::array kTightEdgeEngines = {&kFourMoveEngine, &kInplaceTileTightEdgeEngine,
                                          &kScalarEngine};

}  // namespace

void find_roots(const SourceSet& source_set, const DistanceArray& distances,
                std::vector<Root>& roots) {
  roots.clear();
  roots.reserve(source_set.size());
  for_each_index(source_set.size(), [&](std::size_t source_index) {
    if (is_root(source_set, distances, source_index))
      roots.push_back({source_set.get_rank(source_index), source_set.vertices[source_index]});
  });
}

TightEdgeMask mark_tight_edges(const TightEdgeProblem& problem, SearchScratch& scratch,
                               ExecutionContext& context) {
  const Extent& extent = problem.grid.extent;
  const std::size_t move_count = problem.grid.stencil.moves.size();
  const std::size_t padding = compute_padding(problem.grid);
  const std::size_t layer_size = extent.get_cell_count() + padding;
  TightEdgeMask tight = {scratch.tight_bits.ensure_capacity<std::uint8_t>(
                             padding + TightEdgeMask::get_layer_count(move_count) * layer_size) +
                             padding,
                         layer_size};
  for (std::size_t layer = 0; layer <= TightEdgeMask::get_layer_count(move_count); ++layer)
    std::memset(tight.bits + layer * layer_size - padding, 0, padding);
  if (extent.get_cell_count() == 0) return tight;

  select_engine<TightEdgeEngine>(kTightEdgeEngines, problem, Method::tiles)
      .engine->run(problem, tight, {}, context);
  for (const Root& root : scratch.roots) {
    for (std::size_t move = 0; move < move_count; move += 8) tight.get_layer(move)[root.vertex] = 0;
  }
  if (!problem.grid.extra_edges) return tight;
  std::vector<ExtraEdge>& by_head = scratch.tight_extra_edges[0];
  by_head.clear();
  dispatch_distance_type(problem.distances.dtype, [&]<class Dist>(Dist) {
    list_tight_extra_edges<Dist>(problem, scratch.roots, by_head);
  });
  sort_cancellably(scratch.tight_extra_edges[1] = by_head, [](const ExtraEdge& extra_edge) {
    return std::tuple(extra_edge.tail, extra_edge.head, extra_edge.move);
  });
  tight.extra_edges_by_head = by_head;
  tight.extra_edges_by_tail = scratch.tight_extra_edges[1];
  return tight;
}

}  // namespace brushfire::detail
#endif
