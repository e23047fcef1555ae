"""Success, bounds and the types of arguments are known or asked for, and crashes are reported."""

import math
import re

import bandit
import gymnasium
import pytest
from gymnasium.envs.toy_text import FrozenLakeEnv

import harlcli
from harlcli.errors import InputError

WALK = """
import gymnasium, numpy as np

class Walk(gymnasium.Env):
    def __init__(self, space, second):
        self.observation_space, self.second = eval(space, vars(gymnasium.spaces)), second
        self.action_space = gymnasium.spaces.Discrete(2)

    def reset(self, *, seed=None, options=None):
        self.t = 0
        return self.step(0)[0], {}

    def step(self, action):
        self.t += 1
        x = self.np_random.random()
        return [x, eval(self.second, {"x": x, "t": self.t})], -1.0, self.t == 200, False, {}
"""
WINS = """
from harlcli.plugin import Heuristic

class Wins(Heuristic):
    wins: int = 0

    def advise(self, state, rng):
        return self.wins % 2

    def after_episode(self, success):
        self.wins += success
"""
DRIFT = """
from harlcli.plugin import Scenario

class Drift(Scenario):
    actions, bounds = 2, ((0, 1),)
    reach: float = 1.0

    def start(self, state, rng):
        state[0] = 0

    def step(self, state, action, rng):
        state[0] = rng.uniform(0, self.reach)
        return -1.0, False
"""


def success_rate(run):
    return run.summary["success_rate"].mean


@pytest.mark.parametrize("reward", ["-1", "1"])
def test_rewards_do_not_say_what_succeeds(tmp_path, reward):
    config = bandit.config(tmp_path, reward)
    run = bandit.run(config)
    assert math.isnan(success_rate(run))
    assert run.agent().act(0) in (0, 1)
    for needy in (
        "heuristic=pheromone",
        "heuristic=trail",
        "heuristic={name: tabu, marking: reset}",
        "scenario.score=steps",
    ):
        with pytest.raises(InputError, match=r"c\.yaml:3: scenario\.success: is needed"):
            harlcli.check(config, [needy])
        harlcli.check(config, [needy, "scenario.success=terminated"])


@pytest.mark.slow
def test_a_plugin_that_reads_success_asks_for_it(tmp_path):
    (tmp_path / "wins.py").write_text(WINS)
    heuristic = f"heuristic={{name: custom, file: {tmp_path / 'wins.py'}}}"
    with pytest.raises(InputError, match=r"`after_episode\(success\)` must know"):
        harlcli.check(bandit.config(tmp_path), [heuristic])


def test_is_success_at_some_endings_only(tmp_path):
    config = bandit.config(tmp_path, "1", info="{'is_success': True} if self.episodes == 2 else {}")
    assert success_rate(bandit.run(config)) == 0.25
    harlcli.check(config, ["heuristic=pheromone", "scenario.score=steps"])


@pytest.mark.parametrize("name", ["gymnasium", "transition_table"])
@pytest.mark.parametrize("schedule", [[0, -10, -1], [10, 1, 0]])
def test_frozen_lake_succeeds_at_its_goal(tmp_path, name, schedule):
    kwargs = {"desc": ["HSG", "HHH"], "reward_schedule": schedule}
    config = {"scenario": {"name": name, "id": "FrozenLake-v1", "kwargs": kwargs}, "trials": 1}
    run = harlcli.run(config, out=tmp_path)
    last_reward = run.matrix("return") - schedule[2] * (run.matrix("steps") - 1)
    assert 0 < success_rate(run) < 1
    assert (run.matrix("success") == (last_reward == schedule[0])).all()


@pytest.mark.parametrize("entry_point", [FrozenLakeEnv, "gymnasium.envs.toy_text:FrozenLakeEnv"])
def test_a_new_id_for_one_of_gymnasiums_classes(tmp_path, entry_point):
    kwargs = {"desc": ["SG"], "is_slippery": False, "reward_schedule": (-5, 0, 0)}
    gymnasium.registry.pop("CartPole-v99", None)
    gymnasium.register("CartPole-v99", entry_point, kwargs=kwargs)
    try:
        config = {"scenario": {"name": "gymnasium", "id": "CartPole-v99"}, "trials": 2}
        assert success_rate(harlcli.run(config, ["episodes=3"], out=tmp_path, workers=2)) == 1
    finally:
        del gymnasium.registry["CartPole-v99"]


def test_an_id_without_a_version(tmp_path):
    plain = harlcli.check({"scenario": {"name": "gymnasium", "id": "CartPole"}})
    assert plain.config["scenario"]["id"] == "CartPole-v1"
    config = bandit.config(tmp_path)
    with (tmp_path / "bandit.py").open("a") as file:
        file.write("for v in (1, 3): gymnasium.register(f'Bandit-v{v}', Bandit)")
    assert harlcli.check(config, ["scenario.id=Bandit"]).config["scenario"]["id"] == "Bandit-v3"


