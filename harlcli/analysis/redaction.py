"""Takes secrets and absolute paths out of what a report is made from, since reports are shared."""

import os
import re
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any
from urllib.parse import quote, unquote

from harlcli.analysis.labels import unused
from harlcli.analysis.ranking import RankedCell
from harlcli.analysis.secrets import names_secret, secrets_in
from harlcli.paths import DIGEST, INPUTS
from harlcli.store.run import RunDirectory
from harlcli.store.sweep import SweepDirectory

FREE_FORM = {"kwargs", "params", "reset_options", "wrappers"}  # where users choose the keys
NAME = re.compile(r"[\w.-]+")
MASK = re.compile(r"\*\*\*\d+$")
SHORTEST_UNMISTAKABLE = 6  # a shorter secret is masked in text only as a whole word
_FOLDER = r"""[^\s/\\'":,;<>|]+(?: [^\s/\\'":,;<>|]+){0,3}[/\\]+"""
# The folders of an absolute path, on any system. A run may have been made on another machine.
ABSOLUTE = re.compile(rf"(?:file://|(?<![\w.~/\\<)\]…]))(?:/|[A-Za-z]:[/\\]+|\\\\+)(?:{_FOLDER})+")
IN_A_RUN = re.compile(rf"(?<=[/\\]){INPUTS}[/\\]+{DIGEST}[/\\].*")


class Redactor:
    """Secrets become `***1`, `***2` and so on, so that settings that differ still differ."""

    def __init__(self, paths: Sequence[Path]) -> None:
        self._cwd = Path.cwd()
        self._outside = [
            path.parent for path in paths if path.is_absolute() and not self._is_here(path)
        ]
        self._masks: dict[str, str] = {}
        self._values: dict[str, str] = {}
        self._taken: set[str] = set()

    def path(self, path: Path) -> Path:
        """From the working directory if it is there, or else from where the paths given are."""
        if path.is_absolute():
            alike = [folder for folder in self._outside if folder.anchor == path.anchor]
            path = path.relative_to(self._cwd if self._is_here(path) else os.path.commonpath(alike))
        return Path(self._masked(str(path)))

    def text(self, text: str) -> str:
        """For messages and names. It masks the secrets of every setting seen so far, too."""
        return ABSOLUTE.sub(self._folders, self._masked(text))

    def settings(self, data: dict[str, Any]) -> Any:
        _map_free_form(data, self._learn)  # first, since one setting may quote another's secret
        return _map_free_form(data, self._value)

    def directory(self, directory: RunDirectory | SweepDirectory) -> None:
        """Changes the object, not its files. Call it once, after verifying."""
        manifest = directory.manifest
        if isinstance(directory, RunDirectory):
            directory.settings = manifest["settings"] = self.settings(directory.settings)
            directory.settings["name"] = self.text(directory.settings["name"])
            for failure in manifest["failures"]:
                failure["message"] = self.text(failure["message"])
        directory.name = self.text(directory.name)
        directory.shown_path = self.path(directory.path)

    def sweep(self, sweep: SweepDirectory, cells: list[RankedCell]) -> None:
        """Likewise, with its cells, and those of their runs that a report quotes."""
        for cell in cells:
            cell.entry = cell.entry._replace(values=self.settings(cell.entry.values))
        for cell in cells:
            for run in filter(
                None, (cell.run, cell.rerun) if cell.wins or cell.is_shared or cell.problem else ()
            ):
                run.name = run.settings["name"] = cell.entry.label  # it spells out the values
                self.directory(run)
            cell.problem = self.text(cell.problem.removeprefix(f"{sweep.path}{os.sep}"))
        self.directory(sweep)

    def _is_here(self, path: Path) -> bool:
        return path.is_relative_to(self._cwd) and self._cwd != self._cwd.parent

    def _learn(self, value: Any, is_secret: bool = False) -> None:
        for secret in [str(value)] if is_secret else secrets_in(str(value)):
            if not MASK.match(secret):
                self._masks.setdefault(secret, f"***{len(self._masks) + 1}")

    def _value(self, value: Any, is_secret: bool) -> Any:
        if is_secret or not isinstance(value, str):
            return self._masks.get(str(value), value) if is_secret else value
        if value not in self._values:
            self._values[value] = unused(self.text(value), self._taken, " #")
        return self._values[value]

    def _masked(self, text: str) -> str:
        self._learn(text)
        spellings = {
            spelling: mask
            for secret, mask in self._masks.items()
            for spelling in (secret, repr(secret)[1:-1], quote(secret, safe=""), unquote(secret))
            if spelling in text
        }
        patterns = [
            re.escape(spelling)
            if len(spelling) >= SHORTEST_UNMISTAKABLE
            else rf"(?<![\w.-]){re.escape(spelling)}(?![\w-]|\.\w)"
            for spelling in sorted(spellings, key=len, reverse=True)
        ]
        if not patterns:
            return text
        return re.sub("|".join(patterns), lambda match: spellings[match[0]], text)

    def _folders(self, match: re.Match[str]) -> str:
        if kept := IN_A_RUN.search(match[0]):
            return kept[0]
        folder = Path(match[0])
        if self._is_here(folder):
            return "".join(f"{part}/" for part in folder.relative_to(self._cwd).parts)
        return "…/"


def _map_free_form(
    data: Any, change: Callable[[Any, bool], Any], names: tuple[str, ...] = ()
) -> Any:
    """Changes each value under keys of users' own, and tells `change` whether it is a secret."""
    if isinstance(data, dict):
        return {
            key: _map_free_form(value, change, (*names, *key.split(".")))
            for key, value in data.items()
        }
    if isinstance(data, list):
        # In a pair or a command line, an item is named by the one before it.
        return [
            _map_free_form(item, change, (*names, str(before)) if _is_name(before, data) else names)
            for before, item in zip([None, *data], data, strict=False)
        ]
    if FREE_FORM.isdisjoint(names) or data in (None, "") or isinstance(data, bool):
        return data
    return change(data, any(names_secret(name, data) for name in names))


def _is_name(item: Any, items: list[Any]) -> bool:
    return (
        isinstance(item, str) and bool(NAME.fullmatch(item)) and (len(items) == 2 or item[0] == "-")
    )
