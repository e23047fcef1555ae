"""Pools the runs of one experiment into a sample of distinct trials."""

import json
from collections.abc import Hashable, Iterable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple, Self

import numpy as np

from harlcli.analysis.labels import labels
from harlcli.analysis.metrics import per_trial, summarise
from harlcli.analysis.statistics import Estimate
from harlcli.store.manifest import IMPORTED, MANIFEST, damaged, results_version
from harlcli.store.records import Records
from harlcli.store.run import RunDirectory

INCIDENTAL = ("name", "seed", "trials", "save_agents")


class Part(NamedTuple):
    run: RunDirectory
    trials: Records  # those of the run's trials that no earlier part has


@dataclass
class Sample:
    """The trials of runs that differ only in their seeds, each counted once."""

    name: str
    parts: list[Part] = field(default_factory=list)
    label: str = ""  # tells it from the other samples of its task
    origin: str = ""  # for a sweep's winner, which cell it was
    apart: str = ""  # why it is not pooled with runs of the same settings

    @classmethod
    def of(cls, run: RunDirectory) -> Self:
        return cls(run.name, [Part(run, run.trials)], run.name)

    def add(self, run: RunDirectory) -> None:
        """Only before any result is read."""
        trials = run.trials
        for part in self.parts:
            if part.run.settings["seed"] == run.settings["seed"]:
                trials = trials[~np.isin(trials["trial"], part.trials["trial"])]
        self.parts.append(Part(run, trials))

    @property
    def runs(self) -> list[RunDirectory]:
        return [part.run for part in self.parts]

    @property
    def settings(self) -> dict[str, Any]:
        return self.parts[0].run.settings

    @property
    def score(self) -> str:
        return self.parts[0].run.score

    @property
    def is_imported(self) -> bool:
        return IMPORTED in self.settings

    @property
    def threshold(self) -> float | None:
        threshold: float | None = self.settings.get("evaluation", {}).get("threshold")
        return threshold

    @property
    def repeats(self) -> int:
        """How many trials were left out because they are the same as others."""
        return sum(len(part.run.trials) - len(part.trials) for part in self.parts)

    @cached_property
    def trials(self) -> Records:
        """In the columns that all its runs have; those of format 1 do not count advice."""
        columns = shared_columns(part.trials for part in self.parts)
        return np.concatenate([part.trials[columns] for part in self.parts])

    @cached_property
    def summary(self) -> dict[str, Estimate]:
        return summarise(self.trials, self.score)

    def by_trial(self, metric: str) -> dict[Hashable, float]:
        """A metric, under keys that are equal for trials that meet the same starts and mazes."""
        keys = [
            (
                run.settings.get(IMPORTED, run.settings["seed"]),
                run.settings["scenario"].get("seed", run.settings["seed"]),
                trial,
            )
            for run, trials in self.parts
            for trial in trials["trial"].tolist()
        ]
        return dict(zip(keys, per_trial(self.trials, metric, self.score).tolist(), strict=True))


def shared_columns(tables: Iterable[Records]) -> list[str]:
    first, *others = (table.dtype.names or () for table in tables)
    return [name for name in first if all(name in names for names in others)]


def verify(run: RunDirectory) -> None:
    """Raises `UnreadableError` unless the run's config, trials and episodes are all sound."""
    try:
        task_of(run.settings), method_of(run), budget_text(run.settings), run.shortfall
        int(run.settings["seed"]), int(run.settings["trials"])
    except (LookupError, TypeError, ValueError, AttributeError) as error:
        raise damaged(run.path, f"{MANIFEST} cannot be read ({error!r})") from None
    run.verify_config()
    run.verify()


def world_of(settings: dict[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in settings["scenario"].items() if key != "seed"}


def task_of(settings: dict[str, Any]) -> str:
    """Equal for runs whose scores can be compared: the same scenario and the same budget."""
    budget = settings.get("episodes"), settings.get("steps")
    return json.dumps([world_of(settings), *budget], sort_keys=True)


def budget_text(settings: dict[str, Any]) -> str:
    unit = "steps" if "steps" in settings else "episodes"
    return f"{settings[unit]:,} {unit}"


def task_titles(tasks: list[dict[str, Any]]) -> list[str]:
    """From the settings of a run of each task."""
    worlds = [world_of(settings) for settings in tasks]
    names = [
        f"{_scenario_name(world)}, {budget_text(settings)}"
        for world, settings in zip(worlds, tasks, strict=True)
    ]
    return labels(names, [{"scenario": world} for world in worlds])


def _scenario_name(world: dict[str, Any]) -> str:
    """Without an id's module or a file's digest."""
    name: str = (world.get("id") or "").rpartition(":")[2]
    return name or world.get("file", world["name"]).partition("@")[0]


def method_of(run: RunDirectory) -> dict[str, Any]:
    """Everything but the seed that decides how a trial goes: the settings, and the code."""
    method = {key: value for key, value in run.settings.items() if key not in INCIDENTAL}
    if run.settings["scenario"]["name"] == "gymnasium":
        method["gymnasium"] = run.manifest["versions"].get("gymnasium")
    return method | {"engine": results_version(run.manifest)}


def method_key(run: RunDirectory) -> str:
    return json.dumps(method_of(run), sort_keys=True)
