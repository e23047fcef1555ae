"""Writing a run directory, such that it can be cut off at any moment and continued.

A trial counts as finished once its line is in `trials.csv`, which is written last. Whatever lies
beyond those lines in other files is dropped when the run is continued.
"""

import itertools
import shutil
import zipfile
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from harlcli.store.files import csv_text, replacing, write_whole
from harlcli.store.inputs import write_config
from harlcli.store.manifest import FORMAT, new_manifest, now, write_manifest
from harlcli.store.records import (
    DAMAGE,
    EPISODE_COLUMNS,
    EVALUATION_DTYPE,
    Arrays,
    FinishedTrial,
    Records,
    decode_arrays,
    encode_evaluations,
    encode_scores,
)
from harlcli.store.run import (
    AGENTS,
    CHECKPOINTS,
    EPISODES,
    EVALUATIONS,
    SUMMARY,
    TRIALS,
    RunDirectory,
    advice_columns,
    in_order,
    trial_dtype,
    trial_file,
)
from harlcli.store.scores import evaluation_columns, score_evaluations
from harlcli.store.verification import trials_checksum

MAX_FAILURE_MESSAGES = 20
COPY_BYTES = 2**22


class RunWriter:
    def __init__(self, path: Path, manifest: dict[str, Any], finished: set[int]) -> None:
        self.path, self.manifest = path, manifest
        self.finished_before = finished
        self.failures: Counter[str] = Counter()
        checkpoints = (path / CHECKPOINTS).glob("trial-*.npz")
        self.paused = {int(file.stem.removeprefix("trial-")) for file in checkpoints}

    @classmethod
    def create(cls, path: Path, config: dict[str, Any], **facts: Any) -> Self:
        (path / AGENTS).mkdir(parents=True, exist_ok=True)
        write_config(path, config)
        (path / EPISODES).write_bytes(_header((*EPISODE_COLUMNS, *facts["extra_columns"])))
        (path / TRIALS).write_bytes(_header(trial_dtype(facts).names))
        if evaluation_columns(facts["settings"]):
            (path / EVALUATIONS).write_bytes(_header(EVALUATION_DTYPE.names))
        manifest = new_manifest("run", config["name"], failures=[], **facts)
        write_manifest(path, manifest)
        return cls(path, manifest, set())

    @classmethod
    def reopen(cls, run: RunDirectory) -> Self:
        """Go back to the last trial of which everything reached the disk."""
        journal = run.journal()
        whole = np.array(
            [
                not run.keeps_agent(trial)
                or zipfile.is_zipfile(run.path / AGENTS / trial_file(trial))
                for trial in journal["trial"]
            ],
            bool,
        )
        for name, counts in _row_counts(journal).items():
            with (run.path / name).open("rb") as file:
                whole &= np.cumsum(counts) < sum(line.endswith(b"\n") for line in file)
        journal = journal[np.logical_and.accumulate(whole)]
        _write_journal(run.path, journal)
        for name, counts in _row_counts(journal).items():
            with (run.path / name).open("r+b") as file:
                file.truncate(sum(map(len, itertools.islice(file, 1 + int(counts.sum())))))
        manifest = run.manifest.copy()
        manifest.update(format=FORMAT, status="running", ended=None, failures=[])
        write_manifest(run.path, manifest)
        return cls(run.path, manifest, set(journal["trial"].tolist()))

    def append(self, trials: Sequence[FinishedTrial]) -> None:
        for trial in trials:
            if trial.agent:
                (self.path / AGENTS / trial_file(trial.scores.trial)).write_bytes(trial.agent)
        with (self.path / EPISODES).open("ab") as file:
            for trial in trials:
                if isinstance(trial.episodes, bytes):
                    file.write(trial.episodes)
                    continue
                with trial.episodes.open("rb") as lines:
                    shutil.copyfileobj(lines, file)
                trial.episodes.unlink()
        settings = self.manifest["settings"]
        rows: list[Sequence[float]] = [trial.scores for trial in trials]
        if evaluation_columns(settings):
            with (self.path / EVALUATIONS).open("ab") as file:
                file.writelines(encode_evaluations(t.scores.trial, t.evaluations) for t in trials)
            rows = [(*t.scores, *score_evaluations(t.evaluations, settings)) for t in trials]
        if columns := advice_columns(self.manifest):
            counts = (map(trial.advice_counts.__getitem__, columns) for trial in trials)
            rows = [(*row, *more) for row, more in zip(rows, counts, strict=True)]
        with (self.path / TRIALS).open("ab") as file:
            file.writelines(encode_scores(trial_dtype(self.manifest), rows))
        for number in self.paused.intersection(trial.scores.trial for trial in trials):
            self._checkpoint_file(number).unlink()
            self.paused.remove(number)

    def note(self, **facts: Any) -> None:
        self.manifest |= facts
        write_manifest(self.path, self.manifest)

    def fail(self, message: str, trials: int = 1) -> None:
        known = message in self.failures or len(self.failures) < MAX_FAILURE_MESSAGES
        self.failures[message if known else "other errors"] += trials

    def save_checkpoint(self, trial: int, checkpoint: bytes) -> None:
        (self.path / CHECKPOINTS).mkdir(exist_ok=True)
        write_whole(self._checkpoint_file(trial), checkpoint)
        self.paused.add(trial)

    def checkpoint(self, trial: int) -> Arrays | None:
        """Where a trial had got to. If that is damaged, the trial simply starts again."""
        if trial in self.paused:
            with suppress(*DAMAGE):
                return decode_arrays(self._checkpoint_file(trial).read_bytes())
        return None

    def spool_file(self, trial: int) -> Path:
        return self.path.joinpath(CHECKPOINTS, f"{trial}.log")

    def _checkpoint_file(self, trial: int) -> Path:
        return self.path / CHECKPOINTS / trial_file(trial)

    def interrupt(self) -> None:
        with suppress(OSError):  # a full disk is one of the causes
            write_manifest(self.path, self.manifest | {"status": "interrupted"})

    def close(self, summarise: "Summariser") -> None:
        journal = RunDirectory(self.path).journal()
        if (np.diff(journal["trial"]) < 0).any():
            journal = in_order(journal)
            # Windows cannot replace a file that is open elsewhere. Readers take any order.
            with suppress(PermissionError):
                for name, counts in _row_counts(journal).items():
                    _sort_rows(self.path / name, journal["trial"].copy(), counts)
                _write_journal(self.path, journal)
        rows = [
            ("metric", "mean", "ci_low", "ci_high", "n"),
            *summarise(journal, self.manifest["score"], self.failures.total()),
        ]
        write_whole(self.path / SUMMARY, csv_text(rows))
        shutil.rmtree(self.path / CHECKPOINTS, ignore_errors=True)
        failures = [
            {"message": message, "trials": count} for message, count in self.failures.items()
        ]
        status = "failed" if failures else "complete"
        self.note(
            status=status, ended=now(), failures=failures, trials_checksum=trials_checksum(journal)
        )


