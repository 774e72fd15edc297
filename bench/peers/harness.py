"""Times brushfire and other packages on the same inputs, and prints a table of time ratios."""

import math
import os
import statistics
import time
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import brushfire as bf
import numpy as np

Array = np.typing.NDArray[Any]
Implementations = Mapping[str, Callable[[], Any]]


@dataclass
class Settings:
    filter: str
    seconds: float
    random: np.random.Generator


def measure_seconds(function: Callable[[], Any]) -> tuple[float, Any]:
    start = time.perf_counter()
    result = function()
    return time.perf_counter() - start, result


def measure_min_seconds(function: Callable[[], Any]) -> tuple[float, Any]:
    """Returns the minimum time of up to three calls, because the first incurs page faults."""
    seconds, result = measure_seconds(function)
    times = [seconds]
    while len(times) < 3 and sum(times) < (8 if len(times) == 1 else 1):
        del result
        seconds, result = measure_seconds(function)
        times.append(seconds)
    return min(times), result


def are_distances_equal(actual: Array, peer_result: Array, tolerance: float = 0) -> bool:
    """Compares the reached cells. `peer_result` must be at least 2**31 - 1 in all others."""
    reached = actual < (np.inf if actual.dtype.kind == "f" else np.iinfo(actual.dtype).max)
    peer_result = np.reshape(peer_result, actual.shape)
    is_close = np.allclose(peer_result[reached], actual[reached], rtol=tolerance, atol=0)
    return is_close and not np.any(peer_result[~reached] < 2**31 - 1)


@dataclass
class Table:
    """Each column is a peer's time divided by brushfire's. Targets apply to the fastest peer."""

    title: str
    settings: Settings
    mean_target: float = 0
    min_target: float = 0
    ratios: list[float] = field(default_factory=list)

    def matches_filter(self, name: str) -> bool:
        return self.settings.filter in name

    def measure_case(
        self,
        name: str,
        make_implementations: Callable[[], Implementations],
        results_agree: Callable[[str, Any, Any], bool] = lambda _, a, b: are_distances_equal(a, b),
    ) -> None:
        """`make_implementations` returns the calls for one new input, brushfire's first."""
        if not self.matches_filter(name):
            return
        rounds: list[list[float]] = []
        deadline = time.perf_counter() + self.settings.seconds
        while not rounds or time.perf_counter() < deadline:
            (_, run_brushfire), *peers = make_implementations().items()
            seconds, expected = measure_min_seconds(run_brushfire)
            rounds.append([seconds])
            for peer, function in peers:
                seconds, result = measure_min_seconds(function)
                if not results_agree(peer, expected, result):
                    raise AssertionError(f"{peer} and brushfire differ on {name}")
                rounds[-1].append(seconds / rounds[-1][0])
        if not self.ratios:
            print(f"\n{self.title:36} brushfire ms", *(f"{peer:>13}" for peer, _ in peers))
        seconds, *ratios = map(statistics.median, zip(*rounds, strict=True))
        print(f"{name:36} {1e3 * seconds:12.4f}", *(f"{r:12.1f}x" for r in ratios), flush=True)
        self.ratios.append(min(ratios))

    def print_summary(self) -> None:
        if self.ratios:
            mean = math.exp(statistics.fmean(map(math.log, self.ratios)))
            print(f"  fastest peer: geometric mean {format_ratio(mean, self.mean_target)}", end="")
            print(f", minimum {format_ratio(min(self.ratios), self.min_target)}")


def format_ratio(ratio: float, target: float) -> str:
    verdict = f" (target {target:g}: {'met' if ratio >= target else 'MISSED'})"
    return f"{ratio:.2f}x{verdict if target else ''}"


def find_data_files(pattern: str) -> list[Path]:
    files = sorted(Path(os.environ.get("BRUSHFIRE_DATA", "../shared/data")).glob(pattern))
    if not files:
        print(f"Skipping {pattern}: no data files match (set BRUSHFIRE_DATA).")
    return files


def load_movingai_maps() -> Iterator[tuple[str, Array]]:
    for path in find_data_files("movingai/*.map"):
        yield path.stem, bf.read(path).passable


def sample_cells(mask: Array, count: int, random: np.random.Generator) -> Array:
    """Returns the coordinates of `count` distinct true cells of `mask`, one per row."""
    return np.transpose(
        np.unravel_index(random.choice(np.flatnonzero(mask), count, False), mask.shape)
    )
