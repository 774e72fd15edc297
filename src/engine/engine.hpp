// The interface between the planner and the engines.
#pragma once

#include <algorithm>
#include <array>
#include <initializer_list>
#include <memory>
#include <optional>
#include <string_view>
#include <utility>

#include "base/progress.hpp"
#include "brushfire/field.hpp"
#include "brushfire/statistics.hpp"
#include "engine/problem.hpp"

namespace brushfire::detail {

/// Memory that engines reuse between runs. Each family of engines has one slot.
class EngineScratch {
 public:
  enum class Slot : std::uint8_t { queue, tile, planner, count };

  /// `Scratch` derives from CachedWorkspace and names its slot in `kSlot`.
  template <class Scratch>
  Scratch& get_or_create() {
    std::unique_ptr<CachedWorkspace>& slot = slots_[std::to_underlying(Scratch::kSlot)];
    if (!slot) slot = std::make_unique<Scratch>();
    return static_cast<Scratch&>(*slot);
  }

 private:
  std::array<std::unique_ptr<CachedWorkspace>, std::to_underlying(Slot::count)> slots_;
};

/// The resources of one call, and the work counters of the engine that is running.
struct ExecutionContext {
  int thread_count;
  ProgressReporter& reporter;
  EngineScratch& scratch;

  struct Counters {
    std::uint64_t tile_visit_count = 0;
    double tile_ns = 0;  ///< Modelled, not measured.
    bool converted_to_heap = false;
  } counters{};
};

/// A tile may be visited many times. A tile engine stops once its modelled time exceeds that of a
/// fallback that takes `ns_per_cell` per reached cell, which bounds its work by a multiple of the
/// cell count.
struct WorkBudget {
  double ns_per_cell = 0;
  double fixed_budget_ns = kUnreached<double>;
  double cell_count = 0;  ///< An estimate of the reachable cells.

  bool is_exhausted(double spent_ns, std::size_t reached_count) const {
    const auto reached = static_cast<double>(reached_count);
    const double excess_ns = spent_ns - ns_per_cell * reached - fixed_budget_ns;
    // The fallback restarts, so it must save more on the remaining cells than it spends on the
    // reached ones.
    return excess_ns > 0 && excess_ns * std::max(cell_count - reached, reached / 2) >=
                                ns_per_cell * reached * reached / 4;
  }
};

class MethodSet {
 public:
  constexpr MethodSet(std::initializer_list<Method> methods) {
    for (const Method method : methods) bits_ |= 1U << std::to_underlying(method);
  }
  constexpr bool contains(Method method) const {
    return (bits_ >> std::to_underlying(method) & 1) != 0;
  }

 private:
  unsigned bits_ = 0;
};

/// One algorithm for one kind of problem. Engines have no state, and every engine that supports a
/// problem gives the same output.
template <class ProblemType, class OutputType>
struct Engine {
  using Problem = ProblemType;
  using Output = OutputType;

  std::string_view name;
  MethodSet methods;  ///< The values of `method=` that select it.
  /// Returns the estimated time per reached vertex, or nothing if it does not support the problem.
  std::optional<double> (*estimate_ns)(const Problem&);
  /// Only an engine of Method::tiles may return a status other than `finished`.
  RunStatus (*run)(const Problem&, Output&, const WorkBudget&, ExecutionContext&);
};

/// Vector loads may read this many bytes before and after a DistanceOutput.
inline constexpr std::size_t kDistancePaddingBytes = 256;

struct DistanceOutput {
  DistanceArray array;  ///< Of the problem's dtype.
  bool is_initialized = false;

  /// Fills the array with kUnreached, unless it is initialized or the problem is a warm start.
  void initialize(const DistanceProblem& problem, ExecutionContext& context);
};

using DistanceEngine = Engine<DistanceProblem, DistanceOutput>;

/// Returns a padded array of `count` distances in `storage`.
DistanceArray allocate_distances(std::size_t count, DType dtype, Buffer& storage);

}  // namespace brushfire::detail
