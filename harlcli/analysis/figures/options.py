"""What can be asked of a report's figures. It does not import Matplotlib."""

import math
from collections.abc import Collection
from dataclasses import dataclass
from typing import Literal, NamedTuple, cast, get_args

from harlcli.analysis.curves import Along
from harlcli.errors import InputError

UsualPlot = Literal[
    "aggregate", "curves", "evaluation", "spread", "exploration", "agents", "sensitivity", "heat"
]
Plot = Literal[UsualPlot, "cumulative-reward", "cumulative-episodes", "cells"]
Span = tuple[float, float]


class Limits(NamedTuple):
    """Of a figure's axes. None leaves an axis to fit the data."""

    x: Span | None = None
    y: Span | None = None


NO_LIMITS = Limits()


@dataclass
class FigureOptions:
    along: Along | None = None  # of learning curves; by default, the budget's unit
    plots: Collection[Plot] = ()  # by default, the usual ones
    lines_by: str | None = None  # a sweep's key, or `case`
    x_limits: Span | None = None
    y_limits: Span | None = None

    def __post_init__(self) -> None:
        if isinstance(self.plots, str):
            self.plots = [cast(Plot, self.plots)]
        require_choice(self.along or "episodes", Along)
        for plot in self.plots:
            require_choice(plot, Plot)
        for axis, span in (("x", self.x_limits), ("y", self.y_limits)):
            if span is not None and not (len(span) == 2 and 0 < span[1] - span[0] < math.inf):
                raise InputError(f"{axis} limits {span}: must be two numbers, the lower first")

    def wants(self, plot: Plot) -> bool:
        return plot in (self.plots or get_args(UsualPlot))

    def limits(self, plot: Plot) -> Limits:
        """Figures differ in their units, so limits go to those that were named."""
        is_limited = plot in (self.plots or ("curves", "sensitivity"))
        return Limits(self.x_limits, self.y_limits) if is_limited else NO_LIMITS


def require_choice(value: str, choices: object) -> None:
    """`choices` is a `Literal`."""
    if value not in get_args(choices):
        raise InputError(f"{value!r}: must be one of {', '.join(get_args(choices))}")
