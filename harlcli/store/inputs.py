"""Copies what a config refers to into its directory, so that the directory stands on its own."""

import contextlib
import hashlib
import json
import os
import shutil
from collections.abc import Callable
from pathlib import Path
from typing import Any

from harlcli.config import document
from harlcli.store.files import slug, write_whole
from harlcli.store.manifest import CONFIG, read_manifest

INPUTS = "inputs"


def map_paths(data: Any, change: Callable[[Path], Any]) -> Any:
    if isinstance(data, dict):
        return {key: map_paths(value, change) for key, value in data.items()}
    if isinstance(data, list | tuple):
        return [map_paths(item, change) for item in data]
    return change(data) if isinstance(data, Path) else data


def digest(data: Any) -> str:
    content = data if isinstance(data, bytes) else json.dumps(data, sort_keys=True).encode()
    return hashlib.sha256(content).hexdigest()[:12]


def identity(path: Path) -> tuple[str, str]:
    """The name and digest of a file or a run directory, which stay the same when it is copied."""
    if path.is_dir():
        manifest = read_manifest(path)
        return slug(manifest["name"]), digest([manifest.get("settings"), manifest["engine"]])
    return path.name, digest(path.read_bytes().replace(b"\r\n", b"\n"))


def identified(data: Any) -> Any:
    """Settings as JSON values, with each path replaced by `name@digest`."""
    return map_paths(data, lambda path: "@".join(identity(path)))


def write_config(directory: Path, data: dict[str, Any], name: str = CONFIG) -> None:
    def keep(path: Path) -> Path:
        kept = Path(INPUTS, *reversed(identity(path)))
        if not (directory / kept).exists():
            _copy(path, directory / kept)
        return kept

    write_whole(directory / name, document.dump(map_paths(data, keep)))


def _copy(source: Path, target: Path) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    if source.is_file():
        write_whole(target, source.read_bytes())
        return
    draft = target.with_name(f".{target.name}.tmp")
    shutil.rmtree(draft, ignore_errors=True)
    shutil.copytree(source, draft, copy_function=_share, ignore=shutil.ignore_patterns(".*"))
    draft.rename(target)


def _share(source: str, target: str) -> None:
    """Agents are large and never rewritten, so the cells of a sweep share them where they can."""
    if source.endswith(".npz"):
        with contextlib.suppress(OSError):
            os.link(source, target)
            return
    shutil.copyfile(source, target)
