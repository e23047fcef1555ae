"""Boils Numba's report on a user's code down to the place and the cause."""

import linecache
import re
from pathlib import Path

PLACE = re.compile(r'File "(?P<file>[^"]+)", line (?P<line>\d+)')
NOISE = ("Failed in nopython", "During:", "Resolution failure", "Internal error at", "Enable logging")
SIGNATURES = (
    "methods must take and return what those of the base class do: `step` gives (reward, "
    "terminated) "
    "and `advise` gives an action, on every path"
)


def explain(error: Exception) -> str:
    report = re.sub(r"\x1b\[[\d;]*m", "", str(error))
    lines = [line.strip(" ->") for line in report.splitlines()]
    cause = next((line for line in lines if line and not line.startswith(NOISE)), repr(error))
    if cause.startswith("No implementation of function"):
        call = next(
            (
                line.removeprefix(">>>").strip()
                for line in lines
                if re.match(r"[\w<>]+\(.*\)$", line)
            ),
            "",
        )
        cause = f"Numba has no {call}" if call else cause
    cause = re.sub(r"_[0-9a-f]{20}\b", "", cause)
    for place in PLACE.finditer(report):
        if (
            not Path(place["file"]).resolve().is_relative_to(Path(__file__).parents[2])
            and "numba" not in place["file"]
        ):
            code = linecache.getline(
                str(Path(place["file"]).absolute()), int(place["line"])
            ).strip()
            return f"{place['file']}:{place['line']}: cannot be compiled: {cause}\n    {code}"
    return f"your plug-in cannot be compiled: {SIGNATURES} ({cause})"
