"""Barto, Sutton and Anderson's pole, balanced on a cart."""

import math

from harlcli.config import scenarios as settings
from harlcli.kernels.protocols import TRUNCATED, Dimension, Episode, Scenario
from harlcli.kernels.random import Random
from harlcli.kernels.struct import Floats
from harlcli.kernels.trig import cos, sin

TICK, GRAVITY, FORCE = 0.02, 9.8, 10.0
POLE_MASS, TOTAL_MASS, HALF_POLE = 0.1, 1.1, 0.5
TRACK_END, FALLEN = 2.4, math.radians(12)
# The velocities have no limit; these hold nearly all that occur before the pole falls.
DIMENSIONS = [Dimension(-top, top) for top in (TRACK_END, 3.0, FALLEN, 3.5)]


class CartPole(Scenario):
    """State: the cart's position and velocity, the pole's angle and its velocity. Actions: push
    left, push right. Each step pays 1; ends when the pole falls or the cart leaves the track."""

    def __init__(self, given: settings.CartPole) -> None:
        super().__init__(2, DIMENSIONS, time_limit=500)
        self.score, self.reward_threshold = "return", 475.0
        self.optimum = given.max_steps or self.time_limit

    def start(self, state: Floats, rng: Random) -> None:
        for d in range(4):
            state[d] = rng.uniform(-0.05, 0.05)

    def step(self, state: Floats, action: int, rng: Random) -> tuple[float, int]:
        position, velocity, angle, spin = state[0], state[1], state[2], state[3]
        cosine, sine = cos(angle), sin(angle)
        push = (FORCE * (2 * action - 1) + POLE_MASS * HALF_POLE * spin * spin * sine) / TOTAL_MASS
        inertia = HALF_POLE * (4 / 3 - POLE_MASS / TOTAL_MASS * cosine * cosine)
        tipping = (GRAVITY * sine - cosine * push) / inertia
        acceleration = push - POLE_MASS * HALF_POLE / TOTAL_MASS * tipping * cosine
        state[0], state[1] = position + TICK * velocity, velocity + TICK * acceleration
        state[2], state[3] = angle + TICK * spin, spin + TICK * tipping
        return 1.0, int(abs(state[0]) > TRACK_END or abs(state[2]) > FALLEN)

    def succeeded(self, state: Floats, episode: Episode) -> bool:
        return episode.ending == TRUNCATED
