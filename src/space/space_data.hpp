// The internal data that grids and graphs have in common.
#pragma once

#include <memory>
#include <string_view>

#include "base/extent.hpp"
#include "brushfire/errors.hpp"
#include "brushfire/space.hpp"
#include "space/workspace_cache.hpp"

namespace brushfire::detail {

/// Every integer with a smaller magnitude is exactly representable as a double.
inline constexpr double kMaxExactInteger = 0x1p53;

/// Bounds on the edge costs of a space. They may be conservative.
struct EdgeCostBounds {
  double min_cost = 0;
  double min_positive_cost = 0;  ///< 0 if no edge cost is positive.
  double max_cost = 0;
  bool are_integers = true;        ///< Every input has an integer type.
  bool are_integer_valued = true;  ///< Every edge cost is an integer, whatever its type.
  bool are_equal = true;
  bool are_zero_or_equal = true;
};

struct GridData;
struct GraphData;

struct SpaceData {
  Shape shape;
  EdgeCostBounds edge_costs;
  SpaceMetadata metadata;
  WorkspaceCache workspace_cache;  ///< Holds the workspace of the last route query.

  virtual ~SpaceData() = default;

  std::size_t get_vertex_count() const { return get_element_count(shape); }
  bool is_graph() const { return shape.ndim() == 1; }
  std::string_view get_kind_name() const { return is_graph() ? "graph" : "grid"; }
  /// Unchecked downcasts, defined in grid_data.hpp and graph_data.hpp.
  inline const GridData& get_grid() const;
  inline const GraphData& get_graph() const;
  /// Throws a TypeError that names `purpose` if this space is a graph.
  void require_grid(std::string_view purpose) const;

  virtual bool is_wall(std::size_t vertex) const = 0;
  /// Returns whether every edge has a reverse edge of the same cost.
  virtual bool is_symmetric() const = 0;
  /// Returns the cell of `vertex`, or "node 7", for an error message.
  virtual MessagePart describe_vertex(std::size_t vertex) const = 0;
  virtual Cell to_cell_coordinates(VertexIndex vertex) const = 0;
  /// Throws an error that names `argument` if `cell` is out of bounds.
  VertexIndex to_vertex(const Cell& cell, std::string_view argument) const;
};

/// The library's access to the private members of Space.
struct SpaceAccess {
  static const SpaceData& get_data(const Space& space) { return *space.data_; }
  static std::shared_ptr<const SpaceData> share_data(const Space& space) { return space.data_; }
  static Space make_space(std::shared_ptr<const SpaceData> data) {
    Space space;
    space.data_ = std::move(data);
    return space;
  }
};

}  // namespace brushfire::detail
