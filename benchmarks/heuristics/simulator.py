"""A task's own `start` and `step`, for many states at once."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from benchmarks.heuristics.tasks import Task
from harlcli.core.episode import TERMINATED
from harlcli.core.random import Random
from harlcli.core.scenario import Scenario
from harlcli.jit.compiler import compiled
from harlcli.jit.struct import Floats, Integers, Struct
from harlcli.usercode.isolation import plugin_modules

Array = NDArray[Any]


class Steps(NamedTuple):
    """A row for each state that was stepped."""

    states: Array
    rewards: Array
    running: Array  # whether the episode goes on
    streams: Array  # of random numbers, as the step has left them


class Batch(Struct):
    scenario: Scenario
    rng: Random
    states: Floats  # end to end
    actions: Integers
    streams: Integers
    rewards: Floats
    running: Integers

    def step(self) -> None:
        size = len(self.states) // len(self.actions)
        for row in range(len(self.actions)):
            self.rng.state = self.streams[row]
            state = self.states[row * size : (row + 1) * size]
            self.rewards[row], ending = self.scenario.step(state, self.actions[row], self.rng)
            self.running[row], self.streams[row] = ending != TERMINATED, self.rng.state


class Simulator:
    """Where the score is the number of steps, each step pays −1."""

    def __init__(self, task: Task) -> None:
        self.trial = task.assembled()
        self.scenario, self.time_limit = self.trial.scenario, self.trial.max_steps
        self.batch = Batch(scenario=self.scenario, rng=Random())
        self._load(np.zeros((0, 0)), 0, 0)
        with plugin_modules(self.batch):
            (self._step,) = compiled(self.batch, "step")

    def starts(self, trials: int, episodes: int) -> tuple[Array, Array]:
        """The first states and the random streams that the task's confirming trials meet."""
        trial, states, streams = self.trial, [], []
        for trial.number in range(1, trials + 1):
            for trial.episodes in range(episodes):
                with np.errstate(over="ignore"):  # the generator's arithmetic wraps around
                    trial.reset()
                states.append(trial.state.copy())
                streams.append(trial.rng.state)
        return np.array(states), np.array(streams)

    def step(self, states: Array, actions: Array | int, streams: Array | int = 0) -> Steps:
        batch = self._load(states, actions, streams)
        self._step()
        if self.scenario.score == "steps":
            batch.rewards[:] = -1.0
        return Steps(
            batch.states.reshape(states.shape), batch.rewards, batch.running > 0, batch.streams
        )

    def _load(self, states: Array, actions: Array | int, streams: Array | int) -> Batch:
        batch, rows = self.batch, len(states)
        batch.states, batch.actions = states.flatten(), np.full(rows, actions, np.int64)
        batch.streams, batch.rewards = np.full(rows, streams, np.uint64), np.zeros(rows)
        batch.running = np.zeros(rows, np.uint8)
        return batch
