"""Rasters, points and vector files, against GRASS, PROJ and rasterio."""

import json
import os
import resource
import shutil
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
from PIL import Image

pytestmark = pytest.mark.usefixtures("working_directory")

UTM = rasterio.Affine(30, 0, 500_000, 0, -30, 4_000_000)


def write_raster(name, values, crs="EPSG:32633", transform=UTM, **options):
    values = np.asarray(values)
    with rasterio.open(
        name, "w", "GTiff", *values.shape[::-1], 1, crs, transform, values.dtype, **options
    ) as file:
        file.write(values, 1)
    return name


def read_band(name):
    with rasterio.open(name) as file:
        return file.read(1, masked=True)


@pytest.fixture
def lake():
    """A 10x10 raster, with nodata in rows and columns 4 and 5."""
    values = np.ones((10, 10), np.int16)
    values[4:6, 4:6] = -9
    return write_raster("lake.tif", values, nodata=-9)


@pytest.mark.skipif(not shutil.which("grass"), reason="needs GRASS")
@pytest.mark.parametrize("name", ["zion_nlcd.tif", "hugo_site.asc", "west_bijou_gully.asc"])
def test_equals_grass(cli, data, name):
    raster = data / "gis" / name
    with rasterio.open(raster) as file:
        x, y = file.xy(*np.argwhere(file.read_masks(1))[1000])
        width = file.res[0]
    script = f"r.in.gdal -o input={raster} output=cost && g.region raster=cost"
    for moves, flag in [(8, ""), (16, "-k")]:
        script += f" && r.cost {flag} input=cost output=d{moves} start_coordinates={x},{y} && r.out.gdal -c input=d{moves} output=grass{moves}.tif"
    subprocess.run(
        ["grass", "--tmp-location", "XY", "--exec", "sh", "-c", script],
        check=True,
        capture_output=True,
        env=os.environ | {"HOME": os.getcwd()},
    )
    for moves in (8, 16):
        cli(
            "distance",
            raster,
            "--from-xy",
            f"{x},{y}",
            "--corners",
            "cut",
            "--moves",
            moves,
            "-o",
            "actual.tif",
        )
        actual, expected = read_band("actual.tif"), read_band(f"grass{moves}.tif")
        assert np.array_equal(np.ma.getmaskarray(actual), np.ma.getmaskarray(expected))
        assert np.allclose(actual.compressed() / width, expected.compressed(), rtol=1e-9)


@pytest.mark.parametrize(
    ("crs", "transform"),
    [
        ("EPSG:4326", (0.01, 0, 10, 0, -0.1, 70)),
        ("EPSG:4326", (0.01, 0, 10, 0, 0.1, -20)),
        ("EPSG:3857", (900, 0, 1e6, 0, -9000, 9e6)),
    ],
)
def test_geodesic_distances(crs, transform):
    grid = bf.read(
        write_raster("map.tif", np.ones((400, 50), np.uint8), crs, rasterio.Affine(*transform))
    )
    to_geographic = pyproj.Transformer.from_crs(crs, "EPSG:4326", always_xy=True)
    for start, goal in [((0, 3), (399, 3)), ((0, 0), (0, 49)), ((399, 0), (399, 49))]:
        path = bf.route(grid, start, goal)
        expected = pyproj.Geod(ellps="WGS84").line_length(
            *to_geographic.transform(*path.xy[[0, -1]].T)
        )
        assert path.cost == pytest.approx(expected, rel=1e-4)


def test_outputs_keep_the_crs_and_the_users_ids(cli, lake):
    Path("sites.csv").write_text("id,x,y\n0,500015,3999985\n907,500285,3999715\n")
    cli(
        "distance",
        lake,
        "--from-file",
        "sites.csv",
        "-o",
        "d.tif",
        "--nearest",
        "n.tif",
        "--direction",
        "f.tif",
    )
    for name in ("d.tif", "n.tif", "f.tif"):
        with rasterio.open(name) as file:
            assert (file.crs.to_epsg(), file.transform, file.read(1, masked=True).mask.sum()) == (
                32633,
                UTM,
                4,
            )
    assert (read_band("d.tif")[0, 2], read_band("n.tif")[0, 2], read_band("n.tif")[9, 7]) == (
        60,
        0,
        907,
    )
    assert read_band("f.tif")[:2, :2].tolist() == [[0, 180], [90, 135]]
    assert sorted(os.listdir()) == ["d.tif", "f.tif", "lake.tif", "n.tif", "sites.csv"]


