"""Reading a run directory."""

import io
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from harlcli.errors import InputError
from harlcli.store.configs import verify_config
from harlcli.store.folder import Folder
from harlcli.store.manifest import changed, damaged, read_manifest
from harlcli.store.records import (
    DAMAGE,
    EPISODE_COLUMNS,
    EPISODE_TYPES,
    EVALUATION_DTYPE,
    Records,
    decode_arrays,
    decode_rows,
)
from harlcli.store.scores import TRIAL_DTYPE, evaluation_columns
from harlcli.store.verification import (
    MismatchError,
    check_episodes,
    check_evaluations,
    trials_checksum,
)

EPISODES, EVALUATIONS = "episodes.csv", "evaluations.csv"
TRIALS, SUMMARY = "trials.csv", "summary.csv"
AGENTS, CHECKPOINTS = "agents", "checkpoints"
CHUNK_ROWS, ROW_CHARACTERS = 20_000, 32  # roughly


def trial_file(folder: str, trial: int) -> str:
    return f"{folder}/trial-{trial:04d}.npz"


def advice_columns(manifest: Mapping[str, Any]) -> list[str]:
    """The last of `trials.csv`, which count steps with advice. Format 1 has none."""
    return list(manifest.get("advice_columns", ()))


def trial_dtype(manifest: Mapping[str, Any]) -> np.dtype[Any]:
    """The columns of a run's `trials.csv`."""
    added = evaluation_columns(manifest["settings"])
    added += [(name, int) for name in advice_columns(manifest)]
    return np.dtype([*TRIAL_DTYPE.descr, *added]) if added else TRIAL_DTYPE


def in_order(rows: Records) -> Records:
    """By trial. The rows of one trial keep their order."""
    is_sorted = (np.diff(rows["trial"]) >= 0).all()
    return rows if is_sorted else rows[np.argsort(rows["trial"], kind="stable")]


