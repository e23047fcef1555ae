import math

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
from harlcli.core.episode import Episode, Transition
from harlcli.core.scenario import Dimension, Scenario
from harlcli.heuristics.trail.cost_to_go import CostToGo
from harlcli.heuristics.trail.effects import ActionEffects
from harlcli.heuristics.trail.model import END, OUT_OF_RANGE, TransitionModel, fits_in_model
from harlcli.heuristics.trail.monitors import FailureMonitor, StallDetector
from harlcli.heuristics.trail.outward import OutwardPrior
from harlcli.runner.assembly import assemble

both = pytest.mark.parametrize("task", ["mcar", "maze"])
TUNED = {"mcar": (0.75, 0.9), "maze": (0.75, 0.8)}  # α and λ of plain SARSA(λ)


@pytest.fixture(scope="module")
def trained(tmp_path_factory):
    out = tmp_path_factory.mktemp("trail")
    return {
        task: harlcli.run(CONFIGS / f"{task}_trail.yaml", ["trials=10"], out=out, workers=1)
        for task in TUNED
    }


def world(actions, *dimensions):
    return Scenario(actions, list(dimensions), time_limit=100)


def corridor(*cells):
    """A model of cells 0 to 4 and the actions left and right, with these cells visited."""
    model = TransitionModel(world(2, Dimension(0, 4, whole=True)))
    for cell in cells:
        for action in range(2):
            model.open(cell, action, allowed=True)
    return model


def test_an_untried_move_is_free_unless_it_should_lead_to_a_visited_cell():
    model = corridor(0, 1, 2)
    model.record(0, 1, -3.0, 1)
    model.to_go[1:3] = 5.0, 7.0
    assert model.action_cost(0, 1, step_cost=1.0) == (3 + 5, 1)
    assert model.action_cost(1, 1, step_cost=1.0) == (1 + 7, 2)
    assert model.action_cost(2, 1, step_cost=1.0)[0] == 0
    model.record(2, 1, -1.0, 0)  # now the action has no usual shift
    assert model.action_cost(1, 1, step_cost=1.0)[0] == 0


def test_settling_finds_the_costs_of_the_tried_routes():
    model = corridor(0, 1, 2, 3)
    for move in (0, 0, -1.0, 0), (0, 1, -2.0, 1), (1, 1, -3.0, 2), (1, 0, 6.0, END):
        model.record(*move)
    model.record(2, 1, 10.0, END)
    model.settle()
    # From cell 1, 3 for a step and the prize of 10 beats taking 6 at once.
    assert model.to_go[:4].tolist() == [5, 3, 0, math.inf]


@pytest.mark.parametrize("state", [-1, 5, 1.5, math.nan, math.inf])
def test_a_state_that_breaks_its_declaration_is_out_of_range(state):
    assert corridor().cell(np.array([state], float)) == OUT_OF_RANGE


@pytest.mark.parametrize(
    ("dimensions", "fits"),
    [
        ([Dimension(0, 1023, whole=True)] * 2, True),
        ([Dimension(0, 255, whole=True)] * 256, False),
        ([Dimension(0, math.inf, whole=True)], False),
        ([Dimension(0, 3, whole=True), Dimension(0, 1)], False),
    ],
)
def test_only_a_small_box_of_whole_numbers_fits_in_the_model(dimensions, fits):
    assert fits_in_model(world(4, *dimensions)) == fits


def measure(step):
    """The effects of three actions on a state of two numbers."""
    effects, state = ActionEffects(world(3, Dimension(0, 1), Dimension(0, 1))), np.array([0.0, 9.0])
    effects.begin_episode(state)
    while not effects.are_known():
        action = max(effects.next_probe(), 0)
        state = step(state, action)
        effects.observe(state, action, effects.steps + 1)
    return effects


def test_pushes_are_centred_and_scaled_and_blind_to_gravity():
    def fall(state, action):
        return state + np.array([state[1], (-1, 0, 4)[action] - 0.5])

    effects = measure(fall)
    assert effects.conclude(tiles_per_unit=np.array([1e-6, 2.0]))
    assert effects.pushes[1] == pytest.approx(np.array([-2, -1, 3, 0]) * 0.3 / (3 * 2.0))


