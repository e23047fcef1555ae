"""Runs and sweeps as objects for notebooks."""

from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from harlcli.analysis.metrics import summarise
from harlcli.analysis.ranking import RankedCell, rank
from harlcli.analysis.statistics import Estimate
from harlcli.errors import HarlError
from harlcli.store.discovery import open_directory
from harlcli.store.run import Records, RunDirectory
from harlcli.store.sweep import BEST, SweepDirectory

if TYPE_CHECKING:
    from harlcli.runner.replay import Policy


class Run:
    """A run directory's results. Asking for them raises `HarlError` if trials are missing, unless
    it was loaded with `partial=True`."""

    def __init__(self, path: Path, partial: bool = False) -> None:
        self.directory = RunDirectory(path)
        self.path, self.name, self.status = path, self.directory.name, self.directory.status
        self.config = self.directory.settings
        self._partial = partial

    def __repr__(self) -> str:
        return f"<Run {self.path} ({self.status})>"

    @property
    def trials(self) -> Records:
        """A record per trial, with the columns of `trials.csv`."""
        if not self._partial and (shortfall := self.directory.shortfall):
            raise HarlError(f"{self.path}: {shortfall}. Resume it, or load it with partial=True")
        return self.directory.trials

    @cached_property
    def summary(self) -> dict[str, Estimate]:
        """Each metric's mean over trials, with its 95% interval."""
        return summarise(self.trials, self.directory.score)

    @cached_property
    def episodes(self) -> Records:
        """A record per episode, with the columns of `episodes.csv`."""
        return self.directory.episodes() if len(self.trials) else np.zeros(0)

    def matrix(self, column: str = "steps") -> NDArray[np.float64]:
        """One column as trials × episodes. Under a budget of steps, NaN pads the shorter trials."""
        lengths = self.trials["episodes"]
        matrix = np.full((len(lengths), lengths.max()), np.nan)
        matrix[np.arange(lengths.max()) < lengths[:, None]] = self.episodes[column]
        return matrix

    def agent(self, trial: int = 1, advice: bool = True) -> "Policy":
        from harlcli.runner.replay import Policy

        return Policy(self.directory, trial, advice)


class Sweep:
    def __init__(self, path: Path, cells: list[RankedCell] | None = None) -> None:
        self.directory = SweepDirectory(path)
        self.path, self.name, self.status = path, self.directory.name, self.directory.status
        self.cells = cells or rank(self.directory)
        """From the best down."""
        self.best_config = path / BEST

    def __repr__(self) -> str:
        return f"<Sweep {self.path} ({self.status}, {len(self.cells)} cells)>"

    @property
    def winners(self) -> list[Run]:
        """Each case's best cell as rerun on fresh seeds, the overall best first."""
        return [Run(cell.rerun.path) for cell in self.cells if cell.wins and cell.rerun]


def load(directory: str | PathLike[str], *, partial: bool = False) -> Run | Sweep:
    """Open a run or a sweep."""
    path = Path(directory)
    return Sweep(path) if isinstance(open_directory(path), SweepDirectory) else Run(path, partial)
