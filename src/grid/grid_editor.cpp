#include "grid/grid_editor.hpp"

#include <algorithm>
#include <cmath>

#include "base/array_reader.hpp"
#include "base/error.hpp"

namespace brushfire::detail {
namespace {

constexpr double kInfiniteCost = kUnreached<double>;

bool is_wall_cost(Number cost) { return !cost.is_integer() && !std::isfinite(cost.as<double>()); }

}  // namespace

GridEditor::GridEditor(const GridData& grid)
    : grid_(std::make_shared<GridData>(grid)),
      cost_dtype_(grid.cost_dtype),
      committed_dtype_(cost_dtype_) {
  grid_->device = Device::cpu;
  const RetainedInputs retained = std::exchange(grid_->retained, {});
  const std::size_t cell_count = grid.get_vertex_count();
  const std::size_t cost_count = cost_dtype_ ? get_layer_count() * cell_count : 0;
  require_memory(static_cast<double>(cell_count + 8 * cost_count), "the live field");
  passable_.assign(cell_count, 1);
  has_float_costs() ? float_costs_.resize(cost_count) : integer_costs_.resize(cost_count);
  const auto for_each_value = [](const Buffer& array, DType dtype, std::size_t count,
                                 auto&& visit) {
    dispatch_dtype(dtype, [&]<class T>(T) {
      for (std::size_t index = 0; index < count; ++index)
        visit(index, dtype == DType::boolean ? static_cast<T>(array.as<T>()[index] != 0)
                                             : array.as<T>()[index]);
    });
  };
  if (retained.passable_dtype) {
    for_each_value(retained.passable, *retained.passable_dtype, cell_count,
                   [&](std::size_t vertex, auto value) { passable_[vertex] = value != 0; });
    for_each_value(
        retained.cost, *cost_dtype_, cost_count, [&]<class T>(std::size_t index, T value) {
          // A uint64 above INT64_MAX becomes negative, so it is rejected if its wall opens.
          store_cost(index, std::is_integral_v<T> ? Number(static_cast<std::int64_t>(value))
                                                  : Number(static_cast<double>(value)));
        });
    for_each_value(retained.cost_mask, retained.mask_dtype.value_or(DType::boolean),
                   retained.mask_dtype ? cost_count : 0, [&](std::size_t index, auto value) {
                     if (value != 0) store_cost(index, kInfiniteCost);
                   });
  } else {
    grid.get_costs().dispatch_storage([&]<class Cost>(const Cost* values) {
      for (std::size_t index = 0; index < cost_count; ++index)
        store_cost(index,
                   values[index] == kWall<Cost> ? Number(kInfiniteCost) : Number(values[index]));
      for (std::size_t vertex = 0; !cost_dtype_ && vertex < cell_count; ++vertex)
        passable_[vertex] = values[vertex] != kWall<Cost>;
    });
  }
  count_extreme_costs();
}

bool GridEditor::has_float_costs() const { return cost_dtype_ && is_floating_point(*cost_dtype_); }

Number GridEditor::get_cost(std::size_t index) const {
  if (!cost_dtype_) return 1;
  if (has_float_costs()) return float_costs_[index];
  return integer_costs_[index] == kWallCost ? Number(kInfiniteCost) : integer_costs_[index];
}

void GridEditor::store_cost(std::size_t index, Number cost) {
  if (!has_float_costs())
    return void(integer_costs_[index] = is_wall_cost(cost) ? kWallCost : cost.as<std::int64_t>());
  // Rounds as an assignment to the input array would.
  const bool rounds_to_float = cost_dtype_ == DType::float32 &&
                               std::abs(cost.as<double>()) <= std::numeric_limits<float>::max();
  float_costs_[index] = rounds_to_float ? cost.as<float>() : cost.as<double>();
}

void GridEditor::set_passable(VertexIndex vertex, bool is_passable) {
  changes_.push_back({vertex, false, std::exchange(passable_[vertex], is_passable ? 1 : 0)});
}

void GridEditor::set_cost(VertexIndex vertex, std::size_t layer, Number value) {
  if (!cost_dtype_) {
    integer_costs_.assign(get_layer_count() * grid_->get_vertex_count(), 1);
    cost_dtype_ = DType::int64;
  }
  const auto float_value = value.as<double>();
  if (!has_float_costs() && !value.is_integer() && !is_wall_cost(value) &&
      (float_value != std::floor(float_value) || std::abs(float_value) >= 0x1p63)) {
    float_costs_.resize(integer_costs_.size());
    for (std::size_t index = 0; index < integer_costs_.size(); ++index)
      float_costs_[index] = get_cost(index).as<double>();
    cost_dtype_ = DType::float64;
  }
  const std::size_t index = layer * grid_->get_vertex_count() + vertex;
  changes_.push_back({index, true, get_cost(index)});
  store_cost(index, value);
}

// Writes one cost to `costs`. Returns false if the storage type cannot represent it.
bool GridEditor::patch_storage(CostStorage& costs, std::size_t index, Number cost) {
  return costs.dispatch_storage([&]<class Cost>(const Cost* values) {
    const auto exact = cost.as<long double>();
    if (!is_wall_cost(cost) &&
        (exact >= std::numeric_limits<Cost>::max() || static_cast<Cost>(exact) != exact))
      return false;
    const Cost value = is_wall_cost(cost) ? kWall<Cost> : static_cast<Cost>(exact) + Cost{0};
    const Cost previous = std::exchange(const_cast<Cost*>(values)[index], value);
    if (&costs != &grid_->get_costs() || previous == value) return true;
    const auto is_extreme = [&](Cost candidate) {
      return candidate != kWall<Cost> &&
             (candidate <= loaded_range_.first || candidate >= loaded_range_.second);
    };
    if (is_extreme(value)) ++extreme_cost_counts_[value];
    if (is_extreme(previous) && --extreme_cost_counts_[previous] == 0)
      extreme_cost_counts_.erase(previous);
    const auto min_positive = costs.min_positive_cost.as<long double>();
    if (value != kWall<Cost> && value > 0 && (value < min_positive || min_positive == 0))
      costs.min_positive_cost = value;
    return true;
  });
}

// Sets the extremes of `costs`. Returns false if the minimum or the maximum may be a cost that
// `extreme_cost_counts_` does not count.
bool GridEditor::update_cost_range(CostStorage& costs) const {
  if (extreme_cost_counts_.empty()) return false;
  const long double min_cost = extreme_cost_counts_.begin()->first;
  const long double max_cost = extreme_cost_counts_.rbegin()->first;
  const auto to_number = [&](long double value) {
    return costs.is_integer_valued() ? Number(static_cast<std::int64_t>(value))
                                     : static_cast<double>(value);
  };
  costs.min_cost = to_number(min_cost);
  costs.max_cost = to_number(max_cost);
  costs.min_positive_cost =
      to_number(std::clamp(costs.min_positive_cost.as<long double>(), min_cost, max_cost));
  return loaded_range_.first == loaded_range_.second ||
         (min_cost <= loaded_range_.first && max_cost >= loaded_range_.second);
}

void GridEditor::apply_changes() {
  if (changes_.empty()) return;
  GridData& grid = *grid_;
  const bool has_per_move_costs = grid.requested_step == Step::move && cost_dtype_;
  // Without `cost`, the open cells already store 1, but `per_move_costs` is not allocated.
  bool is_patched = grid.cost_dtype == cost_dtype_ || !has_per_move_costs;
  CostStorage& costs = has_per_move_costs ? grid.per_move_costs : grid.cells;
  for (const Change& change : changes_) {
    const std::size_t vertex = change.index % grid.get_vertex_count();
    if (has_per_move_costs)
      is_patched = is_patched && patch_storage(grid.cells, vertex,
                                               passable_[vertex] != 0 ? Number(1) : kInfiniteCost);
    for (std::size_t index = vertex;
         index < (has_per_move_costs ? get_layer_count() : 1) * grid.get_vertex_count();
         index += grid.get_vertex_count()) {
      const Number value = passable_[vertex] != 0 ? get_cost(index) : kInfiniteCost;
      if (!is_wall_cost(value) && value.as<double>() < 0)
        throw_error(ErrorCode::negative_cost, "{} is negative at {}: {}", Argument("cost"),
                    grid.describe_vertex(vertex), value);
      is_patched = is_patched && patch_storage(costs, index, value);
    }
  }
  if (!is_patched || !update_cost_range(costs)) return reload_costs();
  grid.cost_dtype = cost_dtype_;
  derive_edge_cost_bounds(grid);
}

void GridEditor::commit_changes() {
  changes_.clear();
  if (std::exchange(committed_dtype_, cost_dtype_) != cost_dtype_ && has_float_costs())
    integer_costs_ = {};
}

void GridEditor::revert_changes() {
  if (changes_.empty()) return;
  cost_dtype_ = committed_dtype_;
  for (auto change = changes_.rbegin(); change != changes_.rend(); ++change) {
    if (!change->is_cost) passable_[change->index] = change->previous.as<std::uint8_t>();
    // A change made after a reverted conversion to floating point did not modify `integer_costs_`.
    if (change->is_cost && cost_dtype_ &&
        (has_float_costs() || change->previous.is_integer() || is_wall_cost(change->previous)))
      store_cost(change->index, change->previous);
  }
  changes_.clear();
  reload_costs();
}

GridState GridEditor::export_arrays() const {
  Shape shape = grid_->requested_step == Step::move ? Shape{get_layer_count()} : Shape();
  for (const std::int64_t extent : grid_->shape) shape.push_back(extent);
  GridState state;
  state.options.passable = view(passable_, grid_->shape);
  if (!cost_dtype_) return state;
  if (has_float_costs()) {
    state.options.cost = view(float_costs_, shape);
    return state;
  }
  const auto mask = std::make_shared<std::vector<std::uint8_t>>(integer_costs_.size());
  std::ranges::transform(integer_costs_, mask->begin(),
                         [](std::int64_t cost) { return cost == kWallCost; });
  state.options.cost = view(integer_costs_, shape);
  state.options.cost_mask = view(*mask, shape);
  state.owners.push_back(mask);
  return state;
}

void GridEditor::reload_costs() {
  // An interrupted reload would leave the grid inconsistent.
  const CancellationScope uninterruptible;
  const GridState state = export_arrays();
  StagingBuffers staging;
  load_cells({state.options.passable, state.options.cost, state.options.cost_mask}, staging,
             *grid_);
  grid_->cost_dtype = cost_dtype_;
  count_extreme_costs();
}

void GridEditor::count_extreme_costs() {
  const CostStorage& costs = grid_->get_costs();
  loaded_range_ = {costs.min_cost.as<long double>(), costs.max_cost.as<long double>()};
  extreme_cost_counts_.clear();
  costs.dispatch_storage([&]<class Cost>(const Cost* values) {
    const std::size_t count =
        (grid_->rule == CostRule::per_move ? get_layer_count() : 1) * grid_->get_vertex_count();
    for (const Number extreme : {costs.min_cost, costs.max_cost}) {
      if (const std::size_t occurrence_count =
              std::count(values, values + count, extreme.as<Cost>()))
        extreme_cost_counts_[extreme.as<long double>()] = occurrence_count;
    }
  });
}

}  // namespace brushfire::detail
