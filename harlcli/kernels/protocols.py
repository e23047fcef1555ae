"""The three roles in the episode loop (scenario, agent, heuristic) and what passes between them."""

import math
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from harlcli.kernels.choice import best_score, near, pick_best
from harlcli.kernels.lanes import count, lanes_for
from harlcli.kernels.random import Random
from harlcli.kernels.struct import Fixed, Flags, Floats, Lanes, Struct, Tiles

# How a step leaves the episode. False and True serve for the first two.
RUNNING, TERMINATED, TRUNCATED, BROKEN = range(4)

NO_ADVICE = -(2**31)  # no action space starts this low
MAX_ACTIONS = 512

Arrays = Mapping[str, NDArray[Any]]


class Episode(Struct):
    """The episode so far."""

    steps: int
    ending: int
    success: bool
    reward: float  # the latest
    total_reward: float

    def begin(self) -> None:
        self.steps, self.ending, self.success = 0, RUNNING, False
        self.reward, self.total_reward = 0.0, 0.0

    def add(self, reward: float, ending: int) -> None:
        self.steps += 1
        self.reward = reward
        self.total_reward += reward
        self.ending = ending


class Dimension(NamedTuple):
    """One number of a state."""

    low: float
    high: float
    whole: bool = False  # takes whole values only
    categorical: bool = False  # neighbouring values have nothing in common


class Scenario(Struct):
    """A Markov decision process. The loop owns the state and the time limit."""

    actions: Fixed[int]
    trusted: Fixed[bool] = True  # otherwise every step is checked for NaN
    optimum: float = math.nan  # the best mean score possible in this trial, where it is known
    real_actions: Lanes  # 1 in each lane that is not padding

    def __init__(self, actions: int, dimensions: list[Dimension], time_limit: int) -> None:
        self.actions = actions
        self.real_actions = (np.arange(lanes_for(actions)) < actions).astype(float)
        self.dimensions = dimensions
        self.time_limit = time_limit  # unless the config gives one
        self.score = "steps"  # or "return"
        self.has_model = True  # whether `step` may be tried on any state
        self.draws_worlds = False  # whether each trial has a world of its own
        self.registration: Any = None  # a Gymnasium one that worker processes would not find
        self.first_action = 0  # what users call action 0
        self.reward_threshold: float | None = None  # the mean return at which it counts as solved

    def begin_trial(self, rng: Random) -> None:
        """Draw whatever stays the same for a whole trial."""

    def start(self, state: Floats, rng: Random) -> None:
        raise NotImplementedError

    def step(self, state: Floats, action: int, rng: Random) -> tuple[float, int]:
        """Change `state` in place; return the reward and how the step leaves the episode."""
        raise NotImplementedError

    def allowed(self, state: Floats) -> Flags:
        return self.real_actions > 0.0

    def after_step(self, episode: Episode) -> None:
        """Called for real steps only; `step` is also tried as a model."""

    def succeeded(self, state: Floats, episode: Episode) -> bool:
        return episode.ending == TERMINATED

    def merit(self, state: Floats, action: int) -> float:
        """How good the scenario's hand-made heuristic finds an action."""
        raise NotImplementedError

    @contextmanager
    def opened(self) -> Iterator[None]:
        """Holds whatever a trial needs from outside compiled code."""
        yield

    def state_of(self, observation: Any) -> Floats:
        """The state behind an observation as users see it."""
        return np.asarray(observation, float).reshape(len(self.dimensions))

    def learned(self) -> Arrays:
        """What a saved agent needs to know of this trial's world."""
        return {}

    def adopt(self, learned: Arrays) -> None:
        """Become the world that a saved agent was trained in."""


class Sight(NamedTuple):
    """What the agent knows of the state that it is about to act in."""

    state: Floats
    tiles: Tiles
    q: Lanes
    allowed: Flags


class Heuristic(Struct):
    """Advises actions, or offers a potential for reward shaping. This base class does neither."""

    psi: float
    eta: float
    beta: float = 1.0
    rng: Random

    def __init__(self, psi: float = 0.0, eta: float = 0.0, beta: float = 1.0) -> None:
        self.psi, self.eta, self.beta, self.rng = psi, eta, beta, Random()

    def begin_trial(self) -> None:
        pass

    def advise(self, scenario: Scenario, sight: Sight, episode: Episode) -> int:
        return NO_ADVICE

    def recall(self, scenario: Scenario, sight: Sight, episode: Episode | None) -> int:
        """Advice for a saved agent outside the loop, whose caller may not be tracking episodes."""
        return self.advise(scenario, sight, episode or Episode())

    def potential(self, sight: Sight, action: int) -> float:
        return 0.0

    def after_choice(self, sight: Sight, action: int, episode: Episode) -> None:
        """Called for every state of an episode, the first and the last included."""

    def learn(self, step: int) -> None:
        """Called as the learner learns from a step: after `after_choice` in the state that the
        step led to, and before any later advice."""

    def after_episode(self, episode: Episode) -> None:
        pass

    def favourite(self, scores: Lanes, allowed: Flags) -> int:
        """The best-scored action; no advice if they all score the same."""
        if not count(allowed & ~near(scores, best_score(scores, allowed))):
            return NO_ADVICE
        return pick_best(scores, allowed, self.rng)

    def learned(self) -> Arrays:
        return {}

    def draw_on(self, source: Arrays) -> None:
        """Take this trial's saved agent, for a heuristic that has a `source`."""

    def adopt(self, learned: Arrays) -> None:
        """Continue from what a saved agent had learned."""


class Agent(Struct):
    rng: Random

    def values(self, scenario: Any, state: Floats) -> Lanes:
        """How good each action looks, without advice."""
        raise NotImplementedError

    def preferences(
        self, scenario: Any, state: Floats, allowed: Flags, episode: Episode | None
    ) -> Lanes:
        """What a saved agent acts on: `values`, with any advice that is part of its policy."""
        return self.values(scenario, state)

    def begin_trial(self, scenario: Any, key: np.uint64) -> None:
        raise NotImplementedError

    def draw_on(self, source: Arrays) -> None:
        """Pass this trial's saved agent on to the heuristic."""

    def begin_episode(self) -> float:
        """Returns the value of the agent's own column in the episode log, if it has one."""
        raise NotImplementedError

    def act(self, scenario: Any, state: Floats, episode: Episode) -> int:
        """Learn from the step that led to `state`, if any, and choose the next action."""
        raise NotImplementedError

    def after_episode(self, scenario: Any, episode: Episode) -> None:
        raise NotImplementedError

    def largest_weight(self) -> float:
        """In magnitude; infinite if any is NaN."""
        return 0.0

    def learned(self, scenario: Any) -> Arrays:
        """The arrays that are saved as the agent."""
        raise NotImplementedError

    def adopt(self, scenario: Any, learned: Arrays) -> None:
        raise NotImplementedError
