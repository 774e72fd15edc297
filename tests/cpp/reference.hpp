// The textbook algorithms that the tests use as an oracle. They share no code with the library.
#pragma once

#include <cstdint>
#include <functional>
#include <limits>
#include <optional>
#include <queue>
#include <utility>
#include <vector>

namespace reference {

template <class Dist>
struct Edge {
  std::size_t head;
  Dist cost;
};

template <class Dist>
using AdjacencyList = std::vector<std::vector<Edge<Dist>>>;

template <class Dist>
struct Source {
  std::size_t index;
  Dist start;
  std::int64_t id;
};

template <class Dist>
struct Problem {
  AdjacencyList<Dist> edges;
  std::vector<Source<Dist>> sources;
  std::optional<long double> limit;
  std::vector<long double> before{};  ///< The deadline of each vertex, or empty.
};

template <class Dist>
using Distances = std::vector<std::optional<Dist>>;

template <class Dist>
Distances<Dist> run_dijkstra(const Problem<Dist>& problem) {
  Distances<Dist> distances(problem.edges.size());
  using Entry = std::pair<Dist, std::size_t>;
  std::priority_queue<Entry, std::vector<Entry>, std::greater<>> heap;
  for (const auto& source : problem.sources) heap.emplace(source.start, source.index);
  while (!heap.empty()) {
    const auto [distance, index] = heap.top();
    heap.pop();
    if (distances[index] || (problem.limit && distance > *problem.limit)) continue;
    if (!problem.before.empty() && distance >= problem.before[index]) continue;
    distances[index] = distance;
    for (const auto& edge : problem.edges[index]) heap.emplace(distance + edge.cost, edge.head);
  }
  return distances;
}

/// Accepts negative edge costs. Returns nullopt if a negative cycle is reachable from the sources.
template <class Dist>
std::optional<Distances<Dist>> run_bellman_ford(const Problem<Dist>& problem) {
  Distances<Dist> distances(problem.edges.size());
  bool has_changed = false;
  const auto relax = [&](std::size_t index, Dist distance) {
    if (!problem.before.empty() && distance >= problem.before[index]) return;
    if (distances[index] && *distances[index] <= distance) return;
    distances[index] = distance;
    has_changed = true;
  };
  for (const auto& source : problem.sources) relax(source.index, source.start);

  for (std::size_t round = 0; std::exchange(has_changed, false); ++round) {
    if (round > distances.size()) return std::nullopt;
    for (std::size_t index = 0; index < distances.size(); ++index) {
      for (const auto& edge : problem.edges[index]) {
        if (distances[index]) relax(edge.head, *distances[index] + edge.cost);
      }
    }
  }
  return distances;
}

/// Returns, for each vertex, the minimum id of its sources whose start equals its distance. A
/// vertex that has such a source is a root.
template <class Dist>
std::vector<std::optional<std::int64_t>> find_root_ids(const Problem<Dist>& problem,
                                                       const Distances<Dist>& distances) {
  std::vector<std::optional<std::int64_t>> ids(distances.size());
  for (const auto& [index, start, id] : problem.sources) {
    if (distances[index] == start && (!ids[index] || id < *ids[index])) ids[index] = id;
  }
  return ids;
}

/// Returns, for each vertex, the minimum id of the roots that reach it by a path of tight edges
/// that contains no other root.
template <class Dist>
std::vector<std::optional<std::int64_t>> find_nearest_ids(const Problem<Dist>& problem,
                                                          const Distances<Dist>& distances) {
  const auto root_ids = find_root_ids(problem, distances);
  std::vector<std::optional<std::int64_t>> ids(distances.size());
  using Entry = std::pair<std::int64_t, std::size_t>;
  std::priority_queue<Entry, std::vector<Entry>, std::greater<>> heap;
  for (std::size_t index = 0; index < distances.size(); ++index) {
    if (root_ids[index]) heap.emplace(*root_ids[index], index);
  }
  while (!heap.empty()) {
    const auto [id, index] = heap.top();
    heap.pop();
    if (ids[index]) continue;
    ids[index] = id;
    for (const auto& edge : problem.edges[index]) {
      if (!root_ids[edge.head] && distances[edge.head] == *distances[index] + edge.cost)
        heap.emplace(id, edge.head);
    }
  }
  return ids;
}

}  // namespace reference
