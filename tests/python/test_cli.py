import re
import shlex
from pathlib import Path

import brushfire as bf
import numpy as np
import pytest
from numpy.testing import assert_array_equal
from scipy.sparse import csgraph, diags, identity, kron

MAP_2X3 = "...\n*#.\n"


def test_distance_matches_python_and_scipy(cli, data):
    berlin = data / "movingai/Berlin_0_1024.map"
    assert cli("distance", berlin, "--from", "500,500", "--moves", 4, "-o", "out.npy") == ""
    grid = bf.read(berlin, moves=4)
    field = bf.search(grid, (500, 500))
    assert_array_equal(np.load("out.npy"), field.distance, strict=True)

    path_graph = diags([1.0, 1.0], [-1, 1], (1024, 1024))
    lattice = (kron(path_graph, identity(1024)) + kron(identity(1024), path_graph)).tocsr()
    lattice.eliminate_zeros()
    cells = np.flatnonzero(grid.passable)
    expected = csgraph.dijkstra(lattice[cells][:, cells], indices=cells.searchsorted(500 * 1025))
    assert_array_equal(np.where(field.reached, field.distance, np.inf).flat[cells], expected)


@pytest.mark.parametrize(
    ("arguments", "expected_output"),
    [
        ("", "1 2 3\n0 # 4\n"),
        ("--from 0,1", "1 0 1\n2 # 2\n"),
        ("--from (1,0) --from 1,2 --nearest -", "0 0 1\n0 # 1\n"),
        ("--limit 2 --start -1", " 0  1  2\n-1  #  -\n"),
        ("--from 1,1 --on-wall skip", "- - -\n- # -\n"),
        ("--direction - --method Dijkstra --threads 1", "S W W\n* # N\n"),
        ("--moves 4 --spacing 2,0.5", "  2 2.5   3\n  0   #   5\n"),
    ],
)
def test_distance_options(cli, arguments, expected_output):
    assert cli("distance", "-", *arguments.split(), stdin=MAP_2X3) == expected_output


def test_the_player_is_the_source_if_none_is_marked(cli):
    assert cli("distance", "-", stdin="A.\n") == "0 1\n"


@pytest.mark.parametrize(
    "table",
    [
        "1,0\n1,2\n",
        "sep=;\r\nClinics, by district\r\nRow;Column\r\n\r\n1;0\r\n1;2\r\n",
        "x y\n0 1\n2 1\n",
        "# x y\n0.0e+00 1.0e+00\n2.0 1.0\n",
        ',name,x,y\n0,"Ash, east",0,1\n1,Elm,2,1\n',
        "(1, 0)\n(1, 2)\n",
    ],
)
def test_sources_from_a_table(cli, table):
    Path("from.csv").write_text(table)
    Path("ids.txt").write_text("70\n50\n")
    options = "--from-file", "from.csv", "--labels", "ids.txt", "--nearest", "-"
    assert cli("distance", "-", *options, stdin=MAP_2X3) == "70 50 50\n70  # 50\n"


@pytest.mark.parametrize(
    ("table", "pattern"),
    [
        ("1,0\n1,.\n", r"from\.csv:2: .*'\.'"),
        ("O,1\n", r"from\.csv:1: .*'O'"),
        ("lat,lon\n1,0\n", r"from\.csv:1: .*column"),
        ("1,0\n1,0,2\n", r"from\.csv:2: .*\b3\b.*\b2\b"),
    ],
)
def test_invalid_source_tables(cli, table, pattern):
    Path("from.csv").write_text(table)
    message = cli("distance", "-", "--from-file", "from.csv", stdin=MAP_2X3, code=1)
    assert re.search(pattern, message)


def test_before_accepts_a_3d_field_saved_as_csv(cli):
    np.save("open.npy", np.ones((2, 1, 3), bool))
    cli("distance", "open.npy", "--from", "1,0,2", "-o", "times.csv")
    assert (
        cli("distance", "open.npy", "--from", "0,0,0", "--before", "times.csv")
        == "0 1 -\n\n1 - -\n"
    )


def test_array_options_take_files(cli):
    np.save("cost.npy", [[1, 2, 3], [4, 5, 6]])
    np.save("labels.npy", [[0, 0, 0], [8, 0, 0]])
    options = "--cost", "cost.npy", "--labels", "labels.npy", "--dtype", "uint8", "--reverse"
    cli("distance", "-", *options, "-o", "d.npy", "--nearest", "n.csv", stdin=MAP_2X3)
    assert_array_equal(np.load("d.npy"), np.uint8([[4, 5, 7], [0, 255, 10]]), strict=True)
    assert Path("n.csv").read_text() == "8,8,8\n8,0,8\n"


def test_a_large_grid_prints_a_summary(cli):
    assert "from 0 to 99" in cli("distance", "-", stdin="*" + "." * 99)


