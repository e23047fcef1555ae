"""A sweep's directory: a run per cell, a run per winner on fresh seeds, and the ranking."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple, Self

from harlcli.store.configs import verify_config
from harlcli.store.files import csv_text, slug, write_whole
from harlcli.store.folder import Folder
from harlcli.store.inputs import identified, write_config
from harlcli.store.manifest import (
    MANIFEST,
    damaged,
    new_manifest,
    now,
    read_manifest,
    write_manifest,
)
from harlcli.store.packs import Packs
from harlcli.store.run import RunDirectory

PARTS = CELLS, WINNERS, SOURCES = "cells", "winners", "sources"
RANKING, BEST = "sweep.csv", "best.yaml"
MOST_UNPACKED_CELLS = 1000


class CellEntry(NamedTuple):
    """A point of the sweep. Cases that reach the same settings share a directory."""

    case: str  # empty where the sweep has no cases
    values: dict[str, Any]  # by dotted key
    directory: str

    @property
    def label(self) -> str:
        values = (f"{key}={spelled(value)}" for key, value in self.values.items())
        return " ".join(filter(None, (self.case, *values)))


def spelled(value: Any) -> str:
    if isinstance(value, dict):
        parts = [f"{key}: {spelled(item)}" for key, item in value.items()]
        return spelled(value["name"]) if list(value) == ["name"] else f"{{{', '.join(parts)}}}"
    if isinstance(value, list):
        return f"[{', '.join(map(spelled, value))}]"
    return str(value).lower() if isinstance(value, bool | None) else str(value)


def cell_directory(number: int, case: str) -> str:
    return f"{number:04d}-{slug(case)}" if case else f"{number:04d}"


def source_path(owner: Path, digest: str) -> Path:
    """Where a run or a sweep trains the config that one of its heuristics has as `source`."""
    return owner / SOURCES / digest


class SweepDirectory:
    def __init__(self, path: Path) -> None:
        self.path = self.shown_path = path  # a report shows a relative one
        self.folder, self.packs = Folder(path), Packs(path)
        self.manifest = read_manifest(self.folder)
        self.name: str = self.manifest["name"]
        self.metric: str = self.manifest["metric"]
        try:
            self.cells = [CellEntry(**cell) for cell in self.manifest["cells"]]
        except TypeError:
            raise damaged(path, f"{MANIFEST} lists its cells wrongly") from None

    @classmethod
    def create(
        cls, path: Path, config: dict[str, Any], cells: list[CellEntry], **facts: Any
    ) -> Self:
        write_config(folder := Folder(path), config)
        listed = [cell._asdict() for cell in cells]
        facts["settings"] = identified(config)
        write_manifest(
            folder, new_manifest("sweep", config["name"], cells=listed, winners=[], **facts)
        )
        return cls(path)

    @property
    def status(self) -> str:
        return str(self.manifest["status"])

    @property
    def dropped(self) -> set[str]:
        """The directories of the cells that a race has stopped."""
        return set(self.manifest.get("dropped", ()))

    @property
    def packs_cells(self) -> bool:
        return len(self.cells) > MOST_UNPACKED_CELLS

    def cell_path(self, cell: CellEntry) -> Path:
        return self.path / CELLS / cell.directory

    def winner_path(self, cell: CellEntry) -> Path:
        return self.path / WINNERS / cell.directory

    def cell_run(self, cell: CellEntry) -> RunDirectory | None:
        """None if an unfinished sweep has not started it yet."""
        return self._run(self.cell_path(cell))

    def winner_run(self, cell: CellEntry) -> RunDirectory | None:
        """The cell's rerun on fresh seeds, if it won or is shared, and that has started."""
        shared = (directory for _, directory in self.manifest.get("shared", ()))
        is_rerun = cell.directory in self.manifest["winners"] or cell.directory in shared
        return self._run(self.winner_path(cell)) if is_rerun else None

    def cell_runs(self) -> list[RunDirectory]:
        """Those that have started."""
        return self._started(map(self.cell_path, self.cells))

    def winner_runs(self) -> list[RunDirectory]:
        """Those that have started: task by task, the best first."""
        return self._started(self.path / WINNERS / name for name in self.manifest["winners"])

    def _started(self, paths: Iterable[Path]) -> list[RunDirectory]:
        return [RunDirectory(each) for each in map(self.packs.folder, paths) if each.has(MANIFEST)]

    def verify_config(self) -> None:
        verify_config(self.folder, self.manifest)

    def _run(self, path: Path) -> RunDirectory | None:
        folder, finished = self.packs.folder(path), self.status in ("complete", "failed")
        return RunDirectory(folder) if finished or folder.has(MANIFEST) else None

    def update(self, **facts: Any) -> None:
        self.manifest |= facts
        write_manifest(self.folder, self.manifest)

    def interrupt(self) -> None:
        with suppress(OSError):
            self.update(status="interrupted")
            self.packs.seal()

    def close(
        self, ranking: Iterable[Sequence[object]], best: dict[str, Any] | None, failed: bool
    ) -> None:
        write_whole(self.path / RANKING, csv_text(ranking))
        if best:
            write_config(self.folder, best, BEST)
        self.update(status="failed" if failed else "complete", ended=now())
