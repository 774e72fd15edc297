"""Transparency, palettes and BMP files, as images and as ROS maps."""

from pathlib import Path

import brushfire as bf
import numpy as np
import pytest
from conftest import raises_error
from PIL import Image

pytestmark = pytest.mark.usefixtures("working_directory")

CLEAR, BLACK, WHITE, RED = (0, 0, 0, 0), (0, 0, 0, 255), (255, 255, 255, 255), (255, 0, 0, 255)


def make_image(pixels, dtype=np.uint8):
    return Image.fromarray(np.array([pixels], dtype))


def make_palette_image(indices, colors):
    image = Image.frombytes("P", (len(indices), 1), bytes(indices))
    image.putpalette(np.ravel(colors).tolist())
    return image


def read_ros_map(image, name="map.png", free=0.196, occupied=0.65, mode="trinary", **options):
    image.save(name)
    Path("map.yaml").write_text(
        f"image: {name}\nmode: {mode}\nresolution: 1\norigin: [0, 0, 0]\nnegate: 0\n"
        f"occupied_thresh: {occupied}\nfree_thresh: {free}\n"
    )
    return bf.read("map.yaml", **options)


GRAY_PALETTE = [[200] * 3, [10] * 3, [50] * 3, [255, 0, 255]]
COLOR_PALETTE = [[9, 0, 0], [0, 9, 0], [0, 0, 9], [9, 9, 0]]


@pytest.mark.parametrize(
    ("image", "save_options", "expected"),
    [
        (make_image([5, 7, 0]), {"transparency": 0}, [0, 7, None]),
        (make_image([5, 700, 9], np.uint16), {"transparency": 9}, [0, 700, None]),
        (make_image([[5, 255], [7, 128], [1, 0]]), {}, [0, 7, None]),
        (make_image([WHITE, WHITE, (255, 0, 0, 0)]), {}, [0, 255, None]),
        (make_palette_image([0, 1, 2], GRAY_PALETTE), {}, [0, 10, 60]),
        (make_palette_image([0, 1, 3], GRAY_PALETTE), {"transparency": 3}, [0, 10, None]),
        (make_palette_image([1, 2, 3], COLOR_PALETTE), {}, [0, 2, 5]),
        (make_palette_image([1, 2, 0], COLOR_PALETTE), {"transparency": 0}, [0, 2, None]),
    ],
)
def test_png_costs(image, save_options, expected):
    image.save("cost.png", **save_options)
    field = bf.search(bf.read("cost.png", format="cost"), (0, 0))
    assert [field.distance_at((0, column)) for column in range(3)] == expected


@pytest.mark.parametrize(
    ("pixels", "expected"),
    [
        ([WHITE, CLEAR, BLACK, BLACK], [1, 0, 0, 0]),
        ([WHITE, (255, 255, 255, 0)], [1, 0]),
        ([RED, RED, CLEAR, BLACK], [1, 1, 0, 0]),
        ([(1, 1, 1, 255), CLEAR, BLACK], [1, 0, 0]),
        ([RED, CLEAR, BLACK, BLACK], [1, 1, 0, 0]),
    ],
)
def test_transparency_is_a_wall_except_in_a_line_drawing(pixels, expected):
    make_image(pixels).save("mask.png")
    assert bf.read("mask.png").passable[0].tolist() == expected


def test_transparent_pixels_are_not_sources():
    make_palette_image([1, 3, 2], COLOR_PALETTE).save("labels.png", transparency=3)
    sites = bf.Grid(np.ones((1, 3), bool)).read_sites("labels.png")
    assert sites.labels.tolist() == [[1, 0, 2]]


def test_a_ros_image_requires_its_yaml_file():
    make_image([254, 205, 0]).save("map.pgm")
    with raises_error(ValueError, "YAML", "format='mask'"):
        bf.read("map.pgm")
    assert bf.read("map.pgm", format="mask").passable[0].tolist() == [1, 1, 0]


@pytest.mark.parametrize("mode", ["1", "L", "P", "RGB", "RGBA"])
def test_bmp_maps(mode):
    expected = np.array([[1, 0, 1], [1, 1, 0]], bool)
    image = Image.fromarray(expected * np.uint8(255)).convert(mode)
    assert np.array_equal(read_ros_map(image, "map.bmp").passable, expected)
    Path("map.bmp").write_bytes(Path("map.bmp").read_bytes()[:-4])
    with raises_error(ValueError, "map.bmp: the file is truncated"):
        bf.read("map.yaml")


@pytest.mark.parametrize("unknown", ["wall", "free"])
def test_ros_thresholds_are_inclusive(unknown):
    grid = read_ros_map(make_image([255, 0]), free=0, occupied=1, unknown=unknown)
    assert grid.passable[0].tolist() == [True, False]


@pytest.mark.parametrize("mode", ["trinary", "scale"])
def test_ros_pixels_that_are_not_opaque_are_unknown(mode):
    image = make_image([WHITE, (255, 255, 255, 254), CLEAR])
    assert read_ros_map(image, mode=mode).passable[0].tolist() == [True, False, False]
    assert read_ros_map(image, mode=mode, unknown="free").passable.all()


def test_ros_colors_are_converted_to_luma():
    # Yellow and magenta have the same mean, but the lumas 226 and 105.
    grid = read_ros_map(make_image([(255, 255, 0), (255, 0, 255)]))
    assert grid.passable[0].tolist() == [True, False]
