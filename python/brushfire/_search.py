"""The multi-source shortest-path search."""

from typing import Literal, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, DTypeLike

from . import _core
from ._cuda import CudaGrid
from ._field import Field, as_times
from ._space import Space, check_space
from ._values import (
    Array,
    Locations,
    Number,
    Progress,
    as_dtype,
    as_filled,
    as_number,
    as_progress,
    as_string,
    as_threads,
    as_unmasked,
)

OnWall: TypeAlias = Literal["error", "skip"]
Method: TypeAlias = Literal[
    "auto", "bfs", "zero-one", "buckets", "dijkstra", "bellman-ford", "tiles"
]


def search(
    space: Space,
    sources: Locations | None = None,
    *,
    labels: ArrayLike | None = None,
    start: ArrayLike | None = None,
    limit: Number | None = None,
    before: ArrayLike | Field | None = None,
    reverse: bool = False,
    on_wall: OnWall = "error",
    dtype: DTypeLike | None = None,
    method: Method = "auto",
    threads: int | None = None,
    progress: Progress | None = None,
) -> Field:
    """Computes the exact distance of every cell or node from its nearest source.

    Args:
        sources: One cell or node, a sequence of them, or a bool mask.
        labels: Without `sources`, an integer image whose non-zero cells are the sources. With
            `sources`, one id per source.
        start: Initial distances: a scalar, one per source, or an array with the space's shape.
        limit: The maximum distance. The search stops there, and the rest is unreached.
        before: Deadlines, as an array or a field. A cell, even a source, is reached only if its
            distance is less than its deadline. `inf`, masked and an integer type's maximum mean
            no deadline.
        reverse: Whether to compute distances to the sources instead of from them.
        on_wall: Whether a source on a wall is an error or is skipped.
        dtype: The type to convert the distances to. A distance that does not fit is an error.
        method: The algorithm. It never changes the result; an unsupported one is an error.
        threads: The maximum thread count. By default, large searches use the available CPUs.
        progress: Called with the completed fraction about 20 times per second. A falsy result
            other than None raises `Cancelled`.
    """
    if isinstance(space, CudaGrid):
        sources, labels = space._list_labeled_cells(sources, labels)
    options = make_search_options(
        check_space(space),
        labels,
        start,
        limit,
        before,
        reverse,
        on_wall,
        dtype,
        method,
        threads,
        progress,
    )
    core_sources = space._to_core_locations("sources", sources)
    if isinstance(space, CudaGrid):
        return space._search(core_sources, options)
    return Field(space, space._call_core(_core.search, core_sources, options))


def make_search_options(
    space: Space,
    labels: ArrayLike | None = None,
    start: ArrayLike | None = None,
    limit: Number | None = None,
    before: ArrayLike | Field | None = None,
    reverse: bool = False,
    on_wall: OnWall = "error",
    dtype: DTypeLike | None = None,
    method: Method = "auto",
    threads: int | None = None,
    progress: Progress | None = None,
) -> _core.SearchOptions:
    """The caller must keep `progress` alive while the options are in use."""
    return _core.make_search_options(
        as_labels(space, labels),
        as_start(space, start),
        None if limit is None else as_number("limit", limit),
        as_times(space, before),
        bool(reverse),
        as_string("on_wall", on_wall),
        as_dtype(dtype),
        as_string("method", method),
        as_threads(threads),
        as_progress(progress),
    )


def as_labels(space: Space, labels: ArrayLike | None) -> Array | None:
    labels = np.array([labels]) if isinstance(labels, int | np.integer) else labels
    return None if labels is None else as_filled("labels", space._align_array("labels", labels))


def as_start(space: Space, start: object) -> Number | Array:
    if start is None or not np.iterable(start):
        return 0 if start is None else as_number("start", start)
    return as_unmasked("start", space._align_array("start", start))
