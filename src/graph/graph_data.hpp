// The internal data of a Graph, in compressed sparse row (CSR) form.
#pragma once

#include <atomic>

#include "base/buffer.hpp"
#include "base/fork_safe_mutex.hpp"
#include "brushfire/graph.hpp"
#include "space/space_data.hpp"

namespace brushfire::detail {

using EdgeIndex = std::uint32_t;

/// Calls visit(T{}) with one of the types that weights are stored in.
template <class Visit>
decltype(auto) dispatch_weight_type(DType dtype, Visit&& visit) {
  if (dtype == DType::uint8) return visit(std::uint8_t{});
  if (dtype == DType::int32) return visit(std::int32_t{});
  if (dtype == DType::int64) return visit(std::int64_t{});
  return visit(double{});
}

/// Edges grouped by tail, in input order except for the partition of `first_nonzero_edge`.
struct Adjacency {
  /// Vector loads may read this many zeros past the last head and weight.
  static constexpr std::size_t kPadding = 16;

  Buffer offset_storage;
  Buffer head_storage;
  Buffer weights;
  /// If all weights are 0 or k, the zero-weight edges of each node come first, and this array holds
  /// the index of its first edge of weight k.
  Buffer first_nonzero_edge;
  std::size_t max_degree = 0;

  const EdgeIndex* get_offsets() const { return offset_storage.as<EdgeIndex>(); }
  const VertexIndex* get_heads() const { return head_storage.as<VertexIndex>(); }
};

struct GraphData final : SpaceData {
  /// An undirected edge counts twice.
  std::size_t directed_edge_count = 0;
  bool is_directed = true;
  DType weight_type = DType::uint8;
  /// The delta-stepping bucket width: small enough that few nodes are expanded twice in a bucket.
  double bucket_width = 0;
  NodeIds ids{0};
  Adjacency outgoing;

  bool is_wall(std::size_t /*vertex*/) const override { return false; }
  bool is_symmetric() const override { return !is_directed; }
  MessagePart describe_vertex(std::size_t vertex) const override {
    return "node " + ids.text(vertex);
  }
  Cell to_cell_coordinates(VertexIndex vertex) const override { return Location(vertex); }

  /// Returns the outgoing edges, or with `reverse` the incoming edges. The transpose is computed on
  /// first use, in O(nodes + edges).
  const Adjacency& get_adjacency(bool reverse) const;
  /// Returns get_adjacency(reverse), or null if that would compute a transpose that too few
  /// searches have requested or that exceeds the available memory.
  const Adjacency* get_adjacency_if_amortized(bool reverse) const;

 private:
  double get_transpose_bytes() const;

  mutable ForkSafeMutex transpose_mutex_;
  mutable std::atomic<bool> has_transpose_ = false;
  mutable Adjacency incoming_;
  mutable std::atomic<std::int64_t> transpose_request_count_ = 0;
};

inline const GraphData& SpaceData::get_graph() const {
  return static_cast<const GraphData&>(*this);
}

/// Edges in any order, with valid node indices and weights of GraphData::weight_type.
struct EdgeList {
  std::size_t count;
  const VertexIndex* tails;
  const VertexIndex* heads;
  const void* weights;
};

/// Groups `edges` by tail, with a counting sort. With `adds_reverse_edges`, it also stores the
/// reverse of each edge.
void group_edges(const GraphData& graph, const EdgeList& edges, bool adds_reverse_edges,
                 Adjacency& adjacency);
/// Sets `max_degree`, `first_nonzero_edge` and the padding from the offsets, heads and weights.
/// With `is_partitioned`, the zero-weight edges of each node already come first, and no edge moves.
void finish_adjacency(const GraphData& graph, Adjacency& adjacency, bool is_partitioned = false);
/// Writes the tail of each edge of the CSR `offsets` to `tails`.
void list_tails(const EdgeIndex* offsets, std::size_t node_count, VertexIndex* tails);

/// Validates `options`, and sets the shape, the edges and the edge-cost bounds of `graph`.
/// `is_partitioned` is passed to finish_adjacency.
void build_graph_data(const GraphOptions& options, bool is_partitioned, GraphData& graph);

}  // namespace brushfire::detail
