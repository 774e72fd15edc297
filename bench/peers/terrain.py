"""Floating-point costs in 2D and 3D, from one source.

The time of brushfire includes the Grid constructor, the search and the distances. In 2D it uses
step="mean", as scikit-image and xarray-spatial do. dijkstra3d supports only step="enter", so its
result is compared with a second search.
"""

from collections.abc import Callable
from functools import partial

import brushfire as bf
import cost_generators
import dijkstra3d
import numpy as np
import xarray
from harness import (
    Array,
    Implementations,
    Settings,
    Table,
    are_distances_equal,
    load_movingai_maps,
    sample_cells,
)
from skimage.graph import MCP_Geometric
from xrspatial import cost_distance

# Peers sum or store in float32.
TOLERANCE = 2e-4
# On larger grids only dijkstra3d runs, because the other peers take minutes.
MAX_CELLS_FOR_ALL_PEERS = 1 << 20


def compute_distances(cost: Array, source: Array, threads: int = 1, **options: object) -> Array:
    return bf.search(
        bf.Grid(cost=cost, threads=threads, **options), source, threads=threads
    ).distance


def search_with_dijkstra3d(cost: Array, source: Array, moves: int) -> Array:
    # The transpose is in Fortran order, which dijkstra3d reads without a copy.
    return dijkstra3d.distance_field(cost.T, source[0, ::-1], connectivity=moves).T


def measure_2d(table: Table, name: str, cost: Array) -> None:
    source = np.empty((1, 2), int)

    def make_implementations() -> Implementations:
        source[:] = sample_cells(np.isfinite(cost), 1, table.settings.random)
        calls = {
            "brushfire": lambda: compute_distances(
                cost, source, moves=8, step="mean", corners="cut"
            ),
            "dijkstra3d": lambda: search_with_dijkstra3d(cost, source, 8),
        }
        if cost.size > MAX_CELLS_FOR_ALL_PEERS:
            return calls
        axes = {"y": np.arange(cost.shape[0]), "x": np.arange(cost.shape[1])}
        friction = xarray.DataArray(cost, axes)
        targets = xarray.zeros_like(friction)
        targets[tuple(source[0])] = 1
        return calls | {
            "scikit-image": lambda: MCP_Geometric(cost).find_costs(source)[0],
            "xarray-spatial": lambda: cost_distance(targets, friction).values,
        }

    def results_agree(peer: str, actual: Array, peer_result: Array) -> bool:
        expected = (
            compute_distances(cost, source, moves=bf.box(1, 1)) if peer == "dijkstra3d" else actual
        )
        return are_distances_equal(expected, peer_result, TOLERANCE)

    table.measure_case(name, make_implementations, results_agree)


def measure_cost_arrays(
    table: Table, generators: list[Callable], shapes: list[tuple[int, ...]], measure_costs: Callable
) -> None:
    for shape in shapes:
        for generate in generators:
            name = f"{generate.__name__.removeprefix('generate_')}-{shape[0]}"
            if table.matches_filter(name):
                measure_costs(table, name, generate(shape, table.settings.random))


def run_terrain_suite(settings: Settings) -> None:
    table = Table("Real costs, 8 moves", settings, mean_target=20, min_target=2)
    generators = [
        cost_generators.generate_terrain,
        cost_generators.generate_photograph,
        cost_generators.generate_noise,
        cost_generators.generate_log_normal,
    ]
    measure_cost_arrays(
        table, generators, [(side, side) for side in (256, 1024, 2500, 8192)], measure_2d
    )
    for name, passable in load_movingai_maps():
        measure_2d(table, name, np.where(passable, 1, np.inf).astype(np.float32))
    table.print_summary()


def run_volumes_suite(settings: Settings) -> None:
    def make_implementations(cost: Array, moves: int) -> Implementations:
        source = sample_cells(np.isfinite(cost), 1, settings.random)
        stencil = bf.cross(1, 3) if moves == 6 else bf.box(1, 1, 3)
        return {
            "brushfire": lambda: compute_distances(cost, source, moves=stencil),
            "dijkstra3d": lambda: search_with_dijkstra3d(cost, source, moves),
        }

    def measure_costs(table: Table, name: str, cost: Array) -> None:
        for moves in 6, 26:
            table.measure_case(
                f"{name}, {moves} moves",
                partial(make_implementations, cost, moves),
                lambda _, actual, peer_result: are_distances_equal(actual, peer_result, TOLERANCE),
            )

    table = Table("Volumes", settings, mean_target=10, min_target=2)
    generators = [
        cost_generators.generate_smooth,
        cost_generators.generate_noise,
        cost_generators.generate_bright_tubes,
        cost_generators.generate_walled_tubes,
    ]
    measure_cost_arrays(
        table, generators, [(side,) * 3 for side in (64, 128, 256, 512)], measure_costs
    )
    table.print_summary()


def run_threads_suite(settings: Settings) -> None:
    """Compares brushfire on two threads with brushfire on one."""

    def measure_costs(table: Table, name: str, cost: Array) -> None:
        def make_implementations() -> Implementations:
            source = sample_cells(np.isfinite(cost), 1, settings.random)
            search = partial(compute_distances, cost, source, spacing=1)
            return {"brushfire": partial(search, threads=2), "one thread": search}

        table.measure_case(
            name, make_implementations, lambda _, parallel, serial: np.array_equal(parallel, serial)
        )

    table = Table("Two threads", settings, min_target=1.6)
    measure_cost_arrays(
        table,
        [cost_generators.generate_terrain, cost_generators.generate_noise],
        [(4096, 4096), (8192, 8192)],
        measure_costs,
    )
    measure_cost_arrays(
        table,
        [cost_generators.generate_smooth, cost_generators.generate_noise],
        [(256,) * 3],
        measure_costs,
    )
    table.print_summary()
    table = Table("Two threads, smaller", settings)
    measure_cost_arrays(
        table,
        [cost_generators.generate_terrain],
        [(side, side) for side in (64, 256, 1024, 2048)],
        measure_costs,
    )
    table.print_summary()
