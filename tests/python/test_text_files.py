"""Empty fields, headers, comments and compression in text maps and tables."""

import gzip
import string
from pathlib import Path

import brushfire as bf
import numpy as np
import pytest
from conftest import raises_error

pytestmark = pytest.mark.usefixtures("working_directory")


def read_text(text, name="cost.csv", **options):
    Path(name).write_bytes(text.encode())
    return bf.read(name, **options)


def format_passable(grid):
    return " ".join("".join(".#"[not is_open] for is_open in row) for row in grid.passable)


@pytest.mark.parametrize("delimiter", [",", ";", "\t"])
@pytest.mark.parametrize("line_ending", ["\n", "\r\n"])
@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("1.0,,1.0\n1.0,1.0,1.0\n", ".#. ..."),
        (",1.0,1.0\n1.0,1.0,\n", "#.. ..#"),
        (",,\n1.0,,1.0\n,,\n1.0,1.0,1.0\n,,\n", "### .#. ### ... ###"),
        (",1.0,1.0,\n,,1.0,\n", "#..# ##.#"),
        ("west,center,east\n,,\n1.0,1.0,\n1.0,1.0,1.0\n1.0,1.0,\n", "### ..# ... ..#"),
        ("Terrain,,\n,,\n1,1,1\n1,1,1\n,,\n", "... ..."),
        ("1,1,1,1\n,,,1\n", ".... ###."),
        ('"1","","1"\n"1","1",""\n', ".#. ..#"),
        ("1,1,\n1,1,\n", ".. .."),
    ],
)
def test_empty_fields_are_nodata_or_padding(text, expected, delimiter, line_ending):
    grid = read_text(text.replace(",", delimiter).replace("\n", line_ending))
    assert format_passable(grid) == expected


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("1.0,1.0\n,\n1.0,1.0\n", "cost.csv:2: the row is empty"),
        (",\n1.0,1.0\n", "cost.csv:1: the row is empty"),
        ("1\t1\n\t\n1\t1\n", "cost.csv:2: the row is empty"),
        ("west,east\n,\n1.0,1.0\n", "cost.csv:2: the row is empty"),
        ("1,,1\n1,,1\n", "cost.csv:1: cell 2 is empty"),
        ("1,,1\n1,1\n", "cost.csv:2: the row has 2 cells"),
        (",0,1,2\n0,1.5,,1.5\n1,1.5,1.5,1.5\n", "cost.csv:1: the first column has no name"),
        (",10.5,20.5\n50,1,1\n40,1,1\n", "cost.csv:1: the first column has no name"),
        ("id,a1,a2,a3\n1,5,5,5\n2,5,5,5\n", "cost.csv:1: the first column may be a row index"),
        ("x,y,z\n0,0,1\n0,1,1\n1,1,1\n", "cost.csv:1: the header names coordinates"),
        ("0,1\n1.5,1.5\n", "cost.csv:1: the row 0, 1, 2, ... may be a header"),
        ("0,1,2,3\n1.5,1.5,1.5,1.5\n", "cost.csv:1: the row 0, 1, 2, ... may be a header"),
    ],
)
def test_ambiguous_tables_are_rejected(text, message):
    with raises_error(ValueError, message):
        read_text(text)


def test_a_row_of_column_indices_is_data_with_format_grid():
    text = "0,1,2,3\n1,2,3,4\n"
    with raises_error(ValueError, "format='grid'"):
        read_text(text, format="cost")
    assert read_text(text, format="grid").shape == (2, 4)


@pytest.mark.parametrize("text", ["1 2\n2 3\n3 4\n", "0,1,2.5\n1,2,4\n", "p,q,r2\n1,2,7\n2,3,7\n"])
def test_a_table_that_may_be_an_edge_list_requires_a_format(text):
    with raises_error(ValueError, "format='edges'", "format='grid'"):
        read_text(text)
    assert isinstance(read_text(text, format="grid"), bf.Grid)


def test_column_letters_are_not_endpoints_or_coordinates():
    text = ",".join(string.ascii_uppercase) + "\n" + ",".join("1" * 26)
    assert read_text(text).shape == (1, 26)


def test_emitters_of_a_movingai_map_are_open():
    grid = read_text("type octile\nheight 1\nwidth 3\nmap\nE@S\n", "warehouse.map")
    assert format_passable(grid) == ".#."


@pytest.mark.parametrize("name", ["Clinic; north", "# 1 Clinic", "Clinic\tnorth", "(old) Clinic"])
def test_names_in_a_table_of_cells(name):
    Path("sites.csv").write_text(f"name,row,column\n{name},0,1\n# checked, 2 of 3\nSouth,2,4\n")
    sites = bf.Grid(np.ones((3, 5), bool)).read_sites("sites.csv", id="name")
    assert (sites.cells.tolist(), list(sites.names)) == ([[0, 1], [2, 4]], [name, "South"])


@pytest.mark.parametrize("header", ["", "row,column\n", "# y x\n"])
def test_a_commented_out_cell_is_skipped(header):
    Path("sites.csv").write_text(f"{header}0,1\n# 1,1\n2,4\n")
    sites = bf.Grid(np.ones((3, 5), bool)).read_sites("sites.csv")
    assert sites.cells.tolist() == [[0, 1], [2, 4]]


def test_a_spreadsheet_error_is_not_a_comment():
    Path("sites.csv").write_text("#DIV/0!,1\n2,4\n")
    with raises_error(ValueError, "sites.csv:1: expected a cell"):
        bf.Grid(np.ones((3, 5), bool)).read_sites("sites.csv")


@pytest.mark.parametrize(
    "table",
    [
        "0,0,0,2,7\n",
        "cost,to_row,to_col,from_row,from_col\n7,0,2,0,0\n",
        "x1,y1,x2,y2,cost\n0,0,2,0,7\n",
    ],
)
def test_link_columns_are_found_by_name(table, cli):
    Path("links.csv").write_text(table)
    output = cli("distance", "-", "--links", "links.csv", stdin="*#.\n")
    assert output.split() == ["0", "#", "7"]


def test_gzip_members_are_concatenated():
    rows = b"12\n" * 50_000
    Path("cost.csv.gz").write_bytes(gzip.compress(rows) + gzip.compress(rows) + bytes(9))
    assert bf.read("cost.csv.gz").shape == (100_000, 1)


@pytest.mark.parametrize("suffix", [b"", b"\0\0\0\0\1\0\0\0"])
def test_a_truncated_or_corrupt_gzip_file_is_rejected(suffix):
    Path("map.txt.gz").write_bytes(gzip.compress(b"..#\n...\n")[:-8] + suffix)
    with raises_error(ValueError, "map.txt.gz: the gzip stream is malformed"):
        bf.read("map.txt.gz")
