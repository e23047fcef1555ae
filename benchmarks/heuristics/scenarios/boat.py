"""Steer a boat across a gusty current to a quay. Only arriving pays, and a reef wrecks it."""

import math

from harlcli.plugin import Scenario

SPEED, TURN, CURRENT, GUSTS = 0.04, 0.35, 0.06, 0.006


class Boat(Scenario):
    """State: x, y and the heading, which wraps. Actions: turn right, hold, turn left."""

    actions = 3
    bounds = ((0, 1), (0, 1), (-math.pi, math.pi))
    max_steps = 100

    def start(self, state, rng):
        state[0], state[1], state[2] = 0.1, rng.uniform(0.3, 0.7), rng.uniform(-1.0, 1.0)

    def step(self, state, action, rng):
        heading = (state[2] + TURN * (action - 1) + math.pi) % (2 * math.pi) - math.pi
        x = state[0] + SPEED * math.cos(heading) + rng.normal(0, GUSTS)
        y = state[1] + SPEED * math.sin(heading) + rng.normal(0, GUSTS)
        y -= CURRENT * state[0] * (1 - state[0])
        state[0], state[1], state[2] = min(max(x, 0.0), 1.0), min(max(y, 0.0), 1.0), heading
        if math.hypot(x - 0.85, y - 0.6) < 0.1:
            return 1.0, True
        return 0.0, math.hypot(x - 0.5, y - 0.45) < 0.12

    def succeeded(self, state, terminated):
        return terminated and state[0] > 0.7
