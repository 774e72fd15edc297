"""The type, the attributes and the message of the exception for each invalid argument."""

import os
import pickle
from pathlib import Path

import brushfire as bf
import numpy as np
import pytest
from conftest import raises_error

PASSABLE_2X3 = [[1, 1, 1], [1, 0, 1]]

# Each case is (options, exception type, argument, cell, fragments of the message).
INVALID_GRIDS = [
    ({"passable": [1, 1]}, ValueError, "passable", None, ["2D or 3D"]),
    ({"passable": True}, ValueError, "passable", None, ["must be an array"]),
    ({"passable": [[1, 1], [1]]}, ValueError, "passable", None, ["ragged"]),
    (
        {"passable": [[1, 2]]},
        ValueError,
        "passable",
        (0, 0),
        ["1 at (0, 0)", "2 at (0, 1)", "cost"],
    ),
    ({"passable": ["..", "#."]}, TypeError, "passable", None, ["must be an array of bools"]),
    ({"cost": [[1j]]}, TypeError, "cost", None, ["must be an array"]),
    (
        {"cost": [[1, -2]]},
        ValueError,
        "cost",
        (0, 1),
        ["-2", "; if negative values are walls, pass passable="],
    ),
    ({"cost": [[1, -0.5]]}, ValueError, "cost", (0, 1), ["negative", "-0.5"]),
    ({"cost": [[1, 2**70]]}, OverflowError, "cost", None, ["holds an integer"]),
    ({"cost": np.array([[2**63]], np.uint64)}, OverflowError, "cost", (0, 0), []),
    (
        {"passable": PASSABLE_2X3, "cost": [[1]]},
        ValueError,
        "passable",
        None,
        ["(2, 3)", "cost", "(1, 1)"],
    ),
    ({"cost": np.ones((3, 2, 2)), "step": "move"}, ValueError, "cost", None, ["4", "moves"]),
]

INVALID_GRID_OPTIONS = [
    ("moves", 5, ValueError, ["4, 8 or 16", "5"]),
    ("moves", 4.0, TypeError, ["must be a number or (offset, weight)"]),
    ("moves", [(0, 1)], TypeError, ["an offset must be a cell"]),
    ("moves", [((0, 0), 1)], ValueError, ["offset", "(0, 0)"]),
    ("moves", [((0, 1), -1)], ValueError, ["weight", "(0, 1)"]),
    ("step", "leave", ValueError, ["'enter'", "'leave'"]),
    ("corners", True, TypeError, ["must be a string"]),
    ("spacing", 0, ValueError, ["positive"]),
    ("spacing", (1, 2, 3), ValueError, ["3", "2D"]),
    ("spacing", (1, [1, 2, 3]), ValueError, ["3", "widths", "2 rows"]),
]

