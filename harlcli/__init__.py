"""harl: fast experiments in heuristically accelerated reinforcement learning."""

import importlib
from typing import TYPE_CHECKING, Any

__version__ = "0.1.0"

if TYPE_CHECKING:
    from harlcli.analysis.greedy_play import Evaluation
    from harlcli.api.agents import evaluate
    from harlcli.api.checking import Checked, check
    from harlcli.api.importing import import_results
    from harlcli.api.reporting import Report, report
    from harlcli.api.results import Run, Sweep, load
    from harlcli.api.running import resume, run, sweep
    from harlcli.api.watching import animate, watch
    from harlcli.errors import HarlError, InputError

# Imported on first use, so that each command waits only for the libraries that it needs.
_HOMES = {
    "analysis.greedy_play": ("Evaluation",),
    "api.agents": ("evaluate",),
    "api.checking": ("Checked", "check"),
    "api.importing": ("import_results",),
    "api.reporting": ("Report", "report"),
    "api.results": ("Run", "Sweep", "load"),
    "api.running": ("resume", "run", "sweep"),
    "api.watching": ("animate", "watch"),
    "errors": ("HarlError", "InputError"),
}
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


def __getattr__(name: str) -> Any:
    for home, names in _HOMES.items():
        if name in names:
            return getattr(importlib.import_module(f"{__name__}.{home}"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
