import gc
import heapq
import weakref

import brushfire as bf
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra import numpy as npst
from numpy.testing import assert_array_equal

UNREACHED = np.iinfo(np.int32).max
PASSABLE_2X3 = [[1, 1, 1], [1, 0, 1]]


def run_reference_dijkstra(cost, sources):
    best = np.full(cost.shape, np.inf)
    heap = [(0.0, cell) for cell in sources]
    heapq.heapify(heap)
    while heap:
        distance, (row, column) = heapq.heappop(heap)
        if best[row, column] == np.inf:
            best[row, column] = distance
            for r, c in (row - 1, column), (row + 1, column), (row, column - 1), (row, column + 1):
                if 0 <= r < cost.shape[0] and 0 <= c < cost.shape[1] and np.isfinite(cost[r, c]):
                    heapq.heappush(heap, (distance + cost[r, c], (r, c)))
    return best


@given(st.data())
def test_distances_equal_reference_dijkstra(data):
    costs = st.sampled_from([0, 0, 1, 1, 2, 0.1, 1e9, np.nan, np.inf])
    cost = data.draw(
        npst.arrays(float, npst.array_shapes(min_dims=2, max_dims=2, max_side=35), elements=costs)
    )
    cells = data.draw(st.lists(st.tuples(*(st.integers(0, n - 1) for n in cost.shape)), max_size=4))
    field = bf.search(bf.Grid(cost=cost), cells, on_wall="skip")
    assert_array_equal(
        field.distance, run_reference_dijkstra(cost, [c for c in cells if np.isfinite(cost[c])])
    )


def test_field_attributes():
    field = bf.search(bf.Grid(PASSABLE_2X3), [(1, 0), (1, 2)])
    assert field.distance.tolist() == [[1, 2, 1], [0, UNREACHED, 0]]
    assert field.reached.tolist() == [[True, True, True], [True, False, True]]
    assert field.nearest.tolist() == [[0, 0, 1], [0, -1, 1]]
    assert field.parent.tolist() == [[3, 0, 5], [-1, -1, -1]]
    assert field.flow.tolist() == [[[1, 0], [0, -1], [1, 0]], [[0, 0], [0, 0], [0, 0]]]
    assert field.next((0, 1)) == (0, 0)
    assert field.next((1, 0)) is None
    assert field.farthest() == ((0, 1), 2)
    path = field.path((0, 1))
    assert (path.cells.tolist(), path.cost) == ([[1, 0], [0, 0], [0, 1]], 2)
    assert field.path((1, 1)) is None


def test_reverse_paths_run_to_the_source():
    field = bf.search(bf.Grid(cost=[[1, 2, 4]]), (0, 0), reverse=True)
    assert field.distance.tolist() == [[0, 1, 3]]
    assert field.path((0, 2)).cells.tolist() == [[0, 2], [0, 1], [0, 0]]


def make_unaligned(array):
    return np.frombuffer(b"." + array.tobytes(), array.dtype, offset=1).reshape(array.shape)


def make_record_field(array):
    records = np.zeros(array.shape, [("pad", "u1"), ("value", array.dtype)])
    records["value"] = array
    return records["value"]


LAYOUTS = [
    np.asfortranarray,
    lambda a: a[::-1, ::-1].copy()[::-1, ::-1],
    lambda a: np.repeat(a, 2, axis=1)[:, ::2],
    lambda a: a.astype(a.dtype.newbyteorder()),
    lambda a: a.tolist(),
    make_unaligned,
    make_record_field,
]


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("dtype", [*"bBhHiIlLefdg"])
def test_result_is_independent_of_dtype_and_layout(dtype, layout):
    random = np.random.default_rng(0)
    cost, passable = random.integers(0, 5, (37, 45)), random.random((37, 45)) < 0.8
    sources = passable & (random.random(cost.shape) < 0.01)
    expected = bf.search(bf.Grid(passable, cost), sources, dtype=float)
    grid = bf.Grid(layout(passable.astype(dtype)), layout(cost.astype(dtype)))
    field = bf.search(grid, layout(sources), dtype=float)
    assert_array_equal(field.distance, expected.distance)
    assert_array_equal(field.parent, expected.parent)


def test_broadcast_arrays():
    field = bf.search(bf.Grid(cost=np.broadcast_to(2, (40, 50))), (0, 0))
    assert field.farthest() == ((39, 49), 176)


def test_masked_cells_are_walls():
    values = np.ma.masked_equal([[1, 1, 1], [1, -9, 1]], -9)
    for grid in bf.Grid(cost=values), bf.Grid(values):
        assert bf.search(grid, (1, 0)).distance.tolist() == [[1, 2, 3], [0, UNREACHED, 4]]
        assert_array_equal(grid.passable, ~values.mask)


