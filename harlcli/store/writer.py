"""Writing a run directory, such that it can be cut off at any moment and continued.

A trial counts as finished once its line is in `trials.csv`, which is written last. Whatever lies
beyond those lines in other files is dropped by `recovery`.
"""

import itertools
import math
import shutil
import time
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from harlcli.store.files import csv_text
from harlcli.store.folder import Folder
from harlcli.store.inputs import put_on_disk, write_config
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
HELD_SECONDS, HELD_BYTES = 2.0, 2**24


class RunWriter:
    """A folder in memory stays there only while little would be lost with it."""

    def __init__(self, folder: Folder, manifest: dict[str, Any], finished: set[int]) -> None:
        self.folder, self.manifest = folder, manifest
        self.path = folder.path.absolute()  # users' code may change a worker's directory
        self.finished_before = finished
        self.failures: Counter[str] = Counter()
        checkpoints = (self.path / CHECKPOINTS).glob("trial-*.npz") if folder.held is None else ()
        self.paused = {int(file.stem.removeprefix("trial-")) for file in checkpoints}
        self.opened_at = time.monotonic()
        self._make_room()
        self.note()

    def _make_room(self) -> None:
        if self.folder.held is None:
            (self.path / AGENTS).mkdir(exist_ok=True)

    @classmethod
    def create(cls, folder: Folder, config: dict[str, Any], **facts: Any) -> Self:
        write_config(folder, config)
        for name, header in headers(facts).items():
            folder.write(name, header)
        return cls(folder, new_manifest("run", config["name"], failures=[], **facts), set())

    @classmethod
    def reopen(cls, run: RunDirectory) -> Self:
        """Its files must end together, as `recovery` leaves them."""
        again = {"format": FORMAT, "status": "running", "ended": None, "failures": []}
        return cls(run.folder, run.manifest | again, set(run.journal()["trial"].tolist()))

    def append(self, trials: Sequence[FinishedTrial]) -> None:
        folder, settings = self.folder, self.manifest["settings"]
        if self._has_outgrown_memory(trials):
            self.put_on_disk()
        for trial in trials:
            if trial.agent:
                folder.write(trial_file(AGENTS, trial.scores.trial), trial.agent)
        for lines in _joined(trial.episodes for trial in trials):
            folder.write(EPISODES, lines, append=True)
        rows: list[Sequence[float]] = [trial.scores for trial in trials]
        if evaluation_columns(settings):
            encoded = (encode_evaluations(t.scores.trial, t.evaluations) for t in trials)
            folder.write(EVALUATIONS, b"".join(encoded), append=True)
            rows = [(*t.scores, *score_evaluations(t.evaluations, settings)) for t in trials]
        if columns := advice_columns(self.manifest):
            counts = (map(trial.advice_counts.__getitem__, columns) for trial in trials)
            rows = [(*row, *more) for row, more in zip(rows, counts, strict=True)]
        folder.write(TRIALS, b"".join(encode_scores(trial_dtype(self.manifest), rows)), append=True)
        for number in self.paused.intersection(trial.scores.trial for trial in trials):
            (self.path / trial_file(CHECKPOINTS, number)).unlink()
            self.paused.remove(number)

    def _has_outgrown_memory(self, trials: Sequence[FinishedTrial]) -> bool:
        if (held := self.folder.held) is None:
            return False
        parts = [*held.values(), *(part for t in trials for part in (t.episodes, t.agent) if part)]
        size = sum(len(part) if isinstance(part, bytes) else math.inf for part in parts)
        return size > HELD_BYTES or time.monotonic() - self.opened_at > HELD_SECONDS

    def put_on_disk(self) -> None:
        if self.folder.held is not None:
            if self.manifest["ended"] is None:
                write_manifest(self.folder, self.manifest)
            put_on_disk(self.folder)
            self._make_room()

    def note(self, **facts: Any) -> None:
        self.manifest |= facts
        if self.folder.held is None or self.manifest["ended"]:
            write_manifest(self.folder, self.manifest)

    def fail(self, message: str, trials: int = 1) -> None:
        known = message in self.failures or len(self.failures) < MAX_FAILURE_MESSAGES
        self.failures[message if known else "other errors"] += trials

    def save_checkpoint(self, trial: int, checkpoint: bytes) -> None:
        self.put_on_disk()
        (self.path / CHECKPOINTS).mkdir(exist_ok=True)
        self.folder.replace(trial_file(CHECKPOINTS, trial), checkpoint)
        self.paused.add(trial)

    def checkpoint(self, trial: int) -> Arrays | None:
        """Where a trial had got to. If that is damaged, the trial simply starts again."""
        if trial in self.paused:
            with suppress(*DAMAGE):
                return decode_arrays(self.folder.read(trial_file(CHECKPOINTS, trial)))
        return None

    def agent_file(self, trial: int) -> str | None:
        """As text, since making a `Path` for every trial takes a share of the quickest."""
        return f"{self.path}/{trial_file(AGENTS, trial)}" if self.folder.held is None else None

    def spool_file(self, trial: int) -> Path:
        return self.path.joinpath(CHECKPOINTS, f"{trial}.log")

    def interrupt(self) -> None:
        with suppress(OSError):  # a full disk is one of the causes
            self.note(status="interrupted")
            self.put_on_disk()

    def close(self, summarise: Summariser) -> None:
        journal = RunDirectory(self.folder, self.manifest).journal()
        if (np.diff(journal["trial"]) < 0).any():
            journal = in_order(journal)
            # Windows cannot replace a file that is open elsewhere. Readers take any order.
            with suppress(PermissionError):
                for name, counts in row_counts(journal).items():
                    _sort_rows(self.folder, name, journal["trial"].copy(), counts)
                write_journal(self.folder, self.manifest, journal)
        rows = [
            ("metric", "mean", "ci_low", "ci_high", "n"),
            *summarise(journal, self.manifest["score"], self.failures.total()),
        ]
        self.folder.replace(SUMMARY, csv_text(rows))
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
    run.folder.syncs = run.trials["seconds"].sum() > HELD_SECONDS
    write_config(run.folder, config)
    settings = run.settings | {"trials": config["trials"]}
    return RunDirectory(run.folder, run.manifest | {"settings": settings, "status": "interrupted"})


