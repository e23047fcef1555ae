"""The base of every agent that learns action values. A learner adds only `learn`."""

from typing import Any, NamedTuple

import numpy as np

from harlcli.agents.policy import EpsilonGreedy
from harlcli.agents.settings import ActionValueSettings
from harlcli.core.advice import Advice
from harlcli.core.agent import Agent
from harlcli.core.context import Context
from harlcli.core.episode import RUNNING, TERMINATED, Episode, Observation, Transition
from harlcli.core.random import AGENT, LEARNER, TILING, Random
from harlcli.core.representation import ActionValues, Observer, largest_magnitude
from harlcli.core.schedule import Schedule
from harlcli.errors import SettingError
from harlcli.jit.struct import Arrays, Struct, Vector, zeros
from harlcli.jit.vector import padded
from harlcli.rates import build_schedule


class Experience(NamedTuple):
    """S, A, R, S′, A′."""

    observation: Observation
    action: int
    reward: float  # less Φ(S, A), under reward shaping
    next_observation: Observation
    next_action: int
    next_q: Vector  # Q(S′, ·), plus any Φ(S′, ·) − Φ(S′, A′)
    next_potential: float  # Φ(S′, A′)


class PendingUpdate(Struct):
    """The latest transition, and the selection that follows it."""

    action: int
    reward: float
    next_action: int
    next_q: Vector
    next_potential: float


class ActionValueAgent(Agent):
    """A transition is learned from once A′ is known, when the next transition arrives. Nothing
    reads the weights in between, and the processor overlaps the update with the physics."""

    q: ActionValues
    policy: EpsilonGreedy
    alpha: Schedule
    gamma: float
    initial_value: float
    timeout_is_terminal: bool
    pending: PendingUpdate
    learner_rng: Random  # apart from the policy's, so that drawing from it changes no action

    def __init__(self, given: ActionValueSettings, context: Context, advice: Advice) -> None:
        if advice.looks_ahead and not given.takes_action_potentials:
            raise SettingError(
                "heuristic",
                f"`{given.name}` cannot be shaped by a potential that depends on the action; "
                "use another `apply`, or a potential of the state alone",
            )
        scenario, representation = context.scenario, context.representation
        self.observer, self.rng = Observer(scenario, representation, context.tiles), Random()
        self.learner_rng = Random()
        self.actions, self.q = scenario.actions, context.q
        self.policy = EpsilonGreedy(build_schedule(given.epsilon), advice, self.actions)
        self.alpha = build_schedule(given.alpha, representation.step_size_scale)
        self.gamma, self.initial_value = given.discount(scenario), given.initial_value
        self.timeout_is_terminal = given.timeout == "terminal"
        self.pending = PendingUpdate(next_q=zeros(padded(self.actions)))

    def learn(self, experience: Experience) -> None:
        raise NotImplementedError

    def reset_trial(self) -> None:
        """Forget whatever a learner keeps beside Q."""

    def finish_episode(self, episode: Episode) -> None:
        """Called after `learn` has had an episode's last step."""

    def target(self, experience: Experience, next_value: float) -> float:
        """R + γV(S′), with any shaping. Truncation is not termination, so it still bootstraps."""
        if experience.next_observation.terminal:
            return experience.reward
        return experience.reward + self.gamma * (next_value + experience.next_potential)

    def values(self, observation: Observation) -> Vector:
        return self.q.values(observation.features)

    def select(self, observation: Observation) -> int:
        advice, pending, q = self.policy.advice, self.pending, self.values(observation)
        shaped = advice.shape(observation, q)
        action = self.policy.select(observation, shaped, self.rng)
        pending.next_action, pending.next_potential = action, advice.potential(action)
        pending.next_q = shaped - (shaped[action] - q[action]) if advice.looks_ahead else q
        advice.after_select(observation, action)
        return action

    def update(self, transition: Transition) -> None:
        self.policy.advice.observe(transition)
        if transition.observation.step > 0:
            self.learn_pending(transition.observation)
        self.pending.action = transition.action
        self.pending.reward = transition.reward - self.pending.next_potential

    def learn_pending(self, reached: Observation) -> None:
        p, left = self.pending, self.observer.recall(reached.step - 1, RUNNING)
        self.learn(
            Experience(left, p.action, p.reward, reached, p.next_action, p.next_q, p.next_potential)
        )
        self.alpha.after_step()
        self.policy.epsilon.after_step()

    def begin_trial(self, key: np.uint64) -> None:
        self.rng.seed(key, TILING)
        self.observer.representation.begin_trial(self.rng)
        self.rng.seed(key, AGENT)
        self.learner_rng.seed(key, LEARNER)
        self.q.reset(self.initial_value)
        self.initial_size = abs(self.initial_value)
        self.alpha.begin_trial()
        self.policy.begin_trial()
        self.policy.advice.begin_trial(key)
        self.reset_trial()

    def initialise(self) -> None:
        self.policy.advice.initialise()

    def keep_initial_values(self) -> None:
        """As if they were a saved agent's, so that any further tables get them too."""
        self.load_state_dict({"weights": self.q.dense().copy(), **self.observer.state_dict()})

    def begin_episode(self, observation: Observation) -> None:
        self.policy.advice.begin_episode(observation)

    def end_episode(self, episode: Episode) -> None:
        ending = TERMINATED if self.timeout_is_terminal else episode.ending
        self.learn_pending(self.observer.recall(episode.steps, ending))
        self.finish_episode(episode)
        self.policy.advice.end_episode(episode)
        self.initial_size = max(self.initial_size, self.policy.advice.largest_potential())
        self.alpha.after_episode()
        self.policy.epsilon.after_episode()

    def largest_weight(self) -> float:
        return max(largest_magnitude(self.q.weights), self.policy.advice.largest_weight())

    @property
    def needs_history(self) -> bool:
        return self.policy.advice.needs_history

    def state_dict(self) -> Arrays:
        return {
            "weights": self.q.dense(),
            **self.observer.state_dict(),
            **self.policy.advice.state_dict(),
        }

    def load_state_dict(self, saved: Arrays) -> None:
        self.observer.representation.load_state_dict(saved)
        self.q.load(saved["weights"])
        self.initial_size = float(abs(saved["weights"]).max())
        self.policy.advice.load_state_dict(saved)

    def advice_counts(self) -> dict[str, int]:
        return self.policy.advice_counts()

    def load_source(self, source: Arrays) -> None:
        self.policy.advice.load_source(source)

    def mismatch(self, saved: Arrays, settings: dict[str, Any]) -> str | None:
        ours = self.state_dict()
        if "weights" not in saved or ("critic" in saved) != ("critic" in ours):
            return (
                f"has `{settings['algorithm']['name']}` agents, whose weights mean something else"
            )
        is_alike = saved["weights"].shape == ours["weights"].shape
        if not (is_alike and self.observer.representation.matches(saved)):
            return f"was trained on another tiling: {settings['tiling']}"
        return None
