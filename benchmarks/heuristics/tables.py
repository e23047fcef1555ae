"""The comparison as tables."""

import math

import numpy as np
from numpy.typing import NDArray
from scipy.stats import bootstrap

from benchmarks.heuristics.contest import Standings
from benchmarks.heuristics.tasks import TASKS
from harlcli import Run
from harlcli.analysis.statistics import LEVEL, estimate, holm, paired_difference
from harlcli.analysis.tables import Table, plus_minus

BASELINE = "none"
PAIRED = "± is a 95% interval, paired by seed; * is significant after Holm's adjustment per column."


def optimum(task: str, run: Run) -> NDArray[np.float64]:
    """Per trial; NaN where it is unknown."""
    return np.broadcast_to(TASKS[task].optimum or run.trials["optimum"], len(run.trials))


def excess(task: str, run: Run) -> NDArray[np.float64]:
    """Each trial's mean shortfall from the optimum, in steps or in return."""
    gap = run.trials["mean"] - optimum(task, run)
    return gap if run.directory.score == "steps" else -gap


def cut(task: str, baseline: Run, run: Run) -> str:
    """How many times lower the excess is, with a paired bootstrap interval."""
    before, after = excess(task, baseline), excess(task, run)
    if math.isnan(before[0]) or np.array_equal(before, after):
        return "–"

    def ratio(before: NDArray[np.float64], after: NDArray[np.float64], axis: int) -> float:
        return before.mean(axis) / after.mean(axis)

    low, high = bootstrap((before, after), ratio, paired=True, random_state=0).confidence_interval
    return f"{ratio(before, after, 0):.2f} ({low:.2f} to {high:.2f})"


def differences(pairs: list[tuple[Run, Run]]) -> list[str]:
    """Of each run's mean score from its baseline's."""
    found = [paired_difference(run.trials["mean"], base.trials["mean"]) for base, run in pairs]
    return [
        "identical"
        if np.array_equal(base.trials["mean"], run.trials["mean"])
        else plus_minus(difference.estimate) + " *" * (p < LEVEL)
        for (base, run), difference, p in zip(pairs, found, holm([d.p for d in found]), strict=True)
    ]


def step_rate(run: Run) -> float:
    return float(run.trials["steps"].sum() / run.trials["seconds"].sum())


def learner(run: Run) -> str:
    return ", ".join(f"{run.config['algorithm'][key]:g}" for key in ("alpha", "lambda", "epsilon"))


def across_tasks(standings: dict[str, Standings]) -> Table:
    results = {task: found.runs for task, found in standings.items()}
    tabu, trail = (
        differences([(runs[BASELINE], runs[name]) for runs in results.values()])
        for name in ("tabu", "trail")
    )
    rows = [
        [
            TASKS[task].title,
            learner(runs[BASELINE]),
            runs[BASELINE].directory.score,
            plus_minus(runs[BASELINE].summary["mean"]),
            tabu[row],
            trail[row],
            cut(task, runs[BASELINE], runs["trail"]),
            f"{step_rate(runs['trail']) / step_rate(runs[BASELINE]):.2f}",
        ]
        for row, (task, runs) in enumerate(results.items())
    ]
    header = ["scenario", "α, λ, ε", "score", "SARSA(λ)", "Δ tabu", "Δ trail", "excess cut", "rate"]
    notes = [PAIRED, "The last two columns are trail's; its rate is steps a second over SARSA's."]
    return Table("Tabu and trail against tuned SARSA(λ)", header, rows, notes, text_columns=3)


def within_task(task: str, standings: Standings) -> Table:
    runs, tuned = standings
    baseline = runs[BASELINE]
    changes = ["–", *differences([(baseline, run) for run in runs.values() if run is not baseline])]
    rows = [
        [
            name,
            tuned[name],
            plus_minus(estimate(excess(task, run))),
            change,
            cut(task, baseline, run),
        ]
        for (name, run), change in zip(runs.items(), changes, strict=True)
    ]
    header = ["heuristic", "tuned to", "excess steps", "Δ", "excess cut"]
    return Table(f"{TASKS[task].title}: every heuristic", header, rows, [PAIRED], text_columns=2)
