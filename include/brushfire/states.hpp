// Shortest paths in implicit graphs, whose vertices are states and whose edges a callback lists.
// This header needs only C++17 and the standard library, so it can be pasted into a submission to
// an online judge. The interface is Hashed, Indexed, Way, search_states and search_states_from.
//
// Algorithm: 0-1 BFS with a two-level queue while every edge cost is 0 or one other value, and
// Dijkstra's algorithm with a binary heap from the first other cost on. For E examined edges, the
// time is O(E) with the queue and O(E log E) with the heap.
#ifndef BRUSHFIRE_STATES_HPP
#define BRUSHFIRE_STATES_HPP

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <functional>
#include <iterator>
#include <limits>
#include <optional>
#include <queue>
#include <stdexcept>
#include <tuple>
#include <type_traits>
#include <utility>
#include <vector>

namespace brushfire {

/// Identifies states with a hash table. A state needs `==`. Its hash is std::hash if that exists,
/// or else combines the elements of a container or a tuple, or the bytes of a struct.
struct Hashed {};

namespace state_search {
struct Identity {
  template <class State>
  State operator()(State state) const {
    return state;
  }
};
}  // namespace state_search

/// Identifies states by `index(state)`, which must be in [0, count). Faster than Hashed.
template <class Index = state_search::Identity>
struct Indexed {
  explicit Indexed(std::size_t count, Index index = {})
      : state_count(count), get_index(std::move(index)) {}

  std::size_t state_count;
  Index get_index;
};

/// A shortest path.
template <class State, class Cost>
struct Way {
  std::vector<State> states;  ///< From a start to a goal, both included.
  Cost cost;
};

namespace state_search {

inline constexpr std::uint32_t kNone = UINT32_MAX;

/// A queued state has a tentative distance, and a settled state has its final distance.
enum class Status : std::uint8_t { undiscovered, queued, settled };

template <class T>
inline constexpr bool kIsCheapToCopy = std::is_trivially_destructible_v<T> && sizeof(T) <= 64;

template <class T, class = void>
inline constexpr bool kIsRange = false;
template <class T>
inline constexpr bool kIsRange<T, std::void_t<decltype(std::begin(std::declval<T&>()))>> = true;
template <class T, class = void>
inline constexpr bool kIsTuple = false;
template <class T>
inline constexpr bool kIsTuple<T, std::void_t<decltype(sizeof(std::tuple_size<T>))>> = true;

template <class State>
std::uint64_t compute_hash(const State& state) {
  std::uint64_t hash = 0;
  const auto combine_hash = [&](const auto& element) {
    hash = (hash ^ (hash >> 29) ^ state_search::compute_hash(element)) * 0xBF58476D1CE4E5B9;
  };
  if constexpr (std::is_default_constructible_v<std::hash<State>>) {
    hash = std::hash<State>()(state);
  } else if constexpr (kIsRange<State>) {
    for (const auto& element : state) combine_hash(element);
  } else if constexpr (kIsTuple<State>) {
    std::apply([&](const auto&... elements) { (combine_hash(elements), ...); }, state);
  } else {
    static_assert(std::has_unique_object_representations_v<State>,
                  "State has padding or floating-point members: specialize std::hash, or pass "
                  "Indexed");
    std::uint32_t words[(sizeof state + 3) / 4] = {};
    std::memcpy(words, &state, sizeof state);
    for (const std::uint32_t word : words) combine_hash(word);
  }
  return hash;
}

/// A vector with a branchless conditional append, because a branch on whether an edge improves its
/// head is unpredictable. The elements are the first `size` of `storage`.
template <class T>
struct BranchlessVector {
  [[gnu::always_inline]] void append_if(bool condition, const T& value) {
    if (!kIsCheapToCopy<T> && !condition) return;
    if (size == storage.size()) grow_storage(value);
    storage[size] = value;
    size += condition;
  }
  // A reference would force the caller's `value` into memory.
  // NOLINTNEXTLINE(performance-unnecessary-value-param)
  [[gnu::noinline]] void grow_storage(T value) {
    storage.resize(size + (kIsCheapToCopy<T> ? 64 : 1), value);
  }

  std::vector<T> storage;
  std::size_t size = 0;
};

/// Maps each state to a Key, which the queues hold, and each Key to an index into `statuses`.
template <class State, class Table>
class StateTable;

template <class State, class Index>
class StateTable<State, Indexed<Index>> {
 public:
  using Key = State;