INVALID_SEARCHES = [
    ({"sources": (2, 0)}, ValueError, "sources", (2, 0), ["outside"]),
    ({"sources": [(0, 0), (-1, 0)]}, ValueError, "sources", (-1, 0), ["outside"]),
    ({"sources": (2**80, 0)}, ValueError, "sources", (2**80, 0), ["outside"]),
    ({"sources": (0, 0, 0)}, ValueError, "sources", (0, 0, 0), ["outside"]),
    ({"sources": (1, 1)}, ValueError, "sources", (1, 1), ["wall", "on_wall='skip'"]),
    ({"sources": (0.5, 1)}, TypeError, "sources", None, ["integer"]),
    ({"sources": 3}, ValueError, "sources", None, ["must be an array"]),
    ({"sources": np.nonzero(np.eye(2))}, ValueError, "sources", None, ["np.transpose(sources)"]),
    ({"sources": PASSABLE_2X3}, ValueError, "sources", None, ["mask", "!= 0"]),
    ({"sources": np.ones((3, 2), bool)}, ValueError, "sources", None, ["(3, 2)"]),
    ({"sources": np.ma.masked_equal([[0, 0], [0, 2]], 2)}, ValueError, "sources", None, ["masked"]),
    ({"labels": [1, 2]}, ValueError, "labels", None, ["(2,)"]),
    ({"labels": [1.5]}, TypeError, "labels", None, ["integer"]),
    ({"start": [1, 2]}, ValueError, "start", None, ["(2,)"]),
    ({"start": np.nan}, ValueError, "start", (0, 0), ["finite"]),
    ({"start": np.ma.masked_all(1, int)}, ValueError, "start", None, ["has masked values"]),
    ({"start": np.ma.masked}, ValueError, "start", None, ["has masked values"]),
    ({"start": 2**63}, OverflowError, "start", None, [str(2**63)]),
    ({"limit": np.nan}, ValueError, "limit", None, ["number"]),
    ({"limit": "5"}, TypeError, "limit", None, ["must be a number"]),
    ({"on_wall": "ignore"}, ValueError, "on_wall", None, ["'skip'", "'ignore'"]),
    ({"dtype": bool}, TypeError, "dtype", None, ["bool"]),
    ({"dtype": complex}, ValueError, "dtype", None, ["'int32'", "complex128"]),
    ({"method": "astar"}, ValueError, "method", None, ["'dijkstra'", "'astar'"]),
    ({"threads": 0}, ValueError, "threads", None, ["must be positive"]),
    ({"threads": 1.5}, TypeError, "threads", None, ["must be an integer"]),
    ({"progress": True}, TypeError, "progress", None, ["must be callable"]),
]


@pytest.mark.parametrize(("options", "error", "argument", "cell", "fragments"), INVALID_GRIDS)
def test_invalid_grid_arguments(options, error, argument, cell, fragments):
    with raises_error(error, *fragments, argument=argument, cell=cell, file=None, line=None):
        bf.Grid(**options)


@pytest.mark.parametrize(("argument", "value", "error", "fragments"), INVALID_GRID_OPTIONS)
def test_invalid_grid_options(argument, value, error, fragments):
    with raises_error(error, *fragments, argument=argument):
        bf.Grid(PASSABLE_2X3, **{argument: value})


@pytest.mark.parametrize(
    ("options", "fragments"),
    [
        ({}, ["passable", "cost"]),
        ({"passable": PASSABLE_2X3, "moves": 6}, ["moves=6", "2D"]),
        (
            {"cost": np.ones((8, 2, 2)), "step": "move", "moves": bf.cross(1) * 2},
            ["moves", "(-1, 0)"],
        ),
    ],
)
def test_invalid_combinations_of_grid_arguments(options, fragments):
    with raises_error(ValueError, *fragments):
        bf.Grid(**options)


def test_a_grid_that_exceeds_the_memory():
    with raises_error(MemoryError, "GB"):
        bf.Grid(np.broadcast_to(True, (10**6, 10**6)))


@pytest.mark.parametrize(("options", "error", "argument", "cell", "fragments"), INVALID_SEARCHES)
def test_invalid_search_arguments(options, error, argument, cell, fragments):
    with raises_error(error, *fragments, argument=argument, cell=cell):
        bf.search(bf.Grid(PASSABLE_2X3), **{"sources": (0, 0), **options})


@pytest.mark.parametrize(
    ("options", "error", "fragments"),
    [
        ({"start": 2**63 - 3}, OverflowError, ["int64"]),
        ({"dtype": "int8", "start": 124}, OverflowError, ["int8", "127", "(1, 2)"]),
        ({"dtype": "uint8", "start": -1}, OverflowError, ["uint8", "-1", "(0, 0)"]),
        ({"dtype": int, "start": 0.5}, ValueError, ["int64", "0.5", "(0, 0)"]),
    ],
)
def test_distances_that_do_not_fit_the_dtype(options, error, fragments):
    with raises_error(error, *fragments):
        bf.search(bf.Grid(PASSABLE_2X3), (0, 0), **options)


