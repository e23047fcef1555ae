"""`harl watch`."""

import sys
from contextlib import redirect_stdout
from pathlib import Path
from typing import Annotated

import typer

import harlcli
from harlcli.cli.options import Directory
from harlcli.cli.terminal import say
lazy from harlcli.cli.screen import Screen


def watch(
    directory: Directory,
    trial: Annotated[int, typer.Option(metavar="N", min=1, help="Which trial to show.")] = 1,
    gif: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Save its agent playing, as a GIF.")
    ] = None,
) -> None:
    """Watch a trial learn its grid or maze, or any other saved agent play."""
    screen = Screen(sys.stdout)
    with redirect_stdout(sys.stderr):  # what an environment prints is no part of the picture
        if gif:
            say(f"Wrote {harlcli.animate(directory, gif, trial)}")
        else:
            screen.show(harlcli.watch(directory, trial, room=screen.room))
