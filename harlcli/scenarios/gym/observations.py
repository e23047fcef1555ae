"""Gymnasium's observations as flat lists of numbers."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from gymnasium import spaces

from harlcli.core.scenario import Dimension
from harlcli.errors import SettingError
from harlcli.jit.struct import Floats
from harlcli.settings import suggest

MAX_DIMENSIONS = 4096
HUGE = 1e30  # environments write "unbounded" as the largest float32
NUMERIC = spaces.Box | spaces.Discrete | spaces.MultiDiscrete | spaces.MultiBinary


@dataclass(frozen=True)
class Picked:
    indices: list[int]
    among: int


Space = spaces.Space[Any]
Writer = Callable[[Any], None]
Shape = tuple[int, ...] | Picked | dict[Any, "Shape"]
"""An array's; or the numbers to take from one; or that of each part of a tuple or a dict."""


class Observations(NamedTuple):
    dimensions: list[Dimension]
    shape: Shape
    chosen: list[int | str] | None  # the parts that are observed, unless all are
    left_out: list[str]  # those that are not numbers, and that nobody chose to leave out

    @classmethod
    def of(cls, space: Space, chosen: list[int | str] | None) -> Observations:
        left_out: list[str] = []
        shape = _shape(space, chosen, "", left_out)
        if not (size := _size(shape)):
            raise SettingError(
                "scenario.observe" if chosen else "scenario.id",
                f"there are no numbers to observe in {space!s:.300}; harl takes Box, Discrete, "
                "MultiDiscrete and MultiBinary, and a Tuple or Dict of those",
            )
        if size > MAX_DIMENSIONS:
            raise SettingError(
                "scenario.id",
                f"its observations have {size:,} numbers, and the limit is {MAX_DIMENSIONS:,}; "
                "`observe` or `wrappers` can make them fewer",
            )
        if left_out and isinstance(shape, dict):
            chosen = list(shape)
        return cls(_dimensions(space, shape), shape, chosen, left_out)


def _shape(space: Space, chosen: Sequence[Any] | None, name: str, left_out: list[str]) -> Shape:
    if isinstance(space, NUMERIC):
        shape = space.shape or ()
        if chosen and not all(isinstance(i, int) and i < math.prod(shape) for i in chosen):
            raise SettingError(
                "scenario.observe", f"must list indices from 0 to {math.prod(shape) - 1:,}"
            )
        return Picked(list(chosen), math.prod(shape)) if chosen else shape
    parts = parts_of(space)
    for key in chosen or ():
        if key not in parts:
            known = suggest(key, map(str, parts))
            raise SettingError("scenario.observe", f"{key!r} is not a part; {known}")
    if not parts:
        left_out.append(f"{name[1:]} ({type(space).__name__})")
    keys = chosen or [key for key in parts if key != "action_mask"]
    shapes = {key: _shape(parts[key], None, f"{name}.{key}", left_out) for key in keys}
    for key in chosen or ():
        if not _size(shapes[key]):
            raise SettingError("scenario.observe", f"{key!r} holds no numbers")
    return {key: shape for key, shape in shapes.items() if _size(shape)}


def parts_of(space: Space) -> dict[Any, Space]:
    """Those of a Tuple or a Dict; any other space has none."""
    if isinstance(space, spaces.Tuple):
        return dict(enumerate(space.spaces))
    return dict(space.spaces) if isinstance(space, spaces.Dict) else {}


def _size(shape: Shape) -> int:
    if isinstance(shape, dict):
        return sum(map(_size, shape.values()))
    return len(shape.indices) if isinstance(shape, Picked) else math.prod(shape)


def _dimensions(space: Any, shape: Shape) -> list[Dimension]:
    if isinstance(shape, dict):
        return [each for key, part in shape.items() for each in _dimensions(space[key], part)]
    if isinstance(space, spaces.Box):
        low, high, is_category = space.low, space.high, False
    elif isinstance(space, spaces.MultiBinary):
        low, high, is_category = np.zeros(space.shape, int), np.ones(space.shape, int), True
    else:
        count = space.n if isinstance(space, spaces.Discrete) else space.nvec
        low, high, is_category = space.start, space.start + count - 1, True
    whole, places = not np.issubdtype(space.dtype, np.floating), slice(None)
    ends = (
        np.ravel(end)[shape.indices if isinstance(shape, Picked) else places] for end in (low, high)
    )
    return [
        Dimension(a, b, True, True) if is_category else Dimension(_bound(a), _bound(b), whole)
        for a, b in zip(*(end.tolist() for end in ends), strict=True)
    ]


def _bound(value: float) -> float:
    return math.copysign(math.inf, value) if abs(value) >= HUGE else float(value)


def require_sizes(shape: Shape, observation: Any) -> None:
    """A writer does not check, and would spread one number over a whole vector."""
    if isinstance(shape, dict):
        for key, part in shape.items():
            require_sizes(part, observation[key])
    elif np.size(observation) != (
        size := shape.among if isinstance(shape, Picked) else _size(shape)
    ):
        raise ValueError(f"it has {np.size(observation):,} numbers in place of {size:,}")


def writer(shape: Shape, state: Floats) -> Writer:
    """A function that copies an observation of that shape into `state`."""
    if isinstance(shape, tuple):
        return partial(state.reshape(shape).__setitem__, ...)
    if isinstance(shape, Picked):
        indices = np.array(shape.indices)
        return lambda observation: state.__setitem__(..., np.asarray(observation).take(indices))
    writers, start = [], 0
    for key, part in shape.items():
        end = start + _size(part)
        writers.append((key, writer(part, state[start:end])))
        start = end

    def write(observation: Any) -> None:
        for key, write_part in writers:
            write_part(observation[key])

    return write
