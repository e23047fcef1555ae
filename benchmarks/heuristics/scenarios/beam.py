"""Tilt a beam to keep a ball near its middle. The episode ends if the ball rolls off."""

import math

from harlcli.plugin import Scenario

TICK, ROLLING, STEEPEST = 0.05, 7.0, 0.3


class Beam(Scenario):
    """State: the ball's position and velocity, and the tilt. A step pays up to 1."""

    actions = 3
    bounds = ((-1, 1), (-2.5, 2.5), (-STEEPEST, STEEPEST))
    max_steps = 150

    def start(self, state, rng):
        state[0], state[1] = rng.uniform(-0.7, 0.7), rng.uniform(-0.3, 0.3)

    def step(self, state, action, rng):
        state[2] = min(max(state[2] + 0.04 * (action - 1), -STEEPEST), STEEPEST)
        state[1] += -TICK * ROLLING * math.sin(state[2]) + rng.normal(0, 0.01)
        state[0] += TICK * state[1]
        return math.exp(-8 * state[0] ** 2), abs(state[0]) > 1.0

    def succeeded(self, state, terminated):
        return not terminated
