#include "queue/graph/edge_scan.hpp"

#include <algorithm>
#include <array>
#include <tuple>
#include <type_traits>

#include "base/simd_dispatch.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "queue/graph/edge_scan.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "base/widen-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace brushfire::detail::HWY_NAMESPACE {

// Returns distance + weight, which saturates for int64.
template <class Tag>
HWY_INLINE hn::Vec<Tag> add_weight(Tag tag, hn::Vec<Tag> distance, hn::Vec<Tag> weight) {
  if constexpr (std::is_same_v<hn::TFromD<Tag>, std::int64_t>) {
    const hn::RebindToUnsigned<Tag> unsigned_tag;
    const auto sum = hn::BitCast(
        tag, hn::Add(hn::BitCast(unsigned_tag, distance), hn::BitCast(unsigned_tag, weight)));
    const auto overflows =
        hn::Lt(hn::And(hn::Xor(sum, distance), hn::Xor(sum, weight)), hn::Zero(tag));
    return hn::IfThenElse(overflows, hn::Xor(hn::BroadcastSignBit(weight), hn::Set(tag, INT64_MAX)),
                          sum);
  } else {
    return hn::Add(distance, weight);
  }
}

// For each bit mask of lanes, the indices of its set bits in ascending order.
template <class Index, std::size_t kLanes>
alignas(64) constexpr auto kCompressIndices = [] {
  std::array<Index, kLanes << kLanes> lanes{};
  for (std::size_t lane_mask = 0; lane_mask < std::size_t{1} << kLanes; ++lane_mask) {
    for (std::size_t lane = 0, next = lane_mask * kLanes; lane < kLanes; ++lane) {
      if ((lane_mask >> lane & 1) != 0) lanes[next++] = static_cast<Index>(lane);
    }
  }
  return lanes;
}();

// Stores the lanes that `mask` selects contiguously at `out`, followed by unspecified lanes. The
// lane width of `mask_tag` may differ from that of `tag`. Up to 8 lanes this avoids hn::Compress,
// whose table GCC copies to the stack on every call in Highway 1.0.
template <class Tag, class MaskTag>
HWY_INLINE void compress_store(Tag tag, hn::Vec<Tag> lanes, MaskTag mask_tag,
                               hn::Mask<MaskTag> mask, hn::TFromD<Tag>* out) {
  constexpr std::size_t kLanes = hn::MaxLanes(Tag());
  if constexpr (kLanes > 8) {
    hn::StoreU(hn::Compress(lanes, hn::RebindMask(tag, mask)), tag, out);
  } else {
    std::array<std::uint8_t, 8> mask_bits;
    hn::StoreMaskBits(mask_tag, mask, mask_bits.data());
    const auto* indices =
        &kCompressIndices<hwy::MakeSigned<hn::TFromD<Tag>>, kLanes>[mask_bits[0] * kLanes];
    hn::StoreU(hn::TableLookupLanes(lanes, hn::SetTableIndices(tag, indices)), tag, out);
  }
}

template <class Weight, class Dist>
void scan_edges(const Adjacency& edges, const Dist* HWY_RESTRICT distances,
                std::span<const QueueEntry<Dist>> batch, CandidateEdges<Dist>& candidate_edges) {
  const hn::CappedTag<Dist, Adjacency::kPadding> tag;
  const hn::Rebind<VertexIndex, decltype(tag)> vertex_tag;
  constexpr std::size_t kLanes = hn::MaxLanes(tag);
  const EdgeIndex* offsets = edges.get_offsets();
  const VertexIndex* heads = edges.get_heads();
  const auto* weights = edges.weights.as<Weight>();
  const CandidateEdges<Dist> out = candidate_edges;

  std::array<EdgeIndex, kBatchSize> begins;
  std::array<EdgeIndex, kBatchSize> degrees;
  for (std::size_t i = 0; i < batch.size(); ++i) {
    const auto [distance, node] = batch[i];
    const EdgeIndex is_current = distance <= distances[node] ? 1 : 0;
    // A stale entry gets the empty range at edge 0, which is cached.
    begins[i] = offsets[node] & -is_current;
    degrees[i] = (offsets[node + 1] - offsets[node]) & -is_current;
    __builtin_prefetch(heads + begins[i]);
    __builtin_prefetch(heads + begins[i] + degrees[i]);
    __builtin_prefetch(weights + begins[i]);
    __builtin_prefetch(weights + begins[i] + degrees[i]);
  }

  std::size_t edge_count = 0;
  for (std::size_t i = 0; i < batch.size(); edge_count += degrees[i++]) {
    const auto distance = hn::Set(tag, batch[i].distance);
    std::size_t copied_count = 0;
    do {
      hn::StoreU(hn::LoadU(vertex_tag, heads + begins[i] + copied_count), vertex_tag,
                 out.heads + edge_count + copied_count);
      hn::StoreU(add_weight(tag, distance, load_widened(tag, weights + begins[i] + copied_count)),
                 tag, out.distances + edge_count + copied_count);
      if (out.tails != nullptr)
        hn::StoreU(hn::Set(vertex_tag, batch[i].vertex), vertex_tag,
                   out.tails + edge_count + copied_count);
    } while ((copied_count += kLanes) < degrees[i]);
  }
  hn::StoreU(hn::Zero(vertex_tag), vertex_tag, out.heads + edge_count);

  // The gathers store to fixed indices, so that they do not depend on each other.
  std::size_t count = 0;
  constexpr std::size_t kChunkSize = 512;
  for (std::size_t first = 0; first < edge_count; first += kChunkSize) {
    const std::size_t end = std::min(first + kChunkSize, edge_count);
    HWY_ALIGN Dist head_distances[kChunkSize];
    for (std::size_t i = first; i < end; ++i) head_distances[i - first] = distances[out.heads[i]];
    std::fill(head_distances + (end - first),
              head_distances + (end - first + kLanes - 1) / kLanes * kLanes, 0);
    for (std::size_t i = first; i < end; i += kLanes) {
      const auto candidate = hn::LoadU(tag, out.distances + i);
      const auto head_distance = hn::Load(tag, head_distances + (i - first));
      const auto is_candidate =
          hn::And(out.tails != nullptr ? hn::Not(hn::Gt(candidate, head_distance))
                                       : hn::Lt(candidate, head_distance),
                  hn::FirstN(tag, std::min(end - i, kLanes)));
      compress_store(tag, candidate, tag, is_candidate, out.distances + count);
      compress_store(vertex_tag, hn::LoadU(vertex_tag, out.heads + i), tag, is_candidate,
                     out.heads + count);
      if (out.tails != nullptr)
        compress_store(vertex_tag, hn::LoadU(vertex_tag, out.tails + i), tag, is_candidate,
                       out.tails + count);
      count += hn::CountTrue(tag, is_candidate);
    }
  }
  candidate_edges.count = count;
  candidate_edges.scanned_edge_count = edge_count;
}

