"""Results to stdout; progress and messages to stderr. Users' text is never read as markup."""

import logging
import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, redirect_stdout

lazy from rich.console import Console
lazy from rich.progress import (
    BarColumn,
    MofNCompleteColumn,
    Progress,
    TextColumn,
    TimeRemainingColumn,
)

from harlcli.analysis.formats.plain import inert, print_table
lazy from harlcli.analysis.formats.rendering import Format
lazy from harlcli.analysis.tables import Table
lazy from harlcli.api.agents import EvaluationReport
lazy from harlcli.api.reporting import Report


def open_streams() -> None:
    """A standard stream that is closed becomes the null device. Otherwise the next file opened
    would take its number, and receive whatever is printed."""
    for number, name in enumerate(("stdin", "stdout", "stderr")):
        if getattr(sys, name) is None:
            os.dup2(os.open(os.devnull, os.O_RDWR), number)
            os.set_inheritable(number, True)
            setattr(sys, name, os.fdopen(number, "w" if number else "r"))
    for stream in (sys.stdout, sys.stderr):
        # Windows would write a redirected stream in a code page that lacks λ and ±.
        encoding = "utf-8" if sys.platform == "win32" and not stream.isatty() else None
        stream.reconfigure(encoding=encoding, errors="replace")  # type: ignore[union-attr]


def say(message: str) -> None:
    print(inert(message), file=sys.stderr, flush=True)


class _Say(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        say(record.getMessage())


def start_logging() -> None:
    logger = logging.getLogger("harlcli")
    logger.handlers, logger.propagate = [_Say()], False
    logger.setLevel(logging.INFO)


def show(table: Table) -> None:
    print_table(table, sys.stdout)


def show_report(report: Report | EvaluationReport, format: Format) -> None:
    if format == "table":
        for table in report.tables:
            show(table)
    else:
        print(report.text(format), end="", flush=True)


@contextmanager
def progress_bar(label: str) -> Iterator[Callable[[float, int], None] | None]:
    """Animated only on a terminal. Meanwhile, what an environment prints goes to stderr."""
    if not sys.stderr.isatty():
        with redirect_stdout(sys.stderr):
            yield None
        return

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
