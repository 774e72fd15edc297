#include "base/error.hpp"
#include "space/space_data.hpp"

namespace brushfire {

// Inlined into a shared_ptr, this draws a false -Wstringop-overflow from GCC 16.
detail::WorkspaceCache::~WorkspaceCache() { take_workspace(); }

const Shape& Space::shape() const { return data_->shape; }

const SpaceMetadata& Space::get_metadata() const { return data_->metadata; }

namespace detail {

void SpaceData::require_grid(std::string_view purpose) const {
  if (is_graph()) throw_error(ErrorCode::wrong_type, "{} needs a grid, not a graph", purpose);
}

VertexIndex SpaceData::to_vertex(const Cell& cell, std::string_view argument) const {
  if (contains(shape, cell)) return static_cast<VertexIndex>(ravel_index(shape, cell));
  if (!is_graph())
    throw_error(ErrorCode::out_of_bounds, "{}: {} is outside the grid of shape {}",
                Argument(argument), cell, shape);
  if (cell.ndim() != 1)
    throw_error(ErrorCode::wrong_shape, "{}: expected one node of the graph, not {}",
                Argument(argument), cell);
  throw_error(ErrorCode::out_of_bounds, "{}: node {} is outside the graph of {} nodes",
              Argument(argument), cell[0], shape[0]);
}

}  // namespace detail
}  // namespace brushfire
