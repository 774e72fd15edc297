"""ROS maps, images and TIFF stacks."""

from pathlib import Path

import brushfire as bf
import numpy as np
import pytest
import tifffile
from PIL import Image
from scipy import ndimage

pytestmark = pytest.mark.usefixtures("working_directory")

YAML = "image: map.png\nresolution: 0.5\norigin: [1, 2, 0]\nnegate: 0\noccupied_thresh: 0.65\nfree_thresh: 0.196\n"


def read_ros_map(gray_levels, yaml=YAML, **options):
    Image.fromarray(np.array(gray_levels, np.uint8)).save("map.png")
    Path("map.yaml").write_bytes(yaml.encode())
    return bf.read("map.yaml", **options)


@pytest.mark.parametrize(
    ("yaml", "options", "expected"),
    [
        (YAML, {}, "10000"),
        (YAML, {"unknown": "free"}, "11100"),
        (YAML.replace("negate: 0", "negate: true"), {}, "00001"),
        (YAML.replace("\n", "\r"), {}, "10000"),
        (YAML + "mode: scale", {}, "11100"),
        (YAML + "mode: raw", {}, "00011"),
        (YAML + "mode: raw", {"unknown": "free"}, "11011"),
        (
            "\ufeffMy office\r\n\r\n"
            + YAML.replace("\n", "\r\n").replace("resolution: 0.5", "Resolution: 0,5"),
            {},
            "10000",
        ),
    ],
)
def test_ros_modes(yaml, options, expected):
    grid = read_ros_map([[254, 205, 100, 60, 0]], yaml, **options)
    assert grid.passable[0].tolist() == [digit == "1" for digit in expected]


def test_ros_origin_and_yaw():
    grid = read_ros_map(np.full((2, 4), 254), YAML.replace("2, 0]", f"2, {np.pi / 2}]"))
    path = bf.route(grid, grid.cells_at((0.75, 2.25)), grid.cells_at((0.75, 3.75)))
    assert (path.cost, path.cells[[0, -1]].tolist()) == (1.5, [[1, 0], [1, 3]])
    assert np.allclose(path.xy[-1], (0.75, 3.75))


def test_unknown_cells_classified_as_free_emit_a_warning():
    with pytest.warns(UserWarning, match="1 cells of gray 205 free"):
        assert read_ros_map([[205, 254]], YAML.replace("0.196", "0.25")).passable.all()


@pytest.mark.parametrize(
    ("yaml", "message"),
    [
        (YAML.replace("0.5", "-1"), "map.yaml:2: resolution"),
        (YAML.replace("[1, 2, 0]", "[1,5, 2,5, 0]"), "map.yaml:3: origin"),
        (YAML.replace("map.png", "gone.pgm"), "no file gone.pgm"),
        (YAML.replace("free_thresh", "free"), "no 'free_thresh'"),
        ("image: [", "map.yaml:"),
    ],
)
def test_malformed_ros_maps(yaml, message):
    with pytest.raises(ValueError, match=message):
        read_ros_map([[254]], yaml)


def test_the_ros_image_cannot_be_overwritten(cli):
    read_ros_map([[254, 254]])
    assert "replace an input" in cli(
        "distance", "map.yaml", "--from", "0,0", "-o", "map.png", code=1
    )


@pytest.mark.filterwarnings("ignore:.*gray 205")
def test_the_radius_is_euclidean(data):
    for path in data.glob("ros/*.yaml"):
        grid = bf.read(path)
        cells = ndimage.distance_transform_edt(grid.passable)
        size = np.hypot(grid.transform[1], grid.transform[4])
        for radius in (1, 4, 6.5) if not grid.passable.all() else ():
            assert np.array_equal(bf.read(path, radius=radius * size).passable, cells > radius)


MAZE = np.array([[1, 0, 1], [1, 1, 1]], bool)


@pytest.mark.parametrize(
    "mode", ["1", "L", "P", "RGB", "RGBA", "LA", "I;16", "dim", "clear", "pgm", "text"]
)
def test_image_modes_as_masks(mode):
    image = Image.fromarray(MAZE * np.uint8(255))
    if mode == "text":
        Path("maze").write_bytes(b"P2\r\n# a maze\r\n3 2\r\n9\r\n9 0 9\r\n9 9 8\r\n")
    elif mode == "pgm":
        image.save("maze", "PPM")
    else:
        special = {
            "I;16": MAZE * np.uint16(65535),
            "dim": MAZE * np.uint8(1),
            "clear": np.uint8(255) * ~MAZE[..., None] * np.uint8([0, 0, 0, 1]),
        }
        (Image.fromarray(special[mode]) if mode in special else image.convert(mode)).save(
            "maze", "PNG"
        )
    assert np.array_equal(bf.read("maze").passable, MAZE)


def test_a_grayscale_image_is_ambiguous():
    Image.fromarray(np.uint8([[90, 120, 150]])).save("terrain.png")
    with pytest.raises(ValueError, match="format='cost'"):
        bf.read("terrain.png")
    assert bf.search(bf.read("terrain.png", format="cost"), (0, 0)).farthest() == ((0, 2), 270)


def test_oversized_and_truncated_images_are_rejected():
    Path("huge.pgm").write_bytes(b"P5 1000000 1000000 255 ")
    Path("short.pgm").write_bytes(b"P5 60000 60000 255 ")
    with pytest.raises(MemoryError, match="limit"):
        bf.read("huge.pgm")
    with pytest.raises(ValueError, match="truncated"):
        bf.read("short.pgm")


@pytest.mark.parametrize(
    "tiff_options",
    [
        {
            "imagej": True,
            "resolution": (2, 4),
            "metadata": {"axes": "ZYX", "spacing": 3, "unit": "um"},
        },
        {
            "ome": True,
            "metadata": {
                "axes": "ZYX",
                "PhysicalSizeX": 0.5,
                "PhysicalSizeY": 0.25,
                "PhysicalSizeZ": 3000,
                "PhysicalSizeZUnit": "nm",
            },
        },
    ],
)
def test_stacks_keep_their_voxel_size(tiff_options):
    tifffile.imwrite("stack.tif", np.full((5, 6, 7), 255, np.uint8), **tiff_options)
    field = bf.search(bf.read("stack.tif"), (0, 0, 0))
    assert [field.distance_at(cell) for cell in np.eye(3, dtype=int)] == [3, 0.25, 0.5]
    field.save("out.tif")
    assert np.array_equal(tifffile.imread("out.tif"), field.distance)
    assert bf.read("out.tif").moves == bf.read("stack.tif").moves


def test_a_multichannel_stack_is_rejected():
    tifffile.imwrite(
        "stack.tif", np.ones((3, 2, 6, 7), np.uint8), imagej=True, metadata={"axes": "ZCYX"}
    )
    with pytest.raises(ValueError, match="several channels"):
        bf.read("stack.tif")


def test_ome_metadata_is_parsed_as_xml():
    description = (
        "<OME><!-- <Pixels PhysicalSizeX=\"9\"/> --><Image><Pixels SizeZ='2'\nPhysicalSizeX = '0.5'"
        " PhysicalSizeXUnit='&#xB5;m' PhysicalSizeY='0.25' PhysicalSizeZ='3'/></Image></OME>"
    )
    tifffile.imwrite(
        "stack.tif", np.ones((2, 6, 7), np.uint8), description=description, metadata=None
    )
    field = bf.search(bf.read("stack.tif"), (0, 0, 0))
    assert [field.distance_at(cell) for cell in np.eye(3, dtype=int)] == [3, 0.25, 0.5]
