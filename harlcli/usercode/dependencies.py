"""The record of what users' code has imported and read.

A file is named `./path` from the working directory, `path` from the folder that a module is
imported from, or else by its absolute path. Other names are of packages and environment ids.
"""

import hashlib
import os
import sys
from collections import defaultdict
from collections.abc import Iterable, Mapping
from functools import lru_cache
from pathlib import Path, PurePosixPath

OUTPUT = "output"  # in place of the digest of a file that the code writes
CHANGED = "changed"  # in place of the digest of a file that was read with two contents


class Dependencies(dict[str, str]):
    """Digests by name."""

    def add(self, found: Mapping[str, str]) -> None:
        for name, digest in found.items():
            both = {self.get(name, digest), digest}
            self[name] = OUTPUT if OUTPUT in both else CHANGED if len(both) > 1 else digest

    def conflicts(self, found: Mapping[str, str]) -> list[str]:
        """The names for which `found` has seen other content."""
        joined = Dependencies(self)
        joined.add(found)
        return [name for name in found if joined[name] == CHANGED]

    def portable(self) -> dict[str, str]:
        """The inputs, under names that are the same on every machine."""
        digests = defaultdict(set)
        for name, digest in self.items():
            if digest != OUTPUT:
                digests[_portable(name)].add(digest)
        return {name: "+".join(sorted(digests[name])) for name in sorted(digests)}

    def outdated(self, fresh: Dependencies, roots: Iterable[Path]) -> list[str]:
        """The names whose content is no longer the same. `fresh` is what the code has just been
        seen to use; it may go on to use the rest, which are looked for on disk."""
        moved = {(_portable(name), digest) for name, digest in fresh.items()}
        folders = [*roots, *map(Path, sys.path)]
        return [
            name
            for name, digest in self.items()
            if OUTPUT not in (digest, fresh.get(name))
            and (_portable(name), digest) not in moved
            and (name in fresh or digest != _digest_on_disk(name, folders))
        ]


def file_name(path: str, roots: Iterable[Path]) -> str:
    """The name under which a file that was opened as `path` is recorded."""
    file = Path(os.path.normpath(path))
    if not file.is_absolute():
        return f"./{file.as_posix()}"
    within = (file.relative_to(root) for root in roots if file.is_relative_to(root))
    return next(within, file).as_posix()


def content_digest(content: bytes) -> str:
    return hashlib.sha256(content.replace(b"\r\n", b"\n")).hexdigest()[:12]


def file_digest(path: Path) -> str:
    status = path.stat()
    return _file_digest(path.absolute(), status.st_size, status.st_mtime_ns, status.st_ctime_ns)


@lru_cache(maxsize=4096)  # an environment may open a large file in every episode
def _file_digest(path: Path, *version: int) -> str:
    content = hashlib.sha256()
    with path.open("rb") as file:
        while block := file.read(2**24):
            content.update(block.replace(b"\r\n", b"\n"))
    return content.hexdigest()[:12]


def _portable(name: str) -> str:
    return PurePosixPath(name).name if Path(name).is_absolute() else name


def _digest_on_disk(name: str, folders: list[Path]) -> str | None:
    files = [Path(name)] if name.startswith("./") else [folder / name for folder in folders]
    return next((file_digest(file) for file in files if file.is_file()), None)
