"""The planner as a whole, in tables and on a continuum."""

from pathlib import Path

import gymnasium
import numpy as np
import pytest
from conftest import CONFIGS
from playing import (
    assert_continues_from_a_checkpoint,
    assert_independent_of_earlier_trials,
    outcomes,
    plan,
    play,
)

import harlcli
from harlcli.analysis.pictures.maps import Lattice
from harlcli.heuristics.planner.continuous.memory import CAPACITY
from harlcli.heuristics.planner.tabular.optimism import GAMMA
from harlcli.runner.trial_runner import TrialRunner, TrialSpec

DATA = Path(__file__).parent / "data"
both = pytest.mark.parametrize("task", ["mcar", "maze"])


@pytest.fixture(scope="module")
def trained(tmp_path_factory):
    out, settings = tmp_path_factory.mktemp("planner"), ["trials=4", "episodes=30"]
    return {
        task: harlcli.run(CONFIGS / f"{task}_planner.yaml", settings, out=out, workers=1)
        for task in ("mcar", "maze")
    }


def toy_text(name, **settings):
    scenario = {"name": "transition_table", "id": name}
    return {"scenario": scenario, "heuristic": "planner", **settings}


def played(config, *overrides):
    runner = TrialRunner(plan(config, *overrides).job)
    runner.play(TrialSpec(1))
    return runner.trial.agent.policy.advice.heuristic


def test_it_drives_the_car_well_within_ten_episodes(trained):
    assert trained["mcar"].matrix()[:, 10:].mean() < 110  # the optimum is 98


def test_it_finds_the_best_way_through_a_slippery_maze(trained):
    run = trained["maze"]
    assert run.matrix()[:, 15:].mean() < 1.15 * run.trials["optimum"].mean()


@pytest.mark.slow
def test_it_learns_taxi_under_its_masks():
    _, rows = play(plan(toy_text("Taxi-v4", episodes=120)))
    assert rows[-60:, 3].mean() > 6.5  # the optimum is 7.9


@pytest.mark.parametrize(("scenario", "least"), [("river_swim", 2.0), ("deep_sea", 0.85)])
@pytest.mark.slow
def test_it_explores_past_a_small_reward_or_a_small_cost(scenario, least, tmp_path):
    config = {"scenario": scenario, "heuristic": "planner", "trials": 30, "episodes": 100}
    run = harlcli.run(config, out=tmp_path, workers=1)
    assert run.matrix("return")[:, 50:].mean(axis=1).min() > least


@pytest.mark.slow
def test_it_does_not_try_every_action_of_a_large_table_whose_effects_differ(tmp_path):
    assert (
        benchmark_task("racetrack", tmp_path, trials=3).summary["mean"].mean < 22
    )  # of at best 8.5


@pytest.mark.slow
def test_it_expects_an_unseen_state_to_end_the_episode_where_others_have(tmp_path):
    config = {"scenario": {"name": "gymnasium", "id": "Blackjack-v1"}, "heuristic": "planner"}
    run = harlcli.run(config, ["trials=6"], out=tmp_path, workers=1)
    assert run.matrix("return")[:, 100:].mean() > -0.27  # random play gets −0.39


def benchmark_task(name, tmp_path, **settings):
    file = CONFIGS.parent / f"benchmarks/heuristics/scenarios/{name}.py"
    config = {"scenario": {"name": "custom", "file": file}, "heuristic": "planner", **settings}
    return harlcli.run(config, out=tmp_path, workers=1)


@pytest.mark.slow
def test_a_table_of_costs_without_a_goal_is_not_searched_for_ever(tmp_path):
    run = benchmark_task("maintenance", tmp_path, trials=2, episodes=60)
    assert run.matrix("return")[:, 30:].mean() > -70  # the optimum is −52.5
    assert harlcli.evaluate(run.path, 20, workers=1).summary["return"].mean > -70