Summariser = Callable[[Records, str, int], Iterable[Sequence[object]]]
"""From the finished trials, the kind of score and the number that failed, to `summary.csv`."""


def headers(manifest: Mapping[str, Any]) -> dict[str, bytes]:
    """The first line of each file that grows with the trials."""
    columns = {
        EPISODES: (*EPISODE_COLUMNS, *manifest.get("extra_columns", ())),
        TRIALS: trial_dtype(manifest).names,
        EVALUATIONS: EVALUATION_DTYPE.names if evaluation_columns(manifest["settings"]) else None,
    }
    return {name: ",".join(names).encode() + b"\n" for name, names in columns.items() if names}


def _joined(episodes: Iterable[bytes | Path]) -> Iterator[bytes]:
    """Trials' lines, in as few pieces as fit in memory. A file of them is used up."""
    held = []
    for lines in episodes:
        if isinstance(lines, bytes):
            held.append(lines)
            continue
        yield b"".join(held)
        held.clear()
        with lines.open("rb") as file:
            yield from iter(partial(file.read, COPY_BYTES), b"")
        lines.unlink()
    yield b"".join(held)


def write_journal(folder: Folder, manifest: Mapping[str, Any], journal: Records) -> None:
    with folder.replacing(TRIALS) as file:
        file.write(headers(manifest)[TRIALS])
        file.writelines(encode_scores(journal.dtype, (row.item() for row in journal)))


def row_counts(journal: Records) -> dict[str, NDArray[np.int64]]:
    """The files that hold a block of rows for each trial, and the lengths of those blocks."""
    columns = {EPISODES: "episodes", EVALUATIONS: "evaluations"}
    return {
        name: journal[column]
        for name, column in columns.items()
        if column in (journal.dtype.names or ())
    }


def _sort_rows(
    folder: Folder, name: str, numbers: NDArray[np.int64], counts: NDArray[np.int64]
) -> None:
    """Put the trials' blocks of lines in order, holding one at a time."""
    starts, sizes = np.zeros((2, len(numbers)), np.int64)
    with folder.replacing(name) as ordered, folder.open(name) as file:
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
