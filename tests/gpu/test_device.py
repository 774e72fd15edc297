"""The GPU engine on a real device, against the CPU. scripts/check-gpu runs these tests."""

import concurrent.futures
import os
import pickle

import brushfire as bf
import cupy
import numpy as np
import pytest
import torch

os.environ["XLA_PYTHON_CLIENT_PREALLOCATE"] = "false"


def upload_with_jax(array):
    import jax

    return jax.numpy.asarray(array)


UPLOADS = {
    "cupy": cupy.asarray,
    "torch": lambda array: torch.as_tensor(array, device="cuda"),
    "jax": upload_with_jax,
}


def download(array):
    return np.from_dlpack(array, device="cpu")


def assert_same_field(field, expected):
    for name in "distance", "nearest", "reached":
        np.testing.assert_array_equal(
            download(getattr(field, name)), getattr(expected, name), name, strict=True
        )


def generate_case(random):
    ndim = random.choice([2, 2, 3])
    shape = tuple(random.integers(1, 300 if ndim == 2 else 45, ndim))
    arrays = {}
    kind = random.choice(["unit", "zero-one", "integer", "float32", "float64"])
    if kind == "unit" or random.random() < 0.5:
        arrays["passable"] = random.random(shape) > random.choice([0, 0.1, 0.35])
    if kind in ("zero-one", "integer"):
        arrays["cost"] = random.integers(
            0, 2 if kind == "zero-one" else random.choice([9, 10**7]), shape, np.int32
        )
    elif kind != "unit":
        arrays["cost"] = np.exp(2 * random.standard_normal(shape)).astype(kind)
        arrays["cost"][random.random(shape) < 0.03] = random.choice([0, np.nan, np.inf])
    if random.random() < 0.25:
        arrays["regions"] = (np.indices(shape).sum(axis=0) // 37 % 3).astype(np.int64)
    options = {"moves": int(random.choice([4, 8, 16] if ndim == 2 else [6, 18, 26]))}
    options["corners"] = str(random.choice(["sealed", "clear", "cut"]))
    if random.random() < 0.4:
        options["spacing"] = random.uniform(0.5, 2, ndim)
    source_count = random.choice([1, 3, 200])
    search = {
        "sources": random.integers(0, shape, (source_count, ndim)),
        "on_wall": "skip",
        "reverse": random.random() < 0.3,
    }
    if random.random() < 0.4:
        search["start"] = random.integers(-20, 20, source_count)
    if random.random() < 0.3:
        search["labels"] = random.integers(1, 5, source_count)
    if random.random() < 0.3:
        search["limit"] = 60
    return arrays, options, search


@pytest.mark.parametrize("seed", range(int(os.environ.get("BRUSHFIRE_SEED_COUNT", "100"))))
def test_random_case_equals_cpu(seed):
    arrays, options, search = generate_case(np.random.default_rng(seed))
    expected = bf.search(bf.Grid(**arrays, **options), **search, method="dijkstra")
    device_grid = bf.Grid(
        **{name: cupy.asarray(array) for name, array in arrays.items()}, **options
    )
    for grid in device_grid, bf.Grid(**arrays, **options, device="cuda"):
        field = bf.search(grid, **search, method="tiles")
        assert_same_field(field, expected)
        assert [run.engine for run in field.statistics.runs] == ["cuda-tiles"] * len(
            expected.statistics.runs
        )


@pytest.fixture(params=UPLOADS)
def upload(request):
    return UPLOADS[request.param]


@pytest.fixture
def cost():
    return np.random.default_rng(1).uniform(1, 9, (150, 210)).astype(np.float32)


def test_results_have_the_type_of_the_input(upload, cost):
    labels = np.zeros(cost.shape, np.uint16)
    labels[3, 5], labels[100, 200], labels[149, 0] = 7, 2, 7
    grid = bf.Grid(cost=upload(cost), spacing=1)
    for name, sources in (
        ("labels", labels),
        ("sources", labels > 0),
        ("sources", np.argwhere(labels)),
    ):
        field = bf.search(grid, **{name: upload(sources)})
        expected = bf.search(bf.Grid(cost=cost, spacing=1), **{name: sources})
        assert type(field.distance) is type(field.nearest) is type(upload(cost))
        assert_same_field(field, expected)
    np.testing.assert_array_equal(field.path((70, 70)).cells, expected.path((70, 70)).cells)
    assert_same_field(pickle.loads(pickle.dumps(field)), expected)
    assert bf.route(grid, (0, 0), (9, 9)).cost == bf.search(grid, (0, 0)).distance_at((9, 9))


def test_strided_and_half_precision_inputs(upload, cost):
    for convert in (lambda array: array.T, lambda array: array[::2, 5:90]):
        assert_same_field(
            bf.search(bf.Grid(cost=convert(upload(cost))), (3, 3)),
            bf.search(bf.Grid(cost=convert(cost)), (3, 3)),
        )
    half = cost.astype(np.float16)
    assert_same_field(
        bf.search(bf.Grid(cost=upload(half)), (3, 3)), bf.search(bf.Grid(cost=half), (3, 3))
    )


def test_device_cpu_downloads_the_arrays(upload, cost):
    field = bf.search(bf.Grid(cost=upload(cost), wrap=True, device="cpu"), (0, 0))
    np.testing.assert_array_equal(
        field.distance, bf.search(bf.Grid(cost=cost, wrap=True), (0, 0)).distance
    )


def test_search_waits_for_the_current_stream(cost):
    with torch.cuda.stream(torch.cuda.Stream()):
        tensor = torch.ones(cost.shape, device="cuda", requires_grad=True)
        factor = torch.as_tensor(cost, device="cuda")
        bf.search(bf.Grid(cost=tensor * tensor), (0, 0))  # Compiles and loads the kernels.
        torch.cuda._sleep(10**9)
        assert_same_field(
            bf.search(bf.Grid(cost=tensor * factor), (0, 0)), bf.search(bf.Grid(cost=cost), (0, 0))
        )


def test_threads_share_a_grid(cost):
    grid = bf.Grid(cost=cupy.asarray(cost))
    with concurrent.futures.ThreadPoolExecutor(8) as pool:
        for row, field in enumerate(pool.map(lambda row: bf.search(grid, (row, 0)), range(32))):
            assert_same_field(field, bf.search(bf.Grid(cost=cost), (row, 0)))


def test_maze_is_handed_over_to_the_cpu():
    passable = np.ones((1001, 1001), bool)
    passable[1::4, :-1] = passable[3::4, 1:] = False
    field = bf.search(bf.Grid(cupy.asarray(passable)), (0, 0))
    assert field.statistics.runs[0][:2] == ("cuda-tiles", "over-budget")
    assert_same_field(field, bf.search(bf.Grid(passable), (0, 0)))


def test_progress_cancels():
    with pytest.raises(bf.Cancelled):
        bf.search(bf.Grid(cupy.ones((16384, 16384), bool)), (0, 0), progress=lambda _: False)


def test_errors_name_the_argument(cost):
    with pytest.raises(ValueError, match="passable must be on the same device as cost"):
        bf.Grid(cost > 0, cupy.asarray(cost))
    with pytest.raises(ValueError, match="wrap"):
        bf.Grid(cost=cupy.asarray(cost), wrap=True)
    cost[4, 9] = -1
    with pytest.raises(ValueError, match="cost") as error:
        bf.Grid(cost=cupy.asarray(cost))
    assert error.value.cell == (4, 9)
