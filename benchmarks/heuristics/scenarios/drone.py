"""Keep a planar drone in a box, in a wind that drifts."""

import math

from harlcli.plugin import Scenario

TICK, GRAVITY, LIFT, TORQUE = 0.05, 9.8, 8.0, 6.0


class Drone(Scenario):
    """State: x, y and the tilt, their velocities, and the wind along x and y. Each of two rotors
    is off or on. Each step inside the box pays 1."""

    actions = 4
    bounds = ((-2, 2), (-2, 2), (-1, 1), (-6, 6), (-8, 8), (-5, 5), (-2, 2), (-2, 2))
    max_steps = 200

    def start(self, state, rng):
        state[0], state[1] = rng.uniform(-0.5, 0.5), rng.uniform(-0.5, 0.5)
        state[2] = rng.uniform(-0.1, 0.1)

    def step(self, state, action, rng):
        left, right = action % 2, action // 2
        lift = LIFT * (left + right)
        state[3] += TICK * (-lift * math.sin(state[2]) + state[6] - 0.3 * state[3])
        state[4] += TICK * (lift * math.cos(state[2]) - GRAVITY + state[7] - 0.3 * state[4])
        state[5] += TICK * (TORQUE * (right - left) - 0.5 * state[5])
        for d in range(3):
            state[d] += TICK * state[3 + d]
        for d in range(6, 8):
            state[d] = min(max(0.95 * state[d] + rng.normal(0, 0.15), -2.0), 2.0)
        return 1.0, abs(state[0]) > 2.0 or abs(state[1]) > 2.0 or abs(state[2]) > 1.0

    def succeeded(self, state, terminated):
        return not terminated
