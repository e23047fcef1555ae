"""Base classes for your own scenario, heuristic or learner.

Methods are compiled with Numba, together with any plain functions that they call. A field declared
as `name: float = default` (or `int`, or `bool`) can be set from the config's `params` and swept
without compiling again. Arrays, declared as `name: Floats` or `name: Integers`, are made in
`__init__`. Every trial starts from the values that the fields had after `__init__`.
"""

from collections.abc import Sequence
from typing import Any, ClassVar, NamedTuple

import numpy as np
from numpy.typing import NDArray

from harlcli.core.random import Random
from harlcli.core.representation import SPARE, ActionValues, Representation
from harlcli.jit.struct import Fixed, Floats, Integers, Struct, Vector
from harlcli.jit.vector import lane, where

__all__ = [
    "NO_ADVICE",
    "Floats",
    "Heuristic",
    "Integers",
    "Learner",
    "Q",
    "Random",
    "Scenario",
    "Step",
]

NO_ADVICE = -(2**31)  # no action space starts this low


class Scenario(Struct):
    """A problem whose whole state is an array of numbers."""

    actions: ClassVar[int] = 0
    bounds: ClassVar[Sequence[tuple[float, float] | range]] = ()
    max_steps: ClassVar[int] = 1000
    score: ClassVar[str] = "return"

    def begin_trial(self, rng: Random) -> None:
        """Draw whatever stays the same for a whole trial."""

    def start(self, state: Floats, rng: Random) -> None:
        """Fill in an episode's first state; it arrives as zeros."""
        raise NotImplementedError

    def step(self, state: Floats, action: int, rng: Random) -> tuple[float, bool]:
        """Change `state` in place; return the reward and whether the episode has terminated.

        Forward advice also calls this on copies of the state, so change nothing else.
        """
        raise NotImplementedError

    def succeeded(self, state: Floats, terminated: bool) -> bool:
        """Whether an episode that ended in `state` is a success."""
        return terminated


class LearnerView(Struct):
    """What the learner makes of the state in which a heuristic was last asked."""

    q: Floats  # for each action, from 0
    features: Floats  # the numbers of the active tiles, or the values of any other features


class Heuristic(Struct):
    """A rule that advises a learner, by any one of `advise`, `score` and `potential`.

    harl sets the three constants and `learner` before it calls `__init__`.
    """

    actions: ClassVar[int] = 0  # how many there are
    bounds: ClassVar[NDArray[np.float64]] = np.zeros((0, 2))  # low and high, for each dimension
    feature_count: ClassVar[int] = 0
    _if_uncompilable: ClassVar[str] = ". With `compile: false` it runs as plain Python"

    learner: LearnerView

    def advise(self, state: Floats, rng: Random) -> int | None:
        """An action; or `NO_ADVICE`, or nothing."""
        return NO_ADVICE

    def score(self, state: Floats, scores: Floats, rng: Random) -> None:
        """Fill in how good each action is, from action 0; `scores` arrives as zeros."""

    def potential(self, state: Floats) -> float:
        """How good the state is, for `apply: shaping` and `apply: initial`."""
        return 0.0

    def before_episode(self, state: Floats) -> None:
        """`state` is the episode's first."""

    def after_step(self, state: Floats, action: int, reward: float) -> None:
        """`action` earned `reward` and led to `state`."""

    def after_episode(self, success: bool) -> None:
        pass


class Step(NamedTuple):
    """S, A, R, S′, A′, with the rates in force. Actions are numbered from 0."""

    state: Floats
    action: int
    reward: float
    next_state: Floats
    next_action: int
    next_max: float  # the greatest Q in `next_state`, among the actions allowed there
    terminated: bool
    alpha: float
    gamma: float


class Q(Struct):
    """The action values that a `Learner` learns, on whatever features `tiling` gives."""

    actions: Fixed[int]
    dimensions: Fixed[int]
    representation: Representation
    table: ActionValues
    lanes: Vector  # one for each action
    scale: float  # of a step size

    def value(self, state: Floats, action: int) -> float:
        return float(self.table.values(self.features(state, action))[action])

    def add(self, state: Floats, action: int, amount: float) -> None:
        """Move Q(state, action) by `amount`, and its neighbours with it."""
        features = self.features(state, action)
        self.table.step(features, self.scale * amount * self.one_hot(action))

    def add_trace(self, state: Floats, action: int) -> None:
        """e ← e + φ. Traces are cleared after each episode."""
        phi = self.one_hot(action)
        self.table.add(self.features(state, action), phi, 0.0 * phi)

    def follow_traces(self, amount: float) -> None:
        """θ ← θ + amount·e, on the scale of `add`."""
        self.table.follow_traces(self.scale * amount)

    def decay_traces(self, factor: float) -> None:
        if not 0.0 <= factor <= 1.0:
            raise ValueError("traces decay by a factor from 0 to 1")
        self.table.decay_traces(factor)

    def features(self, state: Floats, action: int) -> Any:
        if len(state) != self.dimensions or not 0 <= action < self.actions or action != int(action):
            raise ValueError("`q` was given a state of another length, or an unknown action")
        return self.representation.store(state, SPARE)

    def one_hot(self, action: int) -> Vector:
        return where(lane(self.lanes, action), 1.0, 0.0)


class Learner(Struct):
    """A rule that learns `q`. harl acts ε-greedily on that, with any heuristic's advice."""

    def update(self, q: Q, step: Step, rng: Random) -> None:
        raise NotImplementedError

    def after_episode(self, q: Q) -> None:
        pass
