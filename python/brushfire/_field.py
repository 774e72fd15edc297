"""The results of searches: fields, departures and paths."""

import functools
import os
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Literal, TypeAlias

import numpy as np
from numpy.typing import NDArray

from . import _core, _plot
from ._errors import make_error
from ._space import Space, check_space
from ._statistics import EngineRun, SearchStatistics
from ._values import (
    Array,
    Cell,
    Location,
    Node,
    Number,
    as_array,
    as_filled,
    as_string,
    get_mask,
)

if TYPE_CHECKING:
    from matplotlib.axes import Axes

Layer: TypeAlias = Literal["distance", "nearest", "direction"]


@dataclass(frozen=True, eq=False)
class Path:
    """A path in a grid or a graph.

    Attributes:
        cells: One cell per row, or an array of nodes, in the direction of travel, with both ends.
        cost: The distance of the queried cell or node, including the `start` of its source. For a
            departure, the travel time.
    """

    cells: Array
    cost: Number
    _space: Space | None = field(default=None, repr=False)

    @property
    def xy(self) -> Array | None:
        """The centres of the cells in map coordinates; None if the space has none."""
        return self._space._compute_xy(self._get_core_cells()) if self._space else None

    def save(self, path: str | os.PathLike[str]) -> None:
        """Writes the path as .txt, .csv, .npy or .geojson."""
        space = check_space(self._space)
        _core.save_path(
            space._core, self._get_core_cells(), self.cost, space._check_output_path(path)
        )

    def _get_core_cells(self) -> Array:
        return np.asarray(
            self._space._to_core_cells(self.cells) if self._space else self.cells, np.int64
        )

    def __reduce__(self) -> tuple[Any, ...]:
        from ._pickle import reduce_path  # That module imports this one.

        return reduce_path(self)

    def __len__(self) -> int:
        return len(self.cells)


def as_path(space: Space, result: tuple[Array, Number] | None) -> Path | None:
    return None if result is None else Path(space._to_user_locations(result[0]), result[1], space)


class _FieldBase:
    """The base of `Field` and `Departure`. Its arrays are read-only, and computed on first use."""

    __slots__ = ("__weakref__", "_field", "_is_snapshot", "_space", "_values")
    _LABEL = "distance"

    def __init__(self, space: Space, field: _core.Field, is_snapshot: bool = False) -> None:
        self._space = space
        # The cells of a snapshot may differ from those of `space`, which precedes the edits.
        self._is_snapshot = is_snapshot
        self._field = field
        self._values = field.get_distance()

    def _attach_coordinates(self, array: Array, name: str, nodata: Number | None = None) -> Array:
        """Returns a DataArray if the grid was constructed from one, and otherwise `array`."""
        result: Array = self._space._attach_coordinates(array, name, nodata)
        return result

    def _get_run_source(self) -> _core.Field | _core.CudaField:
        """Returns the object that has the method and the statistics."""
        return self._field

    @property
    def reached(self) -> NDArray[np.bool_]:
        return self._attach_coordinates(self._field.get_reached(), "reached")

    @property
    def nearest(self) -> Array:
        """The nearest source's index, or -1 if unreached. With labels, its label, or 0."""
        field = self._field
        return self._attach_coordinates(field.get_nearest(), "nearest", field.find_unreached_id())

    @property
    def parent(self) -> NDArray[np.int64]:
        """The flat index of each cell's parent in the shortest-path forest, or -1 for none."""
        return self._attach_coordinates(self._field.get_parent(), "parent", -1)

    @property
    def flow(self) -> Array:
        """The offset to each cell's parent, with shape `(*shape, ndim)`; zeros if it has none."""
        return self._attach_coordinates(self._field.get_flow(), "flow")

    @property
    def method(self) -> str:
        """The method that finished the search."""
        return self._get_run_source().method

    @property
    def statistics(self) -> SearchStatistics:
        """The engines that ran, and their work counters."""
        return SearchStatistics(
            *(tuple(map(EngineRun._make, runs)) for runs in self._get_run_source().get_statistics())
        )

    def next(self, place: Location) -> Cell | Node | None:
        """Returns the parent of `place`, or None if it is a source or is unreached."""
        result = self._field.find_next(self._space._to_core_cell(place))
        return None if result is None else self._space._to_user_location(result)

    def path(self, place: Location) -> Path | None:
        """Returns the path between `place` and its nearest source, or None if it is unreached."""
        return as_path(self._space, self._field.find_path(self._space._to_core_cell(place)))

    def save(
        self,
        path: str | os.PathLike[str],
        layer: Layer = "distance",
        *,
        route: Path | None = None,
        names: Sequence[str] = (),
    ) -> None:
        """Writes one layer atomically as .txt, .csv, .npy, .png or .tif.

        Args:
            route: A path to draw on a .png.
            names: `names[k - 1]` is the name of label `k` in the layer `"nearest"`, in a .csv,
                .png or .tif.
        """
        output_path = self._space._check_output_path(path)
        extension = os.path.splitext(output_path)[1].lower()
        _check_optional_path("route", route)
        if route is not None and extension != ".png":
            message = f"route applies only to .png outputs, not to {output_path!r}"
            raise make_error(ValueError, "incompatible_arguments", "route", message)
        if extension == ".png":
            _check_image_layer(layer)
        label_names = _as_label_names(names)
        if label_names and (layer != "nearest" or extension in (".txt", ".npy")):
            message = "names applies only to layer='nearest' in a .csv, .png or .tif output"
            raise make_error(ValueError, "incompatible_arguments", "names", message)
        cells = np.empty((0, 2), np.int64) if route is None else route._get_core_cells()
        self._field.save(output_path, as_string("layer", layer), cells, label_names)

    def to_text(self, layer: Layer = "distance") -> str:
        """Returns the layer as aligned text, in which `#` is a wall and `-` is unreached."""
        return self._field.format_text(as_string("layer", layer))

    def plot(
        self,
        layer: Literal["distance", "nearest"] = "distance",
        *,
        path: Path | None = None,
        plane: int | None = None,
        ax: "Axes | None" = None,
    ) -> "Axes":
        """Plots the values, or the region of each source, with matplotlib.

        Args:
            path: A path to draw on the image.
            plane: The plane of a 3D grid to plot. By default, that of the first source.
        """
        _check_optional_path("path", path)
        _check_image_layer(layer)
        cells = None if path is None else path.cells
        return _plot.plot_field(
            self._field, as_string("layer", layer), self._LABEL, cells, plane, ax
        )

    def _repr_png_(self) -> bytes | None:
        return self._field.encode_png() if self._values.size and self._values.ndim > 1 else None

    def __reduce__(self) -> tuple[Any, ...]:
        from ._pickle import reduce_field  # That module imports this one.

        return reduce_field(self)

    def __repr__(self) -> str:
        shape = " x ".join(map(str, self._values.shape))
        return f"<brushfire.{type(self).__name__} {shape}, {self._values.dtype}, by {self.method}>"


