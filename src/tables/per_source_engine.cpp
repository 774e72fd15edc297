// Many-to-many shortest-path distances by repeated single-source search.
// Invariant: each row depends only on its source, so the thread count does not affect the result.
// Time: source_count searches. Memory: one distance array per thread, in addition to the table.
#include <algorithm>
#include <atomic>
#include <utility>
#include <vector>

#include "base/array_reader.hpp"
#include "base/parallel.hpp"
#include "engine/cost_model.hpp"
#include "field/distance_types.hpp"
#include "planner/planner.hpp"
#include "planner/solver.hpp"
#include "tables/table_engine.hpp"
#include "tile/tile_engines.hpp"

namespace brushfire::detail {
namespace {

// Holds the memory that one thread reuses for its rows.
class RowSolver {
 public:
  void compute_row(const TableProblem& table, VertexIndex source, const DistanceArray& row,
                   int thread_count, ProgressReporter& reporter) {
    const SpaceData& space = table.space;
    source_set_.vertices = {source};
    source_set_.starts = {0};
    const DistanceProblem problem = {space,
                                     source_set_,
                                     table.reverse && !space.is_symmetric(),
                                     table.dtype,
                                     *convert_limit(table.dtype, std::nullopt, source_set_),
                                     compute_value_range(space, source_set_)};
    ExecutionContext context = {thread_count, reporter, scratch_};
    const DistanceArray distances =
        allocate_distances(space.get_vertex_count(), table.dtype, storage_);
    const Plan<DistanceEngine> plan = plan_distances(problem, Method::automatic);
    const std::span steps = plan.get_steps();
    // The packed tile engine can write directly to `row`, which avoids a conversion.
    if (steps[0].engine == &kPackedTileEngine && !table.targets &&
        (row.dtype == table.dtype || row.dtype == DType::uint16)) {
      RunLog log;
      DistanceOutput output = {row};
      if (execute_steps(steps.first(1), problem, output, context, log)) return;
      // After a uint16 overflow, packed tiles may still fit the wider type.
      const bool retries = row.dtype != table.dtype && log.runs[0].status == RunStatus::overflowed;
      output = {distances};
      execute_steps(steps.subspan(retries ? 0 : 1), problem, output, context, log);
    } else {
      solve_distances(problem, distances, Method::automatic, context);
    }
    table.targets ? convert_distances(distances, space, *table.targets, row.dtype, row.data)
                  : convert_distances(distances, space, row.dtype, row.data);
  }

 private:
  SourceSet source_set_;
  EngineScratch scratch_;
  Buffer storage_;
};

std::optional<double> estimate_table_ns(const TableProblem& problem) {
  return cost_model::estimate_queue_ns(problem.space, cost_model::kQueueNs);
}

RunStatus compute_rows(const TableProblem& problem, const DistanceArray& table,
                       const WorkBudget& /*budget*/, ExecutionContext& context) {
  const std::size_t row_count = problem.sources.size();
  const std::size_t vertex_count = problem.space.get_vertex_count();
  const std::size_t row_bytes = problem.get_column_count() * get_element_size(table.dtype);
  // With fewer sources than threads, the rows are sequential and each search is parallel.
  const bool shares_searches = std::cmp_less(row_count, context.thread_count);
  const int search_thread_count = shares_searches ? context.thread_count : 1;
  std::vector<RowSolver> solvers(context.thread_count);
  std::atomic<std::size_t> finished_count = 0;
  // Each range covers about one huge page, so that two threads do not fault on the same page.
  const std::size_t grain_size = std::clamp<std::size_t>(
      (std::size_t{1} << 21) / (vertex_count + 1), 1, row_count / (8 * context.thread_count) + 1);
  parallel_for(row_count, grain_size, shares_searches ? 1 : context.thread_count,
               [&](std::size_t begin, std::size_t end, int thread) {
                 ProgressReporter null_reporter;
                 ProgressReporter& reporter = thread == 0 ? context.reporter : null_reporter;
                 for (std::size_t row = begin; row < end; ++row, ++finished_count) {
                   reporter.set_completed_count(finished_count * vertex_count);
                   solvers[thread].compute_row(
                       problem, problem.sources[row],
                       {table.as<std::byte>() + row * row_bytes, table.dtype}, search_thread_count,
                       reporter);
                   reporter.poll(vertex_count);
                 }
               });
  return RunStatus::finished;
}

}  // namespace

const TableEngine kPerSourceTableEngine = {
    "per-source", {Method::automatic}, estimate_table_ns, compute_rows};

}  // namespace brushfire::detail
