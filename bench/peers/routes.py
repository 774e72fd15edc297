"""Compares bf.route with pyastar2d and tcod."""

import brushfire as bf
import numpy as np
from harness import Array, Implementations, Settings, Table, find_data_files


def run_routes_suite(settings: Settings) -> None:
    """Uses four moves, because the peers define diagonal edge costs differently."""
    import pyastar2d
    import tcod.path

    table = Table("twenty routes, 4 moves", settings, mean_target=5)
    for path in find_data_files("movingai/*.map"):
        grid = bf.read(path, moves=4)
        lines = path.with_suffix(".map.scen").read_text().splitlines()[1:]
        queries = np.array([line.split()[-5:-1] for line in lines if line.strip()], int)
        weights = np.where(grid.passable, 1, np.inf).astype(np.float32)
        tcod_astar = tcod.path.AStar(grid.passable.astype(np.int8), diagonal=0)

        def make_implementations(
            grid: bf.Grid = grid,
            queries: Array = queries,
            weights: Array = weights,
            tcod_astar: tcod.path.AStar = tcod_astar,
        ) -> Implementations:
            endpoints = [
                ((y, x), (v, u)) for x, y, u, v in settings.random.choice(queries, 20).tolist()
            ]
            return {
                "brushfire": lambda: [bf.route(grid, *pair).cost for pair in endpoints],
                "pyastar2d": lambda: [
                    len(pyastar2d.astar_path(weights, *pair)) - 1 for pair in endpoints
                ],
                "tcod": lambda: [
                    len(tcod_astar.get_path(*start, *goal)) for start, goal in endpoints
                ],
            }

        # tcod's A* does not always find a shortest path.
        table.measure_case(
            path.stem,
            make_implementations,
            lambda peer, actual, peer_result: (
                np.all(np.less_equal(actual, peer_result))
                if peer == "tcod"
                else actual == peer_result
            ),
        )
    table.print_summary()
