"""Temporal-difference control with traces. Its three algorithms differ only in the target.

Equations are numbered as in Sutton and Barto (2018).
"""

from typing import Any, Literal, Self

from pydantic import Field, field_validator, model_validator

from harlcli.agents.action_value import ActionValueAgent, Experience
from harlcli.agents.settings import ActionValueSettings
from harlcli.agents.td.traces import TRACE_RULES, Backup, TraceRule, one_step_update
from harlcli.core.advice import Advice
from harlcli.core.choice import NOISE, best_actions, best_score
from harlcli.core.context import Context
from harlcli.core.episode import Episode
from harlcli.jit.vector import count, lane
from harlcli.settings import Fraction, problem


class TemporalDifferenceSettings(ActionValueSettings):
    """SARSA(λ), Watkins's Q(λ) and Expected SARSA(λ)."""

    name: Literal["sarsa", "q_learning", "expected_sarsa"]
    traces: Literal["true_online", "replacing", "replacing_clearing", "accumulating", "none"] = (
        Field(
            "true_online", description="The kind of eligibility trace; `none` is one-step learning."
        )
    )
    lambda_: Fraction = Field(
        0.9, alias="lambda", validate_default=True, description="Trace decay; 0 without traces."
    )
    carry_traces: bool = Field(
        False, description="Keep traces from one episode to the next, as the paper's code does."
    )

    @field_validator("lambda_")
    @classmethod
    def _needs_traces(cls, value: float, info: Any) -> float:
        return 0.0 if info.data.get("traces") == "none" else value

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        if self.carry_traces and self.traces == "none":
            raise problem("there are no traces to carry with `traces: none`", "carry_traces")
        return self

    @property
    def keeps_more_than_q(self) -> str | None:
        return "carry_traces" if self.carry_traces else None

    def check(self, config: Any) -> None:
        if self.traces.startswith("replacing") and config.tiling and not config.tiling.is_tiled:
            raise problem("`replacing` needs tiles or a table", "algorithm.traces")

    def build(self, context: Context, advice: Advice) -> TdAgent:
        agents = {"sarsa": Sarsa, "q_learning": QLearning, "expected_sarsa": ExpectedSarsa}
        return agents[self.name](self, context, advice)


class TdAgent(ActionValueAgent):
    rule: TraceRule
    trace_decay: float  # γλ
    carry_traces: bool

    def __init__(self, given: TemporalDifferenceSettings, context: Context, advice: Advice) -> None:
        super().__init__(given, context, advice)
        self.rule = TRACE_RULES[given.traces]()
        self.trace_decay, self.carry_traces = self.gamma * given.lambda_, given.carry_traces

    def next_value(self, experience: Experience) -> float:
        """V(S′), for the target R + γV(S′)."""
        raise NotImplementedError

    def cuts_traces(self, experience: Experience) -> bool:
        return False

    def learn(self, experience: Experience) -> None:
        features, action = experience.observation.features, experience.action
        target, alpha = self.target(experience, self.next_value(experience)), self.alpha.value
        if self.trace_decay == 0.0:
            one_step_update(self.q, features, action, target, alpha)
        else:
            next_q = experience.next_q[experience.next_action]
            self.rule.update(self.q, Backup(features, action, target, next_q, alpha))
            self.q.decay_traces(0.0 if self.cuts_traces(experience) else self.trace_decay)

    def reset_trial(self) -> None:
        self.rule.reset()

    def finish_episode(self, episode: Episode) -> None:
        self.rule.reset()
        if not self.carry_traces:
            self.q.decay_traces(0.0)


class Sarsa(TdAgent):
    def next_value(self, experience: Experience) -> float:
        """Q(S′, A′)  (6.7)"""
        return float(experience.next_q[experience.next_action])


class ExpectedSarsa(TdAgent):
    def next_value(self, experience: Experience) -> float:
        """Σₐ π(a|S′)·Q(S′, a)  (6.9)"""
        return self.policy.expectation(experience.next_q, experience.next_observation.allowed)


class QLearning(TdAgent):
    def next_value(self, experience: Experience) -> float:
        """maxₐ Q(S′, a)  (6.8)"""
        return best_score(experience.next_q, experience.next_observation.allowed)

    def cuts_traces(self, experience: Experience) -> bool:
        """Watkins's rule: whenever exploration or advice leaves the greedy policy."""
        greedy = best_actions(experience.next_q, experience.next_observation.allowed, NOISE)
        return not count(greedy & lane(greedy, experience.next_action))
