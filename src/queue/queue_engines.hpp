// The engines that expand vertices from a queue, one at a time or in small batches.
#pragma once

#include "brushfire/trace.hpp"
#include "engine/astar/route_problem.hpp"
#include "engine/label_problem.hpp"

namespace brushfire::detail {

/// BFS and 0-1 BFS with visited marks in place of distance comparisons.
extern const DistanceEngine kGridBfsEngine;
extern const DistanceEngine kGraphBfsEngine;

/// Label-correcting searches of any space without negative weights.
extern const DistanceEngine kFifoQueueEngine;
extern const DistanceEngine kTwoLevelQueueEngine;
extern const DistanceEngine kBucketQueueEngine;
extern const DistanceEngine kBinaryHeapEngine;

/// For graphs with negative weights. Throws NegativeCycle if the sources reach one.
extern const DistanceEngine kBellmanFordEngine;

extern const LabelEngine kRankPropagationEngine;
extern const RouteEngine kQueueRouteEngine;

/// Searches with a binary heap if `run.method` is Method::dijkstra, and otherwise with a deque.
/// Appends each queue operation to `run`.
void record_queue_search(const DistanceProblem& problem, DistanceOutput& output,
                         ExecutionContext& context, TraceRun& run);

/// Reserves, without initializing it, the memory of a typical queue search of `grid`.
void reserve_queue_scratch(const GridData& grid, DType dtype, EngineScratch& scratch);

}  // namespace brushfire::detail
