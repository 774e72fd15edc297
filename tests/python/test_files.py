import io
import re
from pathlib import Path

import brushfire as bf
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_array_equal

pytestmark = pytest.mark.usefixtures("working_directory")

MOVINGAI = "type octile\nheight 2\nwidth 3\nmap\n..G\nS@.\n"


def read_content(content, name="map.txt", **options):
    Path(name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return bf.read(name, **options)


def to_npy(array):
    file = io.BytesIO()
    np.save(file, array)
    return file.getvalue()


@pytest.mark.parametrize(
    "content",
    [
        "...\n*#.\n",
        "...\r\n*#.",
        "...\r*#.\r",
        "\ufeff...  \n\n*#.\t\n\n",
        ". . .\n*  # .\n",
        ".,.,.\n,,\n*,#,.\n",
        '".";".";"."\n"*";"#";"."\n',
        "Level one\n...\n*#.\n",
        "2 3\n...\n*#.\n",
        "```\n...\n*#.\n```\n",
        "A,B,C\n1,1,1\n1,NA,1\n",
        "Room 1 b\n...\n*#.\n",
        "# made by hand\n1 1 1\n1 inf 1\n",
        "left,middle,right\n1,1,1\n1,#,1\n",
        "1\t1,0\t1\n1\tnan\t1\n",
        MOVINGAI,
        "My map\r\n" + MOVINGAI.upper().replace("\n", "\r\n"),
        to_npy(np.array([[1, 1, 1], [1, 0, 1]], bool)),
        to_npy(np.asfortranarray([[1, 1, 1], [1, np.inf, 1]], ">f8")),
        to_npy(np.array([[1, 1, 1], [1, np.nan, 1]], "f2")),
    ],
)
def test_map_dialects(content):
    assert bf.search(read_content(content, moves=4), (1, 0)).to_text() == "1 2 3\n0 # 4\n"


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "map.txt: the file has no cells"),
        ("...\n\n..\n", "map.txt:3: the row has 2 cells, but the one on line 1 has 3"),
        ("...\n.x.\n", "map.txt:2: cell 2 is 'x'"),
        (".x.\n...\n", "map.txt:1: cell 2 is 'x'"),
        ("XXX\n...\n", "map.txt:1: cell 1 is 'X'"),
        ("*..  Start\n...\n", "map.txt:1: cell 1 is '*..'"),
        ("\t5\t5\n\t5\t1\n", "map.txt:1: cell 1 is empty"),
        ("ncols 2\nnrows 1\n1 1\n", "map.txt: "),
        ("0,5;1\n1;1.200\n", "map.txt:2: '1.200' is ambiguous"),
        (".,,.\n.,#,.\n", "map.txt:1: cell 2 is empty"),
        ('"","V1"\n"1",5\n"2",5\n', "map.txt:1: the first column has no name"),
        ("NULL,NULL\n1,1\n", "map.txt:1: cell 1 is 'NULL'"),
        ("1;1,234\n1;1\n", "map.txt:1: the comma in '1,234' is ambiguous"),
        ("1 -1\n1 1\n", "map.txt: cost is negative at (0, 1)"),
        ("..\n..".encode("utf-16"), "save it as UTF-8"),
        (MOVINGAI.replace("width 3", "width 4"), "map.txt:5: the row has 3 cells"),
        (MOVINGAI.replace("height 2", "height 99999999999"), "map.txt:6: the map has 2 rows"),
        (MOVINGAI.replace("@", "?"), "map.txt:6: unknown terrain '?' in column 2"),
        (to_npy(np.ones((9, 9)))[:-1], "the file is truncated"),
        (to_npy(np.ones((2, 2), complex)), "must hold bools, integers or floats"),
        (to_npy(np.ones(4)), "must be 2D or 3D"),
    ],
)
def test_malformed_files(content, message):
    with pytest.raises(ValueError, match=re.escape(message)):
        read_content(content)


@given(
    st.sampled_from([MOVINGAI.encode(), b"1,2\n#,*\n", to_npy(np.ones((2, 2), "i2"))]), st.data()
)
def test_corrupted_files_are_parsed_or_rejected(content, data):
    offset = data.draw(st.integers(0, len(content)))
    corrupted = content[:offset] + data.draw(st.binary(max_size=3)) + content[offset + 1 :]
    try:
        grid = read_content(corrupted)
    except (ValueError, OverflowError) as error:
        assert str(error).startswith("map.txt")
    else:
        assert bf.search(grid, grid.passable).reached.sum() == grid.passable.sum()


