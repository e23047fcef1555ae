"""Double Q-learning (van Hasselt, 2010; Sutton and Barto, 2018, section 6.7)."""

from typing import ClassVar, Literal

import numpy as np
from pydantic import Field

from harlcli.agents.action_value import ActionValueAgent, Experience
from harlcli.agents.settings import ActionValueSettings
from harlcli.agents.td.traces import one_step_update
from harlcli.core.advice import Advice
from harlcli.core.choice import NOISE, pick_best
from harlcli.core.context import Context
from harlcli.core.episode import Observation
from harlcli.core.representation import ActionValues, largest_magnitude
from harlcli.jit.struct import Arrays, Vector
from harlcli.rates import Rate


class DoubleQSettings(ActionValueSettings):
    """Q-learning with two tables: one picks the next action and the other values it."""

    takes_action_potentials: ClassVar[bool] = False

    name: Literal["double_q"]
    alpha: Rate = Field(0.75, description="Step size, shared out among the layers.")

    @property
    def keeps_more_than_q(self) -> str:
        return "name"

    def build(self, context: Context, advice: Advice) -> DoubleQ:
        return DoubleQ(self, context, advice)


class DoubleQ(ActionValueAgent):
    """Acts on the mean of its two tables."""

    other: ActionValues

    def __init__(self, given: DoubleQSettings, context: Context, advice: Advice) -> None:
        super().__init__(given, context, advice)
        self.other = context.representation.action_values(self.actions)

    def values(self, observation: Observation) -> Vector:
        features = observation.features
        return 0.5 * (self.q.values(features) + self.other.values(features))

    def learn(self, experience: Experience) -> None:
        """Q₁ ← Q₁ + α(R + γQ₂(S′, argmax Q₁(S′, ·)) − Q₁), or the other way round  (6.10)"""
        rng, reached = self.learner_rng, experience.next_observation
        q1, q2 = (self.q, self.other) if rng.random() < 0.5 else (self.other, self.q)
        best = pick_best(q1.values(reached.features), reached.allowed, rng, NOISE)
        target = self.target(experience, q2.values(reached.features)[best])
        one_step_update(
            q1, experience.observation.features, experience.action, target, self.alpha.value
        )

    def reset_trial(self) -> None:
        self.other.reset(self.initial_value)

    def largest_weight(self) -> float:
        return max(largest_magnitude(self.q.weights), largest_magnitude(self.other.weights))

    def state_dict(self) -> Arrays:
        both = np.stack([self.q.dense(), self.other.dense()])
        with np.errstate(all="ignore"):  # they may have diverged
            return {**super().state_dict(), "weights": both.mean(axis=0), "both_weights": both}

    def load_state_dict(self, saved: Arrays) -> None:
        super().load_state_dict(saved)
        first, second = saved.get("both_weights", [saved["weights"]] * 2)
        self.q.load(first)
        self.other.load(second)
