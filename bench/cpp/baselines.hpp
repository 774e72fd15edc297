// The baselines of the grid suites. Each returns row-major distances, INT32_MAX where unreached.
#pragma once

#include <cstdint>
#include <vector>

#include "maps.hpp"

namespace bench {

struct Source {
  int row;
  int column;
};
using Distances = std::vector<std::int32_t>;

/// These use flat arrays and std::queue, or std::deque for 0-1 costs.
Distances run_textbook_bfs(const Map2D& map, const std::vector<Source>& sources);
Distances run_textbook_zero_one_bfs(const Map2D& map, const std::vector<Source>& sources);

/// Branchless BFS or 0-1 BFS on a padded array, with queues that persist between calls.
Distances run_tuned_bfs(const Map2D& map, const std::vector<Source>& sources, bool is_zero_one);

/// Reads every cell and writes every distance without searching: a lower bound on the time.
Distances copy_cells(const Map2D& map);

}  // namespace bench