def test_headers_are_distinguished_from_rows():
    assert read_content("3 2\n*.\n..\n..\n").shape == (3, 2)
    assert read_content("NA,NA\n1,1\n").passable.tolist() == [[False, False], [True, True]]


def test_a_missing_file():
    with pytest.raises(FileNotFoundError, match=r"absent\.map"):
        bf.read("absent.map")


def test_marks_and_digits():
    grid = read_content("*9A\nM0*\n")
    assert [cells.tolist() for cells in grid.marks] == [[[0, 0], [1, 2]], [[0, 2]], [[1, 0]]]
    assert bf.search(grid, (0, 0)).distance.tolist() == [[0, 9, 3], [1, 1, 2]]


def test_movingai_default_corner_rule():
    assert bf.search(read_content(MOVINGAI), (1, 0)).distance[1, 2] == 4
    assert bf.search(read_content(MOVINGAI, corners="cut"), (1, 0)).distance[1, 2] == 2 * 2**0.5


def test_saved_layers_round_trip():
    field = bf.search(read_content("..#.\n*.#.\n", moves=8), (1, 0))
    for layer, array in ("distance", field.distance), ("nearest", field.nearest):
        field.save("out.npy", layer)
        field.save("OUT.CSV", layer)
        assert_array_equal(np.load("out.npy"), array, strict=True)
        assert_array_equal(np.loadtxt("OUT.CSV", delimiter=","), array)
    field.save("out.npy", "direction")
    field.save("out.txt", "direction")
    assert_array_equal(np.load("out.npy"), field.flow)
    assert Path("out.txt").read_text() == " S SW  #  -\n *  W  #  -\n"


def test_a_rejected_save_creates_no_file(working_directory):
    field = bf.search(bf.Grid([[1]]), (0, 0))
    with pytest.raises(ValueError, match=r"must end in \.txt"):
        field.save("out.xyz")
    with pytest.raises(FileNotFoundError):
        field.save("absent/out.npy")
    assert not list(working_directory.iterdir())


@pytest.mark.parametrize("dtype", [">i4", "<f8", ">f2"])
@pytest.mark.parametrize("order", ["C", "F"])
def test_npy_with_misaligned_elements(dtype, order):
    cost = np.arange(1, 49).reshape(6, 8).astype(dtype)
    header = repr({"descr": dtype, "fortran_order": order == "F", "shape": cost.shape}).encode()
    header += b" " * (1 - len(header) % 2)
    content = b"\x93NUMPY\1\0" + len(header).to_bytes(2, "little") + header + cost.tobytes(order)
    expected = bf.search(bf.Grid(cost=cost.astype(float)), (0, 0)).distance
    assert_array_equal(bf.search(read_content(content), (0, 0)).distance, expected)


EDGE_LIST = "source,target\n1,2\n"


@pytest.mark.parametrize(
    ("content", "options", "message"),
    [
        ("1 2\n", {"band": 1}, "band applies only to rasters"),
        ("1 2\n", {"unknown": "free"}, "unknown applies only to ROS maps"),
        ("1 2\n", {"time_unit": "s"}, "time_unit requires speed"),
        ("1 2\n", {"directed": True}, "directed applies only to graphs"),
        ("1 2\n", {"format": "mask", "speed": "m/s"}, "speed cannot be combined"),
        (MOVINGAI, {"format": "cost"}, "format='cost' requires a map of numbers"),
        (EDGE_LIST, {"band": 1}, "band applies only to grids"),
        (EDGE_LIST, {"unknown": "free"}, "unknown applies only to grids"),
        (EDGE_LIST, {"time_unit": "s"}, "time_unit applies only to grids"),
        (EDGE_LIST, {"moves": 8}, "moves applies only to grids"),
    ],
)
def test_inapplicable_options_are_rejected(content, options, message):
    with pytest.raises(ValueError, match=f"map.txt: {message}"):
        read_content(content, **options)
