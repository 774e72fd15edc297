// Converts cell costs to per-move costs, on a map whose lengths are sheared or vary within a row.
#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <memory>
#include <vector>

#include "io/gis/ground_metric.hpp"
#include "io/readers.hpp"

namespace brushfire::detail {
namespace {

std::int64_t wrap_index(std::int64_t index, std::int64_t size) {
  return index >= 0 && index < size ? index : (index % size + size) % size;
}

// Interpolates the metric bilinearly within square blocks, unless it varies too much there. A value
// depends only on its cell, so every window of a grid gets the same.
class MetricInterpolator {
 public:
  explicit MetricInterpolator(const Georeference& map) : ground_(map, describe_crs(map.crs)) {}

  Metric compute_metric(std::int64_t row, std::int64_t column) {
    const Block& block = get_block(row / kBlockSize, column / kBlockSize);
    if (!block.is_smooth) return ground_.compute_metric(row, column);
    const double v = static_cast<double>(row % kBlockSize) / kBlockSize;
    const double u = static_cast<double>(column % kBlockSize) / kBlockSize;
    const auto interpolate = [&](double Metric::* member) {
      const auto& corners = block.corners;
      return (1 - v) * ((1 - u) * corners[0].*member + u * corners[1].*member) +
             v * ((1 - u) * corners[2].*member + u * corners[3].*member);
    };
    return {interpolate(&Metric::row_row), interpolate(&Metric::row_column),
            interpolate(&Metric::column_column)};
  }

 private:
  static constexpr std::int64_t kBlockSize = 16;
  struct Block {
    std::int64_t row = -1;
    std::array<Metric, 4> corners{};
    bool is_smooth = false;
  };

  // Caches the last block of each block column.
  const Block& get_block(std::int64_t row, std::int64_t column) {
    if (column >= std::ssize(blocks_)) blocks_.resize(column + 1);
    Block& block = blocks_[column];
    if (block.row == row) return block;
    block.row = row;
    for (std::int64_t corner = 0; corner < 4; ++corner)
      block.corners[corner] = ground_.compute_metric((row + corner / 2) * kBlockSize,
                                                     (column + corner % 2) * kBlockSize);
    const Metric center = ground_.compute_metric(row * kBlockSize + kBlockSize / 2,
                                                 column * kBlockSize + kBlockSize / 2);
    block.is_smooth = std::ranges::all_of(block.corners, [&](const Metric& corner) {
      return corner.is_valid() && center.is_valid() && corner.compute_error(center) < 0.01;
    });
    return block;
  }

  GroundMetric ground_;
  std::vector<Block> blocks_;
};

// Returns the costs as doubles, with NaN for those that are walls.
Array load_cell_costs(const GridOptions& options, const Shape& shape, const Cell& origin,
                      const bool* passable) {
  const Array mask = options.cost_mask ? make_nonzero_mask(options.cost_mask) : Array{};
  const auto* is_masked = static_cast<const bool*>(mask.view.data);
  const View costs = options.cost ? options.cost : make_all_true_view(shape);
  return transform_array<double>(costs, [&](auto input, std::size_t index) -> double {
    const double cost = costs.dtype == DType::boolean ? input != 0 : static_cast<double>(input);
    if (!std::isfinite(cost) || (is_masked != nullptr && is_masked[index])) return NAN;
    if (cost >= 0) return cost;
    const std::size_t cell_index = index % get_element_count(shape);
    if (!passable[cell_index]) return NAN;
    const Cell cell = unravel_index(shape, cell_index);
    throw_error(ErrorCode::negative_cost, "{} is negative at {}: {}", Argument("cost"),
                Cell{cell[0] + origin[0], cell[1] + origin[1]}, Number(cost));
  });
}

// Returns `options.passable` as bools, after the validation of Grid.
std::shared_ptr<bool[]> load_passable(const GridOptions& options, const Shape& shape) {
  const std::size_t cell_count = get_element_count(shape);
  auto passable = std::make_shared<bool[]>(cell_count, true);
  if (options.passable)
    Grid({.passable = options.passable}).copy_passable({passable.get(), cell_count});
  return passable;
}

// Computes the costs of one move under the rules of Step, for the ground length of each edge.
struct LayerBuilder {
  Shape shape;
  Step step;
  Wrap wrap;
  const std::vector<Metric>& metrics;

