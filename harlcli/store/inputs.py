"""Copies what a config refers to into its directory, so that the directory stands on its own."""

import contextlib
import hashlib
import json
import os
import re
import shutil
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from harlcli.config import document
from harlcli.paths import INPUTS, KEPT_COPY, map_paths
from harlcli.store.files import replacing, slug, write_whole
from harlcli.store.folder import Folder
from harlcli.store.manifest import CONFIG, MANIFEST, damaged, read_manifest
from harlcli.usercode.dependencies import content_digest
from harlcli.usercode.neighbours import neighbours

ORIGIN = ".origin"  # beside the copy of a Python file: where the original is


def files_in(path: Path) -> Iterator[Path]:
    """A file itself, or those under a folder that are not hidden."""
    if not path.is_dir():
        yield path
        return
    for child in sorted(path.iterdir()):
        if not child.name.startswith(".") and (child.is_file() or child.is_dir()):
            yield from files_in(child)


def digest(data: Any) -> str:
    content = data if isinstance(data, bytes) else json.dumps(data, sort_keys=True).encode()
    return hashlib.sha256(content).hexdigest()[:12]


def identity(path: Path) -> tuple[str, str]:
    """The name and digest of a file, a folder or a run, which stay the same when it is copied."""
    if (path / MANIFEST).exists():
        manifest = read_manifest(Folder(path))
        return slug(manifest["name"]), digest([manifest.get("settings"), manifest["engine"]])
    if path.is_dir():
        files = {
            file.relative_to(path).as_posix(): (file.name, content_digest(file.read_bytes()))
            for file in files_in(path)
        }
        return path.name, digest(files)
    return path.name, content_digest(b"".join(map(Path.read_bytes, _with_neighbours(path))))


def _with_neighbours(file: Path) -> list[Path]:
    return [*neighbours(file).values(), file]


def identified(data: Any) -> Any:
    """Settings as JSON values, with each path replaced by `name@digest`."""
    return map_paths(data, lambda path: "@".join(identity(path)))


def origin(path: Path) -> Path:
    """Where a Python file was copied from, so that it still finds what lies beside it there."""
    note = path.with_name(ORIGIN)
    original = Path(os.fsdecode(note.read_bytes())) if note.is_file() else path
    return original if original.parent.is_dir() else path


def write_config(folder: Folder, data: dict[str, Any], name: str = CONFIG) -> None:
    directory = folder.home_of_inputs

    def keep(path: Path) -> Path:
        kept = Path(INPUTS, *reversed(identity(path)))
        if not (directory / kept).exists():
            _copy(path, directory / kept)
        return kept

    folder.replace(name, document.dump(map_paths(data, keep)))


def put_on_disk(folder: Folder) -> None:
    """Give a part that is in memory or a pack its own directory, with copies of its inputs.

    It is not synced, since its owner can always play it again.
    """
    if folder.held is None:
        return
    files, path = dict(folder.held), folder.path
    if any(".." in Path(name).parts or Path(name).anchor for name in files):
        raise damaged(path, "its pack names a file outside it")
    for parent in {(path / name).parent for name in files}:
        parent.mkdir(parents=True, exist_ok=True)
    for kept in {Path(INPUTS, copy[1]) for copy in re.finditer(KEPT_COPY, files[CONFIG].decode())}:
        if (original := folder.home_of_inputs / kept).is_dir():
            shutil.rmtree(path / kept, ignore_errors=True)
            shutil.copytree(original, path / kept, copy_function=_share)
    for name in files.keys() - {MANIFEST}:
        (path / name).write_bytes(files[name])
    with replacing(path / MANIFEST, sync=False) as file:  # last, as the sign that all are there
        file.write(files[MANIFEST])
    folder.held = None


def _copy(source: Path, target: Path) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    if source.is_file():
        if source.suffix == ".py":
            write_whole(target.with_name(ORIGIN), os.fsencode(origin(source)))
        # The file itself comes last, as the sign that all are there.
        for file in _with_neighbours(source):
            copy = target.parent / file.relative_to(source.parent)
            copy.parent.mkdir(parents=True, exist_ok=True)
            write_whole(copy, file.read_bytes())
        return
    draft = target.with_name(f".{target.name}.tmp")
    shutil.rmtree(draft, ignore_errors=True)
    shutil.copytree(source, draft, copy_function=_share, ignore=shutil.ignore_patterns(".*"))
    draft.rename(target)


def _share(source: str, target: str) -> None:
    """Agents are large and never rewritten, so the cells of a sweep share them where they can."""
    if source.endswith(".npz") and Path(source).parent.name == "agents":
        with contextlib.suppress(OSError):
            os.link(source, target)
            return
    shutil.copyfile(source, target)
