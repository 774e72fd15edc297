"""Ground lengths, wrapping and DataArrays, against PROJ's geodesics."""

import json
import pickle
import subprocess
import sys
from pathlib import Path

import brushfire as bf
import numpy as np
import pyproj
import pytest
import rasterio
import rioxarray
import xarray as xr
from conftest import raises_error
from rasterio import Affine
from test_rasters import UTM, write_raster

pytestmark = pytest.mark.usefixtures("working_directory")

GEOD = pyproj.Geod(ellps="WGS84")
WORLD = Affine(10, 0, -180, 0, -10, 90)
MOLLWEIDE = {"crs": "ESRI:54009", "transform": (1e7, 5e4, 0, 6e6, 0, -5e4)}


def compute_geodesic(crs, transform, start, end):
    to_geographic = pyproj.Transformer.from_crs(crs, 4326, always_xy=True)
    points = [to_geographic.transform(*(transform @ (c + 0.5, r + 0.5))) for r, c in (start, end)]
    return GEOD.inv(*points[0], *points[1])[2]


@pytest.mark.parametrize(
    "crs", [*(f"EPSG:{code}" for code in (4326, 3857, 3395, 4087, 6933, 32654)), "ESRI:54009"]
)
def test_distances_equal_geodesics(crs):
    x, y = pyproj.Transformer.from_crs(4326, crs, always_xy=True).transform(140, 55)
    size = 0.02 if crs == "EPSG:4326" else 2000
    transform = Affine(size, 0, x, 0, -size, y)
    cost = np.ones((41, 41), np.float32)
    write_raster("map.tif", cost, crs, transform)
    expected = bf.search(bf.read("map.tif"), (20, 20)).distance
    for end in [(r, c) for r in (0, 20, 40) for c in (0, 20, 40) if (r, c) != (20, 20)]:
        geodesic = compute_geodesic(crs, transform, (20, 20), end)
        assert expected[end] == pytest.approx(geodesic, rel=0.01)
    from_options = bf.search(bf.Grid(cost=cost, crs=crs, transform=transform), (20, 20)).distance
    assert np.array_equal(from_options, expected)
    array = rioxarray.open_rasterio("map.tif", chunks=24)
    in_memory = bf.search(bf.Grid(cost=array), (20, 20)).distance
    assert np.allclose(in_memory, expected, rtol=1e-6)
    assert np.array_equal(bf.dask.search(cost=array, sources=(20, 20)).distance, in_memory)


@pytest.mark.parametrize("step", ["mean", "enter"])
@pytest.mark.parametrize("moves", [4, 8, 16])
def test_move_lengths_keep_the_edge_cost_rules(moves, step):
    random = np.random.default_rng(0)
    cost = np.where(random.random((12, 14)) < 0.2, np.nan, random.random((12, 14)))
    cost[0, 0] = 1
    options = {"cost": cost, "moves": moves, "step": step}
    # The shear is too small to change a length by more than the tolerance.
    sheared = bf.Grid(**options, transform=(0, 2, 1e-4, 0, 0, -3))
    expected = bf.search(bf.Grid(**options, spacing=(3, 2)), (0, 0)).distance
    assert np.allclose(bf.search(sheared, (0, 0)).distance, expected, rtol=1e-4)


def test_a_distorted_map_in_chunks_pickles_and_live_fields():
    import dask.array as da

    speeds = np.random.default_rng(0).integers(0, 9, (40, 50))
    speeds[0, 0] = 1
    options = {**MOLLWEIDE, "speed": "km/h", "moves": 16}
    grid = pickle.loads(pickle.dumps(bf.Grid(cost=speeds, **options)))
    chunked = bf.dask.search(cost=da.from_array(speeds, 17), sources=(0, 0), **options)
    assert np.array_equal(chunked.distance, bf.search(grid, (0, 0)).distance)
    with raises_error(ValueError, "spacing="):
        bf.LiveField(grid, (0, 0)).set_cost((1, 1), 2)


def test_cells_outside_the_projection_are_walls():
    grid = bf.Grid(np.ones((18, 36)), crs="ESRI:54009", transform=(-18e6, 1e6, 0, 9e6, 0, -1e6))
    assert (grid.passable[0, 0], grid.passable[9, 18]) == (False, True)


