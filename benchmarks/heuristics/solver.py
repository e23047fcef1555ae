"""Near-optimal play: backward induction on an interpolated grid of states, and then real episodes
guided by its values. Those are real, so the true optimum is at least as good as their mean."""

import math
from collections.abc import Sequence

import numpy as np
from scipy import sparse

from benchmarks.heuristics.simulator import Array, Simulator
from harlcli.core.scenario import Dimension

BEAM_CELLS = 8  # to a side of each of the grid's; a beam keeps one path in each


class Grid:
    """Evenly spaced nodes. In a dimension of whole numbers, they are its values."""

    def __init__(self, dimensions: Sequence[Dimension], sides: int | Sequence[int]) -> None:
        self.low, high, is_whole, _ = np.array(dimensions, float).T
        self.sides = np.where(is_whole, high - self.low + 1, sides).astype(int)
        self.spacing, self.size = (high - self.low) / (self.sides - 1), math.prod(self.sides)

    def nodes(self) -> Array:
        places = np.indices(self.sides.tolist()).reshape(len(self.sides), -1).T
        return np.asarray(self.low + self.spacing * places)

    def places(self, states: Array) -> Array:
        return np.asarray((states - self.low) / self.spacing).clip(0, self.sides - 1)

    def interpolation(self, states: Array, scale: Array | float = 1.0) -> sparse.csr_array:
        """The matrix that takes values at the nodes to `scale` times the values at `states`."""
        count = len(states)
        corners, weights = np.zeros((1, count), np.int32), np.full((1, count), scale, np.float32)
        for place, side in zip(self.places(states).T, self.sides.tolist(), strict=True):
            below = np.minimum(place.astype(np.int32), side - 2)
            corners, upper = corners * side + below, weights * (place - below).astype(np.float32)
            corners, weights = (
                np.vstack([corners, corners + 1]),
                np.vstack([weights - upper, upper]),
            )
        rows = np.arange(0, corners.size + 1, len(corners), dtype=np.int32)
        return sparse.csr_array((weights.T.ravel(), corners.T.ravel(), rows), (count, self.size))


class Solver:
    """`values[t]` is the best return in t steps from each node, as far as the horizon."""

    def __init__(self, world: Simulator, grid: Grid, samples: int, horizon: int | None) -> None:
        self.world, self.grid, self.actions = world, grid, world.scenario.actions
        self.model = [self.expectation(action, samples) for action in range(self.actions)]
        self.values = [np.zeros(grid.size, np.float32)]
        for left in range(1, (world.time_limit if horizon is None else horizon) + 1):
            self.values.append(self.action_values(left).max(axis=1))

    def expectation(self, action: int, samples: int) -> tuple[Array, sparse.csr_array]:
        """Each node's mean reward, and its chances of going to each node. All actions meet the
        same noise, so that it cancels when they are compared."""
        nodes, rng = self.grid.nodes(), np.random.default_rng(0)
        rewards, chances = (
            np.zeros(len(nodes), np.float32),
            sparse.csr_array((len(nodes),) * 2, dtype=np.float32),
        )
        for _ in range(samples):
            steps = self.world.step(nodes, action, rng.integers(2**63, size=len(nodes)))
            rewards += steps.rewards / samples
            chances += self.grid.interpolation(steps.states, steps.running / samples)
        return rewards, chances

    def value(self, steps_left: int) -> Array:
        return self.values[min(steps_left, len(self.values) - 1)]

    def action_values(self, steps_left: int) -> Array:
        later = self.value(steps_left - 1)
        return np.array([rewards + chances @ later for rewards, chances in self.model]).T

    def play(self, states: Array, streams: Array) -> Array:
        """The greedy policy's return from each start."""
        returns, episodes = np.zeros(len(states)), np.arange(len(states))
        for left in range(self.world.time_limit, 0, -1):
            actions = (self.grid.interpolation(states) @ self.action_values(left)).argmax(axis=1)
            states, rewards, running, streams = self.world.step(states, actions, streams)
            returns[episodes] += rewards
            states, streams, episodes = states[running], streams[running], episodes[running]
            if not len(episodes):
                break
        return returns

    def search(self, states: Array, width: int) -> Array:
        """The best return that a beam search finds from each start. It makes up for a coarse grid,
        in a task without noise or positive rewards."""
        best, episodes = np.full(len(states), -np.inf), np.arange(len(states))
        returns = np.zeros(len(states))
        for left in reversed(range(self.world.time_limit)):
            paths, actions = np.divmod(np.arange(len(states) * self.actions), self.actions)
            states, rewards, running, _ = self.world.step(states[paths], actions)
            episodes, returns = episodes[paths], returns[paths] + rewards
            ended = ~running | (left == 0)
            np.maximum.at(best, episodes[ended], returns[ended])
            if not (hopeful := returns > best[episodes]).any():
                break
            promise = returns + self.grid.interpolation(states) @ self.value(left)
            order = np.lexsort((-promise, episodes))
            kept = order[hopeful[order]]
            kept = kept[self.beam(states[kept], episodes[kept], width)]
            states, episodes, returns = states[kept], episodes[kept], returns[kept]
        return best

    def beam(self, states: Array, episodes: Array, width: int) -> Array:
        """Of paths in order of episode and then promise, each episode's first distinct ones."""
        cells = np.ravel_multi_index(
            (episodes, *(BEAM_CELLS * self.grid.places(states)).astype(int).T),
            (episodes[-1] + 1, *BEAM_CELLS * self.grid.sides),
        )
        distinct = np.sort(np.unique(cells, return_index=True)[1])
        rank = np.arange(len(distinct)) - np.searchsorted(episodes[distinct], episodes[distinct])
        return distinct[rank < width]
