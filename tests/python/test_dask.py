"""Compares chunked searches with the in-memory search."""

import gc
import os
import signal
import subprocess
import sys
import threading
import time

import brushfire as bf
import dask
import dask.array as da
import numpy as np
import pytest
import xarray as xr
import zarr
from brushfire.dask._cache import ChunkCache, chunk_cache
from conftest import raises_error
from distributed import Client, LocalCluster


def generate_chunk_sizes(size, random):
    cuts = np.unique(random.integers(1, size + 1, random.choice([0, 2, 4])))
    return tuple(np.diff(np.union1d([0, size], cuts)).tolist())


def expect_equal(chunks, passable=None, cost=None, *, grid=None, **search):
    def to_chunked(array):
        is_image = np.ndim(array) >= len(chunks) and np.shape(array)[-len(chunks) :] == tuple(
            map(sum, chunks)
        )
        return (
            da.from_array(array, (-1,) * (array.ndim - len(chunks)) + chunks) if is_image else array
        )

    expected = bf.search(bf.Grid(passable, cost, **grid or {}), **search)
    field = bf.dask.search(
        to_chunked(passable),
        to_chunked(cost),
        **{**(grid or {}), "regions": to_chunked((grid or {}).get("regions"))},
        **{name: to_chunked(value) for name, value in search.items()},
    )
    for actual, reference in [
        (field.distance, expected.distance),
        (field.nearest, expected.nearest),
    ]:
        values = actual.compute()
        assert (actual.chunks, actual.dtype, values.dtype) == (
            chunks,
            reference.dtype,
            reference.dtype,
        )
        assert np.array_equal(values, reference)
    return field


def generate_grid(shape, random):
    def choose_one(*choices):
        return choices[random.integers(len(choices))]

    is_2d = len(shape) == 2
    moves = (
        choose_one(4, 8, 16, "hex", "hex-odd-r", "hex-even-q", bf.cross(0) + bf.box(2, 1))
        if is_2d
        else choose_one(6, 26)
    )
    grid = {
        "moves": moves,
        "step": choose_one("enter", "mean", "move"),
        "corners": choose_one("sealed", "clear", "cut"),
    }
    if isinstance(moves, list):
        grid["step"] = "enter"
    if is_2d and moves == 8:
        grid["spacing"] = choose_one(None, (2, 0.3), (1.5, random.random(shape[0]) + 1))
    if grid.get("spacing") is None and random.random() < 0.3:
        grid["wrap"] = [size % 2 == 0 for size in shape]
    if random.random() < 0.3:
        grid["links"] = [
            (*random.integers(0, shape, (2, len(shape))), choose_one(0, 1, 3)) for _ in range(6)
        ]
    layers = (len(bf.Grid(np.ones((2,) * len(shape)), moves=moves).moves),) * (
        grid["step"] == "move"
    )
    costs = random.integers(0, 4, layers + shape)
    cost = choose_one(
        costs,
        costs > 1,
        costs / 10,
        random.random(costs.shape, np.float32),
        np.ma.masked_equal(costs, 3),
    )
    return choose_one(None, random.random(shape) > 0.2), cost, grid


