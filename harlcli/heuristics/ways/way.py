"""What all ways share: a weight ψ that may decay, a window of episodes, and a budget."""

import re
from typing import TYPE_CHECKING

import numpy as np

from harlcli.core.advice import Advice
from harlcli.core.choice import best_score
from harlcli.core.context import Context
from harlcli.core.episode import Episode, Observation, Transition
from harlcli.core.heuristic import Heuristic, no_advice
from harlcli.core.random import ADVICE, HEURISTIC, Random
from harlcli.core.schedule import SMALLEST, Schedule
from harlcli.core.trial import NEVER
from harlcli.jit.struct import Arrays, Fixed, Mask, Vector
from harlcli.jit.vector import count

if TYPE_CHECKING:
    from harlcli.heuristics.settings import AdviceSettings

PSI = "advice.psi"  # in a saved agent
# Without a floor, ψ ends below this share of its start. Any ψ at all decides where Q is flat.
NEGLIGIBLE = 1e-3


class Way(Advice):
    """Before its window, a heuristic learns but is not heard. After it, or once ψ or the
    budget is spent, it is not called at all. Under evaluation ψ is as training left it."""

    is_counted: Fixed[bool] = True
    steers: Fixed[bool] = True

    varies: Fixed[bool]  # otherwise none of its limits is checked, which is quicker
    heuristic: Heuristic
    rng: Random
    psi: Schedule
    fade: float
    weight: float  # ψ in the state at hand
    first_episode: int
    last_episode: int
    episode: int  # from 1
    has_budget: bool
    budget: int
    left: int  # of the budget
    importance: float
    mistakes_only: bool
    is_evaluated: bool  # whether it is a part of a saved agent's policy
    is_over: bool
    given: bool

    def __init__(self, given: AdviceSettings, heuristic: Heuristic, context: Context) -> None:
        super().__init__(heuristic=heuristic, rng=Random(), psi=given.schedule())
        self.fade = 1.0 if given.fade is None else given.fade
        self.is_evaluated = given.advises_saved_agents
        self.first_episode, last = given.episodes or (1, None)
        self.last_episode, self.has_budget = last or NEVER, given.budget is not None
        if budget := given.budget:
            self.budget, self.importance = budget.size, budget.importance
            self.mistakes_only = budget.mistakes_only
        self.varies = not given.is_constant or self.fade < 1.0

    def begin_trial(self, key: np.uint64) -> None:
        self.rng.seed(key, ADVICE)
        self.heuristic.rng.seed(key, HEURISTIC)
        self.heuristic.begin_trial()
        self.psi.begin_trial()
        self.episode, self.left = 0, self.budget
        self.is_over = not (self.training or self.is_evaluated) or self.is_spent()
        self.reset()

    def reset(self) -> None:
        """Forget what the way itself has learned."""

    def begin_episode(self, observation: Observation) -> None:
        self.episode += self.training
        self.is_over |= self.episode > self.last_episode
        self.weight = self.psi.value if self.is_due() else 0.0
        if not self.is_idle():
            self.heuristic.begin_episode(observation)

    def is_due(self) -> bool:
        return not self.is_over and (self.episode >= self.first_episode or not self.training)

    def is_idle(self) -> bool:
        return self.varies and self.is_over

    def must_spend(self) -> bool:
        return self.varies and self.has_budget and self.given

    def is_spent(self) -> bool:
        return self.has_budget and self.left == 0

    def scores(self, observation: Observation, q: Vector) -> Vector:
        """The heuristic's. It sets `given`."""
        self.given = False
        if self.is_idle():
            return no_advice(observation.allowed)
        scores = self.heuristic.scores(observation, q)
        self.given = (self.weight > 0.0) & (count((scores > 0.0) & observation.allowed) > 0)
        return scores

    def values(self, observation: Observation, q: Vector) -> Vector:
        """The heuristic's; 0 once it is over."""
        scores = self.scores(observation, q)
        return scores if self.is_idle() else self.heuristic.values(observation, scores)

    def spend(self, observation: Observation, values: Vector, own: Mask, advised: Mask) -> None:
        """Withhold advice that is not worth a piece of the budget (Torrey and Taylor, 2013).
        `own` are the actions that the learner might take by itself."""
        is_important = spread(values, observation.allowed) >= self.importance
        self.given = is_important and (count(own & ~advised) > 0 or not self.mistakes_only)
        if self.given and not observation.is_last:
            self.left -= 1
            self.is_over = self.is_spent()

    def was_given(self) -> bool:
        return self.given

    def after_select(self, observation: Observation, action: int) -> None:
        if not self.is_idle():
            self.heuristic.after_select(observation, action)
        self.follow(observation, action)
        if self.is_idle():
            self.weight = 0.0
        elif self.varies and not observation.is_last:
            self.decay()

    def follow(self, observation: Observation, action: int) -> None:
        """Told the agent's action in every state."""

    def decay(self) -> None:
        if min(self.fade, self.psi.per_step) == 1.0:
            return
        before = self.psi.value
        if self.training and self.is_due():
            self.psi.after_step()
        if self.weight > SMALLEST:
            self.weight *= self.fade * (self.psi.value / before)

    def observe(self, transition: Transition) -> None:
        if not self.is_idle():
            self.heuristic.observe(transition)

    def end_episode(self, episode: Episode) -> None:
        if not self.is_idle():
            self.heuristic.end_episode(episode)
        if self.is_due():
            self.psi.after_episode()
            self.after_advised_episode(episode)
            has_floor = self.psi.floor > SMALLEST
            self.is_over = self.psi.value < NEGLIGIBLE * self.psi.start and not has_floor

    def after_advised_episode(self, episode: Episode) -> None:
        pass

    def largest_weight(self) -> float:
        return self.heuristic.largest_weight()

    @property
    def needs_history(self) -> bool:
        return not self.is_over and (self.fade < 1.0 or self.heuristic.needs_history)

    def state_dict(self) -> Arrays:
        psi = {PSI: np.array(self.psi.value if self.is_due() else 0.0)} if self.varies else {}
        return {**psi, **self.heuristic.state_dict()}

    def load_state_dict(self, saved: Arrays) -> None:
        if PSI in saved and not self.training:
            self.psi.value = float(saved[PSI])
            self.is_over |= self.psi.value == 0.0
        if self.training:  # it may continue a member of a list, whatever its place was
            saved = {**{re.sub(r"^\d+\.", "", name): saved[name] for name in saved}, **saved}
        self.heuristic.load_state_dict(saved)

    def load_source(self, source: Arrays) -> None:
        self.heuristic.load_source(source)


def spread(values: Vector, allowed: Mask) -> float:
    """The greatest value less the least."""
    return best_score(values, allowed) + best_score(-values, allowed)
