"""The modules that a user's file imports from its own folder. They are kept with it."""

import sys
from collections.abc import Iterator
from contextlib import suppress
from importlib.util import resolve_name
from pathlib import Path

from harlcli.usercode.libraries import ALWAYS_LIBRARIES
from harlcli.usercode.sources import imported_names


def neighbours(file: Path) -> dict[str, Path]:
    """The file of each, by its module's name, with those that they import in turn."""
    found: dict[str, Path] = {}
    waiting = [(file, "")] if file.suffix == ".py" and file.is_file() else []
    for importer, package in waiting:
        for name in _needed(importer, package):
            place = file.parent.joinpath(*name.split("."))
            module = next(
                filter(Path.is_file, (place / "__init__.py", place.with_suffix(".py"))), None
            )
            if module and module != file and name not in found:
                found[name] = module
                waiting.append(
                    (module, name if module.parent == place else name.rpartition(".")[0])
                )
    return dict(sorted(found.items()))


def _needed(importer: Path, package: str) -> Iterator[str]:
    """Importing `a.b` also runs `a`."""
    for imported in imported_names(importer.read_bytes()):
        with suppress(ImportError):  # a relative import that leads nowhere
            parts = resolve_name(imported, package).split(".")
            if parts[0] not in ALWAYS_LIBRARIES | sys.stdlib_module_names:
                yield from (".".join(parts[:end]) for end in range(1, len(parts) + 1))
