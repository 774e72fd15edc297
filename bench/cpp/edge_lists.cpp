#include "edge_lists.hpp"

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <format>
#include <fstream>
#include <numeric>
#include <sstream>

#include "maps.hpp"

namespace bench {
namespace {

void add_undirected_edge(EdgeList& edge_list, int a, int b) {
  edge_list.tails.insert(edge_list.tails.end(), {a, b});
  edge_list.heads.insert(edge_list.heads.end(), {b, a});
  edge_list.node_count = std::max({edge_list.node_count, a + 1, b + 1});
}

// Generates a square lattice in which each edge is present with probability 0.7.
EdgeList generate_road_graph(int edge_count, std::mt19937& random) {
  const int side = static_cast<int>(std::sqrt(edge_count / 2.8));
  EdgeList edge_list;
  for (int node = 0; node < side * side; ++node) {
    if (node % side + 1 < side && random() % 10 < 7) add_undirected_edge(edge_list, node, node + 1);
    if (node / side + 1 < side && random() % 10 < 7)
      add_undirected_edge(edge_list, node, node + side);
  }
  return edge_list;
}

EdgeList generate_uniform_graph(int edge_count, std::mt19937& random) {
  EdgeList edge_list = {edge_count / 8};
  for (int edge = 0; edge < edge_count; ++edge) {
    edge_list.tails.push_back(static_cast<int>(random() % edge_list.node_count));
    edge_list.heads.push_back(static_cast<int>(random() % edge_list.node_count));
  }
  return edge_list;
}

// The degree distribution is a power law with exponent 2.5.
EdgeList generate_power_law_graph(int edge_count, std::mt19937& random) {
  std::vector<int> permutation(edge_count / 12);
  std::ranges::iota(permutation, 0);
  std::ranges::shuffle(permutation, random);
  const auto generate_node = [&] {
    return permutation[static_cast<std::size_t>(std::pow(random() * 0x1p-32, 3) *
                                                static_cast<double>(permutation.size()))];
  };
  EdgeList edge_list;
  for (int edge = 0; edge < edge_count; edge += 2)
    add_undirected_edge(edge_list, generate_node(), generate_node());
  return edge_list;
}

// Reads the first two integers of each line that starts with "a " or with an integer.
EdgeList read_edge_list(const std::filesystem::path& path) {
  EdgeList edge_list;
  std::ifstream file(path);
  for (std::string line; std::getline(file, line);) {
    std::istringstream fields(line.substr(line.starts_with("a ") ? 2 : 0));
    if (int tail = 0, head = 0; fields >> tail >> head) {
      edge_list.tails.push_back(tail);
      edge_list.heads.push_back(head);
      edge_list.node_count = std::max({edge_list.node_count, tail + 1, head + 1});
    }
  }
  return edge_list;
}

}  // namespace

std::vector<std::pair<std::string, std::function<EdgeList(std::mt19937&)>>>
list_graph_generators() {
  decltype(list_graph_generators()) generators;
  for (const auto& [kind, generate] :
       {std::pair<const char*, decltype(&generate_road_graph)>{"roads", &generate_road_graph},
        {"uniform", generate_uniform_graph},
        {"power law", generate_power_law_graph}}) {
    for (int power = 4; power <= 7; ++power) {
      generators.emplace_back(std::format("{} 1e{}", kind, power),
                              [power, generate](std::mt19937& random) {
                                return generate(static_cast<int>(std::pow(10, power)), random);
                              });
    }
  }
  for (const char* name : {"rome99.gr", "as20graph.txt", "karate.mtx", "gap/4.el"}) {
    const std::filesystem::path path = get_data_directory() / "graphs" / name;
    if (exists(path))
      generators.emplace_back(name, [path](std::mt19937&) { return read_edge_list(path); });
  }
  return generators;
}

}  // namespace bench
