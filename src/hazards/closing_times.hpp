// Combines the arguments `hazards` and `before` into one closing time per vertex.
#pragma once

#include <optional>

#include "base/buffer.hpp"
#include "brushfire/search.hpp"

namespace brushfire::detail {

/// A vertex closes at the minimum of its element of `before` and its distance from `hazards`.
class ClosingTimes {
 public:
  /// `hazards` and `before` may be empty. `options` applies to the search from `hazards`.
  ClosingTimes(const Space& space, const Sources& hazards, const View& before,
               bool is_for_departure, const SearchOptions& options);

  /// Returns an empty view if both `hazards` and `before` are empty.
  const View& get_view() const { return times_; }
  /// Returns the distances from `hazards`, or null if it is empty.
  const AnyField* get_hazard_field() const { return hazard_field_ ? &*hazard_field_ : nullptr; }

 private:
  std::optional<AnyField> hazard_field_;
  Buffer min_times_;
  View times_;
};

}  // namespace brushfire::detail
