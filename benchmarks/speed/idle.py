"""An environment whose steps cost next to nothing."""

import gymnasium
import numpy as np
from gymnasium.spaces import Box, Dict, Discrete

VECTOR = Box(-1, 1, (4,))
KINDS = {  # the observation space, the action space and the info
    "a number": (Discrete(10), Discrete(3), {}),
    "4 numbers": (VECTOR, Discrete(3), {}),
    "a Dict of both": (Dict(number=Discrete(10), vector=VECTOR), Discrete(3), {}),
    "4 numbers, Box actions": (VECTOR, Box(-1, 1), {}),
    "a number, with a mask": (Discrete(10), Discrete(3), {"action_mask": np.ones(3, np.int8)}),
}


class Idle(gymnasium.Env):
    def __init__(self, kind):
        self.observation_space, self.action_space, info = KINDS[kind]
        self.observation_space.seed(0)
        self.result = self.observation_space.sample(), 0.0, False, False, info

    def reset(self, *, seed=None, options=None):
        return self.result[0], self.result[-1]

    def step(self, action):
        return self.result
