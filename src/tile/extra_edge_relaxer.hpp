// Relaxes the extra edges (those outside the stencil) whose tails lie in a visited tile.
#pragma once

#include "base/extent.hpp"
#include "engine/incident_edges.hpp"
#include "engine/label_problem.hpp"
#include "grid/grid_data.hpp"

namespace brushfire::detail {

class ExtraEdgeRelaxer {
 public:
  ExtraEdgeRelaxer(const GridData& grid, bool reverse)
      : grid_(grid), incident_edges_(grid, reverse) {}
  /// For labels: ranks propagate unchanged, and only along tight extra edges.
  explicit ExtraEdgeRelaxer(const LabelProblem& problem)
      : grid_(problem.grid),
        incident_edges_(problem.grid, problem.reverse),
        tight_(&problem.tight) {}

  explicit operator bool() const { return static_cast<bool>(grid_.extra_edges); }
  /// Returns 1 if the grid has extra edges, whose heads may lie in a tile that another thread is
  /// visiting, and otherwise `thread_count`.
  int get_max_thread_count(int thread_count) const { return grid_.extra_edges ? 1 : thread_count; }

  /// Calls push(head, candidate_value) for each extra edge whose tail lies in the box of `size` at
  /// `corner`. get_value(tail, offset_from_corner) must return infinity for an unreached tail.
  template <class GetValue, class Push>
  void relax_from_box(const Point& corner, const Point& size, GetValue&& get_value, Push&& push) {
    grid_.extra_edges.get_endpoints().for_each_in(
        grid_.extent, corner, size, [&](VertexIndex tail, const Point& offset) {
          const double value = get_value(tail, offset);
          if (value == kUnreached<double>) return;
          if (tight_ != nullptr) {
            for (const ExtraEdge& extra_edge : tight_->get_extra_edges_from(tail))
              push(extra_edge.head, value);
          } else {
            for (const IncidentEdge<double>& edge : incident_edges_.get_extra_edges_from(tail))
              push(edge.vertex, value + edge.edge_cost);
          }
        });
  }

 private:
  const GridData& grid_;
  IncidentEdges<double> incident_edges_;
  const TightEdgeMask* tight_ = nullptr;
};

}  // namespace brushfire::detail