def test_units_and_spacing():
    feet = bf.Grid(cost=[[1, 1]], crs=2263, transform=(1e6, 100, 0, 2e5, 0, -100), speed="m/s")
    assert bf.search(feet, (0, 0)).distance[0, 1] == pytest.approx(30.48, rel=1e-5)
    assert bf.search(bf.Grid([[1, 1]], spacing=7, **MOLLWEIDE), (0, 0)).distance[0, 1] == 7
    axes = {"y": ("y", [5001, 5000], {"units": "km"}), "x": ("x", [500, 501], {"units": "km"})}
    cost = xr.DataArray(np.ones((2, 2)), axes, ("y", "x"))
    assert bf.search(bf.Grid(cost=cost, speed="km/h"), (0, 0)).distance[0, 1] == 1
    field = bf.search(bf.Grid(cost=cost, crs="EPSG:32633"), (0, 0))
    assert (field.path((0, 1)).xy[1].tolist(), field.distance[0, 1]) == ([501e3, 5001e3], 1000)
    assert field.distance.rio.crs.to_epsg() == 32633


def test_speed_requires_a_crs_if_the_extent_may_be_degrees(cli):
    write_raster("map.tif", np.full((1, 2), 5.0), None, Affine(0.1, 0, 10, 0, -0.1, 0.05))
    with raises_error(ValueError, "crs='EPSG:4326'"):
        bf.read("map.tif", speed="km/h")
    command = ["distance", "map.tif", "--from", "0,0", "--speed", "km/h"]
    assert "--crs EPSG:4326" in cli(*command, code=1)
    assert cli(*command, "--crs", "EPSG:4326").split()[1].startswith("2.226")
    assert cli(*command, "--transform", "0,5000,0,0,0,-5000").split() == ["0", "1"]
    with raises_error(ValueError, "transform", argument="crs"):
        bf.Grid([[1]], crs="EPSG:4326")
    with raises_error(ValueError, "GDAL's order", argument="transform"):
        bf.Grid([[1]], transform=(30, 0, 500_000, 0, -30, 4_000_000))


@pytest.mark.parametrize(
    ("crs", "transform", "column_count"),
    [
        ("EPSG:4326", Affine(1, 0, -180, 0, -1, 0.5), 360),
        ("EPSG:4326", Affine(1, 0, -0.5, 0, -1, 0.5), 361),
        ("EPSG:3857", Affine(111319.49079, 0, -20037508.34, 0, -1e5, 5e4), 360),
    ],
)
def test_global_maps_wrap(crs, transform, column_count):
    write_raster("world.tif", np.ones((2, column_count)), crs, transform)
    array = rioxarray.open_rasterio("world.tif", chunks=100)
    for distance in (
        bf.search(bf.read("world.tif"), (0, 0)).distance,
        bf.search(bf.Grid(cost=array), (0, 0)).distance,
        bf.dask.search(cost=array, sources=(0, 0)).distance,
    ):
        assert float(distance[0, 359]) == pytest.approx(111_319, rel=1e-3)
    assert bf.search(bf.read("world.tif", wrap=False), (0, 0)).distance[0, 359] > 3e7


def test_regional_maps_refuse_to_wrap():
    with raises_error(ValueError, "360", argument="wrap"):
        bf.Grid(np.ones((5, 5)), crs=4326, transform=WORLD, wrap=(False, True))


@pytest.mark.parametrize("west", [-180, 0])
def test_a_geojson_route_is_cut_at_the_antimeridian(west):
    grid = bf.Grid(np.ones((1, 36)), crs=4326, transform=(west, 10, 0, 5, 0, -10))
    bf.route(grid, grid.cells_at((175, 0)), grid.cells_at((-175, 0))).save("path.geojson")
    geometry = json.loads(Path("path.geojson").read_text())["features"][0]["geometry"]
    assert geometry["coordinates"] == [[[175, 0], [180, 0]], [[-180, 0], [-175, 0]]]


def test_outputs_keep_a_crs_that_geotiff_keys_lack():
    crs = "+proj=ob_tran +o_proj=longlat +o_lon_p=-162 +o_lat_p=39.25 +lon_0=180 +datum=WGS84"
    grid = bf.Grid(np.ones((2, 2)), crs=crs, transform=(0, 0.1, 0, 0.1, 0, -0.1))
    field = bf.search(grid, (0, 0))
    field.save("out.tif")
    with rasterio.open("out.tif") as file:
        assert "ob_tran" in file.crs.to_wkt()
    assert field.distance[0, 1] == pytest.approx(11_132, rel=0.01)
    assert not list(Path().glob(".brushfire*"))


