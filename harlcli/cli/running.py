"""`harl run`, `harl sweep` and `harl resume`."""

from pathlib import Path

import typer

import harlcli
from harlcli.cli.exits import FAILED
from harlcli.cli.options import Config, Directory, Out, Overrides, Scheduler, Workers, experiment
from harlcli.cli.terminal import progress_bar, say, show
lazy from harlcli.analysis.redaction import Redactor
lazy from harlcli.analysis.summaries import run_table
lazy from harlcli.analysis.sweep_tables import RANKING_ROWS, sweep_tables
lazy from harlcli.api.results import Run, Sweep
lazy from harlcli.cli.sparkline import learning_curve
lazy from harlcli.store.files import quoted


def run(
    config: Config,
    overrides: Overrides = None,
    out: Out = Path("runs"),
    workers: Workers = None,
    scheduler: Scheduler = None,
) -> None:
    """Run one experiment."""
    with progress_bar("Running") as progress:
        result = harlcli.run(
            *experiment(config, overrides),
            out=out,
            workers=workers,
            scheduler=scheduler,
            progress=progress,
        )
    show_run(result)


def sweep(
    config: Config,
    overrides: Overrides = None,
    out: Out = Path("runs"),
    workers: Workers = None,
    scheduler: Scheduler = None,
) -> None:
    """Run every cell of a config's sweep block, and rank them."""
    with progress_bar("Sweeping") as progress:
        result = harlcli.sweep(
            *experiment(config, overrides),
            out=out,
            workers=workers,
            scheduler=scheduler,
            progress=progress,
        )
    _show_sweep(result)


def resume(directory: Directory, workers: Workers = None, scheduler: Scheduler = None) -> None:
    """Finish an interrupted run or sweep."""
    with progress_bar("Resuming") as progress:
        result = harlcli.resume(directory, workers=workers, scheduler=scheduler, progress=progress)
    if isinstance(result, harlcli.Run):
        show_run(result)
    else:
        _show_sweep(result)


def show_run(result: Run) -> None:
    directory = result.directory
    if len(directory.trials):
        result.verify()
        curve = learning_curve(directory)
        show(run_table(directory))
        print(curve, flush=True)
    say(f"Saved in {result.path}")
    if directory.shortfall:
        say(f"error: {directory.shortfall}")
    if directory.shortfall or directory.trials["diverged"].any():
        raise typer.Exit(FAILED)


def _show_sweep(result: Sweep) -> None:
    Redactor([result.path]).sweep(result.directory, result.cells)
    for table in sweep_tables(result.directory, result.cells, RANKING_ROWS):
        show(table)
    say(f"Saved in {result.path}")
    for number, config in result.best_configs.items():
        task = f" of task {number}" * any(cell.task > 1 for cell in result.cells)
        say(f"To run the best cell{task}: harl run {quoted(config)}")
    if damaged := [cell.problem for cell in result.cells if cell.status == "damaged"]:
        raise harlcli.HarlError(damaged[0])
    if result.status == "failed" or not result.winners:
        say(f"error: {'some cells failed' if result.winners else 'no cell can win'}")
        raise typer.Exit(FAILED)