@pytest.mark.parametrize(
    "sources",
    [
        [(0, 2), (1, 0)],
        ((0, 2), (1, 0)),
        np.array([[0, 2], [1, 0]], np.uint8),
        [np.array([0, 2]), np.array([1, 0])],
        np.array([[0, 0, 1], [1, 0, 0]], bool),
        [[False, False, True], [True, False, False]],
        np.ma.array([[0, 1, 1], [1, 0, 0]], bool, mask=[[0, 1, 0], [0, 0, 0]]),
        {(0, 2): "a", (1, 0): "b"}.keys(),
    ],
)
def test_forms_of_sources(sources):
    assert bf.search(bf.Grid(PASSABLE_2X3), sources).nearest.tolist() == [[1, 0, 0], [1, -1, 0]]


@pytest.mark.parametrize("cell", [(1, 0), [1, 0], np.array([1, 0]), (np.int64(1), np.int64(0))])
def test_forms_of_one_source(cell):
    assert bf.search(bf.Grid(PASSABLE_2X3), cell).farthest() == ((1, 2), 4)


@pytest.mark.parametrize("sources", [None, [], (), np.zeros((2, 3), bool), np.empty((0, 2), int)])
def test_no_sources_reach_nothing(sources):
    field = bf.search(bf.Grid(PASSABLE_2X3), sources)
    assert not field.reached.any()
    assert (field.nearest == -1).all()
    assert field.farthest() is None


def test_labels():
    image = np.array([[0, 0, 0], [9, 0, 7]], np.uint16)
    field = bf.search(bf.Grid(PASSABLE_2X3), labels=image)
    assert field.nearest.tolist() == [[9, 7, 7], [9, 0, 7]]
    assert field.nearest.dtype == np.uint16
    assert_array_equal(
        bf.search(bf.Grid(PASSABLE_2X3), [(1, 0), (1, 2)], labels=[9, 7]).nearest, field.nearest
    )


@pytest.mark.parametrize(
    "start",
    [[-1, 2], [[8, 8, 8], [-1, 8, 2]]],
)
def test_starts(start):
    field = bf.search(bf.Grid(PASSABLE_2X3), [(1, 0), (1, 2)], start=start)
    assert field.distance.tolist() == [[0, 1, 2], [-1, UNREACHED, 2]]


@pytest.mark.parametrize(
    ("grid", "options", "dtype"),
    [
        ({"passable": [[1.0, 1.0]]}, {}, "int32"),
        ({"cost": [[True, False]]}, {"limit": 0.5}, "int32"),
        ({"cost": [[1, 2**30 - 1]]}, {"start": 1}, "int32"),
        ({"cost": [[1, 2**30]]}, {}, "int64"),
        ({"cost": [[1.0, 0.0]]}, {}, "float64"),
        ({"cost": [[1, 0]], "step": "mean"}, {}, "float64"),
        ({"cost": [[1, 0]], "moves": 8}, {}, "float64"),
        ({"cost": [[1, 0]]}, {"start": 0.0}, "float64"),
        ({"cost": [[1, 0]]}, {"dtype": np.uint8}, "uint8"),
    ],
)
def test_distance_types(grid, options, dtype):
    assert bf.search(bf.Grid(**grid), (0, 0), **options).distance.dtype == dtype


def test_integers_above_2_to_53_are_exact():
    field = bf.search(bf.Grid(cost=[[0, 2**60, 1]]), (0, 0))
    assert field.farthest() == ((0, 2), 2**60 + 1)


def test_a_field_is_independent_of_its_arguments():
    cost, sources, labels = np.ones((3, 40), int), np.array([[0, 0], [0, 39]]), np.array([5, 6])
    field = bf.search(bf.Grid(cost=cost), sources, labels=labels)
    cost[:], sources[:], labels[:] = 7, 1, 0
    assert field.nearest[2].tolist() == [5] * 20 + [6] * 20
    assert field.path((2, 3)).cost == 5


@pytest.mark.parametrize("name", ["distance", "reached", "nearest", "parent", "flow"])
def test_arrays_are_read_only_and_outlive_the_field(name):
    grid = bf.Grid(np.ones((200, 200), bool))
    field = bf.search(grid, [(0, 0), (9, 9)])
    array, field_reference = getattr(field, name), weakref.ref(field)
    expected = array.copy()
    with pytest.raises(ValueError, match="read-only"):
        array[0] = 0
    del field
    gc.collect()
    assert field_reference() is None
    getattr(bf.search(grid, [(50, 50), (70, 1)], limit=9), name)
    assert_array_equal(array, expected)


def test_growing_fifty_thousand_labels_inside_a_mask():
    labels = np.zeros((100, 250, 250), np.uint16)
    labels[2::5, 2::5, 2::5] = np.arange(1, 50_001).reshape(20, 50, 50)
    mask = np.ones(labels.shape, bool)
    mask[3::5] = False
    grown = bf.search(bf.Grid(mask, spacing=(1, 1, 1)), labels=labels, limit=1.5).nearest
    # A 3x3 square around the source, and a 5-cell cross on the adjacent unmasked plane.
    assert_array_equal(np.bincount(grown.ravel())[1:], np.full(50_000, 9 + 5))
    assert_array_equal(grown[1::5, 2::5, 3::5], labels[2::5, 2::5, 2::5])
