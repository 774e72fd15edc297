"""The binaries of the installed wheel depend only on glibc and hide their static libraries."""

import importlib.metadata
import re
import subprocess
import sys
from pathlib import Path

import pytest
from brushfire import _core

GLIBC_LIBRARY = re.compile(r"(lib(c|m|mvec|dl|pthread|rt)|ld-linux[\w-]*)\.so\.\d+")


@pytest.fixture(scope="module")
def binaries():
    """The paths of the wheel's extension module and program."""
    paths = [
        Path(file.locate()).resolve()
        for distribution in importlib.metadata.distributions(name="brushfire")
        for file in distribution.files
    ]
    module = Path(_core.__file__).resolve()
    if module not in paths:
        pytest.skip("brushfire is not imported from an installed wheel")
    (program,) = (path for path in paths if path.name == "brushfire")
    return {"module": module, "program": program}


def run_readelf(option, path):
    return subprocess.check_output(["readelf", "--wide", option, path], text=True)


def get_exported_functions(path):
    symbols = [line.split() for line in run_readelf("--dyn-syms", path).splitlines()]
    return [fields[7] for fields in symbols if fields[3:4] == ["FUNC"] and fields[6] != "UND"]


@pytest.mark.parametrize("name", ["module", "program"])
def test_binary_needs_only_glibc(binaries, name):
    libraries = re.findall(r"\(NEEDED\).*\[(.+)\]", run_readelf("--dynamic", binaries[name]))
    assert "libc.so.6" in libraries
    assert [library for library in libraries if not GLIBC_LIBRARY.fullmatch(library)] == []


@pytest.mark.parametrize(("name", "expected"), [("module", ["PyInit__core"]), ("program", [])])
def test_binary_exports_no_library_functions(binaries, name, expected):
    assert get_exported_functions(binaries[name]) == expected


def test_module_uses_stable_abi_from_python_3_12(binaries):
    assert (binaries["module"].name == "_core.abi3.so") == (sys.version_info >= (3, 12))
