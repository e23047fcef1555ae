"""The settings of case-based advice, and the checks of its cases."""

import math
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar, Literal

import numpy as np
from numpy.typing import NDArray
from pydantic import Field
lazy from scipy.spatial import KDTree

from harlcli.core.context import Context
from harlcli.core.heuristic import Heuristic
from harlcli.core.scenario import Dimension
from harlcli.errors import InputError, SettingError
from harlcli.heuristics.cases.nearest import NearestCase
from harlcli.heuristics.cases.reading import Cases, read_cases
from harlcli.heuristics.cases.tree import KdTree
from harlcli.heuristics.mapping import MAPPING, Mapping, Views, views_of
from harlcli.heuristics.settings import PSI, AdviceSettings
from harlcli.jit.struct import Vector, zeros
from harlcli.jit.vector import padded
from harlcli.rates import Rate
from harlcli.settings import File, Index, Weight, by_shape

MAX_DIMENSIONS = 256  # a point is one vector
FAR = 1e6  # beyond any radius: the distance between two categories
OVERSHOOT = 0.2  # of a dimension's range, by which a case may pass its bounds

if TYPE_CHECKING:
    Column = int | str
else:
    Column = by_shape(number=Index, word=str)


class CasesSettings(AdviceSettings):
    """The action of the nearest state in a file of demonstrations."""

    knows_in_advance: ClassVar[bool] = True
    max_file_bytes: ClassVar[int] = 2**27

    name: Literal["cases"]
    file: File = Field(description="A CSV file with a state and an action in each row.")
    columns: list[Column] | None = Field(
        None,
        min_length=1,
        description="The state's columns, by name or place from 0; by default all that may be.",
    )
    action: Column | None = Field(
        None, description="The action's column; by default the one called so, or the last."
    )
    radius: Weight | None = Field(
        None, description="No advice beyond this distance, in units of the cases' own range."
    )
    mapping: Views | None = Field(None, description=MAPPING)
    psi: Rate = Field(0.5, description=PSI)

    def build(self, context: Context) -> Heuristic:
        scenario, views = context.scenario, views_of(self.mapping, context.scenario)
        size = len(views[0].dimensions or ())
        actions = 1 + max(action or 0 for view in views for action in view.actions or [0])
        mapping = Mapping(views, scenario, size, actions)
        dimensions = tuple(scenario.dimensions[d] for d in mapping.places[:size])
        choices = scenario.action_choices if self.mapping is None else range(actions)
        if size > MAX_DIMENSIONS:
            raise SettingError(
                "heuristic.name",
                f"`cases` takes states of up to {MAX_DIMENSIONS} numbers, not {size}",
            )
        tree, scale = _case_base(
            self.file,
            context.files[self.file],
            tuple(self.columns or ()),
            self.action,
            dimensions,
            tuple(tuple(_numbers(choice)) for choice in choices),
            self.mapping is None and scenario.has_binned_actions,
        )
        radius = FAR / 2 if self.radius is None else min(self.radius, FAR / 2)
        return NearestCase(tree.sharing(), scale, mapping, radius)


@lru_cache(maxsize=4)  # every batch of trials builds its heuristic anew
def _case_base(
    path: Path,
    content: bytes,
    columns: tuple[Column, ...],
    action: Column | None,
    dimensions: tuple[Dimension, ...],
    choices: tuple[tuple[float, ...], ...],
    are_binned: bool,
) -> tuple[KdTree, Vector]:
    """With what a state is multiplied by to give a point of the tree."""
    cases = read_cases(path, content, len(dimensions), columns, action)
    actions = _nearest_actions(path, cases, np.array(choices), are_binned)
    _require_possible(path, cases, dimensions)
    states, labels = _by_majority(cases.states, actions)
    spans, scale = np.ptp(states, axis=0), zeros(padded(len(dimensions)))
    for d, dimension in enumerate(dimensions):
        declared = dimension.high - dimension.low
        span = spans[d] if spans[d] > 1e-12 else declared if 0 < declared < math.inf else 1.0
        scale[d] = FAR if dimension.categorical else 1 / span
    return KdTree.over(states * scale[: len(dimensions)], labels), scale


def _numbers(action: Any) -> list[float]:
    if not isinstance(action, tuple | dict):
        return list(np.ravel(action).tolist())
    parts = action.values() if isinstance(action, dict) else action
    return [number for part in parts for number in _numbers(part)]


def _nearest_actions(
    path: Path, cases: Cases, choices: NDArray[np.float64], are_binned: bool
) -> NDArray[np.int64]:
    """The number of each case's action. One between bins goes to the nearest."""
    if (size := cases.actions.shape[1]) != choices.shape[1]:
        raise InputError(f"{path}: its actions have {size} numbers, not {choices.shape[1]}")
    taken = np.nan_to_num(cases.actions, nan=1e100, posinf=1e100, neginf=-1e100)
    distances, nearest = KDTree(choices).query(taken)
    margin = OVERSHOOT * np.ptp(choices, axis=0)
    is_outside = ((taken < choices[0] - margin) | (taken > choices[-1] + margin)).any(axis=1)
    for row in np.flatnonzero(is_outside if are_binned else distances > 0)[:1]:
        action, first, last = (
            " ".join(f"{n:g}" for n in each)
            for each in (cases.actions[row], choices[0], choices[-1])
        )
        raise InputError(
            f"{path}:{cases.lines[row]}: {action} is not one of the actions, {first} to {last}"
        )
    return np.asarray(nearest, np.int64)


def _require_possible(path: Path, cases: Cases, dimensions: tuple[Dimension, ...]) -> None:
    """Columns in the wrong order show here, as a rule."""
    for d, (low, high, _, _) in enumerate(dimensions):
        values, margin = cases.states[:, d], OVERSHOOT * (high - low)
        for row in np.flatnonzero((values < low - margin) | (values > high + margin))[:1]:
            raise InputError(
                f"{path}:{cases.lines[row]}: {values[row]:g} is far outside [{low:g}, {high:g}], "
                f"the bounds of dimension {d} (from 0); `heuristic.columns` can reorder the columns"
            )


def _by_majority(
    states: NDArray[np.float64], actions: NDArray[np.int64]
) -> tuple[NDArray[np.float64], NDArray[np.int64]]:
    """Each distinct state, with the action taken there most often; of equals, the lowest."""
    order = np.lexsort((actions, *states.T))
    states, actions = states[order], actions[order]
    is_new_state = np.append(True, (states[1:] != states[:-1]).any(axis=1))
    pairs = np.flatnonzero(is_new_state | np.append(True, actions[1:] != actions[:-1]))
    counts, owners = np.diff(pairs, append=len(states)), np.cumsum(is_new_state)[pairs]
    best = pairs[np.lexsort((-counts, owners))][is_new_state[pairs]]
    return states[best], actions[best]
