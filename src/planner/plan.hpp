// A plan is a list of engines to try in order. Making one is a pure function of the problem.
#pragma once

#include <algorithm>
#include <array>
#include <span>

#include "engine/engine.hpp"

namespace brushfire::detail {

template <class EngineType>
struct PlanStep {
  const EngineType* engine = nullptr;
  Method method = Method::automatic;  ///< What `field.method` reports if this step finishes.
  double ns_per_vertex = 0;
  WorkBudget budget{};
};

/// Tile engines in the order of their estimates, and then one queue engine, which always finishes.
template <class EngineType>
class Plan {
 public:
  void append_step(const PlanStep<EngineType>& step) { steps_.at(step_count_++) = step; }
  std::span<PlanStep<EngineType>> get_steps() { return std::span(steps_).first(step_count_); }
  std::span<const PlanStep<EngineType>> get_steps() const {
    return std::span(steps_).first(step_count_);
  }

 private:
  std::array<PlanStep<EngineType>, 4> steps_;
  std::size_t step_count_ = 0;
};

/// The engine runs of one search, stored without allocation.
struct RunLog {
  std::array<EngineRun, 4> runs{};
  std::size_t run_count = 0;
  Method method = Method::automatic;  ///< Of the run that finished.
  double modelled_ns = 0;             ///< Of all runs.

  void append_run(const EngineRun& run) { runs.at(run_count++) = run; }
  std::span<const EngineRun> get_runs() const { return std::span(runs).first(run_count); }
};

/// Returns the engine of `method` with the lowest estimate. `engine` is null if none supports the
/// problem.
template <class EngineType>
PlanStep<EngineType> select_engine(std::span<const EngineType* const> engines,
                                   const typename EngineType::Problem& problem, Method method) {
  PlanStep<EngineType> best = {.method = method};
  for (const EngineType* engine : engines) {
    if (!engine->methods.contains(method)) continue;
    const std::optional<double> ns = engine->estimate_ns(problem);
    if (ns && (best.engine == nullptr || *ns < best.ns_per_vertex)) best = {engine, method, *ns};
  }
  return best;
}

/// Ends the plan with the best engine of `queue_method`. Under Method::automatic, the tile engines
/// with a lower estimate precede it, each limited by make_budget(the queue's ns per vertex). Under
/// Method::tiles, all that support the problem do, without a limit.
template <class EngineType, class MakeBudget>
Plan<EngineType> make_plan(std::span<const EngineType* const> engines,
                           const typename EngineType::Problem& problem, Method requested,
                           Method queue_method, MakeBudget make_budget) {
  const PlanStep<EngineType> fallback = select_engine(engines, problem, queue_method);
  Plan<EngineType> plan;
  for (const EngineType* engine : engines) {
    if (!engine->methods.contains(Method::tiles) ||
        (requested != Method::automatic && requested != Method::tiles))
      continue;
    const std::optional<double> ns = engine->estimate_ns(problem);
    if (!ns || (requested == Method::automatic && *ns >= fallback.ns_per_vertex)) continue;
    plan.append_step(
        {engine, Method::tiles, *ns,
         requested == Method::tiles ? WorkBudget{} : make_budget(fallback.ns_per_vertex)});
    // One step of an insertion sort.
    const std::span steps = plan.get_steps();
    for (std::size_t i = steps.size() - 1; i > 0 && *ns < steps[i - 1].ns_per_vertex; --i)
      std::swap(steps[i], steps[i - 1]);
  }
  plan.append_step(fallback);
  return plan;
}

/// Runs the steps until one finishes, and returns whether one did. It continues after the runs that
/// `log` already holds. Once a tile engine exceeds its budget, slower tile engines are skipped.
template <class EngineType>
bool execute_steps(std::span<const PlanStep<EngineType>> steps,
                   const typename EngineType::Problem& problem, typename EngineType::Output& output,
                   ExecutionContext& context, RunLog& log) {
  const std::size_t initial_count = context.reporter.get_completed_count();
  for (const PlanStep<EngineType>& step : steps) {
    const bool is_tile_engine = step.method == Method::tiles;
    if (is_tile_engine && log.run_count > 0 &&
        log.get_runs().back().status == RunStatus::over_budget)
      continue;
    context.counters = {};
    const RunStatus status = step.engine->run(problem, output, step.budget, context);
    const std::size_t vertex_count = context.reporter.get_completed_count() - initial_count;
    log.append_run({step.engine->name, status, vertex_count, context.counters.tile_visit_count,
                    context.counters.converted_to_heap});
    log.modelled_ns += is_tile_engine ? context.counters.tile_ns
                                      : step.ns_per_vertex * static_cast<double>(vertex_count);
    log.method = step.method;
    if (status == RunStatus::finished) return true;
    context.reporter.set_completed_count(initial_count);
  }
  return false;
}

template <class EngineType>
RunLog execute_plan(const Plan<EngineType>& plan, const typename EngineType::Problem& problem,
                    typename EngineType::Output& output, ExecutionContext& context) {
  RunLog log;
  execute_steps(plan.get_steps(), problem, output, context, log);
  return log;
}

}  // namespace brushfire::detail
