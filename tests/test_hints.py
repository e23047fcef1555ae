"""Slips of new users, and the messages that put them right."""

import logging

import pytest

import harlcli

MAZE = {"scenario": "maze", "trials": 2, "episodes": 2}


@pytest.mark.parametrize(
    ("text", "hint"),
    [
        ("algorithm: {name: dyna_q, kappa: 1}", r"unknown key; Allowed: .*bonus"),
        ("sweep: {grid: {planning_steps: [0, 5]}}", "`algorithm.planning_steps`"),
        ("scenario.id: CartPole-v1", "needs `name: gymnasium`"),
        ("lambda: 0.5", "`algorithm.lambda`"),
        ("algorithm: {alpha:0.5}", "a space after the colon"),
        ("algorithm:\n  name: sarsa\nalpha: 1\n  gamma: 1", "indentation"),
        ("scenario.layout: drawn", r"did you mean drawn\.txt"),
    ],
)
def test_a_config_gets_a_hint(text, hint, tmp_path):
    (tmp_path / "drawn.txt").write_text("S.G")
    (tmp_path / "slip.yaml").write_text(f"scenario: maze\n{text}\n")
    with pytest.raises(harlcli.InputError, match=hint):
        harlcli.check(tmp_path / "slip.yaml")


def test_a_case_is_told_what_its_learner_does_not_inherit(caplog):
    cases = {"same": {}, "other": {"algorithm": {"name": "double_q", "epsilon": 0.1}}}
    learner = {"name": "dyna_q", "gamma": 0.9, "epsilon": 0.1, "planning_steps": 3}
    with caplog.at_level(logging.WARNING):
        harlcli.check(MAZE | {"algorithm": learner, "sweep": {"cases": cases}})
    assert caplog.messages == ["Case other changes the learner, so it does not inherit its gamma."]


def test_a_sweeps_cases_keep_their_names_and_its_cells_can_be_compared(harl, tmp_path):
    cases = {"Q": {"algorithm.alpha": 0.1}, "Q+": {"algorithm.alpha": 0.2}}
    sweep = harlcli.sweep(MAZE | {"sweep": {"cases": cases}}, out=tmp_path / "out")
    files = harlcli.report(sweep.path).write_figures(tmp_path / "figures", plots=["agents"])
    assert sorted(file.stem.partition("run_")[2] for file in files) == ["q_plus_values", "q_values"]
    assert "SWEEP/cells/*" in harl("report", "out", "--baseline=alpha=0.1", code=2).stderr
    assert sweep.path.name in harl("resume", "out", code=2).stderr


def test_a_rule_that_cannot_be_compiled_is_offered_plain_python(tmp_path):
    (tmp_path / "rule.py").write_text(
        "from harlcli.plugin import Heuristic\n"
        "class Rule(Heuristic):\n"
        "    def advise(self, state, rng):\n"
        "        return self.seen[0]\n"
    )
    heuristic = {"name": "custom", "file": tmp_path / "rule.py"}
    with pytest.raises(harlcli.InputError, match=r"cannot be compiled.*`compile: false`"):
        harlcli.run(MAZE | {"heuristic": heuristic}, out=tmp_path)


@pytest.mark.slow
def test_an_environments_warning_is_shown_once_in_each_process(harl, tmp_path):
    (tmp_path / "loud.py").write_text(
        "import warnings\n"
        "from gymnasium.envs.toy_text import FrozenLakeEnv\n"
        "class Loud(FrozenLakeEnv):\n"
        "    def __init__(self):\n"
        "        warnings.warn('thin ice')\n"
        "        super().__init__()\n"
    )
    scenario = "scenario={name: gymnasium, file: loud.py}"
    done = harl("run", scenario, "trials=9", "episodes=2", "--workers=1")
    assert 1 <= done.stderr.count("UserWarning: thin ice") <= 2


@pytest.mark.slow
def test_the_aggregate_says_why_a_task_is_left_out(tmp_path):
    tasks = [
        {"name": "maze", "size": 5},
        {"name": "maze", "size": 6},
        {"name": "gymnasium", "id": "Pendulum-v1"},
    ]
    cases = {"a": {}, "b": {"algorithm.alpha": 0.1}}
    block = {"grid": {"scenario": tasks}, "cases": cases, "confirm_trials": 2}
    sweep = harlcli.sweep(MAZE | {"sweep": block}, out=tmp_path)
    [left_out] = harlcli.report(sweep.path, metric="success_rate").aggregate.left_out
    assert left_out == "Pendulum-v1, 2 episodes (its success_rate is unknown)"
