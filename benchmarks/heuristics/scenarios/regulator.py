"""Hold a buffeted mass at the origin, at a quadratic cost."""

from harlcli.plugin import Scenario

TICK = 0.1


class Regulator(Scenario):
    """State: position and velocity. Actions: five forces. Only the time limit ends an episode."""

    actions = 5
    bounds = ((-3, 3), (-3, 3))
    max_steps = 100

    def start(self, state, rng):
        state[0], state[1] = rng.uniform(-2.0, 2.0), rng.uniform(-1.0, 1.0)

    def step(self, state, action, rng):
        force = action - 2.0
        cost = state[0] ** 2 + 0.1 * state[1] ** 2 + 0.05 * force**2
        state[1] = min(max(state[1] + TICK * force + rng.normal(0, 0.05), -3.0), 3.0)
        state[0] = min(max(state[0] + TICK * state[1], -3.0), 3.0)
        return -cost, False
