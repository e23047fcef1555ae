"""Other people's environments, from a config alone."""

import itertools
import runpy
import shutil
from pathlib import Path

import gymnasium
import numpy as np
import pytest
from conftest import CONFIGS

import harlcli
from harlcli import HarlError, InputError

FILE = Path(__file__).parent / "data/spaces.py"
SPACES = runpy.run_path(str(FILE), {"gymnasium": gymnasium})
for name in ("Panel", "Line", "Bits", "Drift"):
    del gymnasium.registry[f"{name}-v0"]
LINE = {"file": FILE, "id": "Line-v0", "observe": "place", "reset_options": {"ends": [2, 7]}}


@pytest.fixture
def run(tmp_path):
    def start(scenario, **settings):
        config = {"scenario": scenario, "trials": 1, "episodes": 100, **settings}
        return harlcli.run(config, out=tmp_path / "runs", workers=1)

    return start


def panel(kind, mask=None, **settings):
    return {"file": FILE, "id": "Panel-v0", "kwargs": {"kind": kind, "mask": mask}, **settings}


EVERY_ACTION = {"alpha": 1, "epsilon": 1}


@pytest.mark.parametrize(
    ("kind", "bins", "axes"),
    [
        ("dials", None, [[0, 1], [5, 6, 7]]),
        ("switches", None, [[0, 1], [0, 1]]),
        ("levers", None, [[-1, 0, 1], [0, 2, 4]]),
        ("levers", [2, 5], [[-1, 1], [0, 1, 2, 3, 4]]),
        ("whole", None, [[0, 1, 2]]),
        ("nested", 3, [[1, 2], [0, 0.5, 1]]),
    ],
)
@pytest.mark.slow
def test_actions_become_a_list_and_act_gives_the_environments_own(run, kind, bins, axes):
    agent = run(panel(kind, action_bins=bins), algorithm=EVERY_ACTION).agent()
    assert agent.values(0).tolist() == list(map(sum, itertools.product(*axes)))
    assert agent.act(0) in SPACES["ACTIONS"][kind]
    assert SPACES["numbers"](agent.act(0)) == list(map(max, axes))


@pytest.mark.parametrize("mask", [[1, 0, 1, 1], [[1, 0], [1, 1]]])
def test_a_mask_has_a_flag_for_each_value_of_each_dial(run, mask):
    agent = run(panel("square", mask), algorithm=EVERY_ACTION | {"initial_value": -1}).agent()
    assert agent.values(0).tolist() == [0, 1, -1, -1]
    assert agent.act(0, mask).tolist() == [0, 1]


@pytest.mark.slow
def test_demonstrations_go_to_the_nearest_bin(run, tmp_path):
    (tmp_path / "demo.csv").write_text('state,action\n0,"[0.9, 2.2]"\n')
    cases = {"name": "cases", "file": tmp_path / "demo.csv", "apply": "control", "psi": 1}
    assert (run(panel("levers"), heuristic=cases).matrix("return") == 1 + 2).all()


def test_reset_options_are_fresh_each_time_and_a_part_can_be_chosen(run):
    found = run(LINE)
    assert found.summary["ABS"].mean == -5 and found.agent().arrays["weights"].shape == (9, 2)
    assert found.agent().act({"place": 4}) == 1


def test_indices_of_a_vector_are_observed_in_their_order(run):
    agent = run({"id": "MountainCar-v0", "observe": [1, 0]}, episodes=1).agent()
    assert agent.arrays["tiling"]["low"] == pytest.approx([-0.07, -1.2])
    episode = agent.play(1)[0]
    assert -0.6 <= episode.states[0, 1] <= -0.4
    assert (agent.values(episode.states[0, ::-1]) < 0).all()


def test_wrappers_apply_from_the_innermost(run):
    clip = {"gymnasium.wrappers.ClipReward": {"min_reward": -2.5}}
    for wrappers, cost in (([{"Doubled": {"factor": 3}}, clip], 2.5), ([clip, "Doubled"], 2)):
        found = run(LINE | {"wrappers": wrappers}, episodes=5)
        assert np.array_equal(found.matrix("return"), -cost * found.matrix("steps"))


@pytest.mark.parametrize("steps", [30, 1500])
def test_a_time_limit_among_the_wrappers_is_the_scenarios(run, steps):
    wrappers = [{"TimeLimit": {"max_episode_steps": steps}}]
    endless = LINE | {"wrappers": wrappers, "reset_options": {"ends": [0, 99]}}
    found = run(endless, episodes=1)
    assert found.config["scenario"]["max_steps"] == found.trials["steps"][0] == steps


