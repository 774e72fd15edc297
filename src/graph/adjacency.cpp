// Builds and transposes compressed sparse rows by counting sort, in O(nodes + edges).
#include <algorithm>
#include <array>
#include <memory>
#include <numeric>
#include <span>

#include "base/array_reader.hpp"
#include "graph/graph_data.hpp"

namespace brushfire::detail {
namespace {

template <class Weight>
void partition_zero_weight_edges(std::size_t node_count, bool is_partitioned,
                                 Adjacency& adjacency) {
  const EdgeIndex* offsets = adjacency.get_offsets();
  auto* heads = adjacency.head_storage.as<VertexIndex>();
  auto* weights = adjacency.weights.as<Weight>();
  auto* first_nonzero_edge = adjacency.first_nonzero_edge.ensure_capacity<EdgeIndex>(node_count);
  for (std::size_t node = 0; node < node_count; ++node) {
    if (node % 65536 == 65535) poll_cancellation();
    EdgeIndex partition_end = offsets[node];
    for (EdgeIndex edge = partition_end; edge < offsets[node + 1]; ++edge) {
      // A Lomuto partition. The unconditional swap reorders only non-zero edges, and avoids a
      // branch.
      const bool is_zero_weight = weights[edge] == 0;
      if (!is_partitioned) {
        std::swap(heads[edge], heads[partition_end]);
        std::swap(weights[edge], weights[partition_end]);
      }
      partition_end += is_zero_weight ? 1 : 0;
    }
    first_nonzero_edge[node] = partition_end;
  }
}

}  // namespace

void list_tails(const EdgeIndex* offsets, std::size_t node_count, VertexIndex* tails) {
  for (VertexIndex node = 0; node < node_count; ++node)
    std::fill(tails + offsets[node], tails + offsets[node + 1], node);
}

void group_edges(const GraphData& graph, const EdgeList& edges, bool adds_reverse_edges,
                 Adjacency& adjacency) {
  const std::size_t node_count = graph.get_vertex_count();
  // The write cursor of node u is offsets[u + 1], so its final value is the offset of node u + 1.
  auto* offsets = adjacency.offset_storage.ensure_capacity<EdgeIndex>(node_count + 2);
  std::fill_n(offsets, node_count + 2, 0);
  for_each_block(0, edges.count, [&](std::size_t first, std::size_t count) {
    for (const VertexIndex tail : std::span(edges.tails + first, count)) ++offsets[tail + 2];
    for (const VertexIndex head : std::span(edges.heads + first, adds_reverse_edges ? count : 0))
      ++offsets[head + 2];
  });
  std::partial_sum(offsets, offsets + node_count + 2, offsets);

  auto* heads = adjacency.head_storage.ensure_capacity<VertexIndex>(graph.directed_edge_count +
                                                                    Adjacency::kPadding);
  dispatch_weight_type(graph.weight_type, [&]<class Weight>(Weight) {
    auto* weights =
        adjacency.weights.ensure_capacity<Weight>(graph.directed_edge_count + Adjacency::kPadding);
    const auto* input_weights = static_cast<const Weight*>(edges.weights);
    const bool are_equal = graph.edge_costs.are_equal && edges.count > 0;
    if (are_equal) std::fill_n(weights, graph.directed_edge_count, input_weights[0]);
    // Separate passes over a short batch let the cache misses of each pass overlap.
    const auto scatter_batch = [&](const VertexIndex* from, const VertexIndex* to,
                                   std::size_t first) {
      std::array<EdgeIndex, 128> slots;
      const std::size_t count = std::min(slots.size(), edges.count - first);
      for (std::size_t i = 0; i < count; ++i) __builtin_prefetch(offsets + from[first + i] + 1, 1);
      for (std::size_t i = 0; i < count; ++i) slots[i] = offsets[from[first + i] + 1]++;
      for (std::size_t i = 0; i < count; ++i) {
        __builtin_prefetch(heads + slots[i], 1);
        if (!are_equal) __builtin_prefetch(weights + slots[i], 1);
      }
      for (std::size_t i = 0; i < count; ++i) {
        heads[slots[i]] = to[first + i];
        if (!are_equal) weights[slots[i]] = input_weights[first + i];
      }
      return count;
    };
    for_each_block(0, edges.count, [&](std::size_t begin, std::size_t count) {
      for (std::size_t first = begin; first < begin + count;) {
        if (adds_reverse_edges) scatter_batch(edges.heads, edges.tails, first);
        first += scatter_batch(edges.tails, edges.heads, first);
      }
    });
  });
  finish_adjacency(graph, adjacency);
}

void finish_adjacency(const GraphData& graph, Adjacency& adjacency, bool is_partitioned) {
  const EdgeIndex* offsets = adjacency.get_offsets();
  EdgeIndex max_degree = 0;
  for (std::size_t node = 0, node_count = graph.get_vertex_count(); node < node_count; ++node)
    max_degree = std::max(max_degree, offsets[node + 1] - offsets[node]);
  adjacency.max_degree = max_degree;
  std::fill_n(adjacency.head_storage.as<VertexIndex>() + graph.directed_edge_count,
              Adjacency::kPadding, 0);
  dispatch_weight_type(graph.weight_type, [&]<class Weight>(Weight) {
    std::fill_n(adjacency.weights.as<Weight>() + graph.directed_edge_count, Adjacency::kPadding, 0);
    if (graph.edge_costs.are_zero_or_equal && !graph.edge_costs.are_equal)
      partition_zero_weight_edges<Weight>(graph.get_vertex_count(), is_partitioned, adjacency);
  });
}

double GraphData::get_transpose_bytes() const {
  return static_cast<double>(directed_edge_count * (8 + get_element_size(weight_type)) +
                             8 * get_vertex_count());
}

const Adjacency& GraphData::get_adjacency(bool reverse) const {
  if (!reverse || !is_directed) return outgoing;
  if (has_transpose_) return incoming_;
  const ForkSafeLock lock(transpose_mutex_);
  if (has_transpose_) return incoming_;
  if (lock.was_abandoned()) std::construct_at(&incoming_);
  require_memory(get_transpose_bytes(), "transposing the graph");
  Buffer tails;
  list_tails(outgoing.get_offsets(), get_vertex_count(),
             tails.ensure_capacity<VertexIndex>(directed_edge_count));
  group_edges(*this,
              {directed_edge_count, outgoing.get_heads(), tails.as<VertexIndex>(),
               outgoing.weights.as<void>()},
              false, incoming_);
  has_transpose_ = true;
  return incoming_;
}

const Adjacency* GraphData::get_adjacency_if_amortized(bool reverse) const {
  constexpr std::int64_t kMinRequestCount = 3;
  const bool is_available = !reverse || !is_directed || has_transpose_ ||
                            (++transpose_request_count_ >= kMinRequestCount &&
                             has_available_memory(get_transpose_bytes()));
  return is_available ? &get_adjacency(reverse) : nullptr;
}

}  // namespace brushfire::detail