class RunDirectory:
    """A run as it stood when this object first read each part. It need not be complete."""

    def __init__(self, place: Path | Folder, manifest: dict[str, Any] | None = None) -> None:
        self.folder = place if isinstance(place, Folder) else Folder(place)
        self.path = self.shown_path = path = self.folder.path  # a report shows a relative one
        self.manifest = manifest or read_manifest(self.folder)
        if self.manifest["kind"] != "run":
            raise InputError(f"{path}: is a sweep; give one of the runs in its winners/ or cells/")
        self.name: str = self.manifest["name"]
        self.status: str = self.manifest["status"]  # running, interrupted, failed or complete
        self.score: str = self.manifest["score"]  # steps (lower is better) or return
        self.settings: dict[str, Any] = self.manifest["settings"]
        """The resolved config, with each file or directory given as `name@digest`."""
        self.columns: tuple[str, ...] = (*EPISODE_COLUMNS, *self.manifest.get("extra_columns", ()))
        self._episode_dtype = np.dtype([(name, EPISODE_TYPES[name]) for name in self.columns])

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
        """A record per finished trial, in order. `verify` says whether to trust them."""
        trials = in_order(self.journal())
        numbers, planned = trials["trial"], self.settings["trials"]
        if (np.diff(numbers, prepend=0, append=planned + 1) <= 0).any():
            raise damaged(self.path, f"{TRIALS} has a repeated or unknown trial")
        if self.status == "complete":
            if len(trials) != planned:
                raise damaged(self.path, f"{TRIALS} has {len(trials)} of {planned} trials")
            if self.manifest.get("trials_checksum") not in (None, trials_checksum(trials)):
                raise changed(
                    self.path,
                    f"`diverged`, `optimum` or a count of advice in {TRIALS} has been edited",
                )
        return trials

    def journal(self) -> Records:
        """`trials.csv` in the order written, without a last line that a crash cut short."""
        dtype = trial_dtype(self.manifest)
        return np.concatenate([np.zeros(0, dtype), *self._read(TRIALS, dtype)])

    def episode_chunks(self) -> Iterator[Records]:
        """The finished trials' episodes, a piece at a time and not verified."""
        return self._committed(EPISODES, self._episode_dtype, "episodes")

    def episodes(self) -> Records:
        """Every finished trial's episodes, verified, by trial and episode."""
        rows = np.zeros(self.trials["episodes"].sum(), self._episode_dtype)

        def kept() -> Iterator[Records]:
            room = rows
            for chunk in self.episode_chunks():
                room[: len(chunk)], room = chunk[: len(room)], room[len(chunk) :]
                yield chunk

        self._check_episodes(kept())
        return in_order(rows)

    def evaluations(self) -> Records:
        """Every finished trial's evaluations during training, verified, by trial and episode."""
        rows = np.zeros(0, EVALUATION_DTYPE)
        if evaluation_columns(self.settings):
            chunks = self._committed(EVALUATIONS, EVALUATION_DTYPE, "evaluations")
            rows = in_order(np.concatenate([rows, *chunks]))
            with self._comparing(EVALUATIONS):
                check_evaluations(rows, self.trials, self.settings)
        return rows

    def verify(self) -> None:
        """Raises `UnreadableError` unless `trials.csv` is what the other files amount to."""
        self._check_episodes(self.episode_chunks())
        self.evaluations()

    def verify_config(self) -> None:
        """Raises `UnreadableError` if `config.yaml` or a file that it names has been edited."""
        verify_config(self.folder, self.manifest)

    def _check_episodes(self, chunks: Iterator[Records]) -> None:
        with self._comparing(EPISODES):
            check_episodes(chunks, self.trials, self.score, self.settings["scenario"]["max_steps"])

    @contextmanager
    def _comparing(self, name: str) -> Iterator[None]:
        try:
            yield
        except MismatchError as error:
            raise changed(
                self.path, f"the rows of {name} do not add up to {TRIALS}: {error}"
            ) from None

    @cached_property
    def agent_trials(self) -> list[int]:
        """The trials whose agents were saved."""
        return [trial for trial in self.trials["trial"].tolist() if self.keeps_agent(trial)]

    def keeps_agent(self, trial: int) -> bool:
        return bool(trial <= self.settings.get("save_agents", trial))

    def agent(self, trial: int) -> dict[str, NDArray[Any]]:
        """The arrays saved for one trial."""
        name = trial_file(AGENTS, trial)
        if not self.folder.has(name) and trial not in self.agent_trials:
            raise InputError(
                f"{self.path}: has no agent for trial {trial}; "
                f"it has {len(self.agent_trials)} agents"
            )
        try:
            return decode_arrays(self.folder.read(name))
        except DAMAGE as error:
            raise damaged(self.path, f"{name} cannot be read ({type(error).__name__})") from None

    def _committed(self, name: str, dtype: np.dtype[Any], count: str) -> Iterator[Records]:
        """Until a run is complete, a file may hold more rows than `trials.csv` counts."""
        rows = None if self.status == "complete" else int(self.trials[count].sum())
        return self._read(name, dtype, rows)

    def _read(self, name: str, dtype: np.dtype[Any], rows: int | None = None) -> Iterator[Records]:
        header = ",".join(dtype.names or ())
        try:
            with io.TextIOWrapper(self.folder.open(name), "utf-8-sig", "replace") as file:
                if file.readline().strip() != header:
                    raise damaged(self.path, f"{name} does not start with {header}")
                while rows != 0 and (lines := file.read(CHUNK_ROWS * ROW_CHARACTERS)):
                    lines += file.readline()
                    if self.status != "complete":
                        *whole, _ = lines.split("\n", -1 if rows is None else rows)
                        lines, rows = "\n".join(whole), rows and rows - len(whole)
                    if lines.strip():
                        yield decode_rows(lines, dtype)
        except OSError as error:
            raise damaged(self.path, f"{name}: {error.strerror}") from None
        except ValueError as error:
            raise damaged(self.path, f"{name}: {error}") from None