@pytest.mark.parametrize(
    ("arguments", "code", "pattern"),
    [
        ("", 2, "give a command"),
        ("distnace map.txt", 2, "'distnace' is not a command"),
        ("distance", 2, "MAP is required"),
        ("distance map.txt --fast", 2, "--fast"),
        ("distance map.txt --from 1", 2, "--from takes ROW,COLUMN"),
        ("distance map.txt --from a,b", 2, "--from takes numbers"),
        ("distance map.txt --limit far", 2, "--limit takes a number"),
        ("distance map.txt --moves 5", 2, "--moves.*4, 8.*16"),
        ("distance map.txt -o out.doc", 2, r"out\.doc: .*\.txt"),
        ("distance map.txt -o ./map.txt", 2, "given twice"),
        ("distance map.txt -o out.npy --nearest out.npy", 2, "given twice"),
        ("distance plain.txt", 2, "no sources"),
        ("distance absent.txt", 1, "absent.txt: No such file"),
        ("distance map.txt -o out.npy --nearest absent/n.npy", 1, "absent/n.npy"),
        (
            "distance map.txt --from 1,1 -o out.npy",
            1,
            r"--from.*\(1, 1\).*wall.*--on-wall skip",
        ),
        ("distance map.txt --from 9,9", 1, r"--from.*\(9, 9\).*outside"),
    ],
)
def test_failures_name_the_cause_and_write_nothing(
    cli, working_directory, arguments, code, pattern
):
    Path("map.txt").write_text(MAP_2X3)
    Path("plain.txt").write_text("..\n")
    assert re.search(pattern, cli(*arguments.split(), code=code))
    assert sorted(path.name for path in working_directory.iterdir()) == ["map.txt", "plain.txt"]
    assert Path("map.txt").read_text() == MAP_2X3


@pytest.mark.parametrize(
    ("arguments", "option"),
    [
        ("distance map.txt --snap 1", "--snap"),
        ("distance map.txt --points-crs EPSG:4326", "--points-crs"),
        ("distance map.txt --id name", "--id"),
        ("distance map.txt --layer roads", "--layer"),
        ("distance map.txt --unknown wall", "--unknown"),
        ("distance map.txt --band 0", "--band"),
        ("distance map.txt --spacing ,", "--spacing"),
        ("distance map.txt --speed ''", "--speed"),
        ("distance map.txt --from-file sites.csv --id name --labels map.txt", "--id"),
        ("distance edges.csv --from a --on-wall skip", "--on-wall"),
        ("distance edges.csv --from a --radius 0", "--radius"),
        ("distance edges.csv --from-file nodes.txt --id name", "--id"),
        ("distance edges.csv --from-file nodes.txt --snap 1", "--snap"),
        ("route map.txt --from-file sites.csv --id name", "--id"),
        ("tables map.txt --to-file sites.csv --id name", "--id"),
        ("escape map.txt --from-file sites.csv --id name", "--id"),
        ("departure map.txt --hazard-file sites.csv --id name", "--id"),
        ("trace map.txt --from-file sites.csv --id name", "--id"),
        ("trace map.txt --problem monsters --snap 1", "--snap"),
        ("scenario map.txt map.scen --snap 1", "--snap"),
    ],
)
def test_an_option_without_effect_is_a_usage_error(cli, arguments, option):
    Path("map.txt").write_text(MAP_2X3)
    Path("sites.csv").write_text("name,row,column\nAsh,0,0\n")
    Path("edges.csv").write_text("from,to,cost\na,b,1\n")
    Path("nodes.txt").write_text("a\n")
    assert option in cli(*shlex.split(arguments), code=2)


def test_a_file_name_that_resembles_an_option_is_unchanged(cli):
    Path("band=1").mkdir()
    Path("band=1/map.txt").write_text("*.\n...\n")
    assert cli("distance", "band=1/map.txt", code=1).startswith("brushfire: band=1/map.txt:2: ")


def test_errors_name_the_option_that_supplied_the_value(cli):
    Path("cells.csv").write_text("1,1\n")
    assert "--from-file" in cli("distance", "-", "--from-file", "cells.csv", stdin=MAP_2X3, code=1)
    assert "--to" in cli("route", "-", "--from", "0,0", "--to", "9,9", stdin=MAP_2X3, code=1)


def test_a_negative_cost_gets_command_line_advice(cli):
    np.save("cost.npy", [[1, -1]])
    message = cli("distance", "cost.npy", "--from", "0,0", code=1)
    assert "(0, 1)" in message and "--cost" not in message
    assert message.endswith("write them as nan, or give --passable FILE\n")


def test_the_summary_prints_large_integers_without_an_exponent(cli):
    summary = cli("distance", "-", "--start", 1_000_000, stdin="*" + "." * 99)
    assert "from 1000000 to 1000099" in summary


def test_version(cli):
    assert cli("--version") == f"brushfire {bf.__version__}\n"


def test_a_point_option_must_apply_to_one_input(cli, working_directory):
    (working_directory / "map.asc").write_text(
        "ncols 3\nnrows 1\nxllcorner 0\nyllcorner 0\ncellsize 1\n1 1 1\n"
    )
    (working_directory / "cells.csv").write_text("row,column\n0,2\n")
    (working_directory / "points.geojson").write_text(
        '{"type": "FeatureCollection", "name": "starts", "features": [{"type": "Feature", '
        '"properties": {}, "geometry": {"type": "Point", "coordinates": [0.5, 0.5]}}]}'
    )
    np.save("mask.npy", np.array([[False, False, True]]))
    for goals in ("cells.csv", "mask.npy"):
        route = ("route", "map.asc", "--to-file", goals)
        assert cli(*route, "--from-xy", "0.5,0.5", "--snap", 5).startswith("cost 2")
        assert cli(*route, "--from-file", "points.geojson", "--layer", "starts").startswith(
            "cost 2"
        )
        assert "--snap" in cli(*route, "--from-file", goals, "--snap", 5, code=1)
        assert "--layer" in cli(*route, "--from-xy", "0.5,0.5", "--layer", "starts", code=1)
