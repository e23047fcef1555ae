"""Turns errors into messages and exit codes."""

import os
import sys
import threading
from collections.abc import Callable, Sequence
from functools import wraps
from pathlib import Path

import typer

from harlcli.cli.terminal import say
from harlcli.errors import HarlError, InputError

FAILED, BAD_INPUT, INTERRUPTED = 1, 2, 130


def fail_on(problems: Sequence[tuple[Path, str, str]]) -> None:
    for path, _, why in problems:
        say(f"error: {path}: {why}")
    if problems:
        raise typer.Exit(FAILED)


def reporting_errors[**P](command: Callable[P, None]) -> Callable[P, None]:
    @wraps(command)
    def guarded(*args: P.args, **kwargs: P.kwargs) -> None:
        try:
            command(*args, **kwargs)
        except BrokenPipeError:
            raise  # Typer ends quietly
        except (HarlError, OSError) as error:
            say(f"error: {error}")
            raise typer.Exit(BAD_INPUT if isinstance(error, InputError) else FAILED) from None
        except KeyboardInterrupt as interrupt:
            say(" ".join(["Interrupted.", *getattr(interrupt, "__notes__", [])]))
            sys.stdout.flush()
            if sum(not thread.daemon for thread in threading.enumerate()) > 1:
                os._exit(INTERRUPTED)  # a worker may be compiling, or inside an environment
            raise typer.Exit(INTERRUPTED) from None

    return guarded
