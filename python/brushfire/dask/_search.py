"""The stages of a chunked search: validation, distance exchange and label exchange."""

import math
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from dask.task_spec import Task

from .. import _core
from .._errors import make_error
from .._grid_options import Corners, Links, Moves, Spacing, Step, TimeUnit
from .._search import OnWall, make_search_options
from .._space import Space
from .._values import Array, Number, as_number
from . import _tasks
from ._arrays import make_dask_array
from ._chunk import Chunk
from ._exchange import ProgressOption, ProgressReporter, Stage, exchange_boundaries
from ._executor import ChunkExecutor, get_block_key, make_task, open_executor
from ._inputs import Inputs
from ._layout import group_indices
from ._tasks import NO_RANK, BoundaryRanks


def search(
    passable: Any = None,
    cost: Any = None,
    *,
    sources: Any = None,
    labels: Any = None,
    start: Any = None,
    limit: Number | None = None,
    reverse: bool = False,
    on_wall: OnWall = "error",
    moves: Moves | None = None,
    step: Step | None = None,
    spacing: Spacing | None = None,
    corners: Corners | None = None,
    wrap: bool | Sequence[bool] | None = None,
    links: Links | None = None,
    regions: Any = None,
    crs: Any = None,
    transform: Any = None,
    speed: str | None = None,
    time_unit: TimeUnit | None = None,
    progress: ProgressOption = None,
) -> "ChunkedField":
    """Runs `bf.search` on a grid of Dask arrays, Zarr arrays, or DataArrays that wrap them.

    The call computes the distances on the chunk boundaries, on the current `distributed` client or
    else on threads. The lazy arrays of the result compute each chunk from its boundary.

    Args:
        progress: True prints progress to standard error, which is the default on a terminal. A
            callable receives the completed fraction of each stage; a falsy result other than None
            raises `Cancelled`.
    """
    make_search_options(Space(), limit=limit, on_wall=on_wall)
    if not (callable(progress) or isinstance(progress, bool | np.bool_ | None)):
        message = f"progress must be a bool or a callable, not {progress!r}"
        raise make_error(TypeError, "wrong_type", "progress", message)
    options = {
        "moves": moves,
        "step": step,
        "spacing": spacing,
        "corners": corners,
        "wrap": wrap,
        "links": links,
        "crs": crs,
        "transform": transform,
        "speed": speed,
        "time_unit": time_unit,
    }
    inputs = Inputs(passable, cost, regions, options)
    inputs.add_sources(sources, labels, start)
    max_distance = None if limit is None else as_number("limit", limit)
    return ChunkedField(
        inputs, inputs.partition(max_distance, bool(reverse), on_wall == "skip"), progress
    )


