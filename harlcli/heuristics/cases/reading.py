"""Reads states and actions from a CSV file."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from harlcli.errors import InputError, SettingError
from harlcli.settings import suggest
from harlcli.sheets import Sheet

ACTION = re.compile(r"a|act|actions?", re.IGNORECASE)
NOT_STATE = re.compile(  # what logs keep beside a state and its action
    r"|index|unnamed: \d+|trial|episode|ep|step|timestep|t|rewards?|return|dones?|terminal"
    r"|terminated|truncated|info|next.*|.*_next",
    re.IGNORECASE,
)


class Cases(NamedTuple):
    states: NDArray[np.float64]
    actions: NDArray[np.float64]  # a row for each
    lines: Sequence[int]


def _place(sheet: Sheet, key: str, column: str | int) -> int:
    names = [name.lower() for name in sheet.names]
    if isinstance(column, int) and column < len(names):
        return column
    if str(column).lower() not in names:
        problem = f"{sheet.path.name} has no column {column!r}; {suggest(column, sheet.names)}"
        raise SettingError(f"heuristic.{key}", problem)
    return names.index(str(column).lower())


def read_cases(
    path: Path,
    content: bytes,
    dimensions: int,
    columns: Sequence[str | int] | None,
    action: str | int | None,
) -> Cases:
    """A row without an action, such as an episode's last state, is no case."""
    sheet = Sheet(path, content, "cases", ACTION)
    named = [place for place, name in enumerate(sheet.names) if ACTION.fullmatch(name)]
    rest = [place for place, name in enumerate(sheet.names) if not NOT_STATE.fullmatch(name)]
    if action is not None:
        last = _place(sheet, "action", action)
    else:
        named.sort(key=lambda place: len(sheet.names[place]))  # `a` may be a dimension
        last = (named or rest or [0])[-1]
    places = [_place(sheet, "columns", name) for name in columns or ()]
    places = places or [place for place in rest if place != last]
    if not columns and sheet.names[last].lower() == "a":  # then `r` is no dimension
        places = [place for place in places if sheet.names[place].lower() != "r"]
    states = np.hstack([sheet.numbers(place) for place in places] or [np.zeros((1, 0))])
    if states.shape[1] != dimensions:
        listed = ", ".join(sheet.names[place] for place in places[:20]) or "none"
        raise SettingError(
            "heuristic.columns",
            f"a state has {dimensions} numbers, but the columns of {sheet.path.name} beside the "
            f"action give {states.shape[1]} ({listed}); "
            "list the state's, and name the `action`",
        )
    actions = sheet.numbers(last)
    kept = ~np.isnan(actions[:, 0])
    cases = Cases(states[kept], actions[kept], np.array(sheet.lines)[kept].tolist())
    if not cases.lines:
        raise InputError(f"{sheet.path}: has no cases")
    for row in np.flatnonzero(~np.isfinite(cases.states).all(axis=1))[:1]:
        raise InputError(f"{sheet.path}:{cases.lines[row]}: a number of the state is missing")
    return cases
