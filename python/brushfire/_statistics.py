"""The engines that computed a field, and their work counters."""

from typing import Literal, NamedTuple


class EngineRun(NamedTuple):
    """One run of one engine.

    Attributes:
        engine: The name of the engine, such as `"packed-tiles"`, `"binary-heap"` or `"repair"`.
        status: After `"over-budget"` or `"overflowed"`, the next run is a fallback.
        vertex_count: The vertices that a queue expanded or that a repair examined; for tiles, an
            estimate of the reached cells.
        tile_visit_count: The number of tile visits; 0 for other engines.
        converted_to_heap: Whether a bucket queue continued as a binary heap.
    """

    engine: str
    status: Literal["finished", "over-budget", "overflowed"]
    vertex_count: int
    tile_visit_count: int
    converted_to_heap: bool


class SearchStatistics(NamedTuple):
    """The engine runs of a field, in order. The results never depend on them.

    Attributes:
        runs: The runs that computed the distances; for a live field, those of its last edit.
        nearest_runs: The runs that computed `nearest` on a grid with several sources; empty until
            `nearest` is read.
    """

    runs: tuple[EngineRun, ...]
    nearest_runs: tuple[EngineRun, ...]
