"""Slide a puck to a spot, and arrive slowly."""

import math

from harlcli.plugin import Scenario

PUSHES = ((0.0, 0.0), (1.0, 0.0), (-1.0, 0.0), (0.0, 1.0), (0.0, -1.0))
THRUST, DRAG = 0.01, 0.1


class Puck(Scenario):
    """State: x, y and their velocities. Each step costs 1, and the walls stop the puck."""

    actions = 5
    bounds = ((-1, 1), (-1, 1), (-0.1, 0.1), (-0.1, 0.1))
    max_steps = 300
    score = "steps"

    def start(self, state, rng):
        state[0], state[1] = rng.uniform(-0.9, -0.4), rng.uniform(-0.9, 0.9)

    def step(self, state, action, rng):
        for d in range(2):
            state[2 + d] += THRUST * PUSHES[action][d] - DRAG * state[2 + d]
            state[d] += state[2 + d]
            if abs(state[d]) > 1.0:
                state[d], state[2 + d] = math.copysign(1.0, state[d]), 0.0
        is_there = math.hypot(state[0] - 0.4, state[1] - 0.3) < 0.2
        return -1.0, is_there and math.hypot(state[2], state[3]) < 0.05
