"""Exports and restores the objects that `pickle` and `copy` support.

Stored pickles refer to this module and its `restore_*` functions by name: never rename them, and
keep every earlier `VERSION` loadable. A state contains only built-in types, so it does not depend
on the version of NumPy.
"""

import contextlib
from collections.abc import Iterator
from typing import Any, TypeAlias

import numpy as np

from . import _core
from ._coordinates import CoordinateInfo
from ._errors import make_error
from ._field import Departure, Field, Path, _FieldBase
from ._graph import Graph
from ._grid import Grid, Marks
from ._grid_options import make_grid_options
from ._live import LiveField
from ._search import make_search_options
from ._space import Space, check_space

VERSION = 1

State: TypeAlias = dict[str, Any]
Reduction: TypeAlias = tuple[Any, tuple[Any, ...]]

_ARRAY_KEY = "__array__"


def _encode_value(value: Any) -> Any:
    """Replaces each NumPy array or scalar in `value` with a dict of built-in types."""
    if isinstance(value, np.ndarray | np.generic):
        return {
            _ARRAY_KEY: value.ravel().tolist() if value.dtype.hasobject else value.tobytes(),
            "dtype": value.dtype.str,
            "shape": value.shape if isinstance(value, np.ndarray) else None,
        }
    if isinstance(value, dict):
        return {key: _encode_value(element) for key, element in value.items()}
    return type(value)(map(_encode_value, value)) if type(value) in (list, tuple) else value


def _decode_value(value: Any) -> Any:
    """Inverts `_encode_value`. A numeric array is a read-only view of its bytes."""
    if isinstance(value, dict) and _ARRAY_KEY in value:
        data, dtype = value[_ARRAY_KEY], np.dtype(value["dtype"])
        array = np.fromiter(data, dtype) if dtype.hasobject else np.frombuffer(data, dtype)
        array = np.require(array, dtype.newbyteorder("="), ["ALIGNED"])
        return array[0] if value["shape"] is None else array.reshape(value["shape"])
    if isinstance(value, dict):
        return {key: _decode_value(element) for key, element in value.items()}
    return type(value)(map(_decode_value, value)) if type(value) in (list, tuple) else value


def _encode_state(state: State) -> State:
    return {"version": VERSION, **_encode_value(state)}


@contextlib.contextmanager
def _decode_state(type_name: str, state: Any) -> Iterator[State]:
    """Yields the decoded `state`, and reports any inconsistency in it as a ValueError."""
    version = state.get("version") if isinstance(state, dict) else None
    if isinstance(version, int) and version > VERSION:
        message = (
            f"the state of this {type_name} has version {version}, and brushfire "
            f"{_core.__version__} reads versions up to {VERSION}; upgrade brushfire"
        )
        raise make_error(ValueError, "invalid_value", "state", message)
    try:
        if version != VERSION:
            raise ValueError(f"its version is {version!r}")
        yield _decode_value(state)
    except (AttributeError, LookupError, OverflowError, TypeError, ValueError) as error:
        message = f"the state of this {type_name} is malformed: {type(error).__name__}: {error}"
        raise make_error(ValueError, "invalid_value", "state", message) from error


def _export_grid_attributes(grid: Grid) -> State:
    """Returns the attributes of `grid` that the extension module does not store."""
    return {
        "marks": grid._marks and tuple(grid._marks),
        "coordinates": grid._coordinate_info and grid._coordinate_info.export_state(),
        "input_paths": grid._input_paths,
        **({"has_move_lengths": True} if getattr(grid, "_has_move_lengths", False) else {}),
    }


def _make_grid(core_grid: _core.Grid, attributes: State) -> Grid:
    marks, coordinates = attributes["marks"], attributes["coordinates"]
    grid = Grid.__new__(Grid)
    grid._init_from_core(
        core_grid,
        marks and Marks(*map(np.array, marks)),
        coordinates and CoordinateInfo.from_state(coordinates),
        attributes.get("has_move_lengths", False),
    )
    grid._input_paths = tuple(attributes["input_paths"])
    return grid


