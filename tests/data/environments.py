"""Small environments with awkward properties."""

import os
import random

import gymnasium
import numpy as np
from gymnasium import spaces


class Scripted(gymnasium.Env):
    """One state. Pays `rewards` in turn, then terminates if told to; otherwise repeats the last."""

    observation_space = spaces.Discrete(1)

    def __init__(self, rewards=(1,), terminates=False, actions=1, start=0, verdict=None, mask=None):
        self.action_space = spaces.Discrete(actions, start=start)
        self.rewards, self.terminates = rewards, terminates
        self.info = {} if verdict is None else {"is_success": verdict}
        self.info |= {} if mask is None else {"action_mask": np.array(mask, np.int8)}

    def reset(self, *, seed=None, options=None):
        super().reset(seed=seed)
        self.steps = 0
        return 0, self.info

    def step(self, action):
        assert self.action_space.contains(action)
        assert "action_mask" not in self.info or self.info["action_mask"][action]
        self.steps += 1
        reward = float(self.rewards[min(self.steps, len(self.rewards)) - 1])
        return 0, reward, self.terminates and self.steps == len(self.rewards), False, self.info


class Faulty(gymnasium.Env):
    """Goes wrong in the given way on its third step. It seeds none of its generators."""

    action_space = spaces.Discrete(1)

    def __init__(self, fault=None, bound=1.0):
        self.fault = fault
        self.observation_space = spaces.Box(-bound, bound, (1,), np.float32)

    def reset(self, *, seed=None, options=None):
        self.steps = 0
        return np.zeros(1, np.float32), {}

    def step(self, action):
        self.steps += 1
        fault = self.fault if self.steps == 3 else None
        if fault == "raise":
            raise RuntimeError("the rig is on fire")
        if fault == "old":
            return np.zeros(1), 0.0, True, {}
        if fault == "crash":
            os._exit(1)
        observation = np.full(1, np.nan if fault == "nan" else 0, np.float32)
        return (
            observation,
            random.random() + np.random.random() + self.np_random.random(),
            self.steps == 5,
            False,
            {},
        )


class Nested(gymnasium.Env):
    """Pays 1 for the action that the observation's innermost number names."""

    action_space = spaces.Discrete(3)
    observation_space = spaces.Dict(
        action_mask=spaces.MultiBinary(3),
        flags=spaces.MultiBinary(2),
        parts=spaces.Tuple(
            (spaces.MultiDiscrete([2, 2], start=[4, -1]), spaces.Discrete(2, start=1))
        ),
    )

    def reset(self, *, seed=None, options=None):
        self.observation_space.seed(seed)
        self.shown = self.observation_space.sample() | {"action_mask": np.array([0, 1, 1], np.int8)}
        return self.shown, {}

    def step(self, action):
        assert action != 0
        return self.shown, float(action == self.shown["parts"][1]), True, False, {}


for environment in (Scripted, Faulty, Nested):
    gymnasium.register(f"{environment.__name__}-v0", environment)
