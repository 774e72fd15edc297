"""Solves chunks until no boundary improves: cached chunks first, then by minimum distance."""

import heapq
import sys
import time
from collections import Counter
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from .. import _core
from .._errors import make_error
from .._values import Array, Progress
from . import _tasks
from ._cache import chunk_cache
from ._executor import ChunkExecutor
from ._layout import Layout, group_indices

ProgressOption = Progress | bool | None


class ProgressReporter:
    """Passes the completed fraction to a callback, or prints it to standard error."""

    def __init__(self, progress: ProgressOption, stage: str, total: int) -> None:
        is_interactive = sys.stderr.isatty() or "ipykernel" in sys.modules
        self._progress = is_interactive if progress is None else progress
        self._stage, self._total = stage, max(total, 1)
        self._next_report_time = time.monotonic() + (0.5 if progress is None else 0)
        self._has_printed = False

    def update(self, done: int, detail: str = "") -> None:
        if callable(self._progress):
            should_continue = self._progress(done / self._total)
            if should_continue is not None and not should_continue:
                raise make_error(_core.Cancelled, "cancelled", None, "the search was cancelled")
        elif self._progress and time.monotonic() >= self._next_report_time:
            self._next_report_time, self._has_printed = time.monotonic() + 0.2, True
            print(
                f"\r{self._stage}: {done} of {self._total} chunks{detail}  ",
                end="",
                file=sys.stderr,
                flush=True,
            )

    def close(self, done: int) -> None:
        if self._has_printed:
            self._next_report_time = 0
            self.update(done, " " * 24 + "\n")


class Stage(NamedTuple):
    """One exchange of boundary values: either distances or source ranks."""

    values: Array  # One per inner boundary cell. They only decrease.
    distances: Array
    get_arguments: Callable[[int], tuple[Any, ...]]  # Returns the arguments of _tasks.solve_chunk.
    # Returns the boundary indices of the heads of a chunk's links, and their candidate values.
    relax_links: Callable[[int], tuple[Array, Array]]


def exchange_boundaries(
    layout: Layout,
    executor: ChunkExecutor,
    stage: Stage,
    pending: dict[int, float],
    reporter: ProgressReporter,
) -> Counter[int]:
    """Returns each chunk's run count. `pending` maps the initial chunks to their priorities."""
    runs: Counter[int] = Counter()
    heap = sorted((key, chunk) for chunk, key in pending.items())
    # The chunks that are probably cached, in LRU order.
    recent: dict[int, None] = {}
    max_recent_count = chunk_cache.estimate_capacity(
        stage.get_arguments(0)[0], executor.thread_count
    )

    def relax_boundary(boundary_indices: Array, values: Array) -> None:
        is_improved = values < stage.values[boundary_indices]
        if not is_improved.any():
            return
        boundary_indices = boundary_indices[is_improved]
        np.minimum.at(stage.values, boundary_indices, values[is_improved])
        for chunk, rows in group_indices(layout.find_owners(boundary_indices)).items():
            key = float(stage.distances[boundary_indices[rows]].min())
            if key < pending.get(chunk, np.inf):
                pending[chunk] = key
                heapq.heappush(heap, (key, chunk))

    def choose_chunk() -> int | None:
        for chunk in recent:
            if chunk in pending and chunk not in executor.running:
                return chunk
        while heap:
            key, chunk = heapq.heappop(heap)
            if pending.get(chunk) == key and chunk not in executor.running:
                return chunk
        return None

    while pending or executor.running:
        while (
            len(executor.running) < executor.thread_count and (chunk := choose_chunk()) is not None
        ):
            del pending[chunk]
            executor.submit(
                _tasks.solve_chunk, *stage.get_arguments(chunk), load_blocks=chunk not in recent
            )

        chunk, values = executor.wait_for_result()
        if values is None:
            pending.pop(chunk, None)
            executor.submit(_tasks.solve_chunk, *stage.get_arguments(chunk))
            continue
        runs[chunk] += 1
        if chunk in pending:
            heapq.heappush(heap, (pending[chunk], chunk))
        recent[chunk] = recent.pop(chunk, None)
        if len(recent) > max_recent_count:
            del recent[next(iter(recent))]
        inner_values = stage.values[layout.get_inner_slice(chunk)]
        np.minimum(inner_values, values[: len(inner_values)], out=inner_values)
        relax_boundary(
            layout.get_boundary_indices(chunk)[len(inner_values) :], values[len(inner_values) :]
        )
        relax_boundary(*stage.relax_links(chunk))
        reporter.update(len(runs), f", {len(pending)} waiting")
    reporter.close(len(runs))
    return runs