def test_scale_offset_and_masks():
    with rasterio.open(write_raster("map.tif", np.array([[2, 2, 4, 6]], np.uint8)), "r+") as file:
        file.scales, file.offsets = [0.5], [1]
        file.write_mask(np.array([[255, 255, 255, 0]], np.uint8))
    assert bf.search(bf.read("map.tif"), (0, 0)).distance.tolist() == [[0, 60, 135, np.inf]]


@pytest.mark.parametrize(
    "table",
    [
        "1,3.6\n2,1.8\n3,0\n",
        "\ufeffSpeeds;;\r\n\r\nName;CLASS;Speed (km/h)\r\nroad;1;3,6\r\nwood;2;1,800\r\nlake;3;wall\r\n",
        "1 = 3.6\n2 = 1.8\n3 = NA",
    ],
)
def test_classes_and_speeds_give_times(table):
    Path("speeds.csv").write_bytes(table.encode())
    write_raster("cover.tif", np.array([[1, 1, 2, 3]], np.uint8))
    grid = bf.read("cover.tif", reclass="speeds.csv", speed="km/h", time_unit="s")
    assert np.allclose(bf.search(grid, (0, 0)).distance, [[0, 30, 75, np.inf]])
    with pytest.raises(ValueError, match=r"the class 3 at \(0, 3\)"):
        bf.read("cover.tif", reclass={1: 1, 2: 5})


@pytest.mark.parametrize(
    "text",
    [
        "name,x,y\n=1+1,500015.5,3999985\nB,500285,3999715\n",
        '\ufeffClinics 2026;;\r\n;;\r\nNorthing;Easting;NAME\r\n3999985;500015,5;=1+1\r\n\r\n3999715;500285;"B"\r\n',
        "Name\tLatitude\tLongitude\n=1+1\t36,14458\t15,00017\nB\t36,14215\t15,00317\n",
    ],
)
def test_point_table_dialects(cli, lake, text):
    Path("sites.csv").write_bytes(text.encode())
    sites = bf.read(lake).read_sites("sites.csv")
    assert (sites.cells.tolist(), sites.labels.tolist(), sites.names) == (
        [[0, 0], [9, 9]],
        [1, 2],
        ["=1+1", "B"],
    )
    cli("distance", lake, "--from-file", "sites.csv", "--nearest", "n.csv")
    assert Path("n.csv").read_text().startswith('"\'=1+1",')


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (
            "x,y\n500015,3999985\n500140,3999860\n",
            "sites.csv:3: the point (500140, 3999860) is on a wall; --snap",
        ),
        ("x,y\n\n15,36\n", "sites.csv:3: the point (15, 36) is outside the map"),
        ("x,y\n500015,\n", "sites.csv:2: expected a coordinate"),
        ("x;y\n500,015;3999985\n", "thousands separator"),
        ("3,4\n", "name the columns"),
    ],
)
def test_invalid_points(cli, lake, text, message):
    Path("sites.csv").write_text(text)
    assert message in cli("distance", lake, "--from-file", "sites.csv", "-o", "d.tif", code=1)
    assert not Path("d.tif").exists()


def test_snapping(lake):
    grid = bf.read(lake)
    with pytest.warns(
        UserWarning, match=r"(?s)xy\[0\].* on a wall; moved by 20 .*xy\[1\].* outside"
    ):
        assert grid.cells_at([(500125, 3999865), (499990, 3999985)], snap=26).tolist() == [
            [4, 3],
            [0, 0],
        ]
    with pytest.raises(ValueError, match="no open cell within 19"):
        grid.cells_at((500125, 3999865), snap=19)
    assert grid.cells_at((15.00317, 36.14215), crs="EPSG:4326").tolist() == [9, 9]


def test_vector_files_and_rasters_as_sources(cli, lake):
    to_geographic = pyproj.Transformer.from_crs(32633, 4326, always_xy=True)

    def to_positions(*cells):
        return [to_geographic.transform(*(UTM @ (column, row))) for row, column in cells]

    shapes = {
        5: ("Point", to_positions((0.5, 0.5))[0]),
        6: ("LineString", to_positions((9.5, 0.5), (9.5, 3.5))),
        7: ("Polygon", [to_positions((3, 3), (3, 7), (5, 7), (5, 3), (3, 3))]),
    }
    features = [
        {
            "type": "Feature",
            "properties": {"id": id},
            "geometry": {"type": kind, "coordinates": points},
        }
        for id, (kind, points) in shapes.items()
    ]
    Path("sites.geojson").write_text(
        json.dumps({"type": "FeatureCollection", "features": features})
    )
    sites = bf.read(lake).read_sites("sites.geojson")
    expected = np.zeros((10, 10), np.float32)
    expected[0, 0], expected[9, :4], expected[3, 3:7], expected[4, [3, 6]] = 5, 6, 7, 7
    assert np.array_equal(expected[tuple(sites.cells.T)], sites.labels) and len(sites.cells) == 11

    for name in ("sites.geojson", write_raster("sites.tif", expected, nodata=0)):
        cli("distance", lake, "--from-file", name, "--nearest", f"{name}.npy")
    assert np.array_equal(np.load("sites.geojson.npy"), np.load("sites.tif.npy"))
    write_raster("shifted.tif", expected, transform=UTM @ rasterio.Affine.translation(1, 0))
    assert "not aligned with the map" in cli("distance", lake, "--from-file", "shifted.tif", code=1)


