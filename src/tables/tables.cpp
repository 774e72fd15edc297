#include "brushfire/tables.hpp"

#include "base/array_reader.hpp"
#include "base/parallel.hpp"
#include "field/distance_types.hpp"
#include "field/sources.hpp"
#include "planner/plan.hpp"
#include "tables/table_engine.hpp"

namespace brushfire {

Array tables(const Space& space, const Sources& sources, const TableOptions& options) {
  using namespace detail;
  const SpaceData& data = SpaceAccess::get_data(space);
  check_output_dtype(options.dtype);
  const std::vector<VertexIndex> source_vertices = collect_open_vertices(data, sources);
  // A target on a wall is unreached, and not an error.
  const std::vector<VertexIndex> targets = collect_vertices(data, options.targets.named("targets"));
  TableProblem problem = {data, source_vertices, std::nullopt, options.reverse,
                          choose_distance_type(data, {}, true, {})};
  if (options.targets) problem.targets = targets;

  Shape shape = {source_vertices.size()};
  for (const std::int64_t extent : options.targets ? Shape{targets.size()} : data.shape)
    shape.push_back(extent);
  const DType dtype = options.dtype.value_or(problem.dtype);
  const std::size_t row_bytes = problem.get_column_count() * get_element_size(dtype);
  const std::size_t total_count = source_vertices.size() * data.get_vertex_count();
  const int thread_count = choose_thread_count(4 * total_count, options.threads);
  const std::size_t search_bytes = data.get_vertex_count() * (get_element_size(problem.dtype) + 3);
  require_memory(
      static_cast<double>(source_vertices.size()) * static_cast<double>(row_bytes) +
          static_cast<double>(std::min<std::size_t>(thread_count, source_vertices.size()) *
                              search_bytes),
      "the tables");
  const auto storage = std::make_shared<Buffer>();
  const DistanceArray output = {
      storage->ensure_capacity<std::byte>(source_vertices.size() * row_bytes + 1), dtype};

  ProgressReporter reporter(options.progress, total_count);
  EngineScratch scratch;
  ExecutionContext context = {thread_count, reporter, scratch};
  static constexpr std::array kTableEngines = {&kPerSourceTableEngine};
  select_engine<TableEngine>(kTableEngines, problem, Method::automatic)
      .engine->run(problem, output, {}, context);
  return {storage, view(output.data, dtype, shape)};
}

}  // namespace brushfire
