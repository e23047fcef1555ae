"""Runs the planner and its tuned rivals on a task's confirming seeds."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

import harlcli
from benchmarks.heuristics.records import OPTIMA, TUNED
from benchmarks.heuristics.tasks import CONFIRMING_SEED, TASKS, Settings
from harlcli.store.manifest import MANIFEST

METHODS = {
    "sarsa": "SARSA(λ)",
    "dyna": "Dyna-Q",
    "sweeping": "prioritized sweeping",
    "trail": "trail",
    "planner": "planner",
}
PLANNING_RIVALS = ("dyna", "sweeping")
PLANNER: Settings = {"heuristic": "planner"}  # on every task

Runs = dict[str, harlcli.Run]  # by method


class Options(NamedTuple):
    out: Path
    workers: int | None
    overrides: Sequence[str]  # of the planner's config


def once(
    folder: Path, start: Callable[[], harlcli.Run | harlcli.Sweep], workers: int | None
) -> Path:
    """The directory of the run or sweep in `folder`, which is started or finished as needed."""
    for manifest in folder.glob(f"*/{MANIFEST}"):
        return harlcli.resume(manifest.parent, workers=workers).path
    return start().path


def run_once(
    config: Settings, overrides: Sequence[str], folder: Path, workers: int | None
) -> harlcli.Run:
    def start() -> harlcli.Run:
        return harlcli.run(config, overrides, out=folder, workers=workers)

    return harlcli.Run(once(folder, start, workers))


def contest(name: str, options: Options) -> Runs:
    task, methods = TASKS[name], TUNED.read()[name]
    if task.suits_trail:
        methods["trail"] = methods["sarsa"] | {"heuristic": "trail"}
    methods["planner"] = PLANNER
    methods["timed"] = PLANNER | {"trials": 2}  # alone, since a busy neighbour slows a core
    return {
        method: run_once(
            task.config | settings | {"name": method},
            options.overrides if method in ("planner", "timed") else (),
            options.out / name / method,
            1 if method == "timed" else options.workers,
        )
        for method, settings in methods.items()
    }


def optimum(name: str, run: harlcli.Run) -> NDArray[np.float64]:
    """Of each trial."""
    best = OPTIMA.read().get(name, run.trials["optimum"])
    if isinstance(best, list) and run.config["seed"] != CONFIRMING_SEED:
        best = np.mean(best)
    return np.broadcast_to(best, len(run.trials))


def excess(name: str, run: harlcli.Run) -> NDArray[np.float64]:
    """Each trial's mean shortfall from the optimum, in steps or in return."""
    gap: NDArray[np.float64] = run.trials["mean"] - optimum(name, run)
    return gap if run.directory.score == "steps" else -gap


def report_on(results: dict[str, Runs]) -> harlcli.Report:
    """Of the methods that suit every task."""
    methods = ("planner", "sarsa", *PLANNING_RIVALS)
    paths = [runs[method].path for runs in results.values() for method in methods]
    return harlcli.report(paths, baseline="sarsa")
