// The sources of a live field, including those on walls. Each has a number that edits do not
// change.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "field/sources.hpp"

namespace brushfire::detail {

class SourceTable {
 public:
  /// Reads `labels`, `start` and `on_wall` from `options`.
  void add_sources(const SpaceData& space, const Sources& cells, const SearchOptions& options);
  void remove_by_vertex(const SpaceData& space, std::span<const VertexIndex> vertices);
  void remove_by_number(std::span<const std::int32_t> numbers);

  std::int32_t get_next_number() const { return next_number_; }
  std::span<const VertexIndex> get_vertices() const { return vertices_; }
  bool has_labels() const { return label_dtype_.has_value(); }
  bool has_integer_starts() const { return has_integer_starts_; }

  /// Sets `options.start` and `options.labels` to views that are valid until the next call.
  void export_options(SearchOptions& options);
  std::span<const std::int32_t> get_numbers() const { return numbers_; }
  /// Replaces the numbers of all sources. Throws unless they ascend from 0 to below `next_number`.
  void restore_numbers(const View& numbers, std::int32_t next_number);
  /// Replaces each rank, an index into get_vertices(), by the source number, unless there are
  /// labels.
  void convert_ranks_to_numbers(SourceSet& source_set) const;

 private:
  void erase_flagged(const std::vector<bool>& is_removed);

  std::vector<VertexIndex> vertices_;
  std::vector<std::int32_t> numbers_;
  std::vector<Number> starts_;
  std::vector<std::int64_t> label_keys_;
  std::optional<DType> label_dtype_;
  bool has_integer_starts_ = true;
  std::int32_t next_number_ = 0;
  Buffer start_storage_;
  Buffer label_storage_;
};

}  // namespace brushfire::detail
