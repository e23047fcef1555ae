"""The benchmark of heuristics."""

import math
import subprocess
import sys

import numpy as np
import pytest
from conftest import ROOT

import harlcli
from benchmarks.heuristics.cuts import Cut
from benchmarks.heuristics.optima import METHODS
from benchmarks.heuristics.records import OPTIMA, TUNED
from benchmarks.heuristics.simulator import Simulator
from benchmarks.heuristics.solver import Grid, Solver
from benchmarks.heuristics.tasks import DEVELOPMENT, HELD_OUT, HERE, TASKS
from benchmarks.heuristics.thresholds import Arrival
from benchmarks.heuristics.tuning import LAYERS, RIVALS, cases


def test_the_solver_finds_the_exact_optimum_of_river_swim():
    world = Simulator(TASKS["river"])
    solver = Solver(world, Grid(world.scenario.dimensions, 0), samples=2000, horizon=None)
    returns = solver.play(*world.starts(trials=50, episodes=200))
    assert returns.mean() == pytest.approx(world.scenario.optimum, abs=0.08)  # 3 standard errors


def test_a_controller_keeps_the_drone_aloft_until_the_time_limit():
    world = Simulator(TASKS["drone"])
    states, streams = world.starts(trials=20, episodes=20)
    for _ in range(world.time_limit):
        x, y, tilt, vx, vy, spin, wind, _ = states.T
        turn = np.clip(0.12 * x + 0.15 * vx + wind / 9.8, -0.4, 0.4) - tilt - 0.25 * spin
        height, one_rotor = y + 0.7 * vy, np.where(turn > 0, 2, 1)
        actions = np.select(
            [abs(turn) > 0.1, height < 0, height > 0.5], [one_rotor, 3, 0], one_rotor
        )
        states, _, running, streams = world.step(states, actions, streams)
        assert running.all()


def test_cuts_are_paired_and_against_the_better_rival():
    rng, ours = np.random.default_rng(0), np.array([1.0, 5.0, 30.0])
    cuts = [Cut.of([9 * ours, 2 * ours], ours, rng), Cut.of([8 * ours], ours, rng)]
    assert str(cuts[0]) == "2.00 (2.00 to 2.00)"
    assert str(Cut.geometric_mean(cuts)) == "4.00 (4.00 to 4.00)"


def test_an_agent_arrives_at_its_first_evaluation_at_the_threshold():
    evaluations = [(100, 0.1, 3), (200, 0.2, 7), (300, 0.3, 6), (400, 0.4, 9)]
    assert Arrival.of(evaluations, threshold=7) == (200, 0.2, 0.5)
    assert Arrival.of(evaluations, threshold=10).steps == math.inf


@pytest.mark.slow
def test_the_comparison_is_rebuilt_from_the_runs_that_it_finds(tmp_path):
    command = [sys.executable, "-m", "benchmarks.heuristics", "lake", "--out", tmp_path]
    command += ["--planner", "heuristic=none", "--workers=1"]
    pages = []
    for _ in range(2):
        subprocess.run(command, cwd=ROOT, check=True, capture_output=True)
        pages.append((tmp_path / "heuristics.md").read_text("utf-8"))
    assert pages[0] == pages[1] and len([*tmp_path.glob("lake/*/*")]) == 5
    assert "every task: missed" in pages[0]


def test_every_task_has_tuned_rivals_and_every_method_its_optimum():
    rivals = {name: set(settings) for name, settings in TUNED.read().items()}
    assert rivals == {name: set(LAYERS) for name in TASKS}
    assert OPTIMA.read().keys() == METHODS.keys()


def test_every_rival_can_be_searched_in_a_table_and_on_groups():
    for name, count in (("maze_small", 2), ("car3d", 2)):
        block = RIVALS["sweep"] | {"cases": cases(TASKS[name], "dyna"), "samples": 2}
        assert len(harlcli.check(TASKS[name].config | {"sweep": block}).cells) == 2 * count


def test_the_held_out_folder_holds_just_the_held_out_tasks():
    files = {str(file) for file in (HERE / "scenarios" / "held_out").glob("*.py")}
    assert files == {task.scenario["file"] for task in HELD_OUT.values()}
    assert HELD_OUT.keys() <= METHODS.keys() - DEVELOPMENT.keys()
