import io
import re
from pathlib import Path

import brushfire as bf
import matplotlib.image
import numpy as np
import pytest
from terminal import run_on_terminal

matplotlib.use("agg")
WALL_COLOR, PATH_COLOR = "48;2;24;24;28m", "48;2;255;60;70m"


def test_a_terminal_gets_the_same_text_in_colour():
    output = run_on_terminal("distance", "-", "--path", "0,2", stdin="...\n*#.\n")
    assert re.sub(r"\x1b\[.*?m", "", output).split()[:6] == ["1", "2", "3", "0", "#", "4"]
    assert output.count(WALL_COLOR) == 1 and output.count(PATH_COLOR) == 3


def test_no_color():
    assert run_on_terminal("distance", "-", stdin="*#\n", NO_COLOR="1") == "0 #\n"


def test_a_large_grid_is_downsampled_to_an_image():
    output = run_on_terminal("distance", "-", "--from", "0,0", stdin=("." * 160 + "\n") * 40)
    assert output.count("\u2580") == 80 * 10


def test_an_escape_is_drawn():
    assert run_on_terminal("escape", "-", stdin="#####\n#MA..\n#####\n").count(PATH_COLOR) == 3


def test_lightness_increases_with_distance_in_the_notebook_png():
    field = bf.search(bf.Grid([[1, 1, 1, 1, 0, 1]]), (0, 0))
    pixels = matplotlib.image.imread(io.BytesIO(field._repr_png_()))
    _, near, middle, far, wall, unreached = pixels[30, 48 : 48 * 7 : 48].sum(axis=1)
    assert wall < near < middle < far and wall < unreached


def test_plot():
    field = bf.search(bf.Grid(np.ones((3, 20, 30))), [(1, 0, 0), (1, 19, 29)])
    axes = field.plot(path=field.path((1, 5, 5)))
    assert axes.images[0].get_array()[0, 0].tolist() == [255, 255, 255]
    assert axes.figure.axes[1].get_ylim() == (0, field.distance.max())
    assert len(axes.lines[0].get_xdata()) == 11
    regions = field.plot("nearest", plane=0).images[0].get_array()
    assert regions[0, 1].argmax() != regions[19, 28].argmax()
    with pytest.raises(ValueError, match="plane must be 0 to 2"):
        field.plot(plane=3)


def render_legend(cli, name):
    Path("sites.csv").write_text(f"name,row,column\n{name},0,0\n", encoding="utf-8")
    options = "--from-file", "sites.csv", "--id", "name", "--nearest", "nearest.png"
    cli("distance", "-", *options, stdin="..\n")
    return Path("nearest.png").read_bytes()


def test_the_legend_renders_latin_greek_and_cyrillic_names(cli):
    names = ["1", "Bodø", "Bodö", "Bodo", "BODO", "Αθήνα", "Πάτρα", "Київ", "Львів"]
    assert len({render_legend(cli, name) for name in names}) == len(names)


@pytest.mark.parametrize("name", ["東京", "חיפה", "a\x1bb"])
def test_the_legend_shows_the_label_of_a_name_that_it_cannot_render(cli, name):
    assert render_legend(cli, name) == render_legend(cli, "1")


def test_the_legend_truncates_names_to_28_characters(cli):
    assert render_legend(cli, "ø" * 40) == render_legend(cli, "ø" * 28)
    assert render_legend(cli, "ø" * 27) != render_legend(cli, "ø" * 28)
