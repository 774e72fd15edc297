"""Dask searches: compared with xarray-spatial and bf.search, and on data larger than memory."""

import tempfile
from pathlib import Path

import brushfire as bf
import numpy as np
from cost_generators import generate_terrain
from harness import (
    Settings,
    are_distances_equal,
    format_ratio,
    measure_min_seconds,
    measure_seconds,
)


def format_statistics(field: "bf.dask.ChunkedField") -> str:
    return f"{field.runs / field.distance.npartitions:.1f} runs per chunk, borders {field.border_bytes / 1e6:.1f} MB"


def run_dask_suite(settings: Settings) -> None:
    import dask.array as da
    import xarray as xr
    from xrspatial import cost_distance

    side, grid_options = 8192, {"moves": 8, "step": "mean", "corners": "cut"}
    cost = generate_terrain((side, side), settings.random)
    for count in (1, 64):
        sources = settings.random.integers(0, side, (count, 2))
        in_memory_seconds, expected = measure_min_seconds(
            lambda sources=sources: bf.search(bf.Grid(cost=cost, **grid_options), sources).distance
        )
        for chunk_size in (1024, 2048):
            chunks = da.from_array(cost, chunk_size, name=False)

            def search_chunks(
                chunks: da.Array = chunks, sources: np.ndarray = sources
            ) -> tuple[str, np.ndarray]:
                field = bf.dask.search(cost=chunks, sources=sources, progress=False, **grid_options)
                return format_statistics(field), field.distance.compute()

            chunked_seconds, (note, distance) = measure_min_seconds(search_chunks)
            if not np.array_equal(distance, expected):
                raise AssertionError("the chunked distances differ from bf.search")
            print(
                f"{count} sources, chunks of {chunk_size}: {chunked_seconds:.2f} s, {chunked_seconds / in_memory_seconds:.2f}x in memory (at most 4); {note}"
            )
    if settings.filter != "alone":
        source_mask = np.zeros(cost.shape, np.float32)
        source_mask[tuple(sources.T)] = 1
        coords = {"y": np.arange(side, dtype=float), "x": np.arange(side, dtype=float)}
        peer_seconds, peer_distance = measure_seconds(
            lambda: (
                cost_distance(
                    xr.DataArray(da.from_array(source_mask, chunk_size, name=False), coords),
                    xr.DataArray(chunks, coords),
                ).values
            )
        )
        note = (
            "" if are_distances_equal(expected, peer_distance, 1e-4) else "; its distances differ"
        )
        print(
            f"xarray-spatial takes {peer_seconds:.0f} s: {format_ratio(peer_seconds / chunked_seconds, 10)}{note}"
        )


def run_cluster_suite(settings: Settings) -> None:
    import dask.array as da
    from distributed import Client, LocalCluster

    side, chunk_size = 32768, 2048
    tile = generate_terrain((chunk_size, chunk_size), settings.random)

    def get_mirrored_tile(block_id: tuple[int, int]) -> np.ndarray:
        return tile[:: 1 - 2 * (block_id[0] % 2), :: 1 - 2 * (block_id[1] % 2)]

    def read_peak_kilobytes() -> str:
        return next(
            line.split()[1]
            for line in Path("/proc/self/status").read_text().splitlines()
            if "VmHWM" in line
        )

    with tempfile.TemporaryDirectory() as directory:
        da.map_blocks(
            get_mirrored_tile, chunks=((chunk_size,) * (side // chunk_size),) * 2, meta=tile[:0, :0]
        ).to_zarr(f"{directory}/cost")
        cluster = LocalCluster(
            n_workers=2,
            threads_per_worker=1,
            memory_limit="2GB",
            host="127.0.0.1",
            dashboard_address=None,
        )
        with cluster, Client(cluster) as client:
            sources = settings.random.integers(0, side, (16, 2))
            search_seconds, field = measure_seconds(
                lambda: bf.dask.search(
                    cost=da.from_zarr(f"{directory}/cost"), sources=sources, moves=8, step="mean"
                )
            )
            write_seconds, _ = measure_seconds(
                lambda: field.distance.to_zarr(f"{directory}/distance")
            )
            peaks = [
                f"{int(kilobytes) / 1e6:.2f}"
                for kilobytes in client.run(read_peak_kilobytes).values()
            ]
        # In a window over four chunks, a search from the boundary must reproduce the distances.
        window = np.s_[chunk_size - 300 : chunk_size + 300, chunk_size - 300 : chunk_size + 300]
        cost, saved = (
            da.from_zarr(f"{directory}/{name}")[window].compute() for name in ("cost", "distance")
        )
        fixed_cells = np.pad(np.zeros((598, 598), bool), 1, constant_values=True) | (saved == 0)
        if not np.array_equal(
            bf.search(bf.Grid(cost=cost, moves=8, step="mean"), fixed_cells, start=saved).distance,
            saved,
        ):
            raise AssertionError("the saved distances differ from a search of the window")
        print(
            f"{side} x {side}: borders {search_seconds:.0f} s, writing {write_seconds:.0f} s; {format_statistics(field)}; peaks {peaks} GB"
        )
