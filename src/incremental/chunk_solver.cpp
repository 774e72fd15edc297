#include "incremental/chunk_solver.hpp"

#include <algorithm>
#include <memory>
#include <string_view>
#include <utility>

#include "base/array_reader.hpp"
#include "base/error.hpp"
#include "field/distance_types.hpp"
#include "field/field_data.hpp"
#include "field/search.hpp"
#include "field/tight_edges.hpp"
#include "planner/planner.hpp"

namespace brushfire {

using namespace detail;

ChunkSolver::ChunkSolver(Grid grid, std::optional<Number> limit, bool reverse)
    : grid_(std::move(grid)), options_{.limit = limit, .reverse = reverse, .threads = 1} {}

View ChunkSolver::update_distances(std::span<const std::uint32_t> vertices, const View& starts) {
  options_.start = starts;
  FieldData& field = FieldAccess::get_or_create_data(field_);
  SearchScratch scratch;
  if (field.space && field.log.run_count > 0) {
    const GridData& grid = field.get_grid();
    collect_sources(grid, Sources::flat(vertices), options_, scratch.staging, field.source_set,
                    field.labels);
    const std::optional<Number> limit =
        convert_limit(field.distances.dtype, options_.limit, field.source_set);
    const ValueRange range = compute_value_range(grid, field.source_set);
    if (limit && range.cannot_overflow()) {
      const DistanceProblem problem = {
          grid, field.source_set, field.edges_reversed, field.distances.dtype, *limit, range, {},
          true};
      ProgressReporter reporter;
      ExecutionContext context = {1, reporter, scratch.engines};
      DistanceOutput output = {field.distances};
      const Plan<DistanceEngine> plan =
          plan_warm_start(problem, field.log.get_runs().back().engine);
      if (RunLog log; execute_steps(plan.get_steps(), problem, output, context, log))
        return field_.distance_view();
    }
  }
  const bool is_integer =
      !is_floating_point(starts.dtype) && SpaceAccess::get_data(grid_).edge_costs.are_integers;
  compute_field(SpaceAccess::share_data(grid_), Sources::flat(vertices), options_,
                is_integer ? DType::int64 : DType::float64, field, scratch);
  return field_.distance_view();
}

Array ChunkSolver::compute_ranks(const RankedVertices& roots,
                                 const RankedVertices& boundary_entries) {
  const FieldData& field = FieldAccess::get_result(field_);
  const GridData& grid = field.get_grid();
  SearchScratch scratch;
  std::int32_t max_rank = 0;
  const auto append_roots = [&](std::string_view argument, const RankedVertices& input,
                                const auto& is_included) {
    if (input.vertices.size() != input.ranks.size())
      throw_error(ErrorCode::wrong_shape,
                  "{} has {} indices and {} ranks; the counts must be equal", Argument(argument),
                  input.vertices.size(), input.ranks.size());
    for (std::size_t i = 0; i < input.vertices.size(); ++i) {
      if (input.vertices[i] >= grid.get_vertex_count() || input.ranks[i] < 0)
        throw_error(ErrorCode::out_of_bounds, "{}: the index {} or the rank {} is out of range",
                    Argument(argument), input.vertices[i], input.ranks[i]);
      if (is_included(input.vertices[i]))
        scratch.roots.push_back({input.ranks[i], input.vertices[i]});
      max_rank = std::max(max_rank, input.ranks[i]);
    }
  };
  append_roots("roots", roots, [](VertexIndex) { return true; });
  ProgressReporter reporter;
  ExecutionContext context = {1, reporter, scratch.engines};
  const TightEdgeMask tight =
      mark_tight_edges({grid, field.edges_reversed, field.distances, field.source_set.min_start,
                        compute_value_range(grid, field.source_set), nullptr},
                       scratch, context);
  VertexSet is_root;
  is_root.resize(grid.get_vertex_count());
  for (const VertexIndex vertex : roots.vertices) is_root.insert(vertex);
  append_roots("boundary_entries", boundary_entries,
               [&](VertexIndex vertex) { return !is_root.contains(vertex); });

  const auto storage = std::make_shared<Buffer>();
  std::int32_t* ranks =
      storage->ensure_capacity<std::int32_t>(grid.get_vertex_count() + 2 * compute_padding(grid)) +
      compute_padding(grid);
  const LabelProblem problem = {
      grid,  field.edges_reversed, field.distances, field.source_set.min_start.as<double>(),
      tight, scratch.roots,        max_rank};
  execute_plan(plan_labels(problem, Method::automatic), problem, {ranks}, context);
  return {storage, view(ranks, grid.shape)};
}

Number ChunkSolver::get_max_edge_cost(const Grid& grid) {
  const EdgeCostBounds& edge_costs = SpaceAccess::get_data(grid).edge_costs;
  return edge_costs.are_integers
             ? Number(static_cast<std::int64_t>(std::min(edge_costs.max_cost, 0x1p62)))
             : edge_costs.max_cost;
}

DType ChunkSolver::choose_integer_type(const Shape& grid_shape, double max_edge_cost,
                                       Number min_start, Number max_start) {
  GridData space;
  space.shape = grid_shape;
  space.edge_costs.max_cost = max_edge_cost;
  SourceSet source_set;
  source_set.min_start = min_start;
  source_set.max_start = max_start;
  return choose_distance_type(space, source_set, true, {});
}

}  // namespace brushfire
