"""Learning through the bridge, and on compiled twins, against Gymnasium stepping alone."""

import runpy
import time
from pathlib import Path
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
    "Blackjack-v1": None,
    "minigrid:MiniGrid-Empty-8x8-v0": None,
    "minigrid:MiniGrid-DoorKey-5x5-v0": None,
}
IDLE = Path(__file__).with_name("idle.py")


def bare_rate(env: gymnasium.Env) -> float:
    """With random actions drawn beforehand, and resets that are not seeded."""
    env.action_space.seed(0)
    actions = [env.action_space.sample() for _ in range(STEPS)]
    actions = [int(action) for action in actions] if np.isscalar(actions[0]) else actions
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
            env = gymnasium.make(name, disable_env_checker=True)
            bare = median(bare_rate(env) for _ in range(REPEATS))
            bridge = rates(bridged, "trials=1", f"steps={STEPS}").overall
            twin = times(rates(config, "trials=4", "steps=1e6").overall / bare) if config else ""
        yield name, f"{bare:,.0f}", f"{bridge / bare:.0%}", twin


def bridge_cost() -> Rows:
    """On an environment that does nothing, so that all else is the bridge and the learner."""
    yield "observation", "its own ns/step", "with harl learning", "added"
    idle = runpy.run_path(str(IDLE))
    for kind in idle["KINDS"]:
        scenario = {"name": "gymnasium", "file": IDLE, "kwargs": {"kind": kind}}
        with one_core():
            bare = 1e9 / median(bare_rate(idle["Idle"](kind)) for _ in range(REPEATS))
            bridged = 1e9 / rates({"scenario": scenario}, "trials=1", "steps=1e6").learning
        yield kind, *(f"{cost:,.0f}" for cost in (bare, bridged, bridged - bare))
