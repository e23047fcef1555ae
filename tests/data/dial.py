"""Turn a dial to its top. The fast gear jams in the upper half, where it is masked."""

import math

import gymnasium
import numpy as np


class Dial(gymnasium.Env):
    """Observations: the cosine and sine of the angle, and a number that means nothing."""

    observation_space = gymnasium.spaces.Box(-np.inf, np.inf, (3,))
    action_space = gymnasium.spaces.Discrete(3)

    def reset(self, *, seed=None, options=None):
        super().reset(seed=seed)
        self.angle = self.np_random.uniform(2.8, 3.0)
        return self.observe()

    def observe(self):
        self.mask = np.array([1, 1, math.cos(self.angle) < 0], np.int8)
        numbers = math.cos(self.angle), math.sin(self.angle), 1e6 * self.np_random.random()
        return np.array(numbers, np.float32), {"action_mask": self.mask}

    def step(self, action):
        assert self.mask[action]
        self.angle += (-0.1, 0.05, 0.4)[action]
        observation, info = self.observe()
        return observation, -1.0, math.cos(self.angle) > 0.98, False, info
