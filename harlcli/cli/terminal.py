"""Results to stdout; progress and messages to stderr. Users' text is never read as markup."""

import logging
import re
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, redirect_stdout
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from harlcli.analysis.tables import Table

CONTROL_CHARACTERS = re.compile(r"[\x00-\x09\x0b-\x1f\x7f-\x9f]")
PIPED_WIDTH = 1000


def inert(text: str) -> str:
    """With anything that a terminal would obey spelled out."""
    return CONTROL_CHARACTERS.sub(lambda match: repr(match[0])[1:-1], text)


def say(message: str) -> None:
    print(inert(message), file=sys.stderr, flush=True)


class _Say(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        say(record.getMessage())


def start_logging() -> None:
    logger = logging.getLogger("harlcli")
    logger.handlers, logger.propagate = [_Say()], False
    logger.setLevel(logging.INFO)


def show(table: "Table") -> None:
    from rich import box
    from rich.console import Console
    from rich.table import Table as RichTable

    console = Console(
        markup=False,
        emoji=False,
        highlight=False,
        width=None if sys.stdout.isatty() else PIPED_WIDTH,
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
    for row in table.rows:
        grid.add_row(*map(inert, row))
    console.print(inert(table.title), style="bold")
    console.print(grid)
    for note in table.notes:
        console.print(inert(note), style="dim")
    console.print()


@contextmanager
def progress_bar(label: str) -> Iterator[Callable[[float, int], None] | None]:
    """Animated only on a terminal. Meanwhile, what an environment prints goes to stderr."""
    if not sys.stderr.isatty():
        with redirect_stdout(sys.stderr):
            yield None
        return
    from rich.console import Console
    from rich.progress import (
        BarColumn,
        MofNCompleteColumn,
        Progress,
        TextColumn,
        TimeRemainingColumn,
    )

    columns = (
        TextColumn(label),
        BarColumn(),
        MofNCompleteColumn(),
        TextColumn("trials"),
        TimeRemainingColumn(),
    )
    with Progress(*columns, console=Console(stderr=True), transient=True) as bar:
        task = bar.add_task("", total=None)
        yield lambda done, total: bar.update(task, completed=done, total=total)
