"""A field that is updated incrementally after each edit."""

import operator
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from . import _core
from ._errors import make_error
from ._field import Field
from ._grid import Grid
from ._locks import make_fork_safe_lock
from ._search import as_labels, as_start, make_search_options
from ._space import Result
from ._values import Array, Cell, Locations, Number, as_array, as_number, check_keywords, get_mask


class LiveField(Field):
    """A field that equals a new search after every edit. `options` are those of `search`.

    It edits a private copy of `grid`. Arrays that were read earlier do not change: while one is
    alive, the next edit copies the field. An edit that raises an exception changes nothing.
    Threads may share it, but a callback that uses it during an edit gets a `RuntimeError`.
    """

    __slots__ = ("_is_editing", "_live", "_lock", "_progress")

    def __init__(self, grid: Grid, sources: Locations | None = None, **options: Any) -> None:
        if not isinstance(grid, Grid):
            message = f"grid must be a Grid, not {type(grid).__name__}"
            raise make_error(TypeError, "wrong_type", "grid", message)
        check_keywords("LiveField", options, make_search_options)
        core_field = _core.LiveField(
            grid._core,
            grid._to_core_locations("sources", sources),
            make_search_options(grid, **options),
        )
        self._init_from_core(grid, core_field, options.get("progress"))

    def _init_from_core(self, grid: Grid, core_field: _core.LiveField, progress: object) -> None:
        self._space = grid
        self._lock = make_fork_safe_lock()
        self._is_editing = False
        self._progress = progress  # The extension module borrows this reference.
        self._live = core_field

    @property
    def _field(self) -> _core.Field:  # type: ignore[override]
        with self._lock:
            self._check_not_editing()
            return self._live.snapshot()

    @property
    def _values(self) -> Array:  # type: ignore[override]
        return self._field.get_distance()

    def snapshot(self) -> Field:
        """Returns the current state as a `Field` that later edits do not change."""
        return Field(self._space, self._field, is_snapshot=True)

    def set_cost(self, cells: Locations, values: ArrayLike) -> None:
        """Sets `cells` to one cost, or to one cost per cell. NaN, infinite or masked is a wall."""
        if getattr(self._space, "_has_move_lengths", False):
            message = (
                "set_cost is not supported, because the costs of this grid include a map scale "
                "that varies within a row; warp the map, or build the grid with spacing="
            )
            raise make_error(ValueError, "incompatible_arguments", "values", message)
        self._apply_edit(
            self._live.set_cost, self._as_cells(cells), _as_edit_values(values, np.nan)
        )

    def set_passable(self, cells: Locations, values: ArrayLike) -> None:
        """Sets `cells` to one bool, or to one per cell. A source on a wall is inactive."""
        self._apply_edit(self._live.set_passable, self._as_cells(cells), _as_edit_values(values, 0))

    def add_sources(
        self, sources: Locations, *, labels: ArrayLike | None = None, start: ArrayLike | None = None
    ) -> int:
        """Returns the number of the first new source. Other edits never renumber a source."""
        arguments = self._as_source_arguments(sources, labels, start)
        return self._apply_edit(self._live.add_sources, *arguments)

    def remove_sources(
        self, cells: Locations | None = None, *, numbers: ArrayLike | None = None
    ) -> None:
        """Removes all sources in `cells`, or the sources whose numbers are in `numbers`."""
        if (cells is None) == (numbers is None):
            message = "pass exactly one of cells and numbers"
            raise make_error(TypeError, "incompatible_arguments", "cells", message)
        if numbers is None:
            self._apply_edit(self._live.remove_sources, self._as_cells(cells))
        else:
            source_numbers = [operator.index(number) for number in np.ravel(numbers)]
            self._apply_edit(self._live.remove_sources_by_number, source_numbers)

    def set_sources(
        self,
        sources: Locations | None = None,
        *,
        labels: ArrayLike | None = None,
        start: ArrayLike | None = None,
    ) -> None:
        """Replaces all sources, and numbers the new ones from 0."""
        self._apply_edit(self._live.set_sources, *self._as_source_arguments(sources, labels, start))

    def __reduce__(self) -> tuple[Any, ...]:
        from ._pickle import reduce_live_field  # That module imports this one.

        return reduce_live_field(self)

    def _apply_edit(self, edit: Callable[..., Result], *arguments: Any) -> Result:
        with self._lock:
            self._check_not_editing()
            try:
                self._is_editing = True
                return edit(*arguments)
            finally:
                self._is_editing = False

    def _check_not_editing(self) -> None:
        """Requires `_lock`, so an edit in progress can only be on the calling thread."""
        if self._is_editing:
            message = "a LiveField cannot be read or edited from a callback during its own edit"
            raise make_error(RuntimeError, "invalid_state", None, message)

    def _as_source_arguments(
        self, sources: Locations | None, labels: ArrayLike | None, start: ArrayLike | None
    ) -> tuple[Cell | Array | None, Number | Array, Array | None]:
        space = self._space
        locations = space._to_core_locations("sources", sources)
        return locations, as_start(space, start), as_labels(space, labels)

    def _as_cells(self, cells: Locations | None) -> Cell | Array:
        locations = self._space._to_core_locations("cells", cells)
        if locations is None:
            message = "cells must be a cell, a sequence of cells or a bool mask, not None"
            raise make_error(TypeError, "wrong_type", "cells", message)
        return locations


def _as_edit_values(values: Any, masked_value: Number) -> Number | Array:
    if type(values) in (bool, int, float):
        return as_number("values", values)
    mask = get_mask(values)
    if np.ndim(values) == 0:
        return masked_value if mask else as_number("values", values)
    array = as_array("values", values)
    return array if mask is None else np.where(mask, masked_value, array)
