from pathlib import Path

import brushfire as bf
import numpy as np
import pytest
from conftest import raises_error
from numpy.testing import assert_array_equal

CORRIDOR = bf.Grid(np.ones((1, 4), bool))
ROOM = "#####\n#M.A.\n#####\n"


@pytest.mark.parametrize(
    ("map_text", "source", "expected_output"),
    [
        ("*..../...../..#../...../....*", "*", "01234/12343/23#32/34321/43210"),
        ("#.M.#/...../..A../...../#...#", "M", "#101#/32123/43234/54345/#545#"),
        ("*../..#/#..", "*", "012/12#/#34"),
        ("*.../.#../..../...*", "*", "0123/1#32/2321/3210"),
    ],
)
def test_worked_examples(map_text, source, expected_output):
    cells = np.array([list(row) for row in map_text.split("/")])
    field = bf.search(bf.Grid(cells != "#"), cells == source)
    assert "/".join(field.to_text().replace(" ", "").split()) == expected_output


def test_multiple_sources_equal_a_super_source():
    cost = np.random.default_rng(0).integers(1, 9, (6, 6))
    sources = [(1, 4), (4, 0), (3, 3)]
    # The super-source is in an extra row, and has one zero-weight move to each source.
    moves = bf.cross(1) + [((row - 6, column), 0) for row, column in sources]
    layers = np.full((len(moves), 7, 6), np.nan)
    layers[:4, :6], layers[4:, 6, 0] = cost, 0
    joined = bf.search(bf.Grid(cost=layers, moves=moves, step="move"), (6, 0)).distance[:6]
    assert_array_equal(
        joined, bf.search(bf.Grid(cost=layers[:4, :6], step="move"), sources).distance
    )


@pytest.mark.parametrize(
    ("weights", "method"), [([0, 7], "zero-one"), ([1, 2], "buckets"), ([0, 1, 2], "buckets")]
)
def test_method_selection_by_edge_costs(weights, method):
    assert bf.search(bf.Grid(cost=[weights]), (0, 0)).method == method


def test_zero_cost_jumps_reach_cells_at_distance_zero():
    maze = np.random.default_rng(0).random((30, 30)) < 0.2
    field = bf.search(bf.Grid(maze, moves=bf.cross(1) + bf.box(2, 0)), np.argwhere(maze)[0])
    assert field.farthest()[1] == 0 and 1 < field.reached.sum() < maze.sum()


@pytest.mark.parametrize(
    "before",
    [
        [[9, 9, 2, 9]],
        [[0.5, 1.5, 2.0, np.inf]],
        np.uint8([[255, 255, 0, 255]]),
        np.ma.masked_equal([[0, 0, 1, 0]], 0),
        np.ma.array([[np.nan, np.nan, -np.inf, 5]], mask=[[1, 1, 0, 0]]),
        bf.search(CORRIDOR, (0, 3), start=1),
    ],
)
def test_before_admits_only_strictly_earlier_arrivals(before):
    field = bf.search(CORRIDOR, (0, 0), before=before)
    assert field.reached.tolist() == [[True, True, False, False]]
    assert field.distance.dtype == np.int32


def test_escape_edge_cases():
    assert bf.escape(CORRIDOR, (0, 1), (0, 3)).cells.tolist() == [[0, 1]]
    assert bf.escape(CORRIDOR, (0, 1), (0, 1)) is None
    assert bf.escape(CORRIDOR, (0, 0), (0, 2), exits=(0, 1)) is None
    assert bf.escape(bf.Grid([[1, 1, 0, 1]]), (0, 0), (0, 3), exits=(0, 1)).cost == 1
    assert bf.escape(CORRIDOR, (0, 0), exits=[]) is None


def test_last_departure():
    grid = bf.Grid([[1, 1, 1, 0, 1, 0, 1]])
    departure = bf.last_departure(grid, [(0, 6), (0, 0)], [[10, 4, 9, 0, 5, 0, np.inf]])
    assert departure.time.tolist() == [[10, 4, 3, -np.inf, -np.inf, -np.inf, np.inf]]
    assert departure.nearest.tolist() == [[1, 1, 1, -1, -1, -1, 0]]
    path = departure.path((0, 2))
    assert (path.cells.tolist(), path.cost) == ([[0, 2], [0, 1], [0, 0]], 2)


@pytest.mark.parametrize(
    ("call", "error", "argument", "cell", "fragment"),
    [
        (
            lambda: bf.search(CORRIDOR, before=[[1, np.nan, 1, 1]]),
            ValueError,
            "before",
            (0, 1),
            "NaN",
        ),
        (lambda: bf.search(CORRIDOR, before=[[1]]), ValueError, "before", None, "(1, 1)"),
        (lambda: bf.search(CORRIDOR, before=[[True] * 4]), TypeError, "before", None, "bool"),
        (
            lambda: bf.search(CORRIDOR, before=[[1] * 4], reverse=True),
            ValueError,
            "before",
            None,
            "last_departure",
        ),
        (lambda: bf.escape(CORRIDOR, (0, 0), (5, 5)), ValueError, "hazards", (5, 5), None),
        (lambda: bf.escape(bf.Grid([[1, 0]]), (0, 1)), ValueError, "origin", (0, 1), "wall"),
        (
            lambda: bf.escape(bf.Grid([[1, 0]]), (0, 0), exits=(0, 1)),
            ValueError,
            "exits",
            (0, 1),
            "wall",
        ),
    ],
)
def test_invalid_arguments(call, error, argument, cell, fragment):
    with raises_error(error, fragment, argument=argument, cell=cell):
        call()


def test_last_departure_requires_a_deadline():
    with raises_error(ValueError, "before", "hazards"):
        bf.last_departure(CORRIDOR)


def test_escape_on_the_command_line(cli):
    assert cli("escape", "-", "-o", "path.csv", stdin=ROOM) == "cost 1, in 1 move: 1,3 1,4\n"
    assert Path("path.csv").read_text() == "row,column\n1,3\n1,4\n"
    assert cli("escape", "-", "--exit", "1,2", "-o", "path.npy", stdin=ROOM) == "no way out\n"
    assert np.load("path.npy").shape == (0, 2)
    assert "no player" in cli("escape", "-", stdin="..\n", code=2)


@pytest.mark.parametrize("name", ["fire.txt", "fire.csv", "fire.npy"])
def test_a_saved_field_serves_as_before(cli, name):
    map_text = "#####\n#....\n#####\n"
    cli("distance", "-", "--from", "1,1", "-o", name, stdin=map_text)
    cli("departure", "-", "--before", name, "-o", "out.csv", stdin=map_text)
    assert Path("out.csv").read_text().splitlines()[1] == "-inf,0,1,2,3"
    assert cli("escape", "-", "--from", "1,1", "--before", name, stdin=map_text) == "no way out\n"
