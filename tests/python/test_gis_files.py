"""Raster and vector formats, reclassification, ids, and the isolation of the readers."""

import gzip
import json
import os
import socket
import sqlite3
import struct
import zipfile
from pathlib import Path

import brushfire as bf
import numpy as np
import pyproj
import pytest
import rasterio
import tifffile
from conftest import raises_error
from PIL import Image
from rasterio import Affine
from rasterio.control import GroundControlPoint
from scipy.io import netcdf_file
from test_rasters import UTM, write_raster

pytestmark = pytest.mark.usefixtures("working_directory")

ESRI_HEADER = "ncols 3\nnrows 2\nxllcorner 0\nyllcorner 0\ncellsize 30\nNODATA_value -9\n"
GRASS_HEADER = "north: 60\nsouth: 0\neast: 90\nwest: 0\nrows: 2\ncols: 3\n"


def write_features(*geometries, **members):
    """Each keyword lists one value of that member per feature."""
    features = [
        {
            "type": "Feature",
            "properties": {},
            "geometry": geometry and {"type": geometry[0], "coordinates": geometry[1]},
            **{name: values[index] for name, values in members.items()},
        }
        for index, geometry in enumerate(geometries)
    ]
    Path("sites.geojson").write_text(
        json.dumps({"type": "FeatureCollection", "features": features})
    )
    return "sites.geojson"


def make_box(west, south, east, north):
    return [[[west, south], [east, south], [east, north], [west, north], [west, south]]]


def make_utm_grid(cost=((1,) * 10,) * 10):
    return bf.Grid(cost=cost, crs="EPSG:32633", transform=UTM)


def get_first_row(path, **options):
    return bf.search(bf.read(path, **options), (0, 0)).distance[0].tolist()


@pytest.mark.parametrize(
    ("name", "driver"), [("a.dat", "ENVI"), ("a", "ENVI"), ("a.flt", "EHdr"), ("a.gpkg", "GPKG")]
)
def test_rasters_are_identified_by_gdal(name, driver):
    with rasterio.open(name, "w", driver, 3, 2, 1, "EPSG:32633", UTM, "float32") as file:
        file.write(np.full((2, 3), 2, np.float32), 1)
    assert get_first_row(name) == [0, 60, 120]
    assert bf.read(name).read_sites(name).labels.sum() == 12


def test_an_image_with_a_world_file():
    Image.fromarray(np.uint8([[255, 255, 0]])).save("map.png")
    Path("map.pgw").write_text("30\n0\n0\n-30\n500015\n3999985\n")
    assert get_first_row("map.png") == [0, 30, np.inf]


def test_archived_rasters():
    write_raster("map.tif", np.full((2, 3), 2))
    Path("map.tif.gz").write_bytes(gzip.compress(Path("map.tif").read_bytes()))
    with zipfile.ZipFile("map.zip", "w") as archive:
        archive.write("map.tif", "data/map.tif")
        archive.writestr("readme.txt", "text")
    assert get_first_row("map.tif.gz") == get_first_row("map.zip") == [0, 60, 120]


@pytest.mark.parametrize("word", ["nan", "inf", "NA", "*"])
@pytest.mark.parametrize("header", [ESRI_HEADER, GRASS_HEADER])
def test_words_in_ascii_grids_are_walls(header, word):
    Path("map.txt").write_text(f"{header}5 {word} 5\n5 5 {word}\n")
    assert bf.read("map.txt").passable.tolist() == [[True, False, True], [True, True, False]]


def test_nodata_and_a_mask_band_are_both_walls():
    with rasterio.open(write_raster("map.tif", np.uint8([[2, 0, 2]]), nodata=0), "r+") as file:
        file.write_mask(np.uint8([[255, 255, 0]]))
    assert bf.read("map.tif").passable.tolist() == [[True, False, False]]


