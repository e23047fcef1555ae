"""Takes a directory back to the last trials of which everything reached the disk.

Syncing every agent and cell would take longer than most take to train. So only what cannot be made
again is synced, and what a power cut has left missing, short or zeroed is played again.
"""

import itertools
import shutil
import zipfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from harlcli.store.folder import Folder
from harlcli.store.manifest import CONFIG, IMPORTED, MANIFEST, UnreadableError, write_manifest
from harlcli.store.records import DAMAGE, Records
from harlcli.store.run import AGENTS, SUMMARY, TRIALS, RunDirectory, trial_file
from harlcli.store.sweep import PARTS, WINNERS, SweepDirectory
from harlcli.store.writer import COPY_BYTES, headers, row_counts, write_journal


def is_whole(owner: RunDirectory | SweepDirectory) -> bool:
    """Whether it is marked complete, and has lost nothing since."""
    if owner.status != "complete" or not all(map(_has_all, _runs(owner))):
        return False
    if isinstance(owner, RunDirectory):
        return True
    winners = (owner.path / WINNERS / name for name in owner.manifest["winners"])
    parts = (*map(owner.cell_path, owner.cells), *winners)
    return all(owner.packs.folder(path).has(MANIFEST) for path in parts)


def recover(owner: RunDirectory | SweepDirectory) -> None:
    for path in _runs(owner):
        if path != owner.path and _is_lost(path):
            shutil.rmtree(path)
        elif not _has_all(path):
            _cut(RunDirectory(path))


def _runs(owner: RunDirectory | SweepDirectory) -> Iterator[Path]:
    """Those that have directories. Packs are synced."""
    if isinstance(owner, RunDirectory):
        yield owner.path
    for kind in PARTS:
        yield from (file.parent for file in sorted(owner.path.glob(f"{kind}/*/{MANIFEST}")))


def _is_lost(path: Path) -> bool:
    return not (_is_written(path / MANIFEST) and _is_written(path / CONFIG))


def _is_written(file: Path) -> bool:
    """For a small file, which reaches the disk all at once or not at all."""
    content = file.read_bytes() if file.exists() else b""
    return bool(content) and b"\0" not in content


def _has_all(path: Path) -> bool:
    """Also true of a complete run that has been edited, or that harl cannot play again."""
    if _is_lost(path):
        return False
    try:
        if (run := RunDirectory(path)).status != "complete":
            return False
        if IMPORTED in run.settings:
            return True
        try:
            run.verify()
        except UnreadableError:
            return len(_whole_trials(run)) >= int(run.settings["trials"])
    except UnreadableError:
        return True
    return all(_has_agents(run, run.trials)) and _is_written(path / SUMMARY)


def _has_agents(run: RunDirectory, trials: Records) -> NDArray[np.bool_]:
    if run.status == "complete" and not (run.path / AGENTS).exists():  # deleted, to save space
        return np.ones(len(trials), bool)
    numbers = trials["trial"].tolist()
    return np.array([not run.keeps_agent(n) or _is_sound(run, n) for n in numbers], bool)


def _whole_trials(run: RunDirectory) -> Records:
    lines = b"".join(_whole_lines(run.path / TRIALS))
    folder = Folder(run.path, {TRIALS: lines or headers(run.manifest)[TRIALS]})
    journal = RunDirectory(folder, run.manifest).journal()
    whole = _has_agents(run, journal)
    for name, counts in row_counts(journal).items():
        found = sum(block.count(b"\n") for block in _whole_lines(run.path / name))
        whole &= np.cumsum(counts) < found
    return journal[np.logical_and.accumulate(whole)]


def _cut(run: RunDirectory) -> None:
    journal = _whole_trials(run)
    write_manifest(run.folder, run.manifest | {"status": "interrupted"})
    write_journal(run.folder, run.manifest, journal)
    for name, counts in row_counts(journal).items():
        if not len(journal):
            run.folder.write(name, headers(run.manifest)[name])
        with (run.path / name).open("r+b") as file:
            file.truncate(sum(map(len, itertools.islice(file, 1 + int(counts.sum())))))


def _whole_lines(path: Path) -> Iterator[bytes]:
    """In blocks, up to the first line that is cut short or zeroed."""
    if not path.exists():
        return
    with path.open("rb") as file:
        while block := file.read(COPY_BYTES) + file.readline():
            written, zero, _ = block.partition(b"\0")
            yield written[: written.rfind(b"\n") + 1]
            if zero:
                return


def _is_sound(run: RunDirectory, trial: int) -> bool:
    try:
        with zipfile.ZipFile(run.path / trial_file(AGENTS, trial)) as archive:
            return archive.testzip() is None
    except DAMAGE:
        return False
