"""A Gymnasium environment: walk to the end of a corridor, against a wind."""

import gymnasium


class Corridor(gymnasium.Env):
    def __init__(self, length=10, wind=0.2):
        self.length, self.wind = length, wind
        self.observation_space = gymnasium.spaces.Discrete(length)
        self.action_space = gymnasium.spaces.Discrete(2)

    def reset(self, *, seed=None, options=None):
        super().reset(seed=seed)
        self.place = 0
        return self.place, {}

    def step(self, action):
        forward = action == 1 and self.np_random.random() >= self.wind
        self.place = max(0, self.place + (1 if forward else -1))
        return self.place, -1.0, self.place == self.length - 1, False, {}
