#include "baselines.hpp"

#include <algorithm>
#include <array>
#include <cstddef>
#include <deque>
#include <queue>
#include <utility>

namespace bench {
namespace {
constexpr std::array<Source, 4> kOffsets = {{{-1, 0}, {1, 0}, {0, -1}, {0, 1}}};
}

Distances run_textbook_bfs(const Map2D& map, const std::vector<Source>& sources) {
  const int height = map.height;
  const int width = map.width;
  Distances distance(map.cells.size(), INT32_MAX);
  std::queue<Source> queue;
  for (const Source& source : sources) {
    distance[source.row * width + source.column] = 0;
    queue.push(source);
  }
  for (; !queue.empty(); queue.pop()) {
    const Source current = queue.front();
    const std::int32_t next_distance = distance[current.row * width + current.column] + 1;
    for (const Source& offset : kOffsets) {
      const Source next = {current.row + offset.row, current.column + offset.column};
      if (next.row < 0 || next.row >= height || next.column < 0 || next.column >= width) continue;
      const int cell = next.row * width + next.column;
      if (distance[cell] != INT32_MAX || map.cells[cell] == 0) continue;
      distance[cell] = next_distance;
      queue.push(next);
    }
  }
  return distance;
}

Distances run_textbook_zero_one_bfs(const Map2D& map, const std::vector<Source>& sources) {
  const int height = map.height;
  const int width = map.width;
  Distances distance(map.cells.size(), INT32_MAX);
  std::deque<Source> deque(sources.begin(), sources.end());
  for (const Source& source : sources) distance[source.row * width + source.column] = 0;
  while (!deque.empty()) {
    const Source current = deque.front();
    deque.pop_front();
    const std::int32_t current_distance = distance[current.row * width + current.column];
    for (const Source& offset : kOffsets) {
      const Source next = {current.row + offset.row, current.column + offset.column};
      if (next.row < 0 || next.row >= height || next.column < 0 || next.column >= width) continue;
      const int cell = next.row * width + next.column;
      const int cost = map.cells[cell];
      if (current_distance + cost >= distance[cell]) continue;
      distance[cell] = current_distance + cost;
      cost == 0 ? deque.push_front(next) : deque.push_back(next);
    }
  }
  return distance;
}

namespace {

// `states[cell]` is 0 for a wall or a visited cell, 1 for cost 1, and 2 for cost 0.
template <bool kZeroOne>
void expand_levels(std::uint8_t* __restrict states, int stride, int* current_level, int* next_level,
                   std::size_t count, std::int32_t* __restrict distance) {
  for (std::int32_t level = 0; count > 0; ++level) {
    std::size_t next_count = 0;
    for (std::size_t head = 0; head < count; ++head) {
      const int cell = current_level[head];
      distance[cell] = level;
      for (const int next : {cell - stride, cell + stride, cell - 1, cell + 1}) {
        const std::uint8_t state = std::exchange(states[next], 0);
        next_level[next_count] = next;
        next_count += kZeroOne ? state & 1 : state;
        if constexpr (kZeroOne) {
          current_level[count] = next;
          count += state >> 1;
        }
      }
    }
    std::swap(current_level, next_level);
    count = next_count;
  }
}

}  // namespace

Distances run_tuned_bfs(const Map2D& map, const std::vector<Source>& sources, bool is_zero_one) {
  static std::vector<std::uint8_t> states;
  static std::vector<int> current_level;
  static std::vector<int> next_level;
  static Distances padded;
  const std::ptrdiff_t width = map.width;
  const std::ptrdiff_t stride = width + 1;
  states.assign(stride * (map.height + 2), 0);
  padded.assign(states.size(), INT32_MAX);
  current_level.resize(std::max(current_level.size(), states.size() + sources.size()));
  next_level.resize(current_level.size());
  for (std::ptrdiff_t row = 0; row < map.height; ++row) {
    const auto row_begin = map.cells.begin() + row * width;
    std::transform(row_begin, row_begin + width, states.begin() + (row + 1) * stride,
                   [=](std::uint8_t cell) { return is_zero_one ? 2 - cell : cell; });
  }
  std::size_t count = 0;
  for (const Source& source : sources) {
    current_level[count] = static_cast<int>((source.row + 1) * stride + source.column);
    states[current_level[count++]] = 0;
  }
  (is_zero_one ? expand_levels<true>
               : expand_levels<false>)(states.data(), static_cast<int>(stride),
                                       current_level.data(), next_level.data(), count,
                                       padded.data());
  Distances distance;
  distance.reserve(map.cells.size());
  for (auto row = padded.begin() + stride; distance.size() < map.cells.size(); row += stride)
    distance.insert(distance.end(), row, row + width);
  return distance;
}

Distances copy_cells(const Map2D& map) { return {map.cells.begin(), map.cells.end()}; }

}  // namespace bench
