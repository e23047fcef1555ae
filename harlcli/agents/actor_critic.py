"""Actor-critic with eligibility traces (Sutton and Barto, 2018, section 13.5)."""

from typing import ClassVar, Literal

from pydantic import Field

from harlcli.agents.action_value import ActionValueAgent, Experience
from harlcli.agents.policy import Softmax
from harlcli.agents.settings import ActionValueSettings
from harlcli.agents.td.traces import Backup, TrueOnline
from harlcli.core.advice import Advice
from harlcli.core.choice import one_hot
from harlcli.core.context import Context
from harlcli.core.episode import Episode
from harlcli.core.representation import ActionValues, largest_magnitude
from harlcli.core.schedule import Schedule
from harlcli.jit.struct import Arrays
from harlcli.rates import Chance, Rate, build_schedule
from harlcli.settings import Fraction, Real


class ActorCriticSettings(ActionValueSettings):
    """A softmax policy that follows the TD error of a learned state value."""

    has_action_values: ClassVar[bool] = False
    takes_action_potentials: ClassVar[bool] = False

    name: Literal["actor_critic"]
    alpha: Rate = Field(0.3, description="The critic's step size, shared out among the layers.")
    actor_alpha: Rate = Field(0.03, description="The actor's.")
    lambda_: Fraction = Field(0.5, alias="lambda", description="Trace decay of both.")
    epsilon: Chance = Field(0.0, description="Chance of a random action, beside the softmax.")
    initial_value: Real = Field(0.0, description="The value of every state before learning.")

    @property
    def keeps_more_than_q(self) -> str:
        return "name"

    def build(self, context: Context, advice: Advice) -> ActorCritic:
        return ActorCritic(self, context, advice)


class ActorCritic(ActionValueAgent):
    """`q` holds the actor's preferences h. The critic is true online TD(λ), with one action."""

    policy: Softmax
    critic: ActionValues
    rule: TrueOnline
    actor_alpha: Schedule
    trace_decay: float  # γλ

    def __init__(self, given: ActorCriticSettings, context: Context, advice: Advice) -> None:
        super().__init__(given, context, advice)
        self.policy = Softmax(self.policy.epsilon, advice, self.actions)
        self.critic, self.rule = context.representation.action_values(1), TrueOnline()
        scale = context.representation.step_size_scale
        self.actor_alpha = build_schedule(given.actor_alpha, scale)
        self.trace_decay = self.gamma * given.lambda_

    def learn(self, experience: Experience) -> None:
        """e ← γλe + ∇ln π(A|S);  θ ← θ + αδe"""
        left, actor, critic = experience.observation, self.q, self.critic
        next_value = critic.values(experience.next_observation.features)[0]
        target = self.target(experience, next_value)
        delta = target - critic.values(left.features)[0]
        self.rule.update(critic, Backup(left.features, 0, target, next_value, self.alpha.value))
        critic.decay_traces(self.trace_decay)

        gradient = one_hot(experience.action, left.allowed) - self.policy.earlier_chances
        actor.add(left.features, gradient, 0.0 * gradient)
        actor.follow_traces(self.actor_alpha.value * delta)
        actor.decay_traces(self.trace_decay)
        self.actor_alpha.after_step()

    def finish_episode(self, episode: Episode) -> None:
        self.q.decay_traces(0.0)
        self.critic.decay_traces(0.0)
        self.rule.reset()
        self.actor_alpha.after_episode()

    def reset_trial(self) -> None:
        self.q.reset(0.0)
        self.critic.reset(self.initial_value)
        self.rule.reset()
        self.actor_alpha.begin_trial()

    def largest_weight(self) -> float:
        return max(largest_magnitude(self.q.weights), largest_magnitude(self.critic.weights))

    def state_dict(self) -> Arrays:
        return {**super().state_dict(), "critic": self.critic.dense()}

    def load_state_dict(self, saved: Arrays) -> None:
        super().load_state_dict(saved)
        self.critic.load(saved["critic"])
        self.initial_size = max(self.initial_size, float(abs(saved["critic"]).max()))
