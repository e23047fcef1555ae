"""The MushroomRL peer: its true online SARSA(λ) and tiles, on Gymnasium's Mountain Car.

Prints its step rate as JSON.
"""

import json
import time

import gymnasium
import numpy as np
from mushroom_rl.algorithms.value import TrueOnlineSARSALambda
from mushroom_rl.core import Core, Environment, MDPInfo
from mushroom_rl.features import Features
from mushroom_rl.features.tiles import Tiles
from mushroom_rl.policy import EpsGreedy
from mushroom_rl.utils.parameters import Parameter
from mushroom_rl.utils.spaces import Box, Discrete

STEPS, LAYERS = 15_000, 10


class MountainCar(Environment):
    def __init__(self):
        self.env = gymnasium.make("MountainCar-v0").unwrapped
        self.env.reset(seed=0)
        super().__init__(MDPInfo(Box(self.env.low, self.env.high), Discrete(3), 1.0, 1000))

    def reset(self, state=None):
        return self.env.reset()[0]

    def step(self, action):
        observation, reward, terminated, _, info = self.env.step(action[0])
        return observation, reward, terminated, info


if __name__ == "__main__":
    np.random.seed(0)
    car = MountainCar()
    features = Features(tilings=Tiles.generate(LAYERS, [10, 10], car.env.low, car.env.high))
    shapes = {"input_shape": (features.size,), "output_shape": (3,), "n_actions": 3}
    policy, alpha = EpsGreedy(Parameter(0.025)), Parameter(0.5 / LAYERS)
    core = Core(TrueOnlineSARSALambda(car.info, policy, alpha, 0.9, features, shapes), car)
    began = time.perf_counter()
    core.learn(n_steps=STEPS, n_steps_per_fit=1, quiet=True)
    print(json.dumps({"steps_per_second": STEPS / (time.perf_counter() - began)}))
