"""The partition of a grid into chunks, and the cells that the chunks exchange.

A chunk is searched in a window that extends it by the stencil radius. The chunk's inner boundary is
its cells within that radius of its faces, plus the ends of links. Its halo is the rest of the
window, and lies in the inner boundaries of other chunks. Each inner boundary cell has one boundary
index into the arrays that the scheduler keeps.
"""

import itertools
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from .._values import Array, Cell


class Window(NamedTuple):
    origin: Cell  # In the full grid; negative where a periodic axis wraps.
    shape: Cell
    chunk_offset: Cell  # From the origin to the chunk.
    size: Cell  # The shape of the chunk.
    depth: Cell
    link_ends: tuple[int, ...] = ()

    @property
    def inner(self) -> tuple[slice, ...]:
        return tuple(
            slice(chunk_offset, chunk_offset + size)
            for chunk_offset, size in zip(self.chunk_offset, self.size, strict=True)
        )

    @property
    def corner(self) -> Array:
        """The chunk's first cell, in the coordinates of the full grid."""
        return np.add(self.origin, self.chunk_offset)

    def to_indices(self, cells: Array) -> Array:
        """Converts cells of the full grid, one per row, to flat indices in the window."""
        return np.asarray(
            np.ravel_multi_index(tuple((cells - self.origin).T), self.shape), np.uint32
        )

    def to_cells(self, indices: Array) -> Array:
        return np.transpose(np.unravel_index(indices, self.shape)) + self.origin

    def get_boundary(self) -> tuple[Array, int]:
        """Returns the flat indices of the inner boundary and then the halo, and the inner count."""
        return _compute_boundary(self._replace(origin=()))


@lru_cache(maxsize=256)
def _compute_boundary(window: Window) -> tuple[Array, int]:
    # 0 is interior, 1 is inner boundary, and 2 is halo.
    kinds = np.full(window.shape, 2, np.uint8)
    chunk = kinds[window.inner]
    chunk[...] = 1
    chunk[
        tuple(
            slice(depth, max(size - depth, 0))
            for depth, size in zip(window.depth, window.size, strict=True)
        )
    ] = 0
    kinds.flat[list(window.link_ends)] = 1
    indices = np.flatnonzero(kinds.astype(bool))
    is_inner = kinds.flat[indices] == 1
    return np.concatenate([indices[is_inner], indices[~is_inner]]).astype(np.uint32), int(
        is_inner.sum()
    )


class Layout:
    """Chunks are numbered in row-major order."""

    def __init__(
        self, chunks: tuple[Cell, ...], depth: Cell, wraps: list[bool], link_ends: Array
    ) -> None:
        self._chunk_bounds = [np.cumsum([0, *sizes]) for sizes in chunks]
        self.shape = tuple(int(bounds[-1]) for bounds in self._chunk_bounds)
        self.counts = tuple(map(len, chunks))
        spans = [
            [
                _compute_axis_span(int(begin), int(end), length, halo_depth, wrap)
                for begin, end in itertools.pairwise(bounds)
            ]
            for bounds, length, halo_depth, wrap in zip(
                self._chunk_bounds, self.shape, depth, wraps, strict=True
            )
        ]
        self.windows = [Window(*zip(*axes, strict=True)) for axes in itertools.product(*spans)]
        for chunk, ends in self.group_by_chunk(link_ends).items():
            window = self.windows[chunk]
            self.windows[chunk] = window._replace(
                link_ends=tuple(window.to_indices(link_ends[ends]).tolist())
            )
        self.boundary_offsets = np.cumsum(
            [0, *(window.get_boundary()[1] for window in self.windows)]
        )
        self._boundary_indices: dict[int, Array] = {}

    def find_chunks(self, cells: Array) -> Array:
        numbers = (
            np.searchsorted(bounds, axis, "right") - 1
            for bounds, axis in zip(self._chunk_bounds, cells.T, strict=True)
        )
        return np.asarray(np.ravel_multi_index(tuple(numbers), self.counts))

    def group_by_chunk(self, cells: Array) -> dict[int, Array]:
        """Maps each chunk index to the rows of `cells` that lie in the chunk."""
        return group_indices(self.find_chunks(cells))

    def find_boundary_indices(self, cells: Array) -> Array:
        boundary_indices = np.empty(len(cells), np.int64)
        for chunk, rows in self.group_by_chunk(cells).items():
            window = self.windows[chunk]
            boundary, inner_count = window.get_boundary()
            boundary_indices[rows] = self.boundary_offsets[chunk] + np.searchsorted(
                boundary[:inner_count], window.to_indices(cells[rows])
            )
        return boundary_indices

    def get_boundary_indices(self, chunk: int) -> Array:
        if chunk not in self._boundary_indices:
            window = self.windows[chunk]
            boundary, inner_count = window.get_boundary()
            halo = self.find_boundary_indices(window.to_cells(boundary[inner_count:]) % self.shape)
            self._boundary_indices[chunk] = np.concatenate(
                [np.arange(inner_count) + self.boundary_offsets[chunk], halo]
            )
        return self._boundary_indices[chunk]

    def get_inner_slice(self, chunk: int) -> slice:
        """Returns the boundary indices of the chunk's inner boundary."""
        return slice(self.boundary_offsets[chunk], self.boundary_offsets[chunk + 1])

    def find_owners(self, boundary_indices: Array) -> Array:
        return np.searchsorted(self.boundary_offsets, boundary_indices, "right") - 1


def _compute_axis_span(
    begin: int, end: int, length: int, depth: int, wraps: bool
) -> tuple[int, ...]:
    """Returns the origin, shape, chunk offset, size and depth of a Window along one axis."""
    if not wraps and depth >= length:
        depth = length
    first, last = (
        (begin - depth, end + depth) if wraps else (max(begin - depth, 0), min(end + depth, length))
    )
    return first, last - first, begin - first, end - begin, depth


def group_indices(numbers: Array) -> dict[int, Array]:
    """Maps each value of `numbers`, which must be non-negative, to its indices."""
    order = np.argsort(numbers, kind="stable")
    first_indices = np.flatnonzero(np.diff(numbers[order], prepend=-1))
    return dict(
        zip(
            numbers[order[first_indices]].tolist(), np.split(order, first_indices[1:]), strict=False
        )
    )
