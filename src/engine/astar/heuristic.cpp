#include "engine/astar/heuristic.hpp"

#include <cmath>
#include <functional>
#include <map>
#include <numeric>
#include <utility>

namespace brushfire::detail {
namespace {

using Axes = Heuristic::Axes;

// The constraint dot(g, first) <= second: the absolute offset of a move, and its minimum weight.
using MoveConstraint = std::pair<Axes, double>;

Axes to_axes(const Point& point) {
  return {static_cast<double>(point.plane), static_cast<double>(point.row),
          static_cast<double>(point.column)};
}

double dot_product(const Axes& a, const Axes& b) {
  return std::inner_product(a.begin(), a.end(), b.begin(), 0.0);
}

Axes cross_product(const Axes& a, const Axes& b) {
  return {a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]};
}

std::vector<MoveConstraint> compute_move_constraints(const GridData& grid) {
  std::map<Axes, double> min_weights;
  const std::int64_t row_count = grid.stencil.row_weights.empty() ? 1 : grid.extent.get_row_count();
  for (std::size_t move = 0; move < grid.stencil.moves.size(); ++move) {
    Axes lengths = to_axes(grid.stencil.moves[move].offset);
    for (double& length : lengths) length = std::abs(length);
    double& weight = min_weights.try_emplace(lengths, kUnreached<double>).first->second;
    for (std::int64_t row = 0; row < row_count; ++row)
      weight = std::min(weight, grid.get_weight(move, row));
  }
  return {min_weights.begin(), min_weights.end()};
}

// The tightest coefficient vectors are vertices of the polytope of `constraints` and g >= 0. Solves
// each triple of constraints as equalities by Cramer's rule. A result may be infeasible.
std::vector<Axes> enumerate_vertices(std::vector<MoveConstraint> constraints) {
  constexpr std::size_t kMaxConstraintCount = 9;
  std::ranges::stable_sort(constraints, {}, [](const MoveConstraint& constraint) {
    return constraint.second / std::sqrt(dot_product(constraint.first, constraint.first));
  });
  constraints.resize(std::min(constraints.size(), kMaxConstraintCount));
  constraints.insert(constraints.end(), {{{1, 0, 0}, 0}, {{0, 1, 0}, 0}, {{0, 0, 1}, 0}});
  std::vector<Axes> vertices;
  for (auto a = constraints.begin(); a != constraints.end(); ++a) {
    for (auto b = a + 1; b != constraints.end(); ++b) {
      for (auto c = b + 1; c != constraints.end(); ++c) {
        const std::array normals = {cross_product(b->first, c->first),
                                    cross_product(c->first, a->first),
                                    cross_product(a->first, b->first)};
        const double determinant = dot_product(a->first, normals[0]);
        if (determinant == 0) continue;
        Axes& vertex = vertices.emplace_back();
        for (std::size_t axis = 0; axis < 3; ++axis)
          vertex[axis] = std::max((a->second * normals[0][axis] + b->second * normals[1][axis] +
                                   c->second * normals[2][axis]) /
                                      determinant,
                                  0.0);
      }
    }
  }
  return vertices;
}

std::vector<Axes> fit_linear_bounds(const GridData& grid) {
  constexpr std::size_t kMaxBoundCount = 8;
  const std::vector<MoveConstraint> constraints = compute_move_constraints(grid);
  // Each vertex is scaled down until it satisfies all constraints. Those scaled least sort first.
  std::vector<std::pair<double, Axes>> fitted;
  for (Axes vertex : enumerate_vertices(constraints)) {
    double scale = 1;
    for (const auto& [lengths, weight] : constraints) {
      if (dot_product(vertex, lengths) > weight)
        scale = std::min(scale, weight / dot_product(vertex, lengths));
    }
    for (double& coefficient : vertex)
      coefficient *= scale * grid.get_costs().min_cost.as<double>();
    if (std::isnormal(dot_product(vertex, vertex))) fitted.emplace_back(scale, vertex);
  }
  std::ranges::stable_sort(fitted, std::greater(),
                           [](const auto& candidate) { return candidate.first; });
  std::vector<Axes> linear_bounds;
  const auto dominates = [](const Axes& high, const Axes& low) {
    return std::ranges::equal(high, low, [](double a, double b) { return a >= b * (1 - 1e-14); });
  };
  for (const auto& candidate : fitted) {
    if (candidate.first < std::min(fitted[0].first, 1.0) - 1e-9) break;
    if (std::ranges::any_of(linear_bounds,
                            [&](const Axes& bound) { return dominates(bound, candidate.second); }))
      continue;
    std::erase_if(linear_bounds,
                  [&](const Axes& bound) { return dominates(candidate.second, bound); });
    if (linear_bounds.size() < kMaxBoundCount) linear_bounds.push_back(candidate.second);
  }
  return linear_bounds;
}

}  // namespace

Heuristic::Heuristic(const SpaceData& space)
    : grid_(space.is_graph() ? nullptr : &space.get_grid()) {
  if (grid_ == nullptr) return;
  linear_bounds_ = fit_linear_bounds(*grid_);
  periods_ = to_axes(grid_->extent.size() * grid_->extra_edges.get_wrapped_axes());
  std::ranges::replace(periods_, 0.0, kUnreached<double>);
}

void Heuristic::set_goals(std::span<const VertexIndex> goals) {
  if (grid_ == nullptr) return;
  constexpr std::size_t kMaxBoxCount = 4;
  goal_boxes_.clear();
  for (const VertexIndex goal : goals) {
    const Axes coordinates = to_axes(grid_->extent.to_point(goal));
    if (goal_boxes_.empty() || goals.size() <= kMaxBoxCount)
      goal_boxes_.push_back({coordinates, coordinates});
    for (std::size_t axis = 0; axis < 3; ++axis) {
      goal_boxes_.back().min_corner[axis] =
          std::min(goal_boxes_.back().min_corner[axis], coordinates[axis]);
      goal_boxes_.back().max_corner[axis] =
          std::max(goal_boxes_.back().max_corner[axis], coordinates[axis]);
    }
  }
  link_bound_ = kUnreached<double>;
  for (const ExtraEdges::Link& link : grid_->extra_edges.get_links())
    link_bound_ = std::min(link_bound_, link.edge_cost.as<double>() + (*this)(link.neighbor));
}

}  // namespace brushfire::detail
