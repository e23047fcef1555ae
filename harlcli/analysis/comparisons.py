"""Differences from a baseline."""

import difflib
from collections.abc import Hashable, Mapping, Sequence

from harlcli.analysis.contents import Task
from harlcli.analysis.metrics import UNKNOWN
from harlcli.analysis.samples import Sample
from harlcli.analysis.statistics import compare, holm
from harlcli.analysis.transfer import measure_transfer
from harlcli.errors import InputError

MOST_LISTED = 8
CELLS_HINT = (
    "\nA sweep has a row for each case. To compare its cells, give their directories: "
    "harl report SWEEP/cells/* --baseline 0001"
)


def compare_with(
    tasks: list[Task], baselines: Sequence[str], threshold: float | None = None
) -> None:
    """Give a baseline and differences to each task that has a row with one of these names."""
    for name in baselines:
        matches = [(task, sample) for task in tasks if (sample := _named(task, name))]
        if not matches:
            has_winners = any(sample.origin for task in tasks for sample in task.samples)
            hint = _hint(tasks, name) + CELLS_HINT * has_winners
            raise InputError(f"baseline {name!r}: is not a row of this report{hint}")
        for task, sample in matches:
            if task.baseline and task.baseline is not sample:
                raise InputError(
                    f"{task.title}: has two baselines, {task.baseline.label!r} and {sample.label!r}"
                )
            task.baseline = sample
    for task in tasks:
        if task.baseline and len(task.samples) > 1:
            task.differences = {s.label: {} for s in task.samples if s is not task.baseline}
            _compare_metrics(task, task.baseline)
            _compare_transfer(task, task.baseline, threshold)


def _named(task: Task, name: str) -> Sample | None:
    """By its label; failing that by its name, its sweep's case, or one of its directories."""
    found = [sample for sample in task.samples if sample.label == name] or [
        sample for sample in task.samples if name.rstrip("/") in _aliases(sample)
    ]
    if len(found) > 1:
        raise InputError(f"baseline {name!r}: could be any of {_listed([s.label for s in found])}")
    return found[0] if found else None


def _aliases(sample: Sample) -> set[str]:
    folders = {
        text for run in sample.runs for text in (str(run.path), str(run.shown_path), run.path.name)
    }
    return {sample.name, sample.name.rpartition("/")[2], *folders}


def _hint(tasks: list[Task], name: str) -> str:
    known = list(dict.fromkeys(sample.label for task in tasks for sample in task.samples))
    close = difflib.get_close_matches(name, known, 1) or [text for text in known if name in text]
    if close:
        return f"; did you mean {close[0]!r}?"
    return f"; the rows are {_listed(known)}" if known else ""


def _listed(labels: list[str]) -> str:
    return ", ".join(map(repr, labels[:MOST_LISTED])) + ", …" * (len(labels) > MOST_LISTED)


def _compare_metrics(task: Task, baseline: Sample) -> None:
    for metric in baseline.summary:
        values = {
            sample.label: sample.by_trial(metric)
            for sample in task.samples
            if _comparable(sample, baseline, metric)
        }
        _add_differences(task, baseline, metric, values)


def _compare_transfer(task: Task, baseline: Sample, threshold: float | None) -> None:
    if threshold is None:
        threshold = baseline.summary["final"].mean
    task.transfer = {sample.label: measure_transfer(sample, threshold) for sample in task.samples}
    keys = {sample.label: list(sample.by_trial("final")) for sample in task.samples}
    for measure in task.transfer[baseline.label].measures:
        values = {
            label: dict(zip(keys[label], transfer.measures[measure].tolist(), strict=True))
            for label, transfer in task.transfer.items()
        }
        _add_differences(task, baseline, measure, values)


def _add_differences(
    task: Task, baseline: Sample, name: str, values: Mapping[str, Mapping[Hashable, float]]
) -> None:
    """One family of tests, from values by label and then by trial: a test for each other row."""
    found = {
        label: compare(ours, values[baseline.label])
        for label, ours in values.items()
        if label != baseline.label
    }
    adjusted = holm([difference.p for difference in found.values()])
    for (label, difference), p in zip(found.items(), adjusted, strict=True):
        task.differences[label][name] = difference._replace(p=p)


def _comparable(sample: Sample, baseline: Sample, metric: str) -> bool:
    is_known = all(row.summary.get(metric, UNKNOWN).n for row in (sample, baseline))
    return is_known and (metric != "steps_to_threshold" or sample.threshold == baseline.threshold)