def test_a_raster_of_zeros_and_ones_requires_a_format():
    write_raster("map.tif", np.uint8([[1, 0, 1, 9]]), nodata=9)
    with raises_error(ValueError, argument="format"):
        bf.read("map.tif")
    assert get_first_row("map.tif", format="mask")[2] == np.inf
    assert get_first_row("map.tif", format="cost")[2] == 30


@pytest.mark.parametrize("offset", [0, 50])
def test_control_points(offset):
    points = [
        GroundControlPoint(r, c, 5e5 + 30 * c + offset * (r * c > 0), 4e6 - 30 * r)
        for r in (0, 3)
        for c in (0, 3)
    ]
    write_raster("map.tif", np.full((3, 3), 2), transform=None, gcps=points)
    if offset:
        with raises_error(ValueError, "warp", argument="transform"):
            bf.read("map.tif")
    else:
        assert get_first_row("map.tif") == pytest.approx([0, 60, 120])


@pytest.mark.parametrize(
    ("names", "units", "values", "expected"),
    [
        (("lat", "lon"), ("degrees_north", "degrees_east"), [0, 0.1, 0.2], 11_132),
        (("lat", "lon"), ("", ""), [0, 0.1, 0.2], 11_132),
        (("y", "x"), ("", ""), [0, 300, 600], 300),
        (("y", "x"), ("km", "km"), [0, 2, 4], 2000),
    ],
)
def test_netcdf_axes(names, units, values, expected):
    with netcdf_file("map.nc", "w") as file:
        for name, unit in zip(names, units, strict=True):
            file.createDimension(name, 3)
            axis = file.createVariable(name, "d", (name,))
            axis[:] = values
            if unit:
                axis.units = unit
        file.createVariable("speed", "f", names)[:] = [[1] * 3, [2] * 3, [3] * 3]
    grid = bf.read("map.nc", speed="m/s")
    path = bf.route(grid, *grid.cells_at([(0, 0), (values[1], 0)]))
    assert path.cost == pytest.approx(expected, rel=1e-4)


@pytest.mark.parametrize(
    "options",
    [
        {"imagej": True, "metadata": {"axes": "CYX"}},
        {"ome": True, "metadata": {"axes": "TYX"}},
        {"metadata": {"axes": "TYX"}},
    ],
)
def test_channels_and_time_are_not_depth(options):
    pages = np.arange(1, 6, dtype=np.uint8).repeat(42).reshape(5, 6, 7)
    tifffile.imwrite("stack.tif", pages, **options)
    with raises_error(ValueError, "not depth", "band="):
        bf.read("stack.tif")
    assert get_first_row("stack.tif", band=4, format="cost")[1] == 4
    assert bf.read("stack.tif", spacing=(1, 1, 1)).shape == (5, 6, 7)


@pytest.mark.parametrize(
    "options", [{}, {"bigtiff": True, "byteorder": ">", "compression": "zlib"}]
)
def test_every_page_of_a_stack_is_read(options):
    mask = np.random.default_rng(0).random((300, 5, 6)) < 0.8
    tifffile.imwrite("stack.tif", mask.astype(np.uint8), **options)
    assert np.array_equal(bf.read("stack.tif").passable, mask)
    tifffile.imwrite("stack.tif", np.ones((2, 5, 6, 7), np.uint8))
    with raises_error(ValueError, "several channels"):
        bf.read("stack.tif")


def test_imagej_resolution_per_centimetre():
    description = "ImageJ=1.54f\nimages=2\nslices=2\nunit=um\nspacing=2\n"
    options = {"resolution": (20_000, 20_000), "resolutionunit": "CENTIMETER", "metadata": None}
    tifffile.imwrite("stack.tif", np.ones((2, 5, 6), np.uint8), description=description, **options)
    assert bf.search(bf.read("stack.tif"), (0, 0, 0)).distance_at((0, 0, 1)) == 0.5


