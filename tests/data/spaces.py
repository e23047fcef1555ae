"""Environments with every kind of space."""

import gymnasium
import numpy as np
from gymnasium.spaces import Box, Dict, Discrete, MultiBinary, MultiDiscrete, Text, Tuple

ACTIONS = {
    "dials": MultiDiscrete([2, 3], start=[0, 5]),
    "square": MultiDiscrete([2, 2]),
    "switches": MultiBinary((1, 2)),
    "levers": Box(np.float32([-1, 0]), np.float32([1, 4])),
    "whole": Box(0, 2, (1,), int),
    "nested": Dict(a=Tuple([Discrete(2, start=1), Box(0, 1, (1,))])),
    "endless": Box(-np.inf, np.inf, (1,)),
    "many": Box(0, 1, (12,)),
}


def numbers(action):
    if isinstance(action, dict | tuple):
        parts = action.values() if isinstance(action, dict) else action
        return [number for part in parts for number in numbers(part)]
    return np.ravel(action).tolist()


class Panel(gymnasium.Env):
    """Pays the sum of an action's numbers, and then spoils the action."""

    observation_space = Discrete(1)

    def __init__(self, kind, mask=None):
        self.action_space, self.info = ACTIONS[kind], {"action_mask": mask}

    def reset(self, *, seed=None, options=None):
        return 0, self.info

    def step(self, action):
        assert action in self.action_space
        reward = sum(numbers(action))
        if isinstance(action, np.ndarray):
            action[...] = 99
        return 0, reward, True, False, {}


class Line(gymnasium.Env):
    """A walk between the two places that `reset` is told."""

    observation_space = Dict(note=Text(9), noise=Box(0, 1, (3,)), place=Discrete(9))
    action_space = Discrete(2)

    def reset(self, *, seed=None, options=None):
        super().reset(seed=seed)
        self.place, self.goal = options.pop("ends")
        return self.seen(), {}

    def seen(self):
        return {"note": "hello", "noise": self.np_random.random(3), "place": self.place}

    def step(self, action):
        self.place = min(max(self.place + 2 * action - 1, 0), 8)
        return self.seen(), -1, self.place == self.goal, False, {}


class Bits(gymnasium.Env):
    """Random bits, of which more are on in some states than in others."""

    action_space = Discrete(3)

    def __init__(self, size, high=1):
        self.observation_space = Box(0, high, (size,), np.uint8)

    def reset(self, *, seed=None, options=None):
        super().reset(seed=seed)
        return self.draw(), {}

    def draw(self):
        space, random = self.observation_space, self.np_random.random
        self.bits = (random(space.shape) < random()) * space.high
        return self.bits

    def step(self, action):
        reward = float(self.bits[action])
        return self.draw(), reward, self.np_random.random() < 0.1, False, {}


class Drift(gymnasium.Env):
    """Number d of an observation is uniform from 0 to d + 1, which its space does not say."""

    action_space = Discrete(2)

    def __init__(self, size):
        self.observation_space = Box(-np.inf, np.inf, (size,))

    def reset(self, *, seed=None, options=None):
        super().reset(seed=seed)
        return self.step(0)[0], {}

    def step(self, action):
        tops = np.arange(self.observation_space.shape[0]) + 1
        return self.np_random.uniform(0, tops), 0, False, False, {}


class Doubled(gymnasium.RewardWrapper):
    def __init__(self, env, factor: float = 2):
        super().__init__(env)
        self.factor = factor

    def reward(self, reward):
        return self.factor * reward


for env in (Panel, Line, Bits, Drift):
    gymnasium.register(f"{env.__name__}-v0", env)


def paired(env):
    return gymnasium.wrappers.TransformReward(env, lambda reward: np.array([reward, 0]))
