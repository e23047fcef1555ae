"""What tuning for each task gained over one setting for all, measured on fresh seeds."""

from collections import defaultdict
from typing import NamedTuple

from harlcli.analysis import bootstrap
from harlcli.analysis.aggregate import aggregated_metric, normalised, strata, trial_range
from harlcli.analysis.ranking import RankedCell
from harlcli.analysis.samples import Sample
from harlcli.analysis.statistics import Estimate


class SharedSetting(NamedTuple):
    cell: RankedCell  # on the first task
    metric: str
    shared: Estimate  # its mean normalised score
    tuned: Estimate  # that of each task's own winner
    gain: Estimate  # paired by seed


def shared_settings(cells: list[RankedCell], metric: str) -> list[SharedSetting]:
    """Scores are normalised as in the aggregate, by the trials of each task's winners."""
    metric = aggregated_metric(metric)
    reruns = {
        id(cell): Sample.of(cell.rerun) for cell in cells if cell.rerun and not cell.rerun.shortfall
    }
    winners = {(c.entry.case, c.task): reruns[id(c)] for c in cells if c.wins and id(c) in reruns}
    cases: dict[str, list[RankedCell]] = defaultdict(list)
    for cell in cells:
        if cell.is_shared:
            cases[cell.entry.case].append(cell)
    found = []
    for case, own in cases.items():
        if not all(id(cell) in reruns and (case, cell.task) in winners for cell in own):
            continue
        shared, tuned = [], []
        for cell in own:
            anchors = trial_range([s for (_, t), s in winners.items() if t == cell.task], metric)
            shared.append(normalised(reruns[id(cell)], metric, anchors))
            tuned.append(normalised(winners[case, cell.task], metric, anchors))
        gains = [a[: len(b)] - b[: len(a)] for a, b in zip(tuned, shared, strict=True)]
        keys = strata([reruns[id(cell)] for cell in own])
        means = (bootstrap.mean(scores, keys) for scores in (shared, tuned, gains))
        found.append(SharedSetting(own[0], metric, *means))
    return found