def test_a_time_limit_outside_a_frame_skip_counts_its_steps(run):
    wrappers = [{"MaxAndSkipObservation": {"skip": 4}}, {"TimeLimit": {"max_episode_steps": 40}}]
    found = run({"id": "MountainCar-v0", "wrappers": wrappers}, episodes=1)
    assert (found.trials["steps"][0], found.trials["total_return"][0]) == (40, -160)
    assert harlcli.evaluate(found.path, 1, workers=1).threshold is None


def test_wrappers_beside_a_config_can_be_swept_and_are_kept(tmp_path):
    (project := tmp_path / "project").mkdir()
    for name, factor in (("two", 2), ("ten", 10)):
        body = f"gymnasium.wrappers.TransformReward(env, lambda r: {factor} * r)"
        (project / f"{name}.py").write_text(f"import gymnasium\ndef times(env): return {body}")
    (project / "base.yaml").write_text("scenario: {id: MountainCar-v0}\ntrials: 1\nepisodes: 1")
    (project / "c.yaml").write_text(
        "extends: base.yaml\nsweep.grid.scenario.wrappers: [[], [two.times, ten.times]]\n"
        "scenario.score: return"
    )
    sweep = harlcli.sweep(project / "c.yaml", out=tmp_path, workers=1)
    shutil.rmtree(project)
    returns = [
        harlcli.evaluate(run.path, 1, workers=1).summary["return"].mean for run in sweep.winners
    ]
    assert returns == [-200, -4000]


def test_what_was_observed_otherwise_is_not_misread(run):
    teacher = run({"id": "CartPole-v1", "observe": [2, 3]}, episodes=1)
    with pytest.raises(InputError, match="has 12 numbers in place of 4"):
        teacher.agent().act(np.zeros((3, 4)))
    with pytest.raises(InputError, match="the source has another `observe`"):
        run(
            {"id": "CartPole-v1", "observe": [3, 2]},
            heuristic={"name": "teacher", "source": teacher.path},
        )


@pytest.mark.slow
def test_a_wrapper_may_lie_beside_the_config(harl, tmp_path):
    (tmp_path / "mine.py").write_text(
        "import gymnasium\ndef halved(env):\n"
        "    return gymnasium.wrappers.TransformReward(env, lambda r: r / 2)"
    )
    harl("run", "scenario={id: MountainCar-v0, wrappers: [mine.halved]}", "trials=1", "episodes=1")
    (tmp_path / "mine.py").unlink()
    (path,) = (tmp_path / "runs").iterdir()
    assert harlcli.evaluate(path, 1, workers=1).summary["return"].mean == -100
    harl("report", path, "--html", "page.html")


@pytest.mark.parametrize(
    ("scenario", "message"),
    [
        (panel("endless"), "a Box with finite bounds"),
        (panel("many"), "action_bins: makes 4,096 actions; the limit is 512"),
        (panel("dials", action_bins=3), "is for Box actions"),
        (panel("levers", action_bins=[3]), "has 1 entries, but an action has 2"),
        (LINE | {"observe": ["plaec"]}, "did you mean 'place'"),
        (LINE | {"observe": ["note"]}, "'note' holds no numbers"),
        ({"id": "CartPole-v1", "observe": [4]}, "indices from 0 to 3"),
        (LINE | {"wrappers": ["TimeLimt"]}, r"wrappers\[0\]: .*did you mean 'TimeLimit'"),
        (LINE | {"wrappers": ["nowhere.W"]}, "cannot be imported"),
        (LINE | {"wrappers": ["TimeLimit"]}, "could not be wrapped: .*max_episode_steps"),
        (LINE | {"wrappers": [{"Doubled": None, "factor": 3}]}, "must name one wrapper|a block"),
        (LINE | {"wrappers": [{"Doubled": {"factor": "x"}}]}, "must be a number"),
        ({"id": "mo_gymnasium:deep-sea-treasure-v0"}, "reward is a vector of 2.*LinearReward"),
    ],
)
@pytest.mark.slow
def test_refusals(scenario, message):
    with pytest.raises(InputError, match=message):
        harlcli.check({"scenario": scenario})


def test_a_vector_reward_is_named_though_no_space_declares_it(run):
    with pytest.raises(HarlError, match="reward is a vector of 2"):
        run(LINE | {"wrappers": ["paired"]}).summary  # noqa: B018


