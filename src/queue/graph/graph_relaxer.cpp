// Edge relaxation on a graph for the label-correcting engines: a SIMD scan lists the candidate
// edges of a batch, and a scalar loop applies them. Linear in the edges out of the batch.
#include "base/array_reader.hpp"
#include "queue/graph/edge_scan.hpp"
#include "queue/relaxation.hpp"

namespace brushfire::detail {
namespace {

template <class Dist>
class GraphRelaxer final : public Relaxer<Dist> {
 public:
  GraphRelaxer(const GraphProblem& problem, Dist* distances, QueueScratch& scratch)
      : distances_(distances),
        edge_scan_(problem.graph, problem.reverse, distances_, false, scratch.candidates),
        improvements_(scratch.states.ensure_capacity<Improvement<Dist>>(
            get_max_candidate_count(problem.graph, problem.graph.get_adjacency(problem.reverse)))),
        filter_(problem),
        max_scanned_edge_count_(4 * problem.graph.directed_edge_count + 4096),
        bucket_width_(problem.graph.bucket_width) {}

  bool exceeds_work_limit() const override { return scanned_edge_count_ > max_scanned_edge_count_; }
  double choose_bucket_width() const override { return bucket_width_; }

  std::span<Improvement<Dist>> relax(std::span<const QueueEntry<Dist>> batch) override {
    const CandidateEdges<Dist> candidate_edges = edge_scan_(batch);
    scanned_edge_count_ += candidate_edges.scanned_edge_count;
    const DistanceFilter<Dist> filter = filter_;
    Dist* distances = distances_;
    Improvement<Dist>* improvements_end = improvements_;
    // The scan has removed most non-improving edges, so this branch is predictable.
    for (std::size_t i = 0; i < candidate_edges.count; ++i) {
      const VertexIndex head = candidate_edges.heads[i];
      const auto distance =
          static_cast<Dist>(filter.clamp_to_lower_bound(head, candidate_edges.distances[i]));
      if (!(distance < distances[head]) || !filter.accepts(head, distance)) continue;
      distances[head] = distance;
      *improvements_end++ = {{distance, head}, distance <= batch[0].distance};
    }
    return {improvements_, improvements_end};
  }

 private:
  Dist* distances_;
  EdgeScan<Dist> edge_scan_;
  Improvement<Dist>* improvements_;
  DistanceFilter<Dist> filter_;
  std::size_t max_scanned_edge_count_;
  double bucket_width_;
  std::size_t scanned_edge_count_ = 0;
};

}  // namespace

template <class Dist>
void visit_graph_relaxer(const GraphProblem& problem, Dist* distances, QueueScratch& scratch,
                         const RelaxerCallback<Dist>& callback) {
  GraphRelaxer<Dist> relaxer(problem, distances, scratch);
  callback(relaxer);
}

template void visit_graph_relaxer(const GraphProblem&, std::int32_t*, QueueScratch&,
                                  const RelaxerCallback<std::int32_t>&);
template void visit_graph_relaxer(const GraphProblem&, std::int64_t*, QueueScratch&,
                                  const RelaxerCallback<std::int64_t>&);
template void visit_graph_relaxer(const GraphProblem&, double*, QueueScratch&,
                                  const RelaxerCallback<double>&);

}  // namespace brushfire::detail
