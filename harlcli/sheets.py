"""Reads a CSV file of numbers, as spreadsheets, pandas, R and NumPy save them."""

import csv
import io
import itertools
import json
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from harlcli.errors import InputError

WRAPPING = re.compile(r"(np\.\w+|array|tensor)\(|,? ?dtype=[\w.]+|[][()]")  # of a vector in a cell
REMARK = re.compile(r"#(?![A-Z/0]+[!?]|N/A)|sep=.$")  # but a spreadsheet's errors are no remarks
DEBIT = re.compile(r"\s*\([\d.]+\)\s*")  # an accountant's negative, or else a vector of one
TRUTHS = {"true": "1", "false": "0"}


class Sheet:
    """A file's cells, by column. Without a header, the columns are named by their places from 0.

    Each row is one of its `noun`. The name of one column matches `key`.
    """

    def __init__(self, path: Path, content: bytes, noun: str, key: re.Pattern[str]) -> None:
        self.path = path
        text = content.decode(json.detect_encoding(content), errors="replace")
        lines = [line.strip(" \r\n") for line in io.StringIO(text, newline=None)]
        numbers = [
            n for n, line in enumerate(lines) if line.strip(",;\t ") and not REMARK.match(line)
        ]
        if not numbers:
            raise InputError(f"{path}: has no {noun}")
        self.delimiter = next((mark for mark in "\t;," if mark in lines[numbers[0]]), " ")
        rows, self.lines = self._rows(lines, numbers)
        self.names = [str(place) for place in range(len(rows[0]))]
        comment = self._split(lines[numbers[0] - 1].lstrip("# ")) if numbers[0] else []
        if any(re.match(r"[^\W\d]", cell) and self._is_name(cell) for cell in rows[0]):
            self.names, rows, self.lines = rows[0], rows[1:], self.lines[1:]
        elif len(comment) == len(rows[0]) and any(map(key.fullmatch, comment)):
            self.names = comment  # `numpy.savetxt` makes a comment of the header
        elif rows[0] in (self.names, ["", *self.names[:-1]]):  # pandas numbers nameless columns
            self.names, rows, self.lines = rows[0], rows[1:], self.lines[1:]
        if not rows:
            raise InputError(f"{path}: has no {noun}")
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
