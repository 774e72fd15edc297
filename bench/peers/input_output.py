"""Times input and output: each dtype and memory order, and each file reader and writer."""

import subprocess
import tempfile
from functools import partial
from pathlib import Path

import brushfire as bf
import numpy as np
from harness import Array, Settings, measure_min_seconds

SIDES = (32, 1000, 3200)
DTYPES = ("?", "u1", "i2", "i4", "i8", "u8", "f2", "f4", "f8", ">i4", ">f8")


def print_row(name: str, seconds: float, baseline_seconds: float, cell_count: int) -> None:
    print(
        f"{name:34} {1e3 * seconds:9.3f} ms {1e9 * seconds / cell_count:7.1f} ns per cell {seconds / baseline_seconds:7.1f}x",
        flush=True,
    )


def run_arrays_suite(settings: Settings) -> None:
    print("\nBuilding a Grid, against NumPy's copy of the array into C order")
    for side in SIDES:
        for dtype in DTYPES:
            cost = settings.random.integers(1, 9, (side, side)).astype(dtype)
            expected = bf.search(bf.Grid(cost=cost.astype(float)), (0, 0)).distance
            for order, array in {
                "C": cost,
                "F": np.asfortranarray(cost),
                "strided": np.repeat(cost, 2, axis=1)[:, ::2],
                "flipped": cost[::-1, ::-1].copy()[::-1, ::-1],
            }.items():
                seconds, grid = measure_min_seconds(partial(bf.Grid, cost=array, threads=1))
                if not np.array_equal(bf.search(grid, (0, 0)).distance, expected):
                    raise AssertionError(f"the distances differ for {dtype} {order}")
                print_row(
                    f"{side} {dtype} {order}",
                    seconds,
                    measure_min_seconds(array.copy)[0],
                    cost.size,
                )


def write_inputs(passable: Array, cost: Array, directory: Path) -> None:
    import tifffile
    from PIL import Image

    side = len(passable)
    rows = (
        np.pad(np.where(passable, ord("."), ord("@")), ((0, 0), (0, 1)), constant_values=ord("\n"))
        .astype(np.uint8)
        .tobytes()
    )
    (directory / "in.txt").write_bytes(rows.replace(b"@", b"#"))
    (directory / "in.map").write_bytes(
        b"type octile\nheight %d\nwidth %d\nmap\n" % (side, side) + rows
    )
    np.savetxt(directory / "in.csv", cost, "%.3f", ",")
    np.save(directory / "in.npy", cost)
    tifffile.imwrite(directory / "in.tif", cost)
    for suffix in ("png", "pgm"):
        Image.fromarray(passable * np.uint8(254)).save(directory / f"in.{suffix}")
    (directory / "in.yaml").write_text(
        "image: in.pgm\nresolution: 1\norigin: [0, 0, 0]\nnegate: 0\noccupied_thresh: 0.65\nfree_thresh: 0.196\n"
    )
    nodes = np.arange(side * side // 2)
    edges = np.transpose([nodes + 1, (nodes * 7 + 1) % len(nodes) + 1, nodes % 9 + 1])
    text = "\n".join(f"{tail} {head} {weight}" for tail, head, weight in edges.tolist()) + "\n"
    count = len(nodes)
    (directory / "in.edges").write_text(f"# Nodes: {count}\n{text}")
    (directory / "in.gr").write_text(f"p sp {count} {count}\na " + text.replace("\n", "\na ")[:-2])
    (directory / "in.mtx").write_text(
        f"%%MatrixMarket matrix coordinate integer general\n{count} {count} {count}\n{text}"
    )


def run_files_suite(settings: Settings) -> None:
    print("\nReading and saving, against a search of the same grid")
    for side in SIDES:
        passable = settings.random.random((side, side)) < 0.8
        passable[0, 0] = True
        cost = 1 + settings.random.random((side, side), np.float32)
        sources = settings.random.permutation(np.argwhere(passable))[:16]
        baseline_seconds, integer_field = measure_min_seconds(
            partial(bf.search, bf.Grid(passable), sources, threads=1)
        )
        float_field = bf.search(bf.Grid(cost=cost, moves=8), sources)
        with tempfile.TemporaryDirectory() as name:
            directory = Path(name)
            write_inputs(passable, cost, directory)
            calls = {
                f"read {path.suffix}": partial(bf.read, path)
                for path in sorted(directory.iterdir())
            }
            for suffix in ("npy", "csv", "txt", "tif", "png"):
                for label, field, layer in [
                    ("integer", integer_field, "distance"),
                    ("float", float_field, "distance"),
                    ("nearest", integer_field, "nearest"),
                    ("direction", integer_field, "direction"),
                ]:
                    if (suffix, layer) != ("png", "direction"):
                        calls[f"save .{suffix} {label}"] = partial(
                            field.save, directory / f"out.{suffix}", layer
                        )
            for suffix in ("map", "npy", "tif"):
                command = [
                    "brushfire",
                    "distance",
                    directory / f"in.{suffix}",
                    "--from",
                    "0,0",
                    "-o",
                    directory / "out.npy",
                ]
                calls[f"command .{suffix} to .npy"] = partial(subprocess.run, command, check=True)
            for label, call in calls.items():
                if settings.filter in f"{side} {label}":
                    print_row(
                        f"{side} {label}",
                        measure_min_seconds(call)[0],
                        baseline_seconds,
                        side * side,
                    )