@pytest.mark.slow
def test_neighbours_are_kept_with_the_file(harl, tmp_path):
    project = tmp_path / "project"
    (project / "rules").mkdir(parents=True)
    (project / "rules/pay.py").write_text("from . import base\nPRIZE = base.AMOUNT + 1")
    (project / "rules/base.py").write_text("AMOUNT = 2")
    (project / "late.py").write_text("BONUS = 10")
    (project / "unused.py").write_text("")
    (project / "c.yaml").write_text("scenario: {name: gymnasium, file: env.py}\ntrials: 2")
    (project / "env.py").write_text(
        "import gymnasium\nfrom rules.pay import PRIZE\n"
        "class Env(gymnasium.Env):\n"
        "    observation_space = action_space = gymnasium.spaces.Discrete(1)\n"
        "    def reset(self, *, seed=None, options=None): return 0, {}\n"
        "    def step(self, action):\n"
        "        import late\n"
        "        return 0, PRIZE + late.BONUS, True, False, {}"
    )
    first = harlcli.run(project / "c.yaml", out=tmp_path / "runs")
    (project / "rules/base.py").write_text("AMOUNT = 4")
    second = harlcli.run(project / "c.yaml", out=tmp_path / "runs")
    assert (first.summary["mean"].mean, second.summary["mean"].mean) == (13, 15)
    assert {file.name for file in first.path.rglob("*.py")} == {
        "env.py",
        "pay.py",
        "base.py",
        "late.py",
    }
    shutil.rmtree(project)
    assert " 13" in harl("eval", first.path).stdout
    assert harlcli.run(first.path / "config.yaml", out=tmp_path).summary["mean"].mean == 13
    assert len(harlcli.report(tmp_path / "runs").tasks) == 2


# The real packages


@pytest.mark.slow
def test_minigrid_says_what_it_left_out_and_needs_no_file(harl, tmp_path):
    done = harl("run", "scenario.id=minigrid:MiniGrid-Empty-5x5-v0", "trials=2", "episodes=60")
    assert done.stderr.count("Left out of the observations, as not numbers: mission") == 1
    found = harlcli.load(next((tmp_path / "runs").iterdir()))
    assert sorted(found.config["scenario"]["observe"]) == ["direction", "image"]
    assert found.config["tiling"] == {"name": "tabular", "hash_size": 2**18}
    assert found.summary["final"].mean > 0.8
    assert sum(file.stat().st_size for file in found.path.rglob("*.npz")) < 500_000


@pytest.mark.slow
def test_doorkey_as_shipped_succeeds(tmp_path):
    found = harlcli.run(CONFIGS / "minigrid_doorkey.yaml", ["trials=1"], out=tmp_path, workers=1)
    assert harlcli.evaluate(found.path, 50, workers=1).summary["success_rate"].mean > 0.9


@pytest.mark.parametrize(
    ("name", "episodes", "least"),
    [("Pendulum-v1", 200, -500), ("MountainCarContinuous-v0", 100, 50)],
)
@pytest.mark.slow
def test_binned_actions_learn_and_play_in_gymnasium_itself(run, name, episodes, least):
    found = run({"id": name}, episodes=episodes)
    assert found.config["scenario"]["action_bins"] == 5 and found.summary["final"].mean > least
    env, agent = gymnasium.make(name), found.agent()
    action = agent.act(env.reset(seed=0)[0])
    assert action in env.action_space and action.dtype == np.float32


@pytest.mark.slow
def test_breakout_has_a_feature_for_each_number(run):
    found = run({"id": "MinAtar/Breakout-v1"}, episodes=2000)
    assert found.agent().arrays["weights"].shape == (1 + 400, 3)
    assert found.summary["final"].mean > 1  # random play gets about 0.4


@pytest.mark.slow
def test_highway_needs_no_bounds(harl, tmp_path):
    quick = "scenario.kwargs.config={vehicles_count: 4, duration: 3}"
    done = harl("run", "scenario.id=highway_env:highway-fast-v0", quick, "trials=1", "episodes=2")
    found = harlcli.load(next((tmp_path / "runs").iterdir()))
    assert len(found.config["tiling"]["bounds"]) == 25
    assert f"{found.directory.manifest['probing_steps']} random steps" in done.stdout


@pytest.mark.slow
def test_a_vector_reward_runs_once_it_is_weighed(run):
    weigh = {"mo_gymnasium.wrappers.LinearReward": {"weight": [0, 2]}}  # the second is −1 a step
    found = run({"id": "mo_gymnasium:deep-sea-treasure-v0", "wrappers": [weigh]}, episodes=9)
    assert np.array_equal(found.matrix("return"), -2 * found.matrix("steps"))


@pytest.mark.slow
def test_the_planner_needs_no_file_and_no_probing(harl):
    done = harl("check", "scenario.id=LunarLander-v3", "heuristic=planner")
    assert "name: planner" in done.stdout and "random steps" not in done.stdout
