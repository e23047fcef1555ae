"""The tables that lead a report on several tasks."""

from collections import Counter

import numpy as np

from harlcli.analysis.aggregate import Aggregate, Method
from harlcli.analysis.contents import RankedSweep
from harlcli.analysis.metrics import METRICS
from harlcli.analysis.statistics import Estimate
from harlcli.analysis.tables import Table, decimals, number, plus_minus
from harlcli.analysis.tuning import edges, unequal_budgets

FEW_TRIALS = 10  # under which bootstrap intervals are plainly too narrow


def aggregate_tables(found: Aggregate, sweeps: list[RankedSweep]) -> list[Table]:
    return [_normalised(found, sweeps), _raw(found)]


def normalisation(found: Aggregate) -> str:
    scale = (
        "from 0 to 1 between its task's given anchors"
        if found.are_anchors_given
        else "so that 0 is the worst and 1 the best trial of any method on its task"
    )
    return f"Each trial's result ({METRICS[found.metric].meaning}) is scaled {scale}."


def caveats(found: Aggregate, sweeps: list[RankedSweep]) -> list[str]:
    """What may make the comparison unfair."""
    notes = list(filter(None, (unequal_budgets(sweep.cells) for sweep in sweeps)))
    for sweep in sweeps:
        tasks = {(cell.entry.case, cell.task) for cell in sweep.cells if cell.task}
        lost = Counter(
            case for case, _ in tasks - {(c.entry.case, c.task) for c in sweep.cells if c.wins}
        )
        notes += [
            f"{case or sweep.directory.name}: every setting diverged or failed on {n} of its tasks."
            for case, n in sorted(lost.items())
        ]
    winners = [
        on_edge[id(cell)]
        for sweep, on_edge in ((sweep, edges(sweep.cells)) for sweep in sweeps)
        for cell in sweep.cells
        if cell.wins
    ]
    if marked := sum(map(bool, winners)):
        notes.append(f"{marked} of {len(winners)} tuned settings lie on an edge of those tried.")
    for method in found.methods:
        trials = np.concatenate([sample.trials["diverged"] for sample in method.samples])
        if trials.any():
            notes.append(f"{method.label}: {trials.sum():,} of {len(trials):,} trials diverged.")
    notes += ["* Some of its trials are missing."] * any(map(_is_incomplete, found.methods))
    if found.left_out:
        notes.append(f"Left out, as not shared by all: {'; '.join(found.left_out)}.")
    return notes


def _normalised(found: Aggregate, sweeps: list[RankedSweep]) -> Table:
    methods = found.methods
    rows = [
        [name, *(_short(score) for score in scores)]
        for name, *scores in zip(found.names, *(m.by_task for m in methods), strict=True)
    ]
    rows += _with_interval("IQM", [method.iqm for method in methods])
    rows += _with_interval("mean", [method.mean for method in methods])
    if found.baseline:
        chances = [method.improvement for method in methods]
        rows += _with_interval(f"P(beats {found.baseline.label})", chances)
    sizes = [len(trials) for method in methods for trials in method.scores]
    trials = f"{min(sizes):,}" + f" to {max(sizes):,}" * (min(sizes) < max(sizes))
    notes = [
        normalisation(found),
        f"Each method has {trials} trials a task. ± and the ranges are 95% intervals; the ranges "
        "are by a stratified bootstrap over the trials of these very tasks.",
        "IQM is the mean of the middle half of all trials."
        + " P is the chance that a trial beats one of the baseline's on a random task."
        * bool(found.baseline),
        *[f"With under {FEW_TRIALS} trials, the ranges are too narrow."]
        * (min(sizes) < FEW_TRIALS),
        *caveats(found, sweeps),
    ]
    title = f"Aggregate: {len(methods)} methods on {len(found.tasks)} tasks, normalised"
    return Table(title, ["task", *map(_heading, methods)], rows, notes, body=len(found.tasks))


def _raw(found: Aggregate) -> Table:
    rows = []
    for place, (name, anchors) in enumerate(zip(found.names, found.anchors, strict=True)):
        scores = [method.samples[place].summary[found.metric] for method in found.methods]
        places = max(map(decimals, scores))
        rows.append([name, *map(plus_minus, scores), *(number(end, places) for end in anchors)])
    header = ["task", *map(_heading, found.methods), "0 is", "1 is"]
    notes = ["The last two columns are the scores that are normalised to 0 and 1."]
    return Table(f"Raw scores: {METRICS[found.metric].meaning}", header, rows, notes)


def _is_incomplete(method: Method) -> bool:
    return any(run.shortfall for sample in method.samples for run in sample.runs)


def _heading(method: Method) -> str:
    return method.label + " *" * _is_incomplete(method)


def _short(score: Estimate) -> str:
    return number(score.mean, 2) + f" ± {number(score.high - score.mean, 2)}" * (score.n > 1)


def _with_interval(name: str, found: list[Estimate | None]) -> list[list[str]]:
    """On two rows, so that the table fits a terminal."""
    ranges = (
        f"{number(each.low, 2)}–{number(each.high, 2)}" if each and each.low <= each.high else ""
        for each in found
    )
    return [[name, *(number(each.mean, 2) if each else "–" for each in found)], ["", *ranges]]
