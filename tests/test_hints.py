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
