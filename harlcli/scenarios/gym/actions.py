"""Any of Gymnasium's action spaces as a finite list of actions."""

import itertools
import math
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray

from harlcli.core.scenario import MAX_ACTIONS
from harlcli.errors import SettingError
from harlcli.scenarios.gym.observations import parts_of

USUAL_BINS = {1: 5, 2: 3, 3: 3, 4: 3}  # by how many numbers there are to bin; beyond that, 2


class Actions(NamedTuple):
    """Every combination of the values of an action's numbers, with the last changing fastest."""

    choices: list[Any]  # as the environment takes them
    first: int  # the number of the first; only `Discrete` has numbers of its own
    bins: int | list[int] | None
    flags: NDArray[np.int64] | None  # for each choice, the flags of a mask that must allow it

    def allowed(self, mask: Any) -> Any:
        """From a mask with a flag for each value of each number, as MaskablePPO takes them."""
        flags = np.hstack(mask) if isinstance(mask, tuple | list) else np.asarray(mask)
        if self.flags is None or flags.shape != (self.flags.max() + 1,):
            raise ValueError("an action mask needs a flag for each value of each part of an action")
        return flags[self.flags].all(axis=1)


def finite_actions(space: spaces.Space[Any], bins: int | list[int] | None) -> Actions:
    boxes = sum(math.prod(leaf.shape) for leaf in _leaves(space) if isinstance(leaf, spaces.Box))
    if bins and not boxes:
        raise SettingError("scenario.action_bins", f"is for Box actions, and these are {space}")
    if isinstance(bins, list) and len(bins) != boxes:
        raise SettingError(
            "scenario.action_bins", f"has {len(bins)} entries, but an action has {boxes} to bin"
        )
    bins = bins or (USUAL_BINS.get(boxes, 2) if boxes else None)
    counts = iter(bins) if isinstance(bins, list) else itertools.repeat(bins or 0)
    axes = [axis for leaf in _leaves(space) for axis in _axes(leaf, counts)]
    if (size := math.prod(map(len, axes))) > MAX_ACTIONS:
        shown = f"{size:,}" if size < 10**12 else f"about 10^{math.log10(size):.0f}"
        key = "scenario.action_bins" if boxes else "scenario.id"
        raise SettingError(key, f"makes {shown} actions; the limit is {MAX_ACTIONS}")
    choices = [_assembled(space, iter(numbers)) for numbers in itertools.product(*axes)]
    ends = list(itertools.accumulate(map(len, axes), initial=0))
    flags = np.array([*itertools.product(*itertools.starmap(range, itertools.pairwise(ends)))])
    first = int(space.start) if isinstance(space, spaces.Discrete) else 0
    return Actions(choices, first, bins, None if boxes else flags)


def _leaves(space: spaces.Space[Any]) -> list[spaces.Space[Any]]:
    return [leaf for part in parts_of(space).values() for leaf in _leaves(part)] or [space]


def _axes(space: spaces.Space[Any], bins: Iterator[int]) -> list[Sequence[Any]]:
    """The values of each of its numbers."""
    match space:
        case spaces.Discrete():
            return [range(space.start, space.start + space.n)]
        case spaces.MultiDiscrete():
            return list(map(range, space.start.flat, (space.start + space.nvec).flat, strict=True))
        case spaces.MultiBinary():
            return [range(2)] * math.prod(space.shape)
        case spaces.Box() if space.is_bounded() and abs(space.high).max() < 1e30:
            ends = zip(space.low.ravel().tolist(), space.high.ravel().tolist(), strict=True)
            grids = [np.linspace(low, high, next(bins)) for low, high in ends]
            is_whole = not np.issubdtype(space.dtype or float, np.floating)
            return [np.unique(grid.round() if is_whole else grid).tolist() for grid in grids]
    raise SettingError(
        "scenario",
        f"its actions include {space}; harl takes Discrete, MultiDiscrete, MultiBinary, a Box with "
        "finite bounds, and a Tuple or Dict of those",
    )


def _assembled(space: spaces.Space[Any], numbers: Iterator[Any]) -> Any:
    match space:
        case spaces.Discrete():
            return next(numbers)
        case spaces.Tuple():
            return tuple(_assembled(part, numbers) for part in space)
        case spaces.Dict():
            return {key: _assembled(part, numbers) for key, part in space.items()}
    shape = space.shape or ()
    return np.fromiter(numbers, space.dtype, math.prod(shape)).reshape(shape)
