"""Reads other tools' logs of episodes: Stable-Baselines3's monitor files, and plain CSV."""

import itertools
import json
import re
from collections.abc import Iterable, Iterator, Mapping
from operator import attrgetter
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from harlcli.config.document import read_limited
from harlcli.errors import InputError
from harlcli.settings import canonical, suggest
from harlcli.sheets import Sheet
from harlcli.store.scores import RETURN, SECONDS, STEPS, SUCCESS, Log

MAX_FILE_BYTES = 2**27
MONITOR = "monitor.csv"
_OF_EPISODE = r"(ep(isode|isodic)?_?)?"
NAMES = {  # each from the likeliest
    "return": (rf"{_OF_EPISODE}(returns?|r)", rf"{_OF_EPISODE}(total_?)?(rewards?|rew)", "score"),
    "steps": (rf"{_OF_EPISODE}(lengths?|len|l)", rf"{_OF_EPISODE}(n_|num_)?steps"),
    "total_steps": (r"(total|global|env|cumulative)_?(time)?steps?|(num_)?timesteps?|step",),
    "trial": ("trial|seed|run|run_id|rep|repetition",),
    "episode": ("episodes?|ep|episode_(number|num|id|index)",),
    "success": ("success|is_success",),
}
APART = "several trials need a column that tells them apart (--column trial=NAME)"
SERIES = re.compile("algo(rithm)?|method|agent|env(ironment)?(_id)?|task")


class ForeignTrial(NamedTuple):
    origin: str  # for messages
    log: Log  # with 0 steps where those are not known, and NaN for any other unknown
    env_id: str | None = None
    environments: int = 1  # that it stepped at once


def read_trials(
    paths: Iterable[Path], columns: Mapping[str, str], max_steps: int
) -> Iterator[ForeignTrial]:
    """Each file holds one trial, or a column tells several apart. But as in Stable-Baselines3, a
    folder's monitor files are one run's environments."""
    for role in columns.keys() - NAMES.keys():
        raise InputError(f"column {role!r}: is not known; {suggest(role, NAMES)}")
    seen: set[Path] = set()
    for path in paths:
        if not (files := sorted(path.rglob("*.csv")) if path.is_dir() else [path]):
            raise InputError(f"{path}: has no .csv files")
        monitors = [file for file in files if path.is_dir() and file.name.endswith(MONITOR)]
        files = [file for file in monitors or files if file.resolve() not in seen]
        seen |= {file.resolve() for file in files}
        for _, group in itertools.groupby(files, attrgetter("parent") if monitors else None):
            yield from _read(list(group), columns, max_steps)


def _read(files: list[Path], columns: Mapping[str, str], max_steps: int) -> Iterator[ForeignTrial]:
    logs = [_File(file, columns) for file in files]
    if len(logs) == 1 and not logs[0].header:
        yield from logs[0].trials(max_steps)
        return
    origin = str(files[0] if len(files) == 1 else files[0].parent)
    starts = [float(log.header.get("t_start", 0)) for log in logs]
    ends = [start + log.column("t", ("t",)) for start, log in zip(starts, logs, strict=True)]
    if max(starts) > min(times.max() for times in ends):
        raise InputError(
            f"{origin}: its monitor files were not written at the same time, so they are not one "
            "run's environments; give the files themselves, to make each a trial"
        )
    order = np.concatenate(ends).argsort(kind="stable")
    log = np.concatenate([each.log() for each in logs])[order]
    log[:, SECONDS] = np.diff(np.concatenate(ends)[order], prepend=min(starts)).round(6)
    yield ForeignTrial(origin, log, logs[0].header.get("env_id"), len(logs))


