"""Gymnasium environments through the bridge."""

import runpy
import sys
from pathlib import Path

import gymnasium
import numpy as np
import pytest
from playing import outcomes, plan, play

import harlcli
from harlcli.errors import HarlError, InputError

FILE = Path(__file__).parent / "data" / "environments.py"


def own(name, max_steps=None, scenario=(), **kwargs):
    return {
        "name": "gymnasium",
        "file": FILE,
        "id": f"{name}-v0",
        "kwargs": kwargs,
        "max_steps": max_steps,
        **dict(scenario),
    }


def gym(name, **settings):
    return {"name": "gymnasium", "id": name, **settings}


def test_the_hand_worked_true_online_update():
    algorithm = {"alpha": 0.5, "gamma": 1, "lambda": 0.9}
    saved, _ = play(
        plan(
            {
                "scenario": own("Scripted", rewards=[1, 1, 1], terminates=True),
                "algorithm": algorithm,
                "episodes": 1,
            }
        )
    )
    assert saved["weights"].item() == pytest.approx(1.331875, abs=1e-12)


@pytest.mark.parametrize(("timeout", "near_ten"), [("bootstrap", True), ("terminal", False)])
def test_a_time_limit_is_not_a_terminal_state(timeout, near_ten):
    saved, rows = play(
        plan({"scenario": own("Scripted", 5), "algorithm": {"gamma": 0.9, "timeout": timeout}})
    )
    assert (saved["weights"].item() == pytest.approx(10, abs=1e-6)) == near_ten
    assert set(rows[:, 2]) == {5}


@pytest.mark.parametrize(
    "kwargs", [{"actions": 2, "start": 10}, {"actions": 70, "mask": [0] * 66 + [1, 0, 1, 1]}]
)
@pytest.mark.slow
def test_only_legal_actions_are_sent(kwargs):  # the environment asserts it
    saved, _ = play(
        plan(
            {
                "scenario": own("Scripted", 20, **kwargs),
                "algorithm": {"epsilon": 0.5},
                "episodes": 10,
            }
        )
    )
    assert (saved["weights"][0] != 0).tolist() == [
        bool(flag) for flag in kwargs.get("mask", [1, 1])
    ]


@pytest.mark.parametrize(
    ("kwargs", "rule", "success"),
    [
        ({"rewards": [1], "verdict": False}, "auto", False),
        ({"rewards": [-1], "verdict": True}, "auto", True),
        ({"rewards": [0]}, "survived", True),
        ({"rewards": [0, 0], "terminates": True}, "terminated", True),
        ({"rewards": [2]}, 10, True),
        ({"rewards": [2]}, 10.5, False),
    ],
)
def test_which_episodes_succeed(kwargs, rule, success):
    _, rows = play(
        plan({"scenario": own("Scripted", 5, {"success": rule}, **kwargs), "episodes": 2})
    )
    assert rows[:, 4].tolist() == [success] * 2


@pytest.mark.slow
def test_dying_fast_lays_no_pheromone():
    saved, rows = play(
        plan(
            {
                "scenario": gym("CartPole-v1"),
                "heuristic": "pheromone",
                "algorithm": {"epsilon": 1},
                "episodes": 20,
            }
        )
    )
    assert not rows[:, 4].any()
    assert (saved["pheromone"] == 0.1).all()


def test_a_longer_time_limit_than_the_registered_one():
    _, rows = play(plan({"scenario": gym("MountainCar-v0", max_steps=300), "episodes": 1}))
    assert rows[0, 2] == 300


def test_no_time_limit_gets_a_default():
    _, rows = play(plan({"scenario": own("Scripted", rewards=[-1]), "episodes": 1}))
    assert rows[0, 2] == 1000


@pytest.mark.slow
def test_nested_observations_stay_distinct(tmp_path):
    run = harlcli.run(
        {"scenario": own("Nested"), "trials": 1, "episodes": 1500, "algorithm": {"epsilon": 1}},
        out=tmp_path,
    )
    agent, space = run.agent(), runpy.run_path(FILE)["Nested"].observation_space
    assert agent.arrays["weights"].shape == (32, 3)
    assert (agent.arrays["weights"] > 0).sum(axis=1).tolist() == [1] * 32
    for _ in range(20):
        observation = space.sample() | {"action_mask": np.array([0, 1, 1])}
        assert agent.act(observation) == observation["parts"][1]


def test_blackjack_is_tabular():
    saved, rows = play(plan({"scenario": gym("Blackjack-v1"), "episodes": 300}))
    assert saved["weights"].shape == (32 * 11 * 2, 2)
    assert (rows[:, 4] == (rows[:, 3] > 0)).all()


