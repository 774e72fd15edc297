// Bit-parallel selection of shortest-path predecessors from the tight-edge mask. Each group of 64
// cells tries the moves in ascending order.
// Invariant: before move k, a cell has a parent if and only if a move below k leads to it from a
// strict parent. Time: O(cell_count * move_count / lane_count + extra_edge_count).
#include "field/strict_parents.hpp"

#include <atomic>

#include "base/array_reader.hpp"
#include "base/parallel.hpp"
#include "base/simd_dispatch.hpp"
#include "field/tight_edges.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "field/strict_parents.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "base/fill-inl.hpp"
#include "field/lanes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace brushfire::detail::HWY_NAMESPACE {

// The vector form of TightMoveBits::contains, for the group of heads that starts at `head`.
HWY_INLINE std::uint64_t find_tight_heads(const TightMoveBits& bits, std::ptrdiff_t head) {
  return compute_bitmask<std::uint8_t>([&](auto tag, std::size_t offset) HWY_ATTR {
    return hn::TestBit(hn::LoadU(tag, bits.layer + head + offset), hn::Set(tag, bits.bit));
  });
}

// The vector form of ParentRule::can_be_strict_parent, for the groups at `tail` and `head`.
template <class Dist>
HWY_INLINE std::uint64_t find_strict_heads(const ParentRule<Dist>& rule, std::ptrdiff_t tail,
                                           std::ptrdiff_t head) {
  const std::uint64_t heads = compute_bitmask<Dist>([&](auto tag, std::size_t offset) HWY_ATTR {
    return hn::Lt(hn::LoadU(tag, rule.distances + tail + offset),
                  hn::LoadU(tag, rule.distances + head + offset));
  });
  if (rule.ranks == nullptr) return heads;
  return heads & compute_bitmask<std::int32_t>([&](auto tag, std::size_t offset) HWY_ATTR {
           return hn::Eq(hn::LoadU(tag, rule.ranks + tail + offset),
                         hn::LoadU(tag, rule.ranks + head + offset));
         });
}

HWY_INLINE void store_move(std::uint64_t heads, ParentMove move, ParentMove* group) {
  expand_bitmask<ParentMove>(heads, [&](auto tag, std::size_t offset, auto is_selected) HWY_ATTR {
    hn::StoreU(hn::IfThenElse(is_selected, hn::Set(tag, move), hn::LoadU(tag, group + offset)), tag,
               group + offset);
  });
}

// Chooses among the stencil moves for the cells [begin, end). Returns whether any is unresolved.
template <class Dist>
HWY_NOINLINE bool choose_scalar(const ParentProblem& problem, std::ptrdiff_t begin,
                                std::ptrdiff_t end) {
  const ParentRule<Dist> rule = {problem.field.distances.as<Dist>(), problem.ranks};
  const MoveDeltas deltas = problem.field.get_move_deltas();
  bool has_plateaus = false;
  for (std::ptrdiff_t head = begin; head < end; ++head) {
    bool has_tight_edge = false;
    const auto get_tail = [&](std::size_t move) {
      const bool is_tight = TightMoveBits(problem.tight, move).contains(head);
      has_tight_edge |= is_tight;
      return is_tight ? head - deltas[move] : head;
    };
    const ParentMove move = rule.choose_strict_move(
        head, deltas.size(), get_tail, [](std::size_t, std::ptrdiff_t) { return true; });
    const bool is_unresolved = move == kNoParent && has_tight_edge;
    problem.parents[head] = is_unresolved ? kParentUnresolved : move;
    has_plateaus |= is_unresolved;
  }
  return has_plateaus;
}

// The vector form of choose_scalar.
template <class Dist>
bool choose_in_groups(const ParentProblem& problem, std::ptrdiff_t begin, std::ptrdiff_t end) {
  constexpr auto kStride = static_cast<std::ptrdiff_t>(kGroupSize);
  const ParentRule<Dist> rule = {problem.field.distances.as<Dist>(), problem.ranks};
  const MoveDeltas deltas = problem.field.get_move_deltas();
  const TightEdgeMask tight = problem.tight;
  const auto cell_count = static_cast<std::ptrdiff_t>(problem.field.space->get_vertex_count());
  bool has_plateaus = false;
  for (; begin + kStride <= end; begin += kStride) {
    ParentMove* group = problem.parents + begin;
    fill_values(group, kGroupSize, kNoParent);
    std::uint64_t resolved = 0;
    std::uint64_t with_tight_edge = 0;
    bool are_tails_in_bounds = true;
    for (std::size_t move = 0; move < deltas.size() && resolved != UINT64_MAX; ++move) {
      std::uint64_t heads = find_tight_heads(TightMoveBits(tight, move), begin) & ~resolved;
      if (heads == 0) continue;
      const std::ptrdiff_t tail = begin - deltas[move];
      are_tails_in_bounds = tail >= 0 && tail + kStride <= cell_count;
      if (!are_tails_in_bounds) break;
      with_tight_edge |= heads;
      heads &= find_strict_heads(rule, tail, begin);
      store_move(heads, static_cast<ParentMove>(move), group);
      resolved |= heads;
    }
    if (!are_tails_in_bounds) {
      has_plateaus |= choose_scalar<Dist>(problem, begin, begin + kStride);
    } else if (with_tight_edge != resolved) {
      store_move(with_tight_edge & ~resolved, kParentUnresolved, group);
      has_plateaus = true;
    }
  }
  return choose_scalar<Dist>(problem, begin, end) || has_plateaus;
}

bool choose_stencil_moves(const ParentProblem& problem, std::ptrdiff_t begin, std::ptrdiff_t end) {
  return dispatch_distance_type(problem.field.distances.dtype, [&]<class Dist>(Dist) {
    return choose_in_groups<Dist>(problem, begin, end);
  });
}

}  // namespace brushfire::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace brushfire::detail {

bool choose_strict_parents(const ParentProblem& problem, ProgressReporter& reporter) {
  const FieldData& field = problem.field;
  std::atomic<bool> has_plateaus = false;
  const auto choose_moves = &BRUSHFIRE_DISPATCH(choose_stencil_moves);
  parallel_for(field.space->get_vertex_count(), std::size_t{1} << 20, field.thread_count,
               [&](std::ptrdiff_t begin, std::ptrdiff_t end, int thread) {
                 if (choose_moves(problem, begin, end)) has_plateaus = true;
                 if (thread == 0) reporter.poll(end - begin);
               });
  problem.extra_edge_parents.clear();
  dispatch_distance_type(field.distances.dtype, [&]<class Dist>(Dist) {
    const ParentRule<Dist> rule = {field.distances.as<Dist>(), problem.ranks};
    for (const ExtraEdge& edge : problem.tight.extra_edges_by_head) {
      reporter.poll(1);
      if (problem.has_parent(edge.head)) continue;
      if (rule.can_be_strict_parent(edge.tail, edge.head)) {
        problem.parents[edge.head] = problem.record_extra_edge(edge);
      } else {
        problem.parents[edge.head] = kParentUnresolved;
        has_plateaus = true;
      }
    }
  });
  return has_plateaus;
}

}  // namespace brushfire::detail
#endif