def test_route_as_geojson_and_png(cli, lake):
    endpoints = [
        "--from-xy",
        "15.00017,36.14458",
        "--to-xy",
        "15.00317,36.14215",
        "--points-crs",
        "EPSG:4326",
    ]
    cli("route", lake, *endpoints, "-o", "path.geojson")
    (feature,) = json.loads(Path("path.geojson").read_text())["features"]
    assert np.allclose(
        feature["geometry"]["coordinates"][0], (15.00017, 36.14458), rtol=0, atol=1e-4
    )
    assert feature["properties"]["cost"] == pytest.approx(30 * (7 * 2**0.5 + 4))
    cli("route", lake, *endpoints, "-o", "path.png")
    pixels = np.asarray(Image.open("path.png"))
    assert (
        pixels.shape[1] > pixels.shape[0] + 100
        and (pixels[:, :500] == (255, 60, 70)).all(axis=2).sum() > 500
    )


def test_data_arrays(lake):
    expected = bf.search(bf.read(lake), (0, 0)).distance
    for masked in (False, True):
        cost = rioxarray.open_rasterio(lake, masked=masked)
        grid = bf.Grid(cost=cost)
        distance = bf.search(grid, grid.cells_at((500015, 3999985))).distance
        assert np.array_equal(distance, expected)
        assert (distance.rio.crs, distance.rio.transform()) == (cost.rio.crs, UTM)
    mask = (distance == 30) & (distance.x > 500040)
    assert bf.search(grid, mask.T).distance[0, 1] == 0
    volume = xr.DataArray(np.ones((2, 2, 2)), {"z": [0, 5], "y": [1, 2], "x": [0, 0.5]})
    assert bf.search(bf.Grid(volume), (0, 0, 0)).distance.sel(z=5, y=1, x=0) == 5
    with pytest.raises(ValueError, match="evenly"):
        bf.Grid(xr.DataArray(np.ones((2, 3)), {"y": [0, 1], "x": [0, 1, 5]}))


def test_gdal_is_loaded_only_for_rasters(cli, lake, monkeypatch):
    Path("map.txt").write_text("*.\n")
    script = "import brushfire as bf, sys; bf.read(sys.argv[1]); print('libgdal' in open('/proc/self/maps').read())"
    loads = [
        subprocess.check_output([sys.executable, "-c", script, name], text=True)
        for name in ("map.txt", lake)
    ]
    assert loads == ["False\n", "True\n"]
    monkeypatch.setenv("BRUSHFIRE_GDAL", "absent.so")
    assert cli("distance", "map.txt") == "0 1\n"
    assert "install" in cli("distance", lake, "--from", "0,0", code=1)


def test_an_oversized_raster_is_rejected(cli):
    Path("huge.asc").write_text(
        "ncols 900000\nnrows 900000\nxllcorner 0\nyllcorner 0\ncellsize 1\n1 1\n"
    )
    assert "huge.asc" in cli("distance", "huge.asc", "--from", "0,0", code=1)


@pytest.mark.parametrize("name", ["d.tif", "d.png", "d.csv"])
def test_a_full_disk_leaves_the_old_file(name):
    write_raster("map.tif", np.random.default_rng(0).random((300, 300)))
    Path(name).write_text("old")
    process = subprocess.run(
        ["brushfire", "distance", "map.tif", "--from", "0,0", "-o", name],
        capture_output=True,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (9000, 9000)),
    )
    assert (process.returncode, Path(name).read_text(), sorted(os.listdir())) == (
        1,
        "old",
        [name, "map.tif"],
    )


def test_an_input_is_never_replaced(lake):
    with pytest.raises(ValueError, match="may not replace an input"):
        bf.search(bf.read(lake), (0, 0)).save(lake)