class ChunkedField:
    """The result of `bf.dask.search`.

    Attributes:
        runs: The number of chunk searches until the distances converged.
        border_bytes: The size in bytes of the distances on all chunk boundaries.
    """

    def __init__(self, inputs: Inputs, chunks: list[Chunk], progress: ProgressOption) -> None:
        self._inputs, self._layout, self._chunks, self._progress = (
            inputs,
            inputs.layout,
            chunks,
            progress,
        )
        self._infinity = _tasks.get_infinity(inputs.working_type)
        self._distances = np.full(
            self._layout.boundary_offsets[-1], self._infinity, inputs.working_type
        )
        # Not functools.cached_property: in Python 3.11 it holds a lock that a fork can inherit.
        self._distance_array: Any = None
        self._nearest_array: Any = None
        with open_executor(inputs.arrays, self._layout.counts) as executor:
            executor.clear_caches_with(self, chunks[0].key[0])
            for chunk in chunks:
                chunk.threads = executor.threads_per_process
            if inputs.cells is None and ("sources" in inputs.arrays or inputs.lists):
                self._number_sources(executor)
            self._summarize_chunks(executor)
            stage = Stage(
                self._distances,
                self._distances,
                self._get_distance_arguments,
                self._relax_link_distances,
            )
            self._run_counts = exchange_boundaries(
                self._layout,
                executor,
                stage,
                dict(self._min_start_by_chunk),
                self._make_reporter("distances"),
            )
        self.runs = self._run_counts.total()
        self.border_bytes = self._distances.nbytes

    @property
    def distance(self) -> Any:
        """The distances as a Dask array, wrapped in a DataArray if the input was one."""
        if self._distance_array is None:
            self._distance_array = self._make_array(
                "distance",
                self._get_distance_arguments,
                self._dtype,
                _tasks.get_infinity(self._dtype),
            )
        return self._distance_array

    @property
    def nearest(self) -> Any:
        """The nearest sources, typed like `distance`. The first access runs the label exchange."""
        if self._nearest_array is None:
            self._nearest_array = self._compute_nearest()
        return self._nearest_array

    def _compute_nearest(self) -> Any:
        layout, ids = self._layout, self._ids
        ranks = np.full(len(self._distances), NO_RANK, np.int32)
        are_roots = np.zeros(len(ranks), bool)

        def get_arguments(chunk_index: int) -> tuple[Any, ...]:
            boundary_indices = layout.get_boundary_indices(chunk_index)
            return *self._get_distance_arguments(chunk_index)[:2], BoundaryRanks(
                ranks[boundary_indices], are_roots[boundary_indices], ids
            )

        def relax_links(chunk_index: int) -> tuple[Array, Array]:
            tails, heads = self._find_tight_links(chunk_index)
            is_non_root = ~are_roots[heads]
            return heads[is_non_root], ranks[tails[is_non_root]]

        if self._only_rank is not None:
            ranks[self._distances != self._infinity] = self._only_rank
        else:
            with open_executor(self._inputs.arrays, layout.counts) as executor:
                executor.clear_caches_with(self, self._chunks[0].key[0])
                calls = (
                    (*self._get_distance_arguments(chunk_index)[:2], ids)
                    for chunk_index in self._min_start_by_chunk
                )
                for chunk_index, chunk_values in executor.map(_tasks.rank_boundary_roots, calls):
                    ranks[layout.get_inner_slice(chunk_index)] = chunk_values
                are_roots |= ranks != NO_RANK
                exchange_boundaries(
                    layout,
                    executor,
                    Stage(ranks, self._distances, get_arguments, relax_links),
                    dict(self._min_start_by_chunk),
                    self._make_reporter("labels"),
                )
        return self._make_array(
            "nearest",
            get_arguments,
            np.int32 if ids is None else ids.dtype,
            -1 if ids is None else 0,
        )

    def _make_reporter(self, stage: str) -> ProgressReporter:
        return ProgressReporter(self._progress, stage, len(self._chunks))

    def _number_sources(self, executor: ChunkExecutor) -> None:
        """Numbers the sources of a mask in the row-major order of the full grid."""
        layout = self._layout
        counts = np.zeros((*layout.shape[:-1], layout.counts[-1]), np.int64)

        def get_line_slices(chunk_index: int) -> tuple[Any, ...]:
            window = layout.windows[chunk_index]
            spans = (
                slice(first, first + size)
                for first, size in zip(window.corner[:-1], window.size, strict=False)
            )
            return *spans, chunk_index % layout.counts[-1]

        for chunk_index, chunk_values in executor.map(
            _tasks.count_sources, ((chunk,) for chunk in self._chunks)
        ):
            counts[get_line_slices(chunk_index)] = chunk_values
        self._inputs.check_source_count(int(counts.sum()))
        first_indices = counts.cumsum().reshape(counts.shape) - counts
        for chunk_index, chunk in enumerate(self._chunks):
            chunk.numbers = first_indices[get_line_slices(chunk_index)].copy()

    def _summarize_chunks(self, executor: ChunkExecutor) -> None:
        inputs, layout, reporter = self._inputs, self._layout, self._make_reporter("reading")
        has_labels = inputs.label_type is not None
        self._boundary_values: dict[str, Array] = {}
        self._min_start_by_chunk: dict[int, float] = {}
        max_edge_cost = max([0, *(edge_cost for *_, edge_cost in inputs.links)])
        starts, ids = [], []
        open_counts = np.zeros(2, np.int64)
        calls = ((chunk, has_labels, inputs.has_default_sealed_diagonals) for chunk in self._chunks)
        for done, (chunk_index, result) in enumerate(executor.map(_tasks.summarize_chunk, calls)):
            for name, values in result.boundary_values.items():
                if name not in self._boundary_values:
                    self._boundary_values[name] = np.zeros(
                        (*values.shape[:-1], len(self._distances)), values.dtype
                    )
                self._boundary_values[name][..., layout.get_inner_slice(chunk_index)] = values
            max_edge_cost = max(max_edge_cost, result.max_edge_cost)
            ids.append(result.ids)
            open_counts += result.open_counts
            if result.starts is not None:
                self._min_start_by_chunk[chunk_index] = float(result.starts[0])
                starts.extend(result.starts)
            reporter.update(done + 1)
        reporter.close(len(self._chunks))

        unique_ids = np.unique(np.concatenate(ids))
        self._ids = unique_ids.astype(inputs.label_type) if has_labels else None
        self._only_rank = None if len(unique_ids) != 1 else 0 if has_labels else int(unique_ids[0])
        self._dtype: Any = np.float64
        if inputs.working_type is np.int64:
            extremes = (int(extremum(starts, default=inputs.start)) for extremum in (min, max))
            self._dtype = np.dtype(
                _core.ChunkSolver.choose_integer_type(
                    int(np.prod(layout.shape)), max_edge_cost, *extremes
                )
            )
        self._find_links()
        if _core.may_be_thin_network(math.prod(layout.shape), *open_counts.tolist()):
            self._check_thin_network(executor)

    def _check_thin_network(self, executor: ChunkExecutor) -> None:
        """Raises the error of `Grid` for a thin network. It reads each chunk with its halo."""
        calls = (self._get_distance_arguments(index)[:1] for index in range(len(self._chunks)))
        counts = [result for _, result in executor.map(_tasks.count_network_cells, calls)]
        _core.check_network_counts(*np.sum(counts, axis=0).tolist())

    def _find_links(self) -> None:
        """Keeps the links whose ends are passable and in one region, in the search direction."""
        ends = self._layout.find_boundary_indices(self._inputs.link_ends).reshape(-1, 2)
        is_open = self._boundary_values.pop("open", np.empty(0, bool))[ends].all(axis=1)
        if "regions" in self._boundary_values:
            tail_regions, head_regions = self._boundary_values["regions"][ends].T
            is_open &= (tail_regions == head_regions) & (tail_regions != 0)
        self._link_indices = ends[is_open, :: -1 if self._chunks[0].reverse else 1]
        self._link_costs = np.array(
            [edge_cost for *_, edge_cost in self._inputs.links], self._distances.dtype
        )[is_open]
        self._links_from = group_indices(self._layout.find_owners(self._link_indices[:, 0]))

    def _evaluate_links(self, chunk_index: int) -> tuple[Array, Array, Array]:
        rows = self._links_from.get(chunk_index, np.empty(0, np.int64))
        rows = rows[self._distances[self._link_indices[rows, 0]] != self._infinity]
        tails, heads = self._link_indices[rows].T
        candidates = self._distances[tails] + self._link_costs[rows]
        if np.any((candidates < self._distances[tails]) | (candidates == self._infinity)):
            raise make_error(
                OverflowError,
                "overflow",
                "links",
                "the distance across a link does not fit 64 bits; scale the edge costs down",
            )
        return tails, heads, candidates

    def _find_tight_links(self, chunk_index: int) -> tuple[Array, Array]:
        """Returns the tails and heads of the chunk's links that lie on a shortest path."""
        tails, heads, candidates = self._evaluate_links(chunk_index)
        is_tight = candidates == self._distances[heads]
        return tails[is_tight], heads[is_tight]

    def _relax_link_distances(self, chunk_index: int) -> tuple[Array, Array]:
        _, heads, candidates = self._evaluate_links(chunk_index)
        limit = self._chunks[chunk_index].limit
        return (
            (heads, candidates)
            if limit is None
            else (heads[candidates <= limit], candidates[candidates <= limit])
        )

    def _get_distance_arguments(self, chunk_index: int) -> tuple[Any, ...]:
        boundary_indices = self._layout.get_boundary_indices(chunk_index)
        halo = boundary_indices[self._layout.windows[chunk_index].get_boundary()[1] :]
        chunk = replace(
            self._chunks[chunk_index],
            halo={
                name: boundary_values[..., halo]
                for name, boundary_values in self._boundary_values.items()
            },
        )
        return chunk, self._distances[boundary_indices], None

    def _make_array(self, array_name: str, get_arguments: Any, dtype: Any, missing: Number) -> Any:
        arrays = self._inputs.arrays

        def make_block_task(key: tuple[Any, ...], chunk_index: int) -> Task:
            if chunk_index not in self._run_counts:
                return Task(key, np.full, self._layout.windows[chunk_index].size, missing, dtype)
            chunk, *arguments = get_arguments(chunk_index)
            blocks = {name: get_block_key(array, key[1:]) for name, array in arrays.items()}
            return make_task(key, _tasks.compute_block, chunk, blocks, *arguments, dtype)

        array = make_dask_array(
            f"brushfire-{array_name}-{self._chunks[0].key[0]}",
            self._inputs.chunks,
            dtype,
            make_block_task,
            arrays.values(),
        )
        info = self._inputs.coordinate_info
        is_source_id = array_name == "nearest" and self._ids is not None and missing in self._ids
        nodata = None if is_source_id else missing
        return info.attach_coordinates(array, array_name, nodata) if info else array

    def __repr__(self) -> str:
        shape = " x ".join(map(str, self._layout.shape))
        return (
            f"<brushfire.dask.ChunkedField {shape}, {len(self._chunks)} chunks, {self.runs} runs>"
        )
