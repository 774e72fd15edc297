"""A per-process LRU cache of chunk solvers."""

import math
from collections import OrderedDict

from .. import _core
from .._locks import make_fork_safe_lock
from ._chunk import Blocks, Chunk, ChunkSources


class ChunkCache:
    """Keeps the solvers of recent chunks, so that a rerun searches only the improved cells."""

    BYTES_PER_THREAD = 256 * 2**20
    BYTES_PER_CELL = 12
    MAX_CHUNK_COUNT = 256

    def __init__(self) -> None:
        # Reentrant, because garbage collection can call `clear` while this thread holds the lock.
        self._lock = make_fork_safe_lock()
        self._entries: OrderedDict[tuple[str, int], tuple[_core.ChunkSolver, ChunkSources, int]] = (
            OrderedDict()
        )

    def _estimate_bytes(self, chunk: Chunk) -> int:
        return math.prod(chunk.window.shape) * self.BYTES_PER_CELL

    def estimate_capacity(self, chunk: Chunk, threads: int) -> int:
        """Estimates how many chunks of this size fit in the caches of `threads` threads."""
        return min(
            threads * self.BYTES_PER_THREAD // self._estimate_bytes(chunk), self.MAX_CHUNK_COUNT
        )

    def pop(
        self, chunk: Chunk, blocks: Blocks | None
    ) -> tuple[_core.ChunkSolver, ChunkSources] | None:
        """Removes and returns the chunk's solver, or else builds one if `blocks` is not None."""
        with self._lock:
            entry = self._entries.pop(chunk.key, None)
        if entry is not None or blocks is None:
            return entry and entry[:2]
        grid = chunk.make_grid(blocks)
        solver = _core.ChunkSolver(
            grid, chunk.limit, chunk.reverse, chunk.window.origin, chunk.grid_shape
        )
        return solver, chunk.make_sources(blocks, grid)

    def put(self, chunk: Chunk, solver: _core.ChunkSolver, sources: ChunkSources) -> None:
        size = self._estimate_bytes(chunk) + 64 * len(sources.indices)
        with self._lock:
            self._entries[chunk.key] = solver, sources, size
            max_bytes = chunk.threads * self.BYTES_PER_THREAD
            while (
                len(self._entries) > self.MAX_CHUNK_COUNT
                or sum(entry[2] for entry in list(self._entries.values())) > max_bytes
            ):
                self._entries.popitem(last=False)

    def clear(self, search_id: str) -> None:
        with self._lock:
            for key in list(self._entries):
                if key[0] == search_id:
                    self._entries.pop(key, None)


chunk_cache = ChunkCache()
