"""Tunes the baseline on one task, and then runs the heuristics against it."""

from pathlib import Path
from typing import Any, NamedTuple, Self

import harlcli
from benchmarks.heuristics.tasks import Task

CONFIGS = Path(__file__).parents[2] / "configs" / "heuristics"
FINALISTS, FINALIST_TRIALS = 12, 50
SMALL = {"episodes": 30, "trials": 1, "sweep.confirm_trials": 5}  # for a task too slow to tune


class Standings(NamedTuple):
    """Both by heuristic, in the config's order."""

    runs: dict[str, harlcli.Run]
    tuned: dict[str, str]  # the settings that won

    @classmethod
    def of(cls, sweep: harlcli.Sweep) -> Self:
        winners = [cell for cell in sweep.cells if cell.wins]
        winners.sort(key=lambda cell: sweep.directory.cells.index(cell.entry))
        return cls(
            {cell.entry.case: harlcli.Run(cell.rerun.path) for cell in winners},
            {
                cell.entry.case: cell.entry._replace(case="").label.replace("heuristic.", "")
                for cell in winners
            },
        )


def tune(task: Task, **options: Any) -> dict[str, Any]:
    """The best α, λ and ε: a wide grid on a few trials, then its best cells on many."""
    settings = task.settings | {"sweep.confirm_trials": 1}
    wide = harlcli.sweep(CONFIGS / "baseline.yaml", settings, **options)
    best = [cell.run.settings["algorithm"] for cell in wide.cells[:FINALISTS]]
    narrow = {"name": "finalists", "trials": FINALIST_TRIALS, "save_agents": 0}
    narrow["sweep"] = {"grid": {"algorithm": best}, "confirm_trials": 1}
    return harlcli.sweep(narrow, task.settings, **options).cells[0].entry.values["algorithm"]


def contest(task: Task, **options: Any) -> Standings:
    """Each heuristic's best cell, all rerun on the same fresh seeds."""
    settings = task.settings | ({"algorithm": tune(task, **options)} if task.tuned else SMALL)
    if task.in_full:
        source = {key: settings[key] for key in ("scenario", "algorithm", "tiling")}
        settings["sweep.cases.saved.heuristic.source"] = source
    config = CONFIGS / ("all.yaml" if task.in_full else "untuned.yaml")
    return Standings.of(harlcli.sweep(config, settings, **options))
