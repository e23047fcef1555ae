"""Reading a run directory."""

import itertools
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from harlcli.errors import InputError
from harlcli.store.manifest import damaged, read_manifest
from harlcli.store.records import (
    DAMAGE,
    EPISODE_COLUMNS,
    EPISODE_TYPES,
    TRIAL_DTYPE,
    TrialScores,
    decode_arrays,
)

EPISODES, TRIALS, SUMMARY = "episodes.csv", "trials.csv", "summary.csv"
AGENTS, CHECKPOINTS = "agents", "checkpoints"
CHUNK_ROWS = 100_000

Records = NDArray[Any]
"""A structured array, with a field per CSV column."""


def trial_file(trial: int) -> str:
    return f"trial-{trial:04d}.npz"


def in_order(trials: Records) -> Records:
    return trials[np.argsort(trials["trial"])]


class RunDirectory:
    """A run as it stood when this object first read each part. It need not be complete."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.manifest = read_manifest(path)
        if self.manifest["kind"] != "run":
            raise InputError(f"{path}: is a sweep; give one of the runs in its winners/ or cells/")
        self.name: str = self.manifest["name"]
        self.status: str = self.manifest["status"]  # running, interrupted, failed or complete
        self.score: str = self.manifest["score"]  # steps (lower is better) or return
        self.settings: dict[str, Any] = self.manifest["settings"]
        """The resolved config, with each file or directory given as `name@digest`."""
        self.columns: tuple[str, ...] = (*EPISODE_COLUMNS, *self.manifest.get("extra_columns", ()))

    @property
    def failed_trials(self) -> int:
        return sum(failure["trials"] for failure in self.manifest["failures"])

    @property
    def shortfall(self) -> str | None:
        """Why the run has fewer trials than it should, if it does."""
        if self.status == "complete":
            return None
        counts = f"{len(self.trials)} of {self.settings['trials']} trials finished"
        reasons = "; ".join(failure["message"] for failure in self.manifest["failures"][:3])
        if self.status == "failed":
            return f"{counts}, and {self.failed_trials} failed: {reasons}"
        return f"{counts}; it was interrupted or is still running"

    @cached_property
    def trials(self) -> Records:
        """A `TrialScores` record per finished trial, in order."""
        trials = in_order(self.journal())
        numbers, planned = trials["trial"], self.settings["trials"]
        if (np.diff(numbers, prepend=0, append=planned + 1) <= 0).any():
            raise damaged(self.path, f"{TRIALS} has a repeated or unknown trial")
        if self.status == "complete" and len(trials) != planned:
            raise damaged(self.path, f"{TRIALS} has {len(trials)} of {planned} trials")
        return trials

    def journal(self) -> Records:
        """`trials.csv` in the order written, without a last line that a crash cut short."""
        lines = self._lines(TRIALS, TrialScores._fields)
        whole = (line for line in lines if line.endswith("\n") or self.status == "complete")
        chunks = list(self._parse(TRIALS, whole, TRIAL_DTYPE))
        return np.concatenate(chunks) if chunks else np.zeros(0, TRIAL_DTYPE)

    def episode_chunks(self) -> Iterator[Records]:
        """The finished trials' episodes, a piece at a time. Raises, at the end, unless they are
        exactly what `trials.csv` accounts for."""
        trials, dtype = (
            self.trials,
            np.dtype([(name, EPISODE_TYPES[name]) for name in self.columns]),
        )
        lines = self._lines(EPISODES, self.columns)
        committed = None if self.status == "complete" else int(trials["episodes"].sum())
        checks = {
            "episodes": None,
            "steps": "steps",
            "total_return": "return",
            "successes": "success",
        }
        sums = {total: np.zeros(len(trials) + 1) for total in checks}
        for chunk in self._parse(EPISODES, itertools.islice(lines, committed), dtype):
            places = np.searchsorted(trials["trial"], chunk["trial"])
            for total, column in checks.items():
                sums[total] += np.bincount(
                    places, chunk[column] if column else None, len(trials) + 1
                )
            yield chunk
        for total, found in sums.items():
            tolerance = 1e-6 if total == "total_return" else 0
            if not np.allclose(found, np.append(trials[total], 0), rtol=tolerance, atol=tolerance):
                raise damaged(
                    self.path, f"the {total} in {EPISODES} do not add up to those in {TRIALS}"
                )

    def episodes(self) -> Records:
        """Every finished trial's episodes, by trial and episode."""
        dtype = [(name, EPISODE_TYPES[name]) for name in self.columns]
        rows, filled = np.zeros(self.trials["episodes"].sum(), dtype), 0
        for chunk in self.episode_chunks():
            rows[filled : filled + len(chunk)] = chunk[: max(len(rows) - filled, 0)]
            filled += len(chunk)
        in_order = (np.diff(rows["trial"]) >= 0).all() and (
            (np.diff(rows["episode"]) == 1) | (np.diff(rows["trial"]) > 0)
        ).all()
        return rows if in_order else rows[np.lexsort((rows["episode"], rows["trial"]))]

    @cached_property
    def agent_trials(self) -> list[int]:
        """The trials whose agents were saved."""
        return [trial for trial in self.trials["trial"].tolist() if self.keeps_agent(trial)]

    def keeps_agent(self, trial: int) -> bool:
        return bool(trial <= self.settings.get("save_agents", trial))

    def agent(self, trial: int) -> dict[str, NDArray[Any]]:
        """The arrays saved for one trial."""
        file = self.path / AGENTS / trial_file(trial)
        if not file.exists() and trial not in self.agent_trials:
            raise InputError(
                f"{self.path}: has no agent for trial {trial}; "
                f"it has {len(self.agent_trials)} agents"
            )
        try:
            return decode_arrays(file.read_bytes())
        except DAMAGE as error:
            raise damaged(
                self.path, f"{AGENTS}/{file.name} cannot be read ({type(error).__name__})"
            ) from None

    def _lines(self, name: str, columns: tuple[str, ...]) -> Iterator[str]:
        try:
            with (self.path / name).open(encoding="utf-8-sig", errors="replace") as file:
                if file.readline().strip() != ",".join(columns):
                    raise damaged(self.path, f"{name} does not start with {','.join(columns)}")
                yield from file
        except OSError as error:
            raise damaged(self.path, f"{name}: {error.strerror}") from None

    def _parse(self, name: str, lines: Iterator[str], dtype: np.dtype[Any]) -> Iterator[Records]:
        while chunk := list(itertools.islice(lines, CHUNK_ROWS)):
            try:
                yield np.loadtxt(chunk, dtype, delimiter=",", ndmin=1, comments=None)
            except ValueError as error:
                raise damaged(self.path, f"{name}: {str(error).partition(';')[0]}") from None
