// The state of a field: the result of a search, and the arrays derived from it on first use.
#pragma once

#include <algorithm>
#include <array>
#include <atomic>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <unordered_map>
#include <vector>

#include "base/fork_safe_mutex.hpp"
#include "base/parallel.hpp"
#include "field/search_scratch.hpp"
#include "field/sources.hpp"
#include "planner/plan.hpp"
#include "queue/graph/forest.hpp"

namespace brushfire::detail {

/// The index of the move that leads from the parent of a cell to the cell.
using ParentMove = std::uint16_t;
/// The cell is a root or is unreached.
inline constexpr ParentMove kNoParent = UINT16_MAX;
/// Used while parents are chosen: the cell has a tight incoming edge, but no strict parent.
inline constexpr ParentMove kParentUnresolved = kNoParent - 1;
/// The edge from the parent is in ExtraEdgeParents, whose key is the head.
inline constexpr ParentMove kByExtraEdge = kMaxMoveCount;
using ExtraEdgeParents = std::unordered_map<VertexIndex, ExtraEdge>;

/// The difference `head - tail` of the flat indices for each move, in the direction of a search.
struct MoveDeltas {
  std::span<const StencilMove> moves;
  bool is_reversed;

  std::size_t size() const { return moves.size(); }
  std::ptrdiff_t operator[](std::size_t move) const {
    return is_reversed ? -moves[move].delta : moves[move].delta;
  }
};

/// The inputs and distances of a finished search.
struct SearchResult {
  /// Null until a search succeeds.
  std::shared_ptr<const SpaceData> space;
  SourceSet source_set;
  Labels labels;
  /// Whether the search traversed edges backward. False for a reverse search of a symmetric grid.
  bool edges_reversed = false;
  /// Whether paths end at a source instead of starting there.
  bool paths_reversed = false;
  Method requested_method = Method::automatic;
  RunLog log;
  int thread_count = 1;
  /// In the type that the search computed in. Ties are broken on these, not on `converted`.
  DistanceArray distances;
  Buffer distance_storage;
  DType output_dtype = DType::int32;
  /// The distances as `output_dtype`, if is_converted().
  Buffer converted;
  /// Only for a last departure: the negated closing times. The distances are then negated times,
  /// and `converted` holds the times.
  Buffer lower_bounds;
  /// Whether the field is reused for many searches, so that lazy arrays keep their scratch memory.
  bool retains_scratch = false;
  /// Whether a repair is running, during which a callback must not read the field.
  bool is_under_repair = false;

  bool is_departure() const { return lower_bounds.capacity() > 0; }
};

/// The getters of lazy arrays are thread-safe, and compute each array at most once.
class FieldData : public SearchResult {
 public:
  FieldData() = default;
  /// Copies the ranks, but no other lazy array.
  FieldData(const FieldData& other);

  /// Makes the field empty, and keeps its memory.
  void clear();
  void set_direction(const SpaceData& searched_space, bool reverse) {
    paths_reversed = reverse;
    edges_reversed = reverse && !searched_space.is_symmetric();
  }
  /// Fills `converted` from the distances, if is_converted().
  void convert_output(const SpaceData& searched_space);
  SearchStatistics get_statistics() const;

  /// Invalidates every lazy array, except those that a repair has kept valid.
  void invalidate_lazy_arrays(bool keeps_ranks, bool keeps_source_order);
  /// Returns the ranks if they have been computed, and otherwise null.
  std::int32_t* get_known_ranks() const {
    return const_cast<std::int32_t*>(static_cast<const std::int32_t*>(ranks_.result.load()));
  }

  const GridData& get_grid() const { return space->get_grid(); }
  MoveDeltas get_move_deltas() const { return {get_grid().stencil.moves, edges_reversed}; }
  bool is_converted() const { return is_departure() || output_dtype != distances.dtype; }
  bool is_reached(std::size_t vertex) const;
  /// Returns the distance of `vertex` as `output_dtype`.
  Number get_distance(std::size_t vertex) const;
  bool has_single_rank() const { return source_set.size() <= 1 || source_set.max_rank == 0; }

  /// Returns the indices in `source_set` of the sources at `vertex`.
  std::span<const std::uint32_t> get_sources_at(VertexIndex vertex);
  const bool* get_reached_mask();

