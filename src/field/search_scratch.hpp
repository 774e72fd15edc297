// The temporary memory of a search.
#pragma once

#include <array>
#include <vector>

#include "engine/label_problem.hpp"

namespace brushfire::detail {

struct SearchScratch {
  /// Whether a Workspace or a live field owns this object, so that a search preallocates for reuse.
  bool is_persistent = false;
  EngineScratch engines{};
  Buffer staging{};
  Buffer upper_bounds{};
  Buffer tight_bits{};
  std::array<std::vector<ExtraEdge>, 2> tight_extra_edges{};
  std::vector<Root> roots{};
};

}  // namespace brushfire::detail
