"""The configs of `configs/paper/` give the results that their sources report."""

import subprocess
import sys

import numpy as np
import pytest
from conftest import CONFIGS, ROOT

import harlcli
from benchmarks.paper.budgets import greedy_steps
from benchmarks.paper.differences import percent_change
from benchmarks.paper.grid_questions import settling_episodes
from benchmarks.paper.lab import CORRECT, Lab, cells_of
from benchmarks.paper.published import PARAMETERS, RESULTS
from benchmarks.paper.transfer import READINGS, case_bases, lead
from harlcli.analysis.statistics import estimate

PAPER = CONFIGS / "paper"
STANDARD_ERRORS = 3  # a gap this wide arises by chance once in 370 comparisons


@pytest.fixture(scope="module")
def lab(tmp_path_factory):
    return Lab(tmp_path_factory.mktemp("paper"), workers=1)


def assert_agrees(values, expected, its_error=0.0):
    error = np.hypot(np.std(values, ddof=1) / np.sqrt(len(values)), its_error)
    assert np.mean(values) == pytest.approx(expected, abs=STANDARD_ERRORS * error)


@pytest.mark.parametrize("name", PARAMETERS)
def test_configs_have_the_parameters_of_table_3(name):
    config = harlcli.check(PAPER / f"{name}.yaml").config
    assert PARAMETERS[name].items() <= config["heuristic"].items()
    assert (config["trials"], config["episodes"]) == (100, 200)


@pytest.mark.parametrize("name", ["mcar_sarsa", "mcar_backward", "mcar_forward", "maze_sarsa"])
def test_published_rows_are_reproduced(lab, name):
    run, published = lab.run(name), RESULTS[name]
    assert run.summary["ABS"].mean == pytest.approx(published["ABS"][0], rel=0.03)
    assert_agrees(run.trials["best"], *published["ABS"])
    assert_agrees(run.trials["best_episode"], *published["AIBS"])


def test_the_pheromone_gains_on_the_published_car_but_not_on_a_correct_learner(lab):
    published = percent_change(lab.run("mcar_backward"), lab.run("mcar_sarsa"), "mean")
    correct = percent_change(
        lab.run("mcar_backward", CORRECT), lab.run("mcar_sarsa", CORRECT), "mean"
    )
    assert published.estimate.high < -10
    assert -5 < correct.estimate.low < correct.estimate.high < 5


def random_walk_steps(side):
    """From the edge to the centre, which the agent sees from next door; by linear algebra."""
    cells = np.indices((side, side)).reshape(2, -1).T
    adjacent = np.abs(cells[:, None] - cells).sum(axis=2) == 1
    moves = adjacent / adjacent.sum(axis=1, keepdims=True)
    moves[np.abs(cells - side // 2).sum(axis=1) <= 1] = 0
    steps = np.linalg.solve(np.eye(len(cells)) - moves, np.ones(len(cells)))
    return steps[np.isin(cells, (0, side - 1)).any(axis=1)].mean()


def test_marking_has_the_effects_that_the_grid_study_reports(lab):
    none, remember, reset = (run for _, run in cells_of(lab.sweep("grid_marking")))
    assert_agrees(none.matrix()[:, 0], random_walk_steps(16))
    assert estimate(reset.matrix()[:, 0]).high < random_walk_steps(16) / 2
    assert (remember.matrix()[:, 0] == reset.matrix()[:, 0]).all()
    # Remembered marks cover the grid by episode 20, and from then on are as good as none.
    assert remember.matrix("unexplored")[:, 19].mean() < 0.02 * 16**2
    assert_agrees((remember.matrix() - none.matrix())[:, 20:].mean(axis=1), 0)
    assert (np.diff(reset.matrix().reshape(-1, 10, 10).mean(axis=(0, 2))) < 0).all()
    assert all(run.summary["final"].high < 1.5 * 11.27 for run in (none, remember, reset))


def test_deep_greedy_pass_back_sets_long_routes_and_roulette_explores_past_them(lab):
    def run(**algorithm):
        return lab.run("grid_map", trials=50, episodes=500, algorithm=algorithm)

    shallow, deep, roulette = run(), run(depth=1000), run(depth=1000, selection="roulette")
    assert estimate(deep.matrix()[:, 4]).high < estimate(shallow.matrix()[:, 4]).low
    assert deep.summary["final"].low > 1.3 * shallow.summary["final"].high
    assert deep.matrix("unexplored")[:, -1].mean() > 16**2 / 4
    assert roulette.matrix("unexplored")[:, -1].mean() < 16**2 / 20


def test_a_trial_settles_in_the_middle_of_its_first_good_window():
    steps = np.array([[99.0] * 4 + [15.0] * 16, [10.0] * 20])
    assert settling_episodes(steps, shortest=10).tolist() == [10, 6]
    with pytest.raises(harlcli.HarlError, match="not converged"):
        settling_episodes(steps, shortest=9)


@pytest.mark.slow
def test_the_best_cases_drive_the_3d_car_at_once_and_the_worst_never_arrive(lab):
    best, worst = (
        lab.run("transfer_sarsa", trials=5, episodes=25, heuristic=cases | READINGS["slow"])
        for cases in case_bases(lab.run("transfer_source"), lab.out)
    )
    assert best.summary["mean"].high < 400
    assert worst.summary["success_rate"].mean == 0
    assert lead(best.matrix(), lab.run("transfer_sarsa", trials=5, episodes=25).matrix()) == "1–25"


def test_a_lead_spans_the_blocks_in_which_most_episodes_are_shorter():
    theirs = np.random.default_rng(0).normal(500, 10, (30, 100))
    ours = theirs.copy()
    ours[:, 25:85] -= 100
    assert (lead(ours, theirs), lead(theirs, ours)) == ("26–75", "never")


def test_early_advice_is_spent_whole_and_sets_back_an_optimistic_students_own_policy(lab):
    none, early = (lab.run(name, trials=50) for name in ("budgets_none", "budgets_early"))
    assert (early.trials["advised"] == 500).all()
    assert early.matrix()[:, 0].mean() < 120
    assert estimate(greedy_steps(early) - greedy_steps(none)).low > 0


@pytest.mark.slow
def test_the_script_prints_tables_and_writes_figures(tmp_path):
    command = [sys.executable, "-m", "benchmarks.paper", "--workers", "1", "--out", tmp_path]
    refused = subprocess.run([*command, "tables"], cwd=ROOT, capture_output=True, encoding="utf-8")
    assert refused.returncode == 2
    assert "no part 'tables'" in refused.stderr
    done = subprocess.run([*command, "grid"], cwd=ROOT, capture_output=True, encoding="utf-8")
    assert done.returncode == 0, done.stderr
    assert "roulette 75/10/10/5" in done.stdout
    assert len(list(tmp_path.glob("*/*.png"))) == 2
