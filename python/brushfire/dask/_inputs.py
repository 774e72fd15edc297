"""Validates the arguments of a chunked search, and partitions them among the chunks."""

import math
import uuid
from typing import Any

import dask.array as da
import numpy as np

from .. import _core
from .._coordinates import align_array, find_coordinate_info
from .._data_arrays import is_data_array
from .._errors import make_error
from .._georeference import make_geo_options
from .._grid import Grid
from .._grid_options import Georeference, as_links, as_spacing, make_grid_options
from .._values import Array, Number, as_filled, as_locations, as_number, as_unmasked
from ._arrays import as_dask_array, chunk_data_array, get_stored_chunks, rechunk_array
from ._chunk import Chunk
from ._layout import Layout, Window

_STAGGERED = {"hex-odd-r": 0, "hex-even-r": 0, "hex-odd-q": 1, "hex-even-q": 1}


class Inputs:
    def __init__(self, passable: Any, cost: Any, regions: Any, options: dict[str, Any]) -> None:
        if passable is None and cost is None and regions is None:
            raise make_error(
                ValueError,
                "invalid_value",
                "passable",
                "a search requires passable, cost or regions",
            )
        is_layered = cost is not None and options["step"] == "move"
        self.coordinate_info = find_coordinate_info(
            passable, cost, regions, options["step"], options["crs"], options["transform"]
        )
        self._georeference: Georeference | None = None
        values = {"cost": cost, "passable": passable, "regions": regions}
        grid_arrays = {
            name: self._as_dask_array(name, value)
            for name, value in values.items()
            if value is not None
        }
        chunked_arrays = [
            array for name, array in grid_arrays.items() if get_stored_chunks(values[name])
        ]
        first = max(
            chunked_arrays or grid_arrays.values(), key=lambda array: math.prod(array.numblocks)
        )
        ndim = next(iter(grid_arrays.values())).ndim - is_layered
        if ndim not in (2, 3) or first.size == 0:
            raise make_error(
                ValueError,
                "wrong_shape",
                next(iter(grid_arrays)),
                f"the grid must be 2D or 3D and non-empty, but has the shape {first.shape}",
            )
        self.chunks = tuple(tuple(size for size in sizes if size) for sizes in first.chunks[-ndim:])
        self.shape = first.shape[-ndim:]
        self.arrays: dict[str, da.Array] = {}
        for name, array in grid_arrays.items():
            self._add_array(name, array, array.shape[: is_layered and name == "cost"])
        self._set_options(options)

    def _as_dask_array(self, name: str, value: Any) -> da.Array:
        if is_data_array(value):
            value = chunk_data_array(value)
        if self.coordinate_info:
            value = self.coordinate_info.align(name, value, keep_chunked=True)
        else:
            value = align_array(name, value, lambda: self._georeference, keep_chunked=True)
        array: da.Array = as_dask_array(name, value)
        if array.dtype.kind not in "biuf":
            raise make_error(
                TypeError,
                "wrong_type",
                name,
                f"{name} must be an array of bools, integers or floats, not {array.dtype}",
            )
        return array

    def _add_array(self, name: str, array: da.Array, layers: tuple[int, ...] = ()) -> None:
        if array.shape != layers + self.shape:
            raise make_error(
                ValueError,
                "wrong_shape",
                name,
                f"{name} has the shape {array.shape} and the grid has {self.shape}",
            )
        self.arrays[name] = rechunk_array(array, layers + self.chunks)

    def _resolve_geometry(self, options: dict[str, Any]) -> None:
        """Replaces the georeference and the speed in `options` by spacing, wrap and links."""
        arguments = {name: options.pop(name) for name in ("crs", "transform", "speed", "time_unit")}
        position = None
        if self.coordinate_info:
            options["spacing"], position = self.coordinate_info.resolve_position(options["spacing"])
        geo_options = make_geo_options(**arguments, wrap=options["wrap"], position=position)
        # The placeholder shows only whether there are costs.
        cost = np.ones((1, 1)) if "cost" in self.arrays else None
        core_options = make_grid_options(None, cost, **options)
        self._conversion = _core.resolve_geometry(core_options, geo_options, self.shape)
        self._georeference = _core.resolve_georeference(geo_options)
        if self._georeference is None:
            options["wrap"] = False if options["wrap"] is None else options["wrap"]
            return
        if len(self.shape) != 2:
            message = f"transform requires a 2D grid, not the shape {self.shape}"
            raise make_error(ValueError, "wrong_shape", "transform", message)
        axes, widths, heights, wraps, options["links"] = _core.export_geometry(core_options)
        if options["spacing"] is None:
            options["spacing"] = axes or (heights, widths)
        if np.size(options["wrap"]) <= 2:
            options["wrap"] = wraps[1:]

    def _set_options(self, options: dict[str, Any]) -> None:
        ndim = len(self.shape)
        if not isinstance(options["moves"], str | int | np.integer | None):
            options["moves"] = list(options["moves"])
        options["links"] = None if options["links"] is None else as_links(options["links"])
        self._resolve_geometry(options)
        links = options.pop("links")
        self.links = [] if links is None else as_links(links)
        # A minimal grid validates the options, and determines the moves and the edge cost type.
        probe_shape = [
            self.shape[0] if as_spacing(options["spacing"])[1] else 2 - self.shape[0] % 2,
            *(2 - size % 2 for size in self.shape[1:]),
        ]
        grid = Grid(
            np.ones(probe_shape, bool),
            links=[((0,) * ndim, (0,) * ndim, edge_cost) for *_, edge_cost in self.links],
            **options,
        )
        costs = self.arrays.get("cost")
        self.has_integer_edge_costs = isinstance(
            _core.ChunkSolver.get_max_edge_cost(grid._core), int
        ) and (costs is None or (costs.dtype.kind != "f" and not self._conversion[0]))
        # A window may resemble a thin network when the grid does not, so windows get `corners`.
        corners = _core.export_grid(grid._core)["corners"]
        self.has_default_sealed_diagonals = (
            options["corners"] is None
            and corners == "sealed"
            and any(np.count_nonzero(offset) > 1 for offset, _ in grid.moves)
        )
        options["corners"] = corners
        wraps = np.broadcast_to(options.pop("wrap"), ndim).tolist()
        self.options = options
        depth = np.abs([(0,) * ndim, *(offset for offset, _ in grid.moves)]).max(axis=0)
        self.link_ends = np.array(
            [end for link in self.links for end in self._check_cells("links", link[:2])], np.int64
        ).reshape(-1, ndim)
        self.layout = Layout(self.chunks, tuple(depth.tolist()), wraps, self.link_ends)

    def _check_cells(self, name: str, cells: Any) -> Array:
        rows = np.asarray(cells)
        if rows.dtype.kind not in "iu" or rows.shape[1:] != (len(self.shape),):
            raise make_error(
                ValueError,
                "wrong_shape" if rows.dtype.kind in "iu" else "wrong_type",
                name,
                f"{name} must be cells of {len(self.shape)} integers, "
                f"not {rows.dtype} of shape {rows.shape}",
            )
        outside = ((rows < 0) | (rows >= self.shape)).any(axis=1)
        if outside.any():
            cell = tuple(rows[outside][0].tolist())
            raise make_error(
                ValueError,
                "out_of_bounds",
                name,
                f"{name}: {cell} is outside the grid of shape {self.shape}",
                cell=cell,
            )
        return rows.astype(np.int64)

    def add_sources(self, sources: Any, labels: Any, start: Any) -> None:
        if start is not None and sources is None and labels is None:
            message = "start requires sources or labels, such as sources=np.isfinite(start)"
            raise make_error(ValueError, "incompatible_arguments", "start", message)
        self.cells: Array | None = None
        labels = [labels] if isinstance(labels, int | np.integer) else labels
        if getattr(sources, "dtype", None) == np.bool_:
            self._add_array("sources", self._as_dask_array("sources", sources))
        elif sources is not None or labels is None:
            input_cells: Any = as_locations(
                "sources", [] if sources is None else sources, len(self.shape)
            )
            cells = np.atleast_2d(input_cells)
            if cells.dtype == bool:
                return self.add_sources(cells, labels, start)
            self.cells = self._check_cells("sources", cells)
        self.lists: dict[str, Array] = {}
        self.start: Number = 0 if start is None or np.ndim(start) > 0 else as_number("start", start)
        for name, values in [("labels", labels), ("start", start)]:
            if np.ndim(values) == 1:
                self.lists[name] = (as_filled if name == "labels" else as_unmasked)(name, values)
            elif np.ndim(values) > 1:
                self._add_array(name, self._as_dask_array(name, values))
        inputs: dict[str, Any] = {**self.lists, **self.arrays}
        self.label_type = inputs["labels"].dtype if "labels" in inputs else None
        if labels is not None and (self.label_type is None or self.label_type.kind not in "iu"):
            raise make_error(
                TypeError,
                "wrong_type",
                "labels",
                f"labels must be an array of integers, not {self.label_type or labels!r}",
            )
        if sources is None and "labels" in self.lists:
            raise make_error(
                ValueError,
                "wrong_shape",
                "labels",
                f"without sources, labels must have the grid's shape {self.shape}",
            )
        has_float_starts = (
            inputs["start"].dtype.kind == "f"
            if "start" in inputs
            else isinstance(self.start, float)
        )
        self.working_type = (
            np.int64 if self.has_integer_edge_costs and not has_float_starts else np.float64
        )

    def check_source_count(self, count: int) -> None:
        if count >= 2**31 - 1:
            raise make_error(
                ValueError,
                "too_large",
                "sources",
                f"there are {count} sources, over the limit of {2**31 - 2}; pass them as labels=",
            )
        for name, values in self.lists.items():
            if len(values) != count:
                raise make_error(
                    ValueError,
                    "wrong_shape",
                    name,
                    f"{name} has {len(values)} values for {count} sources",
                )

    def partition(self, limit: Number | None, reverse: bool, skip_walls: bool) -> list[Chunk]:
        search_id = uuid.uuid4().hex
        chunks = [
            Chunk(
                (search_id, chunk_index),
                self.shape,
                window,
                self._make_window_options(window),
                self._conversion,
                limit,
                reverse,
                skip_walls,
                self.working_type,
                start=self.lists.get("start", self.start),
                labels=self.lists.get("labels"),
            )
            for chunk_index, window in enumerate(self.layout.windows)
        ]
        if self.cells is not None:
            self.check_source_count(len(self.cells))
            rows = self.layout.group_by_chunk(self.cells)
            for chunk_index, chunk in enumerate(chunks):
                chunk.numbers = source_rows = rows.get(chunk_index, np.empty(0, np.int64))
                chunk.cells = self.cells[source_rows]
                chunk.start = (
                    self.lists["start"][source_rows] if "start" in self.lists else self.start
                )
                chunk.labels = self.lists["labels"][source_rows] if "labels" in self.lists else None
        for (tail, head, edge_cost), (first, second) in zip(
            self.links, self.layout.find_chunks(self.link_ends).reshape(-1, 2), strict=True
        ):
            if first == second:
                origin = chunks[first].window.origin
                chunks[first].options["links"].append(
                    (np.subtract(tail, origin), np.subtract(head, origin), edge_cost)
                )
        return chunks

    def _make_window_options(self, window: Window) -> dict[str, Any]:
        options = {**self.options, "links": []}
        moves = options["moves"]
        if isinstance(moves, str) and moves in _STAGGERED and window.origin[_STAGGERED[moves]] % 2:
            options["moves"] = (
                moves.replace("odd", "even") if "odd" in moves else moves.replace("even", "odd")
            )
        spacing = options["spacing"]
        if np.iterable(spacing):
            rows = slice(window.origin[0], window.origin[0] + window.shape[0])
            options["spacing"] = [
                np.asarray(sizes)[rows] if np.ndim(sizes) else sizes for sizes in spacing
            ]
        return options
