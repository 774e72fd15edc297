// The queue entries, reusable memory and source sequences that the queue searches share.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <tuple>
#include <vector>

#include "base/sort.hpp"
#include "brushfire/field.hpp"
#include "engine/label_problem.hpp"
#include "queue/bucket_queue.hpp"
#include "queue/two_level_queue.hpp"

namespace brushfire::detail {

template <class Dist>
struct QueueEntry {
  Dist distance;
  VertexIndex vertex;
};

template <class Dist>
struct QueueStorage {
  LevelLists<QueueEntry<Dist>> levels;
  BucketPool<QueueEntry<Dist>> buckets;
};

struct QueueScratch final : CachedWorkspace {
  static constexpr EngineScratch::Slot kSlot = EngineScratch::Slot::queue;

  std::vector<std::uint32_t> source_order;
  Buffer states;
  Buffer candidates;
  Buffer parents;
  Buffer filter_tables;

  LevelLists<VertexIndex> vertex_levels;
  std::tuple<QueueStorage<std::int32_t>, QueueStorage<std::int64_t>, QueueStorage<double>>
      entry_storage;
};

/// The SourceSequence of the sources with start <= problem.limit, sorted by start. With
/// `pushes_all_at_once`, every source is pushed at the level of the first.
template <class Dist>
class SourcesByStart {
 public:
  SourcesByStart(const DistanceProblem& problem, std::vector<std::uint32_t>& order,
                 bool pushes_all_at_once = false)
      : source_set_(problem.source_set), order_(order), pushes_all_at_once_(pushes_all_at_once) {
    order.clear();
    if (source_set_.has_uniform_start()) return;
    for (std::uint32_t source_index = 0; source_index < source_set_.size(); ++source_index) {
      if (source_set_.get_start(source_index).as<Dist>() <= problem.limit.as<Dist>())
        order.push_back(source_index);
    }
    sort_cancellably(order, [&](std::uint32_t source_index) {
      return source_set_.get_start(source_index).as<Dist>();
    });
  }

  std::size_t size() const {
    return source_set_.has_uniform_start() ? source_set_.size() : order_.size();
  }
  Dist get_start(std::size_t position) const {
    return get_initial_distance(pushes_all_at_once_ ? 0 : position);
  }
  Dist get_initial_distance(std::size_t position) const {
    return source_set_.get_start(get_source_index(position)).template as<Dist>();
  }
  VertexIndex get_vertex(std::size_t position) const {
    return source_set_.vertices[get_source_index(position)];
  }

 private:
  std::size_t get_source_index(std::size_t position) const {
    return source_set_.has_uniform_start() ? position : order_[position];
  }

  const SourceSet& source_set_;
  const std::vector<std::uint32_t>& order_;
  bool pushes_all_at_once_;
};

/// The SourceSequence of a rank propagation, from roots sorted by rank. Every edge has zero cost
/// and a root starts at its rank, so the level of the queue is the rank being propagated.
struct RootsByRank {
  std::span<const Root> roots;

  std::size_t size() const { return roots.size(); }
  std::int32_t get_start(std::size_t position) const { return roots[position].rank; }
};

}  // namespace brushfire::detail
