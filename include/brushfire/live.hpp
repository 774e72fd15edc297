// A field that is updated incrementally when its grid or its sources change.
#pragma once

#include "brushfire/search.hpp"

namespace brushfire {

namespace detail {
class LiveState;
}

struct LiveFieldState;

/// One value for all cells of an edit, or one per cell.
using EditValues = std::variant<Number, View>;

/// After any edits, it equals the result of a new search. An edit recomputes the affected cells, or
/// the entire field if that is less work. An edit that throws, for an invalid argument or any error
/// of `search`, changes nothing. The field owns a copy of the grid. Its arrays are valid until the
/// next edit, and no thread may read it during an edit.
class LiveField : public AnyField {
 public:
  /// Copies `grid` and runs one search. Throws the errors of `search`.
  LiveField(const Grid& grid, const Sources& sources, const SearchOptions& options = {});
  LiveField(LiveField&&) noexcept;
  LiveField& operator=(LiveField&&) noexcept;
  ~LiveField();

  /// Sets the cost of `cells`. NaN and infinity are walls. A fractional value converts integer
  /// distances to floating point. Under Step::move, `values` may be shaped (moves, cells).
  void set_cost(const Sources& cells, const EditValues& values);
  /// Opens `cells` where `values` is non-zero, and makes them walls where it is zero. A source on a
  /// wall is inactive until the wall opens.
  void set_passable(const Sources& cells, const EditValues& values);

  /// Adds sources with consecutive numbers, and returns the first number. The number of a source,
  /// which `nearest` reports, does not change when other sources are added or removed.
  std::int32_t add_sources(const Sources& cells, const EditValues& start = {},
                           const View& labels = {});
  /// Removes every source in `cells`.
  void remove_sources(const Sources& cells);
  /// Removes the sources with the given `numbers`.
  void remove_sources_by_number(std::span<const std::int32_t> numbers);
  /// Replaces all sources, and numbers the new ones from 0.
  void set_sources(const Sources& cells, const EditValues& start = {}, const View& labels = {});

  /// Returns the current field, which later edits do not modify. O(1). While the snapshot exists,
  /// the next edit copies the field.
  AnyField snapshot() const;

 private:
  friend LiveFieldState export_state(const LiveField& field);
  friend LiveField restore_live_field(const LiveFieldState& state);

  LiveField();
  /// Returns the result, copied first if a snapshot shares it.
  detail::FieldData& prepare_edit();

  std::unique_ptr<detail::LiveState> state_;
};

}  // namespace brushfire
