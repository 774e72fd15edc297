"""Runs the examples in the manual and the programs in examples/."""

import doctest
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import brushfire as bf
import numpy as np
import pytest
from conftest import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


@pytest.fixture(autouse=True)
def examples(working_directory):
    (working_directory / "examples").symlink_to(ROOT / "examples")


def find_code_blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(), re.M | re.S)


def parametrize_pages(language):
    pages = [page for page in PAGES if find_code_blocks(page, language)]
    return pytest.mark.parametrize("page", pages, ids=lambda page: page.name)


def run_command(*command):
    process = subprocess.run(command, capture_output=True, text=True)
    assert process.returncode == 0, process.stdout + process.stderr
    return process.stdout


@parametrize_pages("python")
def test_python_examples(page):
    if page.name == "guides.md":
        run_command(sys.executable, "examples/sample_files.py")
    failed, attempted = doctest.testfile(str(page), module_relative=False)
    assert attempted and not failed


def test_package_docstring():
    assert doctest.testmod(bf) == (0, 3)


@parametrize_pages("console")
def test_console_examples(page):
    for block in find_code_blocks(page, "console"):
        for command, expected_output in re.findall(r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", block, re.M):
            assert run_command("bash", "-c", command) == expected_output


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links(page):
    prose = re.sub(r"^```.*?^```", "", page.read_text(), flags=re.M | re.S)
    for target, anchor in re.findall(r"\]\(([^)#]*)#?([^)]*)\)", prose):
        path = page.parent / target if target else page
        assert path.exists()
        headings = re.findall(r"^#+ (.*)", path.read_text().lower(), re.M) if anchor else [""]
        assert anchor in [re.sub(r"[^\w -]", "", text).replace(" ", "-") for text in headings]


@pytest.mark.skipif("CMAKE_PREFIX_PATH" not in os.environ, reason="needs the installed package")
def test_cpp_examples_through_find_package():
    shutil.copytree(ROOT / "examples/cpp", "project")
    programs = [code for page in PAGES for code in find_code_blocks(page, "cpp")]
    with open("project/CMakeLists.txt", "a") as project:
        for number, code in enumerate(programs):
            Path(f"project/doc{number}.cpp").write_text(code)
            project.write(f"add_executable(doc{number} doc{number}.cpp)\n")
            project.write(f"target_link_libraries(doc{number} brushfire::brushfire)\n")
    run_command("cmake", "-S", "project", "-B", "build")
    run_command("cmake", "--build", "build")
    for number in range(len(programs)):
        run_command(f"build/doc{number}")
    output = run_command("build/farthest", ROOT / "examples/rooms.txt", "0", "0", "out.npy")
    assert output == "(7, 19) is 30 steps away\n"
    assert np.load("out.npy")[7, 19] == 30
    assert run_command("build/keys_and_doors") == "36 steps\n"


def test_the_states_header_can_be_pasted():
    header = (ROOT / "include/brushfire/states.hpp").read_text()
    entry = (ROOT / "examples/cpp/edge_reversals.cpp").read_text()
    Path("entry.cpp").write_text(entry.replace("#include <brushfire/states.hpp>", header))
    run_command("c++", "-std=c++20", "entry.cpp")
    assert run_command("sh", "-c", "echo 4 4  1 2  3 2  4 3  4 2 | ./a.out") == "1\n"


def test_walking_time():
    up, down = re.findall(r"\d+", run_command(sys.executable, ROOT / "examples/walking_time.py"))
    assert 61 < int(down) < int(up)  # 5.1 km on level ground takes 61 minutes.


@pytest.mark.parametrize(
    ("name", "expected_output"), [("crowd", "2000 units"), ("warehouse", "900 tables")]
)
def test_examples_that_write_images(name, expected_output):
    assert run_command(sys.executable, f"examples/{name}.py").startswith(expected_output)
    assert Path(f"{name}.png").stat().st_size > 5000
