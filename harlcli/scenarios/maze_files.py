"""Reads a maze from a drawing, a matrix of zeros and ones, or a Moving AI map."""

import json
import re
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray
from pydantic import Field, field_validator, model_validator

from harlcli.errors import InputError
from harlcli.scenarios.gridworld import MAX_SIDE
from harlcli.settings import Settings, problem

USUAL = {"wall": "#1", "floor": ". 0", "start": "S", "goal": "G"}
MOVING_AI = {"wall": "@OTW", "floor": ".GS", "start": "", "goal": ""}  # S is swamp, and G ground
MAP_HEADER = re.compile(r"\s*type +\w+\s+height +(\d+)\s+width +(\d+)\s+map[ \t]*(?=\r|\n)")
ROLES = list(USUAL)
UNCLEAR = "which may be floor or a margin; remove it, or draw that floor with another symbol"


class Legend(Settings):
    """The symbols of a `layout`. Each key takes one or several; the others keep the usual ones."""

    wall: str | None = Field(None, description="By default `#` and `1`.")
    floor: str | None = Field(None, description="By default `.`, a space and `0`.")
    start: str | None = Field(None, description="By default `S`.")
    goal: str | None = Field(None, description="By default `G`.")

    @field_validator("*", mode="before")
    @classmethod
    def _as_text(cls, value: Any) -> Any:
        if value is None:
            raise problem("is empty; put its symbol in quotes, as in '#' or ' '")
        symbols = value if isinstance(value, list) else [value]
        return "".join(map(str, symbols)) if all(type(s) in (str, int) for s in symbols) else value

    @model_validator(mode="after")
    def _distinct(self) -> Self:
        for place, role in enumerate(ROLES):
            for other in ROLES[:place]:
                for symbol in set(getattr(self, role) or "") & set(getattr(self, other) or ""):
                    raise problem(f"{symbol!r} already stands for the {other}", role)
        return self

    def roles(self, usual: dict[str, str]) -> dict[str, str]:
        """By symbol. A usual symbol gives way to one that is given."""
        given = self.model_dump(exclude_none=True)
        kept = {role: symbols for role, symbols in usual.items() if role not in given}
        return {
            s: role for part in (kept, given) for role, symbols in part.items() for s in symbols
        }


class Layout(NamedTuple):
    cells: NDArray[np.int8]  # each as its place in `ROLES`
    lines: list[int]  # of the file, for each row
    symbols: dict[str, str]  # by role

    def where(self, role: str) -> NDArray[np.bool_]:
        return np.asarray(self.cells == ROLES.index(role))


def read_layout(path: Path, content: bytes, legend: Legend | None) -> Layout:
    text = content.decode(json.detect_encoding(content), errors="replace").replace("\xa0", " ")
    header = MAP_HEADER.match(text)
    roles = (legend or Legend()).roles(MOVING_AI if header else USUAL)
    symbols = {role: "".join(s for s in roles if roles[s] == role) for role in ROLES}
    roles = {symbol.swapcase(): role for symbol, role in roles.items()} | roles
    lines = text.splitlines()
    skipped = len(header[0].splitlines()) if header else 0
    filled = [
        number for number, line in enumerate(lines) if line.strip(",; \t") and number >= skipped
    ]
    if not filled:
        raise InputError(f"{path}:1: is empty; draw the maze with #, ., S and G")
    numbers = list(range(filled[0], filled[-1] + 1))
    first = lines[filled[0]].strip()
    if mark := next((mark for mark in "\t;," if mark in first and mark not in roles), None):
        cells = {n: lines[n].strip(" ").split(mark) for n in range(skipped, len(lines))}
        # Where empty cells are floor, so is an empty row. A line without a delimiter is no row.
        has_blanks = any(not cell.strip() for n in filled for cell in cells[n][:-1])
        numbers = [
            n for n in (cells if has_blanks else numbers) if lines[n].strip() or mark in lines[n]
        ]
        rows: list[Any] = _matrix([cells[n] for n in numbers])
    else:
        rows = _drawing(path, [lines[n] for n in numbers], roles)
        for edge, beyond in ((0, numbers[0] - 1), (-1, numbers[-1] + 1)):
            is_row = skipped <= beyond < len(lines) and len(lines[beyond]) >= len(rows[edge])
            is_open = any(roles.get(cell) != "wall" for cell in rows[edge])
            if is_row and is_open and any(" " in row for row in rows):
                raise InputError(f"{path}:{beyond + 1}: is all spaces, {UNCLEAR}")
    numbers = [n + 1 for n in numbers]
    if (side := max(len(rows), len(rows[0]))) > MAX_SIDE:
        raise InputError(
            f"{path}: the maze has a side of {side:,} cells; the limit is {MAX_SIDE:,}"
        )
    for number, row in zip(numbers, rows, strict=True):
        if strangers := set(row) - roles.keys():
            symbol = min(strangers, key=row.index)
            known = ", ".join(f"{symbols[role]!r} ({role})" for role in ROLES if symbols[role])
            raise InputError(
                f"{path}:{number}: {symbol[:20]!r} in column {row.index(symbol) + 1} is not one of "
                f"{known}; `scenario.legend` can name others"
            )
        if len(row) != len(rows[0]):
            raise InputError(
                f"{path}:{number}: has {len(row)} cells, but the first row has {len(rows[0])}"
            )
    if header and (size := (len(rows), len(rows[0]))) != tuple(map(int, header.groups())):
        raise InputError(f"{path}: its map is {size[0]} by {size[1]} cells, unlike its header")
    places = {symbol: ROLES.index(role) for symbol, role in roles.items()}
    return Layout(np.array([[places[s] for s in row] for row in rows], np.int8), numbers, symbols)


