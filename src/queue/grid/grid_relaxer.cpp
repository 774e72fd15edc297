// Edge relaxation on a grid for the label-correcting engines: a SIMD filter lists the candidate
// edges of a batch, and a branchless scalar loop applies them. O(move_count) per vertex.
#include <algorithm>
#include <array>

#include "queue/queue_engines.hpp"

#include "base/array_reader.hpp"
#include "base/bits.hpp"
#include "base/sampling.hpp"
#include "engine/grid_edges.hpp"
#include "engine/incident_edges.hpp"
#include "queue/grid/edge_filter.hpp"
#include "queue/grid/grid_bfs.hpp"
#include "queue/relaxation.hpp"

namespace brushfire::detail {
namespace {

std::size_t get_max_batch_push_count(const GridData& grid) {
  return kBatchSize * (grid.stencil.moves.size() + grid.extra_edges.get_max_link_degree()) +
         EdgeFilter::kPadding;
}

// Returns the minimum positive edge cost or, if the ring cannot span the maximum edge cost with
// that width, the minimum of a sample of the costs.
double choose_grid_bucket_width(const GridData& grid) {
  const EdgeCostBounds& edge_costs = grid.edge_costs;
  if (BucketQueue<QueueEntry<double>, double>::can_span_edge_costs(edge_costs.min_positive_cost,
                                                                   edge_costs.max_cost))
    return edge_costs.min_positive_cost;
  std::array<double, 32> sample;
  grid.get_costs().dispatch_storage([&]<class Cost>(const Cost* costs) {
    std::ranges::generate(sample, [&, sample_index = std::size_t{}]() mutable {
      const Cost cost = costs[get_sample_position(++sample_index, grid.get_vertex_count())];
      return cost > 0 && cost != kWall<Cost> ? static_cast<double>(cost) : kUnreached<double>;
    });
  });
  const double sampled_min_cost =
      std::ranges::min(sample) * grid.stencil.min_positive_weight.as<double>();
  return sampled_min_cost < edge_costs.max_cost
             ? std::max(sampled_min_cost, edge_costs.min_positive_cost)
             : edge_costs.min_positive_cost;
}

// Relaxes a batch in several passes, each without data-dependent branches.
template <class Cost, class Dist>
class GridRelaxer final : public Relaxer<Dist> {
 public:
  GridRelaxer(const GridEdges<Cost, Dist>& edges, const GridProblem& problem, Dist* distances,
              QueueScratch& scratch)
      : grid_(problem.grid),
        edges_(edges),
        edge_filter_(problem, distances, scratch.filter_tables),
        candidates_(scratch.candidates.ensure_capacity<EdgeFilter::Candidate>(
            get_max_batch_push_count(problem.grid))),
        improvements_(scratch.states.ensure_capacity<Improvement<Dist>>(
            get_max_batch_push_count(problem.grid))),
        extent_(problem.grid.extent),
        distances_(distances),
        filter_(problem),
        extra_edges_(problem.grid.extra_edges),
        incident_edges_(problem.grid, problem.reverse),
        max_improvement_count_(8 * problem.grid.get_vertex_count()) {}

  bool exceeds_work_limit() const override { return improvement_count_ > max_improvement_count_; }
  double choose_bucket_width() const override { return choose_grid_bucket_width(grid_); }

