"""Users' code with lazy imports, and with annotations that Python never evaluates."""

import pytest

import harlcli

RULE = """
from typing import TYPE_CHECKING

from harlcli.plugin import Heuristic
{statement}
lazy import not_installed

if TYPE_CHECKING:
    from nowhere import Vector


class Rule(Heuristic):
    def advise(self, state: Vector, rng) -> int:
        return {call}
"""
IMPORTS = {"lazy from ways import way": "way()", "lazy import ways": "ways.way()"}
ENVIRONMENT = """
from typing import TYPE_CHECKING

import gymnasium
lazy import counter

if TYPE_CHECKING:
    from nowhere import Shape


class Counting(gymnasium.Env):
    observation_space = action_space = gymnasium.spaces.Discrete(2)

    def __init__(self, shape: Shape = (1, 1), wrap: bool = False):
        assert type(shape) is tuple

    def reset(self, *, seed=None, options=None):
        return 0, {}

    def step(self, action):
        counter.steps += 1
        return 0, counter.steps, True, False, {}
"""


@pytest.mark.parametrize("is_compiled", [True, False])
@pytest.mark.parametrize("statement", IMPORTS)
@pytest.mark.slow
def test_a_rule_follows_edits_to_what_it_imports_lazily(statement, is_compiled, tmp_path):
    (tmp_path / "rule.py").write_text(RULE.format(statement=statement, call=IMPORTS[statement]))
    (tmp_path / "row.txt").write_text("G.S..G")
    config = {
        "scenario": {"name": "maze", "layout": tmp_path / "row.txt"},
        "algorithm": {"epsilon": 0},
        "heuristic": {"name": "custom", "file": tmp_path / "rule.py", "compile": is_compiled},
        "trials": 2,
        "episodes": 2,
    }
    for action, steps in ((1, 3), (3, 2)):  # east, and then west
        (tmp_path / "ways.py").write_text(f"def way():\n    return {action}\n")
        run = harlcli.run(config, out=tmp_path / "runs", workers=1)
        assert set(run.episodes["steps"]) == {steps}
    assert run.agent().act([0, 2]) == 3


@pytest.fixture
def counting(tmp_path):
    (tmp_path / "counting.py").write_text(ENVIRONMENT)
    (tmp_path / "counter.py").write_text("steps = 0")
    return {"name": "gymnasium", "file": tmp_path / "counting.py"}


@pytest.mark.slow
def test_each_trial_has_its_own_copy_of_a_lazy_module(counting, tmp_path):
    config = {"scenario": counting | {"kwargs": {"shape": [2, 2]}}, "trials": 3, "episodes": 2}
    run = harlcli.run(config, out=tmp_path / "runs", workers=1)
    assert run.matrix("return").tolist() == [[1, 2]] * 3


@pytest.mark.slow
def test_an_undefined_annotation_hides_no_other_parameters_type(counting):
    with pytest.raises(harlcli.InputError, match="must be true or false"):
        harlcli.check({"scenario": counting | {"kwargs": {"wrap": "maybe"}}})
