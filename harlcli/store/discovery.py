"""Finding runs and sweeps on disk."""

from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path

from harlcli.errors import InputError
from harlcli.store.folder import Folder
from harlcli.store.inputs import put_on_disk
from harlcli.store.manifest import MANIFEST, UnreadableError, read_manifest
from harlcli.store.packs import Packs
from harlcli.store.run import EPISODES, RunDirectory
from harlcli.store.sweep import PARTS, RANKING, SweepDirectory


def open_directory(path: Path) -> RunDirectory | SweepDirectory:
    unpack(path)
    if not (path / MANIFEST).exists() and (inside := sorted(path.glob(f"*/{MANIFEST}"))):
        raise UnreadableError(f"{path}: is a folder of runs; give one, such as {inside[-1].parent}")
    is_sweep = read_manifest(Folder(path))["kind"] == "sweep"
    return SweepDirectory(path) if is_sweep else RunDirectory(path)


def unpack(*paths: Path) -> None:
    """Give each packed cell among them its directory."""
    packs_of = cache(Packs)
    for path in paths:
        if not (path / MANIFEST).exists() and (sweep := owner(path)) != path:
            try:
                put_on_disk(packs_of(sweep).folder(path.resolve()))
            except OSError as error:
                raise InputError(f"{path}: cannot be unpacked: {error.strerror}") from None


def owner(path: Path) -> Path:
    """The sweep or run that `path` is a part of; otherwise `path` itself."""
    parts = path.resolve().parent
    is_part = parts.name in PARTS and (parts.parent / MANIFEST).is_file()
    return parts.parent if is_part else path


def find(paths: Sequence[Path]) -> list[Path]:
    """Everything under `paths` that looks like a run or a sweep, once each, damaged ones included.

    It does not look inside them: cells and sources belong to their owners.
    """
    found: list[Path] = []
    visited: set[Path] = set()
    unpack(*paths)
    for path in paths:
        if not path.is_dir():
            raise InputError(
                f"{path}: {'is not a directory' if path.exists() else 'does not exist'}"
            )
        found += _search(path, visited)
    return found


def is_empty(folder: Path) -> bool:
    """Whether there is no run or sweep under it."""
    return not any(_search(folder, set()))


def _search(folder: Path, visited: set[Path]) -> Iterator[Path]:
    if folder.resolve() in visited:
        return
    visited.add(folder.resolve())
    if any((folder / name).is_file() for name in (MANIFEST, EPISODES, RANKING)):
        yield folder
        return
    for child in sorted(folder.iterdir()):
        if child.is_dir() and not child.name.startswith("."):
            yield from _search(child, visited)
