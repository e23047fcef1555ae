"""The interface of a problem."""

import math
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from enum import IntEnum
from typing import Any, NamedTuple

import numpy as np

from harlcli.core.drawing import Drawing
from harlcli.core.episode import TERMINATED, Episode
from harlcli.core.random import Random
from harlcli.jit.struct import Arrays, Fixed, Floats, Mask, Struct, Vector
from harlcli.jit.vector import lane, padded

MAX_ACTIONS = 512


class Dimension(NamedTuple):
    """One number of a state."""

    low: float
    high: float
    whole: bool = False  # takes whole values only
    categorical: bool = False  # neighbouring values have nothing in common

    @property
    def is_countable(self) -> bool:
        return self.whole and math.isfinite(self.high - self.low)


class Hosting(IntEnum):
    """Where a scenario's trials can be played, from the least to the most demanding."""

    COMPILED = 0  # in any thread
    HOLDS_GIL = 1  # in any thread, but in parallel only in processes
    OWN_PROCESS = 2  # users' Python, which may crash
    THIS_PROCESS = 3  # what cannot be sent to another


class Scenario(Struct):
    """A Markov decision process. The loop owns the state and the time limit."""

    actions: Fixed[int]
    trusted: Fixed[bool] = True  # otherwise every step is checked for NaN
    optimum: float = math.nan  # the best mean score possible in this trial, where it is known
    real_actions: Vector  # 1 in each lane that is not padding

    has_model = True  # whether `step` may be tried on any state
    no_model = ""  # otherwise why not

    def __init__(self, actions: int, dimensions: list[Dimension], time_limit: int) -> None:
        self.actions = actions
        self.real_actions = (np.arange(padded(actions)) < actions).astype(float)
        self.dimensions = dimensions
        self.time_limit = time_limit  # unless the config gives one
        self.score = "steps"  # or "return"
        self.shortest_path = True  # every step costs until a goal, so it needs no discount
        self.resumable = True  # whether its fields hold all its state, as a checkpoint needs
        self.draws_worlds = False  # whether each trial has a world of its own
        self.hosting = Hosting.COMPILED
        self.needs_masks = False  # whether it gives masks that do not follow from the state
        self.defines_success = True  # whether anything may say which episodes succeed
        self.trusts_bounds = False  # otherwise those of an untrusted scenario are checked
        self.first_action = 0  # what users call action 0
        self.action_choices: Sequence[Any] = range(actions)  # as the environment takes them
        self.has_binned_actions = False  # whether it would take the actions in between too
        self.reward_threshold: float | None = None  # the mean return at which it counts as solved

    @property
    def has_masks(self) -> bool:
        return type(self).allowed is not Scenario.allowed

    def begin_trial(self, rng: Random) -> None:
        """Draw whatever stays the same for a whole trial."""

    def start(self, state: Floats, rng: Random) -> None:
        raise NotImplementedError

    def step(self, state: Floats, action: int, rng: Random) -> tuple[float, int]:
        """Change `state` in place; return the reward and how the step leaves the episode."""
        raise NotImplementedError

    def allowed(self, state: Floats) -> Mask:
        """All but the padding, which is at most three lanes. Written so, it is a constant."""
        like, end = self.real_actions, self.actions
        return ~(lane(like, end) | lane(like, end + 1) | lane(like, end + 2))

    def after_step(self, episode: Episode) -> None:
        """Called for real steps only; `step` is also tried as a model."""

    def succeeded(self, state: Floats, episode: Episode) -> bool:
        return episode.ending == TERMINATED

    def successes(self, ended_early: Any, returns: Floats) -> Any:
        """Of another tool's episodes, as far as their lengths and returns tell; otherwise NaN."""
        is_plain = type(self).succeeded is Scenario.succeeded and self.defines_success
        return ended_early if is_plain else math.nan

    def knows_success(self) -> bool:
        """Whether anything says if the episode that has just ended succeeded."""
        return True

    def heuristic_value(self, state: Floats, action: int) -> float:
        """How good the scenario's hand-made heuristic finds an action."""
        raise NotImplementedError

    def draw(self, state: Floats) -> Drawing | None:
        """A picture of the state, if the scenario has one."""
        return None

    @contextmanager
    def opened(self) -> Iterator[None]:
        """Holds whatever a trial needs from outside compiled code."""
        yield

    def state_of(self, observation: Any) -> Floats:
        """The state behind an observation as users see it."""
        return np.asarray(observation, float).reshape(len(self.dimensions))

    def allowed_by(self, mask: Any) -> Any:
        """A flag for each action, from a mask as users see it."""
        if np.shape(mask) != (self.actions,):
            raise ValueError(f"the mask needs a flag for each of {self.actions} actions")
        return mask

    def state_dict(self) -> Arrays:
        """What a saved agent needs to know of this trial's world."""
        return {}

    def load_state_dict(self, saved: Arrays) -> None:
        """Become the world that a saved agent was trained in."""
