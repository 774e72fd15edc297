// The baseline of the routes suite.
#pragma once

#include <algorithm>
#include <array>
#include <brushfire/brushfire.hpp>
#include <cmath>
#include <cstdint>
#include <numbers>
#include <vector>

namespace bench {

/// A* with a binary heap, for 8 or 26 moves without corner cutting. The grid is padded, generation
/// stamps replace clearing between queries, and ties prefer the smaller heuristic.
template <int kAxes>
class HeapAStar {
 public:
  explicit HeapAStar(const brushfire::Grid& grid) {
    const brushfire::Shape& shape = grid.shape();
    row_stride_ = static_cast<int>(shape[kAxes - 1]) + 2;
    plane_stride_ = row_stride_ * (static_cast<int>(shape[kAxes - 2]) + 2);
    passable_.resize(plane_stride_ * (kAxes == 3 ? shape[0] + 2 : 1));
    nodes_.resize(passable_.size());
    for (std::size_t index = 0; index < get_element_count(shape); ++index)
      passable_[get_index(to_point(unravel_index(shape, index)))] =
          grid.passable(unravel_index(shape, index));
    for (int code = 0; code < 27; ++code) {
      const Point offset = {code / 9 - 1, code / 3 % 3 - 1, code % 3 - 1};
      if (offset != Point{} && (kAxes == 3 || offset[0] == 0))
        moves_[move_count_++] = {offset, get_index(offset),
                                 std::hypot(offset[0], offset[1], offset[2])};
    }
    for (Move& move : moves_) {
      for (std::size_t other = 0; other < moves_.size(); ++other) {
        const bool is_in_bounding_box = std::ranges::equal(
            moves_[other].offset, move.offset,
            [](int other_delta, int delta) { return other_delta == 0 || other_delta == delta; });
        move.required_mask |= is_in_bounding_box ? 1U << other : 0;
      }
    }
  }

  /// Returns the cost of a shortest path, and stores its indices in `path`, from `to` to `from`.
  double find_route(const brushfire::Cell& from, const brushfire::Cell& to) {
    const Point goal = to_point(to);
    const int start = get_index(to_point(from));
    const int end = get_index(goal);
    nodes_[start] = {0, start, stamp_ += 2};
    heap_.assign(1, {0, 0, start});
    while (!heap_.empty()) {
      std::pop_heap(heap_.begin(), heap_.end());
      const int index = heap_.back().index;
      heap_.pop_back();
      if (nodes_[index].stamp != stamp_) continue;
      ++nodes_[index].stamp;
      const double distance = nodes_[index].distance;
      if (index == end) {
        for (path.assign(1, end); path.back() != start;) path.push_back(nodes_[path.back()].parent);
        return distance;
      }
      unsigned passable_mask = 0;
      for (std::size_t move = 0; move < moves_.size(); ++move)
        passable_mask |= unsigned{passable_[index + moves_[move].delta]} << move;
      const Point point = kAxes == 3
                              ? Point{index / plane_stride_, index % plane_stride_ / row_stride_,
                                      index % row_stride_}
                              : Point{0, index / row_stride_, index % row_stride_};
      for (const Move& move : moves_) {
        if ((passable_mask & move.required_mask) != move.required_mask) continue;
        Node& next = nodes_[index + move.delta];
        if (next.stamp > stamp_ ||
            (next.stamp == stamp_ && next.distance <= distance + move.length + 1e-9))
          continue;
        next = {distance + move.length, index, stamp_};
        const double heuristic = compute_heuristic({goal[0] - point[0] - move.offset[0],
                                                    goal[1] - point[1] - move.offset[1],
                                                    goal[2] - point[2] - move.offset[2]});
        // The key is quantized so that rounding errors do not break ties.
        // NOLINTNEXTLINE(bugprone-incorrect-roundings): non-negative, and lround is slow
        heap_.push_back({static_cast<std::int64_t>((next.distance + heuristic) * 1e7 + 0.5),
                         static_cast<float>(heuristic), index + move.delta});
        std::push_heap(heap_.begin(), heap_.end());
      }
    }
    return brushfire::kUnreached<double>;
  }

  std::vector<int> path;

 private:
  using Point = std::array<int, 3>;
  struct Move {
    Point offset;
    int delta;
    double length;
    unsigned required_mask = 0;
  };
  struct Node {
    double distance;
    int parent;
    unsigned stamp;
  };
  struct Entry {
    std::int64_t estimate;
    float heuristic;
    int index;

    bool operator<(const Entry& other) const {
      return estimate != other.estimate ? estimate > other.estimate : heuristic > other.heuristic;
    }
  };

  static Point to_point(const brushfire::Cell& cell) {
    return {kAxes == 3 ? static_cast<int>(cell[0]) + 1 : 0, static_cast<int>(cell[kAxes - 2]) + 1,
            static_cast<int>(cell[kAxes - 1]) + 1};
  }
  int get_index(const Point& point) const {
    return point[0] * plane_stride_ + point[1] * row_stride_ + point[2];
  }

  static double compute_heuristic(const Point& offset) {
    const int a = kAxes == 3 ? std::abs(offset[0]) : 0;
    const int b = std::abs(offset[1]);
    const int c = std::abs(offset[2]);
    const int max_delta = std::max({a, b, c});
    const int min_delta = std::min({a, b, c});
    return max_delta + (std::numbers::sqrt2 - 1) * (a + b + c - max_delta - min_delta) +
           (std::numbers::sqrt3 - std::numbers::sqrt2) * min_delta;
  }

  int row_stride_;
  int plane_stride_;
  std::size_t move_count_ = 0;
  std::array<Move, kAxes == 3 ? 26 : 8> moves_;
  std::vector<std::uint8_t> passable_;
  std::vector<Node> nodes_;
  std::vector<Entry> heap_;
  unsigned stamp_ = 0;
};

}  // namespace bench
