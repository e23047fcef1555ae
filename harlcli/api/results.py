"""Runs and sweeps as objects for notebooks."""

from functools import cached_property
from os import PathLike
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from harlcli.analysis.metrics import summarise
from harlcli.analysis.ranking import RankedCell, best_of_each_task, rank
from harlcli.analysis.statistics import Estimate
from harlcli.errors import HarlError, InputError
from harlcli.store.discovery import open_directory, unpack
from harlcli.store.manifest import CONFIG
from harlcli.store.records import Records
from harlcli.store.run import RunDirectory
from harlcli.store.sweep import BEST, SweepDirectory
lazy from harlcli.runner.saved_agent import SavedAgent


class Run:
    """A run directory's results. Asking for them raises `HarlError` if trials are missing, unless
    it was loaded with `partial=True`, or if its files have changed since they were written."""

    def __init__(self, path: Path, partial: bool = False, just_written: bool = False) -> None:
        unpack(path)
        self.directory = RunDirectory(path)
        self.path, self.name, self.status = path, self.directory.name, self.directory.status
        self.config = self.directory.settings
        self._partial = partial
        self._trusted = just_written and len(self.directory.trials) > 0  # read before any edit

    def __repr__(self) -> str:
        return f"<Run {self.path} ({self.status})>"

    @property
    def trials(self) -> Records:
        """A record per trial, with the columns of `trials.csv`."""
        self._require_whole()
        self.verify()
        return self.directory.trials

    @cached_property
    def summary(self) -> dict[str, Estimate]:
        """Each metric's mean over trials, with its 95% interval. If no episode was judged,
        `success_rate` is unknown: NaN, with an `n` of 0."""
        return summarise(self.trials, self.directory.score)

    @cached_property
    def episodes(self) -> Records:
        """A record per episode, with the columns of `episodes.csv`."""
        self._require_whole()
        return self.directory.episodes()

    @cached_property
    def evaluations(self) -> Records:
        """A record per evaluation during training, with the columns of `evaluations.csv`."""
        self._require_whole()
        return self.directory.evaluations()

    def matrix(self, column: str = "steps") -> NDArray[np.float64]:
        """One column as trials × episodes. Under a budget of steps, NaN pads the shorter trials."""
        lengths = self.trials["episodes"]
        matrix = np.full((len(lengths), lengths.max()), np.nan)
        matrix[np.arange(lengths.max()) < lengths[:, None]] = self.episodes[column]
        return matrix

    def agent(self, trial: int = 1, advice: bool = True) -> SavedAgent:
        self.directory.verify_config()
        return SavedAgent(self.directory, trial, advice)

    def verify(self) -> None:
        """Raises `HarlError` unless `trials.csv` is what the episodes amount to."""
        if not self._trusted:
            self.directory.verify()
            self._trusted = True

    def _require_whole(self) -> None:
        if not self._partial and (shortfall := self.directory.shortfall):
            raise HarlError(f"{self.path}: {shortfall}. Resume it, or load it with partial=True")


class Sweep:
    def __init__(self, path: Path, cells: list[RankedCell] | None = None) -> None:
        self.directory = SweepDirectory(path)
        self.path, self.name, self.status = path, self.directory.name, self.directory.status
        self.cells = cells or rank(self.directory, verified=True)
        """From the best down."""

    def __repr__(self) -> str:
        return f"<Sweep {self.path} ({self.status}, {len(self.cells)} cells)>"

    @property
    def best_configs(self) -> dict[int, Path]:
        """By the number of each task that has a winner: the config of its best, on fresh seeds."""
        best = best_of_each_task(self.cells)
        return {
            cell.task: cell.rerun.path / CONFIG if len(best) > 1 else self.path / BEST
            for cell in best
            if cell.rerun
        }

    @property
    def best_config(self) -> Path:
        """`best.yaml`. A sweep over several tasks has no one best cell, so this raises."""
        if (tasks := len(best_of_each_task(self.cells))) > 1:
            choices = "".join(f"\n  {config}" for config in self.best_configs.values())
            raise InputError(
                f"{self.path}: covers {tasks} tasks; choose among `best_configs`:{choices}"
            )
        return self.path / BEST

    @property
    def winners(self) -> list[Run]:
        """Each case's best cell as rerun on fresh seeds, task by task, the best first."""
        return [Run(cell.rerun.path) for cell in self.cells if cell.wins and cell.rerun]


def load(directory: str | PathLike[str], *, partial: bool = False) -> Run | Sweep:
    """Open a run or a sweep."""
    path = Path(directory)
    return Sweep(path) if isinstance(open_directory(path), SweepDirectory) else Run(path, partial)
