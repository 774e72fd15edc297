#include "incremental/source_table.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "base/array_reader.hpp"
#include "base/error.hpp"
#include "base/sort.hpp"
#include "field/for_each_index.hpp"

namespace brushfire::detail {

void SourceTable::add_sources(const SpaceData& space, const Sources& cells,
                              const SearchOptions& options) {
  SourceSet added;
  Labels labels;
  Buffer staging;
  // collect_sources validates the arguments, and list_sources then restores the sources on walls.
  collect_sources(space, cells, options, staging, added, labels);
  has_integer_starts_ &= list_sources(space, cells, options, staging, added, labels);
  if (next_number_ == 0) label_dtype_ = labels.dtype;
  if (has_labels() != labels.dtype.has_value() && added.size() > 0)
    throw_error(ErrorCode::incompatible_arguments, "{}: {}", Argument("labels"),
                has_labels() ? "the field's sources have labels, so give one for each new source"
                             : "the field's sources have none");
  if (added.size() + next_number_ > INT32_MAX - 2)
    throw_error(ErrorCode::invalid_value,
                "{}: the source numbers would exceed {}; set_sources restarts them at 0",
                Argument(cells.name()), INT32_MAX - 2);
  for_each_index(added.size(), [&](std::size_t source_index) {
    if (!std::isfinite(added.get_start(source_index).as<double>()))
      throw_error(ErrorCode::invalid_value, "{} must be finite, not {}", Argument("start"),
                  added.get_start(source_index));
    vertices_.push_back(added.vertices[source_index]);
    numbers_.push_back(next_number_++);
    starts_.push_back(added.get_start(source_index));
    label_keys_.push_back(0);
    if (!has_labels()) return;
    const auto label = dispatch_dtype(*labels.dtype, [&]<class Label>(Label) {
      return static_cast<long double>(labels.get_label<Label>(added.get_rank(source_index)));
    });
    dispatch_dtype(*label_dtype_, [&]<class Label>(Label) {
      if (label < std::numeric_limits<Label>::lowest() || label > std::numeric_limits<Label>::max())
        throw_error(ErrorCode::invalid_value, "{}: {} does not fit the field's {}",
                    Argument("labels"), static_cast<double>(label), *label_dtype_);
      if constexpr (std::is_integral_v<Label>)
        label_keys_.back() = Labels::to_key(static_cast<Label>(label));
    });
  });
}

void SourceTable::remove_by_vertex(const SpaceData& space, std::span<const VertexIndex> vertices) {
  std::vector<VertexIndex> sorted = vertices_;
  sort_cancellably(sorted);
  for_each_index(vertices.size(), [&](std::size_t i) {
    if (!std::ranges::binary_search(sorted, vertices[i]))
      throw_error(ErrorCode::invalid_value, "{}: there is no source at {}", Argument("cells"),
                  space.describe_vertex(vertices[i]));
  });
  sorted.assign(vertices.begin(), vertices.end());
  sort_cancellably(sorted);
  std::vector<bool> is_removed;
  for_each_index(vertices_.size(), [&](std::size_t i) {
    is_removed.push_back(std::ranges::binary_search(sorted, vertices_[i]));
  });
  erase_flagged(is_removed);
}

void SourceTable::remove_by_number(std::span<const std::int32_t> numbers) {
  std::vector<bool> is_removed(vertices_.size());
  for_each_index(numbers.size(), [&](std::size_t i) {
    const std::int32_t number = numbers[i];
    const auto found = std::ranges::lower_bound(numbers_, number);
    if (found == numbers_.end() || *found != number)
      throw_error(ErrorCode::invalid_value, "{}: there is no source {}", Argument("numbers"),
                  number);
    is_removed[found - numbers_.begin()] = true;
  });
  erase_flagged(is_removed);
}

void SourceTable::erase_flagged(const std::vector<bool>& is_removed) {
  const auto compact_list = [&](auto& list) {
    std::size_t kept_count = 0;
    for (std::size_t source = 0; source < is_removed.size(); ++source) {
      if (!is_removed[source]) list[kept_count++] = list[source];
    }
    list.resize(kept_count);
  };
  compact_list(vertices_);
  compact_list(numbers_);
  compact_list(starts_);
  compact_list(label_keys_);
}

void SourceTable::export_options(SearchOptions& options) {
  const auto export_list = [&]<class T>(T, Buffer& storage, const auto& values, auto convert) {
    T* out = storage.ensure_capacity<T>(vertices_.size() + 1);
    std::ranges::transform(values, out, convert);
    return view(out, {vertices_.size()});
  };
  options.start =
      has_integer_starts_
          ? export_list(std::int64_t{}, start_storage_, starts_, &Number::as<std::int64_t>)
          : export_list(double{}, start_storage_, starts_, &Number::as<double>);
  options.labels = {};
  if (!has_labels()) return;
  dispatch_dtype(*label_dtype_, [&]<class Label>(Label) {
    options.labels = export_list(Label{}, label_storage_, label_keys_, Labels::from_key<Label>);
  });
}

void SourceTable::restore_numbers(const View& numbers, std::int32_t next_number) {
  bool is_valid = numbers.shape == Shape{numbers_.size()} && numbers.dtype == DType::int32 &&
                  next_number >= 0 && next_number < INT32_MAX - 1;
  for (std::size_t i = 0; is_valid && i < numbers_.size(); ++i) {
    numbers_[i] = read_number(numbers, i).as<std::int32_t>();
    is_valid = numbers_[i] > (i > 0 ? numbers_[i - 1] : -1) && numbers_[i] < next_number;
  }
  if (!is_valid)
    throw_error(ErrorCode::invalid_value,
                "{} must be one int32 per source, ascending from 0 to below {}",
                Argument("numbers"), next_number);
  next_number_ = next_number;
}

void SourceTable::convert_ranks_to_numbers(SourceSet& source_set) const {
  if (has_labels() || source_set.size() == 0) return;
  if (source_set.ranks.empty()) {
    source_set.ranks = numbers_;
  } else {
    for (std::int32_t& rank : source_set.ranks) rank = numbers_[rank];
  }
  source_set.max_rank = source_set.ranks.back();
}

}  // namespace brushfire::detail
