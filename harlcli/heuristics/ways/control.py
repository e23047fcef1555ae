"""Advice that takes the learner's place in some steps."""

from typing import TYPE_CHECKING

import numpy as np

from harlcli.core.choice import pick_best
from harlcli.core.context import Context
from harlcli.core.episode import Episode, Observation
from harlcli.core.heuristic import Heuristic
from harlcli.heuristics.ways.way import Way
from harlcli.jit.struct import Arrays, Vector
from harlcli.jit.vector import lane, largest

if TYPE_CHECKING:
    from harlcli.heuristics.settings import AdviceSettings

HORIZON = "advice.horizon"  # in a saved agent


class Control(Way):
    """Control sharing (Knox and Stone, 2010); with `fade`, π-reuse (Fernández and Veloso, 2006)."""

    def override(self, observation: Observation, q: Vector, action: int) -> int:
        scores = self.scores(observation, q)
        advised = (scores > 0.0) & observation.allowed
        self.given = self.given and self.takes_over(observation, scores)
        if self.must_spend():
            values = self.heuristic.values(observation, scores)
            self.spend(observation, values, lane(q, action), advised)
        if not self.given or advised[action]:
            return action
        return pick_best(q, advised, self.rng)

    def takes_over(self, observation: Observation, scores: Vector) -> bool:
        """With chance ψ. Evaluation does whichever is likelier."""
        return self.weight * largest(scores) > (self.rng.random() if self.training else 0.5)


class RollIn(Control):
    """Jump-start learning (Uchendu and others, 2023): the adviser plays ψ·horizon steps first."""

    first_horizon: int
    horizon: int
    measures: bool  # whether the horizon is the length of the first advised episode
    is_measuring: bool

    def __init__(self, given: AdviceSettings, heuristic: Heuristic, context: Context) -> None:
        super().__init__(given, heuristic, context)
        self.measures = given.horizon is None
        self.first_horizon = context.max_steps if given.horizon is None else given.horizon

    def reset(self) -> None:
        self.horizon, self.is_measuring = self.first_horizon, self.measures

    def takes_over(self, observation: Observation, scores: Vector) -> bool:
        return observation.step + 1 <= self.weight * self.horizon

    def after_advised_episode(self, episode: Episode) -> None:
        if self.is_measuring:
            self.horizon, self.is_measuring = episode.steps, False

    @property
    def needs_history(self) -> bool:
        return not self.is_over and self.psi.value * self.horizon >= 1.0

    def state_dict(self) -> Arrays:
        return {**super().state_dict(), HORIZON: np.array(self.horizon)}

    def load_state_dict(self, saved: Arrays) -> None:
        super().load_state_dict(saved)
        if not self.training:
            self.horizon = int(saved[HORIZON])
