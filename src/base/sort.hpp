// A sort that can be cancelled.
#pragma once

#include <algorithm>
#include <cstddef>
#include <functional>

#include "brushfire/cancellation.hpp"

namespace brushfire::detail {

/// std::ranges::sort, polling for cancellation every 65,536 comparisons.
template <class Range, class Projection = std::identity>
void sort_cancellably(Range&& values, Projection projection = {}) {
  std::size_t comparison_count = 0;
  const auto is_less = [&](const auto& a, const auto& b) {
    if (++comparison_count % 65536 == 0) [[unlikely]]
      poll_cancellation();
    return a < b;
  };
  std::ranges::sort(values, is_less, projection);
}

}  // namespace brushfire::detail
