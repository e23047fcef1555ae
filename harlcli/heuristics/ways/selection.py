"""Advice that adds to the values on which a learner acts, and leaves its learning alone."""

from typing import TYPE_CHECKING

from harlcli.core.choice import NOISE, best_actions, best_score
from harlcli.core.context import Context
from harlcli.core.episode import Observation
from harlcli.core.heuristic import Heuristic
from harlcli.heuristics.ways.way import Way, spread
from harlcli.jit.struct import Mask, Vector
from harlcli.jit.vector import count, first, fma, lane, where

if TYPE_CHECKING:
    from harlcli.heuristics.settings import AdviceSettings


class Selection(Way):
    """Heuristically accelerated learning (Bianchi, Ribeiro and Costa, 2008)."""

    eta: float
    beta: float

    def __init__(self, given: AdviceSettings, heuristic: Heuristic, context: Context) -> None:
        super().__init__(given, heuristic, context)
        self.eta, self.beta = given.eta, given.beta

    def prefer(self, observation: Observation, q: Vector, preferences: Vector) -> Vector:
        """Q + ψ·score·(max Q − Q + η)^β"""
        scores, allowed = self.scores(observation, q), observation.allowed
        advised = scores > 0.0
        if self.must_spend():
            values = self.heuristic.values(observation, scores)
            self.spend(observation, values, best_actions(q, allowed, NOISE), advised)
        if not self.given:
            return preferences
        h = best_score(q, allowed) + self.eta - q
        if self.beta != 1.0:
            h = power(h, self.beta, advised)
        return where(advised, fma(self.weight * scores, h, preferences), preferences)


class Bonus(Way):
    """Action biasing (Knox and Stone, 2010)."""

    def prefer(self, observation: Observation, q: Vector, preferences: Vector) -> Vector:
        """Q + ψH, where H is the heuristic's value of each action."""
        h = self.offered_values(observation, q)
        return fma(self.weight, h, preferences) if self.given else preferences

    def offered_values(self, observation: Observation, q: Vector) -> Vector:
        values, allowed = self.values(observation, q), observation.allowed
        self.given = (self.weight > 0.0) & (spread(values, allowed) > 0.0)
        if self.must_spend():
            own = best_actions(q, allowed, NOISE)
            self.spend(observation, values, own, best_actions(values, allowed))
        return values


def power(bases: Vector, exponent: float, among: Mask) -> Vector:
    """`pow` is a slow call, so a whole power is a product, and any other is only taken `among`."""
    powers = bases.copy()
    if exponent == int(exponent):
        for _ in range(1, int(exponent)):
            powers = powers * bases
        return powers
    while count(among):
        action = first(among)
        powers[action] = bases[action] ** exponent
        among = among & ~lane(among, action)
    return powers