@pytest.mark.parametrize("seed", range(180))
def test_random_searches(seed, monkeypatch):
    random = np.random.default_rng(seed)
    monkeypatch.setattr(ChunkCache, "BYTES_PER_THREAD", 2**20 * (seed % 2))
    shape = tuple(
        random.integers(3, 44, 2).tolist() if seed % 5 else random.integers(3, 11, 3).tolist()
    )
    passable, cost, grid = generate_grid(shape, random)
    mask = random.random(shape) < 0.01
    cells = random.integers(0, shape, (5, len(shape)))
    search = [
        {"sources": cells[:1]},
        {"sources": cells, "start": random.integers(-3, 9, 5)},
        {"sources": cells, "labels": random.integers(-2, 3, 5), "start": 0.1},
        {"sources": mask, "start": random.random(shape)},
        {"sources": mask, "start": random.integers(0, 3, mask.sum())},
        {"labels": (mask * random.integers(1, 9, shape)).astype(np.uint16)},
        {"sources": []},
    ][seed % 7]
    limit = 6 if random.random() < 0.2 else None
    chunks = tuple(generate_chunk_sizes(size, random) for size in shape)
    if seed % 9 == 0:
        chunks = ((1,) * shape[0], *((size,) for size in shape[1:]))
    if seed >= 120:
        # Blocks of 4 cells per axis, so that regions span chunk borders.
        block_labels = random.choice([0, 1, 1, 1, 1, 1, 7, 2**40], (11,) * len(shape))
        regions = block_labels[tuple(np.indices(shape) // 4)]
        grid["regions"] = np.ma.masked_equal(regions, 7) if seed % 3 == 0 else regions
        if seed % 4 == 1:
            passable, cost, grid["step"] = None, None, "enter"
    expect_equal(
        chunks,
        passable,
        cost,
        grid=grid,
        limit=limit,
        reverse=seed % 4 == 0,
        on_wall="skip",
        **search,
    )


def make_spiral(side):
    open_cells = np.ones((side, side), bool)
    for ring in range(1, side // 2, 2):
        open_cells[ring, ring - 1 : -ring] = open_cells[-ring - 1, ring:-ring] = False
        open_cells[ring:-ring, -ring - 1] = open_cells[ring + 2 : -ring, ring] = False
    return open_cells


def test_a_spiral_enters_each_chunk_many_times():
    field = expect_equal(((50, 51), (47, 54)), make_spiral(101), sources=[(0, 0), (0, 1)])
    assert field.runs > 80


def test_coordinates_set_the_spacing_and_are_preserved():
    coords = {"lat": np.linspace(60, 50, 30), "lon": np.linspace(0, 9, 40)}
    cost = xr.DataArray(np.random.default_rng(0).random((30, 40)), coords)
    field = bf.dask.search(cost=cost.chunk(11), sources=(3, 4))
    xr.testing.assert_identical(
        field.distance.compute(), bf.search(bf.Grid(cost=cost), (3, 4)).distance
    )


@pytest.mark.parametrize(
    ("arguments", "code", "argument", "cell", "fragment"),
    [
        ({"sources": (9, 0)}, "out_of_bounds", "sources", (9, 0), None),
        ({"sources": (5, 5)}, "on_wall", "sources", (5, 5), None),
        (
            {"sources": [(0, 1)], "start": [1, 2]},
            "wrong_shape",
            "start",
            None,
            "2 values for 1 sources",
        ),
        (
            {"cost": np.pad([[-1]], ((4, 1), (5, 0)))},
            "negative_cost",
            "cost",
            (4, 5),
            "passable=cost >= 0",
        ),
        ({"cost": np.pad([[-1]], ((3, 2), (0, 5)))}, "negative_cost", "cost", (3, 0), "-1"),
        (
            {"cost": np.pad([[-1]], ((0, 5), (1, 4))), "wrap": True},
            "negative_cost",
            "cost",
            (0, 1),
            "-1",
        ),
        (
            {"cost": np.pad([[[-1]]], ((2, 1), (4, 1), (5, 0))), "step": "move"},
            "negative_cost",
            "cost",
            (2, 4, 5),
            "-1",
        ),
        ({"start": np.zeros((6, 6))}, "incompatible_arguments", "start", None, "sources"),
        (
            {"sources": (0, 1), "start": np.ma.masked_all(1)},
            "invalid_value",
            "start",
            None,
            "masked",
        ),
        (
            {"sources": (0, 1), "start": np.ma.masked_all((6, 6))},
            "invalid_value",
            "start",
            None,
            "masked",
        ),
    ],
)
def test_errors(arguments, code, argument, cell, fragment):
    with raises_error(ValueError, fragment, code=code, argument=argument, cell=cell):
        bf.dask.search(~da.eye(6, chunks=3, dtype=bool), **arguments)


def test_invalid_options():
    with raises_error(ValueError, "moves=26", "2D"):
        bf.dask.search(da.ones((6, 6)), moves=26)
    with raises_error(TypeError, argument="progress"):
        bf.dask.search(da.ones((6, 6)), progress="bar")


def test_an_overflow_names_a_cell_of_the_full_grid():
    cost = da.from_array(np.array([[0, 0, 0, 0, 0, 0, 1e308, 1e308]]), chunks=4)
    with raises_error(OverflowError, code="overflow", cell=(0, 7)):
        bf.dask.search(cost=cost, sources=(0, 0))


def test_the_default_thread_count_is_the_cpu_quota(monkeypatch):
    monkeypatch.setattr("brushfire.dask._executor.CPU_COUNT", 1)
    thread_ids = set()

    def record_thread(block):
        thread_ids.add(threading.get_ident())
        return block

    passable = da.ones((64, 64), chunks=8).map_blocks(record_thread, meta=np.ones((0, 0)))
    bf.dask.search(passable, sources=(0, 0))
    assert len(thread_ids) == 1


def test_progress_is_printed_or_reported(capsys):
    with dask.config.set(scheduler="sync"):
        bf.dask.search(da.ones((8, 8), chunks=4), sources=(0, 0), progress=True)
    assert "distances: 4 of 4 chunks" in capsys.readouterr().err
    bf.dask.search(da.ones((8, 8), chunks=4), sources=(0, 0), progress=lambda _: None)


@pytest.mark.parametrize("result", [False, np.False_, 0])
def test_a_falsy_progress_result_cancels(result):
    with raises_error(bf.Cancelled, code="cancelled"):
        bf.dask.search(da.ones((8, 8), chunks=4), sources=(0, 0), progress=lambda _: result)


def test_memory_error_suggests_chunked_search():
    with pytest.raises(MemoryError, match=r"docs/dask\.md"):
        bf.Grid(np.broadcast_to(True, (10**6, 10**6)))


def test_a_cluster_survives_the_loss_of_a_worker(tmp_path):
    cost = np.random.default_rng(1).random((240, 240), np.float32)
    da.from_array(cost, 40).to_zarr(tmp_path / "cost.zarr")
    sources = [(3, 4), (200, 100)]
    expected = bf.search(bf.Grid(cost=cost, moves=8), sources)
    cluster = LocalCluster(
        n_workers=2,
        threads_per_worker=1,
        host="127.0.0.1",
        dashboard_address=None,
        local_directory=tmp_path,
    )
    with cluster, Client(cluster) as client:
        worker_pids = list(client.run(os.getpid).values())[:1]
        fractions = []

        def kill_worker_during_search(fraction):
            fractions.append(fraction)
            if len(fractions) == 36 + 15:
                os.kill(worker_pids.pop(), signal.SIGKILL)

        field = bf.dask.search(
            cost=da.from_zarr(tmp_path / "cost.zarr"),
            sources=sources,
            moves=8,
            progress=kill_worker_during_search,
        )
        assert not worker_pids
        field.distance.to_zarr(tmp_path / "distance.zarr")
        assert np.array_equal(da.from_zarr(tmp_path / "distance.zarr").compute(), expected.distance)
        assert np.array_equal(field.nearest.compute(), expected.nearest)
        in_memory = bf.dask.search(
            cost=da.from_array(cost, 120).persist(), sources=sources, moves=8
        )
        assert np.array_equal(in_memory.distance.compute(), expected.distance)
        cost[130, 150] = -1
        with raises_error(ValueError, code="negative_cost", argument="cost", cell=(130, 150)):
            bf.dask.search(cost=da.from_array(cost, 120), sources=sources)


def test_nodata_in_chunked_integers():
    cost = xr.DataArray(np.uint8([[1, 255, 1], [1, 2, 1]]), attrs={"_FillValue": 255})
    expected = bf.search(bf.Grid(cost=cost), (0, 0)).distance
    for field in (
        bf.dask.search(cost=cost.chunk(2), sources=(0, 0)),
        bf.search(bf.Grid(cost=cost.chunk(2)), (0, 0)),
    ):
        assert field.distance.dtype == np.int32
        xr.testing.assert_equal(field.distance.compute(), expected)


def make_masked_blocks(array, chunks):
    """Returns a Dask array with unmasked metadata. Only blocks with a masked element are masked."""

    def read_block(block_info):
        block = array[tuple(slice(*span) for span in block_info[None]["array-location"])]
        return block if block.mask.any() else block.data

    chunks = da.empty(array.shape, chunks=chunks).chunks
    return da.map_blocks(read_block, chunks=chunks, meta=np.empty((0, 0), array.dtype))


@pytest.mark.parametrize("name", ["cost", "passable", "regions", "labels", "sources"])
@pytest.mark.parametrize("chunks", [4, (6, 12), 12])
def test_masks_of_blocks_are_honoured(name, chunks):
    mask = np.zeros((12, 12), bool)
    mask[:7, 3] = mask[4, 8:] = True
    arrays = {"cost": np.arange(144).reshape(12, 12), "passable": np.ones((12, 12), bool)}
    arrays[name] = np.ma.array(np.ones((12, 12), bool if name == "sources" else int), mask=mask)
    chunked = {key: da.from_array(array, 4) for key, array in arrays.items() if key != name}
    chunked[name] = make_masked_blocks(arrays[name], chunks)
    search = {name: arrays.pop(name)} if name in ("labels", "sources") else {"sources": (0, 0)}
    expected = bf.search(bf.Grid(**arrays, moves=8), **search)
    field = bf.dask.search(**search | chunked, moves=8)
    assert np.array_equal(field.distance.compute(), expected.distance)
    assert np.array_equal(field.nearest.compute(), expected.nearest)


@pytest.mark.parametrize("name", ["cost", "passable", "regions"])
def test_an_in_memory_grid_honours_the_masks_of_blocks(name):
    array = make_masked_blocks(np.ma.array([[1, 1, 1]], mask=[[0, 1, 0]]), 2)
    assert bf.search(bf.Grid(**{name: array}), (0, 0)).reached.tolist() == [[True, False, False]]


def test_a_masked_block_of_start_is_an_error():
    start = make_masked_blocks(np.ma.masked_equal(np.eye(4), 1), 2)
    with raises_error(ValueError, "masked", argument="start"):
        bf.dask.search(da.ones((4, 4), chunks=2), sources=(0, 1), start=start)


def test_a_zarr_array_keeps_its_chunks():
    cost = zarr.full((40, 50), 1, chunks=(16, 32), dtype="uint8")
    with dask.config.set({"array.chunk-size": "64B"}):
        field = bf.dask.search(np.ones((40, 50), bool), cost, sources=(0, 0))
    assert field.distance.chunks == ((16, 16, 8), (32, 18))
    assert field.distance[39, 49].compute() == 88


def test_chunks_of_an_unchunked_array_have_a_bounded_cell_count():
    field = bf.dask.search(np.ones((2049, 2049), bool), sources=[])
    assert field.distance.chunksize == (2048, 2048)


@pytest.mark.parametrize(
    ("stored_chunks", "expected_chunks"), [((16, 32), (16, 32)), ((1, 64), (8, 64))]
)
def test_a_lazily_indexed_data_array_is_read_by_chunk(
    stored_chunks, expected_chunks, tmp_path, monkeypatch
):
    cost = np.random.default_rng(0).random((64, 64), np.float32)
    dataset = xr.Dataset({"cost": (("y", "x"), cost), "sources": (("x", "y"), cost.T < 0.01)})
    encoding = {name: {"chunks": stored_chunks} for name in dataset}
    dataset.to_zarr(tmp_path / "a.zarr", encoding=encoding, consolidated=False)
    lazy = xr.open_dataset(tmp_path / "a.zarr", engine="zarr", consolidated=False)
    read_sizes = []
    read_selection = zarr.Array.__getitem__

    def record_read(array, selection):
        values = read_selection(array, selection)
        read_sizes.append(values.size)
        return values

    monkeypatch.setattr(zarr.Array, "__getitem__", record_read)
    with dask.config.set({"array.chunk-size": "2KiB"}):
        distance = bf.dask.search(cost=lazy.cost, sources=lazy.sources).distance
    assert distance.data.chunksize == expected_chunks
    assert np.array_equal(distance, bf.search(bf.Grid(cost=cost), cost < 0.01).distance)
    assert 0 < max(read_sizes) < cost.size


def test_a_memory_map_is_not_copied(tmp_path, monkeypatch):
    cost = np.memmap(tmp_path / "cost", np.uint8, "w+", shape=(20, 30))
    cost[...] = 2
    monkeypatch.setattr(np.memmap, "copy", lambda *_: pytest.fail("copied"), raising=False)
    with dask.config.set({"array.chunk-size": "100B"}):
        distance = bf.dask.search(cost=cost, sources=(0, 0)).distance
    assert distance.chunksize == (10, 10)
    assert distance[19, 29].compute() == 96


def test_deleting_a_field_clears_the_local_cache():
    gc.collect()
    initial_keys = set(chunk_cache._entries)
    field = bf.dask.search(da.ones((8, 8), chunks=4), sources=(0, 0))
    assert len(set(chunk_cache._entries) - initial_keys) == 4
    del field
    assert set(chunk_cache._entries) <= initial_keys


def test_deleting_a_field_clears_the_caches_of_workers(tmp_path):
    cluster = LocalCluster(
        n_workers=1, host="127.0.0.1", dashboard_address=None, local_directory=tmp_path
    )
    with cluster, Client(cluster) as client:

        def count_cached_chunks():
            return len(sys.modules["brushfire.dask._cache"].chunk_cache._entries)

        fields = [bf.dask.search(da.ones((8, 8), chunks=4), sources=(0, 0)) for _ in range(2)]
        assert sum(client.run(count_cached_chunks).values()) == 8
        fields.pop()
        deadline = time.monotonic() + 30
        while sum(client.run(count_cached_chunks).values()) != 4:
            assert time.monotonic() < deadline
    fields.pop()  # The client is closed.


QUERY_PLANNING_SCRIPT = """
import dask
dask.config.set({"array.query-planning": True})
import brushfire as bf, dask.array as da, numpy as np, xarray as xr, zarr

cost = np.ma.masked_equal(np.random.default_rng(0).integers(0, 9, (12, 12)), 0)
sources = (cost == 1).filled(False)
expected = bf.search(bf.Grid(cost=cost, moves=8), sources)
for chunked_cost in [
    da.from_array(cost, 5),
    (da.from_array(cost, 5) + 0).persist(),
    da.from_array(cost.T * 1, (3, 7)).T.rechunk(4),
    zarr.array(cost.astype(float).filled(np.nan), chunks=(5, 6)),
    xr.DataArray(cost.data, attrs={"_FillValue": 0}),
]:
    field = bf.dask.search(cost=chunked_cost, sources=da.from_array(sources, 7), moves=8)
    assert isinstance(getattr(field.distance, "data", field.distance), da.Array)
    assert np.array_equal(field.distance.compute(), expected.distance)
    assert np.array_equal((field.nearest[2:] + 1).compute(), expected.nearest[2:] + 1)
first, second = (bf.dask.search(da.ones((4, 4), chunks=2), sources=(i, 0)) for i in (0, 3))
assert (first.distance - second.distance).compute()[:, 0].tolist() == [-3, -1, 1, 3]
"""


def test_query_planning():
    # Dask reads the setting once, when dask.array is imported.
    subprocess.run([sys.executable, "-c", QUERY_PLANNING_SCRIPT], check=True)


@pytest.mark.parametrize("chunks", [7, (1, 40), 40])
def test_a_thin_network_requires_corners(chunks):
    skeleton = np.eye(40, dtype=bool)
    with pytest.raises(ValueError, match="corners") as expected:
        bf.Grid(skeleton, moves=8)
    cost = np.where(skeleton, 1.0, np.nan)
    for name, array in [("passable", skeleton), ("cost", cost), ("regions", skeleton * 5)]:
        with raises_error(ValueError, expected.value, argument="corners"):
            bf.dask.search(**{name: da.from_array(array, chunks)}, sources=(0, 0), moves=8)


@pytest.mark.parametrize(
    "options", [{"corners": "cut", "moves": 8}, {"corners": "sealed", "moves": 8}, {}]
)
def test_a_thin_network_with_corners_or_without_diagonals(options):
    expect_equal(((20, 20), (25, 15)), np.eye(40, dtype=bool), grid=options, sources=(0, 0))


def test_a_chunk_that_resembles_a_thin_network_is_searched():
    passable = np.ones((40, 40), bool)
    passable[:20, :20] = np.eye(20)
    expect_equal(((20, 20), (20, 20)), passable, grid={"moves": 8}, sources=(39, 0))
    # A loop whose ends touch diagonally, and are connected through other chunks.
    passable[...] = False
    passable[10, 10:31] = passable[10:31, 30] = passable[30, 9:31] = passable[11:31, 9] = True
    expect_equal(((20, 20), (20, 20)), passable, grid={"moves": 8}, sources=(10, 10))
