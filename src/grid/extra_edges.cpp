#include "grid/extra_edges.hpp"

#include <cmath>

#include "base/error.hpp"

namespace brushfire {
namespace detail {
namespace {

Point get_periodic_axes(const GridOptions& options, const Shape& shape, const Stencil& stencil) {
  const Wrap& wrap = options.wrap;
  if (wrap.ndim != 0 && wrap.ndim != shape.ndim())
    throw_error(ErrorCode::wrong_shape, "{} has {} values for a {}D grid", Argument("wrap"),
                wrap.ndim, shape.ndim());
  const Point periodic_axes = {wrap.axes[0] && shape.ndim() == 3, wrap.axes[1], wrap.axes[2]};
  if (periodic_axes.row != 0 && !stencil.row_sizes.empty())
    throw_error(ErrorCode::incompatible_arguments,
                "{}: rows that differ in width cannot wrap; for longitudes, wrap only the columns",
                Argument("wrap"));
  if (const auto hex = options.moves.get_hex_layout(); hex && *hex != Hex::axial) {
    const std::size_t axis = *hex == Hex::odd_r || *hex == Hex::even_r ? 0 : 1;
    if (wrap.axes[axis + 1] && shape[axis] % 2 != 0)
      throw_error(ErrorCode::incompatible_arguments,
                  "{}: an offset hex layout can wrap only if the number of {} is even, not {}",
                  Argument("wrap"), axis == 0 ? "rows" : "columns", shape[axis]);
  }
  return periodic_axes;
}

}  // namespace

void ExtraEdges::build(const GridOptions& options, const Shape& shape, const Extent& extent,
                       const Stencil& stencil) {
  wrapped_axes_ = get_periodic_axes(options, shape, stencil);
  size_ = extent.size();
  outgoing_links_.clear();
  incoming_links_.clear();
  max_link_span_ = max_link_degree_ = 0;
  has_edges_ = wrapped_axes_ != Point{} || !options.links.empty();
  if (!has_edges_) return;

  endpoints_.resize(extent.get_cell_count());
  mark_periodic_boundaries(extent, stencil.radius * wrapped_axes_);
  for (const auto& [from, to, edge_cost] : options.links) {
    for (const Cell& end : {from, to}) {
      if (!contains(shape, end))
        throw_error(ErrorCode::out_of_bounds, "{}[{}]: {} is outside the grid of shape {}",
                    Argument("links"), outgoing_links_.size(), end, shape);
      endpoints_.insert(ravel_index(shape, end));
    }
    if (!(edge_cost.as<double>() >= 0) || std::isinf(edge_cost.as<double>()))
      throw_error(ErrorCode::invalid_value,
                  "{}[{}]: the edge cost must be finite and not negative, not {}",
                  Argument("links"), outgoing_links_.size(), edge_cost);
    const auto tail = static_cast<VertexIndex>(ravel_index(shape, from));
    const auto head = static_cast<VertexIndex>(ravel_index(shape, to));
    outgoing_links_.push_back({tail, head, edge_cost});
    incoming_links_.push_back({head, tail, edge_cost});
    max_link_span_ = std::max(max_link_span_, get_chebyshev_length(to_point(to) - to_point(from)));
  }
  for (auto* links : {&outgoing_links_, &incoming_links_}) {
    std::ranges::sort(*links, {},
                      [](const Link& link) { return std::pair(link.vertex, link.neighbor); });
    for (std::size_t i = 0; i + max_link_degree_ < links->size();)
      (*links)[i].vertex == (*links)[i + max_link_degree_].vertex ? ++max_link_degree_ : ++i;
  }
}

void ExtraEdges::mark_periodic_boundaries(const Extent& extent, const Point& radius) {
  const auto is_near_boundary = [](std::int64_t point, std::int64_t size, std::int64_t depth) {
    return point < depth || point >= size - depth;
  };
  for (Point point; point.plane < extent.get_plane_count(); ++point.plane) {
    for (point.row = 0; point.row < extent.get_row_count(); ++point.row) {
      const bool is_boundary_row =
          is_near_boundary(point.plane, extent.get_plane_count(), radius.plane) ||
          is_near_boundary(point.row, extent.get_row_count(), radius.row);
      const std::int64_t depth = is_boundary_row
                                     ? extent.get_column_count()
                                     : std::min(radius.column, extent.get_column_count());
      for (std::int64_t column = 0; column < depth; ++column) {
        endpoints_.insert(extent.to_index(point) + column);
        endpoints_.insert(extent.to_index(point) + extent.get_column_count() - 1 - column);
      }
    }
  }
}

}  // namespace detail

Wrap parse_wrap(std::string_view text) {
  Wrap named_axes;
  std::vector<bool> flags;
  for (std::string_view remaining_text = text; !remaining_text.empty();) {
    const std::string_view word = remaining_text.substr(0, remaining_text.find(','));
    remaining_text.remove_prefix(std::min(word.size() + 1, remaining_text.size()));
    const int word_index = detail::parse_name<int, 8>(
        "wrap", word, {"planes", "rows", "columns", "all", "true", "1", "false", "0"});
    word_index < 3 ? void(named_axes.axes.at(word_index) = true) : flags.push_back(word_index < 6);
  }
  if (flags.empty()) return named_axes;
  if (flags.size() > 3 || named_axes.axes != Wrap().axes)
    detail::throw_error(ErrorCode::invalid_value,
                        "{} must name axes, or have one value per axis, not '{}'", Argument("wrap"),
                        text);
  return flags.size() == 1   ? Wrap(flags[0])
         : flags.size() == 2 ? Wrap(flags[0], flags[1])
                             : Wrap(flags[0], flags[1], flags[2]);
}

}  // namespace brushfire
