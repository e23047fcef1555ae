"""Users' own compiled scenarios and heuristics."""

import re

import numpy as np
import pytest
from conftest import CONFIGS
from playing import outcomes, plan, play

import harlcli
from harlcli.errors import InputError
from harlcli.runner.replay import Replay
from harlcli.runner.trial_runner import TrialSpec

WALK = """\
import numpy as np
from harlcli.plugin import Floats, Scenario

PAY = 2.0

def pay():
    return PAY

class Walk(Scenario):
    actions = 1
    bounds = (range(4),)
    played: int = 0
    tip: float = 0.0
    extras: Floats

    def __init__(self):
        self.extras = np.zeros(4)

    def start(self, state, rng):
        self.played += 1

    def step(self, state, action, rng):
        state[0] += 1
        return pay() + self.played + self.tip + self.extras[int(state[0])], state[0] == 3
"""


@pytest.fixture
def walk(tmp_path):
    def config(old="", new="", **params):
        (tmp_path / "walk.py").write_text(WALK.replace(old, new) if old else WALK)
        return {
            "scenario": {"name": "custom", "file": tmp_path / "walk.py", "params": params},
            "trials": 3,
            "episodes": 2,
        }

    return config


def test_the_example_scenario_learns_to_keep_dry():
    _, rows = play(plan("custom/puddle"))
    assert rows[:10, 3].mean() < -100 < -60 < np.median(rows[-50:, 3])


def test_the_example_heuristic_is_followed():
    replay = Replay(plan("custom/momentum", "episodes=2", "algorithm.epsilon=0").job, TrialSpec(1))
    for played in replay:
        velocity = played.states[:-1, 1]
        moving = abs(velocity) > 0.001
        assert (played.actions[moving] == 1 + np.sign(velocity[moving])).all()
        assert played.success and not moving.all()


def test_a_heuristic_without_weight_changes_nothing():
    advised = play(plan("custom/momentum", "episodes=10", "heuristic.psi=0"))
    assert outcomes(advised[1]) == outcomes(play(plan("mcar_sarsa", "episodes=10"))[1])


@pytest.mark.slow
def test_fields_take_params_and_start_afresh_in_each_trial(walk, tmp_path):
    run = harlcli.run(walk(tip=0.5), out=tmp_path, workers=1)
    assert run.matrix("return").tolist() == [[10.5, 13.5]] * 3


@pytest.mark.slow
def test_an_edit_is_never_served_stale(walk):
    assert play(plan(walk()))[1][0, 3] == 9
    assert play(plan(walk("PAY = 2.0", "PAY = 3.0")))[1][0, 3] == 12


@pytest.mark.slow
def test_nor_is_a_constant_from_outside_the_file(walk, harl, tmp_path):
    walk("PAY = 2.0", "import os; PAY = float(os.environ['PAY'])")
    (tmp_path / "c.yaml").write_text(
        "{scenario: {name: custom, file: walk.py}, trials: 1, episodes: 1}"
    )
    for pay in ("5", "6"):
        harl("run", "c.yaml", "--out", pay, PAY=pay)
        assert harlcli.load(*(tmp_path / pay).iterdir()).summary["mean"].mean == 3 * (int(pay) + 1)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("def pay():", "def pay(:", r"walk.py:6: "),
        ("PAY = 2.0", "PAY = 1 / 0", r"walk.py:4: ZeroDivisionError"),
        (
            "state[0] += 1",
            "state[0] += stride",
            r"walk.py:2[23]: `step` cannot be compiled: .*'stride'",
        ),
        ("self.tip +", "self.top +", r"walk.py:24: `step` cannot be compiled: .*'top'"),
        (", state[0] == 3", "", r"`step` gives \(reward, terminated\)"),
        (
            "return PAY",
            "return PAY + 'x'",
            r"walk.py:7: `step` cannot be compiled: Numba has no add",
        ),
        (
            "action, rng):",
            "action):",
            r"walk.py:22: `step` cannot be compiled: it must take the same arguments",
        ),
        ("return PAY", "return np.random.rand()", r"walk.py:7: draws numbers that `seed` does not"),
        ("def step(", "def stop(", "needs the method `step`"),
        ("actions = 1", "actions = 0", "`actions` must be"),
        ("(range(4),)", "(0, 3)", "`bounds` must list"),
        ("self.extras = np.zeros(4)", "pass", "must give the field 'extras' an array"),
        ("tip: float = 0.0", "tip: str = ''", "field 'tip' must be a float"),
        (
            "Walk(Scenario)",
            "Walk",
            "must define one subclass of harlcli.plugin.Scenario; found none",
        ),
    ],
)
@pytest.mark.slow
def test_mistakes_get_a_short_message(walk, old, new, message):
    with pytest.raises(InputError, match=message) as refusal:
        harlcli.check(walk(old, new))
    assert len(str(refusal.value)) < 500


def test_an_unknown_param(walk):
    with pytest.raises(InputError, match=r"scenario\.params\.tipp: .*did you mean 'tip'"):
        harlcli.check(walk(tipp=1))


@pytest.mark.slow
def test_an_index_error_fails_the_trials(walk, tmp_path):
    run = harlcli.run(walk("np.zeros(4)", "np.zeros(2)"), out=tmp_path)
    assert re.search(r"3 failed: \S*walk.py:24: IndexError", run.directory.shortfall)


@pytest.mark.slow
def test_advice_that_is_no_action_fails_the_trials(tmp_path):
    (tmp_path / "h.py").write_text(
        (CONFIGS / "custom/momentum.py").read_text().replace("0, 2", "0, 3")
    )
    run = harlcli.run(
        CONFIGS / "custom/momentum.yaml",
        {"heuristic.file": tmp_path / "h.py", "trials": 2},
        out=tmp_path,
    )
    assert "neither one of the scenario's actions" in run.directory.shortfall


@pytest.mark.slow
def test_returning_nothing_is_no_advice(tmp_path):
    rule = (CONFIGS / "custom/momentum.py").read_text().replace("return NO_ADVICE", "return")
    (tmp_path / "h.py").write_text(rule)
    played = (
        play(plan("custom/momentum", "episodes=3", *file))
        for file in ([], [f"heuristic.file={tmp_path}/h.py"])
    )
    assert outcomes(next(played)[1]) == outcomes(next(played)[1])
