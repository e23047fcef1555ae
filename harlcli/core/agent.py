"""The interface of an agent."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, ClassVar

import numpy as np

from harlcli.core.episode import Episode, Observation, Transition
from harlcli.core.random import Random
from harlcli.core.representation import Observer
from harlcli.core.scenario import Hosting
from harlcli.jit.struct import Arrays, Floats, Struct, Vector

SOURCE_PREFIX = "source_"  # of the arrays in a saved agent that came from its heuristic's source


def under(prefix: str, arrays: Arrays) -> Arrays:
    """Those whose names begin so, by the rest of their names."""
    return {name.removeprefix(prefix): arrays[name] for name in arrays if name.startswith(prefix)}


class Trainable(Struct):
    """A part that either trains or is evaluated. Both run the same machine code."""

    slow_methods: ClassVar[tuple[str, ...]] = ()  # to be compiled even when Python calls the rest
    hosting = Hosting.COMPILED  # any other keeps state that no checkpoint holds
    initialises = False  # whether it must be given the chance to `initialise`
    needs_success = False  # to be told which episodes succeed
    is_frozen = False  # whether it only plays, whatever the mode

    training: bool = True

    @property
    def parts(self) -> list[Trainable]:
        """Itself, and all the parts in it."""
        return [part for part in (self, *self.descendants()) if isinstance(part, Trainable)]

    def train(self, mode: bool) -> None:
        for part in self.parts:
            part.training = mode and not part.is_frozen

    def freeze(self) -> None:
        for part in self.parts:
            part.training, part.is_frozen = False, True

    @contextmanager
    def opened(self, seed: int) -> Iterator[None]:
        """Holds whatever this very part needs from outside compiled code, for one trial."""
        yield

    def advice_counts(self) -> dict[str, int]:
        """The trial's steps with advice, by their columns in `trials.csv`."""
        return {}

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
    initial_size: float  # the largest value or weight that it started with, or was shaped by

    def select(self, observation: Observation) -> int:
        """Called in an episode's last state too, where SARSA needs an action to bootstrap from."""
        raise NotImplementedError

    def update(self, transition: Transition) -> None:
        raise NotImplementedError

    def begin_trial(self, key: np.uint64) -> None:
        """Forget everything, and seed its random streams from `key`."""
        raise NotImplementedError

    def initialise(self) -> None:
        """Let advice set its first values."""

    def keep_initial_values(self) -> None:
        """Called after that, from Python."""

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
