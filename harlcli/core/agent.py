"""The interface of an agent."""

from typing import Any, ClassVar

import numpy as np

from harlcli.core.episode import Episode, Observation, Transition
from harlcli.core.random import Random
from harlcli.core.representation import Observer
from harlcli.jit.struct import Arrays, Floats, Struct, Vector


class Trainable(Struct):
    """A part that either trains or is evaluated. Both run the same machine code."""

    slow_methods: ClassVar[tuple[str, ...]] = ()  # to be compiled even when Python calls the rest

    training: bool = True

    def train(self, mode: bool) -> None:
        """Set the mode of this part, and of all the parts in it."""
        for part in (self, *self.descendants()):
            if isinstance(part, Trainable):
                part.training = mode

    @property
    def needs_history(self) -> bool:
        """Whether, under evaluation, it acts on the episode so far and not on the state alone."""
        return False

    def state_dict(self) -> Arrays:
        """What it has learned, as it is saved. The arrays may be views of its own."""
        return {}

    def load_state_dict(self, saved: Arrays) -> None:
        """Continue from a saved agent. Called after `begin_trial`."""

    def load_source(self, source: Arrays) -> None:
        """Take the saved agent that a heuristic's `source` gives this trial."""

    def largest_weight(self) -> float:
        """In magnitude, to judge divergence by; infinite if any is NaN."""
        return 0.0


class Agent(Trainable):
    """`select` acts and `update` learns. Evaluation calls neither `update` nor `end_episode`."""

    observer: Observer
    rng: Random
    initial_size: float  # the largest value or weight that it started with

    def select(self, observation: Observation) -> int:
        """Called in an episode's last state too, where SARSA needs an action to bootstrap from."""
        raise NotImplementedError

    def update(self, transition: Transition) -> None:
        raise NotImplementedError

    def begin_trial(self, key: np.uint64) -> None:
        """Forget everything, and seed its random streams from `key`."""
        raise NotImplementedError

    def begin_episode(self, observation: Observation) -> None:
        pass

    def end_episode(self, episode: Episode) -> None:
        pass

    def log(self, columns: Floats) -> None:
        """Fill in the `log_columns` of its settings, for the episode that has just ended."""

    def values(self, observation: Observation) -> Vector:
        """How good each action looks, without advice."""
        raise NotImplementedError

    def mismatch(self, saved: Arrays, settings: dict[str, Any]) -> str | None:
        """Why it cannot continue an agent that a run with these settings saved."""
        raise NotImplementedError
