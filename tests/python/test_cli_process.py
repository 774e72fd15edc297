"""The program's handling of signals, failing output streams and control characters."""

import fcntl
import os
import signal
import subprocess
import termios
import time
from pathlib import Path

import numpy as np
import pytest
from terminal import run_on_terminal

pytestmark = pytest.mark.usefixtures("working_directory")

TERMINATION_SIGNALS = [signal.SIGINT, signal.SIGTERM, signal.SIGHUP]
CONTROL_NAME = "\x1b[2J\x07\x7f\x9bBodø"
ESCAPED_NAME = r"\x1b[2J\x07\x7f\xc2\x9bBodø"


def start_program(signal_number, action, *arguments, **options):
    """Sets the initial `action` for the signal, which a background job may inherit as ignored."""
    return subprocess.Popen(
        ["brushfire", *arguments],
        preexec_fn=lambda: signal.signal(signal_number, action),
        **options,
    )


def wait_until(process, predicate):
    while not predicate():
        assert process.poll() is None
        time.sleep(0.001)


def signal_during_save(signal_number, action):
    """Sends the signal while a temporary file exists, and returns the exit status."""
    np.save("cost.npy", np.random.default_rng(0).random((1500, 1500), np.float32))
    Path("out.txt").write_text("old")
    arguments = "distance", "cost.npy", "--from", "0,0", "-o", "out.txt", "--direction", "d.txt"
    with start_program(signal_number, action, *arguments) as process:
        wait_until(process, lambda: len(os.listdir()) > 2)
        process.send_signal(signal_number)
    return process.returncode


@pytest.mark.parametrize("signal_number", TERMINATION_SIGNALS)
def test_a_signal_cancels_a_save(signal_number):
    assert signal_during_save(signal_number, signal.SIG_DFL) == -signal_number
    assert sorted(os.listdir()) == ["cost.npy", "out.txt"]
    assert Path("out.txt").read_text() == "old"


def test_an_ignored_signal_does_not_cancel_a_save():
    assert signal_during_save(signal.SIGHUP, signal.SIG_IGN) == 0
    assert sorted(os.listdir()) == ["cost.npy", "d.txt", "out.txt"]


@pytest.mark.parametrize("signal_number", TERMINATION_SIGNALS)
def test_a_signal_ends_a_blocked_read(signal_number):
    arguments = "distance", "-", "-o", "out.txt"
    with start_program(signal_number, signal.SIG_DFL, *arguments, stdin=subprocess.PIPE) as process:
        os.write(process.stdin.fileno(), b"*.\n")
        empty_count = bytes(4)
        wait_until(
            process,
            lambda: fcntl.ioctl(process.stdin, termios.FIONREAD, empty_count) == empty_count,
        )
        process.send_signal(signal_number)
        assert process.wait(timeout=60) == -signal_number


@pytest.mark.parametrize(
    "arguments",
    [
        "distance absent.txt 2>/dev/full",
        "distance absent.txt 2>&-",
        "distance small.txt --fast 2>/dev/full",
        "distance small.txt >/dev/full",
        "distance small.txt >&-",
        "distance small.txt >/dev/full 2>/dev/full",
        "distance large.txt -o - >/dev/full",
        "--help >/dev/full",
        "--version >/dev/full",
    ],
)
def test_a_failed_stream_write_gives_exit_status_1(arguments):
    Path("small.txt").write_text("*.\n")
    Path("large.txt").write_text("*" + "." * 50_000)
    assert subprocess.run(["bash", "-c", f"brushfire {arguments}"]).returncode == 1


@pytest.fixture
def input_files(working_directory):
    Path("edges.csv").write_text(f"from,to,cost\na,{CONTROL_NAME},1\n", encoding="utf-8")
    Path("sites.csv").write_text(f"name,row,column\n{CONTROL_NAME},0,0\n", encoding="utf-8")
    Path("map.txt").write_text("..\n")


NAME_LISTINGS = [
    ["distance", "edges.csv", "--from", "a"],
    ["distance", "edges.csv", "--from", CONTROL_NAME, "--nearest", "-"],
    ["route", "edges.csv", "--from", "a", "--to", CONTROL_NAME],
    ["distance", "map.txt", "--from-file", "sites.csv", "--id", "name", "--nearest", "n.npy"],
]


@pytest.mark.parametrize("no_color", ["", "1"])
@pytest.mark.parametrize("arguments", NAME_LISTINGS)
def test_names_are_escaped_on_a_terminal(input_files, arguments, no_color):
    output = run_on_terminal(*arguments, NO_COLOR=no_color)
    assert ESCAPED_NAME in output and output.replace("\n", "").isprintable()


@pytest.mark.parametrize("arguments", NAME_LISTINGS)
def test_names_are_exact_in_a_pipe(cli, input_files, arguments):
    assert CONTROL_NAME in cli(*arguments)


def test_names_are_exact_in_a_file(input_files):
    run_on_terminal("distance", "edges.csv", "--from", "a", "-o", "out.txt")
    assert CONTROL_NAME in Path("out.txt").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("arguments", "code"),
    [
        ([CONTROL_NAME], 2),
        (["distance", CONTROL_NAME], 1),
        (["distance", "map.txt", CONTROL_NAME], 2),
        (["distance", "map.txt", "--limit", CONTROL_NAME], 2),
        (["distance", "map.txt", "-o", CONTROL_NAME], 2),
        (["distance", "edges.csv", "--from", CONTROL_NAME + "x"], 1),
    ],
)
def test_error_messages_are_escaped(input_files, arguments, code):
    output = run_on_terminal(*arguments, code=code)
    assert ESCAPED_NAME in output and output.replace("\n", "").isprintable()


@pytest.mark.parametrize("name", [b"\x9b", b"\n\r\t", b"\xc0\x9b", b"\xe2\x80", b"\xed\xa0\x80"])
def test_line_breaks_and_malformed_utf8_are_escaped_bytewise(name):
    expected = "".join(f"\\x{byte:02x}" for byte in name)
    assert run_on_terminal("distance", name, code=1).startswith(f"brushfire: {expected}: ")
