#include "field/search.hpp"

#include <algorithm>

#include "base/array_reader.hpp"
#include "base/error.hpp"
#include "base/parallel.hpp"
#include "brushfire/search.hpp"
#include "engine/fill.hpp"
#include "field/distance_types.hpp"
#include "field/trace_recorder.hpp"
#include "field/vertex_bounds.hpp"
#include "planner/planner.hpp"
#include "planner/solver.hpp"

namespace brushfire {

OnWall parse_on_wall(std::string_view text) {
  return detail::parse_name<OnWall, 2>("on_wall", text, {"error", "skip"});
}

Workspace::Workspace() = default;
Workspace::Workspace(Workspace&&) noexcept = default;
Workspace& Workspace::operator=(Workspace&&) noexcept = default;
Workspace::~Workspace() = default;

namespace detail {
namespace {

int choose_search_thread_count(const SpaceData& space, int requested) {
  // Every other search takes several times as long per cell.
  const bool is_fast = space.is_graph() || (space.get_grid().stencil.is_4_connected() &&
                                            space.edge_costs.are_integer_valued);
  return choose_thread_count((is_fast ? 1 : 4) * space.get_vertex_count(), requested);
}

void require_search_memory(const SpaceData& space, DType dtype, const FieldData& field) {
  const std::size_t distance_bytes = space.get_vertex_count() * get_element_size(dtype);
  if (distance_bytes <= field.distance_storage.capacity()) return;
  constexpr std::size_t kScratchBytesPerVertex = 3;
  const std::size_t converted_size =
      field.output_dtype == dtype ? 0 : get_element_size(field.output_dtype);
  require_memory(
      static_cast<double>(distance_bytes +
                          space.get_vertex_count() * (kScratchBytesPerVertex + converted_size)),
      "the search", space.is_graph() ? ErrorCode::too_large : ErrorCode::grid_too_large);
}

}  // namespace

void check_search_options(const SpaceData& space, const SearchOptions& options,
                          std::optional<DType> output_dtype) {
  check_output_dtype(output_dtype);
  check_method(space, options.method);
  if (options.limit && space.edge_costs.min_cost < 0)
    throw_error(ErrorCode::incompatible_arguments,
                "{} is not supported with negative weights (the minimum is {}); omit it and filter "
                "the distances",
                Argument("limit"), space.edge_costs.min_cost);
  if (options.before && options.reverse)
    throw_error(ErrorCode::incompatible_arguments,
                "{} is not supported with {}; for the latest time to leave, use last_departure",
                Argument("before"), Argument("reverse"));
}

void check_cuda_options(const SearchOptions& options) {
  const auto reject = [](bool is_unsupported, const auto& option) {
    if (is_unsupported)
      throw_error(ErrorCode::incompatible_arguments, "{} is not supported on a GPU; use {}", option,
                  Option{"device", "cpu"});
  };
  reject(static_cast<bool>(options.before), Argument("before"));
  reject(options.method != Method::automatic && options.method != Method::tiles,
         Option{"method", std::string(name(options.method))});
}

void solve_field(std::shared_ptr<const SpaceData> shared_space, const SearchOptions& options,
                 DType dtype, const VertexBounds& bounds, FieldData& field,
                 SearchScratch& scratch) {
  const SpaceData& space = *shared_space;
  const SourceSet& source_set = field.source_set;
  const std::size_t vertex_count = space.get_vertex_count();
  field.thread_count = choose_search_thread_count(space, options.threads);
  field.requested_method = options.method;
  field.retains_scratch = scratch.is_persistent;
  field.set_direction(space, options.reverse);
  const std::optional<Number> limit = convert_limit(dtype, options.limit, source_set);
  require_search_memory(space, dtype, field);
  field.distances = allocate_distances(vertex_count, dtype, field.distance_storage);
  if (scratch.is_persistent && !space.is_graph())
    reserve_engine_scratch(space.get_grid(), dtype, scratch.engines);

  if (limit && source_set.size() > 0) {
    const DistanceProblem problem = {space, source_set, field.edges_reversed,
                                     dtype, *limit,     compute_value_range(space, source_set),
                                     bounds};
    ProgressReporter reporter(options.progress, vertex_count);
    ExecutionContext context = {field.thread_count, reporter, scratch.engines};
    field.log = solve_distances(problem, field.distances, options.method, context);
    if (TraceRecorder* recorder = TraceRecorder::get_current())
      field.log.method = recorder->record_search(problem, context);
  } else {
    const Method default_method =
        space.edge_costs.min_cost < 0 ? Method::bellman_ford : Method::bfs;
    field.log = {.method = options.method != Method::automatic ? options.method : default_method};
    fill_unreached(field.distances, vertex_count, field.thread_count);
  }
  field.convert_output(space);
  field.space = std::move(shared_space);
}

void compute_field(std::shared_ptr<const SpaceData> space, const Sources& sources,
                   const SearchOptions& options, std::optional<DType> output_dtype,
                   FieldData& field, SearchScratch& scratch) {
  field.clear();
  check_search_options(*space, options, output_dtype);
  const bool has_integer_starts =
      collect_sources(*space, sources, options, scratch.staging, field.source_set, field.labels);
  const DType dtype =
      choose_distance_type(*space, field.source_set, has_integer_starts, output_dtype);
  field.output_dtype = output_dtype.value_or(dtype);
  VertexBounds bounds;
  if (options.before)
    bounds.upper_bounds =
        load_upper_bounds(options.before, *space, dtype, scratch.staging, scratch.upper_bounds);
  solve_field(std::move(space), options, dtype, bounds, field, scratch);
}

void search_into(const Space& space, const Sources& sources, const SearchOptions& options,
                 std::optional<DType> dtype, AnyField& field, Workspace* workspace) {
  const SpaceData& space_data = SpaceAccess::get_data(space);
  if (!space_data.is_graph() && space_data.get_grid().device == Device::cuda)
    check_cuda_options(options);
  SearchScratch local_scratch;
  if (workspace != nullptr && !workspace->scratch_)
    workspace->scratch_ = std::make_unique<SearchScratch>(true);
  compute_field(SpaceAccess::share_data(space), sources, options, dtype,
                FieldAccess::get_or_create_data(field),
                workspace != nullptr ? *workspace->scratch_ : local_scratch);
}

}  // namespace detail
}  // namespace brushfire
