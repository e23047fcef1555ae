"""What a report is made from: the samples of each task, the sweeps, and what is missing."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from harlcli.analysis.labels import labels
from harlcli.analysis.pooling import NamedRun, pool
from harlcli.analysis.ranking import RankedCell, rank
from harlcli.analysis.redaction import Redactor
from harlcli.analysis.samples import (
    Sample,
    budget_text,
    method_of,
    task_of,
    task_titles,
    verify,
)
from harlcli.analysis.statistics import Difference
from harlcli.analysis.transfer import Transfer
from harlcli.errors import InputError
from harlcli.store.discovery import find, is_empty, open_directory
from harlcli.store.manifest import UnreadableError
from harlcli.store.run import RunDirectory
from harlcli.store.sweep import SweepDirectory

if TYPE_CHECKING:
    from harlcli.analysis.aggregate import Aggregate


class Problem(NamedTuple):
    path: Path
    status: str  # empty, partial, failed or unreadable
    why: str


class RankedSweep(NamedTuple):
    directory: SweepDirectory
    cells: list[RankedCell]


@dataclass
class Task:
    """The samples whose scores can be compared: they share a scenario and a budget."""

    title: str
    samples: list[Sample]
    baseline: Sample | None = None
    differences: dict[str, dict[str, Difference]] = field(default_factory=dict)
    """From the baseline, by label and then by metric or measure, with Holm-adjusted p."""
    transfer: dict[str, Transfer] = field(default_factory=dict)
    """What the measures of transfer are taken from, by label, the baseline's included."""

    @property
    def score(self) -> str:
        return self.samples[0].score

    @property
    def without_budget(self) -> str:
        return self.title.replace(f", {budget_text(self.samples[0].settings)}", "", 1)


class ReportContents(NamedTuple):
    tasks: list[Task]
    sweeps: list[RankedSweep]
    problems: list[Problem]
    aggregate: Aggregate | None = None


def gather(paths: Sequence[Path]) -> ReportContents:
    """Read, verify and redact everything under `paths`."""
    if not (directories := find(paths)):
        raise InputError(f"{', '.join(map(str, paths))}: has no runs or sweeps")
    redactor = Redactor(paths)
    runs: list[RunDirectory] = []
    sweeps: list[RankedSweep] = []
    problems = [
        Problem(redactor.path(path), "empty", "has no runs or sweeps")
        for path in paths
        if is_empty(path)
    ]
    for path in directories:
        try:
            found = open_directory(path)
            if isinstance(found, RunDirectory):
                verify(found)
                redactor.directory(found)
                problems += _run_problems(found)
                runs.append(found)
            else:
                found.verify_config()
                sweeps.append(RankedSweep(found, rank(found, verified=True)))
                redactor.sweep(*sweeps[-1])
                problems += _sweep_problems(sweeps[-1])
        except UnreadableError as error:
            why = redactor.text(str(error).removeprefix(f"{path}: "))
            problems.append(Problem(redactor.path(path), "unreadable", why))
    return ReportContents(_tasks(pool(runs, _winners(sweeps))), sweeps, problems)


def retitle(tasks: list[Task], titles: Mapping[str, Any]) -> None:
    """`titles` are by the tasks' own, with or without their budgets."""
    own = [(task, task.title, task.without_budget) for task in tasks]
    for old, new in titles.items():
        found = [task for task, *names in own if old in names]
        if len(found) != 1:
            listed = "".join(f"\n  {title}" for _, title, _ in own)
            raise InputError(f"titles: {old!r} must name one of these tasks:{listed}")
        if not isinstance(new, str) or not new.strip():
            raise InputError(f"titles: {old}: give its new title as text, in quotes")
        found[0].title = new
    for title, count in Counter(task.title for task in tasks).items():
        if count > 1:
            raise InputError(f"titles: {count} tasks would be called {title!r}")


def _run_problems(run: RunDirectory) -> list[Problem]:
    status = "failed" if run.status == "failed" else "partial"
    return [Problem(run.shown_path, status, run.shortfall)] if run.shortfall else []


def _sweep_problems(sweep: RankedSweep) -> list[Problem]:
    directory, cells = sweep
    counts = Counter(
        cell.status for cell in cells if cell.status not in ("ok", "dropped", "diverged")
    )
    reasons = [f"{count} of {len(cells)} cells: {status}" for status, count in counts.items()]
    if unfinished := directory.status not in ("complete", "failed"):
        reasons.append("it was interrupted or is still running")
    status = "partial" if unfinished else "failed"
    problems = [Problem(directory.shown_path, status, "; ".join(reasons))] if reasons else []
    return problems + [
        problem
        for cell in cells
        if cell.wins and cell.rerun
        for problem in _run_problems(cell.rerun)
    ]


def _winners(sweeps: list[RankedSweep]) -> list[NamedRun]:
    return [
        NamedRun(f"{directory.name}/{cell.entry.case or 'best'}", cell.short_label, cell.rerun)
        for directory, cells in sweeps
        for cell in cells
        if cell.wins and cell.rerun
    ]


def _tasks(samples: list[Sample]) -> list[Task]:
    groups: dict[str, list[Sample]] = defaultdict(list)
    for sample in samples:
        groups[task_of(sample.settings)].append(sample)
    for group in groups.values():
        methods = [
            method_of(s.runs[0]) | ({"run": s.runs[0].shown_path.name} if s.apart else {})
            for s in group
        ]
        for sample, label in zip(group, labels([s.name for s in group], methods), strict=True):
            sample.label = label + " (imported)" * sample.is_imported
    titles = task_titles([group[0].settings for group in groups.values()])
    return [Task(title, group) for title, group in zip(titles, groups.values(), strict=True)]