@pytest.mark.slow
def test_its_memory_does_not_exaggerate_rare_outcomes():
    file = CONFIGS.parent / "benchmarks/heuristics/scenarios/glucose.py"
    config = {"scenario": {"name": "custom", "file": file}, "heuristic": "planner"}
    memory = played(config, "episodes=200", "heuristic.effort=0.2").memory
    meals = (memory.next_points - memory.points)[: memory.count, 3] > 5
    assert memory.count < 10_000  # of 19,200 steps
    assert meals.mean() == pytest.approx(0.04, abs=0.008)


@pytest.mark.slow
def test_its_proven_values_solve_the_bellman_equations_of_its_model():
    planner = played(toy_text("FrozenLake-v1", episodes=100), "heuristic.effort=100")
    model, states = planner.model, planner.model.sink
    assert model.visited_count + model.terminal_count == states
    counts = np.zeros((states, 4, states + 1))
    for state in range(states):
        edge = model.first_edges[state]
        while edge:
            counts[state, :, model.successors[edge]] = model.counts[edge]
            edge = model.next_edges[edge]
    tries, effects, kappa = counts.sum(axis=2), model.effects, model.effects.concentration
    rewards = model.reward_sums + kappa * model.surplus_sums / (tries + 1)
    visited, terminal = np.flatnonzero(tries.any(axis=1)), np.flatnonzero(model.endings)
    for state in visited:
        for shift, chances in zip(effects.moves[:, 0].astype(int), effects.chances, strict=True):
            aim = state + shift if state + shift in (*visited, *terminal) else state
            counts[state, :, aim] += kappa * chances
            rewards[state] += kappa * chances * (aim == 15)
    values = np.zeros(states + 1)
    for _ in range(5000):
        q = (rewards + GAMMA * counts @ values) / (tries + kappa)
        values[:-1] = np.where(tries > 0, q, 0).max(axis=1)
    for state in [*visited] * 5:  # no planning has followed the very last step
        planner.back_up(state)
    assert values[0] > 0.3
    assert planner.proven_values == pytest.approx(values, abs=0.01)


@pytest.mark.slow
def test_through_gymnasium_it_needs_no_bounds_and_plans_within_the_masks(harl, tmp_path):
    config = f"scenario: {{name: gymnasium, file: '{DATA / 'dial.py'}'}}\nheuristic: planner"
    (tmp_path / "dial.yaml").write_text(config)
    harl("run", "dial.yaml", "trials=3", "episodes=40", "--workers=1")
    (directory,) = (tmp_path / "runs").iterdir()
    # Five fast turns and then the slow gear take 29 steps, but turning back takes 27.
    assert harlcli.load(directory).matrix("steps")[:, 20:].mean() < 32
    assert harlcli.load(directory).agent(1).arrays["planner.coordinates.partners"][0] == 1


