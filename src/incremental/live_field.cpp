// The public methods of LiveField: argument conversion, and copy-on-write for snapshots.
#include <cmath>
#include <memory>
#include <utility>
#include <variant>
#include <vector>

#include "base/array_reader.hpp"
#include "base/error.hpp"
#include "brushfire/live.hpp"
#include "field/field_state.hpp"
#include "incremental/live_state.hpp"

namespace brushfire {
namespace {

using detail::FieldAccess;
using detail::GridEditor;
using detail::SourceTable;
using detail::SpaceAccess;
using detail::VertexIndex;

// Returns the value for layer `layer` of cell `cell`, in an edit of `cell_count` cells.
Number read_edit_value(const EditValues& values, std::size_t layer_count, std::size_t layer,
                       std::size_t cell_count, std::size_t cell) {
  const View* list = std::get_if<View>(&values);
  if (list == nullptr) return std::get<Number>(values);
  if (list->shape == Shape{cell_count}) return detail::read_number(*list, cell);
  if (list->shape != Shape{layer_count, cell_count})
    detail::throw_error(
        ErrorCode::wrong_shape,
        "{} has the shape {}; give one number, or one for each of the {} cells{}",
        Argument("values"), list->shape, cell_count,
        layer_count > 1 ? ", or the shape " + to_string(Shape{layer_count, cell_count}) : "");
  return detail::read_number(*list, layer * cell_count + cell);
}

}  // namespace

LiveField::LiveField(const Grid& grid, const Sources& sources, const SearchOptions& options) {
  SourceTable table;
  table.add_sources(SpaceAccess::get_data(grid), sources, options);
  state_ =
      std::make_unique<detail::LiveState>(SpaceAccess::get_data(grid).get_grid(), std::move(table),
                                          options, FieldAccess::get_or_create_data(*this));
}

LiveField::LiveField() = default;
LiveField::LiveField(LiveField&&) noexcept = default;
LiveField& LiveField::operator=(LiveField&&) noexcept = default;
LiveField::~LiveField() = default;

AnyField LiveField::snapshot() const {
  if (state_) state_->require_idle();
  AnyField copy;
  FieldAccess::get_pointer(copy) = FieldAccess::get_pointer(*this);
  return copy;
}

detail::FieldData& LiveField::prepare_edit() {
  if (state_) state_->require_idle();
  const detail::FieldData& current = FieldAccess::get_result(*this);
  std::shared_ptr<detail::FieldData>& data = FieldAccess::get_pointer(*this);
  if (data.use_count() > 1) {
    auto copy = std::make_shared<detail::FieldData>(current);
    state_->detach_grid(*copy);
    data = std::move(copy);
  }
  // Releasing a reference orders this edit after another thread's reads of a released snapshot.
  std::shared_ptr<detail::FieldData>{data}.reset();
  return *data;
}

void LiveField::set_cost(const Sources& cells, const EditValues& values) {
  const std::vector<VertexIndex> vertices =
      collect_vertices(*prepare_edit().space, cells.named("cells"));
  const auto apply_edit = [&](GridEditor& editor) {
    for (std::size_t layer = 0; layer < editor.get_layer_count(); ++layer) {
      for (std::size_t i = 0; i < vertices.size(); ++i)
        editor.set_cost(
            vertices[i], layer,
            read_edit_value(values, editor.get_layer_count(), layer, vertices.size(), i));
    }
  };
  state_->edit_cells(vertices, apply_edit, prepare_edit());
}

void LiveField::set_passable(const Sources& cells, const EditValues& values) {
  const std::vector<VertexIndex> vertices =
      collect_vertices(*prepare_edit().space, cells.named("cells"));
  const auto apply_edit = [&](GridEditor& editor) {
    for (std::size_t i = 0; i < vertices.size(); ++i) {
      const auto value = read_edit_value(values, 1, 0, vertices.size(), i).as<double>();
      if (std::isnan(value))
        detail::throw_error(ErrorCode::invalid_value, "{}: NaN is neither passable nor a wall",
                            Argument("values"));
      editor.set_passable(vertices[i], value != 0);
    }
  };
  state_->edit_cells(vertices, apply_edit, prepare_edit());
}

std::int32_t LiveField::add_sources(const Sources& cells, const EditValues& start,
                                    const View& labels) {
  detail::FieldData& field = prepare_edit();
  std::int32_t first_number = 0;
  const auto apply_edit = [&](SourceTable& table) {
    first_number = table.get_next_number();
    table.add_sources(*field.space, cells,
                      {.labels = labels, .start = start, .on_wall = state_->get_on_wall()});
  };
  state_->edit_sources(apply_edit, field);
  return first_number;
}

void LiveField::remove_sources(const Sources& cells) {
  detail::FieldData& field = prepare_edit();
  state_->edit_sources(
      [&](SourceTable& table) {
        table.remove_by_vertex(*field.space, collect_vertices(*field.space, cells.named("cells")));
      },
      field);
}

void LiveField::remove_sources_by_number(std::span<const std::int32_t> numbers) {
  detail::FieldData& field = prepare_edit();
  state_->edit_sources([&](SourceTable& table) { table.remove_by_number(numbers); }, field);
}

void LiveField::set_sources(const Sources& cells, const EditValues& start, const View& labels) {
  detail::FieldData& field = prepare_edit();
  const auto apply_edit = [&](SourceTable& table) {
    table = {};
    table.add_sources(*field.space, cells,
                      {.labels = labels, .start = start, .on_wall = state_->get_on_wall()});
  };
  state_->edit_sources(apply_edit, field);
}

LiveFieldState export_state(const LiveField& field) {
  FieldAccess::get_result(field);
  return field.state_->export_inputs();
}

LiveField restore_live_field(const LiveFieldState& state) {
  const Grid grid(state.grid.options);
  const detail::GridData& grid_data = SpaceAccess::get_data(grid).get_grid();
  const std::vector<VertexIndex> indices = detail::read_source_indices(state.sources);
  SourceTable table;
  table.add_sources(grid_data, Sources::flat(indices),
                    {.labels = state.sources.has_labels ? state.sources.ids.view : View{},
                     .start = state.sources.starts.view,
                     .on_wall = OnWall::skip});
  table.restore_numbers(state.numbers.view, state.next_number);
  LiveField field;
  field.state_ = std::make_unique<detail::LiveState>(grid_data, std::move(table), state.options,
                                                     FieldAccess::get_or_create_data(field));
  return field;
}

}  // namespace brushfire
