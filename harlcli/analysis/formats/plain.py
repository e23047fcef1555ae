"""Tables for the terminal."""

import io
import re
from typing import TextIO

lazy from rich import box
lazy from rich.console import Console
lazy from rich.table import Table as RichTable

lazy from harlcli.analysis.tables import Table

CONTROL_CHARACTERS = re.compile(r"[\x00-\x09\x0b-\x1f\x7f-\x9f]")
PIPED_WIDTH = 1000


def inert(text: str) -> str:
    """With anything that a terminal would obey spelled out."""
    return CONTROL_CHARACTERS.sub(lambda match: repr(match[0])[1:-1], text)


def one_line(text: str) -> str:
    return " ".join(inert(text).splitlines())


def print_table(table: Table, file: TextIO) -> None:
    """Only a terminal has its long lines wrapped."""
    width = None if file.isatty() else PIPED_WIDTH
    console = Console(
        file=file, markup=False, emoji=False, highlight=False, width=width, force_jupyter=False
    )
    grid = RichTable(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for index, heading in enumerate(table.header):
        is_text = index < table.text_columns
        grid.add_column(
            inert(heading),
            justify="left" if is_text else "right",
            no_wrap=not is_text,
            overflow="fold",
        )
    for count, row in enumerate(table.rows, 1):
        grid.add_row(*map(inert, row), end_section=count == table.body)
    console.print(inert(table.title), style="bold")
    console.print(grid)
    for note in table.notes:
        console.print(inert(note), style="dim")
    console.print()


def plain(tables: list[Table]) -> str:
    text = io.StringIO()
    for table in tables:
        print_table(table, text)
    return text.getvalue()
