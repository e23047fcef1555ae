"""The finished cells of a large sweep, many to a ZIP file, to spare the file system."""

import errno
import shutil
import time
import zipfile
from collections.abc import Iterator
from functools import cached_property, lru_cache
from pathlib import Path

from harlcli.paths import INPUTS
from harlcli.store.files import replacing
from harlcli.store.folder import Files, Folder
from harlcli.store.inputs import files_in
from harlcli.store.manifest import MANIFEST, damaged

PACKS = "packs"
LARGEST_CELL_BYTES = 2**24  # a larger one stays a directory
# Cells wait in memory for a pack, so these bound both the number of packs and what a crash loses.
FEWEST_CELLS, MOST_CELLS, WAITING_SECONDS, WAITING_BYTES = 10, 200, 2.0, 2**26
OPEN_PACKS = 32


class Packs:
    """A pack is never changed. Where two hold the same cell, as in a race, the later counts."""

    def __init__(self, sweep: Path) -> None:
        self.sweep = sweep
        self.open = lru_cache(OPEN_PACKS)(zipfile.ZipFile)
        self.waiting: dict[Path, Files] = {}
        self.waiting_bytes, self.sealed_at = 0, time.monotonic()

    def folder(self, path: Path) -> Folder:
        """A cell that has a directory is read from there."""
        is_packed = path in self._packed and not (path / MANIFEST).exists()
        return Folder(path, self._packed[path] if is_packed else None)

    def add(self, folder: Folder) -> None:
        if folder.held is not None:
            files = dict(folder.held)
        else:
            own = [f for f in files_in(folder.path) if not f.is_relative_to(folder.path / INPUTS)]
            if sum(file.stat().st_size for file in own) > LARGEST_CELL_BYTES:
                return
            files = {file.relative_to(folder.path).as_posix(): file.read_bytes() for file in own}
        self.waiting[folder.path] = files
        self.waiting_bytes += sum(map(len, files.values()))
        is_due = time.monotonic() - self.sealed_at > WAITING_SECONDS
        is_full = len(self.waiting) >= (FEWEST_CELLS if is_due else MOST_CELLS)
        if is_full or self.waiting_bytes > WAITING_BYTES:
            self.seal()

    def seal(self) -> None:
        """Write the waiting cells, and then remove the directories of those that had any."""
        if not self.waiting:
            return
        packed, latest = self._packed, self._packs()[-1:]
        pack = self.sweep / PACKS / f"{int(latest[0].stem) + 1 if latest else 1:06d}.zip"
        pack.parent.mkdir(exist_ok=True)
        members = {path: _Members(self, pack, path, [*own]) for path, own in self.waiting.items()}
        with replacing(pack) as file, zipfile.ZipFile(file, "w") as archive:
            for path, files in self.waiting.items():
                for name, content in files.items():
                    archive.writestr(zipfile.ZipInfo(members[path].prefix + name), content)
        packed |= members
        for path in filter(Path.exists, self.waiting):
            (path / MANIFEST).unlink(missing_ok=True)
            shutil.rmtree(path, ignore_errors=True)
        self.waiting, self.waiting_bytes, self.sealed_at = {}, 0, time.monotonic()

    def _packs(self) -> list[Path]:
        return sorted((self.sweep / PACKS).glob("[0-9]" * 6 + ".zip"))

    @cached_property
    def _packed(self) -> dict[Path, _Members]:
        packed = {}
        for pack in self._packs():
            cells: dict[tuple[str, ...], list[str]] = {}
            try:
                for member in self.open(pack).namelist():
                    parent, cell, name = member.split("/", 2)
                    cells.setdefault((parent, cell), []).append(name)
            except OSError, ValueError, zipfile.BadZipFile:
                raise damaged(self.sweep, f"{PACKS}/{pack.name} cannot be read") from None
            for parts, names in cells.items():
                path = self.sweep.joinpath(*parts)
                packed[path] = _Members(self, pack, path, names)
        return packed


class _Members(Files):
    """A cell's files, each read when it is asked for."""

    def __init__(self, packs: Packs, pack: Path, cell: Path, names: list[str]) -> None:
        self.open, self.pack, self.cell, self.names = packs.open, pack, cell, names
        self.prefix = f"{cell.parent.name}/{cell.name}/"

    def __getitem__(self, name: str) -> bytes:
        try:
            return self.open(self.pack).read(self.prefix + name)
        except zipfile.BadZipFile:
            cause = f"its copy in {PACKS}/{self.pack.name} is corrupt"
            raise OSError(errno.EIO, cause, self.cell / name) from None

    def __contains__(self, name: object) -> bool:
        return name in self.names

    def __iter__(self) -> Iterator[str]:
        return iter(self.names)

    def __len__(self) -> int:
        return len(self.names)
