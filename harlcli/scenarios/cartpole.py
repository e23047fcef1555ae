"""Barto, Sutton and Anderson's pole, balanced on a cart."""

import math
from typing import Any, Literal

from harlcli.core.drawing import BLACK, BLUE, ORANGE, Drawing, Line
from harlcli.core.episode import TRUNCATED, Episode
from harlcli.core.random import Random
from harlcli.core.scenario import Dimension, Scenario
from harlcli.jit.struct import Floats
from harlcli.jit.trig import cos, sin
from harlcli.scenarios.settings import ScenarioSettings
from harlcli.settings import Files

TICK, GRAVITY, FORCE = 0.02, 9.8, 10.0
POLE_MASS, TOTAL_MASS, HALF_POLE = 0.1, 1.1, 0.5
TRACK_END, FALLEN = 2.4, math.radians(12)
# The velocities have no limit; these hold nearly all that occur before the pole falls.
DIMENSIONS = [Dimension(-top, top) for top in (TRACK_END, 3.0, FALLEN, 3.5)]


class CartPoleSettings(ScenarioSettings):
    """Gymnasium's CartPole-v1. An episode succeeds by lasting until the time limit."""

    name: Literal["cartpole"]

    def build(self, files: Files) -> Scenario:
        return CartPole(self)


class CartPole(Scenario):
    """State: the cart's position and velocity, the pole's angle and its velocity. Actions: push
    left, push right. Each step pays 1; ends when the pole falls or the cart leaves the track."""

    def __init__(self, given: CartPoleSettings) -> None:
        super().__init__(2, DIMENSIONS, time_limit=500)
        self.score, self.shortest_path, self.reward_threshold = "return", False, 475.0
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

    def successes(self, ended_early: Any, returns: Floats) -> Any:
        return ~ended_early

    def draw(self, state: Floats) -> Drawing:
        x, _, angle, _ = state
        top = (x + 2 * HALF_POLE * math.sin(angle), 2 * HALF_POLE * math.cos(angle))
        track = Line([(-TRACK_END, -0.2), (TRACK_END, -0.2)], BLACK, 5)
        cart, pole = Line([(x - 0.3, 0), (x + 0.3, 0)], BLUE, 30), Line([(x, 0), top], ORANGE, 10)
        return Drawing((-2.7, 2.7), (-1.2, 2.4), [track, cart, pole])
