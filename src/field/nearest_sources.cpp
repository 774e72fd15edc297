// Computes the nearest source of every vertex (the graph Voronoi diagram) from final distances.
// Invariant: the rank of a vertex is the lowest among the roots that reach it over tight edges, so
// it does not depend on the engine. The label engines determine the complexity.
#include <cstdint>

#include "base/array_reader.hpp"
#include "field/field_data.hpp"
#include "field/scans.hpp"
#include "field/tight_edges.hpp"
#include "planner/planner.hpp"

namespace brushfire::detail {

TightEdgeMask FieldData::find_tight_edges(ExecutionContext& context) {
  if (retains_scratch) reserve_engine_scratch(get_grid(), DType::int32, scratch_->engines);
  find_roots(source_set, distances, scratch_->roots);
  return mark_tight_edges({get_grid(), edges_reversed, distances, source_set.min_start,
                           compute_value_range(*space, source_set), lower_bounds.as<double>()},
                          *scratch_, context);
}

std::int32_t* FieldData::propagate_ranks(const TightEdgeMask& tight, ExecutionContext& context) {
  const std::size_t padding = compute_padding(get_grid());
  std::int32_t* output =
      ranks_.storage.ensure_capacity<std::int32_t>(space->get_vertex_count() + 2 * padding) +
      padding;
  const LabelProblem problem = {
      get_grid(), edges_reversed,  distances,          source_set.min_start.as<double>(),
      tight,      scratch_->roots, source_set.max_rank};
  nearest_log_ = execute_plan(plan_labels(problem, requested_method), problem, {output}, context);
  return output;
}

const std::int32_t* FieldData::get_ranks() {
  const TreeEntry* forest = space->is_graph() && !has_single_rank() ? get_forest() : nullptr;
  return get_or_compute<std::int32_t>(ranks_, 8, [&](Buffer& storage, std::size_t vertex_count) {
    if (forest != nullptr)
      return transform_vertices(forest, storage.ensure_capacity<std::int32_t>(vertex_count),
                                [](const TreeEntry& entry) { return entry.rank; });
    ProgressReporter reporter;
    ExecutionContext context = {thread_count, reporter, scratch_->engines};
    if (!has_single_rank()) return propagate_ranks(find_tight_edges(context), context);
    auto* output = storage.ensure_capacity<std::int32_t>(vertex_count);
    for_each_vertex_range([&](std::size_t begin, std::size_t end) {
      fill_single_rank(distances, source_set.max_rank, begin, end, output);
    });
    return output;
  });
}

const void* FieldData::get_nearest_labels() {
  const std::int32_t* ranks = get_ranks();
  if (!labels.dtype) return ranks;
  const DType dtype = *labels.dtype;
  return get_or_compute<void>(
      nearest_labels_, get_element_size(dtype), [&](Buffer& storage, std::size_t vertex_count) {
        dispatch_dtype(dtype, [&]<class Label>(Label) {
          if constexpr (std::is_integral_v<Label>) {
            auto* output = storage.ensure_capacity<Label>(vertex_count);
            if (labels.sparse_keys.empty()) {
              const auto first_label = static_cast<std::uint64_t>(labels.get_label<Label>(0));
              for_each_vertex_range([&](std::size_t begin, std::size_t end) {
                convert_ranks_to_dense_labels({ranks + begin, ranks + end}, first_label, dtype,
                                              output + begin);
              });
            } else {
              transform_vertices(ranks, output, [&](std::int32_t rank) {
                return rank == kNoRank ? Label{0} : labels.get_label<Label>(rank);
              });
            }
          }
        });
        return storage.as<void>();
      });
}

}  // namespace brushfire::detail
