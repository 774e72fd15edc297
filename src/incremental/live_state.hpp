// The editable inputs of a live field, and the choice between repairing and recomputing it.
#pragma once

#include <functional>
#include <span>
#include <vector>

#include "brushfire/state.hpp"
#include "field/field_data.hpp"
#include "grid/grid_editor.hpp"
#include "incremental/source_table.hpp"

namespace brushfire::detail {

/// If an edit throws, the inputs and the field are restored.
class LiveState {
 public:
  /// Copies the grid and `options.before`, and fills `field`.
  LiveState(const GridData& grid, SourceTable sources, const SearchOptions& options,
            FieldData& field);

  /// Calls apply_edit(editor), which must change only the cells `vertices`, and updates `field`.
  void edit_cells(std::span<const VertexIndex> vertices,
                  const std::function<void(GridEditor&)>& apply_edit, FieldData& field);
  /// Calls apply_edit(source_table), and updates `field`.
  void edit_sources(const std::function<void(SourceTable&)>& apply_edit, FieldData& field);
  /// Gives `field`, a copy of a shared field, its own copy of the grid.
  void detach_grid(FieldData& field);

  const GridData& get_grid() const { return *editor_.get_grid(); }
  OnWall get_on_wall() const { return on_wall_; }
  /// Throws StateError during an edit, which only a callback can observe.
  void require_idle() const;

  LiveFieldState export_inputs() const;

 private:
  void run_or_roll_back(const std::function<void()>& update, const std::function<void()>& undo,
                        FieldData& field);
  bool has_too_many_dirty_vertices() const {
    return dirty_vertices_.size() > get_grid().get_vertex_count() / 32 + 64;
  }
  void mark_dirty_around(VertexIndex vertex);
  void recompute_field(FieldData& field, const Progress& progress);
  void repair_or_recompute(bool have_sources_changed, FieldData& field);

  GridEditor editor_;
  SourceTable source_table_;
  OnWall on_wall_;
  SearchOptions options_;
  Buffer before_;
  SearchScratch scratch_ = {.is_persistent = true};
  std::vector<VertexIndex> dirty_vertices_;
  std::vector<VertexIndex> changed_vertices_;
  double search_ns_ = 0;  ///< The modelled time of the last full search.
  bool is_editing_ = false;
};

}  // namespace brushfire::detail
