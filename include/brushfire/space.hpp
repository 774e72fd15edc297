// The common base class of Grid and Graph.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "brushfire/array.hpp"

namespace brushfire {

namespace detail {
struct SpaceAccess;
struct SpaceData;
}  // namespace detail

class Graph;
class Grid;

/// The input files and the units of a space. It never affects a search.
struct SpaceMetadata {
  std::vector<std::string> input_files{};  ///< Absolute paths, which `save` never overwrites.
  std::string length_unit{};               ///< Of the cell size, such as "m"; empty if unknown.
  std::string distance_unit{};             ///< Of the distances, such as "min"; empty if unknown.
};

/// A Grid or a Graph. Copies share its immutable data in O(1), and threads may search it
/// concurrently.
class Space {
 public:
  /// Returns the shape of a grid, or {nodes} for a graph, whose nodes are cells with one axis.
  const Shape& shape() const;
  /// Returns whether this space is a Graph.
  bool is_graph() const { return shape().ndim() == 1; }
  /// Returns the `metadata` option of the constructor.
  const SpaceMetadata& get_metadata() const;

  /// Return this space with its concrete type, in O(1). If it has the other type, they throw a
  /// TypeError that says that `purpose` requires a grid, or a graph.
  Grid as_grid(std::string_view purpose) const;
  Graph as_graph(std::string_view purpose) const;

 protected:
  friend struct detail::SpaceAccess;

  Space() = default;

  std::shared_ptr<const detail::SpaceData> data_;
};

}  // namespace brushfire