  explicit StateTable(Indexed<Index> table)
      : statuses(table.state_count), get_index_(std::move(table.get_index)) {}

  // NOLINTBEGIN(bugprone-return-const-ref-from-parameter): the arguments outlive the results.
  const State& get_key(const State& state) const { return state; }
  const State& get_state(const Key& key) const { return key; }
  // NOLINTEND(bugprone-return-const-ref-from-parameter)
  std::size_t get_index(const Key& key) {
    const auto index = static_cast<std::size_t>(get_index_(key));
    if (index >= statuses.size())
      throw std::out_of_range("search_states: index(state) is not in [0, count)");
    return index;
  }

  std::vector<Status> statuses;

 private:
  Index get_index_;
};

/// Numbers the states in order of discovery. Linear probing, with a load factor of at most 1/2.
template <class State>
class StateTable<State, Hashed> {
 public:
  using Key = std::uint32_t;

  explicit StateTable(Hashed /*table*/) { grow_slots(); }

  /// Returns the hash of `state`, and prefetches its slot.
  std::uint32_t prefetch_slot(const State& state) const {
    const auto hash =
        static_cast<std::uint32_t>(state_search::compute_hash(state) * 0x9E3779B97F4A7C15 >> 32);
#ifdef __GNUC__
    __builtin_prefetch(&slots_[get_first_slot(hash)]);
#endif
    return hash;
  }
  Key get_key(const State& state) { return get_key(state, prefetch_slot(state)); }
  [[gnu::always_inline]] Key get_key(const State& state, std::uint32_t hash) {
    if (states_.size == statuses.size()) grow_slots();
    const auto new_key = static_cast<Key>(states_.size);
    // A cheap `state` is written at `new_key` first. It then matches an empty slot, so insertion
    // and lookup take the same branches.
    states_.append_if(false, state);
    for (std::size_t i = get_first_slot(hash);; i = (i + 1) & (slots_.size() - 1)) {
      Slot& slot = slots_[i];
      const bool is_empty = slot.key == kNone;
      if (is_empty + (slot.hash == hash) == 0) continue;
      const Key key = std::min(slot.key, new_key);
      if ((!kIsCheapToCopy<State> && is_empty) || get_state(key) == state || is_empty) {
        slot = {hash, key};
        states_.append_if(is_empty, state);
        return key;
      }
    }
  }
  decltype(auto) get_state(Key key) const { return states_.storage[key]; }
  std::size_t get_index(Key key) const { return key; }

  std::vector<Status> statuses;

 private:
  struct Slot {
    std::uint32_t hash = 0;
    Key key = kNone;
  };

  std::size_t get_first_slot(std::uint32_t hash) const {
    return static_cast<std::size_t>(std::uint64_t{hash} << 32 >> (64 - index_bits_));
  }

  [[gnu::noinline]] void grow_slots() {
    if (states_.size == kNone) throw std::length_error("search_states: more than 2^32 - 1 states");
    auto old_slots = std::exchange(slots_, std::vector<Slot>(std::size_t{1} << ++index_bits_));
    statuses.resize(std::min<std::size_t>(slots_.size() / 2, kNone));
    std::size_t used_count = 0;
    for (const Slot slot : old_slots) {  // Removes the empty slots without a branch.
      old_slots[used_count] = slot;
      used_count += slot.key != kNone;
    }
    old_slots.resize(used_count);
    for (const Slot& slot : old_slots) {
      std::size_t i = get_first_slot(slot.hash);
      while (slots_[i].key != kNone) i = (i + 1) & (slots_.size() - 1);
      slots_[i] = slot;
    }
  }

