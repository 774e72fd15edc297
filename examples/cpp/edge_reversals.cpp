// Reads "NODES EDGES" and the directed edges, and prints the minimum number of edges to reverse so
// that node 1 reaches node NODES. With states.hpp pasted over its #include, this file is a C++17
// submission for an online judge.
#include <brushfire/states.hpp>
#include <iostream>
#include <utility>
#include <vector>

int main() {
  int node_count = 0;
  int edge_count = 0;
  std::cin >> node_count >> edge_count;
  std::vector<std::vector<std::pair<int, int>>> adjacency(node_count + 1);
  for (int tail = 0, head = 0; edge_count-- > 0 && std::cin >> tail >> head;) {
    adjacency.at(tail).emplace_back(head, 0);
    adjacency.at(head).emplace_back(tail, 1);
  }
  const auto path = brushfire::search_states(
      1,
      [&](int node, auto step) {
        for (const auto& [next, edge_cost] : adjacency[node]) step(next, edge_cost);
      },
      [&](int node) { return node == node_count; }, brushfire::Indexed(node_count + 1));
  std::cout << (path ? path->cost : -1) << '\n';
}
