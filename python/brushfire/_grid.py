"""Grids and their move sets."""

import functools
import os
from collections.abc import Sequence
from typing import Any, Literal, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _core
from ._coordinates import CoordinateInfo, align_array, find_coordinate_info
from ._core import Grid as CoreGrid
from ._device_arrays import is_device_array
from ._errors import make_error
from ._georeference import as_crs, make_geo_options
from ._grid_options import Corners, Device, Links, Move, Moves, Spacing, Step, TimeUnit
from ._grid_options import make_grid_options as make_grid_options
from ._space import Space
from ._values import (
    Array,
    Cell,
    Number,
    as_count,
    as_locations,
    as_number,
    as_optional_string,
    as_string,
    as_unmasked,
    emit_warnings,
)


class Marks(NamedTuple):
    """The cells that a text map marks with `*`, `A` and `M`, as arrays with one cell per row."""

    sources: NDArray[np.int64]
    players: NDArray[np.int64]
    hazards: NDArray[np.int64]


class Sites(NamedTuple):
    """Cells read from a file, for `search(grid, sites.cells, labels=sites.labels)`.

    If the file's ids are not all non-zero integers, label `k` denotes `names[k - 1]`.
    """

    cells: Array
    labels: Array | None
    names: list[str]


class Grid(Space):
    """A 2D or 3D grid. It copies its inputs, and threads may search it concurrently.

    The coordinates of an xarray DataArray determine the spacing, and are attached to the results.

    Args:
        passable: Zero or masked is a wall. All other cells must have the same value.
        cost: Non-negative cell costs. NaN, infinite or masked is a wall.
        moves: 4, 8 or 16; in 3D 6, 18 or 26; `"hex"` (axial), `"hex-odd-r"`, `"hex-even-r"`,
            `"hex-odd-q"` or `"hex-even-q"`; or a list of `(offset, weight)`.
        step: The cost of the edge from `u` to `v` by move `k`: `"enter"` is `weight * cost[v]`,
            `"mean"` is `(cost[u] + cost[v]) * (weight / 2)`, and `"move"` is `weight * cost[k][u]`.
        spacing: The cell size: a scalar, one per axis, or `(height, widths)` with one width per
            row. It changes the defaults from 4 or 6 moves and `"enter"` to 8 or 26 and `"mean"`.
        corners: What a diagonal move requires: `"sealed"` one passable axis-aligned path between
            its ends, `"clear"` that all cells on such paths are passable, and `"cut"` nothing.
        wrap: Whether the axes are periodic: one bool, or one per axis. By default, only the
            longitudes of a map that spans 360 degrees are.
        links: Additional directed edges `(tail, head, edge_cost)`, such as stairs and portals.
        regions: Integer labels. An edge exists only between cells with the same non-zero label,
            and for `corners` every other label is a wall. Masked is label 0. It may be given
            without `passable` and `cost`.
        crs: The coordinate system, such as `"EPSG:32633"`. Lengths are then ground distances.
        transform: The position of the cells: a 6-tuple in GDAL's order, or an `affine.Affine`.
        speed: Interprets `cost` as speeds in this unit, such as `"km/h"`. Distances are times.
        time_unit: The unit of those times. By default, the time unit of `speed`.
        device: Where `search` runs. By default, where the arrays are: PyTorch, CuPy and JAX arrays
            on a CUDA device stay there, and so do the results.
        threads: The maximum number of threads that read the arrays.
    """

    __slots__ = ("_coordinate_info", "_has_move_lengths", "_marks")

    _core: _core.Grid

    def __init__(
        self,
        passable: ArrayLike | None = None,
        cost: ArrayLike | None = None,
        *,
        moves: Moves | None = None,
        step: Step | None = None,
        spacing: Spacing | None = None,
        corners: Corners | None = None,
        wrap: bool | Sequence[bool] | None = None,
        links: Links | None = None,
        regions: ArrayLike | None = None,
        crs: Any = None,
        transform: Any = None,
        speed: str | None = None,
        time_unit: TimeUnit | None = None,
        device: Device | None = None,
        threads: int | None = None,
    ) -> None:
        coordinate_info = find_coordinate_info(passable, cost, regions, step, crs, transform)
        position = None
        if coordinate_info:
            spacing, position = coordinate_info.resolve_position(spacing)
            passable = coordinate_info.align("passable", passable)
            cost = coordinate_info.align("cost", cost)
            regions = coordinate_info.align("regions", regions)
        options = make_grid_options(
            passable,
            cost,
            moves=moves,
            step=step,
            spacing=spacing,
            corners=corners,
            wrap=wrap,
            links=links,
            regions=regions,
            device=device,
            threads=threads,
        )
        has_move_lengths = False
        if not (position is crs is transform is speed is time_unit is None):
            geo_options = make_geo_options(crs, transform, speed, time_unit, wrap, position)
            conversion = _core.resolve_geometry(options, geo_options, None)
            _core.convert_costs(options, conversion, (0, 0, 0))
            has_move_lengths = conversion[1] is not None
        self._init_from_core(_core.Grid(options), None, coordinate_info, has_move_lengths)

    def __new__(cls, passable: Any = None, cost: Any = None, **options: Any) -> "Grid":
        has_device_arrays = (
            is_device_array(passable)
            or is_device_array(cost)
            or is_device_array(options.get("regions"))
        )
        if has_device_arrays and options.get("device") != "cpu":
            from ._cuda import CudaGrid  # That module imports this one.

            return object.__new__(CudaGrid)
        return object.__new__(cls)

    def _init_from_core(
        self,
        grid: CoreGrid,
        marks: Marks | None = None,
        coordinate_info: CoordinateInfo | None = None,
        has_move_lengths: bool = False,
    ) -> None:
        self._core = grid
        self._input_paths = ()
        self._marks = marks
        self._has_move_lengths = has_move_lengths
        self._coordinate_info = coordinate_info
        self.shape = grid.shape

    @property
    def moves(self) -> list[Move]:
        """The `(offset, weight)` pairs, in the order that `step="move"` indexes them."""
        return self._core.moves

    @property
    def passable(self) -> NDArray[np.bool_]:
        """A new read-only array: false on walls."""
        return self._core.copy_passable()

    @property
    def marks(self) -> Marks:
        """The cells that the map file marked, if any."""
        return self._marks or Marks(*np.empty((3, 0, self.ndim), np.int64))

    @property
    def transform(self) -> tuple[float, ...] | None:
        """The GDAL geotransform, or None if the grid has no map coordinates."""
        georeference = self._core.georeference
        return None if georeference is None else tuple(georeference[0])

    @property
    def crs(self) -> str | None:
        """The coordinate system as well-known text, if there is one."""
        georeference = self._core.georeference
        return None if georeference is None else georeference[1] or None

    def cells_at(self, xy: ArrayLike, *, crs: Any = None, snap: float | None = None) -> Array:
        """Returns the cell at a point `(x, y)`, or one cell per row for several points.

        Args:
            crs: The coordinate system of `xy`, such as `"EPSG:4326"`. By default, the grid's.
            snap: Moves a point that is outside the grid or on a wall to the nearest passable cell
                within this length that is not isolated, with a warning. Without `snap`, such a
                point is an error.
        """
        points = as_unmasked("xy", xy)
        if points.shape[-1] != 2 or points.ndim > 2:
            raise make_error(
                ValueError,
                "wrong_shape",
                "xy",
                f"xy must be (x, y), or a list of those, not of shape {points.shape}",
            )
        rows = np.ascontiguousarray(points.reshape(-1, 2), float)
        return self._find_sites(rows, crs, snap).cells.reshape(points.shape)

    def read_sites(
        self,
        path: str | os.PathLike[str],
        *,
        crs: Any = None,
        snap: float | None = None,
        on_wall: Literal["error", "skip"] = "error",
        id: str | None = None,
        layer: str | None = None,
        columns: tuple[str, str] | None = None,
    ) -> Sites:
        """Reads sources or goals from a table, a vector file or a raster.

        Args:
            crs, snap: As in `cells_at`.
            on_wall: `"skip"` keeps points on walls, for a search that skips them, and omits
                features that are outside the grid or have no geometry.
            id: The name of the id column, or `"none"`. By default `id`, or else `name`.
            layer: The layer to read from a multi-layer vector file.
            columns: The names of the x and y columns of a table. By default, they are detected.
        """
        self._input_paths = tuple({*self._input_paths, os.path.realpath(path)})
        return self._find_sites(os.fspath(path), crs, snap, on_wall, id, layer, columns)

    def _find_sites(
        self,
        points_or_path: Array | str,
        crs: Any,
        snap: float | None,
        on_wall: str = "error",
        id: str | None = None,
        layer: str | None = None,
        columns: Sequence[str] | None = None,
    ) -> Sites:
        if columns is not None and (isinstance(columns, str) or len(columns) != 2):
            message = f"columns must be two names, x first, not {columns!r}"
            raise make_error(ValueError, "invalid_value", "columns", message)
        distance = None if snap is None else as_number("snap", snap)
        cells, labels, names, messages = _core.find_sites(
            self._core,
            points_or_path,
            as_crs(crs),
            distance,
            as_string("on_wall", on_wall),
            as_optional_string("id", id),
            as_optional_string("layer", layer),
            [as_string("columns", name) for name in columns or ()],
        )
        emit_warnings(messages, 4)
        return Sites(cells, labels, names)

    def _align_array(self, name: str, value: Any) -> Any:
        if self._coordinate_info:
            return self._coordinate_info.align(name, value)
        return align_array(name, value, lambda: self._core.georeference)

    def _to_core_locations(self, name: str, locations: Any) -> Cell | Array | None:
        if type(locations) is not tuple:
            locations = Grid._align_array(self, name, locations)
        return as_locations(name, locations, len(self.shape))

    def _attach_coordinates(self, array: Array, name: str, nodata: Number | None) -> Any:
        info = self._coordinate_info
        return info.attach_coordinates(array, name, nodata) if info else array

    def _compute_xy(self, cells: Array) -> Array | None:
        return None if self._core.georeference is None else self._core.compute_cell_centers(cells)

    def __reduce__(self) -> tuple[Any, ...]:
        from ._pickle import reduce_grid  # That module imports this one.

        return reduce_grid(self)

    def __repr__(self) -> str:
        return f"<brushfire.Grid {' x '.join(map(str, self.shape))}, {len(self.moves)} moves>"


# Makes inspect.signature(Grid) list the parameters of __init__.
functools.update_wrapper(Grid.__new__, Grid.__init__, assigned=())


def cross(weight: Number, ndim: int = 2) -> list[Move]:
    """Returns the unit moves in both directions of each axis. Combine move lists with `+`."""
    return _core.cross(as_number("weight", weight), as_count("ndim", ndim))


def box(radius: int, weight: Number, ndim: int = 2) -> list[Move]:
    """Returns all moves whose Chebyshev length is 1 to `radius`. Combine move lists with `+`."""
    return _core.box(
        as_count("radius", radius), as_number("weight", weight), as_count("ndim", ndim)
    )
