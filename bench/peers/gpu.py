"""python bench/peers/gpu.py [SUITE [FILTER]]: the GPU engine, and the scaling of CPU threads.

Inputs and results stay on the device. The time of brushfire includes the Grid constructor, the
search and the distance array, and each of its results must equal the CPU's bit for bit. pyorps is
timed without its set-up. A peer that is not installed is skipped.
"""

import argparse
import importlib
import os
from collections.abc import Callable
from functools import partial
from types import ModuleType
from typing import Any

import brushfire as bf
import cost_generators
import cupy
import numpy as np
import torch
import xarray
from harness import Array, measure_min_seconds, measure_seconds, sample_cells

RANDOM = np.random.default_rng()
# A peer's call, and the largest median relative difference from brushfire that is accepted.
Peers = dict[str, tuple[Callable[[], Any], float]]


def import_peer(name: str) -> ModuleType | None:
    try:
        return importlib.import_module(name)
    except ImportError as error:
        print(f"Skipping {name}: {error}")
        return None


def measure_on_device(function: Callable[[], Any]) -> tuple[float, Any]:
    def call_and_synchronize() -> Any:
        result = function()
        torch.cuda.synchronize()
        return result

    call_and_synchronize()
    return measure_min_seconds(call_and_synchronize)


def measure_case(
    name: str, arrays: dict[str, Array], sources: Array, peers: Peers, **options: Any
) -> None:
    device_arrays = {key: cupy.asarray(array) for key, array in arrays.items()}

    def search(inputs: dict[str, Any], device: str | None = None) -> bf.Field:
        return bf.search(bf.Grid(**inputs, **options, device=device), sources)

    seconds, distance = measure_on_device(lambda: search(device_arrays).distance)
    host_seconds, host_distance = measure_on_device(lambda: search(arrays, "cuda").distance)
    cpu_seconds, expected = measure_min_seconds(lambda: search(arrays).distance)
    if not np.array_equal(distance.get(), expected) or not np.array_equal(host_distance, expected):
        raise AssertionError(f"the GPU and the CPU differ on {name}")
    columns = [f"host arrays {host_seconds / seconds:.1f}x", f"CPU {cpu_seconds / seconds:.1f}x"]
    if len(sources) > 1:
        nearest_seconds, nearest = measure_on_device(lambda: search(device_arrays).nearest)
        if not np.array_equal(nearest.get(), search(arrays).nearest):
            raise AssertionError(f"the nearest sources differ on {name}")
        columns.append(f"with nearest {nearest_seconds / seconds:.1f}x")
    for peer, (function, tolerance) in peers.items():
        peer_seconds, result = measure_on_device(function)
        difference = cupy.abs(cupy.asarray(result).reshape(distance.shape) / distance - 1)
        if cupy.median(cupy.nan_to_num(difference)) > tolerance:
            raise AssertionError(f"{peer} and brushfire differ on {name}")
        columns.append(f"{peer} {peer_seconds / seconds:.1f}x")
    print(
        f"{name:30} {1e3 * seconds:8.2f} ms by {search(device_arrays).method:8}",
        *columns,
        sep="  ",
        flush=True,
    )


def make_raster_peers(cost: Array, source: Array, move_count: int) -> Peers:
    peers: Peers = {}
    if pyorps := import_peer("pyorps.utils.sssp_gpu"):
        moves = bf.cross(1) if move_count == 4 else bf.box(1, 1)
        session = pyorps.GpuSsspSession(cost, np.array([offset for offset, _ in moves], np.int8))

        def search_with_pyorps() -> Any:
            session._pred_source = None  # Otherwise the session returns its previous result.
            session.solve(
                np.ravel_multi_index(source[0], cost.shape), download=False, full_repair=False
            )
            return session._d_dist

        # Its diagonal moves average four cells instead of two.
        peers["pyorps"] = search_with_pyorps, 1e-3 if move_count == 4 else 0.5
    if cost.size <= 2048**2 and (xrspatial := import_peer("xrspatial.cost_distance")):
        axes = {"y": np.arange(cost.shape[0]), "x": np.arange(cost.shape[1])}
        friction = xarray.DataArray(cupy.asarray(cost), axes)
        targets = friction.copy(data=cupy.zeros_like(friction.data))
        targets.data[tuple(source[0])] = 1
        peers["xarray-spatial"] = (
            lambda: xrspatial.cost_distance(targets, friction, connectivity=move_count).data,
            1e-3,
        )
    return peers


