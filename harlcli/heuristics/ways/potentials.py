"""Advice as a potential Φ, which is ψ times the heuristic's values."""

from typing import TYPE_CHECKING

import numpy as np

from harlcli.core.context import Context
from harlcli.core.episode import RUNNING, Observation
from harlcli.core.heuristic import Heuristic
from harlcli.core.representation import ActionValues, Observer
from harlcli.heuristics.ways.way import Way
from harlcli.jit.struct import Fixed, Floats, Vector, zeros
from harlcli.jit.vector import count, padded

if TYPE_CHECKING:
    from harlcli.heuristics.settings import AdviceSettings

SAMPLES_PER_FEATURE, LEAST_SAMPLES = 20, 20_000


class Shaping(Way):
    """The learner sees r + γΦ′ − Φ (Ng, Harada and Russell, 1999). Its Q then tends to Q* − Φ, so
    where Φ depends on the action it acts on Q + Φ (Wiewiora, Cottrell and Elkan, 2003)."""

    steers: Fixed[bool] = False

    potentials: Vector  # Φ(x, ·) in the latest state
    largest: float

    def __init__(self, given: AdviceSettings, heuristic: Heuristic, context: Context) -> None:
        super().__init__(given, heuristic, context)
        self.looks_ahead = not (heuristic.values_states or given.shapes_as_published)
        self.is_evaluated &= self.looks_ahead
        self.potentials = zeros(padded(context.scenario.actions))

    def reset(self) -> None:
        self.largest = 0.0

    def shape(self, observation: Observation, q: Vector) -> Vector:
        self.potentials = potentials = self.weight * self.values(observation, q)
        self.given = count((abs(potentials) > 0.0) & observation.allowed) > 0
        return q + potentials if self.looks_ahead else q

    def potential(self, action: int) -> float:
        return float(self.potentials[action])

    def follow(self, observation: Observation, action: int) -> None:
        self.largest = max(self.largest, abs(self.potential(action)))

    def largest_potential(self) -> float:
        return self.largest


class Initial(Way):
    """Adds Φ to the learner's first Q (Wiewiora, 2003). A table is set state by state; other
    features are fitted to random states, by steps that shrink from a whole one to none."""

    is_counted: Fixed[bool] = False
    steers: Fixed[bool] = False
    initialises = True

    observer: Observer
    q: ActionValues
    real_actions: Vector
    is_table: bool
    samples: int
    step_size_scale: float
    low: Floats
    sides: Floats  # the width of each dimension, or the number of its whole values
    is_whole: Floats
    state: Floats

    def __init__(self, given: AdviceSettings, heuristic: Heuristic, context: Context) -> None:
        super().__init__(given, heuristic, context)
        scenario, features = context.scenario, context.representation
        self.varies = True  # it is over before the first episode
        self.observer, self.q = Observer(scenario, features, context.tiles), context.q
        self.real_actions, self.is_table = scenario.real_actions, features.is_table
        self.step_size_scale, self.state = features.step_size_scale, zeros(len(context.bounds))
        self.is_whole = np.array([dimension.whole for dimension in scenario.dimensions], float)
        self.low, high = np.array(context.bounds, float).T.copy()
        self.sides = high - self.low + self.is_whole
        fitted = round(SAMPLES_PER_FEATURE * features.size * features.step_size_scale)
        self.samples = features.size if self.is_table else max(fitted, LEAST_SAMPLES)

    def reset(self) -> None:
        self.is_over = True

    def initialise(self) -> None:
        q, start = self.q, self.q.values(self.sample(0).features)
        for number in range(self.samples):
            observation = self.sample(number)
            scores = self.heuristic.scores(observation, start)
            target = start + self.psi.value * self.heuristic.values(observation, scores)
            alpha = 1.0 if self.is_table else self.step_size_scale * (1.0 - number / self.samples)
            errors = (target - q.values(observation.features)) * self.real_actions
            q.step(observation.features, alpha * errors)

    def sample(self, number: int) -> Observation:
        for d in range(len(self.state)):
            if self.is_table:
                number, place = divmod(number, int(self.sides[d]))
                self.state[d] = self.low[d] + place
            else:
                value = self.low[d] + self.sides[d] * self.rng.random()
                self.state[d] = np.floor(value) if self.is_whole[d] else value
        return self.observer.observe(self.state, self.real_actions > 0.0, 0, RUNNING)
