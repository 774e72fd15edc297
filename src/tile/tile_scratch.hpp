// The scratch memory that the tile engines reuse between searches.
#pragma once

#include <vector>

#include "base/buffer.hpp"
#include "base/extent.hpp"
#include "engine/engine.hpp"

namespace brushfire::detail {

struct TileScratch final : CachedWorkspace {
  static constexpr EngineScratch::Slot kSlot = EngineScratch::Slot::tile;

  Buffer tiles;
  Buffer states;
  Buffer edge_costs;
  Buffer queue;

  // The open list and the per-tile keys of A*.
  struct OpenEntry {
    double distance;
    VertexIndex tile;
  };
  std::vector<OpenEntry> open_list;
  std::vector<double> estimates;
};

}  // namespace brushfire::detail
