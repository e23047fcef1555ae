"""A user's own learner, compiled like a built-in one."""

from typing import Literal

from pydantic import Field

from harlcli import plugin
from harlcli.agents.action_value import ActionValueAgent, Experience
from harlcli.agents.settings import ActionValueSettings
from harlcli.core.advice import Advice
from harlcli.core.choice import best_score
from harlcli.core.context import Context
from harlcli.core.episode import Episode
from harlcli.core.representation import StateStore
from harlcli.jit.struct import Arrays
from harlcli.rates import build_schedule
from harlcli.settings import File, Real
from harlcli.usercode.plugins import instantiate


class CustomLearnerSettings(ActionValueSettings):
    """Your own compiled learner."""

    name: Literal["custom"]
    file: File = Field(description="A Python file that defines one `harlcli.plugin.Learner`.")
    params: dict[str, bool | Real] = Field({}, description="Values for the fields of its class.")

    @property
    def runs_user_code(self) -> bool:
        return True

    def build(self, context: Context, advice: Advice) -> CustomLearner:
        return CustomLearner(self, context, advice)


class CustomLearner(ActionValueAgent):
    rule: plugin.Learner
    shown_q: plugin.Q
    shown: StateStore  # copies, so that the rule cannot move the agent

    def __init__(self, given: CustomLearnerSettings, context: Context, advice: Advice) -> None:
        super().__init__(given, context, advice)
        files, representation = context.files, context.representation
        self.rule = instantiate(plugin.Learner, given.file, files, given.params, "algorithm")
        self.alpha = build_schedule(given.alpha)
        self.shown = StateStore(2, len(context.scenario.dimensions))
        self.shown_q = plugin.Q(
            actions=self.actions,
            dimensions=self.shown.dimensions,
            representation=representation,
            table=self.q,
            lanes=context.scenario.real_actions,
            scale=representation.step_size_scale,
        )

    def learn(self, experience: Experience) -> None:
        reached, size = experience.next_observation, self.shown.dimensions
        self.shown.put(0, experience.observation.state)
        self.shown.put(1, reached.state)
        step = plugin.Step(
            self.shown.numbers[:size],
            experience.action,
            self.target(experience, 0.0),
            self.shown.numbers[size:],
            experience.next_action,
            best_score(experience.next_q, reached.allowed),
            reached.terminal,
            self.alpha.value,
            self.gamma,
        )
        self.rule.update(self.shown_q, step, self.learner_rng)

    def finish_episode(self, episode: Episode) -> None:
        self.rule.after_episode(self.shown_q)
        self.q.decay_traces(0.0)

    def state_dict(self) -> Arrays:
        fields = {f"learner.{name}": field for name, field in self.rule.snapshot().items()}
        return {**super().state_dict(), **fields}
