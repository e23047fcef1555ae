"""The `harl` command: parse, call the API, print. Commands import what they need when they run."""

import atexit
import gc
import os
import signal
from collections.abc import Callable
from typing import Annotated

import typer

from harlcli import __version__
from harlcli.cli import agents, configs, importing, reporting, running, watching
from harlcli.cli.exits import reporting_errors
from harlcli.cli.terminal import open_streams, start_logging

app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)

COMMANDS: dict[str, Callable[..., None]] = {
    "run": running.run,
    "sweep": running.sweep,
    "report": reporting.report,
    "import": importing.import_results,
    "resume": running.resume,
    "check": configs.check,
    "init": configs.init,
    "schema": configs.schema,
    "eval": agents.evaluate,
    "watch": watching.watch,
}
for name, command in COMMANDS.items():
    app.command(name)(reporting_errors(command))


def _print_version(wanted: bool) -> None:
    if wanted:
        print(f"harl {__version__}")
        raise typer.Exit


@app.callback()
def harl(
    version: Annotated[
        bool,
        typer.Option(
            "--version", callback=_print_version, is_eager=True, help="Print the version."
        ),
    ] = False,
) -> None:
    """Fast experiments in heuristically accelerated reinforcement learning."""


def main() -> None:
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    # Trials already use every core, and idle BLAS threads spin while the rest is imported.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    open_streams()
    # Importing makes many lasting objects: sweeping them then, or at exit, only wastes time.
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)
    start_logging()
    app(prog_name="harl")
