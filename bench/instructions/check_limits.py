"""Fails if a job of jobs.cpp executes more instructions per cell than limits.csv allows."""

import argparse
import csv
import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path

LIMITS_PATH = Path(__file__).with_name("limits.csv")
LIMIT_FACTOR = 1.25
SKIP_EXIT_CODE = 77

# callgrind counts `rep stosb` and `rep movsb` once per byte, so memset and memcpy would dominate.
# These thresholds make glibc use its vector loops instead.
GLIBC_TUNABLES = ":".join(
    f"glibc.cpu.x86_rep_{instruction}_threshold={2**30}" for instruction in ("stosb", "movsb")
)


def measure_counts(program):
    """Returns the instructions per cell of each job, or None if the CPU lacks AVX2."""
    with tempfile.TemporaryDirectory() as output_directory:
        command = ["valgrind", "--quiet", "--tool=callgrind", "--collect-atstart=no"]
        command += [f"--callgrind-out-file={output_directory}/profile", program]
        # LD_BIND_NOW keeps symbol resolution out of the first job that calls a function.
        environment = {**os.environ, "GLIBC_TUNABLES": GLIBC_TUNABLES, "LD_BIND_NOW": "1"}
        process = subprocess.run(command, env=environment)
        if process.returncode == SKIP_EXIT_CODE:
            return None
        process.check_returncode()
        paths = Path(output_directory).glob("profile.*")
        return dict(map(read_profile, sorted(paths, key=lambda path: int(path.suffix[1:]))))


def read_profile(path):
    """Returns the job name and the instructions per cell in a callgrind dump."""
    text = path.read_text()
    cell_count, job = re.search(r"^desc: Trigger: Client Request: (\d+) (.+)$", text, re.M).groups()
    return job, int(re.search(r"^totals: (\d+)", text, re.M)[1]) / int(cell_count)


def read_limits():
    with LIMITS_PATH.open() as file:
        return {row["job"]: float(row["instructions_per_cell"]) for row in csv.DictReader(file)}


def write_limits(counts):
    rows = [f"{job},{count * LIMIT_FACTOR:.3g}\n" for job, count in counts.items()]
    LIMITS_PATH.write_text("job,instructions_per_cell\n" + "".join(rows))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", help="the path of brushfire_instructions in a Release build")
    parser.add_argument(
        "--update", action="store_true", help=f"set each limit to {LIMIT_FACTOR} times its count"
    )
    arguments = parser.parse_args()

    counts = measure_counts(arguments.program)
    if counts is None:
        print("Skipped the instruction limits: the CPU or the build has no AVX2 target")
        return
    if arguments.update:
        write_limits(counts)
    limits = read_limits()
    if unmatched_jobs := sorted(counts.keys() ^ limits.keys()):
        sys.exit(f"Jobs in only one of jobs.cpp and limits.csv: {', '.join(unmatched_jobs)}")

    print(f"{'Instructions per cell':<26}{'count':>9}{'limit':>9}")
    for job, count in counts.items():
        print(f"{job:<26}{count:>9.3f}{limits[job]:>9.3f}")
    if failed_jobs := [job for job, count in counts.items() if count > limits[job]]:
        sys.exit(f"Jobs over their instruction limit: {', '.join(failed_jobs)}")


if __name__ == "__main__":
    main()
