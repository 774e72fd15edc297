#include "field/trace_recorder.hpp"

#include <span>
#include <utility>

#include "base/error.hpp"
#include "queue/queue_engines.hpp"

namespace brushfire {
namespace detail {
namespace {
thread_local TraceRecorder* current_recorder = nullptr;
}

TraceRecorder* TraceRecorder::get_current() { return current_recorder; }

Method TraceRecorder::record_search(const DistanceProblem& problem, ExecutionContext& context) {
  problem.space.require_grid("a trace");
  const GridData& grid = problem.space.get_grid();
  if (grid.shape.ndim() != 2)
    throw_error(ErrorCode::wrong_shape, "a trace shows 2D grids, not one of shape {}", grid.shape);
  if (grid.extent.get_cell_count() > kMaxTracedCellCount) {
    throw_error(ErrorCode::invalid_value, "the map has {} cells, and a trace shows at most {}",
                grid.extent.get_cell_count(), kMaxTracedCellCount);
  }
  TracedSearch& search = searches.emplace_back();
  search.shape = grid.shape;
  grid.cells.dispatch_storage([&]<class Cost>(const Cost* costs) {
    for (const Cost cost : std::span(costs, grid.extent.get_cell_count()))
      search.costs.push_back(cost == kWall<Cost> ? kUnreached<double> : static_cast<double>(cost));
  });
  const bool supports_deque =
      grid.edge_costs.are_zero_or_equal && problem.source_set.has_uniform_start();
  if (supports_deque)
    search.runs.push_back({grid.edge_costs.are_equal && grid.edge_costs.max_cost > 0
                               ? Method::bfs
                               : Method::zero_one});
  if (!supports_deque || compares_with_heap) search.runs.push_back({Method::dijkstra});
  Buffer storage;
  for (TraceRun& run : search.runs) {
    DistanceOutput output = {allocate_distances(grid.get_vertex_count(), problem.dtype, storage)};
    record_queue_search(problem, output, context, run);
  }
  return search.runs[0].method;
}

}  // namespace detail

std::vector<TracedSearch> trace(const std::function<void()>& work, bool compare) {
  detail::TraceRecorder recorder = {compare};
  struct RecorderGuard {
    detail::TraceRecorder* outer;
    ~RecorderGuard() { detail::current_recorder = outer; }
  };
  const RecorderGuard guard = {std::exchange(detail::current_recorder, &recorder)};
  work();
  return std::move(recorder.searches);
}

}  // namespace brushfire