  void fill_layer(const Move& move, const double* costs, float* output) const {
    const std::int64_t rows = move.offset[0];
    const std::int64_t columns = move.offset[1];
    const bool is_knight = std::abs(rows * columns) == 2;
    const double weight = move.weight.as<double>();
    const auto compute_length = [&](std::int64_t index) {
      return metrics[index].compute_length(static_cast<double>(rows), static_cast<double>(columns));
    };
    for (std::int64_t row = 0; row < shape[0]; ++row) {
      poll_cancellation();
      for (std::int64_t column = 0; column < shape[1]; ++column) {
        const std::int64_t tail = row * shape[1] + column;
        const auto get_index = [&](std::int64_t row_offset, std::int64_t column_offset) {
          return wrap_index(row + row_offset, shape[0]) * shape[1] +
                 wrap_index(column + column_offset, shape[1]);
        };
        const std::int64_t head = get_index(rows, columns);
        const bool has_head =
            (wrap.axes[1] || (row + rows >= 0 && row + rows < shape[0])) &&
            (wrap.axes[2] || (column + columns >= 0 && column + columns < shape[1]));
        double cost = step == Step::move    ? costs[tail]
                      : step == Step::enter ? costs[head]
                                            : (costs[tail] + costs[head]) / 2;
        if (step == Step::mean && is_knight)
          cost = (cost + (costs[get_index(rows / 2, columns / 2)] +
                          costs[get_index(rows - rows / 2, columns - columns / 2)]) /
                             2) /
                 2;
        cost *= (compute_length(tail) + compute_length(head)) / (2 * weight);
        if (has_head && cost > std::numeric_limits<float>::max())
          throw_error(ErrorCode::overflow, "{} times the map scale exceeds float32: {}",
                      Argument("cost"), Number(cost));
        output[tail] = has_head ? static_cast<float>(cost) : NAN;
      }
    }
  }
};

}  // namespace

void apply_move_lengths(GridState& state, const CostConversion& conversion, const Cell& origin) {
  GridOptions& options = state.options;
  const Shape shape = get_grid_shape(options);
  const std::size_t cell_count = get_element_count(shape);
  const std::vector<Move> moves = Grid({.passable = make_all_true_view({1, 1}),
                                        .moves = options.moves,
                                        .spacing = options.spacing})
                                      .moves();
  const Step step = options.cost ? options.step.value_or(Step::mean) : Step::enter;
  // Grid reports these errors.
  if ((options.passable && options.passable.shape != shape) ||
      (step == Step::move && options.cost.shape[0] != std::ssize(moves)))
    return;
  check_cell_count("cost", shape, 34 + 12 * static_cast<double>(moves.size()));

  const std::shared_ptr<bool[]> passable = load_passable(options, shape);
  const Array cell_costs = load_cell_costs(options, shape, origin, passable.get());
  const auto* costs = static_cast<const double*>(cell_costs.view.data);
  std::vector<Metric> metrics;
  metrics.reserve(cell_count);
  MetricInterpolator interpolator(conversion.distorted_map.value());
  for (std::int64_t row = 0; row < shape[0]; ++row) {
    poll_cancellation();
    for (std::int64_t column = 0; column < shape[1]; ++column) {
      const std::size_t index = metrics.size();
      metrics.push_back(
          interpolator.compute_metric(wrap_index(origin[0] + row, conversion.shape[0]),
                                      wrap_index(origin[1] + column, conversion.shape[1])));
      if (!metrics.back().is_valid() || (step != Step::move && std::isnan(costs[index])))
        passable[index] = false;
    }
  }

  const auto storage = std::make_shared<Buffer>();
  auto* layers = storage->ensure_capacity<float>(moves.size() * cell_count);
  const LayerBuilder builder = {shape, step, options.wrap, metrics};
  for (std::size_t layer = 0; layer < moves.size(); ++layer)
    builder.fill_layer(moves[layer], costs + (step == Step::move ? layer * cell_count : 0),
                       layers + layer * cell_count);
  options.passable = view(passable.get(), shape);
  options.cost = view(layers, {moves.size(), shape[0], shape[1]});
  options.cost_mask = {};
  options.step = Step::move;
  state.owners = {storage, {passable, passable.get()}};
}

}  // namespace brushfire::detail
