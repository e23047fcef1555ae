"""Learning through the bridge, and on compiled twins, against Gymnasium stepping alone."""

import time
from statistics import median

import gymnasium
import numpy as np

from benchmarks.speed.measuring import REPEATS, Rows, one_core, rates, times

STEPS = 40_000
TWINS = {
    "MountainCar-v0": "mcar_sarsa",
    "Acrobot-v1": "acrobot",
    "CartPole-v1": "cartpole",
    "FrozenLake-v1": "frozenlake",
    "CliffWalking-v1": "cliffwalking",
    "Taxi-v4": "taxi",
}


def bare_rate(name: str) -> float:
    """With random actions drawn beforehand, and made as the bridge makes it."""
    env = gymnasium.make(name, disable_env_checker=True)
    actions = np.random.default_rng(0).integers(env.action_space.n, size=STEPS).tolist()
    env.reset(seed=0)
    began = time.perf_counter()
    for action in actions:
        _, _, terminated, truncated, _ = env.step(action)
        if terminated or truncated:
            env.reset()
    return STEPS / (time.perf_counter() - began)


def against_gymnasium() -> Rows:
    yield "", "bare steps/s", "learning through the bridge", "learning on the compiled twin"
    for name, config in TWINS.items():
        bridged = {"scenario": {"name": "gymnasium", "id": name}}
        if name == "Acrobot-v1":
            bridged["tiling"] = {"tiles": 4}  # it has six dimensions
        with one_core():
            bare = median(bare_rate(name) for _ in range(REPEATS))
            bridge = rates(bridged, "trials=1", f"steps={STEPS}").overall
            twin = rates(config, "trials=4", "steps=1e6").overall
        yield name, f"{bare:,.0f}", f"{bridge / bare:.0%}", times(twin / bare)