@pytest.mark.parametrize(
    "table",
    [
        "from,to,becomes\n0,10,2\n10,20,4\n",
        "min,max,name,cost,speed\n0,10,a,2,9\n10,20,b,4,9\n",
        "class,cost\n0-10,2\n11-20,4\n",
        "0 thru 10 = 2\n11 thru 20 = 4\n",
        "from,to,name\n5,2,a\n10,2,b\n15,4,c\n",
        {(0, 10): 2, 15: 4},
    ],
)
def test_reclass_ranges(table):
    if isinstance(table, str):
        Path("table.csv").write_text(table)
        table = "table.csv"
    assert get_first_row(write_raster("map.tif", [[5, 10, 15]]), reclass=table) == [0, 60, 150]


@pytest.mark.parametrize(
    ("table", "speed", "message"),
    [
        ("class,speed\n5,4\n", None, "lists speeds"),
        ("class,cost\n5,4\n", "km/h", "lists costs"),
        ("class,speed (mph)\n5,4\n", "km/h", "contradicts"),
        ("from,to,weight\n0,9,4\n", None, "name the column"),
        ("from,to,cost\n0,9,4\n3,12,1\n", None, "overlap"),
    ],
)
def test_ambiguous_reclass_tables(table, speed, message):
    Path("table.csv").write_text(table)
    with raises_error(ValueError, message):
        bf.read(write_raster("map.tif", [[5, 5]]), reclass="table.csv", speed=speed)


@pytest.mark.parametrize(
    ("column", "ids", "options", "expected"),
    [
        ("name", "aa", {}, ([1, 2], ["a", "a (2)"])),
        ("name", "aa", {"id": "name"}, ([1, 1], ["a"])),
        ("id", "07", {}, ([1, 2], ["0", "7"])),
    ],
)
def test_ids_stay_distinct(column, ids, options, expected):
    Path("a.csv").write_text(f"{column},x,y\n{ids[0]},500015,3999985\n{ids[1]},500285,3999715\n")
    sites = make_utm_grid().read_sites("a.csv", **options)
    assert (sites.labels.tolist(), sites.names) == expected


def test_point_columns(cli):
    for header in ("decimalLongitude,decimalLatitude", "location-long,location-lat"):
        Path("a.csv").write_text(f"{header}\n15.00317,36.14215\n")
        assert make_utm_grid().read_sites("a.csv").cells.tolist() == [[9, 9]]
    Path("a.csv").write_text("Hoch,Rechts\n3999985,500045\n")
    with raises_error(ValueError, argument="columns"):
        make_utm_grid().read_sites("a.csv")
    assert make_utm_grid().read_sites("a.csv", columns=("Rechts", "Hoch")).cells.tolist() == [
        [0, 1]
    ]
    write_raster("map.tif", [[1, 1]])
    assert cli(
        "distance", "map.tif", "--from-file", "a.csv", "--columns", "Rechts,Hoch"
    ).split() == ["30", "0"]


def test_features_off_the_map_can_be_skipped():
    name = write_features(("Point", [0, 0]), None, ("Point", [15.00317, 36.14215]), id=[4, 5, 6])
    with raises_error(ValueError, "from (500000, 4000000) to (500300, 3999700)", "on_wall"):
        make_utm_grid().read_sites(name)
    with pytest.warns(UserWarning, match="omitted 2 of 3"):
        sites = make_utm_grid().read_sites(name, on_wall="skip")
    assert (sites.cells.tolist(), sites.labels.tolist()) == ([[9, 9]], [6])


def test_snap_ignores_isolated_cells():
    grid = make_utm_grid([[1, 1, np.nan, np.nan, np.nan, 1]])
    with pytest.warns(UserWarning):
        assert grid.cells_at((500135, 3999985), snap=100).tolist() == [0, 1]


