"""What Sutton and Barto say of their figures holds for the shipped configs, with fewer trials."""

import numpy as np
import pytest
from conftest import CONFIGS

import harlcli
from benchmarks import textbook
from harlcli.cli import app


@pytest.fixture
def cells(tmp_path):
    """Each cell's run, by its label."""

    def sweep(name, *overrides):
        changes = ["trials=20", "sweep.confirm_trials=1", *overrides]
        done = harlcli.sweep(CONFIGS / f"textbook/{name}.yaml", changes, out=tmp_path, workers=1)
        return {cell.short_label: harlcli.load(cell.run.path) for cell in done.cells}

    return sweep


def mean(run, column="mean"):
    return run.trials[column].mean()


def ended(run, first, last):
    """For each trial, how many episodes ended between these steps."""
    ends = run.matrix().cumsum(axis=1)
    return ((first < ends) & (ends <= last)).sum(axis=1)


@pytest.mark.parametrize("config", textbook.CONFIGS, ids=lambda config: config.stem)
@pytest.mark.slow
def test_the_commands_in_a_config_draw_one_figure(config, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    play, report = textbook.commands(config)
    assert not app([*play, "trials=2", "--workers=1"], standalone_mode=False)
    assert not app(report, standalone_mode=False)
    assert len(list((tmp_path / config.stem).glob("*.png"))) == 1


def test_the_windy_goal_is_reached_ever_sooner(tmp_path):
    run = harlcli.run(CONFIGS / "textbook/example_6_5.yaml", out=tmp_path, workers=1)
    counts = [ended(run, first, first + 2000).mean() for first in range(0, 8000, 2000)]
    assert (np.diff(counts) > 0).all()
    assert run.trials["best"].min() == 15


def test_q_learning_takes_the_cliff_edge_and_earns_less(cells):
    found = cells("example_6_6")
    assert (found["Q-learning"].trials["best"] == -13).all()
    assert mean(found["SARSA"], "final") > mean(found["Q-learning"], "final") + 10


def test_planning_saves_episodes_after_the_first(cells):
    found = cells("figure_8_2")
    none, some, much = (found[f"planning_steps={n}"].matrix().mean(axis=0) for n in (0, 5, 50))
    assert none[0] == some[0] == much[0]
    assert much[2] < 25 < some[2] and some[9] < 25 < none[9]


def test_a_block_halts_both_and_the_bonus_recovers_sooner(cells):
    found = cells("figure_8_4")
    for run in found.values():
        assert ended(run, 1020, 1200).mean() < ended(run, 820, 1000).mean() / 4
    assert ended(found["Dyna-Q+"], 2000, 3000).mean() > ended(found["Dyna-Q"], 2000, 3000).mean()


def test_only_the_bonus_finds_the_shortcut(cells):
    found = cells("figure_8_5")
    assert (found["Dyna-Q+"].trials["best"] == 10).all()
    assert (found["Dyna-Q"].trials["best"] >= 16).all()


def test_larger_steps_learn_the_car_sooner(cells):
    assert list(cells("figure_10_2", "episodes=50")) == ["alpha=0.5", "alpha=0.2", "alpha=0.1"]


def test_an_intermediate_n_is_best(cells):
    assert next(iter(cells("figure_10_4"))).split()[0] == "n=4"


def test_true_online_traces_are_best(cells):
    found = cells("figure_12_11", "algorithm.alpha=0.6")
    assert min(found, key=lambda label: mean(found[label])).startswith("traces=true_online")
