#include "queue/grid/edge_filter.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <type_traits>
#include <utility>

#include "base/array_reader.hpp"
#include "base/bits.hpp"
#include "base/simd_dispatch.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "queue/grid/edge_filter.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "base/widen-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace brushfire::detail::HWY_NAMESPACE {

template <class Tag, class Cost>
HWY_INLINE hn::Vec<Tag> gather_costs(Tag tag, const Cost* costs, const std::ptrdiff_t* offsets) {
  constexpr std::size_t kLanes = hn::MaxLanes(Tag());
  if constexpr (kLanes == 1) {
    return hn::Set(tag, static_cast<double>(costs[offsets[0]]));
#if HWY_TARGET != HWY_SCALAR
  } else {
    const hn::Half<Tag> half;
    return hn::Combine(tag, gather_costs(half, costs, offsets + kLanes / 2),
                       gather_costs(half, costs, offsets));
#endif
  }
}

// Returns one bit per lane of up to 16 `groups`, set if the edge may improve its head.
// combine_costs(tag, group, lane, neighbor_cost) returns the values that the factors multiply.
template <class Cost, class Dist, class CombineCosts>
HWY_INLINE std::uint64_t compute_candidate_mask(std::span<const EdgeFilter::MoveGroup> groups,
                                                const Cost* costs, const Dist* distances,
                                                double distance, CombineCosts combine_costs) {
  const hn::CappedTag<double, 4> tag;
  constexpr std::size_t kLanes = hn::MaxLanes(tag);
  std::uint64_t mask = 0;
  for (auto group = groups.rbegin(); group != groups.rend(); ++group) {
    for (std::size_t lane = 4; lane > 0;) {
      lane -= kLanes;
      const auto cost = load_widened(tag, costs + group->delta + lane);
      const auto edge_cost =
          hn::Mul(combine_costs(tag, *group, lane, cost), hn::LoadU(tag, &group->factors[lane]));
      auto improves = hn::Lt(hn::Add(edge_cost, hn::Set(tag, distance)),
                             load_widened(tag, distances + group->delta + lane));
      // A floating-point wall needs no test, because it makes the sum infinite or NaN.
      if constexpr (std::is_integral_v<Cost>)
        improves = hn::And(improves, hn::Lt(cost, hn::Set(tag, static_cast<double>(kWall<Cost>))));
      std::array<std::uint8_t, 8> bits;
      hn::StoreMaskBits(tag, improves, bits.data());
      mask = mask << kLanes | bits[0];
    }
  }
  return mask;
}

// `MoveCost` is the type of the per-move costs under CostRule::per_move, and otherwise void.
template <class Cost, class Dist, class MoveCost>
EdgeFilter::Candidate* filter_edges(const EdgeFilter& edge_filter, const EdgeFilter::Batch& batch,
                                    std::uint64_t entry_mask, EdgeFilter::Candidate* out) {
  constexpr std::size_t kGroupsPerMask = 15;
  const GridProblem& problem = edge_filter.get_problem();
  const Cost* costs = problem.grid.cells.data<Cost>();
  const Dist* distances = static_cast<const Dist*>(edge_filter.get_distances());
  // Omitting the costs of crossed cells gives a lower bound on the edge cost.
  const RuleCoefficients rule = get_rule_coefficients(problem.grid.rule);
  const double vertex_coefficient = problem.reverse ? rule.head : rule.tail;
  const double neighbor_coefficient = problem.reverse ? rule.tail : rule.head;
  // If the distances are not exact in double, every open neighbor is a candidate.
  const bool exceeds_double_precision =
      std::is_same_v<Dist, std::int64_t> && !problem.range.is_exact_in_double();
  for (std::size_t first = 0; first < edge_filter.get_groups().size(); first += kGroupsPerMask) {
    const auto groups = edge_filter.get_groups().subspan(
        first, std::min(kGroupsPerMask, edge_filter.get_groups().size() - first));
    std::array<std::uint64_t, kBatchSize> masks;
    for (const std::size_t i : SetBits(entry_mask)) {
      const VertexIndex vertex = batch[i];
      const double vertex_term = vertex_coefficient * static_cast<double>(costs[vertex]);
      const auto combine_costs = [&](auto tag, [[maybe_unused]] const EdgeFilter::MoveGroup& group,
                                     [[maybe_unused]] std::size_t lane,
                                     [[maybe_unused]] auto neighbor_cost) HWY_ATTR {
        if constexpr (std::is_void_v<MoveCost>) {
          return hn::MulAdd(neighbor_cost, hn::Set(tag, neighbor_coefficient),
                            hn::Set(tag, vertex_term));
        } else {
          const MoveCost* move_costs = problem.grid.per_move_costs.data<MoveCost>() + vertex;
          return gather_costs(tag, move_costs, &group.move_cost_offsets[lane]);
        }
      };
      masks[i] = compute_candidate_mask(
          groups, costs + vertex, distances + vertex,
          exceeds_double_precision ? -kUnreached<double> : static_cast<double>(distances[vertex]),
          combine_costs);
    }
    const std::uint16_t* moves = edge_filter.get_move_indices() + 4 * first;
    const std::uint64_t sentinel_bit = std::uint64_t{1} << (4 * groups.size());
    for (const std::size_t i : SetBits(entry_mask)) {
      std::uint64_t mask = masks[i];
      EdgeFilter::Candidate* next = std::exchange(out, out + std::popcount(mask));
      // Writing kPadding candidates unconditionally is faster than an unpredictable trip count.
      do {
        for (std::size_t slot = 0; slot < EdgeFilter::kPadding; ++slot, mask &= mask - 1)
          *next++ = {static_cast<std::uint16_t>(i), moves[std::countr_zero(mask | sentinel_bit)]};
      } while (mask != 0);
    }
  }
  return out;
}

