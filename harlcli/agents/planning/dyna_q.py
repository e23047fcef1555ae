"""Dyna-Q and Dyna-Q+ (Sutton and Barto, 2018, sections 8.2 and 8.3)."""

from typing import ClassVar, Literal

from pydantic import Field

from harlcli.agents.action_value import ActionValueAgent, Experience
from harlcli.agents.planning.sample_models import ReplayBuffer, SampleModel, TableModel
from harlcli.agents.settings import ActionValueSettings
from harlcli.agents.td.traces import one_step_update
from harlcli.core.advice import Advice
from harlcli.core.choice import best_score
from harlcli.core.context import Context
from harlcli.errors import SettingError
from harlcli.rates import Rate
from harlcli.settings import Weight, Whole


class DynaQSettings(ActionValueSettings):
    """Q-learning that also learns from remembered steps: by state and action in a table, and
    otherwise by replaying the latest."""

    takes_action_potentials: ClassVar[bool] = False

    name: Literal["dyna_q"]
    alpha: Rate = Field(0.25, description="Step size, shared out among the layers.")
    planning_steps: Whole = Field(
        10, ge=0, le=10**6, description="Simulated updates after each real one; 0 is Q-learning."
    )
    bonus: Weight = Field(0.0, description="Dyna-Q+'s κ, in a table.")
    outcomes: Whole = Field(
        16, ge=1, le=1000, description="In a table: latest outcomes kept per state and action."
    )
    memory: Whole = Field(100_000, ge=1, le=10**8, description="Otherwise: steps kept for replay.")

    def build(self, context: Context, advice: Advice) -> DynaQ:
        if self.bonus and not context.representation.is_table:
            raise SettingError("algorithm.bonus", "counts tries of each state, so it needs a table")
        return DynaQ(self, context, advice)


class DynaQ(ActionValueAgent):
    model: SampleModel
    planning_steps: int

    def __init__(self, given: DynaQSettings, context: Context, advice: Advice) -> None:
        super().__init__(given, context, advice)
        self.planning_steps = given.planning_steps
        if context.representation.is_table:
            self.model = TableModel(len(self.q.weights), self.actions, given.outcomes, given.bonus)
        else:
            self.model = ReplayBuffer(context, given.memory)

    def learn(self, experience: Experience) -> None:
        left, reached, alpha = experience.observation, experience.next_observation, self.alpha.value
        target = self.target(experience, best_score(experience.next_q, reached.allowed))
        one_step_update(self.q, left.features, experience.action, target, alpha)
        self.model.add(left, experience.action, self.target(experience, 0.0), reached)
        for _ in range(self.planning_steps):
            step = self.model.sample(self.learner_rng)
            best = best_score(self.q.values(step.next_features), step.next_allowed)
            target = step.reward + (0.0 if step.terminal else self.gamma * best)
            one_step_update(self.q, step.features, step.action, target, alpha)

    def reset_trial(self) -> None:
        self.model.clear()