  int index_bits_ = 5;
  std::vector<Slot> slots_;
  BranchlessVector<State> states_;
};

/// Validates `cost` in its own type, and then converts it to Cost.
template <class Cost, class Input>
Cost convert_cost(Input cost) {
  static_assert(std::is_floating_point_v<Cost> || !std::is_floating_point_v<Input>,
                "floating-point edge costs require search_states<double>");
  if (!(cost >= 0)) throw std::invalid_argument("search_states: an edge cost is negative or NaN");
  // Both operands are non-negative, so their common type represents them.
  using Common = std::common_type_t<Cost, Input>;
  if (static_cast<Common>(cost) > static_cast<Common>(std::numeric_limits<Cost>::max()))
    throw std::overflow_error("search_states: an edge cost exceeds the maximum of Cost");
  return static_cast<Cost>(cost);
}

/// `settled_` lists each settled state once, in order of distance. It is both the shortest-path
/// tree and the FIFO queue of the current level: the states not yet expanded are at `distance_`.
/// The queued states are in `next_level_`, at `distance_ + level_cost_`, or else in `heap_`.
template <class Cost, class State, class Table>
class Search {
 public:
  explicit Search(Table table) : table_(std::move(table)) {
    constexpr std::size_t kMaxReservedBytes = 1 << 24;
    const std::size_t capacity =
        std::min(table_.statuses.size() + 64, kMaxReservedBytes / sizeof(Node));
    settled_.storage.reserve(capacity);
    next_level_.storage.reserve(capacity);
  }

  template <class Successors, class IsGoal>
  std::optional<Way<State, Cost>> find_path(const std::vector<State>& starts,
                                            Successors& successors, IsGoal& is_goal) {
    for (const State& start : starts) relax_edge(kNone, table_.get_key(start), 0);
    for (std::uint32_t position = 0; position < settled_.size || advance_level();) {
      if (settled_.size > kNone)
        throw std::length_error("search_states: more than 2^32 - 1 states");
      const auto end = static_cast<std::uint32_t>(settled_.size);
      for (std::uint32_t i = position; i < end; ++i) {
        if (is_goal(get_state(i))) return backtrack_path(i);
      }
      for (; position < end; ++position) {
        const State state = get_state(position);  // A copy, because relax_edge reallocates.
        successors(state, [this, position](const State& next, auto cost) {
          submit_edge(position, next, convert_cost<Cost>(+cost));
        });
        if constexpr (kDefersEdges) {
          if (deferred_edges_.size >= 64 || position + 1 == end) relax_deferred_edges();
        }
      }
    }
    return std::nullopt;
  }

 private:
  // NOLINTNEXTLINE(readability-redundant-typename): C++17 requires it.
  using Key = typename StateTable<State, Table>::Key;
  struct Node {
    Key key;
    std::uint32_t parent;  ///< A position in `settled_`, or kNone for a start.
  };
  struct Edge {
    State head;
    std::uint32_t hash;
    std::uint32_t parent;
    Cost cost;
  };
  struct HeapEntry {
    Cost distance;
    Node node;

    bool operator<(const HeapEntry& other) const { return distance > other.distance; }
  };

  /// Edges are relaxed in batches after a prefetch, so that hash table cache misses overlap.
  static constexpr bool kDefersEdges = std::is_same_v<Table, Hashed> && kIsCheapToCopy<State>;

  decltype(auto) get_state(std::uint32_t position) const {
    return table_.get_state(settled_.storage[position].key);
  }

  [[gnu::always_inline]] void submit_edge(std::uint32_t parent, const State& head, Cost cost) {
    if constexpr (kDefersEdges) {
      deferred_edges_.append_if(true, {head, table_.prefetch_slot(head), parent, cost});
    } else {
      relax_edge(parent, table_.get_key(head), cost);
    }
  }

  void relax_deferred_edges() {
    for (std::size_t i = 0; i < deferred_edges_.size; ++i) {
      const Edge& edge = deferred_edges_.storage[i];
      relax_edge(edge.parent, table_.get_key(edge.head, edge.hash), edge.cost);
    }
    deferred_edges_.size = 0;
  }

  /// Relaxes an edge of `cost` from the state at position `parent` of `settled_` to `key`.
  [[gnu::always_inline]] void relax_edge(std::uint32_t parent, const Key& key, Cost cost) {
    Status& status = table_.statuses[table_.get_index(key)];
    // The sum is one predictable branch, whereas `&&` would branch on `cost == 0`.
    if ((cost == 0) + (cost == level_cost_) == 0) {
      if (status == Status::settled || try_push_to_heap({key, parent}, cost)) return;
    }
    const Status new_status = cost == 0 ? Status::settled : Status::queued;
    const bool is_improved = status < new_status;
    status = std::max(status, new_status);
    (cost == 0 ? settled_ : next_level_).append_if(is_improved, {key, parent});
  }

