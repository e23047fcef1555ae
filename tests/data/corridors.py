"""Tasks of one shape, each with a reason to stop looking too soon."""

import gymnasium
import numpy as np


class Corridors(gymnasium.Env):
    """Ten steps to the right reach the end. The state is a cell, or a place and an idle number."""

    action_space = gymnasium.spaces.Discrete(3)

    def __init__(self, task: str, is_table: bool):
        self.task, self.is_table = task, is_table
        spaces = gymnasium.spaces
        self.observation_space = spaces.Discrete(11) if is_table else spaces.Box(0, 1, (2,), float)

    def reset(self, *, seed=None, options=None):
        super().reset(seed=seed)
        self.cell = int(self.np_random.integers(9)) if self.task == "context" else 0
        return self.observe(), {}

    def observe(self):
        return self.cell if self.is_table else np.array([self.cell / 10, self.np_random.random()])

    def step(self, action):
        left, self.cell = self.cell, min(max(self.cell + int(action) - 1, 0), 10)
        is_there = self.cell == 10
        reward, terminated = {
            "noise": (is_there + self.np_random.normal(0, 0.01), is_there),
            "lure": (is_there + 0.05 * (self.cell == 0), False),
            "giving_up": (0, True) if action == 0 else (100 * is_there - 1, is_there),
            "context": (action == left // 3, True),
            "stakes": ((1, 1000, 2000)[action], True),
        }[self.task]
        return self.observe(), float(reward), terminated, False, {}
