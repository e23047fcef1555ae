"""`harl import`."""

from pathlib import Path
from typing import Annotated

import typer

import harlcli
from harlcli.cli.options import Out
from harlcli.cli.running import show_run
from harlcli.errors import InputError


def import_results(
    paths: Annotated[
        list[Path],
        typer.Argument(metavar="PATH...", help="CSV files of episodes, or folders of them."),
    ],
    name: Annotated[
        str, typer.Option("--name", metavar="NAME", help="The method's name in reports.")
    ],
    scenario: Annotated[
        Path,
        typer.Option(metavar="CONFIG", help="A config or a run with the same scenario and budget."),
    ],
    out: Out = Path("runs"),
    column: Annotated[
        list[str] | None,
        typer.Option(
            metavar="ROLE=NAME",
            help="Which column is the return, steps, total_steps, trial, episode or success.",
        ),
    ] = None,
) -> None:
    """Make a run directory of another tool's results, such as Stable-Baselines3's monitor.csv."""
    if not all("=" in pair for pair in column or ()):
        raise InputError("--column: write it as ROLE=NAME, such as return=total_reward")
    columns = dict(pair.split("=", 1) for pair in column or ())
    show_run(harlcli.import_results(paths, name=name, scenario=scenario, out=out, columns=columns))
