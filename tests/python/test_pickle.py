"""Pickling and copying preserve every observable property of spaces, fields and paths."""

import copy
import io
import multiprocessing
import pickle
from pathlib import Path

import brushfire as bf
import numpy as np
import pytest
import xarray as xr
from conftest import raises_error

COST = np.array([[1, 2, 9, 1], [1, 0, 3, 1], [4, 1, 1, 1], [1, 1, 2, 5]])
# Written once with protocol 4, from make_fixture_objects(). Never regenerate it.
VERSION_1_PICKLE = Path(__file__).with_name("state_version_1.pickle")


def copy_by_pickle(value):
    return pickle.loads(pickle.dumps(value))


@pytest.fixture(params=[copy_by_pickle, copy.copy, copy.deepcopy])
def duplicate(request):
    return request.param


def expect_equal_fields(actual, expected):
    assert type(actual) is type(expected)
    values = "time" if isinstance(expected, bf.Departure) else "distance"
    for name in (values, "nearest", "parent", "reached"):
        np.testing.assert_array_equal(getattr(actual, name), getattr(expected, name), strict=True)
    assert actual.to_text() == expected.to_text()


@pytest.mark.parametrize(
    "options",
    [
        {"passable": COST != 3},
        {"passable": COST != 3, "cost": COST, "moves": 8, "corners": "clear"},
        {"cost": np.ma.masked_equal(COST, 3), "moves": "hex-even-q", "wrap": (False, True)},
        {"cost": COST.astype(np.float32), "spacing": (2, 0.3), "moves": 16},
        {"cost": COST, "spacing": (2, [1, 2, 3, 4])},
        {"cost": COST, "moves": "hex", "spacing": 3},
        {"cost": COST, "moves": bf.cross(0) + bf.box(2, 1), "links": [((0, 0), (3, 3), 0.5)]},
        {"cost": np.stack([COST, COST.T] * 2), "step": "move"},
        {"cost": np.stack([COST, COST.T]), "moves": 18, "wrap": True},
    ],
)
def test_grids(duplicate, options):
    grid = bf.Grid(**options)
    restored = duplicate(grid)
    source = (0,) * grid.ndim
    assert (restored.shape, restored.moves) == (grid.shape, grid.moves)
    expect_equal_fields(bf.search(restored, source), bf.search(grid, source))


@pytest.mark.parametrize(
    "options",
    [
        {"sources": []},
        {"sources": [(0, 0), (3, 3)], "start": [0.5, -1], "limit": 4},
        {"sources": [(0, 0), (3, 3)], "labels": np.uint8([9, 4]), "reverse": True},
        {"sources": [(1, 2), (0, 0), (3, 3)], "on_wall": "skip", "dtype": np.uint8},
        {"sources": (0, 0), "before": np.full((4, 4), 4), "method": "dijkstra"},
    ],
)
@pytest.mark.parametrize("make_field", [bf.search, bf.LiveField])
def test_fields(duplicate, make_field, options):
    field = make_field(bf.Grid(COST != 3, COST), **options)
    restored = duplicate(field)
    expect_equal_fields(restored, field)
    assert np.array_equal(restored.flow, field.flow)
    if path := field.path((1, 0)):
        assert restored.path((1, 0)).cells.tolist() == path.cells.tolist()


def test_a_departure(duplicate):
    departure = bf.last_departure(bf.Grid(cost=COST), [(0, 3), (3, 0)], hazards=(0, 0))
    restored = duplicate(departure)
    expect_equal_fields(restored, departure)
    assert restored.path((2, 2)).cost == departure.path((2, 2)).cost


def test_a_live_field_keeps_its_edits_and_is_independent(duplicate):
    live = bf.LiveField(bf.Grid(cost=COST), [(0, 0), (3, 3)], limit=6, progress=lambda _: None)
    live.add_sources([(0, 3), (3, 0)])
    live.remove_sources(numbers=[0, 3])
    live.set_cost((2, 2), 0.5)
    live.set_passable((0, 3), False)
    restored, snapshot = duplicate(live), live.snapshot()
    expect_equal_fields(restored, live)
    expect_equal_fields(duplicate(snapshot), snapshot)
    for field in (restored, live):
        expect_equal_fields(live.snapshot(), snapshot)
        field.set_passable((0, 3), True)
        assert (field.nearest[0, 3], field.add_sources((1, 0))) == (2, 4)
    expect_equal_fields(restored, live)


def test_a_snapshot_keeps_its_walls_with_per_move_costs(duplicate):
    live = bf.LiveField(bf.Grid(cost=np.ones((4, 2, 3)), step="move"), (0, 0))
    live.set_passable((0, 1), False)
    expect_equal_fields(duplicate(live.snapshot()), live.snapshot())


@pytest.mark.parametrize(
    ("name", "contents", "source"),
    [
        ("names.csv", b"from,to,weight\nb,a,2\na,\xe9,0.5\n", "b"),
        ("numbers.csv", b"from,to,weight\n70,5,2\n5,900,1\n", 70),
        ("dimacs.gr", b"p sp 3 2\na 2 1 2\na 1 3 -1\n", 2),
    ],
)
def test_graphs_keep_their_ids(duplicate, working_directory, name, contents, source):
    Path(name).write_bytes(contents)
    graph = bf.read(name, format="edges")
    restored, field = duplicate(graph), bf.search(graph, source)
    assert (repr(restored), restored.ids.tolist()) == (repr(graph), graph.ids.tolist())
    expect_equal_fields(bf.search(restored, source), field)
    expect_equal_fields(duplicate(field), field)
    path = field.path(field.farthest()[0])
    assert duplicate(path).cells.tolist() == path.cells.tolist()


