"""Reads states and actions from a CSV file, as spreadsheets, pandas and NumPy save them."""

import csv
import io
import itertools
import json
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from harlcli.errors import InputError, SettingError
from harlcli.settings import suggest

ACTION = re.compile(r"a|act|actions?", re.IGNORECASE)
NOT_STATE = re.compile(  # what logs keep beside a state and its action
    r"|index|unnamed: \d+|trial|episode|ep|step|timestep|t|rewards?|return|dones?|terminal"
    r"|terminated|truncated|info|next.*|.*_next",
    re.IGNORECASE,
)
WRAPPING = re.compile(r"(np\.\w+|array|tensor)\(|,? ?dtype=[\w.]+|[][()]")  # of a vector in a cell
REMARK = re.compile(r"#(?![A-Z/0]+[!?]|N/A)|sep=.$")  # but a spreadsheet's errors are no remarks
DEBIT = re.compile(r"\s*\([\d.]+\)\s*")  # an accountant's negative, or else a vector of one
TRUTHS = {"true": "1", "false": "0"}


class Cases(NamedTuple):
    states: NDArray[np.float64]
    actions: NDArray[np.float64]  # a row for each
    lines: Sequence[int]


class Sheet:
    """A file's cells, by column. Without a header, the columns are named by their places from 0."""

    def __init__(self, path: Path, content: bytes) -> None:
        self.path = path
        text = content.decode(json.detect_encoding(content), errors="replace")
        lines = [line.strip(" \r\n") for line in io.StringIO(text, newline=None)]
        numbers = [
            n for n, line in enumerate(lines) if line.strip(",;\t ") and not REMARK.match(line)
        ]
        if not numbers:
            raise InputError(f"{path}: has no cases")
        self.delimiter = next((mark for mark in "\t;," if mark in lines[numbers[0]]), " ")
        rows, self.lines = self._rows(lines, numbers)
        self.names = [str(place) for place in range(len(rows[0]))]
        comment = self._split(lines[numbers[0] - 1].lstrip("# ")) if numbers[0] else []
        if any(re.match(r"[^\W\d]", cell) and self._is_name(cell) for cell in rows[0]):
            self.names, rows, self.lines = rows[0], rows[1:], self.lines[1:]
        elif len(comment) == len(rows[0]) and any(map(ACTION.fullmatch, comment)):
            self.names = comment  # `numpy.savetxt` makes a comment of the header
        elif rows[0] in (self.names, ["", *self.names[:-1]]):  # pandas numbers nameless columns
            self.names, rows, self.lines = rows[0], rows[1:], self.lines[1:]
        if not rows:
            raise InputError(f"{path}: has no cases")
        for row, line in zip(rows, self.lines, strict=True):
            if len(row) > len(self.names):
                raise InputError(f"{path}:{line}: has {len(row)} cells, not {len(self.names)}")
        self.columns = list(itertools.zip_longest(*rows, fillvalue=""))
        self.columns += [("",) * len(rows)] * (len(self.names) - len(self.columns))
        if not any(self.columns[-1]) and self.names[-1].isdecimal():  # a trailing delimiter
            self.names[-1] = ""

    def _reader(self, lines: Sequence[str]) -> Any:
        return csv.reader(lines, delimiter=self.delimiter, skipinitialspace=True)

    def _split(self, line: str) -> list[str]:
        return [cell.strip() for row in self._reader([line]) for cell in row]

    def _rows(self, lines: list[str], numbers: list[int]) -> tuple[list[list[str]], list[int]]:
        """A quoted cell may span lines, as a long NumPy vector does."""
        reader, rows, starts, read = self._reader([lines[n] + "\n" for n in numbers]), [], [], 0
        try:
            for row in reader:
                rows.append(row)
                starts.append(numbers[read] + 1)
                read = reader.line_num
        except csv.Error as error:
            raise InputError(f"{self.path}:{numbers[read] + 1}: {error}") from None
        rows[0] = [cell.strip() for cell in rows[0]]
        return rows, starts

    def _is_name(self, cell: str) -> bool:
        try:
            self._numbers(cell)
        except ValueError:
            return True
        return False

    def _numbers(self, cell: str) -> list[float]:
        if DEBIT.fullmatch(cell):
            raise ValueError(cell)
        bare = WRAPPING.sub(" ", cell)
        is_decimal_comma = bare == cell and cell.count(",") == 1 and ", " not in cell
        parts = bare.replace(",", "." if is_decimal_comma else " ").replace("−", "-").split()
        return [float(TRUTHS.get(part.lower(), part)) for part in parts]

    def place(self, key: str, column: str | int) -> int:
        names = [name.lower() for name in self.names]
        if isinstance(column, int) and column < len(names):
            return column
        if str(column).lower() not in names:
            problem = f"{self.path.name} has no column {column!r}; {suggest(column, self.names)}"
            raise SettingError(f"heuristic.{key}", problem)
        return names.index(str(column).lower())

    def numbers(self, place: int) -> NDArray[np.float64]:
        """A row for each case. An empty cell is NaN."""
        try:
            return np.array(self.columns[place], float)[:, None]
        except ValueError:
            rows: list[list[float]] = []
        for cell, line in zip(self.columns[place], self.lines, strict=True):
            where = f"{self.path}:{line}: column {self.names[place]!r}"
            try:
                rows.append(self._numbers(cell) or [np.nan] * len(rows[0] if rows else [0]))
            except ValueError:
                raise InputError(f"{where}: {cell[:40]!r} is not a number") from None
            if len(rows[-1]) != len(rows[0]):
                raise InputError(f"{where}: has {len(rows[-1])} numbers, not {len(rows[0])}")
        return np.array(rows)


def read_cases(
    sheet: Sheet, dimensions: int, columns: Sequence[str | int] | None, action: str | int | None
) -> Cases:
    """A row without an action, such as an episode's last state, is no case."""
    named = [place for place, name in enumerate(sheet.names) if ACTION.fullmatch(name)]
    rest = [place for place, name in enumerate(sheet.names) if not NOT_STATE.fullmatch(name)]
    if action is not None:
        last = sheet.place("action", action)
    else:
        named.sort(key=lambda place: len(sheet.names[place]))  # `a` may be a dimension
        last = (named or rest or [0])[-1]
    places = [sheet.place("columns", name) for name in columns or ()]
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