def test_a_switch_between_two_episodes_is_not_measured():
    effects = ActionEffects(world(3, Dimension(0, 1)))
    for action in 0, 1:
        effects.begin_episode(np.zeros(1))
        effects.observe(np.ones(1), action, step=1)
    assert not effects.switches.any()


def test_a_state_without_inertia_has_no_pushes():
    assert not measure(lambda state, action: state + (-1, 1, 2)[action]).conclude(np.ones(2))


def test_the_prior_weighs_each_dimension_by_its_recent_spread():
    prior, pushes = OutwardPrior(2), np.array([[1.0, -1.0], [0.0, 2.0]])
    prior.set_home(np.array([1.0, 1.0]))
    assert prior.follow(np.array([3.0, 1.0]), pushes).tolist() == [0.5, -0.5]
    first = -1 / (0.97 * 4 + 1)
    assert prior.follow(np.array([0.0, 5.0]), pushes) == pytest.approx([first, -first + 2 / 4])


def walk(costs, *path):
    for step, tile in enumerate(path):
        costs.visit(step, np.array([tile]))
    costs.learn(len(path) - 1)


def test_the_cost_to_go_moves_toward_the_lambda_return():
    costs = CostToGo(rows=5, active=1, max_steps=10)
    walk(costs, 0, 1, 2, 4)
    assert costs.to_go == pytest.approx([3, 2, 1, 0, 0])
    walk(costs, 2, 0, 4)  # tile 0's target is 1, and tile 2's is 1 + 0.9·1 + 0.1·3
    assert costs.to_go == pytest.approx([2.8, 2, 1.12, 0, 0])
    assert costs.saving(np.array([0, 1]), np.array([1, 3])) == pytest.approx(0.8 / 2)


def test_the_cost_to_go_learns_from_the_end_of_a_path_that_is_too_long():
    costs = CostToGo(rows=6, active=1, max_steps=2)
    walk(costs, 0, 1, 2, 3, 4, 5)
    assert costs.to_go == pytest.approx([0, 0, 0, 2, 1, 0])


def test_a_stall_lasts_until_the_episode_ends():
    detector, stalls = StallDetector(rows=3), []
    for tiles in [0, 1, 0, 1, 0, 2], [0, 1]:
        detector.begin_episode()
        for tile in tiles:
            detector.enter(np.array([tile]), patience=2)
            stalls.append(detector.stalled)
    assert stalls == [False, False, False, False, True, True, False, False]


def test_results_are_poor_past_one_strike_in_four():
    failures, verdicts = FailureMonitor(), []
    for success, stalled in [(True, False)] * 3 + [(False, False), (True, True)]:
        failures.add(Episode(steps=90, success=success), stalled)
        verdicts.append(failures.is_poor())
    assert verdicts == [False, False, False, False, True]
    assert failures.patience() == 90


def advice_along(task, *episodes):
    """The advice on each (state, reward that led to it), when action 0 is always taken."""
    built = assemble(plan(f"{task}_trail").job)
    trail, observer, advised = built.agent.policy.advice.heuristic, built.agent.observer, []
    for steps in episodes:
        for step, (state, reward) in enumerate(steps):
            state = np.array(state, float)
            observation = observer.observe(state, built.scenario.allowed(state), step, False)
            observer.keep(observation)
            if step:
                trail.observe(Transition(observer.recall(step - 1, False), 0, reward, observation))
            else:
                trail.begin_episode(observation)
            with np.errstate(over="ignore"):
                advised.append(trail.scores(observation, np.zeros(4)).any())
    return advised


def test_falls_silent_for_good_once_a_step_is_free():
    steps = [((0, column), reward) for column, reward in enumerate((0, -1, -5, 0, -1))]
    assert advice_along("maze", steps) == [False, True, True, False, False]


def test_the_planner_falls_silent_once_a_move_has_two_outcomes():
    start, east, south = ((0, 0), 0), ((0, 1), -1), ((1, 0), -1)
    assert advice_along("maze", [start, east], [start, east])[-1]
    assert not advice_along("maze", [start, east], [start, south])[-1]


