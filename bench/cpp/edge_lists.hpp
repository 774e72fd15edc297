// The input graphs of the benchmarks.
#pragma once

#include <functional>
#include <random>
#include <string>
#include <utility>
#include <vector>

namespace bench {

struct EdgeList {
  int node_count = 0;
  std::vector<int> tails{};
  std::vector<int> heads{};
};

/// Returns named generators of road-like, uniform random and power-law graphs with 10^4 to 10^7
/// edges, and readers of the public graphs.
std::vector<std::pair<std::string, std::function<EdgeList(std::mt19937&)>>> list_graph_generators();

}  // namespace bench
