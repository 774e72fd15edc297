"""Grids whose edges connect only cells with the same non-zero label."""

import pickle

import brushfire as bf
import dask.array as da
import numpy as np
import pytest
import xarray as xr
from conftest import raises_error

REGIONS = np.array([[1, 1, 2, 2], [1, 0, 2, 2], [1, 1, 1, 2]])
EXPECTED = [[0, 1, -1, -1], [1, -1, -1, -1], [2, 3, 4, -1]]


def list_distances(field):
    return np.where(field.reached, field.distance, -1).tolist()


@pytest.mark.parametrize("arrays", [{}, {"passable": np.ones((3, 4))}, {"cost": np.ones((3, 4))}])
def test_searches_stay_in_the_region_of_the_source(arrays):
    grid = bf.Grid(**arrays, regions=REGIONS)
    assert list_distances(bf.search(grid, (0, 0))) == EXPECTED
    assert list_distances(bf.search(pickle.loads(pickle.dumps(grid)), (0, 0))) == EXPECTED
    assert bf.route(grid, (0, 0), (2, 2)).cost == 4
    assert bf.route(grid, (0, 0), (0, 2)) is None
    table = bf.tables(grid, [(0, 0), (0, 2)], targets=[(2, 2), (2, 3)], dtype=np.uint8)
    assert table.tolist() == [[4, 255], [255, 3]]


def test_a_source_on_label_zero_has_no_edges():
    field = bf.search(bf.Grid(regions=[[0, 0, 1]]), (0, 1))
    assert list_distances(field) == [[-1, 0, -1]]


def test_masked_cells_have_label_zero():
    regions = np.ma.array([[1, 1, 1, 1]], mask=[[0, 0, 1, 0]])
    assert list_distances(bf.search(bf.Grid(regions=regions), (0, 0))) == [[0, 1, -1, -1]]


def test_data_arrays_are_aligned():
    regions = xr.DataArray(REGIONS, dims=("y", "x"), coords={"y": [0, 1, 2], "x": [0, 1, 2, 3]})
    passable = xr.ones_like(regions, bool)
    for grid in (bf.Grid(passable, regions=regions.T, moves=4), bf.Grid(regions=regions, moves=4)):
        field = bf.search(grid, (0, 0))
        assert (list_distances(field), field.distance.dims) == (EXPECTED, ("y", "x"))
    with raises_error(ValueError, argument="regions"):
        bf.Grid(passable, regions=regions.assign_coords(x=[5, 6, 7, 8]))


def test_a_live_field_keeps_its_regions():
    live = bf.LiveField(bf.Grid(regions=REGIONS), (0, 0))
    live.set_passable((1, 0), False)
    for field in (pickle.loads(pickle.dumps(live)), live):
        assert field.distance_at((2, 2)) is None
        field.set_passable((1, 0), True)
        assert list_distances(field) == EXPECTED


def test_links_between_chunks_require_equal_labels():
    regions = da.from_array(np.array([[1, 0, 2, 0, 1, 0]]), (1, 2))
    links = [((0, 0), (0, 2), 1), ((0, 0), (0, 4), 2), ((0, 1), (0, 5), 3)]
    field = bf.dask.search(regions=regions, links=links, sources=[(0, 0), (0, 1)])
    assert field.nearest.compute().tolist() == [[0, 1, -1, -1, 0, -1]]


def test_invalid_regions():
    with raises_error(TypeError, argument="regions"):
        bf.Grid(regions=[[0.5, 1]])
    with raises_error(ValueError, argument="regions"):
        bf.Grid([[1, 1]], regions=REGIONS)


def test_files_and_the_command_line(cli, working_directory):
    (working_directory / "map.txt").write_text("*...\n....\n....\n")
    (working_directory / "graph.gr").write_text("p sp 2 1\na 1 2 1\n")
    np.save("regions.npy", REGIONS)
    np.savetxt("regions.csv", REGIONS, "%d", ",")
    assert list_distances(bf.search(bf.read("map.txt", regions=REGIONS), (0, 0))) == EXPECTED
    for name in ("regions.npy", "regions.csv"):
        assert cli("distance", "map.txt", "--regions", name) == "0 1 - -\n1 - - -\n2 3 4 -\n"
    assert "input" in cli(
        "distance", "map.txt", "--regions", "regions.npy", "-o", "regions.npy", code=2
    )
    assert "--regions" in cli(
        "distance", "graph.gr", "--from", 1, "--regions", "regions.npy", code=1
    )
    with raises_error(ValueError, argument="regions"):
        bf.read("graph.gr", regions=REGIONS)
