// The engines that a search ran, and their work counts. Results never depend on the engine.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

namespace brushfire {

/// The outcome of one engine run.
enum class RunStatus : std::uint8_t {
  finished,
  over_budget,  ///< The engine exceeded its work budget, and a fallback ran.
  overflowed,   ///< The values did not fit the engine's lanes, and a fallback ran.
};

/// Returns "finished", "over-budget" or "overflowed".
std::string_view name(RunStatus status);

/// The outcome and the work counts of one engine.
struct EngineRun {
  /// "packed-tiles", "in-place-tiles", "cuda-tiles", "grid-bfs", "graph-bfs", "fifo-queue",
  /// "two-level-queue", "bucket-queue", "binary-heap", "bellman-ford", "greedy-path" or "repair".
  std::string_view engine;
  RunStatus status = RunStatus::finished;
  /// The vertices that a queue expanded or that repair examined; for tiles, an estimate of the
  /// cells reached.
  std::uint64_t vertex_count = 0;
  /// The number of times that a tile was processed; 0 for the other engines.
  std::uint64_t tile_visit_count = 0;
  /// A bucket queue expanded vertices too often, and continued as a binary heap.
  bool converted_to_heap = false;
};

/// The engine runs of one field or route.
struct SearchStatistics {
  /// The engines that computed the distances, in order. For a live field, those of its last edit.
  std::vector<EngineRun> runs;
  /// The engines that computed `nearest` on a grid with several sources; empty until it is read.
  std::vector<EngineRun> nearest_runs;
};

}  // namespace brushfire