@pytest.mark.parametrize("edges", [([0, 1], [1, 2]), ([0, 1], [1, 2], [1.0, 2.0]), ([], [])])
def test_undirected_graphs(duplicate, edges):
    graph = bf.Graph(*np.array(edges[:2], int), *edges[2:], nodes=4, directed=False)
    restored = duplicate(graph)
    assert repr(restored) == repr(graph)
    expect_equal_fields(bf.search(restored, 2), bf.search(graph, 2))


def test_marks_and_input_files(duplicate, working_directory):
    Path("map.txt").write_text("*.A\n.M.\n")
    Path("sites.csv").write_text("0,0\n")
    grid = bf.read("map.txt")
    grid.read_sites("sites.csv")
    restored = duplicate(grid)
    assert [cells.tolist() for cells in restored.marks] == [[[0, 0]], [[0, 2]], [[1, 1]]]
    for name in ("map.txt", "sites.csv"):
        with raises_error(ValueError, "input"):
            bf.search(restored, (0, 0)).save(name)


def test_coordinates(duplicate, working_directory):
    coords = {
        "lat": ("lat", [53.0, 52, 51, 50], {"valid_range": np.float32([-90, 90])}),
        "lon": [1.0, 2, 3, 4],
        "time": np.datetime64("2020-01-01", "ns"),
        "name": ("lon", np.array(list("abcd"), object)),
    }
    grid = bf.Grid(cost=xr.DataArray(COST, coords, ("lat", "lon")))
    restored, field = duplicate(grid), bf.search(grid, (0, 0))
    assert (restored.crs, restored.transform) == (grid.crs, grid.transform)
    for actual in (
        bf.search(restored, (0, 0)),
        duplicate(field),
        duplicate(bf.LiveField(grid, (0, 0))),
    ):
        xr.testing.assert_identical(actual.distance, field.distance)
        actual.save("actual.tif")
        field.save("expected.tif")
        assert Path("actual.tif").read_bytes() == Path("expected.tif").read_bytes()
    path = field.path((3, 3))
    assert np.array_equal(duplicate(path).xy, path.xy)
    duplicate(path).save("actual.geojson")
    path.save("expected.geojson")
    assert Path("actual.geojson").read_text() == Path("expected.geojson").read_text()


def test_a_spawned_process():
    grid = bf.Grid(cost=COST)
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        expect_equal_fields(pool.apply(bf.search, (grid, (0, 0))), bf.search(grid, (0, 0)))


def make_fixture_objects():
    grid = bf.Grid(cost=np.ma.masked_equal(COST, 3), moves=8, links=[((0, 0), (3, 3), 2)])
    graph = bf.Graph([0, 1], [1, 2], [3, 4], directed=False)
    live = bf.LiveField(grid, [(0, 0), (3, 0)], limit=5)
    live.remove_sources(numbers=[0])
    live.set_cost((2, 1), 7)
    fields = [
        bf.search(grid, [(0, 0), (3, 0)], labels=[7, 5], reverse=True, dtype=np.float32),
        bf.search(graph, 2),
        bf.last_departure(grid, (0, 3), hazards=(0, 0)),
        live,
    ]
    return fields, bf.route(grid, (0, 0), (3, 2))


def test_version_1_is_loadable_and_refers_only_to_restore_functions():
    class CheckingUnpickler(pickle.Unpickler):
        def find_class(self, module, name):
            assert module == "brushfire._pickle" and name.startswith("restore_")
            return super().find_class(module, name)

    expected_fields, expected_path = objects = make_fixture_objects()
    for contents in (VERSION_1_PICKLE.read_bytes(), pickle.dumps(objects)):
        fields, path = CheckingUnpickler(io.BytesIO(contents)).load()
        for actual, expected in zip(fields, expected_fields, strict=True):
            expect_equal_fields(actual, expected)
        assert (path.cells.tolist(), path.cost) == (
            expected_path.cells.tolist(),
            expected_path.cost,
        )


def test_invalid_states():
    fields, path = make_fixture_objects()
    for value in (bf.Grid(cost=COST), bf.Graph([0], [1]), *fields, path):
        restore, (*spaces, state) = value.__reduce__()
        with raises_error(ValueError, "version 2", "upgrade", argument="state"):
            restore(*spaces, {**state, "version": 2})
        invalid_states = [None, *({k: state[k] for k in state if k != key} for key in state)]
        invalid_states += [
            {**state, key: {**array, "shape": (999,)}}
            for key, array in state.items()
            if isinstance(array, dict) and "shape" in array
        ]
        for invalid_state in invalid_states:
            with raises_error(ValueError, "malformed", argument="state"):
                restore(*spaces, invalid_state)
    restore, (_, state) = fields[0].__reduce__()
    with raises_error(ValueError, "malformed", "shape"):
        restore(bf.Grid([[1]]), state)


@pytest.mark.parametrize(
    ("dtype", "cost"), [(bool, 3), (np.uint8, 300), (np.int32, 2**40), (np.float32, 1e300)]
)
def test_snapshot_keeps_an_edited_cost_beyond_the_input_type(dtype, cost):
    live = bf.LiveField(bf.Grid(cost=np.ones((1, 3), dtype)), (0, 0))
    live.set_cost((0, 1), cost)
    restored = pickle.loads(pickle.dumps(live.snapshot()))
    assert restored.path((0, 1)).cost == cost
    assert restored.parent.tolist() == [[-1, 0, 1]]
