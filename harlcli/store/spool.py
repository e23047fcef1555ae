"""A trial's episodes so far. Many go to a file, so that memory does not grow with them."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO

import numpy as np

from harlcli.errors import HarlError
from harlcli.store.records import Arrays, encode_episodes
from harlcli.store.scores import Log

CHUNK_ROWS = 2**15


class SpoolError(HarlError):
    """The disk has failed, which is no fault of the trial's."""


class EpisodeSpool:
    """Without a `file`, as on a cluster's worker, it holds them all."""

    def __init__(self, file: Path | None, columns: int) -> None:
        self.file, self.columns = file, columns
        self.written = self.held = 0  # rows
        self.logs: list[Log] = []

    @property
    def nbytes(self) -> int:
        """In memory."""
        return self._bytes(self.held)

    def append(self, log: Log) -> None:
        self.logs.append(log)
        self.held += len(log)
        if self.held > CHUNK_ROWS:
            self._flush()

    def chunks(self) -> Iterator[Log]:
        """All the rows, cut in the same places however they were appended."""
        if self.written:
            self._flush()
        held = self._joined()
        for first in range(0, self.written + self.held, CHUNK_ROWS):
            if self.file and self.written:
                size = min(CHUNK_ROWS, self.written - first) * self.columns
                numbers = np.fromfile(self.file, count=size, offset=self._bytes(first))
                yield numbers.reshape(-1, self.columns)
            else:
                yield held[first : first + CHUNK_ROWS]

    def encode(self, trial: int) -> bytes | Path:
        """The trial's lines of `episodes.csv`, or a file of them."""
        lines = (
            encode_episodes(trial, log, n * CHUNK_ROWS + 1) for n, log in enumerate(self.chunks())
        )
        if not (self.file and self.written):
            return b"".join(lines)
        with writing(encoded := self.file.with_suffix(".csv"), "wb") as file:
            file.writelines(lines)
        self.file.unlink()
        return encoded

    def snapshot(self) -> Arrays:
        return {"log.held": self._joined(), "log.written": np.array(self.written)}

    def restore(self, snapshot: Arrays) -> bool:
        """False if the file has lost rows since."""
        written = int(snapshot["log.written"])
        size = self.file.stat().st_size if self.file and self.file.exists() else 0
        if size < self._bytes(written):
            return False
        self.logs, self.written = [snapshot["log.held"]], written
        self.held = len(self.logs[0])
        return True

    def _joined(self) -> Log:
        if len(self.logs) != 1:
            self.logs = [np.concatenate([np.zeros((0, self.columns)), *self.logs])]
        return self.logs[0]

    def _flush(self) -> None:
        if self.file:
            with suppress(OSError):  # opening the file then says why
                self.file.parent.mkdir(parents=True, exist_ok=True)
            with writing(self.file, "ab") as file:
                file.truncate(self._bytes(self.written))  # of what came after the last checkpoint
                file.write(self._joined().data)
            self.written += self.held
            self.logs, self.held = [], 0

    def _bytes(self, rows: int) -> int:
        return rows * self.columns * np.dtype(float).itemsize


@contextmanager
def writing(path: Path | str, mode: str) -> Iterator[IO[bytes]]:
    """A worker's file."""
    try:
        with open(path, mode) as file:  # noqa: PTH123
            yield file
    except OSError as error:
        raise SpoolError(f"{path}: {error.strerror}") from error
