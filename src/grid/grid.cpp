// The public members of Grid, and the parsers of its options.
#include "brushfire/grid.hpp"

#include <memory>
#include <utility>

#include "base/error.hpp"
#include "grid/clearance.hpp"
#include "grid/grid_data.hpp"

namespace brushfire {

Step parse_step(std::string_view text) {
  return detail::parse_name<Step, 3>("step", text, {"enter", "mean", "move"});
}

Corners parse_corners(std::string_view text) {
  return detail::parse_name<Corners, 3>("corners", text, {"sealed", "clear", "cut"});
}

Device parse_device(std::string_view text) {
  return detail::parse_name<Device, 2>("device", text, {"cpu", "cuda"});
}

Grid::Grid(const GridOptions& options) {
  const auto grid = std::make_shared<detail::GridData>();
  detail::StagingBuffers staging;
  detail::build_grid_data(options, staging, *grid);
  data_ = grid;
}

// Double buffering: a field of the previous contents may still share the other GridData.
void Grid::assign(const GridOptions& options) {
  if (back_buffer_.use_count() != 1) back_buffer_ = std::make_shared<detail::GridData>();
  // Releasing a copy synchronizes with the last owner, which may have read it on another thread.
  std::shared_ptr<const detail::SpaceData>{back_buffer_}.reset();
  // The back buffer has no other owner, and was not created const.
  auto& grid = const_cast<detail::GridData&>(back_buffer_->get_grid());
  if (staging_.use_count() != 1) staging_ = std::make_shared<detail::StagingBuffers>();
  std::shared_ptr<detail::StagingBuffers>{staging_}.reset();
  detail::build_grid_data(options, *staging_, grid);
  std::swap(data_, back_buffer_);
}

Grid Space::as_grid(std::string_view purpose) const {
  data_->require_grid(purpose);
  return Grid(*this);
}

bool Grid::passable(const Cell& cell) const {
  return contains(shape(), cell) && !data_->is_wall(ravel_index(shape(), cell));
}

void Grid::copy_passable(std::span<bool> output) const {
  if (output.size() != get_element_count(shape()))
    detail::throw_error(ErrorCode::wrong_shape, "{} has {} elements, but the grid has the shape {}",
                        Argument("output"), output.size(), shape());
  data_->get_grid().cells.copy_passable(output);
}

const std::optional<Georeference>& Grid::georeference() const {
  return data_->get_grid().georeference;
}

bool Grid::has_spacing() const { return data_->get_grid().stencil.has_spacing; }

std::array<double, 3> Grid::get_cell_size(std::int64_t row) const {
  const detail::Stencil& stencil = data_->get_grid().stencil;
  return stencil.row_sizes.empty() ? stencil.cell_size : stencil.row_sizes.at(row);
}

std::vector<std::uint8_t> Grid::compute_clearance_mask(double radius) const {
  return detail::compute_clearance_mask(data_->get_grid(), radius);
}

std::vector<Move> Grid::moves() const {
  std::vector<Move> moves;
  for (const auto& move : data_->get_grid().stencil.moves)
    moves.push_back({to_cell(move.offset, shape().ndim()), detail::get_move_weight(move)});
  return moves;
}

}  // namespace brushfire
