"""Builds the grid and the sources of one chunk from its array blocks."""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from .. import _core
from .._errors import make_error
from .._grid_options import make_grid_options
from .._values import Array, Cell, Number, as_unmasked, get_mask
from ._layout import Window

Blocks = dict[str, Array]
GRID_ARRAY_NAMES = ("passable", "cost", "no_cost", "regions")


def unmask_blocks(blocks: dict[str, Any]) -> Blocks:
    """Replaces masked elements with zero, and adds the mask of `cost` as `no_cost`.

    Any block may be masked, regardless of the other blocks and of its Dask array's metadata.
    """
    unmasked = {}
    for name, block in blocks.items():
        mask = get_mask(block)
        if name == "start":
            unmasked[name] = as_unmasked(name, block)
        elif mask is None or not mask.any():
            unmasked[name] = np.asarray(block)
        else:
            unmasked[name] = np.where(mask, np.zeros((), block.dtype), np.asarray(block))
            if name == "cost":
                unmasked["no_cost"] = mask
    return unmasked


def get_source_mask(blocks: Blocks) -> Array:
    return blocks["sources" if "sources" in blocks else "labels"]


class ChunkSources(NamedTuple):
    """A chunk's sources. `ids` break ties: labels, or else indices among all sources."""

    indices: Array
    starts: Array
    ids: Array


@dataclass
class Chunk:
    """The inputs of a task, except the chunk's array blocks."""

    key: tuple[str, int]  # The id of the search and the index of the chunk.
    grid_shape: Cell
    window: Window
    options: dict[str, Any]  # Keyword arguments of the window's Grid.
    conversion: Any  # The result of _core.resolve_geometry.
    limit: Number | None
    reverse: bool
    skip_walls: bool
    start_type: type
    # For listed sources, their cells and their indices among all sources. For a mask, `cells` is
    # None, and `numbers` has the index of the first source in each line along the last axis.
    cells: Array | None = None
    numbers: Array | None = None
    start: Number | Array = 0
    labels: Array | None = None
    halo: Blocks | None = None
    threads: int = 1  # The thread count of a worker process.

    def make_sources(self, blocks: Blocks, grid: _core.Grid) -> ChunkSources:
        corner = self.window.corner
        numbers = self.numbers
        if self.cells is not None:
            local = self.cells - corner
        elif "sources" in blocks or "labels" in blocks:
            local = np.argwhere(get_source_mask(blocks))
            if numbers is not None:
                lines = np.ravel_multi_index(tuple(local.T[:-1]), numbers.shape)
                numbers = (
                    numbers.flat[lines] + np.arange(len(lines)) - np.searchsorted(lines, lines)
                )
        else:
            local = np.empty((0, len(corner)), np.int64)

        def get_source_values(name: str, listed: Any) -> Any:
            if name in blocks:
                return blocks[name][tuple(local.T)]
            is_by_number = self.cells is None and np.ndim(listed) > 0 and numbers is not None
            return np.broadcast_to(listed[numbers] if is_by_number else listed, len(local))

        ids = (
            get_source_values("labels", self.labels)
            if "labels" in blocks or self.labels is not None
            else numbers
        )
        sources = ChunkSources(
            self.window.to_indices(local + corner),
            get_source_values("start", self.start).astype(self.start_type),
            np.empty(0, np.int64) if ids is None else ids,
        )
        if len(local) == 0:
            return sources
        is_open = grid.copy_passable().flat[sources.indices]
        if not is_open.all() and not self.skip_walls:
            cell = tuple((local[~is_open][0] + corner).tolist())
            raise make_error(
                ValueError,
                "on_wall",
                "sources",
                f"sources: {cell} is on a wall; on_wall='skip' skips such sources",
                cell=cell,
            )
        return ChunkSources(*(part[is_open] for part in sources))

    def make_grid(self, blocks: Blocks) -> _core.Grid:
        """Returns the window's grid. While `halo` is None, the halo cells are zero."""
        boundary, inner_count = self.window.get_boundary()
        if self.halo and "no_cost" in self.halo:
            blocks = {"no_cost": np.broadcast_to(False, blocks["cost"].shape), **blocks}
        arrays = {}
        for name in GRID_ARRAY_NAMES:
            if name in blocks:
                block = blocks[name]
                layers = block.shape[: block.ndim - len(self.window.shape)]
                array: Any = np.empty(layers + self.window.shape, block.dtype)
                arrays[name] = array
                array[(..., *self.window.inner)] = block
                halo = self.halo[name] if self.halo else 0
                array.reshape(*layers, -1)[..., boundary[inner_count:]] = halo
        cost = (
            np.ma.array(arrays["cost"], mask=arrays["no_cost"])
            if "no_cost" in arrays
            else arrays.get("cost")
        )
        options = make_grid_options(
            arrays.get("passable"), cost, regions=arrays.get("regions"), **self.options, threads=1
        )
        _core.convert_costs(options, self.conversion, self.window.origin)
        return _core.make_window_grid(options, self.window.origin, self.grid_shape)