@pytest.mark.parametrize("is_transposed", [False, True])
def test_ascending_and_transposed_latitudes(is_transposed):
    cost = xr.DataArray(np.ones((2, 2)), {"lat": [60.0, 60.1], "lon": [10.0, 10.1]})
    field = bf.search(bf.Grid(cost=cost.T if is_transposed else cost), (0, 0))
    assert field.distance.sel(lat=60, lon=10.1) == pytest.approx(5580, rel=1e-3)
    assert field.to_text("direction").split()[1:3] == (["S", "W"] if is_transposed else ["W", "S"])


def test_longitude_and_latitude_need_no_gdal(monkeypatch):
    monkeypatch.setenv("BRUSHFIRE_GDAL", "absent.so")
    array = xr.DataArray(np.ones((2, 2)), {"y": [60.1, 60.0], "x": [10.0, 10.1]})
    Path("arrays").write_bytes(pickle.dumps([array.rio.write_crs(code) for code in (4326, 4269)]))
    script = (
        "import brushfire as bf, pickle\n"
        "for array in pickle.load(open('arrays', 'rb')):\n"
        "    print(round(bf.search(bf.Grid(array, array), (1, 0)).distance_at((1, 1))))"
    )
    assert subprocess.check_output([sys.executable, "-c", script]).split() == [b"5580"] * 2


def test_data_array_arguments_are_decoded_and_aligned():
    grid = bf.read(write_raster("cost.tif", np.ones((2, 3))))
    write_raster("labels.tif", np.uint8([[7, 255, 255], [255, 255, 9]]), nodata=255)
    for masked in (False, True):
        labels = rioxarray.open_rasterio("labels.tif", masked=masked)
        for variant in (labels, labels[0, ::-1].T):
            assert bf.search(grid, labels=variant).nearest.tolist() == [[7, 7, 9], [7, 9, 9]]
    for invalid in (labels.assign_coords(x=labels.x + 30), labels.rio.write_crs(32634)):
        for space in (grid, bf.Grid(cost=rioxarray.open_rasterio("cost.tif"))):
            with raises_error(ValueError, argument="labels"):
                bf.search(space, labels=invalid)
    cost = xr.DataArray(
        [[1, 1], [1, 99]], {"y": [61, 60], "x": [10, 11]}, attrs={"missing_value": 99}
    )
    passable = xr.DataArray([[1, 1], [np.nan, 1]], {"lat": [60, 61], "lon": [10, 11]})
    assert bf.Grid(passable, cost).passable.tolist() == [[False, True], [True, False]]


def test_results_have_a_nodata_value():
    array = rioxarray.open_rasterio(write_raster("cost.tif", [[1, np.nan, 1]]), chunks=2)
    for field in (
        bf.search(bf.Grid(cost=array), (0, 0)),
        bf.dask.search(cost=array, sources=(0, 0)),
    ):
        assert (field.distance.rio.nodata, field.nearest.rio.nodata) == (np.inf, -1)


def test_ambiguous_data_arrays_are_rejected():
    array = rioxarray.open_rasterio(write_raster("map.tif", np.ones((3, 3)), "EPSG:4326", WORLD))
    stripped = array.assign_coords(spatial_ref=0)
    with raises_error(ValueError, argument="crs"):
        bf.Grid(cost=stripped)
    assert bf.Grid(cost=stripped, crs=4326).moves == bf.Grid(cost=array).moves
    for dim in ("band", "time"):
        with raises_error(ValueError, "not spatial", argument="cost"):
            bf.Grid(cost=xr.concat([array[0].drop_vars("band")] * 2, dim))
    for plane in (array[0], array[0].drop_vars("spatial_ref").rename(y="lat", x="lon")):
        with raises_error(ValueError, "degrees", argument="spacing"):
            bf.Grid(cost=plane.expand_dims(depth=[0, 10]))
    volume = rioxarray.open_rasterio(write_raster("utm.tif", np.ones((3, 3)), transform=UTM))
    assert bf.Grid(cost=volume[0].expand_dims(z=[0, 10])).shape == (2, 3, 3)


def test_a_grid_mapping_without_wkt():
    mapping = {
        "grid_mapping_name": "rotated_latitude_longitude",
        "grid_north_pole_latitude": 39.25,
        "grid_north_pole_longitude": -162.0,
    }
    coords = {"rlat": [0, 0.1], "rlon": [0, 0.1], "pole": ((), 0, mapping)}
    grid = bf.Grid(cost=xr.DataArray(np.ones((2, 2)), coords, ("rlat", "rlon")))
    assert grid.cells_at((18, 50.75), crs=4326).tolist() == [0, 0]
