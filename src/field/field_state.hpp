// Helpers for the exported state of fields and live fields.
#pragma once

#include <memory>
#include <utility>
#include <vector>

#include "brushfire/state.hpp"
#include "field/sources.hpp"

namespace brushfire::detail {

/// Returns a copy of `values` as a one-dimensional array.
template <class T>
Array make_list(std::vector<T> values) {
  const auto owner = std::make_shared<const std::vector<T>>(std::move(values));
  return {owner, view(*owner)};
}

/// Validates `state`, and returns its flat indices.
std::vector<VertexIndex> read_source_indices(const SourceState& state);

}  // namespace brushfire::detail
