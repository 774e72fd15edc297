// Coordinate compression of labels. If their range is below 65,535, a rank is the offset from the
// minimum label, in O(n) time for n sources. Otherwise it is the index among the sorted distinct
// labels, in O(n log n) time. Invariant: ranks compare as their labels do.
#include "field/source_ranks.hpp"

#include <algorithm>
#include <iterator>
#include <type_traits>
#include <vector>

#include "base/sort.hpp"
#include "field/for_each_index.hpp"
#include "field/source_values.hpp"

namespace brushfire::detail {

void rank_labels(const SpaceData& space, const View& input, SourceSet& source_set, Labels& labels) {
  std::vector<std::int64_t>& keys = labels.source_keys;
  keys.clear();
  keys.reserve(source_set.size());
  for_each_source_value(space, "labels", input, source_set.vertices, [&]<class T>(T label) {
    if constexpr (std::is_integral_v<T>) keys.push_back(Labels::to_key(label));
  });
  if (keys.empty()) return;
  const auto [min_value, max_value] = std::ranges::minmax(keys);
  labels.lowest_key = min_value;
  source_set.ranks.reserve(keys.size());
  if (static_cast<std::uint64_t>(max_value) - static_cast<std::uint64_t>(min_value) < 0xFFFF) {
    for (const std::int64_t key : keys)
      source_set.ranks.push_back(static_cast<std::int32_t>(key - min_value));
    return;
  }
  // A label image has long runs of one label, so each run is sorted and searched for once.
  std::vector<std::int64_t>& sorted = labels.sparse_keys;
  std::ranges::unique_copy(keys, std::back_inserter(sorted));
  sort_cancellably(sorted);
  sorted.erase(std::ranges::unique(sorted).begin(), sorted.end());
  std::int32_t rank = 0;
  for_each_index(keys.size(), [&](std::size_t source_index) {
    const std::int64_t key = keys[source_index];
    if (key != sorted[rank])
      rank = static_cast<std::int32_t>(std::ranges::lower_bound(sorted, key) - sorted.begin());
    source_set.ranks.push_back(rank);
  });
}

}  // namespace brushfire::detail
