"""A config that names only its scenario learns, or says briefly why it cannot."""

import numpy as np
import pytest

import harlcli
from harlcli.errors import InputError

THREE_TORQUES = """
import gymnasium

def make():
    return gymnasium.wrappers.DiscretizeAction(gymnasium.make("Pendulum-v1"), 3)

gymnasium.register("Torques-v0", make)
"""
# Going round by state 1 is as good as finishing, unless later pay is worth less.
PAID_AT_THE_END = """
from harlcli.plugin import Scenario

class Line(Scenario):
    bounds = (range(8),)
    actions = 2
    max_steps = 200

    def start(self, state, rng):
        state[0] = 0

    def step(self, state, action, rng):
        state[0] = max(0, state[0] + 2 * action - 1)
        return (1.0 if state[0] == 7 else 0.0), state[0] == 7
"""
SPACE = """
import gymnasium, numpy as np
from gymnasium.spaces import *

class Wide(gymnasium.Env):
    observation_space, action_space = {}, Discrete(2)

    def reset(self, *, seed=None, options=None):
        return np.zeros(self.observation_space.shape, self.observation_space.dtype), {{}}

    def step(self, action):
        return self.reset()[0], 0.0, True, False, {{}}
"""


@pytest.mark.slow
def test_an_environment_without_an_end_is_learned(tmp_path):
    (file := tmp_path / "torques.py").write_text(THREE_TORQUES)
    scenario = {"name": "gymnasium", "file": file, "id": "Torques-v0"}
    run = harlcli.run({"scenario": scenario, "trials": 2, "episodes": 300}, out=tmp_path)
    assert run.matrix("return")[:, -100:].mean() > -700  # random play gets about -1,200


@pytest.mark.slow
def test_a_task_that_pays_only_at_its_end_is_finished_soon(tmp_path):
    (file := tmp_path / "line.py").write_text(PAID_AT_THE_END)
    run = harlcli.run(
        {"scenario": {"name": "custom", "file": file}, "episodes": 2000}, out=tmp_path
    )
    assert np.median(run.episodes["steps"][run.episodes["episode"] > 1000]) == 7


@pytest.mark.parametrize(
    ("scenario", "gamma"),
    [
        *((name, 1) for name in ("mountain_car", "mountain_car_3d", "acrobot", "maze", "grid")),
        *((name, 0.99) for name in ("cartpole", "pendulum", "river_swim")),
        ({"name": "maze", "rewards": {"step": 0, "goal": 1}}, 0.99),
    ],
)
def test_only_shortest_path_tasks_go_undiscounted(scenario, gamma):
    assert harlcli.check({"scenario": scenario}).plan.settings["algorithm"]["gamma"] == gamma


@pytest.mark.parametrize(
    ("space", "tiling", "cause"),
    [
        ("Box(-np.inf, np.inf, (2,), np.int64)", "tabular", "bounds"),
        ("Box(0, np.inf, (1,), np.int32)", "tabular", "bounds"),
        ("MultiDiscrete([10] * 100)", "tabular", "100 dimensions"),
        ("MultiBinary(900)", "tabular", "900 dimensions"),
        ("Box(0, 1, (200,))", "tiles", "200 dimensions"),
    ],
)
def test_a_space_too_large_for_its_tiling_gets_its_cause(space, tiling, cause, tmp_path):
    (file := tmp_path / "wide.py").write_text(SPACE.format(space))
    with pytest.raises(InputError, match=cause) as refusal:
        harlcli.check({"scenario": {"name": "gymnasium", "file": file}, "tiling": tiling})
    assert not np.any([len(word) > 20 and word[0].isdigit() for word in str(refusal.value).split()])