  /// Returns the rank of the nearest source of each vertex, or kNoRank.
  const std::int32_t* get_ranks();
  /// Returns the label of the nearest source of each vertex, or the ranks if there are no labels.
  const void* get_nearest_labels();

  /// Returns the flat index of the parent of each vertex, or -1.
  const std::int64_t* get_parents();
  /// Returns the offset from each cell to its parent. `dtype` is int8 or int32.
  const void* get_flow(DType dtype);
  /// Returns the reached `vertex` and its ancestors, ending with a root.
  std::vector<VertexIndex> backtrack_path(VertexIndex vertex);
  /// Returns nullopt if `vertex` is a root or is unreached.
  std::optional<VertexIndex> find_parent(VertexIndex vertex);

 private:
  struct LazyArray {
    Buffer storage;
    std::atomic<const void*> result = nullptr;
  };

  // Returns `array.result`, which the first call sets to compute(storage, vertex_count). `compute`
  // runs under `mutex_`, so it must not request another lazy array.
  template <class T, class Compute>
  const T* get_or_compute(LazyArray& array, std::size_t bytes_per_vertex, Compute&& compute) {
    if (const void* result = array.result.load(std::memory_order_acquire))
      return static_cast<const T*>(result);
    const ForkSafeLock lock(mutex_);
    if (lock.was_abandoned()) discard_partial_results();
    if (array.result == nullptr) {
      prepare_computation(array, bytes_per_vertex);
      array.result = compute(array.storage, space->get_vertex_count());
      if (!retains_scratch) *scratch_ = {};
    }
    return static_cast<const T*>(array.result.load());
  }
  void prepare_computation(LazyArray& array, std::size_t bytes_per_vertex);
  void discard_partial_results();
  std::array<LazyArray*, 8> list_lazy_arrays();

  // Calls visit(begin, end) for ranges that cover all vertices, on `thread_count` threads.
  template <class Visit>
  void for_each_vertex_range(Visit visit) const {
    parallel_for(space->get_vertex_count(), std::size_t{1} << 21, thread_count,
                 [&](std::size_t begin, std::size_t end, int) { visit(begin, end); });
  }
  // Sets output[v] to convert(input[v]) for every vertex, and returns `output`.
  template <class Input, class Output, class Convert>
  Output* transform_vertices(const Input* input, Output* output, Convert convert) const {
    for_each_vertex_range([&](std::size_t begin, std::size_t end) {
      std::transform(input + begin, input + end, output + begin, convert);
    });
    return output;
  }

  // Only for graphs.
  const TreeEntry* get_forest();

  // Only for grids.
  TightEdgeMask find_tight_edges(ExecutionContext& context);
  std::int32_t* propagate_ranks(const TightEdgeMask& tight, ExecutionContext& context);
  const ParentMove* get_parent_moves();
  // Returns the offset to its parent from a cell whose parent move is `move`.
  Point get_parent_offset(ParentMove move) const;
  VertexIndex get_parent_by_move(ParentMove move, VertexIndex vertex) const;
  bool can_backtrack_locally() const { return parent_moves_.result == nullptr && !is_departure(); }

  ForkSafeMutex mutex_;
  std::unique_ptr<SearchScratch> scratch_;
  RunLog nearest_log_;
  LazyArray source_order_;  // The source indices, sorted by vertex.
  LazyArray reached_;
  LazyArray forest_;
  LazyArray ranks_;
  LazyArray nearest_labels_;
  LazyArray parent_moves_;
  ExtraEdgeParents extra_edge_parents_;
  LazyArray parents_;
  LazyArray flow_;
};

/// The library's access to the private members of AnyField.
struct FieldAccess {
  static std::shared_ptr<FieldData>& get_pointer(AnyField& field) { return field.data_; }
  static const std::shared_ptr<FieldData>& get_pointer(const AnyField& field) {
    return field.data_;
  }
  static FieldData& get_or_create_data(AnyField& field) {
    if (!field.data_) field.data_ = std::make_shared<FieldData>();
    return *field.data_;
  }
  /// Throws StateError if no search has filled the field.
  static FieldData& get_result(const AnyField& field) { return field.get_result(); }
};

}  // namespace brushfire::detail
