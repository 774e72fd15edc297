import contextlib
import os
import shutil
import subprocess
from pathlib import Path

import hypothesis
import pytest

hypothesis.settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
hypothesis.settings.load_profile("seeded")

ROOT = Path(__file__).resolve().parents[2]


@contextlib.contextmanager
def raises_error(error_type, *fragments, **attributes):
    """Expects an exception that has `attributes`, and whose message contains all `fragments`.

    The message must also name the expected `argument` and `cell`.
    """
    with pytest.raises(error_type) as caught:
        yield caught
    assert {name: getattr(caught.value, name) for name in attributes} == attributes
    for fragment in (*fragments, attributes.get("argument"), attributes.get("cell")):
        assert fragment is None or str(fragment) in str(caught.value)


@pytest.fixture(scope="session")
def data():
    data_directory = Path(os.environ.get("BRUSHFIRE_DATA", ROOT.parent / "shared/data")).resolve()
    if not data_directory.is_dir():
        pytest.skip("the public data directory is missing; set BRUSHFIRE_DATA")
    return data_directory


@pytest.fixture
def working_directory(tmp_path, monkeypatch):
    """An empty working directory."""
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.fixture
def cli(working_directory):
    """Runs the CLI, and checks its exit `code`. Returns stdout, or stderr if `code` is not 0."""
    program = shutil.which("brushfire")
    assert program, "brushfire is not on the PATH"

    def run_cli(*arguments, stdin="", code=0):
        process = subprocess.run(
            [program, *map(str, arguments)], input=stdin, capture_output=True, text=True
        )
        assert process.returncode == code, process.stderr
        assert code == 0 or process.stdout == ""
        return process.stderr if code else process.stdout

    return run_cli
