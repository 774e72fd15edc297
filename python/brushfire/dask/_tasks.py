"""The per-chunk tasks. Each depends only on its arguments, so it can be rerun on any worker."""

from typing import Any, NamedTuple

import numpy as np

from .. import _core
from .._errors import make_error
from .._values import Array, Number
from ._cache import chunk_cache
from ._chunk import GRID_ARRAY_NAMES, Blocks, Chunk, ChunkSources, get_source_mask

NO_RANK = np.iinfo(np.int32).max


class ChunkSummary(NamedTuple):
    boundary_values: Blocks
    max_edge_cost: Number
    starts: tuple[Number, Number] | None
    ids: Array
    open_counts: tuple[int, int]  # See _count_open_cells; zeros unless requested.


def count_sources(_: Chunk, blocks: Blocks) -> Array:
    return np.asarray(np.count_nonzero(get_source_mask(blocks), axis=-1))


def _count_open_cells(chunk: Chunk, blocks: Blocks, grid: _core.Grid) -> tuple[int, int]:
    """Returns the number of open cells, and an upper bound on the number of thin cells."""
    is_open = grid.copy_passable()[chunk.window.inner]
    if "regions" in blocks:
        is_open = is_open & (blocks["regions"] != 0)
    open_count = int(np.count_nonzero(is_open))
    # A cell of an open 2 x 2 square has three neighbours, so it is not thin.
    is_pair = is_open[..., 1:] & is_open[..., :-1]
    square_count = int(np.count_nonzero(is_pair[..., 1:, :] & is_pair[..., :-1, :]))
    return open_count, open_count - square_count


def count_network_cells(chunk: Chunk, blocks: Blocks) -> tuple[int, int, int, int]:
    """Returns the chunk's terms of the arguments of `_core.check_network_counts`."""
    window = chunk.window
    return _core.count_network_cells(chunk.make_grid(blocks), window.chunk_offset, window.size)


def summarize_chunk(
    chunk: Chunk, blocks: Blocks, has_labels: bool, counts_open_cells: bool
) -> ChunkSummary:
    """Validates the chunk, and collects its inner boundary values and its extrema."""
    window = chunk.window
    grid = chunk.make_grid(blocks)
    sources = chunk.make_sources(blocks, grid)
    if not np.isfinite(sources.starts).all():
        raise make_error(
            ValueError,
            "invalid_value",
            "start",
            f"start must be finite, not {sources.starts[~np.isfinite(sources.starts)][0]}",
        )
    boundary, inner_count = window.get_boundary()
    cells = tuple((window.to_cells(boundary[:inner_count]) - window.corner).T)
    boundary_values = {
        name: blocks[name][(..., *cells)] for name in GRID_ARRAY_NAMES if name in blocks
    }
    if window.link_ends:
        boundary_values["open"] = grid.copy_passable().flat[boundary[:inner_count]]
    starts = (
        (sources.starts.min().item(), sources.starts.max().item()) if len(sources.starts) else None
    )
    return ChunkSummary(
        boundary_values,
        _core.ChunkSolver.get_max_edge_cost(grid),
        starts,
        np.unique(sources.ids) if has_labels else sources.ids[:2],
        _count_open_cells(chunk, blocks, grid) if counts_open_cells else (0, 0),
    )


def get_infinity(dtype: Any) -> Number:
    return np.inf if np.dtype(dtype).kind == "f" else int(np.iinfo(dtype).max)


def _update_distances(
    chunk: Chunk, solver: _core.ChunkSolver, sources: ChunkSources, distances: Array
) -> Array:
    is_known = distances != get_infinity(distances.dtype)
    indices = np.concatenate([sources.indices, chunk.window.get_boundary()[0][is_known]])
    return solver.update_distances(indices, np.concatenate([sources.starts, distances[is_known]]))


class BoundaryRanks(NamedTuple):
    """Source ranks on a window's boundary. With labels, a rank is an index into sorted `ids`."""

    ranks: Array
    are_roots: Array
    ids: Array | None


def _find_roots(sources: ChunkSources, distances: Array, ids: Array | None) -> tuple[Array, Array]:
    """Returns which sources are roots, given the distances at their cells, and the roots' ranks."""
    is_root = distances == sources.starts
    ranks = sources.ids[is_root] if ids is None else np.searchsorted(ids, sources.ids[is_root])
    return is_root, ranks.astype(np.int32)


def _propagate_ranks(
    chunk: Chunk,
    solver: _core.ChunkSolver,
    sources: ChunkSources,
    field: Array,
    boundary_ranks: BoundaryRanks,
) -> Array:
    boundary = chunk.window.get_boundary()[0]
    is_root, source_ranks = _find_roots(sources, field.flat[sources.indices], boundary_ranks.ids)
    roots = np.concatenate([sources.indices[is_root], boundary[boundary_ranks.are_roots]])
    root_ranks = np.concatenate([source_ranks, boundary_ranks.ranks[boundary_ranks.are_roots]])
    is_known = boundary_ranks.ranks != NO_RANK
    return solver.propagate_ranks(
        roots, root_ranks, boundary[is_known], boundary_ranks.ranks[is_known]
    )


def rank_boundary_roots(chunk: Chunk, blocks: Blocks, distances: Array, ids: Array | None) -> Array:
    """Returns the rank of each inner boundary cell that is a root, and `NO_RANK` for the others."""
    sources = chunk.make_sources(blocks, chunk.make_grid(blocks))
    boundary, inner_count = chunk.window.get_boundary()
    inner_boundary = boundary[:inner_count]
    is_on_boundary = np.isin(sources.indices, inner_boundary)
    sources = ChunkSources(*(values[is_on_boundary] for values in sources))
    indices = np.searchsorted(inner_boundary, sources.indices)
    is_root, root_ranks = _find_roots(sources, distances[indices], ids)
    ranks = np.full(inner_count, NO_RANK, np.int32)
    np.minimum.at(ranks, indices[is_root], root_ranks)
    return ranks


def solve_chunk(
    chunk: Chunk, blocks: Blocks | None, distances: Array, ranks: BoundaryRanks | None
) -> Array | None:
    """Returns the boundary's distances, or its ranks if `ranks` is not None.

    Returns None if `blocks` is None and the chunk is not cached.
    """
    entry = chunk_cache.pop(chunk, blocks)
    if entry is None:
        return None
    values = _update_distances(chunk, *entry, distances)
    if ranks is not None:
        values = _propagate_ranks(chunk, *entry, values, ranks)
    boundary_values: Array = values.reshape(-1)[chunk.window.get_boundary()[0]]
    chunk_cache.put(chunk, *entry)
    return (
        boundary_values
        if ranks is None
        else np.where(boundary_values < 0, NO_RANK, boundary_values)
    )


def compute_block(
    chunk: Chunk, blocks: Blocks, distances: Array, ranks: BoundaryRanks | None, dtype: Any
) -> Array:
    """Returns the chunk's block of `distance`, or of `nearest` if `ranks` is not None."""
    entry = chunk_cache.pop(chunk, blocks)
    assert entry is not None
    field = _update_distances(chunk, *entry, distances)
    if ranks is None:
        block = field[chunk.window.inner]
        return (
            block if block.dtype == dtype else np.minimum(block, get_infinity(dtype)).astype(dtype)
        )
    block = _propagate_ranks(chunk, *entry, field, ranks)[chunk.window.inner]
    return block if ranks.ids is None else np.append(ranks.ids, np.zeros(1, dtype))[block]
