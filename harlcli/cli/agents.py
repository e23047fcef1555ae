"""`harl eval`."""

from typing import Annotated

import typer

from harlcli.cli.exits import fail_on
from harlcli.cli.options import Directory, Format, Workers
from harlcli.cli.terminal import progress_bar, show_report
lazy from harlcli.api.agents import EvaluationReport


def evaluate(
    directory: Directory,
    episodes: Annotated[int, typer.Option(metavar="N", min=1, help="Episodes per agent.")] = 100,
    advice: Annotated[
        bool, typer.Option(help="Keep the heuristic, frozen, or test Q alone.")
    ] = True,
    format: Format = "table",
    workers: Workers = None,
) -> None:
    """Score a run's saved agents greedily, on fresh starts; for a sweep, the best of each task."""
    with progress_bar("Evaluating") as progress:
        found = EvaluationReport(
            directory, episodes=episodes, advice=advice, workers=workers, progress=progress
        )
    show_report(found, format)
    fail_on(found.problems)