@pytest.mark.parametrize(
    ("space", "second", "tiling", "problem"),
    [
        (
            "Box(0, 1, (2,))",
            "100 * x",
            None,
            r"dimension 1 .* from 0\.\d+ to 99\.\d+, which is out",
        ),
        ("Box(0, 1, (2,))", "2 * x - 1", None, "dimension 1 .* outside"),
        ("Box(0, 1e9, (2,))", "x", None, "dimension 0 .* less than one tile"),
        ("Tuple([Box(0, 1, ()), Box(-1e4, 1e4, ())])", "x", None, "dimension 1 .* one tile"),
        ("Tuple([Box(0, 1, ()), Discrete(9)])", "t % 10", None, "dimension 1 .* 0 to 9, which"),
        ("Box(0, 1, (2,))", "100 * x", {"bounds": [[0, 1], [0, 1]]}, None),
        ("Box(0, 1, (2,))", "x * 1.0001", None, None),
        ("Box(0, 1, (2,))", "0.5", None, None),
        ("Box(0, 1, (2,))", "0.001 * (t > 100)", None, None),
        ("Box(0, 1, (2,))", "-9 if t == 200 else x", None, None),  # only the terminal state
    ],
)
@pytest.mark.slow
def test_declared_bounds(tmp_path, space, second, tiling, problem):
    (tmp_path / "walk.py").write_text(WALK)
    kwargs = {"space": space, "second": second}
    scenario = {"name": "gymnasium", "file": tmp_path / "walk.py", "kwargs": kwargs}
    config = {"scenario": scenario, "tiling": tiling, "trials": 1, "episodes": 5}
    shortfall = harlcli.run(config, out=tmp_path).directory.shortfall
    assert re.search(problem, shortfall) if problem else not shortfall


@pytest.mark.parametrize(("reach", "problem"), [(5, "outside"), (1e-4, "less than one tile")])
def test_a_plugins_declared_bounds(tmp_path, reach, problem):
    (tmp_path / "drift.py").write_text(DRIFT)
    scenario = {"name": "custom", "file": tmp_path / "drift.py", "params": {"reach": reach}}
    run = harlcli.run({"scenario": scenario, "trials": 1, "episodes": 2}, out=tmp_path)
    assert problem in run.directory.shortfall


@pytest.mark.parametrize(
    ("parameter", "given", "expected"),
    [
        ("x=(2, 2)", "\n    x: (2, 2)", "(2, 2)"),
        ("x=(2, 2)", "{x: [2, 2]}", "(2, 2)"),
        ("x=((0, 1),)", "{x: [[0, 1], [2, 3]]}", "((0, 1), (2, 3))"),
        ("x=[(0, 1)]", "{x: [(0, 1), (2, 3)]}", "[(0, 1), (2, 3)]"),
        ("x={'goal': (0, 1)}", "{x: {goal: [2, 3]}}", "{'goal': (2, 3)}"),
        ("x: 'list[tuple[int, int]] | None' = None", "{x: [[2, 3]]}", "[(2, 3)]"),
        ("x=None", "\n    x: (2, 2)", "(2, 2)"),
        ("x=[1]", "{x: [2, 3]}", "[2, 3]"),
        ("x='(a)'", "{x: '(2, 2)'}", "'(2, 2)'"),
        ("x: int | str = 1", "{x: auto}", "'auto'"),
    ],
)
@pytest.mark.slow
def test_an_argument_takes_its_parameters_type(tmp_path, parameter, given, expected):
    config = bandit.config(tmp_path, f"self.x == {expected}", given, parameters=parameter)
    assert bandit.returns(config, "trials=1") == [[1] * 4]


def test_or_the_type_of_the_registered_argument(tmp_path):
    config = bandit.config(tmp_path, "self.x == (2, 3)", {"x": [2, 3]}, parameters="x")
    with (tmp_path / "bandit.py").open("a") as file:
        file.write("gymnasium.register('Bandit-v0', Bandit, kwargs={'x': (0, 0)})")
    assert bandit.returns(config, "scenario.id=Bandit-v0") == [[1] * 4] * 3


@pytest.mark.parametrize("text", ["None", "${seed}", "???", "'false'"])
def test_text_is_not_a_switch_or_a_number(tmp_path, text):
    config = bandit.config(tmp_path, kwargs=f"\n    x: {text}", parameters="x=0.5")
    with pytest.raises(InputError, match=r"c\.yaml:7: scenario\.kwargs\.x: must be a number"):
        harlcli.check(config)
    config.write_text(
        f"scenario:\n  name: gymnasium\n  id: FrozenLake-v1\n  kwargs:\n    is_slippery: {text}"
    )
    with pytest.raises(InputError, match=r"c\.yaml:5: .*is_slippery: must be true or false"):
        harlcli.check(config)


@pytest.mark.parametrize(
    ("parts", "message"),
    [
        ({"init": "quit()"}, r"bandit\.py:10: SystemExit"),
        ({"top": "sys.exit('no licence')"}, r"bandit\.py:3: SystemExit.*no licence"),
        ({"init": "self.close = lambda: exit(0)"}, r"bandit\.py:10: SystemExit"),
        ({"init": "os._exit(3)"}, "as it was made .exited with code 3"),
        ({"top": "import ctypes; ctypes.string_at(0)"}, "killed by SIGSEGV"),
    ],
)
@pytest.mark.slow
def test_an_environment_that_ends_its_process_as_it_is_made(harl, tmp_path, parts, message):
    assert re.search(message, harl("run", bandit.config(tmp_path, **parts), code=2).stderr)


def test_a_plugin_that_quits(tmp_path):
    (tmp_path / "drift.py").write_text(
        DRIFT + "\n    def __init__(self):\n        raise SystemExit"
    )
    with pytest.raises(InputError, match=r"drift\.py:16: SystemExit"):
        harlcli.check({"scenario": {"name": "custom", "file": tmp_path / "drift.py"}})


@pytest.mark.parametrize(
    ("step", "message"),
    [("import ctypes; ctypes.string_at(0)", "killed by SIGSEGV"), ("os._exit(0)", "with code 0")],
)
@pytest.mark.slow
def test_a_crash_is_a_failed_trial(harl, tmp_path, step, message):
    assert message in harl("run", bandit.config(tmp_path, step=step), "trials=1", code=1).stderr
    assert harlcli.load(*tmp_path.glob("runs/*")).directory.status == "failed"
