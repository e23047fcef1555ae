"""From what users give to plans that are known to work."""

import logging
from collections.abc import Mapping
from dataclasses import dataclass, field
from os import PathLike
from pathlib import Path
from typing import Any

from harlcli.config.document import Node
from harlcli.config.layering import Overrides, load_tree
from harlcli.config.schema import MAX_ROWS
from harlcli.config.schema import Sweep as SweepSettings
from harlcli.config.sweeps import expand, has_sweep
from harlcli.config.validation import Experiment
from harlcli.runner.plan import Plan, prepare
from harlcli.store.inputs import digest, map_paths
from harlcli.store.sweep import CellEntry, cell_directory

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
    def digest(self) -> str:
        return digest(
            [
                [plan.settings for plan in self.plans.values()],
                self.sweep and self.sweep.model_dump(include={"metric", "confirm_trials"}),
            ]
        )


def check(config: ConfigLike, overrides: Overrides = ()) -> Checked:
    """Validate a run or every cell of a sweep. Raises `InputError` with the file, line and key."""
    tree = load_tree(config if isinstance(config, Mapping) else Path(config), overrides)
    if not has_sweep(tree):
        return Checked(tree, {"": prepare(Experiment.of(tree))})
    settings, cells = expand(tree)
    checked, points = Checked(tree, {}, settings), set()
    directories: dict[str, str] = {}
    for cell in cells:
        plan = prepare(cell.experiment)
        key = digest(plan.settings | {"name": None})
        checked.duplicates += key in directories
        directory = directories.setdefault(key, cell_directory(len(directories) + 1, cell.case))
        if (cell.case, key) not in points:
            points.add((cell.case, key))
            entry = CellEntry(cell.case, map_paths(cell.values, lambda path: path.name), directory)
            checked.cells.append(entry)
            kept = 1 if plan.config.save_agents is None else plan.config.save_agents
            checked.plans.setdefault(
                directory, plan.changed(name=entry.label[:200], save_agents=kept)
            )
    if checked.episodes > MAX_ROWS:
        raise tree.value["sweep"].origin.error(
            f"sweep: makes {checked.episodes:,} episodes in all; the limit is {MAX_ROWS:,}"
        )
    if checked.duplicates:
        log.warning("%d cells repeat the settings of others; each is run once.", checked.duplicates)
    return checked