@pytest.mark.parametrize("west", [-180, 0])
@pytest.mark.parametrize(
    ("geometry", "expected"),
    [
        (("LineString", [[-9.5, 0.5], [9.5, 0.5]]), 20),
        (("LineString", [[170.5, 0.5], [-170.5, 0.5]]), 20),
        (("Polygon", make_box(170, 0, 190, 2)), 40),
        (("Polygon", make_box(-180, -90, 180, 90)), 1440),
        (("MultiPolygon", [make_box(1, 0, 3, 1), make_box(9.1, 0.1, 9.2, 0.2)]), 3),
    ],
)
def test_shapes_on_global_maps(west, geometry, expected):
    grid = bf.Grid(np.ones((4, 360)), crs=4326, transform=(west, 1, 0, 2, 0, -1))
    assert len(grid.read_sites(write_features(geometry)).cells) == expected


@pytest.mark.parametrize(
    ("crs", "transform", "box"),
    [
        (5070, Affine(1e5, 0, -2.3e6, 0, -1e5, 3.5e6), (-123, 35, -95, 49)),
        (32660, Affine(2e4, 0, 4e5, 0, -2e4, 6e6), (179, 0, 250, 52)),
        (3031, Affine(1e5, 0, -2e6, 0, -1e5, 2e6), (-180, -90, 180, -80)),
        (3857, Affine(1e6, 0, -2e7, 0, -1e6, 2e7), (150, -90, 220, 10)),
        (32633, UTM, (-180, -90, 180, 90)),
    ],
)
def test_polygons_are_densified_and_clipped(crs, transform, box):
    grid = bf.Grid(np.ones((40, 40)), crs=crs, transform=transform)
    actual = np.zeros((40, 40), bool)
    actual[tuple(grid.read_sites(write_features(("Polygon", make_box(*box)))).cells.T)] = True
    centers = transform @ (np.indices((40, 40))[::-1] + 0.5)
    x, y = pyproj.Transformer.from_crs(crs, 4326, always_xy=True).transform(*centers)
    expected = ((x - box[0]) % 360 <= box[2] - box[0]) & (box[1] <= y) & (y <= box[3])
    assert (actual != expected).sum() <= 3 < expected.sum()


def test_a_polygon_with_a_far_vertex():
    grid = bf.Grid(np.ones((12, 12)), transform=(0, 1, 0, 12, 0, -1))
    name = write_features(("Polygon", [[[1, 2], [10, 2], [5, -3.4e38], [1, 2]]]))
    assert len(grid.read_sites(name).cells) == 18


@pytest.mark.parametrize("journal_mode", ["delete", "wal"])
def test_a_curve_in_a_geopackage_without_a_crs(journal_mode):
    ring = np.array([UTM @ corner for corner in [(2, 5), (8, 5), (2, 5)]], "<f8")
    curve_polygon = struct.pack("<BIIBII", 1, 10, 1, 1, 8, 3) + ring.tobytes()
    database = sqlite3.connect("a.gpkg")
    database.executescript(f"""
        PRAGMA journal_mode = {journal_mode}; PRAGMA application_id = {0x47504B47}; PRAGMA user_version = 10200;
        CREATE TABLE gpkg_spatial_ref_sys (srs_name, srs_id, organization, organization_coordsys_id, definition);
        CREATE TABLE gpkg_contents (table_name, data_type, identifier, description, min_x, min_y, max_x, max_y, srs_id);
        CREATE TABLE gpkg_geometry_columns (table_name, column_name, geometry_type_name, srs_id, z, m);
        CREATE TABLE a (fid INTEGER PRIMARY KEY, geom GEOMETRY);
        INSERT INTO gpkg_contents (table_name, data_type, srs_id) VALUES ('a', 'features', 0);
        INSERT INTO gpkg_geometry_columns VALUES ('a', 'geom', 'GEOMETRY', 0, 0, 0);
        INSERT INTO a VALUES (1, x'4750000100000000{curve_polygon.hex()}');""")
    database.close()
    assert len(make_utm_grid().read_sites("a.gpkg").cells) == 32
    assert os.listdir() == ["a.gpkg"]