def test_an_array_is_not_a_space():
    with raises_error(TypeError, "bf.Grid(passable)", code="wrong_type", argument="space"):
        bf.search(np.ones((2, 2)), (0, 0))


@pytest.mark.parametrize(("method", "cost"), [("bfs", [[0, 1]]), ("zero-one", [[1, 2]])])
def test_unsupported_method_is_rejected(method, cost):
    with raises_error(ValueError, f"method='{method}'", argument="method"):
        bf.search(bf.Grid(cost=cost), (0, 0), method=method)


@pytest.mark.parametrize("max_cost", [2**62, 1e308])
def test_sums_that_overflow(max_cost):
    grid = bf.Grid(cost=[[max_cost] * 3])
    with raises_error(OverflowError, code="overflow", cell=(0, 2)):
        bf.search(grid, (0, 0))
    assert bf.search(grid, (0, 0), limit=max_cost).farthest() == ((0, 1), max_cost)


def test_a_wall_may_have_any_cost():
    assert bf.search(bf.Grid([[1, 0]], [[1, -9999]]), (0, 0)).reached.tolist() == [[True, False]]


def test_cell_outside_the_grid_is_rejected():
    with raises_error(ValueError, code="out_of_bounds", cell=(0, -1)):
        bf.search(bf.Grid(PASSABLE_2X3), (0, 0)).path((0, -1))


def test_a_file_error_has_the_file_and_the_line(working_directory):
    name = os.fsdecode(b"caf\xe9.txt")
    Path(name).write_text("...\n..\n")
    with raises_error(ValueError, f"{name}:2: ", code="malformed_file", file=name, line=2):
        bf.read(name)


@pytest.mark.parametrize(
    "call",
    [
        lambda: bf.Grid(cost=[[1, -2]]),
        lambda: bf.Grid([[1]], threads=0),
        lambda: bf.Grid(np.broadcast_to(True, (10**6, 10**6))),
        lambda: bf.search(bf.Graph([0, 1], [1, 0], [1, -2]), 0),
    ],
)
def test_attributes_survive_pickling(call):
    with pytest.raises((ValueError, MemoryError)) as caught:
        call()
    copy = pickle.loads(pickle.dumps(caught.value))
    assert {"code", "argument", "cell", "file", "line"} <= vars(copy).keys()
    assert (type(copy), copy.args, vars(copy)) == (
        caught.type,
        caught.value.args,
        vars(caught.value),
    )


@pytest.mark.parametrize(
    ("call", "error", "argument"),
    [
        (lambda field: field.save("out.csv", route=field.path((0, 2))), ValueError, "route"),
        (lambda field: field.save("out.png", route=[(0, 0)]), TypeError, "route"),
        (lambda field: field.save("out.csv", names=["a"]), ValueError, "names"),
        (lambda field: field.save("out.npy", "nearest", names=["a"]), ValueError, "names"),
        (lambda field: field.save("out.csv", "nearest", names="a"), TypeError, "names"),
        (lambda field: field.save("out.png", "direction"), ValueError, "layer"),
        (lambda field: field.plot("direction"), ValueError, "layer"),
        (lambda _: bf.Graph(np.ma.masked_equal([0, 1], 1), [1, 0]), ValueError, "tails"),
        (lambda _: bf.LiveField(bf.Grid([[1]]), space=None), TypeError, "space"),
        (lambda _: bf.read("map.txt", georeference=None), TypeError, "georeference"),
        (lambda _: bf.read("map.txt", reclass={}), ValueError, "reclass"),
        (lambda _: bf.read("map.txt", speed=""), ValueError, "speed"),
    ],
)
def test_an_argument_without_effect_is_rejected(working_directory, call, error, argument):
    field = bf.search(bf.Grid(PASSABLE_2X3), (0, 0), labels=[1])
    with raises_error(error, argument=argument):
        call(field)
    assert not list(working_directory.iterdir())
