#include "incremental/live_state.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <memory>
#include <utility>

#include "base/array_reader.hpp"
#include "base/error.hpp"
#include "engine/cost_model.hpp"
#include "field/distance_types.hpp"
#include "field/field_state.hpp"
#include "field/search.hpp"
#include "grid/grid_state.hpp"
#include "incremental/repair.hpp"
#include "planner/planner.hpp"

namespace brushfire::detail {
namespace {

class ScopedFlag {
 public:
  explicit ScopedFlag(bool& flag) : flag_(flag) { flag_ = true; }
  ScopedFlag(const ScopedFlag&) = delete;
  ScopedFlag& operator=(const ScopedFlag&) = delete;
  ~ScopedFlag() { flag_ = false; }

 private:
  bool& flag_;
};

std::size_t compute_repair_budget(const GridData& grid, double search_ns) {
  constexpr std::size_t kMinWorkCount = 128;
  const double vertex_ns =
      cost_model::kRepairNs +
      cost_model::kRepairEdgeNs * static_cast<double>(grid.stencil.moves.size());
  return std::max(kMinWorkCount, static_cast<std::size_t>(cost_model::kRepairBudgetFraction *
                                                          search_ns / vertex_ns));
}

Array copy_list(const View& list) {
  const auto storage = std::make_shared<Buffer>();
  Buffer staging;
  storage->ensure_capacity<std::byte>(1);
  copy_array(list, staging, *storage);
  return {storage, view(storage->as<void>(), list.dtype, list.shape)};
}

}  // namespace

LiveState::LiveState(const GridData& grid, SourceTable sources, const SearchOptions& options,
                     FieldData& field)
    : editor_(grid),
      source_table_(std::move(sources)),
      on_wall_(options.on_wall),
      options_(options) {
  options_.on_wall = OnWall::skip;
  if (options.before) {
    copy_array(options.before, scratch_.staging, before_);
    options_.before = view(before_.as<void>(), options.before.dtype, options.before.shape);
  }
  recompute_field(field, options_.progress);
}

void LiveState::require_idle() const {
  if (is_editing_)
    throw_error(ErrorCode::invalid_state,
                "a callback re-entered a LiveField during one of its edits");
}

void LiveState::detach_grid(FieldData& field) {
  editor_.detach();
  field.space = editor_.get_grid();
}

void LiveState::edit_cells(std::span<const VertexIndex> vertices,
                           const std::function<void(GridEditor&)>& apply_edit, FieldData& field) {
  const ScopedFlag editing(is_editing_);
  try {
    apply_edit(editor_);
    editor_.apply_changes();
  } catch (...) {
    editor_.revert_changes();
    throw;
  }
  const auto update = [&] {
    dirty_vertices_.clear();
    bool have_sources_changed = false;
    const std::span<const VertexIndex> all_sources = source_table_.get_vertices();
    const bool has_sources_on_walls = field.source_set.size() < all_sources.size();
    for (const VertexIndex vertex : vertices) {
      mark_dirty_around(vertex);
      if (has_too_many_dirty_vertices()) return recompute_field(field, options_.progress);
      have_sources_changed = have_sources_changed || !field.get_sources_at(vertex).empty() ||
                             (has_sources_on_walls && std::ranges::contains(all_sources, vertex));
    }
    repair_or_recompute(have_sources_changed, field);
  };
  run_or_roll_back(std::cref(update), [&] { editor_.revert_changes(); }, field);
}

void LiveState::edit_sources(const std::function<void(SourceTable&)>& apply_edit,
                             FieldData& field) {
  const ScopedFlag editing(is_editing_);
  SourceTable swapped_table = source_table_;
  apply_edit(swapped_table);
  dirty_vertices_.assign_range(swapped_table.get_vertices());
  dirty_vertices_.append_range(source_table_.get_vertices());
  std::swap(source_table_, swapped_table);
  run_or_roll_back([&] { repair_or_recompute(true, field); },
                   [&] { std::swap(source_table_, swapped_table); }, field);
}

void LiveState::run_or_roll_back(const std::function<void()>& update,
                                 const std::function<void()>& undo, FieldData& field) {
  try {
    update();
    editor_.commit_changes();
  } catch (...) {
    const CancellationScope uninterruptible;
    undo();
    recompute_field(field, {});
    throw;
  }
}

// Marks the heads of the edges that enter or leave `vertex`, or whose corner check reads it.
void LiveState::mark_dirty_around(VertexIndex vertex) {
  const GridData& grid = get_grid();
  const Point point = grid.extent.to_point(vertex);
  const auto mark_dirty = [&](const Point& offset) {
    const Point neighbor = grid.extra_edges.wrap_point(point + offset);
    if (grid.extent.contains(neighbor))
      dirty_vertices_.push_back(static_cast<VertexIndex>(grid.extent.to_index(neighbor)));
  };
  mark_dirty({});
  if (grid.stencil.has_corner_checks) for_each_offset(1, grid.shape.ndim(), mark_dirty);
  for (const StencilMove& move : grid.stencil.moves) {
    if (!grid.stencil.has_corner_checks || get_chebyshev_length(move.offset) > 1)
      mark_dirty(options_.reverse ? -move.offset : move.offset);
  }
  for (const ExtraEdges::Link& link : grid.extra_edges.get_links_at(vertex, options_.reverse))
    dirty_vertices_.push_back(link.neighbor);
}

void LiveState::recompute_field(FieldData& field, const Progress& progress) {
  source_table_.export_options(options_);
  SearchOptions options = options_;
  options.progress = progress;
  compute_field(editor_.get_grid(), Sources::flat(source_table_.get_vertices()), options,
                options.dtype, field, scratch_);
  source_table_.convert_ranks_to_numbers(field.source_set);
  search_ns_ = field.log.modelled_ns +
               cost_model::kOutputNs * static_cast<double>(get_grid().get_vertex_count());
}

void LiveState::repair_or_recompute(bool have_sources_changed, FieldData& field) {
  const GridData& grid = get_grid();
  check_method(grid, options_.method);
  if (have_sources_changed) {
    source_table_.export_options(options_);
    collect_sources(grid, Sources::flat(source_table_.get_vertices()), options_, scratch_.staging,
                    field.source_set, field.labels);
    source_table_.convert_ranks_to_numbers(field.source_set);
  }
  // Adding or removing a label may change the rank of every other label.
  field.invalidate_lazy_arrays(!have_sources_changed || !source_table_.has_labels(),
                               !have_sources_changed);
  field.set_direction(grid, options_.reverse);
  const DType dtype = choose_distance_type(grid, field.source_set,
                                           source_table_.has_integer_starts(), options_.dtype);
  const std::optional<Number> limit = convert_limit(dtype, options_.limit, field.source_set);
  const ValueRange range = compute_value_range(grid, field.source_set);
  if (dtype != field.distances.dtype || !limit || !range.cannot_overflow() ||
      has_too_many_dirty_vertices())
    return recompute_field(field, options_.progress);

  const DistanceProblem problem = {
      grid,
      field.source_set,
      field.edges_reversed,
      dtype,
      *limit,
      range,
      {.upper_bounds = options_.before ? scratch_.upper_bounds.as<void>() : nullptr}};
  const RepairResult result = [&] {
    const ScopedFlag is_under_repair(field.is_under_repair);
    return repair_field({problem, dirty_vertices_, field.get_known_ranks() != nullptr,
                         compute_repair_budget(grid, search_ns_)},
                        field, changed_vertices_);
  }();
  RunLog log = {.method = field.log.method};
  log.append_run({"repair", result.has_distances ? RunStatus::finished : RunStatus::over_budget,
                  result.work_count});
  if (!result.has_distances) {
    recompute_field(field, options_.progress);
    for (const EngineRun& run : field.log.get_runs()) log.append_run(run);
    log.method = field.log.method;
    field.log = log;
    return;
  }
  field.log = log;
  field.invalidate_lazy_arrays(result.has_ranks, true);
  if (!field.is_converted()) return;
  for (const VertexIndex vertex : changed_vertices_)
    convert_distances(
        field.distances, grid, {&vertex, 1}, field.output_dtype,
        field.converted.as<std::byte>() + vertex * get_element_size(field.output_dtype));
}

LiveFieldState LiveState::export_inputs() const {
  require_idle();
  LiveFieldState state = {editor_.export_arrays(),
                          {},
                          {nullptr, view(source_table_.get_numbers())},
                          source_table_.get_next_number(),
                          options_};
  export_geometry(get_grid(), state.grid.options);
  // The editor holds float32 costs as doubles, and rounds later edits by the input type.
  View& cost = state.grid.options.cost;
  if (get_grid().cost_dtype == DType::float32) {
    const std::span costs(static_cast<const double*>(cost.data), get_element_count(cost.shape));
    if (std::ranges::none_of(costs, [](double value) {
          return std::isfinite(value) && std::abs(value) > std::numeric_limits<float>::max();
        })) {
      const Array narrowed = make_list(std::vector<float>(costs.begin(), costs.end()));
      cost = view(narrowed.view.data, DType::float32, cost.shape);
      state.grid.owners.push_back(narrowed.owner);
    }
  }
  SourceTable sources = source_table_;
  SearchOptions source_options;
  sources.export_options(source_options);
  state.sources.indices.view = view(source_table_.get_vertices());
  state.sources.starts = copy_list(std::get<View>(source_options.start));
  state.sources.ids = sources.has_labels() ? copy_list(source_options.labels) : state.numbers;
  state.sources.has_labels = sources.has_labels();
  state.options.labels = {};
  state.options.start = {};
  state.options.progress = {};
  state.options.on_wall = on_wall_;
  return state;
}

}  // namespace brushfire::detail