def test_zipped_vector_files():
    with zipfile.ZipFile("a.zip", "w") as archive:
        archive.write(write_features(("Point", [15.00317, 36.14215])), "data/sites.geojson")
    assert make_utm_grid().read_sites("a.zip").cells.tolist() == [[9, 9]]


def test_a_source_raster_in_another_crs_is_rejected():
    with raises_error(ValueError, "not aligned"):
        make_utm_grid().read_sites(write_raster("a.tif", np.ones((10, 10)), "EPSG:32634"))


def test_the_loader_error_is_reported(cli, monkeypatch):
    Path("broken.so").write_text("text")
    monkeypatch.setenv("BRUSHFIRE_GDAL", "./broken.so")
    assert "file too short" in cli("distance", write_raster("a.tif", [[2]]), code=1)


@pytest.fixture
def server_url(monkeypatch):
    """The URL of a loopback socket. The test fails if anything connects to it."""
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.setenv("GDAL_HTTP_TIMEOUT", "1")
    with socket.create_server(("127.0.0.1", 0)) as server:
        server.setblocking(False)
        yield f"http://127.0.0.1:{server.getsockname()[1]}"
        with pytest.raises(BlockingIOError):
            server.accept()


@pytest.mark.parametrize(
    "source", ["{}/a.tif", "/vsicurl/{}/a.tif", "/vsicurl_streaming/{}/a.tif", 'NETCDF:"{}/a.nc":v']
)
def test_a_virtual_raster_opens_no_connection(server_url, source):
    Path("a.vrt").write_text(
        '<VRTDataset rasterXSize="2" rasterYSize="2"><VRTRasterBand dataType="Byte" band="1">'
        f"<SimpleSource><SourceFilename>{source.format(server_url)}</SourceFilename></SimpleSource>"
        "</VRTRasterBand></VRTDataset>"
    )
    with pytest.raises(ValueError):
        bf.read("a.vrt")


def test_services_schemas_and_crs_links_open_no_connection(server_url):
    Path("tiles.xml").write_text(
        f'<GDAL_WMS><Service name="TMS"><ServerUrl>{server_url}/${{z}}/${{x}}/${{y}}</ServerUrl>'
        "</Service><DataWindow><TileLevel>0</TileLevel></DataWindow><BandsCount>1</BandsCount>"
        "<Cache/></GDAL_WMS>"
    )
    with pytest.raises(ValueError):
        bf.read("tiles.xml")
    for crs in (server_url, server_url.upper(), f"/vsicurl/{server_url}/a.prj"):
        with raises_error(ValueError, argument="crs"):
            bf.Grid([[1]], crs=crs, transform=UTM)
    Path("a.gml").write_text(
        '<wfs:FeatureCollection xmlns:wfs="http://www.opengis.net/wfs" xmlns:a="a" '
        'xmlns:gml="http://www.opengis.net/gml" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance" '
        f'xsi:schemaLocation="a {server_url}/?SERVICE=WFS&amp;VERSION=1.0.0&amp;'
        'REQUEST=DescribeFeatureType&amp;TYPENAME=a:site"><gml:featureMember><a:site><a:geometry>'
        "<gml:Point><gml:coordinates>500015,3999985</gml:coordinates></gml:Point></a:geometry>"
        "</a:site></gml:featureMember></wfs:FeatureCollection>"
    )
    link = {"type": "link", "properties": {"href": server_url}}
    Path("a.json").write_text(
        json.dumps({"type": "Point", "crs": link, "coordinates": [15.00017, 36.14458]})
    )
    for name in ("a.gml", "a.json"):
        assert make_utm_grid().read_sites(name).cells.tolist() == [[0, 0]]
    assert sorted(os.listdir()) == ["a.gml", "a.json", "tiles.xml"]
