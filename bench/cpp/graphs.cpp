// Compares graph searches with the textbook 0-1 BFS and Boost.Graph. Construction is not timed.
#include <algorithm>
#include <boost/graph/bellman_ford_shortest_paths.hpp>
#include <boost/graph/breadth_first_search.hpp>
#include <boost/graph/compressed_sparse_row_graph.hpp>
#include <boost/graph/dijkstra_shortest_paths_no_color_map.hpp>
#include <boost/range/iterator_range.hpp>
#include <brushfire/brushfire.hpp>
#include <deque>
#include <format>
#include <random>
#include <stdexcept>
#include <utility>
#include <vector>

#include "edge_lists.hpp"
#include "suites.hpp"

namespace bench {
namespace {

namespace bf = brushfire;

template <class Weight>
struct Baselines {
  struct Edge {
    Weight weight;
  };
  using CsrGraph = boost::compressed_sparse_row_graph<boost::directedS, boost::no_property, Edge,
                                                      boost::no_property, unsigned, unsigned>;
  using Distances = std::vector<Weight>;
  static constexpr Weight kInfinity = bf::kUnreached<Weight>;

  static CsrGraph build_csr_graph(const EdgeList& edge_list, const std::vector<Weight>& weights) {
    std::vector<std::pair<unsigned, unsigned>> endpoints;
    std::vector<Edge> edges;
    for (std::size_t edge = 0; edge < weights.size(); ++edge) {
      endpoints.emplace_back(edge_list.tails[edge], edge_list.heads[edge]);
      edges.push_back({weights[edge]});
    }
    return {boost::edges_are_unsorted_multi_pass, endpoints.begin(), endpoints.end(), edges.begin(),
            static_cast<unsigned>(edge_list.node_count)};
  }

  static Distances initialize_distances(const CsrGraph& csr_graph, unsigned source) {
    Distances distances(num_vertices(csr_graph), kInfinity);
    distances[source] = 0;
    return distances;
  }

  static Distances run_deque_bfs(const CsrGraph& csr_graph, unsigned source) {
    Distances distances = initialize_distances(csr_graph, source);
    for (std::deque<unsigned> queue = {source}; !queue.empty();) {
      const unsigned node = queue.front();
      queue.pop_front();
      for (const auto edge : boost::make_iterator_range(out_edges(node, csr_graph))) {
        const unsigned head = target(edge, csr_graph);
        const Weight weight = csr_graph[edge].weight;
        if (distances[node] + weight >= distances[head]) continue;
        distances[head] = distances[node] + weight;
        weight == 0 ? queue.push_front(head) : queue.push_back(head);
      }
    }
    return distances;
  }

  static Distances run_bfs(const CsrGraph& csr_graph, unsigned source) {
    Distances distances = initialize_distances(csr_graph, source);
    breadth_first_search(
        csr_graph, source,
        visitor(make_bfs_visitor(record_distances(distances.data(), boost::on_tree_edge()))));
    return distances;
  }

  static Distances run_dijkstra(const CsrGraph& csr_graph, unsigned source) {
    Distances distances(num_vertices(csr_graph));
    dijkstra_shortest_paths_no_color_map(csr_graph, source,
                                         boost::distance_map(distances.data())
                                             .weight_map(get(&Edge::weight, csr_graph))
                                             .distance_inf(kInfinity));
    return distances;
  }

  static Distances run_bellman_ford(const CsrGraph& csr_graph, unsigned source) {
    Distances distances = initialize_distances(csr_graph, source);
    bellman_ford_shortest_paths(
        csr_graph, num_vertices(csr_graph),
        boost::distance_map(distances.data()).weight_map(get(&Edge::weight, csr_graph)));
    return distances;
  }
};

template <class Weight, class GenerateWeight>
void measure_graphs(Table table, const Settings& settings, GenerateWeight generate_weight,
                    const std::vector<decltype(&Baselines<Weight>::run_bfs)>& baselines) {
  std::mt19937 random(settings.seed);
  for (const auto& [name, generate_graph] : list_graph_generators()) {
    if (!table.matches_filter(name)) continue;
    const EdgeList edge_list = generate_graph(random);
    std::vector<Weight> weights;
    weights.reserve(edge_list.tails.size());
    for (std::size_t edge = 0; edge < edge_list.tails.size(); ++edge)
      weights.push_back(generate_weight(edge_list.tails[edge], edge_list.heads[edge], random));
    const bf::Graph graph({bf::view(edge_list.tails), bf::view(edge_list.heads), bf::view(weights),
                           edge_list.node_count});
    const auto csr_graph = Baselines<Weight>::build_csr_graph(edge_list, weights);
    table.measure_case(name, [&] {
      const unsigned source = edge_list.tails[random() % weights.size()];
      bf::Field<Weight> field;
      std::vector<double> times = {
          measure_seconds([&] { field = bf::search<Weight>(graph, source, {.threads = 1}); })};
      for (const auto baseline : baselines) {
        std::vector<Weight> distances;
        times.push_back(measure_seconds([&] { distances = baseline(csr_graph, source); }));
        if (!std::ranges::equal(distances, field.distance()))
          throw std::runtime_error(std::format("{}: the distances differ", name));
      }
      return times;
    });
  }
  table.print_summary();
}

}  // namespace

void run_graphs_suite(const Settings& settings) {
  using IntegerBaselines = Baselines<int>;
  const auto make_uniform_generator = [](int low, int high) {
    return [=](int, int, std::mt19937& random) {
      return std::uniform_int_distribution(low, high)(random);
    };
  };
  measure_graphs<int>({"0-1 weights", {{"deque", 3}, {"Boost", 5}}, settings}, settings,
                      make_uniform_generator(0, 1),
                      {IntegerBaselines::run_deque_bfs, IntegerBaselines::run_dijkstra});
  measure_graphs<int>({"unit weights", {{"Boost", 2}}, settings}, settings,
                      make_uniform_generator(1, 1), {IntegerBaselines::run_bfs});
  measure_graphs<int>({"weights 1 to 100", {{"Boost", 2}}, settings}, settings,
                      make_uniform_generator(1, 100), {IntegerBaselines::run_dijkstra});
  measure_graphs<double>({"real weights", {{"Boost", 2}}, settings}, settings,
                         [](int, int, std::mt19937& random) {
                           return std::uniform_real_distribution(0.0, 1.0)(random);
                         },
                         {Baselines<double>::run_dijkstra});
  // Adding a difference of potentials leaves the weight of every cycle unchanged, and so positive.
  const auto get_potential = [](unsigned node) {
    return static_cast<int>(node * 0x9E3779B9 >> 26);
  };
  measure_graphs<int>({"negative weights", {{"Boost", 2}}, settings}, settings,
                      [&](int tail, int head, std::mt19937& random) {
                        return make_uniform_generator(1, 100)(tail, head, random) +
                               get_potential(head) - get_potential(tail);
                      },
                      {IntegerBaselines::run_bellman_ford});
}

}  // namespace bench