@pytest.mark.parametrize(
    ("task", "is_table", "episodes", "best"),
    [
        ("noise", False, 30, 1),
        ("lure", False, 30, 41),
        ("context", False, 400, 1),
        ("noise", True, 60, 1),
        ("lure", True, 30, 41),
        ("context", True, 400, 1),
        ("giving_up", True, 60, 90),
        ("stakes", True, 60, 2000),
    ],
)
@pytest.mark.slow
def test_it_does_not_stop_looking_too_soon(task, is_table, episodes, best, tmp_path):
    scenario = {"name": "gymnasium", "file": DATA / "corridors.py", "max_steps": 50}
    scenario["kwargs"] = {"task": task, "is_table": is_table}
    config = {"scenario": scenario, "heuristic": "planner", "trials": 4, "episodes": episodes}
    returns = harlcli.run(config, out=tmp_path, workers=1).matrix("return")
    assert returns[:, episodes // 2 :].mean(axis=1).min() > 0.85 * best


def test_the_learner_explores_only_if_told_to():
    def epsilon(*overrides):
        return plan("maze_planner", *overrides).config.algorithm.epsilon

    assert (epsilon(), epsilon("algorithm.epsilon=0.1")) == (0, 0.1)
    assert epsilon("heuristic.psi=0.5") == epsilon("heuristic=none") > 0


def test_psi_zero_gives_the_episodes_of_the_plain_learner():
    runs = (plan("maze_planner", "episodes=5", o) for o in ("heuristic.psi=0", "heuristic=none"))
    advised, plain = (outcomes(play(run)[1]) for run in runs)
    assert advised == plain


def test_more_effort_finds_the_way_in_fewer_steps():
    def steps(effort):
        job = plan("mcar_planner", "episodes=10", f"heuristic.effort={effort}")
        return sum(play(job, trial)[1][:, 2].sum() for trial in (1, 2, 3))

    assert steps(1) < 0.8 * steps(0.05)


def test_it_goes_on_learning_once_its_memory_is_full():
    settings = ["episodes=null", "steps=60000", "heuristic.effort=0.1", "algorithm.epsilon=0.3"]
    memory = played("mcar_planner", *settings).memory
    assert memory.added > memory.count == CAPACITY
    assert memory.outcomes[:, 0].sum() > 50  # endings


def test_too_many_dimensions_are_refused(tmp_path):
    (tmp_path / "wide.py").write_text(
        (CONFIGS / "custom/puddle.py").read_text().replace("((0, 1), (0, 1))", "((0, 1),) * 33")
    )
    config = {"scenario": {"name": "custom", "file": tmp_path / "wide.py"}, "heuristic": "planner"}
    with pytest.raises(harlcli.InputError, match="up to 32 numbers, and these have 33"):
        harlcli.check(config)


@both
def test_a_trial_does_not_depend_on_those_before_it(task):
    assert_independent_of_earlier_trials(f"{task}_planner", episodes=5)


@both
def test_a_checkpoint_holds_all_of_it(task):
    assert_continues_from_a_checkpoint(f"{task}_planner", episodes=8)


@both
def test_evaluation_changes_no_training(task):
    evaluated = plan(f"{task}_planner", "episodes=4", "evaluation={every: 1, episodes: 1}")
    assert outcomes(play(evaluated)[1]) == outcomes(play(plan(f"{task}_planner", "episodes=4"))[1])


@both
def test_saved_agents_play_well_and_can_be_continued(task, trained, tmp_path):
    run = trained[task]
    late = run.matrix()[:, 15:].mean()
    assert harlcli.evaluate(run.path, 20, workers=1).summary["steps"].mean < 1.15 * late
    settings = {"trials": 4, "episodes": 5, "start_from": str(run.path)}
    more = harlcli.run(CONFIGS / f"{task}_planner.yaml", settings, out=tmp_path, workers=1)
    assert more.summary["mean"].mean < 1.2 * late


@pytest.mark.slow
def test_act_repeats_an_episode_of_evaluation_whatever_came_before(trained):
    agent = trained["mcar"].agent(1)
    for episode in reversed(agent.play(3)):
        agent.begin_episode()
        assert list(map(agent.act, episode.states[:-1])) == episode.actions.tolist()


def test_a_saved_agent_drives_gymnasiums_car(trained):
    agent, env, steps = trained["mcar"].agent(1), gymnasium.make("MountainCar-v0"), 0
    for seed in range(3):
        (observation, _), ended = env.reset(seed=seed), False
        while not ended:
            observation, _, ended, timed_out, _ = env.step(agent.act(observation))
            steps += 1
            assert not timed_out
    assert steps / 3 < 120


def test_pictures_show_its_own_values(trained):
    maze, car = (trained[task].agent(1).arrays for task in ("maze", "mcar"))
    values = Lattice.of_cells(maze).values(maze)
    assert np.isnan(values[maze["terrain"] < 0]).all()
    assert values[0, 0] == pytest.approx(-trained["maze"].trials["optimum"][0], rel=0.25)
    valley = Lattice(car, np.array([-0.5]), np.array([0.0])).values(car)
    assert valley.item() == pytest.approx(-(1 - 0.987**100) / 0.013, rel=0.25)
