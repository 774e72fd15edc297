// Extra edges are those that the stencil does not describe: moves across a periodic boundary, and
// links. The engines run the stencil without wrapping, and relax extra edges individually.
#pragma once

#include <algorithm>
#include <span>

#include "base/vertex_set.hpp"
#include "grid/stencil.hpp"

namespace brushfire::detail {

class ExtraEdges {
 public:
  struct Link {
    VertexIndex vertex;
    VertexIndex neighbor;
    Number edge_cost;
  };

  /// Validates and stores `options.wrap` and `options.links`.
  void build(const GridOptions& options, const Shape& shape, const Extent& extent,
             const Stencil& stencil);

  explicit operator bool() const { return has_edges_; }
  /// Returns whether an extra edge may start or end at `vertex`.
  bool is_endpoint(std::size_t vertex) const { return has_edges_ && endpoints_.contains(vertex); }
  const VertexSet& get_endpoints() const { return endpoints_; }

  /// Returns 1 for each periodic axis, and 0 for the others.
  const Point& get_wrapped_axes() const { return wrapped_axes_; }
  /// Returns `point` modulo the size of the grid along the periodic axes.
  Point wrap_point(const Point& point) const {
    const auto wrap_index = [](std::int64_t value, std::int64_t size, std::int64_t is_periodic) {
      if (is_periodic == 0 || (value >= 0 && value < size)) return value;
      return value == -1 ? size - 1 : value == size ? 0 : (value % size + size) % size;
    };
    return {wrap_index(point.plane, size_.plane, wrapped_axes_.plane),
            wrap_index(point.row, size_.row, wrapped_axes_.row),
            wrap_index(point.column, size_.column, wrapped_axes_.column)};
  }

  /// Returns all links, sorted by `vertex`, which is the tail.
  std::span<const Link> get_links() const { return outgoing_links_; }
  /// Returns the links that leave `vertex`, or that enter it if `is_inward`. O(log links + degree).
  std::span<const Link> get_links_at(VertexIndex vertex, bool is_inward) const {
    const std::vector<Link>& links = is_inward ? incoming_links_ : outgoing_links_;
    const auto first = std::ranges::lower_bound(links, vertex, {}, &Link::vertex);
    return {first, std::find_if(first, links.end(),
                                [&](const Link& link) { return link.vertex != vertex; })};
  }
  /// Returns the maximum in-degree or out-degree of a cell, counting only links.
  std::size_t get_max_link_degree() const { return max_link_degree_; }
  /// Returns the maximum Chebyshev length of a link.
  std::int64_t get_max_link_span() const { return max_link_span_; }

 private:
  void mark_periodic_boundaries(const Extent& extent, const Point& radius);

  bool has_edges_ = false;
  Point wrapped_axes_;
  Point size_;
  VertexSet endpoints_;
  std::vector<Link> outgoing_links_;
  std::vector<Link> incoming_links_;
  std::size_t max_link_degree_ = 0;
  std::int64_t max_link_span_ = 0;
};

/// One extra edge. `move` is an index into the stencil, or kLinkMove.
struct ExtraEdge {
  static constexpr std::uint16_t kLinkMove = kMaxMoveCount;

  VertexIndex tail;
  VertexIndex head;
  std::uint16_t move;
};

}  // namespace brushfire::detail