@pytest.mark.slow
def test_processes_repeat_one_worker_even_with_global_generators(tmp_path):
    config = {"scenario": own("Faulty"), "trials": 6, "episodes": 3}
    one, two = (
        harlcli.run(config, out=tmp_path, workers=workers).matrix("return") for workers in (1, 2)
    )
    assert np.array_equal(one, two)
    assert len(np.unique(one)) == 18


def test_an_environment_registered_in_the_users_own_process(tmp_path):
    class Local(gymnasium.Env):
        observation_space = action_space = gymnasium.spaces.Discrete(1)

        def reset(self, *, seed=None, options=None):
            return 0, {}

        def step(self, action):
            return 0, 7.0, True, False, {}

    gymnasium.register("Local-v0", Local)
    assert (
        harlcli.run({"scenario": gym("Local-v0"), "trials": 4}, out=tmp_path, workers=2)
        .summary["mean"]
        .mean
        == 7
    )


def test_the_same_seed_gives_the_same_episodes():
    planned = plan({"scenario": gym("CartPole-v1"), "heuristic": "pheromone", "episodes": 10})
    assert outcomes(play(planned)[1]) == outcomes(play(planned)[1]) != outcomes(play(planned, 2)[1])


@pytest.mark.parametrize(
    ("scenario", "message"),
    [
        (own("Faulty", fault="nan"), "gave a NaN observation"),
        (own("Scripted", rewards=[0, np.nan]), "gave a reward that is not finite"),
        (own("Faulty", fault="raise"), r"environments.py:\d+: RuntimeError: the rig is on fire"),
        (own("Faulty", fault="old"), r"`step` \(observation, reward, terminated, truncated"),
        (own("Scripted", mask=[0]), "allows no action"),
    ],
)
def test_a_faulty_environment_fails_the_trial(scenario, message):
    with pytest.raises(HarlError, match=message):
        play(plan({"scenario": scenario}))


@pytest.mark.parametrize(
    ("config", "message"),
    [
        ({"scenario": gym("Taxi-v3")}, "Taxi-v4"),
        ({"scenario": gym("CartPol-v1")}, "CartPole"),
        ({"scenario": gym("nowhere:X-v0")}, "PYTHONPATH"),
        ({"scenario": gym("CartPole-v1", kwargs={"colour": 1})}, "scenario.kwargs.*colour"),
        (
            {
                "scenario": gym("CartPole-v1"),
                "heuristic": {"name": "pheromone", "strategy": "forward"},
            },
            "offers none",
        ),
        ({"scenario": gym("Acrobot-v1"), "tiling": {"tiles": 30}}, "tiling.groups"),
        pytest.param(
            {"scenario": gym("LunarLander-v3"), "tiling": "tiles"},
            "tiling.groups",
            marks=pytest.mark.slow,
        ),
        ({"scenario": {"name": "transition_table", "id": "CartPole-v1"}}, "use `name: gymnasium`"),
        (
            {
                "scenario": {
                    "name": "transition_table",
                    "id": "Taxi-v4",
                    "kwargs": {"fickle_passenger": True},
                }
            },
            "leaves out",
        ),
    ],
)
def test_refusals(config, message):
    with pytest.raises(InputError, match=message):
        harlcli.check(config)


def test_a_missing_dependency_is_named(monkeypatch):
    scenario = gym("LunarLander-v3", max_steps=7)  # settings that no other test has made it with
    for name in [name for name in sys.modules if name.startswith("gymnasium.envs.box2d")]:
        monkeypatch.delitem(sys.modules, name)
    monkeypatch.setitem(sys.modules, "Box2D", None)
    with pytest.raises(InputError, match=r"Box2D is not installed.*pip install"):
        harlcli.check({"scenario": scenario})


@pytest.mark.slow
def test_a_module_beside_the_config_travels_with_the_run(harl, tmp_path):
    (tmp_path / "mine.py").write_text(FILE.read_text())
    (tmp_path / "c.yaml").write_text(
        "scenario: {name: gymnasium, id: 'mine:Faulty-v0'}\ntrials: 1\nepisodes: 2"
    )
    harl("run", "c.yaml")
    (tmp_path / "mine.py").unlink()
    assert "greedy" in harl("eval", *(tmp_path / "runs").iterdir()).stdout


@pytest.mark.slow
def test_a_crashing_cell_does_not_take_the_others_with_it(tmp_path):
    grid = {"scenario.kwargs.fault": ["fine", "crash", "also fine"]}
    config = {"scenario": own("Faulty"), "trials": 2, "episodes": 2, "sweep": {"grid": grid}}
    cells = harlcli.sweep(config, out=tmp_path, workers=2).cells
    assert [cell.status for cell in cells] == ["ok", "ok", "failed"]
    assert "2 failed: a worker was lost" in cells[2].problem
