// A loop over indices that can be cancelled.
#pragma once

#include <cstddef>

#include "base/array_reader.hpp"

namespace brushfire::detail {

/// Calls visit(index) for each index in [0, count), and polls for cancellation between blocks.
template <class Visit>
void for_each_index(std::size_t count, Visit&& visit) {
  for_each_block(0, count, [&](std::size_t first, std::size_t block_size) {
    for (std::size_t index = first; index < first + block_size; ++index) visit(index);
  });
}

}  // namespace brushfire::detail
