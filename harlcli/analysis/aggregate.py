"""One comparison of the same methods over several tasks."""

import itertools
import json
from collections import Counter
from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal, cast, get_args

import numpy as np

from harlcli.analysis import bootstrap
from harlcli.analysis.bootstrap import Floats
from harlcli.analysis.contents import RankedSweep, Task
from harlcli.analysis.metrics import UNKNOWN, higher_is_better, per_trial
from harlcli.analysis.samples import Sample, budget_text
from harlcli.analysis.statistics import Estimate, estimate
from harlcli.errors import InputError

Metric = Literal["mean", "final", "ABS", "total_reward", "greedy", "success_rate"]
Anchors = tuple[float, float]
"""The scores of a task that count as 0 and as 1."""

THRESHOLDS = np.linspace(0, 1, 51)  # of a performance profile


@dataclass
class Method:
    label: str
    samples: list[Sample]  # for each task
    scores: list[Floats]  # normalised, for each task and trial
    iqm: Estimate
    mean: Estimate
    profile: list[Estimate]  # the share of trials above each of the aggregate's `thresholds`
    improvement: Estimate | None = None  # the chance that it beats the baseline

    @property
    def by_task(self) -> list[Estimate]:
        return list(map(estimate, self.scores))


@dataclass
class Aggregate:
    metric: Metric
    tasks: list[Task]
    names: list[str]  # of the tasks, without a budget that they all share
    anchors: list[Anchors]
    are_anchors_given: bool
    thresholds: Floats
    methods: list[Method]  # from the best IQM down
    baseline: Method | None
    left_out: list[str]  # the tasks and rows that not every method or task has


def aggregate(
    tasks: list[Task],
    sweeps: list[RankedSweep],
    metric: Metric | None = None,
    anchors: Mapping[str, Any] | None = None,
) -> Aggregate | None:
    """Of the largest block of methods and tasks in which every method has every task. By default
    the metric is the one that the sweeps were tuned for."""
    tuned_for = {sweep.directory.metric for sweep in sweeps}
    chosen = aggregated_metric(metric or (tuned_for.pop() if len(tuned_for) == 1 else "mean"))
    blocks = (_block(tasks, chosen, key) for key in (_label, _case, _kind))
    rows = max(blocks, key=lambda block: sum(len(samples) for _, samples in block))
    if not rows:
        if metric or anchors:
            raise InputError(
                "there is nothing to aggregate: it takes two tasks with the same two methods, "
                f"each with a known {chosen}"
            )
        return None
    kept, by_method = [task for task, _ in rows], list(zip(*(row for _, row in rows), strict=True))
    names = _names(kept)
    ends = (
        _given(anchors, names, kept, chosen)
        if anchors
        else [trial_range(row, chosen) for _, row in rows]
    )
    scores = [
        [normalised(sample, chosen, pair) for sample, pair in zip(samples, ends, strict=True)]
        for samples in by_method
    ]
    everything = np.concatenate([*itertools.chain(*scores), [0, 1]])
    thresholds = everything.min() + np.ptp(everything) * THRESHOLDS
    methods = [
        Method(label, list(samples), own, *bootstrap.summarise(own, thresholds, strata(samples)))
        for label, samples, own in zip(_labels(by_method), by_method, scores, strict=True)
    ]
    methods.sort(key=lambda method: -method.iqm.mean)
    baseline = _baseline(kept, methods)
    for method in methods:
        if baseline and method is not baseline:
            method.improvement = bootstrap.improvement(
                method.scores,
                baseline.scores,
                [(m.label, key) for m in (method, baseline) for key in strata(m.samples)],
            )
    left_out = _left_out(tasks, rows, methods, chosen)
    return Aggregate(
        chosen, kept, names, ends, bool(anchors), thresholds, methods, baseline, left_out
    )


def aggregated_metric(name: str) -> Metric:
    """`mean` stands in for a metric that cannot be aggregated."""
    return cast(Metric, name) if name in get_args(Metric) else "mean"


def strata(samples: Sequence[Sample]) -> list[Hashable]:
    """Variants of one scenario on the same seeds meet the same mazes and starts, trial by trial."""
    kinds = ([s.settings["scenario"].get(key) for key in ("name", "id", "file")] for s in samples)
    seeds = (hash(tuple(sample.by_trial("mean"))) for sample in samples)
    return [(*kind, seed) for kind, seed in zip(kinds, seeds, strict=True)]


def trial_range(samples: Sequence[Sample], metric: str) -> Anchors:
    """The worst and the best of all their trials."""
    values = np.concatenate([per_trial(s.trials, metric, s.score) for s in samples])
    low, high = float(values.min()), float(values.max())
    return (low, high) if higher_is_better(metric, samples[0].score) else (high, low)


