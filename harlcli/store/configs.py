"""Tells whether a directory's `config.yaml` and `inputs/` are still what made its results."""

import codecs
import json
import os
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from harlcli.config import document
from harlcli.errors import InputError
from harlcli.paths import INPUTS, KEPT_COPY
from harlcli.store.folder import Folder
from harlcli.store.inputs import digest, identity
from harlcli.store.manifest import CONFIG, changed, damaged

DEPENDENCIES = "dependencies"  # recorded with the settings, but no part of a config
IN_CONFIG = re.compile(rf"(?<!\S){KEPT_COPY}")


def verify_config(folder: Folder, manifest: Mapping[str, Any]) -> None:
    """Raises `UnreadableError` if they have changed. It runs none of the directory's code."""
    if "settings" not in manifest:  # a sweep of format 1
        return
    settings = {key: value for key, value in manifest["settings"].items() if key != DEPENDENCIES}
    directory = folder.path
    try:
        content = folder.read(CONFIG)
        # Writing YAML is several times as fast as parsing it, and settles the usual case.
        text = content.decode(errors="replace").replace("\r\n", "\n")
        copies = IN_CONFIG.findall(text)
        if _identified(text) != document.dump(settings):
            copies = _compare_settings(directory, content, _leaves(settings))
        for recorded, name in set(copies):
            _compare_input(folder.home_of_inputs, recorded, name)
    except OSError as error:
        name = Path(os.path.relpath(error.filename, directory)).as_posix()
        raise damaged(directory, f"{name}: {error.strerror}") from None


def _identified(text: str) -> str:
    """With the paths of kept copies as settings record them: `name@digest`."""
    return IN_CONFIG.sub(r"\2@\1", text)


def _compare_settings(directory: Path, content: bytes, recorded: dict[str, Any]) -> list[Any]:
    """Returns the digest and name of each kept copy that the config names."""
    try:
        found = _leaves(document.parse(content, document.Origin(CONFIG, directory, 1)).data())
    except InputError as error:
        raise changed(directory, str(error)) from None
    texts = {key: value for key, value in found.items() if isinstance(value, str)}
    found |= {key: _identified(text) for key, text in texts.items()}
    if keys := [key for key in recorded | found if not _same(recorded.get(key), found.get(key))]:
        raise changed(directory, f"{CONFIG} differs from what was run, in: {', '.join(keys[:8])}")
    return IN_CONFIG.findall("\n".join(texts.values()))


def _same(one: Any, other: Any) -> bool:
    """1.0 is the same as 1, and NaN as NaN."""
    return bool(one == other) or json.dumps(one) == json.dumps(other, default=str)


def _leaves(data: Any, key: str = "") -> dict[str, Any]:
    """By dotted key."""
    if not isinstance(data, dict | list | tuple):
        return {key.removeprefix("."): data}
    children = data.items() if isinstance(data, dict) else enumerate(data)
    return {k: v for name, child in children for k, v in _leaves(child, f"{key}.{name}").items()}


def _compare_input(directory: Path, recorded: str, name: str) -> None:
    path = directory / (kept := f"{INPUTS}/{recorded}/{name}")
    if identity(path)[1] != recorded and (path.is_dir() or recorded not in _resavings(path)):
        raise changed(directory, f"{kept} is not the file that was run")


def _resavings(file: Path) -> set[str]:
    """The digests that a file may have had before an editor saved it again."""
    body = b"\n".join(file.read_bytes().removeprefix(codecs.BOM_UTF8).splitlines()).rstrip(b"\n")
    return {
        digest(start + body + b"\n" * ends) for start in (b"", codecs.BOM_UTF8) for ends in range(3)
    }
