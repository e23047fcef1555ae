"""Decides which cells of a race get more trials. Each round doubles the trials of those left."""

import math

import numpy as np
from numpy.typing import NDArray

from harlcli.analysis.bootstrap import Floats
from harlcli.analysis.ranking import RankedCell
from harlcli.analysis.tuning import shared_contests, stacked, task_contests

FIRST_TRIALS = 2
MARGIN = 3.0  # standard errors, by which a cell must trail the leader to be out
CROWD, KEPT_OF_CROWD = 20, 0.4  # of more cells than that, only so many go on
PRIOR_TRIALS = 4  # the weight of the usual variance, beside a cell's own


def survivors(costs: Floats) -> NDArray[np.bool_]:
    """Which rows go on; a column is a trial, whose seed all rows share.

    A few trials say little of a cell's variance, so it is drawn toward that of the best cells.
    """
    cells, trials = costs.shape
    if trials < FIRST_TRIALS:
        return np.ones(cells, bool)
    order = costs.mean(axis=1).argsort(kind="stable")
    gaps = costs[order] - costs[order[0]]
    own = gaps.var(axis=1, ddof=1)
    usual = own[1:CROWD].mean() if cells > 1 else 0.0
    variance = ((trials - 1) * own + PRIOR_TRIALS * usual) / (trials - 1 + PRIOR_TRIALS)
    is_close = gaps.mean(axis=1) <= MARGIN * np.sqrt(variance / trials)
    kept = order[is_close][: max(CROWD, math.ceil(KEPT_OF_CROWD * cells))]
    return np.isin(np.arange(cells), kept)


def losers(cells: list[RankedCell]) -> set[str]:
    """The directories of the cells that are out of every contest that they were in."""
    alive = set()
    for entrants in (*task_contests(cells), *shared_contests(cells)):
        goes_on = survivors(stacked([entrant.costs for entrant in entrants]))
        for place in np.flatnonzero(goes_on).tolist():
            alive |= {cell.entry.directory for cell in entrants[place].cells}
    return {cell.entry.directory for cell in cells if cell.status in ("ok", "diverged")} - alive


def reserves(cells: list[RankedCell]) -> set[str]:
    """The best dropped cell of each contest in which all that went on have failed or diverged."""
    best = {(c.entry.case, c.task): c for c in reversed(cells) if c.rank}
    return {cell.entry.directory for cell in best.values() if cell.status == "dropped"}