def normalised(sample: Sample, metric: str, anchors: Anchors) -> Floats:
    """Where every trial scores alike, all are ½."""
    values, (zero, one) = per_trial(sample.trials, metric, sample.score), anchors
    return (values - zero) / (one - zero) if one != zero else np.full(len(values), 0.5)


Row = tuple[Task, list[Sample]]


def _block(tasks: list[Task], metric: str, key: Callable[[Sample], str]) -> list[Row]:
    """`key` says which rows of different tasks are one method."""
    keyed = []
    for task in tasks:
        known = [sample for sample in task.samples if sample.summary.get(metric, UNKNOWN).n]
        uses = Counter(map(key, known))
        keyed.append({key(sample): sample for sample in known if uses[key(sample)] == 1})
    sets = list(dict.fromkeys(frozenset(rows) for rows in keyed if len(rows) > 1))
    common = [frozenset.intersection(*sets)] if sets else []
    candidates = [*sets, *common, *(a & b for a, b in itertools.combinations(sets[:100], 2))]

    def block(methods: frozenset[str]) -> list[Row]:
        rows = [
            (task, [own[method] for method in sorted(methods)])
            for task, own in zip(tasks, keyed, strict=True)
            if methods <= own.keys()
        ]
        return rows if min(len(rows), len(methods)) > 1 else []

    blocks = map(block, dict.fromkeys(candidates))
    return max(blocks, key=lambda rows: sum(len(samples) for _, samples in rows), default=[])


def _label(sample: Sample) -> str:
    return sample.label


def _case(sample: Sample) -> str:
    return sample.label.partition("/")[2] if sample.origin else sample.label


def _kind(sample: Sample) -> str:
    """The learner and the heuristics, but for the numbers that may be tuned for each task."""
    if sample.is_imported:
        return sample.name
    heuristics = sample.settings["heuristic"]
    parts = [
        sample.settings["algorithm"],
        *(heuristics if isinstance(heuristics, list) else [heuristics]),
    ]
    words = [
        {key: value for key, value in part.items() if isinstance(value, str)} for part in parts
    ]
    return json.dumps(words, sort_keys=True)


def _labels(by_method: Sequence[Sequence[Sample]]) -> list[str]:
    """The shortest kind that tells the methods apart."""
    for key in (_case, _label):
        names = [set(map(key, samples)) for samples in by_method]
        if all(len(own) == 1 for own in names) and len(set().union(*names)) == len(names):
            return [own.pop() for own in names]
    return [" | ".join(dict.fromkeys(map(_case, samples))) for samples in by_method]


def _names(tasks: list[Task]) -> list[str]:
    share_budget = len({budget_text(task.samples[0].settings) for task in tasks}) == 1
    return [task.without_budget if share_budget else task.title for task in tasks]


def _given(
    anchors: Mapping[str, Any], names: list[str], tasks: list[Task], metric: str
) -> list[Anchors]:
    pairs = []
    for name, task in zip(names, tasks, strict=True):
        if name not in anchors:
            raise InputError(
                f"anchors: there are none for {name!r}; the tasks are {', '.join(names)}"
            )
        try:
            zero, one = map(float, anchors[name])
        except TypeError, ValueError:
            zero = one = 0.0
        rises = higher_is_better(metric, task.score)
        if not 0 < (one - zero if rises else zero - one) < np.inf:
            better = "higher" if rises else "lower"
            raise InputError(
                f"anchors: {name}: give [a poor score, a good one]; {better} is better"
            )
        pairs.append((zero, one))
    return pairs


def _baseline(tasks: list[Task], methods: list[Method]) -> Method | None:
    """The one method that is a task's baseline wherever there is one."""
    named = [
        method
        for method in methods
        if any(task.baseline is sample for task, sample in zip(tasks, method.samples, strict=True))
    ]
    return named[0] if len(named) == 1 else None


def _left_out(tasks: list[Task], rows: list[Row], methods: list[Method], metric: str) -> list[str]:
    """A method may lack a task because it failed there, so those that do are named."""
    kept = {id(part) for task, samples in rows for part in (task, *samples)}
    found = []
    for task in (task for task in tasks if id(task) not in kept):
        there = set(map(_case, task.samples))
        lacking = [m.label for m in methods if there.isdisjoint(map(_case, m.samples))]
        if 0 < len(lacking) < len(methods):
            found.append(f"{task.title} (no result of {', '.join(lacking)})")
        else:
            is_unknown = not any(s.summary.get(metric, UNKNOWN).n for s in task.samples)
            found.append(task.title + f" (its {metric} is unknown)" * is_unknown)
    others = (sample.label for task, _ in rows for sample in task.samples if id(sample) not in kept)
    return [*found, *dict.fromkeys(others)]