def _make_grid_options(state: State) -> _core.GridOptions:
    cost, cost_mask, widths = state["cost"], state["cost_mask"], state["column_widths"]
    options = make_grid_options(
        state["passable"],
        cost if cost_mask is None else np.ma.array(cost, mask=cost_mask != 0),
        regions=state["regions"],
        moves=state["moves"],
        step=state["step"],
        spacing=(state["row_heights"], widths) if widths else state["cell_size"] or None,
        corners=state["corners"],
        wrap=state["wrap"],
        links=state["links"],
        georeference=state["georeference"],
    )
    _core.set_metadata(options, state["metadata"])
    return options


def reduce_grid(grid: Grid) -> Reduction:
    state = {"grid": _core.export_grid(grid._core), **_export_grid_attributes(grid)}
    return restore_grid, (_encode_state(state),)


def restore_grid(encoded_state: State) -> Grid:
    with _decode_state("Grid", encoded_state) as state:
        return _make_grid(_core.Grid(_make_grid_options(state["grid"])), state)


def reduce_graph(graph: Graph) -> Reduction:
    ids = graph._core.copy_ids() if graph._core.has_own_ids else None
    return restore_graph, (_encode_state({**_core.export_graph(graph._core), "ids": ids}),)


def restore_graph(encoded_state: State) -> Graph:
    with _decode_state("Graph", encoded_state) as state:
        ids, offsets = state["ids"], state["offsets"]
        if ids is not None and len(ids) != len(offsets) - 1:
            raise ValueError(f"there are {len(ids)} ids for {len(offsets) - 1} nodes")
        if isinstance(ids, list):
            ids = [name.encode("utf-8", "surrogateescape") for name in ids]
        elif ids is not None and (
            ids.dtype != np.int64 or ids.ndim != 1 or (ids[1:] <= ids[:-1]).any()
        ):
            raise ValueError("ids must be names or ascending int64 numbers")
        graph = Graph.__new__(Graph)
        graph._init_from_core(
            _core.restore_graph(
                offsets, state["heads"], state["weights"], state["directed"], ids, state["metadata"]
            )
        )
        return graph


def reduce_field(field: _FieldBase) -> Reduction:
    """The space is a separate argument, so that the fields in one pickle share it."""
    space = field._space
    if field._is_snapshot:
        assert isinstance(space, Grid)
        space = _make_grid(_core.get_field_grid(field._field), _export_grid_attributes(space))
    restore = restore_departure if isinstance(field, Departure) else restore_field
    return restore, (space, _encode_state(_core.export_field(field._field)))


def _restore_core_field(space: Space, state: State, is_departure: bool) -> _core.Field:
    if (state["lower_bounds"] is not None) != is_departure:
        raise ValueError("lower_bounds is required for a Departure, and invalid for a Field")
    names = ("sources", "distances", "lower_bounds", "dtype", "reverse", "method")
    return _core.restore_field(check_space(space)._core, *(state[name] for name in names))


def restore_field(space: Space, encoded_state: State) -> Field:
    with _decode_state("Field", encoded_state) as state:
        return Field(space, _restore_core_field(space, state, is_departure=False))


def restore_departure(space: Space, encoded_state: State) -> Departure:
    with _decode_state("Departure", encoded_state) as state:
        return Departure(space, _restore_core_field(space, state, is_departure=True))


def reduce_live_field(field: LiveField) -> Reduction:
    assert isinstance(field._space, Grid)
    # The exported arrays are views that the next edit invalidates.
    with field._lock:
        field._check_not_editing()
        state = {**_core.export_live_field(field._live), **_export_grid_attributes(field._space)}
        return restore_live_field, (_encode_state(state),)


def restore_live_field(encoded_state: State) -> LiveField:
    with _decode_state("LiveField", encoded_state) as state:
        grid_options = _make_grid_options(state["grid"])
        grid = _make_grid(_core.Grid(grid_options), state)
        core_field = _core.restore_live_field(
            grid_options,
            state["sources"],
            state["numbers"],
            state["next_number"],
            make_search_options(grid, **state["options"]),
        )
        field = LiveField.__new__(LiveField)
        field._init_from_core(grid, core_field, None)
        return field


def reduce_path(path: Path) -> Reduction:
    return restore_path, (path._space, _encode_state({"cells": path.cells, "cost": path.cost}))


def restore_path(space: Space | None, encoded_state: State) -> Path:
    with _decode_state("Path", encoded_state) as state:
        return Path(np.array(state["cells"]), state["cost"], space and check_space(space))
