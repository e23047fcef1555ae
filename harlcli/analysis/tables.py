"""Tables as plain text cells, before any format's escaping."""

import math
from typing import NamedTuple

from harlcli.analysis.statistics import Estimate


class Table(NamedTuple):
    title: str
    header: list[str]
    rows: list[list[str]]
    notes: list[str]
    text_columns: int = 1  # how many of the first columns hold words instead of numbers
    body: int = 0  # if the last rows sum up the others, how many others there are


def decimals(found: Estimate) -> int:
    """Enough to show two digits of the interval's half-width, or four of a mean without one."""
    half = (found.high - found.low) / 2
    scale, digits = (half, 2) if half > 1e-9 * abs(found.mean) else (abs(found.mean), 4)
    return min(9, max(0, digits - 1 - math.floor(math.log10(scale)))) if 0 < scale < math.inf else 0


def number(value: float, places: int) -> str:
    return (
        "–"
        if math.isnan(value)
        else f"{value:z.{places}f}"
        if abs(value) < 1e12
        else f"{value:.3g}"
    )


def mean_text(found: Estimate) -> str:
    return number(found.mean, decimals(found)) if found.n else "unknown"


def interval(found: Estimate) -> str:
    places = decimals(found)
    return (
        "–"
        if math.isnan(found.low)
        else f"{number(found.low, places)} to {number(found.high, places)}"
    )


def plus_minus(found: Estimate) -> str:
    """The mean, and the longer arm of its 95% interval."""
    mean, places = found.mean, decimals(found)
    if math.isnan(found.low):
        return mean_text(found)
    return f"{number(mean, places)} ± {number(max(found.high - mean, mean - found.low), places)}"
