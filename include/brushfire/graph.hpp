// A space of nodes and weighted edges.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "brushfire/space.hpp"

namespace brushfire {

/// The maximum node count of a Graph.
inline constexpr std::int64_t kMaxNodeCount = 2'000'000'000;
/// The maximum edge count of a Graph. An undirected edge counts twice.
inline constexpr std::int64_t kMaxEdgeCount = 4'000'000'000;

/// The external identifiers of the nodes, such as those in a file. Functions take and return node
/// indices, from 0. Error messages and text outputs use these ids.
class NodeIds {
 public:
  /// Gives node i the id `first` + i.
  explicit NodeIds(std::int64_t first = 0) : first_(first) {}
  /// Gives node i the id numbers[i]. Requires strictly ascending `numbers`.
  explicit NodeIds(std::vector<std::int64_t> numbers) : numbers_(std::move(numbers)) {}
  /// Gives node i the id names[i]. Requires distinct `names`. O(n log n), and cancellable.
  explicit NodeIds(std::vector<std::string> names);

  /// Returns whether the ids are strings.
  bool are_names() const { return !names_.empty(); }
  /// Returns whether the ids are the default: the node indices.
  bool are_indices() const { return first_ == 0 && numbers_.empty() && names_.empty(); }
  /// Returns the id of `node`. Requires !are_names().
  std::int64_t number(std::size_t node) const {
    return numbers_.empty() ? first_ + static_cast<std::int64_t>(node) : numbers_[node];
  }
  /// Returns the id of `node` as a string.
  std::string text(std::size_t node) const {
    return are_names() ? names_[node] : std::to_string(number(node));
  }

 private:
  friend class Graph;

  std::int64_t first_ = 0;
  std::vector<std::int64_t> numbers_;
  std::vector<std::string> names_;
  std::vector<std::uint32_t> nodes_by_name_;
};

/// The arrays of a Graph. Edge i runs from tails[i] to heads[i], which are integer node indices.
/// Self-loops and parallel edges are allowed.
struct GraphOptions {
  View tails{};
  View heads{};
  /// The default is 1. A weight may be zero or negative. NaN or +infinity removes the edge.
  View weights{};
  /// The node count. The default is the maximum index in `tails` and `heads`, plus 1.
  std::optional<std::int64_t> nodes{};
  bool directed = true;
  /// Replaces `tails` with compressed sparse rows: node u has the edges [offsets[u], offsets[u +
  /// 1]).
  View offsets{};
  NodeIds ids{0};
  SpaceMetadata metadata{};
};

/// An immutable weighted graph.
class Graph : public Space {
 public:
  /// Copies and validates the arrays, in O(nodes + edges). Throws ValueError for an invalid shape,
  /// index or weight, TypeError for indices that are not integers, OverflowError for an integer
  /// weight that exceeds int64, and TooLarge if the graph exceeds a limit or the available memory.
  explicit Graph(GraphOptions options);

  /// Returns the node count.
  std::int64_t nodes() const { return shape()[0]; }
  /// Returns the edge count, without removed edges. An undirected edge counts once.
  std::int64_t edges() const;
  /// Returns GraphOptions::directed.
  bool directed() const;

  /// Returns GraphOptions::ids.
  const NodeIds& ids() const;
  /// Returns the index of the node whose id is `id`, or nullopt if there is none. O(log nodes).
  std::optional<std::int64_t> find(std::int64_t id) const;
  std::optional<std::int64_t> find(std::string_view id) const;

 private:
  friend class Space;
  friend Graph restore_graph(GraphOptions options);

  explicit Graph(const Space& space) : Space(space) {}
  Graph(GraphOptions options, bool is_exported);
};

}  // namespace brushfire
