"""Puddle world: cross a square to its far corner, keeping out of the water in the middle."""

import math

from harlcli.plugin import Scenario

STRIDES = ((0.05, 0.0), (-0.05, 0.0), (0.0, 0.05), (0.0, -0.05))


def depth(x, y):
    return max(0.0, 0.25 - math.hypot(x - 0.5, y - 0.5))


class Puddle(Scenario):
    actions = 4
    bounds = ((0, 1), (0, 1))
    max_steps = 500

    noise: float = 0.01  # can be set, and swept, as scenario.params.noise

    def start(self, state, rng):
        state[0], state[1] = rng.uniform(0, 0.2), rng.uniform(0, 0.2)

    def step(self, state, action, rng):
        for d in range(2):
            moved = state[d] + STRIDES[action][d] + rng.normal(0, self.noise)
            state[d] = min(max(moved, 0.0), 1.0)
        reward = -1 - 100 * depth(state[0], state[1])
        return reward, state[0] > 0.9 and state[1] > 0.9
