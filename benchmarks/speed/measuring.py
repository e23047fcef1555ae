"""Timing the API and the command."""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from statistics import median
from typing import Any, NamedTuple

import harlcli

ROOT = Path(__file__).parents[2]
CONFIGS = ROOT / "configs"
HARL = (sys.executable, "-m", "harlcli")
REPEATS = 3

Rows = Iterator[Sequence[str]]
"""A table: the header, then the rows."""


class Rates(NamedTuple):
    """Steps per second."""

    learning: float  # within episodes, by the times that the run recorded
    overall: float  # over the whole call: checking, setting up, scoring and saving too


class Cost(NamedTuple):
    seconds: float
    megabytes: float


@contextmanager
def one_core() -> Iterator[None]:
    """Also holds for the threads and processes started meanwhile."""
    cores = os.sched_getaffinity(0)
    os.sched_setaffinity(0, {min(cores)})
    try:
        yield
    finally:
        os.sched_setaffinity(0, cores)


@contextmanager
def scratch() -> Iterator[Path]:
    with tempfile.TemporaryDirectory() as folder:
        yield Path(folder)


def rates(
    config: str | dict[str, Any], *overrides: str, workers: int = 1, repeats: int = REPEATS
) -> Rates:
    """The median over warm calls of `harlcli.run`."""
    source, found = CONFIGS / f"{config}.yaml" if isinstance(config, str) else config, []
    with scratch() as out:
        harlcli.run(source, [*overrides, "trials=1", "episodes=1"], out=out)
        for _ in range(repeats):
            began = time.perf_counter()
            run = harlcli.run(source, overrides, out=out, workers=workers)
            seconds, steps = time.perf_counter() - began, run.trials["steps"].sum()
            found.append((steps / run.trials["seconds"].sum(), steps / seconds))
    return Rates(*map(median, zip(*found, strict=True)))


def cost(*command: object, repeats: int = 1, **environment: str) -> Cost:
    """The median wall time and peak memory of a command."""
    found = []
    for _ in range(repeats):
        # Measured from a small process: a child's peak memory starts at its parent's.
        probe = [sys.executable, "-S", "-c", PROBE, *map(str, command)]
        printed = subprocess.check_output(probe, env=os.environ | environment, text=True)
        found.append([float(number) for number in printed.split()])
    return Cost(*map(median, zip(*found, strict=True)))


PROBE = """
import resource, subprocess, sys, time
began = time.perf_counter()
subprocess.run(sys.argv[1:], check=True, capture_output=True)
print(time.perf_counter() - began, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1024)
"""


def nanoseconds(rate: float) -> str:
    return f"{1e9 / rate:,.0f}"


def times(ratio: float) -> str:
    return f"{ratio:,.0f}×" if ratio >= 100 else f"{ratio:.3g}×" if ratio >= 1 else f"{ratio:.2g}×"
