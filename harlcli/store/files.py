"""Creating, locking and writing directories so that a crash never leaves half a file."""

import csv
import io
import itertools
import math
import os
import re
import shlex
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO
lazy import fcntl

lazy import filelock

from harlcli.errors import InputError


def slug(name: str) -> str:
    """A name as one harmless path component."""
    encoding = sys.getfilesystemencoding()
    spellable = name.encode(encoding, "replace")[:80].decode(encoding, "ignore")
    return re.sub(r"[^\w.-]+", "_", spellable).strip("._-") or "run"


def new_directory(parent: Path, name: str) -> Path:
    """A directory that did not exist before, even if another process wants the same name."""
    stem = f"{slug(name)}-{time.strftime('%Y%m%d-%H%M%S')}"
    try:
        parent.mkdir(parents=True, exist_ok=True)
        for attempt in itertools.count(1):
            path = parent / (stem if attempt == 1 else f"{stem}-{attempt}")
            with suppress(FileExistsError):
                path.mkdir()
                break
    except OSError as error:
        raise InputError(f"{parent}: cannot make a run directory here: {error.strerror}") from None
    return path


@contextmanager
def replacing(path: Path, sync: bool = True) -> Iterator[BinaryIO]:
    """A file that takes the place of `path` once it is whole and, with `sync`, on the disk."""
    draft = path.with_name(f".{path.name}.tmp")
    try:
        with draft.open("wb") as file:
            yield file
            if sync:
                file.flush()
                os.fsync(file.fileno())
        draft.replace(path)
    except BaseException:
        draft.unlink(missing_ok=True)
        raise


def write_whole(path: Path, content: bytes | str) -> None:
    with replacing(path) as file:
        file.write(encoded(content))


def encoded(content: bytes | str) -> bytes:
    return content.encode(errors="backslashreplace") if isinstance(content, str) else content


@contextmanager
def locked(directory: Path) -> Iterator[None]:
    """Exclusive use of a directory. A real lock is released if the process dies."""
    is_native = _has_locks(directory)
    lock = (filelock.FileLock if is_native else filelock.SoftFileLock)(directory / ".lock")
    try:
        lock.acquire(blocking=False)
    except filelock.Timeout:
        cure = f"; if none is running on any machine, delete {lock.lock_file}" * (not is_native)
        raise InputError(f"{directory}: is in use by another harl process{cure}") from None
    try:
        yield
    finally:
        lock.release()


def _has_locks(directory: Path) -> bool:
    """NFS and Lustre may be mounted without them. The lock is then a file that exists or not."""
    if sys.platform == "win32":
        return True

    with tempfile.TemporaryFile(dir=directory) as probe:
        try:
            fcntl.flock(probe, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except OSError:
            return False
    return True


def quoted(path: Path) -> str:
    """For the user's shell."""
    return subprocess.list2cmdline([path]) if sys.platform == "win32" else shlex.quote(str(path))


def csv_text(rows: Iterable[Sequence[object]]) -> str:
    """CSV in which no text can be taken for a spreadsheet formula."""
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows([_inert(cell) for cell in row] for row in rows)
    return text.getvalue()


def _inert(cell: object) -> object:
    if isinstance(cell, float) and math.isnan(cell):
        return ""
    return f"'{cell}" if isinstance(cell, str) and cell.startswith(tuple("=+-@\t\r")) else cell
