"""Boils Numba's report on a user's code down to the place and the cause."""

import re
from pathlib import Path
from types import FunctionType

from harlcli.errors import InputError

NOISE = ("Failed in nopython", "During:", "Resolution failure", "Internal error", "Enable logging")


def mistake_in(method: FunctionType, error: Exception) -> InputError:
    file = method.__code__.co_filename
    place = re.search(rf'File ".*{re.escape(Path(file).name)}", line (\d+)', _plain(error))
    line = place[1] if place else method.__code__.co_firstlineno
    return InputError(f"{file}:{line}: `{method.__name__}` cannot be compiled: {_cause(error)}")


def mismatch(error: Exception) -> InputError:
    """For a plug-in whose methods compile, but do not fit where they are called."""
    return InputError(
        "your plug-in's methods must return what the base class's do: `step` gives "
        f"(reward, terminated) and `advise` an action, on every path ({_cause(error)})"
    )


def _plain(error: Exception) -> str:
    return re.sub(r"\x1b\[[\d;]*m|_[0-9a-f]{20}\b", "", str(error))  # colours and digests


def _cause(error: Exception) -> str:
    if call := re.search(r"No implementation of function .*\n\s*>>> (.*)", _plain(error)):
        return f"Numba has no {call[1]}"
    lines = (line.strip(" -") for line in _plain(error).splitlines())
    return next((line for line in lines if line and not line.startswith(NOISE)), repr(error))
