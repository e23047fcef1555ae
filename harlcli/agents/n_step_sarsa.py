"""n-step SARSA (Sutton and Barto, 2018, section 7.2), at a cost that does not grow with n."""

from typing import Literal

import numpy as np
from pydantic import Field

from harlcli.agents.action_value import ActionValueAgent, Experience
from harlcli.agents.settings import ActionValueSettings
from harlcli.agents.td.traces import one_step_update
from harlcli.core.advice import Advice
from harlcli.core.context import Context
from harlcli.core.episode import Episode
from harlcli.core.representation import SPARE, StateStore
from harlcli.jit.struct import Floats, Integers, zeros
from harlcli.settings import Whole


class NStepSarsaSettings(ActionValueSettings):
    """SARSA that bootstraps after n steps."""

    name: Literal["n_step_sarsa"]
    n: Whole = Field(4, ge=1, le=100_000, description="Rewards in each return; 1 is plain SARSA.")

    def build(self, context: Context, advice: Advice) -> NStepSarsa:
        return NStepSarsa(self, context, advice)


class NStepSarsa(ActionValueAgent):
    """Steps are kept in blocks of n, so a return is the end of one block and the start of the next.
    The first part is a sum made once for the whole block, and the second is a running sum."""

    n: int
    states: StateStore
    taken: Integers
    rewards: Floats  # at and after `place`: the discounted sum from there to the last block's end
    discounts: Floats  # γ⁰, γ¹, …
    place: int  # of the next step in its block
    running_sum: float
    last_target: float

    def __init__(self, given: NStepSarsaSettings, context: Context, advice: Advice) -> None:
        super().__init__(given, context, advice)
        self.n = n = min(given.n, context.max_steps)
        self.states = StateStore(n, len(context.scenario.dimensions))
        self.taken, self.rewards = zeros(n, np.int32), zeros(n)
        self.discounts = np.power(self.gamma, np.arange(n), dtype=np.float64)

    def learn(self, experience: Experience) -> None:
        n, place = self.n, self.place
        self.states.put(place, experience.observation.state)
        self.taken[place], self.rewards[place] = experience.action, self.target(experience, 0.0)
        self.last_target = self.target(experience, experience.next_q[experience.next_action])
        block_return = self.running_sum + self.discounts[place] * self.last_target
        self.running_sum += self.discounts[place] * self.rewards[place]
        self.place = place + 1
        if self.place == n:
            self.sum_backward(n)
            self.place, self.running_sum = 0, 0.0
        if experience.observation.step >= n - 1:
            oldest = self.place  # G = R₁ + γR₂ + … + γⁿQ(Sₙ, Aₙ)  (7.4)
            earlier = self.rewards[oldest] if oldest else 0.0
            self.move(oldest, earlier + self.discounts[n - 1 - place] * block_return)

    def finish_episode(self, episode: Episode) -> None:
        """The last steps have shorter returns, which all end in the last target."""
        n, end = self.n, self.place
        if end:
            self.rewards[end - 1] = self.last_target
            self.sum_backward(end)
        # What the last block's sums lack: the new block, or else their own last step's bootstrap.
        rest = self.gamma * self.rewards[0] if end else self.last_target - self.rewards[n - 1]
        for back in range(min(episode.steps, n - 1), 0, -1):
            place = (end - back) % n
            lacking = self.discounts[n - 1 - place] * rest if place >= end else 0.0
            self.move(place, self.rewards[place] + lacking)
        self.reset_trial()

    def reset_trial(self) -> None:
        self.place, self.running_sum = 0, 0.0

    def sum_backward(self, end: int) -> None:
        for place in range(end - 2, -1, -1):
            self.rewards[place] += self.gamma * self.rewards[place + 1]

    def move(self, place: int, target: float) -> None:
        features = self.states.features(place, self.observer.representation, SPARE)
        one_step_update(self.q, features, self.taken[place], target, self.alpha.value)
