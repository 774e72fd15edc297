"""`device=` on any machine. tests/cuda runs the engine on the host, and tests/gpu on a device."""

import ctypes
import subprocess

import brushfire as bf
import numpy as np
import pytest

COST = np.arange(1, 13).reshape(3, 4)


def has_cuda_driver():
    try:
        return bool(ctypes.CDLL("libcuda.so.1"))
    except OSError:
        return False


@pytest.mark.skipif(has_cuda_driver(), reason="there is a CUDA driver")
def test_missing_driver_is_an_error_of_the_search():
    grid = bf.Grid(cost=COST, device="cuda")
    with pytest.raises(RuntimeError, match="device='cuda' needs an NVIDIA driver") as error:
        bf.search(grid, (0, 0))
    assert error.value.code == "unavailable"
    command = ["brushfire", "distance", "-", "--device", "cuda"]
    result = subprocess.run(command, input="*..\n", capture_output=True, text=True)
    assert result.returncode != 0 and "--device cuda needs" in result.stderr


def test_routes_and_live_fields_run_on_the_cpu():
    grid = bf.Grid(cost=COST, device="cuda")
    expected = bf.search(bf.Grid(cost=COST, device="cpu"), (0, 0)).distance
    assert bf.route(grid, (0, 0), (2, 3)).cost == expected[2, 3]
    np.testing.assert_array_equal(bf.LiveField(grid, (0, 0)).distance, expected)


@pytest.mark.parametrize(
    ("argument", "options"),
    [("device", {"device": "gpu"}), ("wrap", {"device": "cuda", "wrap": True})],
)
def test_unsupported_option_is_named(argument, options):
    with pytest.raises(ValueError) as error:
        bf.Grid(cost=COST, **options)
    assert error.value.argument == argument
