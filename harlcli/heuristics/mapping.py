"""Carries advice from one scenario to another (Taylor, Stone and Liu, 2007)."""

from typing import TYPE_CHECKING

import numpy as np
from pydantic import Field

from harlcli.core.scenario import Scenario
from harlcli.errors import SettingError
from harlcli.jit.struct import Fixed, Floats, Integers, Struct, Table, Vector, zeros
from harlcli.jit.vector import padded
from harlcli.settings import Index, Settings, by_shape

MAX_VIEWS = 64
MAPPING = "For a source from another scenario: how to view this one as that, or a list of views."


class View(Settings):
    """A way to see this scenario as the source's. Dimensions and actions are numbered from 0."""

    dimensions: list[Index] | None = Field(
        None,
        min_length=1,
        description="For each of the source's dimensions, the one here; by default the same.",
    )
    actions: list[Index | None] | None = Field(
        None,
        description="For each action here, the source's, or null for none; by default the same.",
    )


if TYPE_CHECKING:
    Views = View | list[View]
else:
    Views = by_shape(block=View, list=list[View])


def views_of(given: Views | None, scenario: Scenario) -> list[View]:
    """With their defaults filled in."""
    views = given if isinstance(given, list) else [given or View()]
    if not 1 <= len(views) <= MAX_VIEWS:
        raise SettingError("heuristic.mapping", f"a list takes from 1 to {MAX_VIEWS} views")
    own = {"dimensions": range(len(scenario.dimensions)), "actions": range(scenario.actions)}
    return [View.model_validate(own | view.model_dump(exclude_none=True)) for view in views]


class Mapping(Struct):
    """The source has `dimensions` and `actions`."""

    views: Fixed[int]
    dimensions: Fixed[int]
    actions: Fixed[int]
    places: Integers  # for each view and dimension, the one here
    counterparts: Table  # for each view and action, 1 for each action here that stands for it
    state: Floats

    def __init__(
        self, views: list[View], scenario: Scenario, dimensions: int, actions: int
    ) -> None:
        super().__init__(views=len(views), dimensions=dimensions, actions=actions)
        self.state = zeros(dimensions)
        self.counterparts = zeros((len(views) * actions, padded(scenario.actions)))
        for number, view in enumerate(views):
            self._check(view, scenario)
            for ours, theirs in enumerate(view.actions or ()):
                if theirs is not None:
                    self.counterparts[number * actions + theirs, ours] = 1.0
        self.places = np.array([view.dimensions for view in views]).ravel()

    def _check(self, view: View, scenario: Scenario) -> None:
        places, actions, size = view.dimensions or [], view.actions or [], len(scenario.dimensions)
        named = [action for action in actions if action is not None]
        demands = {
            f"`dimensions` must list {self.dimensions}, as the source has, of the {size} here": (
                len(places) == self.dimensions and max(places) < size
            ),
            f"`actions` must give each of the {scenario.actions} here one of the source's "
            f"{self.actions}, or null": (
                len(actions) == scenario.actions and named and max(named) < self.actions
            ),
        }
        for demand, is_met in demands.items():
            if not is_met:
                raise SettingError("heuristic.mapping", f"{demand}; both are numbered from 0")

    def look(self, state: Floats, view: int) -> None:
        """Leave the source's state in `self.state`."""
        for d in range(self.dimensions):
            self.state[d] = state[self.places[view * self.dimensions + d]]

    def ours(self, view: int, action: int) -> Vector:
        return self.counterparts[view * self.actions + action]  # type: ignore[no-any-return]
