"""Boils Numba's report on a user's code down to the place and the cause."""

import re
from pathlib import Path
from types import FunctionType

from harlcli.errors import InputError
from harlcli.jit.dependencies import file_of
from harlcli.jit.layout import Layout
from harlcli.jit.struct import Struct

NOISE = ("Failed in nopython", "During:", "Resolution failure", "Internal error", "Enable logging")
RNG_METHODS = "rng.random(), rng.uniform(low, high), rng.below(n) or rng.normal(mean, deviation)"
HINTS = {
    r"Unknown attribute '(\w+)' of type Random.*": rf"`rng` has no '\1'; use {RNG_METHODS}",
    r"Unknown attribute '(\w+)' of type [A-Z](?!rray\().*": (
        r"'\1' is not a field; declare it in the class, as in `\1: float = 0.0`"
    ),
    r"Numba has no setitem\(readonly array.*": (
        "only an array that is declared as a field, as in `name: Floats`, can be changed"
    ),
    r"'NoneType' object has no attribute 'args'": (
        "an array cannot hold the result of `+=` or the like; are its elements integers?"
    ),
    r"Cannot bind .*": "it must take the same arguments as the base class's",
}


def mistake_in(cls: type[Struct], method: FunctionType, error: Exception) -> InputError:
    file = method.__code__.co_filename
    place = re.search(rf'File ".*{re.escape(Path(file).name)}", line (\d+)', _plain(error))
    line, cause = place[1] if place else method.__code__.co_firstlineno, _cause(error)
    for pattern, plainly in HINTS.items():
        cause = re.sub(pattern, plainly, cause)
    cause += cls._if_uncompilable
    return InputError(f"{file}:{line}: `{method.__name__}` cannot be compiled: {cause}")


def unseeded(place: str) -> InputError:
    return InputError(f"{place}: draws numbers that `seed` does not fix; use {RNG_METHODS}")


def mismatch(layout: Layout, error: Exception) -> InputError:
    """For a plug-in whose methods compile, but do not fit where they are called."""
    return InputError(
        f"{', '.join(users_files(layout))}: a plug-in's methods must return what the base class's "
        "do: `step` gives (reward, terminated) and `advise` an action, on every path "
        f"({_cause(error)})"
    )


def users_files(layout: Layout) -> list[str]:
    if layout.users_code:
        return [file_of(layout.cls.__module__)]
    return [file for child in layout.children for file in users_files(child)]


def _plain(error: Exception) -> str:
    return re.sub(r"\x1b\[[\d;]*m|_[0-9a-f]{20}\b", "", str(error))  # colours and digests


def _cause(error: Exception) -> str:
    if ours := re.search(r"TypingError: (.*)\n\s*raised from .*harlcli", _plain(error)):
        return ours[1]
    if call := re.search(r"No implementation of function .*\n\s*>>> (.*)", _plain(error)):
        return f"Numba has no {call[1]}"
    lines = (line.strip(" -") for line in _plain(error).splitlines())
    return next((line for line in lines if line and not line.startswith(NOISE)), repr(error))