EdgeFilter::Kernel select_filter_kernel(const GridProblem& problem) {
  return dispatch_distance_type(problem.dtype, [&]<class Dist>(Dist) {
    return problem.grid.get_costs().dispatch_storage(
        [&]<class Cost>(const Cost*) -> EdgeFilter::Kernel {
          // Floating-point costs never give integer distances.
          if constexpr (std::is_integral_v<Dist> && !std::is_integral_v<Cost>) {
            return nullptr;
          } else {
            return problem.grid.rule == CostRule::per_move ? filter_edges<std::uint8_t, Dist, Cost>
                                                           : filter_edges<Cost, Dist, void>;
          }
        });
  });
}

}  // namespace brushfire::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace brushfire::detail {
namespace {

double compute_min_factor(const GridData& grid, const StencilMove& move) {
  const double weight =
      grid.stencil.row_weights.empty() ? move.weight : grid.stencil.min_weight.as<double>();
  return weight / get_rule_coefficients(grid.rule, move.is_knight).weight_divisor;
}

}  // namespace

EdgeFilter::Candidate* EdgeFilter::filter_boundary_edges(const Batch& batch,
                                                         std::uint64_t entry_mask,
                                                         Candidate* out) const {
  const std::size_t cell_count = problem_->grid.extent.get_cell_count();
  for (const std::size_t entry : SetBits(entry_mask)) {
    if (batch[entry] >= padding_ && batch[entry] + padding_ < cell_count) continue;
    // Vector loads would be out of bounds, so all moves of this entry are listed.
    entry_mask ^= std::uint64_t{1} << entry;
    for (std::size_t move = 0; move < problem_->grid.stencil.moves.size(); ++move)
      *out++ = {static_cast<std::uint16_t>(entry), static_cast<std::uint16_t>(move)};
  }
  return kernel_(*this, batch, entry_mask, out);
}

EdgeFilter::EdgeFilter(const GridProblem& problem, const void* distances, Buffer& tables)
    : problem_(&problem),
      distances_(distances),
      kernel_(BRUSHFIRE_DISPATCH(select_filter_kernel)(problem)),
      padding_(compute_padding(problem.grid)) {
  const std::vector<StencilMove>& moves = problem.grid.stencil.moves;
  tables.ensure_capacity<std::byte>(get_table_size(moves.size()));
  groups_ = {tables.as<MoveGroup>(), 0};
  moves_ = reinterpret_cast<std::uint16_t*>(groups_.data() + moves.size());
  std::fill_n(moves_, 4 * moves.size() + 1, 0);
  // The built-in move sets are sorted, so a move usually extends the last group.
  for (std::size_t position = 0; position < moves.size(); ++position) {
    const std::size_t move_index = problem.reverse ? moves.size() - 1 - position : position;
    const std::ptrdiff_t delta =
        problem.reverse ? -moves[move_index].delta : moves[move_index].delta;
    std::size_t lane = groups_.empty() ? 4 : delta - groups_.back().delta;
    if (lane >= 4 || !std::isnan(groups_.back().factors[lane])) {
      groups_ = {groups_.data(), groups_.size() + 1};
      groups_.back() = {{NAN, NAN, NAN, NAN}, {}, delta};
      lane = 0;
    }
    groups_.back().factors[lane] = compute_min_factor(problem.grid, moves[move_index]);
    groups_.back().move_cost_offsets[lane] =
        static_cast<std::ptrdiff_t>(move_index * problem.grid.get_vertex_count()) +
        (problem.reverse ? delta : 0);
    moves_[4 * (groups_.size() - 1) + lane] = static_cast<std::uint16_t>(move_index);
  }
}

}  // namespace brushfire::detail
#endif
