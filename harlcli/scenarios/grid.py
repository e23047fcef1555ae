"""The open grid of the Adaptive Heuristic Critic study."""

import math

import numpy as np

from harlcli.config import scenarios as settings
from harlcli.errors import SettingError
from harlcli.kernels.gridworld import GridWorld
from harlcli.kernels.random import Random


class Grid(GridWorld):
    """Entering a goal pays its value. With goals of different value, the score is the return."""

    equal_goals: bool

    def __init__(self, given: settings.Grid) -> None:
        goals = given.goals or [settings.Goal(at=(given.size // 2,) * 2)]
        terrain, starts = np.zeros((given.size,) * 2), np.ones((given.size,) * 2, bool)
        for goal in goals:
            terrain[goal.at] = goal.value
        if given.start == "edge":
            starts[1:-1, 1:-1] = False
        elif given.start == "top_left":
            starts.flat[1:] = False
        starts &= terrain == 0.0
        if not starts.any():
            raise SettingError("scenario.start", "every cell that it allows is a goal")
        super().__init__(terrain, starts)
        self.payout = 1.0
        self.equal_goals = len({goal.value for goal in goals}) == 1
        self.score = "steps" if self.equal_goals else "return"

    def begin_trial(self, rng: Random) -> None:
        if self.equal_goals and math.isnan(self.optimum):
            self.optimum = self.mean_shortest_path()