template <class Dist>
EdgeScan<Dist>::Kernel select_scan_kernel(DType weight_type) {
  return dispatch_weight_type(weight_type, []<class Weight>(Weight) -> EdgeScan<Dist>::Kernel {
    // The distance type is at least as wide as the weight type, and is floating-point if that
    // is.
    if constexpr (std::is_same_v<std::common_type_t<Weight, Dist>, Dist>)
      return scan_edges<Weight, Dist>;
    return nullptr;
  });
}

inline auto select_scan_kernels(DType weight_type) {
  return std::tuple(select_scan_kernel<std::int32_t>(weight_type),
                    select_scan_kernel<std::int64_t>(weight_type),
                    select_scan_kernel<double>(weight_type));
}

std::size_t filter_unvisited_heads(const EdgeRanges& ranges, std::span<const VertexIndex> batch,
                                   const std::uint64_t* visited, VertexIndex* out) {
  const hn::CappedTag<VertexIndex, Adjacency::kPadding> tag;
  const hn::RebindToSigned<decltype(tag)> index_tag;
  constexpr std::size_t kLanes = hn::MaxLanes(tag);
  const VertexIndex* heads = ranges.heads;
  std::array<EdgeIndex, kBatchSize> begins;
  std::array<EdgeIndex, kBatchSize> degrees;
  for (std::size_t i = 0; i < batch.size(); ++i) {
    begins[i] = ranges.begins[batch[i]];
    degrees[i] = ranges.ends[batch[i]] - begins[i];
    __builtin_prefetch(heads + begins[i]);
    __builtin_prefetch(heads + begins[i] + kLanes - 1);
  }
  std::size_t edge_count = 0;
  for (std::size_t i = 0; i < batch.size(); edge_count += degrees[i++]) {
    std::size_t copied_count = 0;
    do {
      hn::StoreU(hn::LoadU(tag, heads + begins[i] + copied_count), tag,
                 out + edge_count + copied_count);
    } while ((copied_count += kLanes) < degrees[i]);
  }
  hn::StoreU(hn::Zero(tag), tag, out + edge_count);

  std::size_t count = 0;
  constexpr std::size_t kChunkSize = 512;
  for (std::size_t first = 0; first < edge_count; first += kChunkSize) {
    const std::size_t end = std::min(first + kChunkSize, edge_count);
    HWY_ALIGN VertexIndex words[kChunkSize];
    for (std::size_t i = first; i < end; i += kLanes) {
      const auto word = hn::BitCast(index_tag, hn::ShiftRight<5>(hn::LoadU(tag, out + i)));
      hn::Store(hn::GatherIndex(tag, reinterpret_cast<const VertexIndex*>(visited), word), tag,
                words + (i - first));
    }
    for (std::size_t i = first; i < end; i += kLanes) {
      const auto nodes = hn::LoadU(tag, out + i);
      const auto bit = hn::Shl(hn::Set(tag, 1), hn::And(nodes, hn::Set(tag, 31)));
      const auto is_unvisited = hn::AndNot(hn::TestBit(hn::Load(tag, words + (i - first)), bit),
                                           hn::FirstN(tag, std::min(end - i, kLanes)));
      compress_store(tag, nodes, tag, is_unvisited, out + count);
      count += hn::CountTrue(tag, is_unvisited);
    }
  }
  return count;
}

}  // namespace brushfire::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace brushfire::detail {

template <class Dist>
EdgeScan<Dist>::EdgeScan(const GraphData& graph, bool reverse, const Dist* distances,
                         bool finds_ties, Buffer& storage)
    : edges_(graph.get_adjacency(reverse)),
      distances_(distances),
      kernel_(std::get<Kernel>(BRUSHFIRE_DISPATCH(select_scan_kernels)(graph.weight_type))) {
  const std::size_t capacity = get_max_candidate_count(graph, edges_);
  auto* sums = storage.ensure_capacity<Dist>(3 * capacity);
  auto* heads = reinterpret_cast<VertexIndex*>(sums + capacity);
  buffers_ = {sums, heads, finds_ties ? heads + capacity : nullptr};
}

template class EdgeScan<std::int32_t>;
template class EdgeScan<std::int64_t>;
template class EdgeScan<double>;

std::size_t list_unvisited_heads(const EdgeRanges& ranges, std::span<const VertexIndex> batch,
                                 const std::uint64_t* visited, VertexIndex* out) {
  return BRUSHFIRE_DISPATCH(filter_unvisited_heads)(ranges, batch, visited, out);
}

}  // namespace brushfire::detail
#endif
