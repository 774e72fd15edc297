// Whether each cell of a grid's field is reached, unreached or a wall.
#pragma once

#include <cstddef>
#include <memory>
#include <span>

#include "brushfire/field.hpp"
#include "brushfire/grid.hpp"

namespace brushfire::detail {

/// The arguments are flat indices. `field` must outlive this object.
class CellStates {
 public:
  explicit CellStates(const AnyField& field)
      : reached_(field.reached()),
        passable_(std::make_unique_for_overwrite<bool[]>(reached_.size())) {
    field.get_space().as_grid("an image").copy_passable({passable_.get(), reached_.size()});
  }

  bool is_reached(std::size_t index) const { return reached_[index]; }
  bool is_wall(std::size_t index) const { return !passable_[index]; }

 private:
  std::span<const bool> reached_;
  std::unique_ptr<bool[]> passable_;
};

}  // namespace brushfire::detail