class Field(_FieldBase):
    """The distance, the nearest source and the shortest path of every cell or node."""

    __slots__ = ()

    @property
    def distance(self) -> Array:
        """An array with the space's shape. Unreached is `inf`, or the integer type's maximum."""
        values = self._values
        return self._attach_coordinates(values, "distance", _get_unreached_value(values.dtype))

    def distance_at(self, place: Location) -> Number | None:
        """Returns the distance of a cell, or of a node by its id, or None if it is unreached."""
        return self._field.distance_at(self._space._to_core_cell(place))

    def farthest(self) -> tuple[Cell | Node, Number] | None:
        """Returns the first cell or node with the maximum finite distance, and that distance."""
        result = self._field.find_farthest()
        return None if result is None else (self._space._to_user_location(result[0]), result[1])


class Departure(_FieldBase):
    """The latest safe departure time of every cell or node. Its sources are the exits."""

    __slots__ = ()
    _LABEL = "last departure"

    @property
    def time(self) -> NDArray[np.float64]:
        """The exclusive bound on the departure time: `-inf` if trapped, `inf` if always safe."""
        return self._attach_coordinates(self._values, "time", -np.inf)


@functools.cache
def _get_unreached_value(dtype: np.dtype[Any]) -> Number:
    return np.inf if dtype.kind == "f" else np.iinfo(dtype).max


def _check_optional_path(name: str, value: object) -> None:
    if value is not None and not isinstance(value, Path):
        message = f"{name} must be a Path, as field.path(place) returns, not {value!r}"
        raise make_error(TypeError, "wrong_type", name, message)


def _check_image_layer(layer: object) -> None:
    if layer == "direction":
        message = "layer must be 'distance' or 'nearest' for an image, not 'direction'"
        raise make_error(ValueError, "incompatible_arguments", "layer", message)


def _as_label_names(names: Sequence[str]) -> list[str]:
    if isinstance(names, str):
        message = f"names must be a sequence of strings, not the string {names!r}"
        raise make_error(TypeError, "wrong_type", "names", message)
    return [as_string("names", name) for name in names]


def as_times(space: Space, before: object) -> Array | None:
    """Converts `before` to an array, in which a masked element means no deadline."""
    if before is None or isinstance(before, Field):
        return None if before is None else before._values
    before = space._align_array("before", before)
    times = as_array("before", before)
    if get_mask(before) is None or times.dtype == bool:
        return times
    return as_filled(
        "before", before, np.inf if times.dtype.kind == "f" else np.iinfo(times.dtype).max
    )