def test_swing_up_falls_silent_once_steps_differ_in_cost():
    steps = [((-0.5, 0), reward) for reward in (0, -1, -1, -2, -1)]
    assert advice_along("mcar", steps) == [False, False, True, False, False]


@both
def test_psi_zero_gives_the_episodes_of_sarsa(task):
    _, plain = play(plan(f"{task}_sarsa", "episodes=30"))
    _, ignored = play(plan(f"{task}_sarsa", "episodes=30", "heuristic=trail", "heuristic.psi=0"))
    assert outcomes(ignored) == outcomes(plain)


@pytest.mark.parametrize(("task", "factor"), [("mcar", 2), ("maze", 3)])
def test_cuts_the_excess_steps_of_tuned_sarsa(task, factor, trained, tmp_path):
    alpha, decay = TUNED[task]
    settings = {"heuristic": "none", "trials": 10, "algorithm": {"alpha": alpha, "lambda": decay}}
    plain = harlcli.run(CONFIGS / f"{task}_trail.yaml", settings, out=tmp_path, workers=1)
    assert factor * trained[task].summary["excess"].mean < plain.summary["excess"].mean


@pytest.mark.slow
def test_changes_nothing_in_frozen_lake():
    lake = {"scenario": {"name": "transition_table", "id": "FrozenLake-v1"}}
    assert outcomes(play(plan(lake, "heuristic=trail"))[1]) == outcomes(play(plan(lake))[1])


@pytest.mark.slow
def test_learns_taxi_under_its_action_masks():
    taxi = plan({"scenario": {"name": "transition_table", "id": "Taxi-v4"}}, "heuristic=trail")
    learned, rows = play(taxi)
    core = gymnasium.make("Taxi-v4").unwrapped
    masks = np.array([core.action_mask(cell) for cell in learned["trail.cells"]], bool)
    assert np.isinf(learned["trail.costs"][~masks]).all()
    assert rows[-50:, 3].mean() > 5  # the optimum is 7.9


@both
def test_a_trial_does_not_depend_on_those_before_it(task):
    assert_independent_of_earlier_trials(f"{task}_trail", episodes=30)


@both
def test_a_checkpoint_holds_all_of_the_trail(task):
    assert_continues_from_a_checkpoint(f"{task}_trail", episodes=30)


def test_saved_agents_keep_their_trail(trained, harl):
    maze, car = (harlcli.evaluate(trained[task].path, 10, workers=1) for task in ("maze", "mcar"))
    assert maze.agents["mean"].tolist() == trained["maze"].trials["optimum"].tolist()
    assert car.summary["steps"].mean < 115
    assert "with any advice" in harl("eval", trained["maze"].path, "--episodes", 1).stdout


@both
def test_start_from_continues_the_trail(task, trained, tmp_path):
    settings = {"trials": 10, "episodes": 3, "start_from": str(trained[task].path)}
    more = harlcli.run(CONFIGS / f"{task}_trail.yaml", settings, out=tmp_path, workers=1)
    assert more.summary["mean"].mean < 1.1 * trained[task].summary["final"].mean


def test_a_policy_walks_the_shortest_way_through_its_maze(trained):
    policy, cell = trained["maze"].agent(1), np.array([0, 0])
    for _ in range(int(trained["maze"].trials["optimum"][0])):
        cell += [(-1, 0), (0, 1), (1, 0), (0, -1)][policy.act(cell)]
        assert policy.arrays["terrain"][tuple(cell)] >= 0
    assert cell.tolist() == [25, 25]
    assert policy.act([0, 0], mask=[1, 0, 0, 0]) == 0


def test_a_policy_drives_gymnasiums_car_only_when_told_where_episodes_begin(trained):
    policy, env, steps = trained["mcar"].agent(1), gymnasium.make("MountainCar-v0"), 0
    with pytest.raises(harlcli.InputError, match="begin_episode"):
        policy.act([-0.5, 0.0])
    for seed in range(5):
        (observation, _), ended = env.reset(seed=seed), False
        policy.begin_episode()
        while not ended:
            observation, _, ended, timed_out, _ = env.step(policy.act(observation))
            steps += 1
            assert not timed_out
    assert steps / 5 < 125