@pytest.mark.parametrize("nodata", [-128, -1])
def test_nodata_in_signed_bytes(nodata):
    write_raster("signed.tif", np.int8([[1, nodata], [1, 1]]), nodata=nodata)
    assert bf.read("signed.tif").passable.tolist() == [[True, False], [True, True]]


def test_ambiguous_data_arrays():
    write_raster("degrees.tif", np.ones((3, 3)), "EPSG:4326", rasterio.Affine(1, 0, 0, 0, -1, 9))
    rioxarray.open_rasterio("degrees.tif").to_dataset(name="cost").to_zarr(
        "a.zarr", consolidated=False
    )
    with pytest.raises(ValueError, match="decode_coords"):
        bf.Grid(cost=xr.open_zarr("a.zarr", consolidated=False).cost)
    with pytest.raises(TypeError, match="one array of this Dataset"):
        bf.Grid(cost=xr.open_zarr("a.zarr", consolidated=False))
    write_raster("rotated.tif", np.ones((3, 3)), transform=UTM @ rasterio.Affine.rotation(30))
    with pytest.raises(ValueError, match="rotated"):
        bf.Grid(cost=rioxarray.open_rasterio("rotated.tif"))
    packed = xr.DataArray([[10, 10]], attrs={"scale_factor": 0.5})
    assert bf.search(bf.Grid(cost=packed), (0, 0)).distance[0, 1] == 5


def test_inputs_are_protected_and_stale_sidecars_are_removed(cli, lake):
    Path("lake.vrt").write_text(
        '<VRTDataset rasterXSize="10" rasterYSize="10"><VRTRasterBand dataType="UInt16" band="1"><SimpleSource>'
        '<SourceFilename relativeToVRT="1">lake.tif</SourceFilename></SimpleSource></VRTRasterBand></VRTDataset>'
    )
    assert "may not replace" in cli("distance", "lake.vrt", "--from", "0,0", "-o", lake, code=1)
    Path("classes.csv").write_text("class,cost\n1,2\n")
    Path("sites.csv").write_text('id,address,row,column\n11,"1 High St\nHull",0,0\n40,,9,9\n')
    grid = bf.read(lake, reclass="classes.csv")
    sites = grid.read_sites("sites.csv")
    field = bf.search(grid, sites.cells, labels=sites.labels)
    assert field.nearest.diagonal()[::9].tolist() == [11, 40]
    for name in ("classes.csv", "sites.csv"):
        with pytest.raises(ValueError, match="may not replace"):
            field.save(name)
    Path("out.tif.ovr").touch()
    field.save("out.tif")
    assert not Path("out.tif.ovr").exists()


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("points.csv", {"layer": "clinics"}),
        ("cells.csv", {"snap": 30}),
        ("cells.csv", {"crs": "EPSG:4326"}),
        *(
            (name, {argument: value})
            for name in ("cells.npy", "lake.tif")
            for argument, value in {"layer": "a", "id": "a", "snap": 30, "crs": "EPSG:4326"}.items()
        ),
    ],
)
def test_inapplicable_site_options_are_rejected(lake, name, options):
    Path("points.csv").write_text("x,y\n500015,3999985\n")
    Path("cells.csv").write_text("row,column\n0,0\n")
    np.save("cells.npy", [[0, 0]])
    (argument,) = options
    with pytest.raises(ValueError, match=f"{name}: {argument} "):
        bf.read(lake).read_sites(name, **options)


def test_raster_ids_can_be_ignored(lake):
    assert bf.read(lake).read_sites(lake, id="none").labels is None


@pytest.mark.parametrize("options", [{}, {"tiled": True}, {"tiled": True, "compress": "lzw"}])
def test_a_raster_of_several_strips(options):
    values = np.random.default_rng(0).integers(0, 9, (1500, 1500), np.uint8)
    grid = bf.read(write_raster("map.tif", values, nodata=3, **options))
    assert np.array_equal(grid.passable, values != 3)


def test_geojson_numbers_round_trip():
    transform = rasterio.Affine(0.1, 0, 1 / 3, 0, -0.1, 2 / 7)
    path = bf.route(
        bf.read(write_raster("map.tif", np.ones((9, 9)), None, transform)), (0, 0), (8, 5)
    )
    path.save("path.geojson")
    (feature,) = json.loads(Path("path.geojson").read_text())["features"]
    path.save("path.csv")
    expected = np.loadtxt("path.csv", delimiter=",", skiprows=1)[:, 2:]
    assert feature["geometry"]["coordinates"] == expected.tolist()
    assert feature["properties"]["cost"] == path.cost
