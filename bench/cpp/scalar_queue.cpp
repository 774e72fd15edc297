#include "scalar_queue.hpp"

#include <algorithm>
#include <bit>
#include <limits>
#include <optional>
#include <type_traits>
#include <unordered_map>
#include <utility>

#include "harness.hpp"

namespace bench {
namespace {

using brushfire::Step;
using CornerCheck = ScalarProblem::Move::CornerCheck;

/// kIsDistanceOnly omits corner checks, hex parity, extra edges and every search option.
template <class Dist, class Cost, Step kStep, bool kIsDistanceOnly>
class ScalarQueue {
 public:
  ScalarQueue(const ScalarProblem& problem, const std::vector<Cost>& costs)
      : problem_(problem),
        column_count_(problem.size[2] + 2 * kPadding),
        row_count_(problem.size[1] + 2 * kPadding),
        plane_padding_(problem.size[0] > 1 ? 1 : 0),
        cell_count_((problem.size[0] + 2 * plane_padding_) * row_count_ * column_count_),
        distances_(cell_count_, kWall),
        costs_(std::max(costs.size() / problem.passable.size(), std::size_t{1}) * cell_count_, 1),
        buckets_(std::bit_ceil(
            static_cast<std::size_t>(problem.max_edge_cost / problem.min_positive_edge_cost) + 2)) {
    if (!problem.before.empty()) before_.resize(cell_count_);
    if (problem.computes_nearest) nearest_.resize(cell_count_, -1);
    if (problem.computes_parents) parents_.resize(cell_count_, -1);
    for_each_row([&](std::size_t from, std::size_t to, int count) {
      for (int i = 0; i < count; ++i)
        distances_[to + i] = problem.passable[from + i] ? kInfinity : kWall;
      for (std::size_t layer = 0; layer < costs.size() / problem.passable.size(); ++layer)
        std::copy_n(&costs[layer * problem.passable.size() + from], count,
                    &costs_[layer * cell_count_ + to]);
      if (!before_.empty()) std::copy_n(&problem.before[from], count, &before_[to]);
    });
    const int sign = problem.reverse ? -1 : 1;
    for (std::size_t parity = 0; parity < 2; ++parity) {
      for (const ScalarProblem::Move& move : problem.moves[parity]) {
        moves_[parity].push_back(
            {sign * get_flat_offset(move.offset),
             static_cast<Dist>(move.weight),
             move.corner_check,
             {get_flat_offset(move.corner_offsets[0]), get_flat_offset(move.corner_offsets[1])}});
      }
    }
    mark_extra_edge_tails();
  }

  void run_search(const std::vector<std::size_t>& sources) {
    for (std::size_t i = 0; i < sources.size(); ++i) {
      distances_[get_padded_index(sources[i])] = 0;
      if (!nearest_.empty()) nearest_[get_padded_index(sources[i])] = static_cast<int>(i);
      buckets_[0].push_back(get_padded_index(sources[i]));
    }
    queued_count_ = sources.size();
    for (std::size_t level = 0; queued_count_ > 0; ++level) {
      auto& bucket = buckets_[level & (buckets_.size() - 1)];
      for (std::size_t i = 0; i < bucket.size(); ++i) {
        if (get_bucket_number(distances_[bucket[i]]) == level) expand_cell(bucket[i]);
      }
      queued_count_ -= bucket.size();
      bucket.clear();
    }
  }

  void copy_distances(std::vector<double>& output) const {
    output.resize(problem_.passable.size());
    for_each_row([&](std::size_t to, std::size_t from, int count) {
      std::transform(&distances_[from], &distances_[from + count], &output[to], [](Dist distance) {
        return distance == kWall || distance == kInfinity ? brushfire::kUnreached<double>
                                                          : distance;
      });
    });
  }

 private:
  static constexpr int kPadding = 2;
  static constexpr Dist kWall = -1;
  static constexpr Dist kInfinity = std::numeric_limits<Dist>::max();

  struct Move {
    int delta;
    Dist weight;
    CornerCheck corner_check;
    std::array<int, 2> corner_offsets;
  };

  int get_flat_offset(const std::array<int, 3>& offset) const {
    return (offset[0] * row_count_ + offset[1]) * column_count_ + offset[2];
  }
  int get_padded_index(std::size_t index) const {
    const auto [planes, rows, columns] = problem_.size;
    const auto cell = static_cast<int>(index);
    return get_flat_offset({cell / columns / rows + plane_padding_,
                            cell / columns % rows + kPadding, cell % columns + kPadding});
  }

  template <class Visit>
  void for_each_row(Visit visit) const {
    for (std::size_t first = 0; first < problem_.passable.size(); first += problem_.size[2])
      visit(first, get_padded_index(first), problem_.size[2]);
  }

  void mark_extra_edge_tails() {
    if (problem_.wraps || !problem_.links.empty()) has_extra_edges_.resize(cell_count_);
    for (auto [from, to, edge_cost] : problem_.links) {
      if (problem_.reverse) std::swap(from, to);
      links_.insert({get_padded_index(from), {get_padded_index(to), edge_cost}});
      has_extra_edges_[get_padded_index(from)] = 1;
    }
    if (!problem_.wraps) return;
    for_each_row([&](std::size_t, std::size_t first, int count) {
      for (const int column : {0, 1, count - 2, count - 1}) has_extra_edges_[first + column] = 1;
    });
  }

  std::size_t get_bucket_number(Dist distance) const {
    if constexpr (std::is_integral_v<Dist>) return distance;
    return static_cast<std::int64_t>(distance * inverse_bucket_width_);
  }

