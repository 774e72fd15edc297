// Selects the nearest goal in a complete field.
#pragma once

#include <optional>
#include <span>

#include "brushfire/field.hpp"
#include "space/space_data.hpp"

namespace brushfire::detail {

/// Returns the path to the first of the nearest `goals`, or nullopt if `field` reaches none. If
/// `deadline_field` is not null, a goal counts only if its distance in `field` is less than in
/// `deadline_field`, which has the same distance type.
std::optional<Path<Number>> find_path_to_nearest_goal(const AnyField& field,
                                                      std::span<const VertexIndex> goals,
                                                      const AnyField* deadline_field = nullptr);

}  // namespace brushfire::detail
