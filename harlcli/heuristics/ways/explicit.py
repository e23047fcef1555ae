"""Policy-invariant explicit shaping (Behboudian and others, 2020)."""

from typing import TYPE_CHECKING

from harlcli.core.choice import best_score, one_hot
from harlcli.core.context import Context
from harlcli.core.episode import Observation
from harlcli.core.heuristic import Heuristic
from harlcli.core.representation import RECENT, ActionValues, Representation
from harlcli.heuristics.ways.selection import Bonus
from harlcli.jit.struct import Arrays, Vector, zeros
from harlcli.jit.vector import fma, padded

if TYPE_CHECKING:
    from harlcli.heuristics.settings import AdviceSettings

WEIGHTS = "advice.weights"  # in a saved agent
ALPHA, GAMMA = 0.5, 0.9


class Explicit(Bonus):
    """A second table A learns by SARSA from the advice's rewards, and Q from the true ones.

    An action's reward is its value less that of the best. So following advice earns 0, and A does
    not come to favour long episodes, or whichever action was tried first.
    """

    representation: Representation
    table: ActionValues  # A
    alpha: float
    gamma: float
    here: Vector  # A(x, ·) in the latest state
    rewards: Vector
    last_action: int
    last_reward: float

    def __init__(self, given: AdviceSettings, heuristic: Heuristic, context: Context) -> None:
        super().__init__(given, heuristic, context)
        self.representation, actions = context.representation, context.scenario.actions
        self.table = self.representation.action_values(actions)
        alpha = ALPHA if given.alpha is None else given.alpha
        self.alpha = alpha * self.representation.step_size_scale
        self.gamma = GAMMA if given.gamma is None else given.gamma
        self.here, self.rewards = zeros((2, padded(actions)))

    def reset(self) -> None:
        self.table.reset(0.0)

    def prefer(self, observation: Observation, q: Vector, preferences: Vector) -> Vector:
        """Q + ψA"""
        h = self.offered_values(observation, q)
        if not self.weight:
            return preferences
        self.rewards = h - best_score(h, observation.allowed) if self.given else 0.0 * h
        self.here = self.table.values(observation.features)
        return fma(self.weight, self.here, preferences)

    def follow(self, observation: Observation, action: int) -> None:
        if self.training and self.weight:
            if observation.step > 0:
                self.learn(observation, action)
            self.last_action, self.last_reward = action, self.rewards[action]

    def learn(self, reached: Observation, action: int) -> None:
        features = self.representation.features((reached.step - 1) % RECENT)
        target = self.last_reward + (0.0 if reached.terminal else self.gamma * self.here[action])
        delta = target - self.table.values(features)
        self.table.step(features, self.alpha * delta * one_hot(self.last_action, delta))

    def state_dict(self) -> Arrays:
        return {**super().state_dict(), WEIGHTS: self.table.dense()}

    def load_state_dict(self, saved: Arrays) -> None:
        super().load_state_dict(saved)
        if WEIGHTS in saved:
            self.table.load(saved[WEIGHTS])
