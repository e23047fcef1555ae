"""From what users give to plans that are known to work."""

import itertools
import logging
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from operator import attrgetter
from os import PathLike
from pathlib import Path
from typing import Any

from harlcli.config.document import Node
from harlcli.config.layering import Overrides, load_tree
from harlcli.config.migrations import with_defaults_of_format
from harlcli.config.schema import MAX_ROWS
from harlcli.config.schema import Sweep as SweepSettings
from harlcli.config.search import Point
from harlcli.config.sweeps import Cell, Proposal, Search, expand, has_sweep
from harlcli.config.validation import Experiment
from harlcli.paths import map_paths
from harlcli.runner.data_files import data_files, with_data_files
from harlcli.runner.plan import Plan, prepare_training
from harlcli.store.inputs import digest, identity
from harlcli.store.manifest import FORMAT
from harlcli.store.sweep import CellEntry, cell_directory
lazy from harlcli.analysis.ranking import obstacle_to_ranking
lazy from harlcli.analysis.samples import task_of

log = logging.getLogger(__name__)

ConfigLike = str | PathLike[str] | Mapping[str, Any]


@dataclass
class Checked:
    """A run, or a sweep's distinct cells, ready to be carried out."""

    tree: Node
    plans: dict[str, Plan]  # by cell directory; a run has one
    sweep: SweepSettings | None = None
    cells: list[CellEntry] = field(default_factory=list)
    duplicates: int = 0
    warnings: list[str] = field(default_factory=list)
    searched: dict[Search, list[tuple[Point, str]]] = field(default_factory=dict)
    """The points of each search, each with its cell's directory."""

    @property
    def name(self) -> str:
        return str(self.tree.value["name"].value) if "name" in self.tree.value else "run"

    @property
    def config(self) -> dict[str, Any]:
        """The resolved config. A sweep's has its cells' defaults left open."""
        return {"name": self.name, **self.tree.data()} if self.sweep else self.plan.config.data()

    @property
    def plan(self) -> Plan:
        return next(iter(self.plans.values()))

    @property
    def trials(self) -> int:
        return sum(plan.config.trials for plan in self.plans.values())

    @property
    def episodes(self) -> int:
        """In all, of the trials whose budget is in episodes."""
        return sum(plan.config.trials * (plan.config.episodes or 0) for plan in self.plans.values())

    @property
    def reruns(self) -> list[tuple[int, int]]:
        """The most trials, and the episodes of each, on which a sweep reruns each of its winners:
        one for each case, scenario and budget."""
        fresh = self.sweep and self.sweep.confirm_trials
        sizes: dict[tuple[str, str], tuple[int, int]] = {}
        for cell in self.cells:
            plan = self.plans[cell.directory]
            contest = cell.case, task_of(plan.settings)
            size = fresh or plan.config.trials, plan.config.episodes or 0
            sizes[contest] = max(size, sizes.get(contest, size))
        return list(sizes.values())

    @property
    def digest(self) -> str:
        is_adaptive = self.sweep and (self.sweep.race or self.sweep.sampler == "tpe")
        adaptive = ["race", "sampler", "samples"] if is_adaptive else []
        return digest(
            [
                [plan.settings for plan in self.plans.values()],
                self.sweep
                and self.sweep.model_dump(include={"metric", "confirm_trials", *adaptive}),
            ]
        )


def check(config: ConfigLike, overrides: Overrides = ()) -> Checked:
    """Validate a run or every cell of a sweep. Raises `InputError` with the file, line and key."""
    tree = load_tree(config if isinstance(config, Mapping) else Path(config), overrides)
    checked = check_tree(tree)
    for warning in dict.fromkeys([*checked.warnings, *_unreached_changes(checked)]):
        log.warning("%s", warning)
    return checked


def check_tree(tree: Node, format: int = FORMAT, proposals: Sequence[Proposal] = ()) -> Checked:
    """`format` is that of the directory whose config it is."""
    if not has_sweep(tree):
        tree = with_data_files(tree, data_files([Experiment.of(tree)]))
        return Checked(tree, {"": prepare_training(Experiment.of(tree))})
    settings, cells = expand(tree, proposals)
    if (settled := with_data_files(tree, data_files(cell.experiment for cell in cells))) != tree:
        settings, cells = expand(tree := settled, proposals)
    checked, points = Checked(tree, {}, settings), set()
    directories: dict[str, str] = {}
    plans = [prepare_training(with_defaults_of_format(cell.experiment, format)) for cell in cells]
    _require_rankable(tree, settings.metric, plans)
    label = _path_labels(cells)
    for cell, plan in zip(cells, plans, strict=True):
        key = digest(plan.settings | {"name": None})
        checked.duplicates += key in directories
        directory = directories.setdefault(key, cell_directory(len(directories) + 1, cell.case))
        if cell.search:
            point = {name: cell.values[name] for name in cell.search.arm.ranges}
            checked.searched.setdefault(cell.search, []).append((point, directory))
        if (cell.case, key) not in points:
            points.add((cell.case, key))
            entry = CellEntry(cell.case, map_paths(cell.values, label), directory)
            checked.cells.append(entry)
            kept = 1 if plan.config.save_agents is None else plan.config.save_agents
            checked.plans.setdefault(
                directory, plan.changed(name=entry.label[:200], save_agents=kept)
            )
    episodes = checked.episodes + sum(trials * each for trials, each in checked.reruns)
    if episodes > MAX_ROWS:
        raise tree.value["sweep"].origin.error(
            f"sweep: makes {episodes:,} episodes in all, with its winners' reruns; "
            f"the limit is {MAX_ROWS:,}"
        )
    checked.warnings += [
        f"Case {case} changes the learner, so it does not inherit its {keys}."
        for case, keys in _dropped_by_cases(tree, cells)
    ]
    if repeats := checked.duplicates:
        checked.warnings.append(f"{repeats} cells repeat the settings of others; each is run once.")
    return checked


def _dropped_by_cases(tree: Node, cells: list[Cell]) -> Iterator[tuple[str, str]]:
    """The config's settings that a case's other learner takes too, but has at its defaults."""
    if not (given := tree.children.get("algorithm")):
        return
    for case, (cell, *_) in itertools.groupby(cells, attrgetter("case")):
        own, learner = cell.experiment.tree.value["algorithm"], cell.experiment.config.algorithm
        lost = (key for key in given.children if key not in own.children)
        if case and (keys := [key for key in lost if key in learner.fields_by_key()]):
            yield case, ", ".join(keys)


def _unreached_changes(checked: Checked) -> Iterator[str]:
    for config in (plan.config for plan in checked.plans.values()):
        most = config.steps or (config.episodes or 0) * (config.scenario.max_steps or 0)
        if (change := getattr(config.scenario, "change_step", None)) and change >= most:
            yield f"The maze changes after {change:,} steps, but the budget allows only {most:,}."


def _require_rankable(tree: Node, metric: str, plans: list[Plan]) -> None:
    if obstacle := obstacle_to_ranking(metric, [plan.settings for plan in plans]):
        origin = tree.value["sweep"].value["metric"].origin
        raise origin.error(f"sweep.metric: {metric} {obstacle}")


def _path_labels(cells: list[Cell]) -> Callable[[Path], str]:
    """Names that survive copying into the sweep's directory, with a digest where two are alike."""
    paths: set[Path] = set()
    map_paths([cell.values for cell in cells], paths.add)
    identities = {path: identity(path) for path in paths}
    uses = Counter(name for name, _ in set(identities.values()))
    labels = {p: name if uses[name] == 1 else f"{name}@{d}" for p, (name, d) in identities.items()}
    return labels.__getitem__
