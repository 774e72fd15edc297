"""Checks that the calls in docs/coming-from.md reproduce the results of other libraries."""

import brushfire as bf
import dijkstra3d
import numpy as np
import pytest
import tcod.path
from numpy.testing import assert_allclose, assert_array_equal
from scipy import ndimage
from skimage import graph

SHAPES = [(61, 47), (13, 20, 17)]


@pytest.fixture(params=range(3))
def random(request):
    return np.random.default_rng(request.param)


def add_walls(values, wall, random):
    """Returns `values` with random walls, and its first and last cells, which stay passable."""
    values = np.where(random.random(values.shape) < 0.2, wall, values).astype(values.dtype)
    values.flat[[0, -1]] = 2
    return values, [(0,) * values.ndim, tuple(n - 1 for n in values.shape)]


@pytest.mark.parametrize("shape", SHAPES)
def test_scikit_image_geometric(shape, random):
    cost, sources = add_walls(random.lognormal(size=shape), -1, random)
    sampling = tuple(random.uniform(0.3, 3, len(shape)))
    expected, _ = graph.MCP_Geometric(cost, sampling=sampling).find_costs(sources)
    grid = bf.Grid(cost >= 0, cost, spacing=sampling, corners="cut")
    assert_allclose(bf.search(grid, sources).distance, expected, rtol=1e-13)


def test_scikit_image_route(random):
    cost = random.uniform(1, 9, SHAPES[0])
    cells, expected_cost = graph.route_through_array(cost, (3, 4), (50, 40))
    path = bf.search(bf.Grid(cost=cost, moves=8, step="mean"), (3, 4)).path((50, 40))
    assert path.cost == pytest.approx(expected_cost, rel=1e-13)
    assert_array_equal(path.cells, cells)


@pytest.mark.parametrize("shape", SHAPES)
def test_scikit_image_mcp(shape, random):
    cost, sources = add_walls(random.lognormal(size=shape), -1, random)
    expected, _ = graph.MCP(cost).find_costs(sources)
    grid = bf.Grid(cost >= 0, cost, moves=bf.box(1, 1, len(shape)))
    assert_array_equal(bf.search(grid, sources, start=cost).distance, expected)


@pytest.mark.parametrize("shape", SHAPES)
def test_dijkstra3d_distance_field(shape, random):
    cost, sources = add_walls(random.random(shape, np.float32), np.inf, random)
    grid = bf.Grid(cost=cost, moves=bf.box(1, 1, len(shape)))
    expected = dijkstra3d.distance_field(cost, sources)
    assert_allclose(bf.search(grid, sources).distance, expected, rtol=1e-5)


def test_dijkstra3d_euclidean_distance_field(random):
    passable, sources = add_walls(np.ones(SHAPES[1], bool), False, random)
    expected = dijkstra3d.euclidean_distance_field(passable, sources[0], anisotropy=(2, 0.3, 0.5))
    grid = bf.Grid(passable, spacing=(2, 0.3, 0.5), corners="cut")
    assert_allclose(bf.search(grid, sources[0]).distance, expected, rtol=1e-5)


def test_tcod(random):
    cost, _ = add_walls(random.integers(1, 9, SHAPES[0]), 0, random)
    start = tcod.path.maxarray(cost.shape)
    sources = (cost > 0) & (random.random(cost.shape) < 0.01)
    start[sources] = random.integers(-20, 20, sources.sum())
    expected = tcod.path.dijkstra2d(start, cost, 2, 3, out=start.copy())
    grid = bf.Grid(cost > 0, cost, moves=bf.cross(2) + bf.box(1, 3))
    assert_array_equal(bf.search(grid, sources, start=start).distance, expected, strict=True)


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize("metric", ["taxicab", "chessboard"])
def test_scipy_chamfer_transform(shape, metric, random):
    image = random.random(shape) > 0.005
    grid = bf.Grid(np.ones(shape), moves=None if metric == "taxicab" else bf.box(1, 1, len(shape)))
    expected = ndimage.distance_transform_cdt(image, metric)
    assert_array_equal(bf.search(grid, ~image).distance, expected)


def test_movingai_scenarios(data):
    grid = bf.read(data / "movingai/den520d.map")
    queries = np.loadtxt(data / "movingai/den520d.map.scen", skiprows=1, usecols=range(4, 9))
    for *ends, length in queries[::20]:
        x, y, goal_x, goal_y = map(int, ends)
        assert bf.search(grid, (y, x)).distance[goal_y, goal_x] == pytest.approx(length, rel=1e-5)