def _drawing(path: Path, lines: list[str], roles: dict[str, str]) -> list[Any]:
    """Each line as a sequence of cells. Spaces may part the cells, or be cells themselves."""
    bare = [line.strip() for line in lines]
    words = [line.split() for line in bare]
    shows_floor = any(roles.get(_symbol(word)) == "floor" for row in words for word in row)
    if shows_floor and all(len(_symbol(word)) == 1 for row in words for word in row):
        is_even = len(set(map(len, words))) == 1
        if is_even and (len(words[0][0]) > 1 or not any("  " in line for line in bare)):
            return _matrix(words)
    shows_floor = any(roles.get(symbol) == "floor" for symbol in set("".join(bare)) - {" "})
    is_plain = shows_floor or len(set(map(len, bare))) == 1
    if " " not in roles or (is_plain and not any(" " in line for line in bare)):
        return bare
    return _with_spaces(path, lines, roles)


def _matrix(rows: list[list[str]]) -> list[list[str]]:
    """In a spreadsheet, an empty cell is like a space; but a delimiter may end every line."""
    cells = [[_symbol(cell.strip(' "')) or " " for cell in row] for row in rows]
    has_blanks = any(" " in row[:-1] for row in cells)
    is_trailing = not has_blanks and all(row[-1] == " " for row in cells)
    return [row[:-1] for row in cells] if is_trailing else cells


def _symbol(cell: str) -> str:
    """NumPy saves 1 as 1.000e+00, and a spreadsheet may as 1,0."""
    if re.fullmatch(r"\d([.,]\d+)?(e[-+]\d+)?", cell, re.IGNORECASE):
        with suppress(OverflowError):
            number = float(cell.replace(",", "."))
            return str(int(number)) if number == int(number) else cell
    return cell


def _with_spaces(path: Path, lines: list[str], roles: dict[str, str]) -> list[str]:
    """Editors add and drop spaces at the ends of lines. So short rows are filled with spaces, and a
    blank margin is dropped where a wall makes that harmless."""
    indent = min(len(line) - len(line.lstrip(" ")) for line in lines if line.strip())
    width = max(len(line.rstrip()) for line in lines)
    rows = [line.rstrip().ljust(width)[indent:] if line else "" for line in lines]
    for has_margin, column in ((indent, 0), (min(map(len, lines)) > width, -1)):
        if has_margin and any(row and roles.get(row[column]) != "wall" for row in rows):
            raise InputError(
                f"{path}: every row {'ends' if column else 'begins'} with a space, {UNCLEAR}"
            )
    is_spaced_out = len(rows) > 2 and not any(row[1::2].strip() for row in rows)
    return [row[::2] for row in rows] if is_spaced_out else rows