def lengthen(run: RunDirectory, config: dict[str, Any]) -> RunDirectory:
    """Make it an unfinished run of the same config with more trials."""
    write_config(run.path, config)
    settings = run.settings | {"trials": config["trials"]}
    write_manifest(run.path, run.manifest | {"settings": settings, "status": "interrupted"})
    return RunDirectory(run.path)


Summariser = Callable[[Records, str, int], Iterable[Sequence[object]]]
"""From the finished trials, the kind of score and the number that failed, to `summary.csv`."""


def _header(columns: Iterable[str] | None) -> bytes:
    return ",".join(columns or ()).encode() + b"\n"


def _write_journal(path: Path, journal: Records) -> None:
    with replacing(path / TRIALS) as file:
        file.write(_header(journal.dtype.names))
        file.writelines(encode_scores(journal.dtype, (row.item() for row in journal)))


def _row_counts(journal: Records) -> dict[str, NDArray[np.int64]]:
    """The files that hold a block of rows for each trial, and the lengths of those blocks."""
    columns = {EPISODES: "episodes", EVALUATIONS: "evaluations"}
    return {
        name: journal[column]
        for name, column in columns.items()
        if column in (journal.dtype.names or ())
    }


def _sort_rows(path: Path, numbers: NDArray[np.int64], counts: NDArray[np.int64]) -> None:
    """Put the trials' blocks of lines in order, holding one at a time."""
    starts, sizes = np.zeros((2, len(numbers)), np.int64)
    with replacing(path) as ordered, path.open("rb") as file:
        position = ordered.write(file.readline())
        for first in file:
            place = numbers.searchsorted(int(first.partition(b",")[0]))
            size = len(first) + sum(map(len, itertools.islice(file, counts[place] - 1)))
            starts[place], sizes[place] = position, size
            position += size
        for start, size in zip(starts, sizes, strict=True):
            file.seek(start)
            for left in range(size, 0, -COPY_BYTES):
                ordered.write(file.read(min(left, COPY_BYTES)))