def make_chamfer_peers(shape: tuple[int, ...], source: Array) -> Peers:
    geodis = import_peer("FastGeodis")
    if geodis is None:
        return {}
    image = torch.zeros((1, 1, *shape), device="cuda")
    mask = torch.ones_like(image)
    mask[(0, 0, *source[0])] = 0
    if len(shape) == 2:
        return {
            "FastGeodis": (partial(geodis.generalised_geodesic2d, image, mask, 1e10, 0.0), 1e-2)
        }
    return {
        "FastGeodis": (
            partial(geodis.generalised_geodesic3d, image, mask, [1.0] * 3, 1e10, 0.0),
            0.5,
        )
    }


def generate_serpentine(shape: tuple[int, ...]) -> Array:
    passable = np.ones(shape, bool)
    passable[1::4, :-1] = passable[3::4, 1:] = False
    return passable


def run_gpu_suite(name_filter: str) -> None:
    print(f"{torch.cuda.get_device_name()}. Each ratio is a time divided by the first time.")
    for shape in (512,) * 2, (2048,) * 2, (8192,) * 2, (256,) * 3:
        size = "x".join(map(str, shape))
        if name_filter not in size:
            continue
        passable = np.ones(shape, bool)
        source = sample_cells(passable, 1, RANDOM)
        is_2d = len(shape) == 2
        smooth = cost_generators.generate_terrain if is_2d else cost_generators.generate_smooth
        for generate in smooth, cost_generators.generate_noise:
            cost = generate(shape, RANDOM)
            name = f"{generate.__name__.removeprefix('generate_')} {size}"
            options = {"spacing": 1, "corners": "cut"}
            for moves in (4, 8) if is_2d else (6, 26):
                peers = make_raster_peers(cost, source, moves) if is_2d else {}
                measure_case(
                    f"{name}, {moves} moves", {"cost": cost}, source, peers, moves=moves, **options
                )
            measure_case(
                f"{name}, 100 sources",
                {"cost": cost},
                sample_cells(passable, 100, RANDOM),
                {},
                **options,
            )
        measure_case(
            f"no walls {size}",
            {"passable": passable},
            source,
            make_chamfer_peers(shape, source),
            spacing=1,
        )
        passable = RANDOM.random(shape, np.float32) > 0.25
        measure_case(
            f"25% walls {size}", {"passable": passable}, sample_cells(passable, 3, RANDOM), {}
        )
        if is_2d:
            measure_case(
                f"serpentine {size}",
                {"passable": generate_serpentine(shape)},
                np.array([[0, 0]]),
                {},
            )


def run_threads_suite(name_filter: str) -> None:
    def measure_scaling(name: str, function: Callable[..., Array]) -> None:
        serial_seconds, expected = measure_seconds(partial(function, threads=1))
        columns = []
        for threads in (count for count in (2, 4, 8, 16) if count <= len(os.sched_getaffinity(0))):
            seconds, result = measure_min_seconds(partial(function, threads=threads))
            if not np.array_equal(result, expected):
                raise AssertionError(f"{threads} threads change the result on {name}")
            columns.append(f"{threads} threads {serial_seconds / seconds:.1f}x")
        print(f"{name:30} {1e3 * serial_seconds:8.1f} ms", *columns, sep="  ", flush=True)

    for name, generate, shape in (
        ("terrain 8192x8192", cost_generators.generate_terrain, (8192, 8192)),
        ("smooth 256x256x256", cost_generators.generate_smooth, (256, 256, 256)),
    ):
        if name_filter in name:
            grid = bf.Grid(cost=generate(shape, RANDOM), spacing=1)
            source = tuple(int(side * 0.4) for side in shape)
            measure_scaling(
                name,
                lambda threads, grid=grid, source=source: (
                    bf.search(grid, source, threads=threads).distance
                ),
            )
    if name_filter in "tables 1024x1024":
        grid = bf.Grid(cost=cost_generators.generate_terrain((1024, 1024), RANDOM), spacing=1)
        cells = sample_cells(grid.passable, 128, RANDOM)
        measure_scaling("tables 1024x1024", partial(bf.tables, grid, cells, cells))


if __name__ == "__main__":
    suites = {"gpu": run_gpu_suite, "threads": run_threads_suite}
    parser = argparse.ArgumentParser()
    parser.add_argument("suite", nargs="?", default="all", choices=["all", *suites])
    parser.add_argument("filter", nargs="?", default="", help="a part of a size, such as 2048")
    arguments = parser.parse_args()
    for suite_name, run_suite in suites.items():
        if arguments.suite in ("all", suite_name):
            run_suite(arguments.filter)