  /// Returns false for the first non-zero `cost`, which becomes `level_cost_`. The second distinct
  /// non-zero cost moves `next_level_` to the heap.
  // NOLINTNEXTLINE(performance-unnecessary-value-param): as in grow_storage.
  [[gnu::noinline]] bool try_push_to_heap(Node node, Cost cost) {
    if (tentative_distances_.empty()) {
      if (level_cost_ == 0) {
        level_cost_ = cost;
        return false;
      }
      tentative_distances_.resize(table_.statuses.size());
      for (std::size_t i = 0; i < next_level_.size; ++i)
        push_to_heap(next_level_.storage[i], add_to_distance(level_cost_));
      next_level_ = {};
      level_cost_ = 0;
    }
    const Cost distance = add_to_distance(cost);
    const std::size_t index = table_.get_index(node.key);
    if (std::exchange(table_.statuses[index], Status::queued) == Status::undiscovered ||
        distance < tentative_distances_[index])
      push_to_heap(node, distance);
    return true;
  }

  void push_to_heap(const Node& node, Cost distance) {
    const std::size_t index = table_.get_index(node.key);
    if (index >= tentative_distances_.size()) tentative_distances_.resize(2 * index);
    tentative_distances_[index] = distance;
    heap_.push({distance, node});
  }

  /// Settles the next level, or the minimum of the heap. Returns false if no state is queued.
  bool advance_level() {
    const std::size_t settled_count = settled_.size;
    for (std::size_t i = 0; i < next_level_.size; ++i) settle_node(next_level_.storage[i]);
    next_level_.size = 0;
    if (settled_.size > settled_count) distance_ = add_to_distance(level_cost_);
    for (; settled_.size == settled_count && !heap_.empty(); heap_.pop()) {
      distance_ = heap_.top().distance;
      settle_node(heap_.top().node);
    }
    return settled_.size > settled_count;
  }

  [[gnu::always_inline]] void settle_node(const Node& node) {
    Status& status = table_.statuses[table_.get_index(node.key)];
    settled_.append_if(std::exchange(status, Status::settled) != Status::settled, node);
  }

  Cost add_to_distance(Cost cost) const {
    if (cost > std::numeric_limits<Cost>::max() - distance_)
      throw std::overflow_error("search_states: a distance exceeds the maximum of Cost");
    return static_cast<Cost>(distance_ + cost);
  }

  Way<State, Cost> backtrack_path(std::uint32_t position) const {
    Way<State, Cost> path = {{}, distance_};
    for (; position != kNone; position = settled_.storage[position].parent)
      path.states.push_back(get_state(position));
    std::reverse(path.states.begin(), path.states.end());
    return path;
  }

  StateTable<State, Table> table_;
  BranchlessVector<Node> settled_;
  BranchlessVector<Node> next_level_;
  BranchlessVector<Edge> deferred_edges_;
  std::priority_queue<HeapEntry> heap_;
  std::vector<Cost> tentative_distances_;  ///< By index. Empty until the heap is in use.
  Cost distance_ = 0;
  Cost level_cost_ = 0;  ///< 0 before the first non-zero cost, and while the heap is in use.
};

}  // namespace state_search

/// Returns a shortest path from any of `starts` to a state that satisfies `is_goal(state)`, or
/// nullopt. `successors(state, step)` must call `step(next_state, edge_cost)` for each edge.
/// `table` is Hashed or Indexed. Throws std::invalid_argument if an edge cost is negative or NaN,
/// and std::overflow_error if an edge cost or a distance exceeds the maximum of Cost.
template <class Cost = long long, class State, class Successors, class IsGoal, class Table = Hashed>
std::optional<Way<State, Cost>> search_states_from(const std::vector<State>& starts,
                                                   Successors successors, IsGoal is_goal,
                                                   Table table = {}) {
  return state_search::Search<Cost, State, Table>(std::move(table))
      .find_path(starts, successors, is_goal);
}

/// Calls search_states_from with `start` as the only start.
template <class Cost = long long, class State, class Successors, class IsGoal, class Table = Hashed>
std::optional<Way<State, Cost>> search_states(const State& start, Successors successors,
                                              IsGoal is_goal, Table table = {}) {
  return search_states_from<Cost>(std::vector<State>{start}, std::move(successors),
                                  std::move(is_goal), std::move(table));
}

}  // namespace brushfire
#endif
