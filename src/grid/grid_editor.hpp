// Edits a grid in place, so that it equals a grid constructed from the edited arrays.
#pragma once

#include <map>
#include <memory>
#include <vector>

#include "brushfire/state.hpp"
#include "grid/grid_data.hpp"

namespace brushfire::detail {

class GridEditor {
 public:
  /// Copies `grid`.
  explicit GridEditor(const GridData& grid);

  const std::shared_ptr<GridData>& get_grid() const { return grid_; }
  /// Replaces the grid with a copy, so that later edits do not affect its other owners.
  void detach() { grid_ = std::make_shared<GridData>(*grid_); }
  /// Returns the number of costs per cell.
  std::size_t get_layer_count() const {
    return grid_->requested_step == Step::move ? grid_->stencil.moves.size() : 1;
  }

  /// These record a change, which apply_changes() writes to the grid.
  void set_passable(VertexIndex vertex, bool is_passable);
  void set_cost(VertexIndex vertex, std::size_t layer, Number cost);

  /// Writes the changes since the last commit_changes() or revert_changes() to the grid. Throws
  /// ValueError if an open cell has a negative cost.
  void apply_changes();
  /// Makes the recorded changes permanent.
  void commit_changes();
  /// Reverts the recorded changes. O(cells) if there are any.
  void revert_changes();

  /// Returns `passable`, `cost` and `cost_mask`, as views that are valid until the next edit.
  GridState export_arrays() const;

 private:
  struct Change {
    std::size_t index;
    bool is_cost;
    Number previous;
  };
  static constexpr std::int64_t kWallCost = INT64_MIN;

  bool has_float_costs() const;
  Number get_cost(std::size_t index) const;
  void store_cost(std::size_t index, Number cost);
  bool patch_storage(CostStorage& costs, std::size_t index, Number cost);
  bool update_cost_range(CostStorage& costs) const;
  void reload_costs();
  void count_extreme_costs();

  std::shared_ptr<GridData> grid_;
  // The edited input arrays. `cost_dtype_` selects the cost array; without it, neither is used.
  std::vector<std::uint8_t> passable_;
  std::vector<std::int64_t> integer_costs_;
  std::vector<double> float_costs_;
  std::optional<DType> cost_dtype_;

  std::vector<Change> changes_;
  std::optional<DType> committed_dtype_;
  /// The number of occurrences of each cost that is not strictly within `loaded_range_`. It keeps
  /// the minimum and the maximum exact, because they determine the type of the distances.
  std::map<long double, std::size_t> extreme_cost_counts_;
  std::pair<long double, long double> loaded_range_;
};

}  // namespace brushfire::detail