  std::span<Improvement<Dist>> relax(std::span<const QueueEntry<Dist>> batch) override {
    static_assert(kBatchSize <= 64);
    const GridEdges<Cost, Dist> edges = edges_;
    EdgeFilter::Batch batch_vertices;
    batch_vertices[0] = 0;
    std::array<VertexIndex, kBatchSize> rows;
    std::array<VertexIndex, kBatchSize> columns;
    std::uint64_t current_mask = 0;
    std::uint64_t interior_mask = 0;
    for (std::size_t entry = batch.size(); entry-- > 0;) {
      const Point point = extent_.to_point(batch[entry].vertex);
      batch_vertices[entry] = batch[entry].vertex;
      rows[entry] = static_cast<VertexIndex>(point.row);
      columns[entry] = static_cast<VertexIndex>(point.column);
      current_mask =
          2 * current_mask + (batch[entry].distance <= distances_[batch[entry].vertex] ? 1 : 0);
      interior_mask = 2 * interior_mask + (edges.is_interior(point) ? 1 : 0);
    }
    EdgeFilter::Candidate* const boundary_begin =
        edge_filter_.filter_edges(batch_vertices, current_mask & interior_mask, candidates_);
    EdgeFilter::Candidate* end = boundary_begin;
    if ((current_mask & ~interior_mask) != 0) {
      end = std::remove_if(
          boundary_begin,
          edge_filter_.filter_boundary_edges(batch_vertices, current_mask & ~interior_mask,
                                             boundary_begin),
          [&](auto candidate) {
            const Point head_point =
                extent_.to_point(batch[candidate.entry].vertex) + edges.get_offset(candidate.move);
            return !extent_.contains(head_point) || !edges.is_open(extent_.to_index(head_point));
          });
    }

    Dist* distances = distances_;
    const DistanceFilter<Dist> filter = filter_;
    Improvement<Dist>* improvements_end = improvements_;
    const auto relax_edge = [&](VertexIndex head, Dist tail_distance, Sum<Dist> edge_cost,
                                bool is_open) {
      const Sum<Dist> distance = filter.clamp_to_lower_bound(head, tail_distance + edge_cost);
      const bool improves = is_open & (distance < distances[head]) & filter.accepts(head, distance);
      // Unlike a conditional expression, an array lookup is never compiled to a branch.
      const std::array<Dist, 2> choices = {distances[head], static_cast<Dist>(distance)};
      distances[head] = choices[improves];
      *improvements_end = {{choices[1], head}, !(edge_cost > 0)};
      improvements_end += improves;
    };
    for (const auto [entry, move] : std::span(candidates_, end)) {
      const auto edge =
          edges.evaluate_edge(move, batch[entry].vertex, {0, rows[entry], columns[entry]});
      relax_edge(static_cast<VertexIndex>(batch[entry].vertex + edges.get_delta(move)),
                 batch[entry].distance, edge.cost, edge.is_open);
    }
    for (const std::size_t entry : SetBits(extra_edges_ ? current_mask : 0)) {
      if (!extra_edges_.is_endpoint(batch[entry].vertex)) continue;
      for (const IncidentEdge<Dist>& edge :
           incident_edges_.get_extra_edges_from(batch[entry].vertex))
        relax_edge(edge.vertex, batch[entry].distance, edge.edge_cost, true);
    }
    improvement_count_ += improvements_end - improvements_;
    return {improvements_, improvements_end};
  }

 private:
  const GridData& grid_;
  GridEdges<Cost, Dist> edges_;
  EdgeFilter edge_filter_;
  EdgeFilter::Candidate* candidates_;
  Improvement<Dist>* improvements_;
  const Extent& extent_;
  Dist* distances_;
  DistanceFilter<Dist> filter_;
  const ExtraEdges& extra_edges_;
  IncidentEdges<Dist> incident_edges_;
  std::size_t max_improvement_count_;
  std::size_t improvement_count_ = 0;
};

}  // namespace

void reserve_queue_scratch(const GridData& grid, DType dtype, EngineScratch& engine_scratch) {
  auto& scratch = engine_scratch.get_or_create<QueueScratch>();
  constexpr std::size_t kMaxFrontierSize = std::size_t{1} << 22;
  const std::size_t push_count = get_max_batch_push_count(grid);
  scratch.candidates.ensure_capacity<EdgeFilter::Candidate>(push_count);
  scratch.filter_tables.ensure_capacity<std::byte>(
      EdgeFilter::get_table_size(grid.stencil.moves.size()));
  const std::size_t entry_count =
      2 * (std::min(grid.extent.get_cell_count(), kMaxFrontierSize) + push_count) + 64;
  for (auto& list : scratch.vertex_levels) list.reserve(entry_count);
  dispatch_distance_type(dtype, [&]<class Dist>(Dist) {
    constexpr std::size_t kMaxBucketCount = BucketQueue<QueueEntry<Dist>, Dist>::kMaxBucketCount;
    auto& storage = std::get<QueueStorage<Dist>>(scratch.entry_storage);
    for (auto& list : storage.levels) list.reserve(entry_count);
    storage.buckets.ring.reserve(kMaxBucketCount);
    storage.buckets.overflow.reserve(entry_count);
    storage.buckets.chunks.reserve(entry_count / kBatchSize +
                                   std::min(kMaxBucketCount, entry_count));
    scratch.states.ensure_capacity<std::byte>(
        std::max(compute_bfs_state_size(grid), push_count * sizeof(Improvement<Dist>)));
  });
}

template <class Dist>
void visit_grid_relaxer(const GridProblem& problem, Dist* distances, QueueScratch& scratch,
                        const RelaxerCallback<Dist>& callback) {
  dispatch_grid_edges<Dist>(problem.grid, problem.reverse, [&](const auto& edges) {
    GridRelaxer relaxer(edges, problem, distances, scratch);
    callback(relaxer);
  });
}

template void visit_grid_relaxer(const GridProblem&, std::int32_t*, QueueScratch&,
                                 const RelaxerCallback<std::int32_t>&);
template void visit_grid_relaxer(const GridProblem&, std::int64_t*, QueueScratch&,
                                 const RelaxerCallback<std::int64_t>&);
template void visit_grid_relaxer(const GridProblem&, double*, QueueScratch&,
                                 const RelaxerCallback<double>&);

}  // namespace brushfire::detail
