"""`run.json`: what a directory holds, how far it has got, and what made it."""

import json
import os
import platform
import subprocess
from collections.abc import Mapping
from datetime import UTC, datetime
from functools import cache
from importlib import metadata
from pathlib import Path
from typing import Any

from harlcli import __version__
from harlcli.errors import InputError
from harlcli.store.folder import Folder

FORMAT = 2
# Raised whenever a resolved config would give other episodes. `tests/test_recorded.py` guards it.
RESULTS_VERSION = "1"
RELEASED_DIGESTS = {"e5676cd86d546372ac96": "1"}  # harl 0.1.0 recorded a digest of its source
MANIFEST = "run.json"
CONFIG = "config.yaml"
IMPORTED = "imported"  # among the settings of another tool's results: a digest of them
REQUIRED = {
    "run": {"settings": dict, "score": str, "failures": list},
    "sweep": {"cells": list, "winners": list, "metric": str, "digest": str},
}
COMMON = {"name": str, "status": str, "engine": str, "versions": dict}


class UnreadableError(InputError):
    """A directory that is damaged, changed, or newer than this version of harl."""


def damaged(directory: Path, why: str) -> UnreadableError:
    return UnreadableError(f"{directory}: is damaged: {why}")


def changed(directory: Path, how: str) -> UnreadableError:
    return UnreadableError(f"{directory}: is damaged, or has changed since it was written: {how}")


def read_manifest(folder: Folder) -> dict[str, Any]:
    directory = folder.path
    if not folder.has(MANIFEST):
        raise UnreadableError(f"{directory}: is not a run or a sweep: it has no {MANIFEST}")
    try:
        manifest: dict[str, Any] = json.loads(folder.read(MANIFEST))
        if manifest["format"] > FORMAT:
            raise UnreadableError(
                f"{directory}: has format {manifest['format']}, "
                f"and this harl reads up to {FORMAT}; upgrade harl"
            )
        for key, kind in (COMMON | REQUIRED[manifest["kind"]]).items():
            if not isinstance(manifest[key], kind):
                raise KeyError(key)
    except (OSError, ValueError, LookupError, TypeError) as error:
        raise damaged(directory, f"{MANIFEST} cannot be read ({error!r})") from None
    return manifest


def write_manifest(folder: Folder, manifest: dict[str, Any]) -> None:
    folder.replace(MANIFEST, json.dumps(manifest, indent=2) + "\n")


def new_manifest(kind: str, name: str, **facts: Any) -> dict[str, Any]:
    head: dict[str, Any] = {"format": FORMAT, "kind": kind, "name": name, "status": "running"}
    head |= {"started": now(), "ended": None, "engine": RESULTS_VERSION}
    return head | _provenance(Path.cwd()) | facts


def results_version(manifest: Mapping[str, Any]) -> str:
    """Equal for directories whose configs mean the same trials."""
    return str(RELEASED_DIGESTS.get(manifest["engine"], manifest["engine"]))


def now() -> str:
    return datetime.now(UTC).isoformat(timespec="seconds")


@cache
def _provenance(folder: Path) -> dict[str, Any]:
    versions = {name: metadata.version(name) for name in ("numba", "numpy", "gymnasium")}
    return {
        "versions": {"harl": __version__, "python": platform.python_version(), **versions},
        "git_commit": _git_commit(folder),
        "machine": {
            "system": platform.system(),
            "architecture": platform.machine(),
            "cores": os.cpu_count(),
        },
    }


def _git_commit(folder: Path) -> str | None:
    command = ["git", "describe", "--always", "--dirty", "--abbrev=40", "--exclude=*"]
    try:
        return (
            subprocess.run(
                command, cwd=folder, capture_output=True, text=True, timeout=5
            ).stdout.strip()
            or None
        )
    except OSError, subprocess.TimeoutExpired:
        return None
