"""Whole commands: how soon they answer, and how time and memory grow with the job."""

import sys

import numpy as np

from benchmarks.speed.measuring import CONFIGS, HARL, Cost, Rows, cost, scratch, times

RUN = (*HARL, "run", CONFIGS / "mcar_backward.yaml")
SWEEP = (*HARL, "sweep", CONFIGS / "mcar_sweep.yaml")
API = "import harlcli, sys; harlcli.run(sys.argv[1], out=sys.argv[2]).summary"


def startup() -> Rows:
    imports = cost(sys.executable, "-c", "import numba, pydantic, typer", repeats=7)
    with scratch() as out, scratch() as cache:
        found = {
            '`python -c "import numba, pydantic, typer"`': imports,
            "`harl --help`": cost(*HARL, "--help", repeats=5),
            "`harl run`, cold": cost(*RUN, "--out", out / "few", HARL_CACHE_DIR=str(cache)),
        }
        cost(*RUN, "--out", out / "warm-up")
        found["`harl run`, warm"] = cost(*RUN, "--out", out / "timed", repeats=7)
        found["`harlcli.run`, warm"] = cost(
            sys.executable, "-c", API, RUN[-1], out / "timed", repeats=5
        )
        found["`harl check`"] = cost(*HARL, "check", RUN[-1], repeats=5)
        found["`harl eval`"] = cost(*HARL, "eval", *(out / "few").iterdir(), repeats=3)
        for seed in (1, 2, 4):
            cost(*RUN, f"seed={seed}", f"heuristic.psi=0.{seed}", "--out", out / "few")
        found["`harl report`, 4 runs"] = cost(*HARL, "report", out / "few", repeats=5)
        found["`harl report --html`, 4 runs"] = cost(
            *HARL, "report", out / "few", "--html", out / "r.html", repeats=3
        )
        found["`harl sweep`, 75 cells"] = cost(*SWEEP, "--out", out / "timed", repeats=3)
    yield "", "seconds", "against the imports", "peak MB"
    for name, (seconds, megabytes) in found.items():
        yield name, f"{seconds:.2f}", times(seconds / imports.seconds), f"{megabytes:.0f}"


def growth() -> Rows:
    small, large = _at_size(1), _at_size(10)
    yield "", "seconds", "against a tenth of the work", "peak MB", "peak MB at a tenth"
    for name, found in large.items():
        ratio = times(found.seconds / small[name].seconds)
        yield (
            name,
            f"{found.seconds:.1f}",
            ratio,
            f"{found.megabytes:.0f}",
            f"{small[name].megabytes:.0f}",
        )


def _at_size(tenths: int) -> dict[str, Cost]:
    psi = np.linspace(0.01, 0.9, 20 * tenths).round(4).tolist()
    grid = [f"sweep.grid.heuristic.psi={psi}", "sweep.grid.heuristic.eta=[1, 10]", "trials=5"]
    rows = (*HARL, "run", CONFIGS / "grid_ahc.yaml", f"trials={1000 * tenths}", "episodes=1000")
    with scratch() as out:
        for command in (SWEEP, rows):
            cost(*command, "trials=1", "episodes=1", "--out", out / "warm-up")
        found = {
            "sweep of 2,000 cells": cost(*SWEEP, *grid, "--out", out / "sweep"),
            "report on it": cost(*HARL, "report", out / "sweep"),
            "run of 10 million episodes": cost(*rows, "--out", out / "rows"),
            "report on that": cost(*HARL, "report", out / "rows"),
        }
        (manifest,) = (out / "rows").glob("*/run.json")
        manifest.write_text(manifest.read_text().replace('"complete"', '"interrupted"'))
        return found | {"resuming that, all trials done": cost(*HARL, "resume", manifest.parent)}
