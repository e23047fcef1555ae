"""Where a directory's files are: on disk, or for a part of a sweep also in memory or a pack."""

import errno
import io
import os
from collections import ChainMap
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO, cast

from harlcli.store.files import encoded, replacing

Files = Mapping[str, bytes]
"""Contents, by their paths within a directory."""


class Folder:
    def __init__(self, path: Path, held: Files | None = None) -> None:
        """With `held`, those are the files, and nothing need be at `path`."""
        self.path, self.syncs = path, True
        # A ChainMap writes only to its first map, so a pack is read no sooner than it must be.
        self.held = None if held is None else ChainMap({}, cast(dict[str, bytes], held))

    @property
    def home_of_inputs(self) -> Path:
        """A part that is not on disk has no copies of its own, and uses its owner's."""
        return self.path if self.held is None else self.path.parents[1]

    def has(self, name: str) -> bool:
        return (self.path / name).is_file() if self.held is None else name in self.held

    def open(self, name: str) -> BinaryIO:
        if self.held is None:
            return (self.path / name).open("rb")
        if name not in self.held:
            raise FileNotFoundError(errno.ENOENT, os.strerror(errno.ENOENT), self.path / name)
        return io.BytesIO(self.held[name])

    def read(self, name: str) -> bytes:
        with self.open(name) as file:
            return file.read()

    def write(self, name: str, content: bytes, append: bool = False) -> None:
        if self.held is None:
            with (self.path / name).open("ab" if append else "wb") as file:
                file.write(content)
        else:
            self.held[name] = self.held[name] + content if append else content

    @contextmanager
    def replacing(self, name: str) -> Iterator[BinaryIO]:
        if self.held is None:
            with replacing(self.path / name, self.syncs) as file:
                yield file
        else:
            yield (buffer := io.BytesIO())
            self.held[name] = buffer.getvalue()

    def replace(self, name: str, content: bytes | str) -> None:
        with self.replacing(name) as file:
            file.write(encoded(content))
