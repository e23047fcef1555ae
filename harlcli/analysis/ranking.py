"""Ranks a sweep's cells, and finds those that cannot be told apart from the best."""

import math
from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from harlcli.analysis.bootstrap import win_shares
from harlcli.analysis.labels import assignments
from harlcli.analysis.metrics import (
    ADVICE,
    EVALUATED,
    METRICS,
    UNKNOWN,
    higher_is_better,
    reached,
    summarise,
    trouble,
)
from harlcli.analysis.samples import Sample, task_of, verify
from harlcli.analysis.statistics import LEVEL, Estimate, compare, holm
from harlcli.store.manifest import UnreadableError
from harlcli.store.run import RunDirectory
from harlcli.store.sweep import CellEntry, SweepDirectory, spelled


@dataclass
class RankedCell:
    entry: CellEntry
    status: str  # ok, dropped, diverged, failed, partial, damaged, unknown or not started
    problem: str = ""
    run: RunDirectory | None = None
    summary: dict[str, Estimate] = field(default_factory=dict)
    task: int = 0  # cells are ranked only against those with the same scenario and budget
    rank: int | None = None  # only cells that are ok or dropped have one
    p: float = math.nan  # of its difference from the best, Holm-adjusted
    wins: bool = False  # it is the best of its case
    win_share: float = math.nan  # how often it is that, when trials are resampled
    is_shared: bool = False  # its setting is its case's best for all tasks at once
    rerun: RunDirectory | None = None  # a winner's run on fresh seeds
    # If it is ranked: each trial's metric, the less the better.
    costs: NDArray[np.float64] = field(default_factory=lambda: np.zeros(0))

    @property
    def ties_with_best(self) -> bool:
        return self.status == "ok" and not self.p < LEVEL

    @property
    def short_label(self) -> str:
        case, values, _ = self.entry
        return " ".join(filter(None, [case, *assignments(values, values)]))


def obstacle_to_ranking(metric: str, cells: list[dict[str, Any]]) -> str | None:
    """Why cells with these settings cannot be ranked by the metric, if they cannot."""
    if metric in EVALUATED and not all("evaluation" in settings for settings in cells):
        return "needs `evaluation` in every cell, such as `evaluation: {every: 10, episodes: 20}`"
    if metric == "steps_to_threshold":
        thresholds = {(task_of(cell), cell["evaluation"].get("threshold")) for cell in cells}
        if any(threshold is None for _, threshold in thresholds):
            return "needs `evaluation.threshold`, since the scenario has no threshold of its own"
        if len(thresholds) > len(dict(thresholds)):
            return "needs one `evaluation.threshold` for each task, or the lowest would win"
    return None


def rank(
    sweep: SweepDirectory, verified: bool = False, unchanged: Iterable[RankedCell] = ()
) -> list[RankedCell]:
    """Every cell: task by task from the best down, and last those that cannot win.

    A ranking needs only `trials.csv`; a `verified` one reads the episodes too. Cells of an earlier
    ranking that are `unchanged` are not read again.
    """
    known, dropped = {cell.entry.directory: cell for cell in unchanged}, sweep.dropped
    cells = [_read(sweep, entry, verified, known.get(entry.directory)) for entry in sweep.cells]
    shared = set(map(tuple, sweep.manifest.get("shared", ())))
    tasks: dict[str, list[RankedCell]] = defaultdict(list)
    for cell in cells:
        cell.is_shared = (cell.entry.case, cell.entry.directory) in shared
        if cell.status == "ok" and cell.entry.directory in dropped:
            cell.status = "dropped"
        if cell.run:
            tasks[task_of(cell.run.settings)].append(cell)
    for number, members in enumerate(tasks.values(), 1):
        for cell in members:
            cell.task = number
        _rank_task([cell for cell in members if cell.status in ("ok", "dropped")], sweep.metric)
    return sorted(cells, key=lambda cell: (cell.rank is None, cell.task, cell.rank or 0))


def _read(
    sweep: SweepDirectory, entry: CellEntry, verified: bool, known: RankedCell | None
) -> RankedCell:
    try:
        if not (run := (known and known.run) or sweep.cell_run(entry)):
            return RankedCell(entry, "not started")
        rerun = sweep.winner_run(entry)
        for directory in filter(None, (run, rerun) if verified else ()):
            verify(directory)
        summary = (known and known.summary) or summarise(run.trials, run.score)
        cell = RankedCell(entry, "ok", "", run, summary, rerun=rerun)
    except UnreadableError as error:
        return RankedCell(entry, "damaged", str(error))
    if run.shortfall:
        cell.status, cell.problem = "failed" if run.status == "failed" else "partial", run.shortfall
    elif diverged := trouble(run.trials)["diverged"]:
        cell.status, cell.problem = (
            "diverged",
            f"the weights of {diverged} of {len(run.trials)} trials diverged",
        )
    elif not cell.summary.get(sweep.metric, UNKNOWN).n:
        cell.status, cell.problem = "unknown", f"its {sweep.metric} is unknown"
        cell.problem += "; say what succeeds with `scenario.success`" * (
            sweep.metric == "success_rate"
        )
    return cell


