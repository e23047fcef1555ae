"""Learning through the bridge, and on compiled twins, against Gymnasium stepping alone."""

import runpy
import time
from contextlib import nullcontext
from pathlib import Path
from statistics import median
from typing import Any

import gymnasium
import numpy as np

import harlcli
from benchmarks.speed.measuring import REPEATS, Rows, one_core, rates, times
from harlcli.runner.replay import Replay
from harlcli.runner.trial_runner import TrialSpec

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


def replay_rate(env: gymnasium.Env, config: dict[str, Any]) -> float:
    """Of the environment alone, given the very seeds and actions that the learner gave it."""
    job = harlcli.check(config, ["trials=1", f"steps={STEPS}"]).plan.job
    replay, calls = Replay(job, TrialSpec(1)), []

    class Recorder(gymnasium.Wrapper):
        def reset(self, *, seed=None, options=None):
            calls.append((seed, []))
            return super().reset(seed=seed)

        def step(self, action):
            calls[-1][1].append(action)
            return super().step(action)

    replay.scenario.make_env = lambda _: nullcontext(Recorder(env))
    steps, seconds = sum(len(episode.actions) for episode in replay), []
    for _ in range(REPEATS):
        began = time.perf_counter()
        for seed, actions in calls:
            env.reset(seed=seed)
            for action in actions:
                env.step(action)
        seconds.append(time.perf_counter() - began)
    return steps / median(seconds)


def against_gymnasium() -> Rows:
    yield (
        "",
        "random steps/s",
        "learning, against that",
        "against its own episodes",
        "compiled twin",
    )
    for name, config in TWINS.items():
        bridged = {"scenario": {"name": "gymnasium", "id": name}}
        if name == "Acrobot-v1":
            bridged["tiling"] = {"tiles": 4}  # it has six dimensions
        with one_core():
            env = gymnasium.make(name, disable_env_checker=True)
            bare = median(bare_rate(env) for _ in range(REPEATS))
            bridge = rates(bridged, "trials=1", f"steps={STEPS}").overall
            shares = (f"{bridge / rate:.0%}" for rate in (bare, replay_rate(env, bridged)))
            twin = times(rates(config, "trials=4", "steps=1e6").overall / bare) if config else ""
        yield name.removeprefix("minigrid:"), f"{bare:,.0f}", *shares, twin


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
