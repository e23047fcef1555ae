"""Worlds that users' code draws for each trial, and saved runs as inputs."""

import pytest
from conftest import CONFIGS

import harlcli
from harlcli.errors import InputError
from harlcli.runner.assembly import assemble

SIDE = """
from harlcli.plugin import Scenario

class Side(Scenario):
    actions, bounds = 2, (range(2),)
    good: int = 0
    prize: float = 0.0

    def __init__(self):
        self.prize = 1.0

    def begin_trial(self, rng):
        self.good = rng.below(2)

    def start(self, state, rng):
        state[0] = 0

    def step(self, state, action, rng):
        return (self.prize if action == self.good else -1.0), True
"""
LOTTERY = """
import gymnasium, numpy as np

class Lottery(gymnasium.Env):
    def __init__(self, coins):
        self.observation_space = gymnasium.spaces.Discrete(1000)
        self.action_space = gymnasium.spaces.Discrete(2)
        self.prize = np.random.randint(10**6) + coins.pop()

    def reset(self, *, seed=None, options=None):
        return 0, {}

    def step(self, action):
        return 0, self.prize + self.observation_space.sample() / 1000, True, False, {}
"""


def test_an_agent_stays_in_the_world_that_its_plugin_drew(tmp_path):
    (tmp_path / "side.py").write_text(SIDE)
    scenario = {"name": "custom", "file": tmp_path / "side.py", "params": {"prize": 3}}
    config = {"scenario": scenario, "trials": 20, "episodes": 50}
    assert assemble(harlcli.check(config).plan.job).scenario.rules.prize == 3
    run = harlcli.run(config, out=tmp_path, workers=1)
    assert harlcli.evaluate(run.path, workers=1).summary["return"].mean == 3
    with pytest.raises(InputError, match=r"other worlds; set `scenario\.seed: 0`"):
        harlcli.check(config | {"start_from": run.path, "seed": 1})
    assert harlcli.check(
        config | {"start_from": run.path, "seed": 1}, ["scenario.seed=0"]
    ).plan.start


def test_seeds_fix_all_that_an_environment_draws(tmp_path):
    (tmp_path / "e.py").write_text(LOTTERY)
    scenario = {"name": "gymnasium", "file": tmp_path / "e.py", "kwargs": {"coins": [1]}}

    def returns(*overrides):
        config = {"scenario": scenario, "trials": 3, "episodes": 1}
        return harlcli.run(config, overrides, out=tmp_path, workers=1).trials["total_return"]

    first, same_worlds = returns(), returns("seed=1", "scenario.seed=0")
    assert len(set(first // 1)) == 3 and (first == returns()).all()
    assert (first // 1 == same_worlds // 1).all() and (first != same_worlds).any()


def test_run_directories_as_inputs(tmp_path):
    def run(*overrides):
        return harlcli.run(config, [*small, *overrides], out=tmp_path, workers=1).path

    config, small = CONFIGS / "mcar_sarsa.yaml", ["trials=2", "episodes=3"]
    grid = f"sweep.grid.start_from=[{run('seed=1')}, {run('seed=2')}]"
    sweep = harlcli.sweep(config, [*small, grid], out=tmp_path, workers=1)
    again = harlcli.check(sweep.path / "config.yaml")
    assert again.digest == sweep.directory.manifest["digest"]
    assert len({cell.label for cell in again.cells}) == 2
    with pytest.raises(InputError, match="2 of its trials diverged"):
        harlcli.check(config, {"start_from": run("algorithm.alpha=50")})
