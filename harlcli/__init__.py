"""harl: fast experiments in heuristically accelerated reinforcement learning."""

# Lazy, so that each command waits only for the libraries that it needs.
lazy from harlcli.analysis.greedy_play import Evaluation
lazy from harlcli.api.agents import evaluate
lazy from harlcli.api.checking import Checked, check
lazy from harlcli.api.importing import import_results
lazy from harlcli.api.reporting import Report, report
lazy from harlcli.api.results import Run, Sweep, load
lazy from harlcli.api.running import resume, run, sweep
lazy from harlcli.api.watching import animate, watch
lazy from harlcli.errors import HarlError, InputError

__version__ = "0.1.0"

__all__ = [
    "Checked",
    "Evaluation",
    "HarlError",
    "InputError",
    "Report",
    "Run",
    "Sweep",
    "animate",
    "check",
    "evaluate",
    "import_results",
    "load",
    "report",
    "resume",
    "run",
    "sweep",
    "watch",
]
