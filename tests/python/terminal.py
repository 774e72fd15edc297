"""Runs the program on a pseudoterminal."""

import contextlib
import os
import pty
import subprocess


def run_on_terminal(*arguments, stdin="", code=0, **environment):
    """Returns standard output and standard error, after checking that the exit status is `code`."""
    controller, terminal = pty.openpty()
    environment = os.environ | {"TERM": "xterm", "NO_COLOR": ""} | environment
    with subprocess.Popen(
        ["brushfire", *arguments],
        stdin=subprocess.PIPE,
        stdout=terminal,
        stderr=terminal,
        env=environment,
    ) as process:
        os.close(terminal)
        process.stdin.write(stdin.encode())
        process.stdin.close()
        output = b""
        # Linux reports a closed pseudoterminal as EIO.
        with contextlib.suppress(OSError):
            while chunk := os.read(controller, 1 << 16):
                output += chunk
    os.close(controller)
    assert process.returncode == code, output
    return output.decode().replace("\r\n", "\n")