def _rank_task(cells: list[RankedCell], metric: str) -> None:
    samples = {cell.entry.directory: Sample.of(cell.run) for cell in cells if cell.run}
    if not samples:
        return
    longest = max(int(sample.trials["steps"].max()) for sample in samples.values())
    tested = {name: _tested(sample, metric, longest) for name, sample in samples.items()}

    def order(cell: RankedCell) -> tuple[float, ...]:
        """The longer a cell stayed in a race, the better."""
        sample = samples[cell.entry.directory]
        stay = len(sample.trials) if cell.status == "dropped" else math.inf
        return -stay, *_cost(sample, cell.summary, metric)

    cells.sort(key=order)
    best, *others = dict.fromkeys(c.entry.directory for c in cells if c.status == "ok") or [""]
    raw = [compare(tested[name], tested[best]).p for name in others]
    p_values, cases = dict(zip(others, holm(raw), strict=True)), defaultdict(list)
    for place, cell in enumerate(cells, 1):
        name = cell.entry.directory
        cell.rank, cell.p = place, p_values.get(name, math.nan)
        sign = -1 if higher_is_better(metric, samples[name].score) else 1
        cell.costs = sign * np.fromiter(tested[name].values(), float)
        if cell.status == "ok":
            cases[cell.entry.case].append(cell)
    for rivals in cases.values():
        rivals[0].wins = True
        for cell, share in zip(rivals, win_shares([cell.costs for cell in rivals]), strict=True):
            cell.win_share = share


def _cost(sample: Sample, summary: dict[str, Estimate], metric: str) -> tuple[float, ...]:
    """The least wins. The steps of trials that miss the threshold are no part of it, since a trial
    that fails at once takes few."""
    if metric != "steps_to_threshold":
        return (summary[metric].mean * (-1 if higher_is_better(metric, sample.score) else 1),)
    steps = sample.trials[metric][reached(sample.trials)]
    return (
        -len(steps) / len(sample.trials),
        steps.sum() / max(len(steps), 1),
        -summary["greedy"].mean,
    )


def _tested(sample: Sample, metric: str, longest: int) -> dict[Hashable, float]:
    """For the same reason, every trial that misses the threshold is tested as the `longest`."""
    values = sample.by_trial(metric)
    if metric != "steps_to_threshold":
        return values
    return dict(zip(values, np.fmin(sample.trials[metric], longest).tolist(), strict=True))


def best_of_each_task(cells: list[RankedCell]) -> list[RankedCell]:
    """Of a ranking. Where no cell of a task can win, it is one without a rank."""
    first = {cell.task: cell for cell in reversed(cells) if cell.run}
    return [first[task] for task in sorted(first)]


def ranking_rows(cells: list[RankedCell], metric: str) -> Iterator[list[object]]:
    """`sweep.csv`."""
    keys = list(dict.fromkeys(key for cell in cells for key in cell.entry.values))
    metrics = [
        name
        for name in METRICS
        if name not in (*EVALUATED, *ADVICE) or any(name in cell.summary for cell in cells)
    ]
    counts = ["never_reached"] * ("steps_to_threshold" in metrics)
    shown = [
        f"{name}{part}"
        for name in (*metrics, f"fresh_{metric}")
        for part in ("", "_ci_low", "_ci_high")
    ]
    yield [
        "cell",
        "case",
        *keys,
        "status",
        "task",
        "rank",
        "ties_with_best",
        "p_holm",
        "win_share",
        "shared",
        "n",
        *shown,
        *counts,
        "problem",
    ]
    for cell in cells:
        fresh = summarise(cell.rerun.trials, cell.rerun.score).get(metric) if cell.rerun else None
        estimates = [*map(cell.summary.get, metrics), fresh]
        values = (cell.entry.values.get(key, "") for key in keys)
        yield [
            *(cell.entry.directory, cell.entry.case),
            *(value if type(value) in (int, float) else spelled(value) for value in values),
            *(cell.status, cell.task, cell.rank, int(cell.ties_with_best), cell.p),
            *(cell.win_share, int(cell.is_shared)),
            len(cell.run.trials) if cell.run else 0,
            *(number for found in estimates for number in (found[:3] if found else [""] * 3)),
            *(trouble(cell.run.trials).get(name) if cell.run else None for name in counts),
            cell.problem,
        ]
