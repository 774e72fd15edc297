// Follows strict parents (parent_rule.hpp) without computing the parents of the whole grid.
#pragma once

#include <functional>

#include "field/field_data.hpp"

namespace brushfire::detail {

/// Calls visit(ancestor) for each ancestor of the reached `vertex`, starting with its parent. Stops
/// at a root, at a plateau, or when `visit` returns false. Returns whether it stopped at a root.
bool backtrack_locally(FieldData& field, VertexIndex vertex,
                       const std::function<bool(VertexIndex)>& visit);

}  // namespace brushfire::detail
