"""Whether a sweep's tuning was fair, and each method's best single setting for all tasks."""

import json
import math
from collections import defaultdict
from typing import Any, NamedTuple

import numpy as np

from harlcli.analysis.bootstrap import Floats
from harlcli.analysis.labels import assignments, short_keys
from harlcli.analysis.ranking import RankedCell
from harlcli.config.tasks import is_task_key

EDGE = 0.05  # of the range that was tried, at each end
MOST_IN_GRID = 12  # values of a key; more are taken for a search's
ENDS_AT_ONE = ("lambda", "gamma", "epsilon", "decay", "rho", "fade", "layers", "n")


class Entrant(NamedTuple):
    """What competes in a contest: a cell, or one setting's cell on every task."""

    cells: list[RankedCell]
    costs: Floats  # of each trial


def setting_of(cell: RankedCell) -> dict[str, Any]:
    return {key: value for key, value in cell.entry.values.items() if not is_task_key(key)}


def setting_label(cell: RankedCell) -> str:
    setting = setting_of(cell)
    return " ".join([cell.entry.case, *assignments(setting, setting)]).strip()


def task_contests(cells: list[RankedCell]) -> list[list[Entrant]]:
    """For each case and task, the cells that can still win."""
    contests = defaultdict(list)
    for cell in cells:
        if cell.status == "ok":
            contests[cell.entry.case, cell.task].append(Entrant([cell], cell.costs))
    return list(contests.values())


def shared_contests(cells: list[RankedCell]) -> list[list[Entrant]]:
    """For each case that has several tasks, the settings that can still win on all of them.

    A trial's cost is its percentile among the trials of all the task's cells, and is averaged over
    the tasks (Patterson and others, 2024).
    """
    pools, tasks = _pools(cells), defaultdict(set)
    settings: dict[str, dict[str, list[Entrant]]] = defaultdict(lambda: defaultdict(list))
    for cell in cells:
        tasks[cell.entry.case].add(cell.task)
        if cell.status == "ok":
            pool = pools[cell.task]
            places = pool.searchsorted(cell.costs, "left") + pool.searchsorted(cell.costs, "right")
            key = json.dumps(setting_of(cell), sort_keys=True, default=str)
            settings[cell.entry.case][key].append(Entrant([cell], places / (2 * len(pool))))
    contests = (
        [_joined(parts) for parts in alike.values() if len(parts) == len(tasks[case]) > 1]
        for case, alike in settings.items()
    )
    return list(filter(None, contests))


def _pools(cells: list[RankedCell]) -> dict[int, Floats]:
    """Each task's costs in rising order, as many from each cell, however long it raced."""
    by_task = defaultdict(list)
    for cell in cells:
        if cell.rank:
            by_task[cell.task].append(cell.costs)
    return {task: np.sort(stacked(rows), axis=None) for task, rows in by_task.items()}


def stacked(rows: list[Floats]) -> Floats:
    """As far as the shortest goes."""
    length = min(map(len, rows))
    return np.array([row[:length] for row in rows])


def _joined(parts: list[Entrant]) -> Entrant:
    costs = stacked([part.costs for part in parts]).mean(axis=0)
    return Entrant([cell for part in parts for cell in part.cells], costs)


def shared_winners(cells: list[RankedCell]) -> list[RankedCell]:
    """The cells of each case's best single setting."""
    best = (min(entrants, key=lambda e: e.costs.mean()) for entrants in shared_contests(cells))
    return [cell for entrant in best for cell in entrant.cells]


def edges(cells: list[RankedCell]) -> dict[int, list[str]]:
    """By the `id` of each winner, such as `high alpha` for each key in which a
    better value may lie outside those tried."""
    tried: dict[tuple[str, int, str], set[float]] = defaultdict(set)
    for cell in cells:
        for key, value in setting_of(cell).items():
            if type(value) in (int, float) and key != "trials":
                tried[cell.entry.case, cell.task, key].add(value)
    found: dict[int, list[str]] = {}
    for cell in (cell for cell in cells if cell.wins or cell.is_shared):
        found[id(cell)] = []
        for key, short in short_keys(setting_of(cell)).items():
            value, values = cell.entry.values[key], sorted(tried[cell.entry.case, cell.task, key])
            is_limit = value == 0 or (value == 1 and key.rpartition(".")[2] in ENDS_AT_ONE)
            if value in values and len(values) > 1 and not is_limit:
                share = _share(value, values)
                found[id(cell)] += [f"low {short}"] * (share <= EDGE) + [f"high {short}"] * (
                    share >= 1 - EDGE
                )
    return found


def _share(value: float, values: list[float]) -> float:
    """How far along the sorted values it is: by place in a grid, and by size in a search."""
    low, high = values[0], values[-1]
    if len(values) <= MOST_IN_GRID:
        return values.index(value) / (len(values) - 1)
    if 0 < 10 * low < high:
        return math.log(value / low) / math.log(high / low)
    return (value - low) / (high - low)


def unequal_budgets(cells: list[RankedCell]) -> str | None:
    """A note, if some cases were given more settings to try on a task than others."""
    counts: dict[int, dict[str, int]] = defaultdict(lambda: defaultdict(int))
    for cell in sorted(cells, key=lambda cell: cell.entry.directory):
        if cell.task:
            counts[cell.task][cell.entry.case] += 1
    for by_case in counts.values():
        if len(set(by_case.values())) > 1:
            listed = ", ".join(f"{case} {count:,}" for case, count in by_case.items())
            return f"Unequal tuning, which favours those with more settings to try: {listed}."
    return None