  void expand_cell(int cell) {
    if (kIsDistanceOnly || has_extra_edges_.empty() || !has_extra_edges_[cell])
      return relax_moves(cell, [](int next) { return next; });
    relax_moves(cell, [&](int next) {
      const int column = next % column_count_ - kPadding;
      const int width = problem_.wraps ? problem_.size[2] : 0;
      return column < 0 ? next + width : column >= width ? next - width : next;
    });
    for (auto [link, end] = links_.equal_range(cell); link != end; ++link)
      relax_edge(cell, link->second.first, distances_[cell] + link->second.second,
                 [] { return true; });
  }

  template <class Wrap>
  void relax_moves(int cell, Wrap wrap) {
    const Dist tail_distance = distances_[cell];
    const bool is_reversed = !kIsDistanceOnly && problem_.reverse;
    const Cost* layer = costs_.data();
    for (const Move& move :
         moves_[kIsDistanceOnly || moves_[1].empty() ? 0 : cell / column_count_ % 2]) {
      const int next = wrap(cell + move.delta);
      const int from = is_reversed ? next : cell;
      const auto get_corner = [&](int corner_index) {
        return wrap(from + move.corner_offsets[corner_index]);
      };
      Dist edge_cost = 0;
      if constexpr (kStep == Step::enter) {
        edge_cost = move.weight * layer[is_reversed ? cell : next];
      } else if constexpr (kStep == Step::move) {
        edge_cost = move.weight * std::exchange(layer, layer + cell_count_)[from];
      } else {
        const Dist endpoint_cost_sum = static_cast<Dist>(layer[cell]) + layer[next];
        edge_cost = kIsDistanceOnly || move.corner_check != CornerCheck::both
                        ? endpoint_cost_sum * (move.weight / 2)
                        : (endpoint_cost_sum +
                           (static_cast<Dist>(layer[get_corner(0)]) + layer[get_corner(1)])) *
                              (move.weight / 4);
      }
      relax_edge(cell, next, tail_distance + edge_cost, [&] {
        if (kIsDistanceOnly || move.corner_check == CornerCheck::none) return true;
        const int passable_count =
            (distances_[get_corner(0)] != kWall) + (distances_[get_corner(1)] != kWall);
        return passable_count > (move.corner_check == CornerCheck::both ? 1 : 0);
      });
    }
  }

  template <class IsCornerPassable>
  void relax_edge(int cell, int next, Dist distance, IsCornerPassable is_corner_passable) {
    if (distance >= distances_[next] || !is_corner_passable()) return;
    if constexpr (!kIsDistanceOnly) {
      if (!before_.empty() && distance >= before_[next]) return;
      if (!nearest_.empty()) nearest_[next] = nearest_[cell];
      if (!parents_.empty()) parents_[next] = cell;
    }
    distances_[next] = distance;
    buckets_[get_bucket_number(distance) & (buckets_.size() - 1)].push_back(next);
    ++queued_count_;
  }

  const ScalarProblem& problem_;
  int column_count_;
  int row_count_;
  int plane_padding_;
  std::size_t cell_count_;
  double inverse_bucket_width_ = 1 / problem_.min_positive_edge_cost;
  std::vector<Dist> distances_;
  std::vector<Cost> costs_;
  std::vector<std::vector<int>> buckets_;
  std::size_t queued_count_ = 0;
  std::array<std::vector<Move>, 2> moves_;
  std::vector<std::uint8_t> has_extra_edges_;
  std::unordered_multimap<int, std::pair<int, int>> links_;
  std::vector<double> before_;
  std::vector<std::int32_t> nearest_;
  std::vector<std::int64_t> parents_;
};

}  // namespace

double run_scalar_queue(const ScalarProblem& problem, const std::vector<std::size_t>& sources,
                        std::vector<double>& distances) {
  const bool is_distance_only =
      !problem.wraps && problem.links.empty() && !problem.reverse && problem.before.empty() &&
      !problem.computes_nearest && !problem.computes_parents && problem.moves[1].empty() &&
      std::ranges::all_of(problem.moves[0],
                          [](auto move) { return move.corner_check == CornerCheck::none; });
  const auto measure_queue = [&]<class Queue>(std::optional<Queue> queue, const auto& costs) {
    const double seconds =
        measure_seconds([&] { queue.emplace(problem, costs).run_search(sources); });
    queue->copy_distances(distances);
    return seconds;
  };
  const auto dispatch_options = [&]<Step kStep, class Dist, class Cost>(
                                    Dist, const std::vector<Cost>& costs) {
    return is_distance_only
               ? measure_queue(std::optional<ScalarQueue<Dist, Cost, kStep, true>>(), costs)
               : measure_queue(std::optional<ScalarQueue<Dist, Cost, kStep, false>>(), costs);
  };
  const auto dispatch_step_rule = [&](auto zero, const auto& costs) {
    if constexpr (!std::is_integral_v<decltype(zero)>) {
      if (problem.step == Step::mean)
        return dispatch_options.template operator()<Step::mean>(zero, costs);
    }
    return problem.step == Step::enter
               ? dispatch_options.template operator()<Step::enter>(zero, costs)
               : dispatch_options.template operator()<Step::move>(zero, costs);
  };
  if (problem.has_integer_distances) return dispatch_step_rule(0, problem.integer_costs);
  return problem.float_costs.empty() ? dispatch_step_rule(0.0, problem.integer_costs)
                                     : dispatch_step_rule(0.0, problem.float_costs);
}

}  // namespace bench
