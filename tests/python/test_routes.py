"""Routes, tables, live fields and topologies, from Python and the command line."""

from pathlib import Path

import brushfire as bf
import numpy as np
import pytest
from conftest import raises_error


def test_a_route_from_any_source_to_any_goal():
    grid = bf.Grid([[1, 1, 1, 1], [1, 0, 0, 1], [1, 1, 0, 1]])
    path = bf.route(grid, [(2, 1), (2, 0)], [(2, 3), (0, 2)])
    assert (path.cost, path.cells.tolist()) == (4, [[2, 0], [1, 0], [0, 0], [0, 1], [0, 2]])
    assert bf.route(bf.Grid([[1, 0, 1]]), (0, 0), (0, 2)) is None
    with raises_error(ValueError, code="on_wall", argument="goals", cell=(1, 1)):
        bf.route(grid, (0, 0), (1, 1))


def test_scenarios(cli, data):
    scenarios = sorted(data.glob("movingai/*scen"))
    assert scenarios
    for scenario in scenarios:
        assert "queries match" in cli("scenario", scenario.with_suffix(""), scenario, "--every", 97)


def test_scenario_mismatch_fails(cli):
    Path("a.map").write_text("type octile\nheight 2\nwidth 2\nmap\n..\n..\n")
    Path("a.scen").write_text(
        "version 1\r\n0\tmy map\t2\t2\t0\t0\t1\t1\t1.41\r\n0 a 2 2 0 0 1 0 1.02\r\n"
    )
    assert "a.scen:3" in cli("scenario", "a.map", "a.scen", code=1)


@pytest.mark.parametrize("dtype", [None, np.uint16, np.float32, np.int64])
@pytest.mark.parametrize("cost_value", [1, 200])
def test_tables_equal_searches(dtype, cost_value):
    random = np.random.default_rng(0)
    grid = bf.Grid(random.random((70, 90)) > 0.2, np.full((70, 90), cost_value))
    sources = random.permutation(np.argwhere(grid.passable))[:300]
    tables = bf.tables(grid, sources, dtype=dtype, threads=2)
    for row in (0, 150, 299):
        expected = bf.search(grid, sources[row], dtype=dtype).distance
        assert tables.dtype == expected.dtype and np.array_equal(tables[row], expected)
    assert np.array_equal(
        bf.tables(grid, sources[:9], targets=sources, dtype=dtype),
        tables[:9, sources[:, 0], sources[:, 1]],
    )


def test_tables_reject_overflow_and_excessive_size():
    grid = bf.Grid(cost=np.full((20, 700), 100))
    with pytest.raises(OverflowError, match="uint16"):
        bf.tables(grid, [(0, 0)], dtype=np.uint16)
    with pytest.raises(MemoryError):
        bf.tables(bf.Grid(np.ones((2000, 2000))), np.ones((2000, 2000), bool))


def test_route_and_tables_commands(cli):
    assert cli("route", "-", stdin="A#*\n...\n") == "cost 4, in 4 moves: 0,0 1,0 1,1 1,2 0,2\n"
    assert cli("route", "-", "--wrap", "columns", stdin="A#*\n...\n").startswith("cost 1,")
    Path("links.csv").write_text("from row,from column,to row,to column,cost\n0,0,1,2,0.5\n")
    assert cli("route", "-", "--links", "links.csv", stdin="A#*\n...\n").startswith("cost 1.5,")
    assert cli("route", "-", stdin="A#*\n") == "no way\n"
    assert cli("tables", "-", "--to", "0,1", "--to", "0,4", stdin="*.*#.\n") == "1 inf\n1 inf\n"
    cli("tables", "-", "--dtype", "uint16", "-o", "t.npy", stdin="*.*#.\n")
    assert np.load("t.npy").tolist() == [[[0, 1, 2, 65535, 65535]], [[2, 1, 0, 65535, 65535]]]


@pytest.mark.parametrize(
    ("moves", "rows"),
    [
        ("hex", "211 101 112"),
        ("hex-odd-r", "211 101 211"),
        ("hex-even-r", "112 101 112"),
        ("hex-odd-q", "212 101 111"),
        ("hex-even-q", "111 101 212"),
    ],
)
def test_hex_neighbours(moves, rows):
    field = bf.search(bf.Grid(np.ones((3, 3)), moves=moves), (1, 1))
    assert field.to_text().replace(" ", "").split() == rows.split()


def test_flow_follows_periodic_edges_and_links():
    field = bf.search(
        bf.Grid(np.ones((1, 300)), wrap=(False, True), links=[((0, 0), (0, 200), 1)]), (0, 0)
    )
    assert (field.flow[0, 299].tolist(), field.flow[0, 200].tolist()) == ([0, 1], [0, -200])


def test_earlier_arrays_do_not_change():
    live = bf.LiveField(bf.Grid(np.ones((1, 5))), [(0, 0), (0, 4)])
    distance, nearest, snapshot = live.distance, live.nearest, live.snapshot()
    live.set_passable((0, 0), False)
    assert (distance.tolist(), nearest.tolist()) == ([[0, 1, 2, 1, 0]], [[0, 0, 0, 1, 1]])
    assert (snapshot.next((0, 1)), live.next((0, 1))) == ((0, 0), (0, 2))


def test_reading_does_not_copy():
    live = bf.LiveField(bf.Grid(np.ones((40, 40))), (0, 0))
    address = live.distance.ctypes.data
    assert live.path((9, 9)).cost == live.distance[9, 9] == live.distance_at((9, 9))
    live.set_cost([(3, 3), (4, 4)], [5, 7])
    assert live.distance.ctypes.data == address


def test_sources_keep_their_numbers():
    live = bf.LiveField(bf.Grid(np.ones((1, 5))), [(0, 0), (0, 2)])
    assert live.add_sources((0, 4)) == 2
    live.remove_sources((0, 0))
    assert live.nearest.tolist() == [[1, 1, 1, 1, 2]]
    live.set_passable(np.array([[False, False, True, False, False]]), False)
    assert live.nearest.tolist() == [[-1, -1, -1, 2, 2]]
    live.set_passable([(0, 2)], [True])
    live.remove_sources(numbers=2)
    assert live.nearest.tolist() == [[1] * 5]
    live.set_sources((0, 1), labels=[70])
    assert live.nearest.tolist() == [[70] * 5]


def test_a_masked_scalar_makes_a_wall():
    live = bf.LiveField(bf.Grid(cost=[[1, 1, 1]]), (0, 0))
    live.set_cost((0, 1), np.ma.masked)
    assert live.reached.tolist() == [[True, False, False]]


def test_a_rejected_edit_changes_nothing():
    live = bf.LiveField(bf.Grid([[1, 1, 0, 1]], [[1, 2, -1, 4]]), (0, 0))
    for edit in [
        lambda: live.set_cost([(0, 1), (0, 3)], [0.5, -1]),
        lambda: live.set_cost([(0, 1), (0, 9)], 3),
        lambda: live.set_cost([(0, 1)], [1, 2]),
        lambda: live.set_passable((0, 2), True),
        lambda: live.remove_sources([(0, 0), (0, 1)]),
    ]:
        with pytest.raises(ValueError):
            edit()
        assert (live.to_text(), live.distance.dtype) == ("0 2 # -\n", np.int32)
    live.set_cost((0, 2), 3)
    live.set_passable((0, 2), True)
    assert live.distance.tolist() == [[0, 2, 5, 9]]
