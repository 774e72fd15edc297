"""Replacement of existing outputs: symbolic links, file modes and label names."""

import os
import stat
import subprocess
import sys
from pathlib import Path

import brushfire as bf
import pytest

pytestmark = pytest.mark.usefixtures("working_directory")

EXTENSIONS = [".txt", ".csv", ".npy", ".png", ".tif"]


@pytest.fixture
def field():
    return bf.search(bf.Grid([[1, 1]]), (0, 0))


@pytest.mark.parametrize("extension", EXTENSIONS)
@pytest.mark.parametrize("is_dangling", [False, True])
def test_symbolic_links_are_followed(field, extension, is_dangling):
    Path("results").mkdir()
    target, link = Path("results/target"), Path(f"link{extension}")
    if not is_dangling:
        target.write_text("old")
    Path("results/inner").symlink_to("target")
    link.symlink_to("results/inner")
    field.save(link)
    field.save(f"expected{extension}")
    assert link.is_symlink() and Path("results/inner").is_symlink()
    assert target.read_bytes() == Path(f"expected{extension}").read_bytes()
    assert sorted(os.listdir("results")) == ["inner", "target"]


def test_a_cycle_of_links_is_rejected(field):
    Path("cycle.csv").symlink_to("cycle.csv")
    with pytest.raises(OSError, match="symbolic links"):
        field.save("cycle.csv")
    assert Path("cycle.csv").is_symlink()


def test_a_link_to_an_input_is_rejected():
    Path("map.txt").write_text("*.\n")
    Path("link.txt").symlink_to("map.txt")
    with pytest.raises(ValueError, match="may not replace an input"):
        bf.search(bf.read("map.txt"), (0, 0)).save("link.txt")
    assert Path("map.txt").read_text() == "*.\n"


@pytest.mark.parametrize("extension", EXTENSIONS)
def test_the_file_mode_is_preserved(field, extension):
    path = Path(f"out{extension}")
    path.write_text("old")
    path.chmod(0o640)
    field.save(path)
    assert path.read_bytes() != b"old"
    assert stat.S_IMODE(path.stat().st_mode) == 0o640


READ_ONLY_SCRIPT = """
import os, pathlib, tempfile
import brushfire as bf
field = bf.search(bf.Grid([[1, 1]]), (0, 0))
if os.geteuid() == 0:
    os.seteuid(65534)  # File modes do not apply to root.
with tempfile.TemporaryDirectory() as directory:
    path = pathlib.Path(directory, "out.csv")
    path.write_text("old")
    path.chmod(0o444)
    try:
        field.save(path)
    except PermissionError:
        print(path.read_text(), *os.listdir(directory))
"""


def test_a_read_only_output_is_rejected():
    output = subprocess.check_output([sys.executable, "-c", READ_ONLY_SCRIPT], text=True)
    assert output == "old out.csv\n"


@pytest.mark.parametrize("extension", EXTENSIONS)
@pytest.mark.parametrize("labels", [None, [1, 3], [-1, 2]])
def test_every_label_requires_a_name(extension, labels):
    field = bf.search(bf.Grid([[1, 1]]), [(0, 0), (0, 1)], labels=labels)
    with pytest.raises(ValueError, match=r"^names "):
        field.save(f"out{extension}", "nearest", names=["a", "b"])
    assert not os.listdir()