class _File:
    def __init__(self, path: Path, columns: Mapping[str, str]) -> None:
        if not path.is_file():
            raise InputError(f"{path}: does not exist")
        content = read_limited(path, MAX_FILE_BYTES)
        self.path, self.chosen = path, columns
        self.sheet = Sheet(path, content, "episodes", re.compile("|".join(NAMES["return"])))
        self.names = [canonical(re.split("[/]", name)[-1]) for name in self.sheet.names]
        start = re.match(rb"(?:\xef\xbb\xbf)?#(\{.*\})", content)
        try:
            self.header: dict[str, Any] = json.loads(start[1]) if start else {}
        except ValueError:
            self.header = {}

    def places(self, role: str, patterns: tuple[str, ...] = ()) -> list[int]:
        """The columns that may have this role."""
        names, known = self.sheet.names, ", ".join(self.sheet.names[:20])
        if role in self.chosen:
            if self.chosen[role] not in names:
                raise InputError(f"{self.path}: has no column {self.chosen[role]!r}, but {known}")
            return [names.index(self.chosen[role])]
        free = [place for place, name in enumerate(names) if name not in self.chosen.values()]
        matches = (
            [place for place in free if re.fullmatch(pattern, self.names[place])]
            for pattern in patterns or NAMES[role]
        )
        places = next(filter(None, matches), [])
        if len(places) > 1 and role != "trial":
            raise InputError(f"{self.path}: of {known}, choose with --column {role}=NAME")
        if not places and role == "t":
            raise InputError(f"{self.path}: starts as a monitor file does, but has no column `t`")
        if not places and role == "return":
            raise InputError(
                f"{self.path}: its first row must be a header, and names {known}; "
                f"if one of those is the {role}, say so with --column {role}=NAME"
            )
        return places

    def column(self, role: str, patterns: tuple[str, ...] = ()) -> NDArray[np.float64]:
        """NaN throughout, if there is none."""
        if not (places := self.places(role, patterns)):
            return np.full(len(self.sheet.lines), np.nan)
        numbers = self.sheet.numbers(place := places[0])
        is_sound = np.isfinite(numbers[:, 0]) & (numbers.shape[1] == 1)
        if role == "success":
            is_sound = np.isin(numbers[:, 0], (0, 1)) | np.isnan(numbers[:, 0])
        elif role not in ("return", "t"):
            is_sound &= (numbers[:, 0] % 1 == 0) & (numbers[:, 0] >= 0)
        for row in np.flatnonzero(~is_sound)[:1]:
            raise InputError(
                f"{self.path}:{self.sheet.lines[row]}: column {self.sheet.names[place]!r}: "
                f"{self.sheet.columns[place][row][:40]!r} cannot be an episode's {role}"
            )
        return numbers[:, 0]

    def log(self) -> Log:
        log = np.full((len(self.sheet.lines), SECONDS + 1), np.nan)
        log[:, STEPS], log[:, RETURN] = self.column("steps"), self.column("return")
        log[:, SUCCESS] = self.column("success")
        return log

    def trials(self, max_steps: int) -> Iterator[ForeignTrial]:
        for place, name in enumerate(self.names):
            if SERIES.fullmatch(name) and len(set(self.sheet.columns[place])) > 1:
                raise InputError(
                    f"{self.path}: mixes several values of {self.sheet.names[place]!r}; "
                    "import each from a file of its own"
                )
        log, episodes, totals = self.log(), self.column("episode"), self.column("total_steps")
        parts = [self.sheet.columns[place] for place in self.places("trial")]
        keys = list(map(" ".join, zip(*parts, strict=True))) or [""] * len(log)
        rows_of: dict[str, list[int]] = {}
        for row, key in enumerate(keys):
            rows_of.setdefault(key.strip(), []).append(row)
        for key, listed in rows_of.items():
            origin = f"{self.path}" + f", trial {key}" * bool(parts)
            order = totals if np.isnan(episodes).all() else episodes
            rows = np.array(listed)[order[listed].argsort(kind="stable")]
            for gap in np.flatnonzero(abs(np.diff(episodes[rows]) - 1) > 0)[:1]:
                raise InputError(
                    f"{self.path}:{self.sheet.lines[rows[gap + 1]]}: episode "
                    f"{episodes[rows[gap + 1]]:g} follows {episodes[rows[gap]]:g}; each needs one "
                    f"row, and {APART}"
                )
            if episodes[rows[0]] > 1:
                raise InputError(
                    f"{origin}: begins at episode {episodes[rows[0]]:g}, not at 0 or 1"
                )
            own = log[rows]
            own[:, STEPS] = _lengths(origin, own[:, STEPS], totals[rows], max_steps)
            yield ForeignTrial(origin, own)


def _lengths(
    origin: str, steps: NDArray[np.float64], totals: NDArray[np.float64], max_steps: int
) -> NDArray[np.float64]:
    """A column called `steps` is a running total if it only rises, and beyond the time limit."""
    if steps[-1] > max_steps and (np.diff(steps) > 0).all():
        totals = steps
    elif not np.isnan(steps).all():
        return steps
    lengths = np.diff(totals, prepend=0)
    if (lengths <= 0).any():
        raise InputError(f"{origin}: its total of steps does not rise with each episode; {APART}")
    return np.nan_to_num(lengths)
