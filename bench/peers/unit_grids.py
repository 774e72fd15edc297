"""Unit and 0-1 searches with four moves.

The time of brushfire includes the Grid constructor, the search and the distances. The time of a
peer excludes the conversion of the map to its input format.
"""

import timeit
from functools import partial

import brushfire as bf
import cv2
import dijkstra3d
import numpy as np
import tcod.path
from harness import (
    Array,
    Implementations,
    Settings,
    Table,
    are_distances_equal,
    load_movingai_maps,
    sample_cells,
)
from scipy import sparse
from skimage.graph import MCP


def build_adjacency_matrix(cost: Array) -> sparse.csr_array:
    """Returns the edges between adjacent finite cells, each weighted by the cost of its head."""
    ids = np.arange(cost.size).reshape(cost.shape)
    a = np.concatenate([ids[1:].ravel(), ids[:, 1:].ravel()])
    b = np.concatenate([ids[:-1].ravel(), ids[:, :-1].ravel()])
    is_finite = np.isfinite(cost.flat[a] + cost.flat[b])
    tails, heads = (
        np.concatenate([a[is_finite], b[is_finite]]),
        np.concatenate([b[is_finite], a[is_finite]]),
    )
    return sparse.csr_array((cost.flat[heads], (tails, heads)), shape=(cost.size, cost.size))


def search_with_tcod(passable: Array, sources: Array) -> Array:
    distance = tcod.path.maxarray(passable.shape)
    distance[tuple(sources.T)] = 0
    return tcod.path.dijkstra2d(distance, passable, 1, None, out=distance)


def make_map_implementations(
    passable: Array, is_zero_one: bool, count: int, settings: Settings
) -> Implementations:
    cost = 1.0 - passable if is_zero_one else np.where(passable, 1.0, np.inf)
    # scikit-image adds the cost of the source cell, which is constant on passable cells.
    sources = sample_cells(passable, count, settings.random)
    grid_arrays = {"cost": (~passable).view(np.uint8)} if is_zero_one else {"passable": passable}
    source_indices = np.ravel_multi_index(tuple(sources.T), cost.shape)
    matrix, fortran_cost = build_adjacency_matrix(cost), np.asfortranarray(cost, np.float32)
    calls = {
        "brushfire": lambda: bf.search(bf.Grid(**grid_arrays), sources, threads=1).distance,
        "dijkstra3d": lambda: dijkstra3d.distance_field(fortran_cost, sources, connectivity=4),
        "scikit-image": lambda: MCP(cost, fully_connected=False).find_costs(sources)[0],
        "SciPy": lambda: sparse.csgraph.dijkstra(matrix, indices=source_indices, min_only=True),
    }
    # tcod treats a cost of zero as a wall.
    return calls if is_zero_one else calls | {"tcod": lambda: search_with_tcod(passable, sources)}


def run_maps_suite(settings: Settings) -> None:
    for title, is_zero_one in ("Unit cost", False), ("0-1 costs", True):

        def results_agree(
            peer: str, actual: Array, peer_result: Array, source_cost: bool = not is_zero_one
        ) -> bool:
            return are_distances_equal(
                actual, peer_result - source_cost if peer == "scikit-image" else peer_result
            )

        table = Table(title, settings, mean_target=50)
        for name, passable in load_movingai_maps():
            for count in 1, 64:
                make_implementations = partial(
                    make_map_implementations, passable, is_zero_one, count, settings
                )
                table.measure_case(f"{name} x{count}", make_implementations, results_agree)
        table.print_summary()


def run_no_walls_suite(settings: Settings) -> None:
    cv2.setNumThreads(1)

    def make_implementations(side: int, count: int) -> Implementations:
        passable = np.ones((side, side), bool)
        sources = sample_cells(passable, count, settings.random)
        image = passable.astype(np.uint8)
        image[tuple(sources.T)] = 0
        return {
            "brushfire": lambda: bf.search(bf.Grid(passable), sources, threads=1).distance,
            "OpenCV": lambda: cv2.distanceTransform(image, cv2.DIST_L1, 3),
        }

    table = Table("No walls", settings, mean_target=2)
    for side in 256, 512, 1024, 2048, 4096:
        for count in 1, 64:
            table.measure_case(f"open-{side} x{count}", partial(make_implementations, side, count))
    table.print_summary()


def run_tiny_suite(settings: Settings) -> None:
    passable = settings.random.random((32, 32)) < 0.8
    grid = bf.Grid(passable)
    cells = [tuple(cell) for cell in sample_cells(passable, 500, settings.random).tolist()]

    def run_searches() -> None:
        for cell in cells:
            _ = bf.search(grid, cell).distance

    seconds = np.median(timeit.repeat(run_searches, number=1, repeat=21)) / len(cells)
    print(f"\n32x32, 20% walls, prepared grid: {1e6 * seconds:.2f} microseconds (target under 10)")
