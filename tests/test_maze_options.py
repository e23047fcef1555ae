"""Slip, wind, rewards and change in mazes, against the textbook and a naive planner."""

import math

import gymnasium
import numpy as np
import pytest
from playing import outcomes, plan, play, walks
from scipy import stats

import harlcli.envs
from harlcli.errors import InputError
from harlcli.runner import trial_runner
from harlcli.runner.replay import Replay
from harlcli.runner.trial_runner import TrialRunner, TrialSpec
from harlcli.store.records import decode_arrays

MOVES = [(-1, 0), (0, 1), (1, 0), (0, -1)]
WIND = [0, 0, 0, 1, 1, 1, 2, 2, 1, 0]
WINDY_GRID = "/".join(["." * 10] * 3 + ["S......G.."] + ["." * 10] * 3)


@pytest.fixture
def maze(tmp_path):
    """Settings of a maze whose layouts are given with `/` between the rows."""

    def settings(layout=None, later_layout=None, **options):
        for key, rows in {"layout": layout, "later_layout": later_layout}.items():
            if rows:
                options[key] = tmp_path / f"{key}.txt"
                options[key].write_text(rows.replace("/", "\n"))
        return {"name": "maze", **options}

    return settings


def begun(scenario, trial=1):
    runner = TrialRunner(plan({"scenario": scenario}).job)
    with runner.begun(TrialSpec(trial)):
        return runner.trial.scenario


def environment(scenario):
    env = gymnasium.make("harl/Maze-v0", **scenario)
    env.reset()
    return env


@pytest.mark.slow
def test_the_windy_gridworld_is_the_textbooks(maze):
    scenario = maze(WINDY_GRID, wind=WIND)
    for walk in walks(scenario):
        before = walk.states[:-1].astype(int)
        after = before + np.take(MOVES, walk.actions, axis=0)
        after[:, 0] -= np.take(WIND, before[:, 1])
        assert np.array_equal(walk.states[1:], after.clip(0, (6, 9)))
        arrivals = np.flatnonzero((walk.states == (3, 7)).all(axis=1))
        assert arrivals.tolist() == [len(walk.actions)] * walk.success
    assert begun(scenario).optimum == 15


def test_wind_stops_at_walls_and_blows_past_goals(maze):
    env = environment(maze("..#/.../..G/.S./...", wind=[0, 3, 0]))
    assert [env.step(1)[0].tolist(), env.step(2)[2]] == [[1, 2], True]


def test_a_slip_goes_to_either_side(maze):
    scenario = maze("..G/.S./...", slip=0.3, max_steps=1)
    played = walks(scenario, algorithm={"epsilon": 1}, episodes=3000)
    turns = [(MOVES.index(tuple(w.states[1] - 1)) - w.actions[0]) % 4 for w in played]
    ahead, right, back, left = np.bincount(turns)
    assert back == 0
    assert stats.chisquare([ahead, right, left], [2100, 450, 450]).pvalue > 0.001


def naive_best_return(terrain, wind, slip, step, goal, limit):
    def lands(row, column, move):
        def free(r, c):
            return 0 <= r < len(terrain) and 0 <= c < len(terrain) and terrain[r, c] >= 0

        down = MOVES[move][0] - wind[column]
        column += MOVES[move][1] * free(row, column + MOVES[move][1])
        for _ in range(abs(down)):
            row += np.sign(down) * free(row + np.sign(down), column)
        return row * len(terrain) + column

    ends = np.array([[lands(*cell, m) for m in range(4)] for cell in np.ndindex(terrain.shape)])
    values = np.zeros(terrain.size)
    for _ in range(limit):
        q = np.where(terrain.ravel() > 0, goal, step + values)[ends]
        values = ((1 - slip) * q + slip / 2 * (np.roll(q, 1, 1) + np.roll(q, -1, 1))).max(axis=1)
    return values[0]


@pytest.mark.parametrize("limit", [12, 2000])
@pytest.mark.parametrize(
    ("slip", "wind"), [(0.2, [0] * 6), (0, [0, 0, 1, 2, 0, 0]), (1, [0, 1] * 3)]
)
@pytest.mark.parametrize(
    ("step", "goal", "score"),
    [(-1, -1, "steps"), (0, 1, "steps"), (-1, -20, "return"), (1, 5, "return")],
)
def test_the_optimum_of_generated_mazes(maze, limit, slip, wind, step, goal, score):
    rewards = {"step": step, "goal": goal}
    world = begun(maze(size=6, goal=[4, 4], slip=slip, wind=wind, rewards=rewards, max_steps=limit))
    terrain = world.state_dict()["terrain"]
    sign, paid = (-1, (-1, -1)) if score == "steps" else (1, (step, goal))
    assert world.score == score and (terrain < 0).any()
    assert world.optimum == pytest.approx(
        sign * naive_best_return(terrain, wind, slip, *paid, limit)
    )


def test_a_wind_that_few_mazes_allow_thins_the_walls(maze):
    # The only way to the goal is down the whole of the first column.
    scenario = maze(size=60, density=0.4, goal=[40, 10], wind=[0] + [1] * 59, max_steps=500)
    assert begun(scenario).optimum < 500


def test_the_dyna_mazes_rewards(maze):
    scenario = maze("S.#G/....", rewards={"step": 0, "goal": 1})
    assert {(walk.success, walk.total_reward) for walk in walks(scenario)} == {(True, 1)}
    assert begun(scenario).optimum == 5
    assert plan({"scenario": scenario}).config.algorithm.gamma < 1


def test_options_that_change_nothing_give_the_plain_mazes_episodes(maze):
    plain, varied = (
        outcomes(play(plan({"scenario": maze(size=8, **options), "episodes": 20}))[1])
        for options in ({}, {"rewards": {"step": -1}, "wind": [0] * 8})
    )
    assert plain == varied
    assert not {"slip", "wind", "rewards", "change_step"} & set(
        plan("maze_sarsa").settings["scenario"]
    )


@pytest.mark.parametrize("heuristic", ["none", {"name": "pheromone", "strategy": "forward"}])
@pytest.mark.slow
def test_only_real_steps_bring_the_change(maze, heuristic):
    scenario = maze("SG/..", "S./G.", change_step=25, max_steps=1)
    played = walks(scenario, heuristic=heuristic, episodes=50)
    assert [bool(walk.state_dict["terrain"][1, 0]) for walk in played] == [False] * 24 + [True] * 26
    assert [w.success for w in played] == [w.actions[0] == 1 + (w.number > 25) for w in played]


def test_an_agent_steps_off_a_new_wall(maze):
    env = environment(maze("S.G/...", "S#G/...", change_step=1))
    assert [env.step(a)[0].tolist() for a in (1, 0, 3, 1)] == [[0, 1], [0, 1], [0, 0], [0, 0]]


@pytest.mark.parametrize("later", ["##SG", ".#SG"])
def test_an_agent_that_is_walled_in_starts_again(maze, later):
    env = environment(maze("S..G", later, change_step=2))
    assert [env.step(3)[3] for _ in range(2)] == [False, True]
    assert env.reset()[0].tolist() == [0, 2]


@pytest.mark.parametrize(("episodes", "start"), [(3, 0), (5, 2)])
def test_evaluation_meets_the_maze_as_it_stood(maze, episodes, start):
    scenario = maze("S..G", "G#SG", change_step=4, max_steps=1)
    trained = plan({"scenario": scenario, "episodes": episodes})
    replay = Replay(trained.job.for_evaluation(10), TrialSpec.of_agent(1, play(trained)[0]))
    assert {walk.states[0, 1] for walk in replay} == {start}
    assert math.isnan(replay.scenario.optimum)


def test_a_generated_maze_changes_alike_across_checkpoints(maze, monkeypatch):
    config = {"scenario": maze(size=8, change_step=700, max_steps=50), "steps": 1500}
    job = plan(config | {"evaluation": {"every": 200, "episodes": 2}}).job
    whole = TrialRunner(job).play(TrialSpec(1))
    monkeypatch.setattr(TrialRunner, "_checkpoint_is_due", lambda *_: True)
    result, pauses = TrialRunner(job).play(TrialSpec(1)), 0
    while isinstance(result, trial_runner.Paused):
        spec, pauses = TrialSpec(1, checkpoint=decode_arrays(result.checkpoint)), pauses + 1
        result = TrialRunner(job).play(spec)
    assert pauses > 5 and np.array_equal(result.evaluations, whole.evaluations)
    saved = decode_arrays(result.agent)
    assert np.array_equal(saved["weights"], decode_arrays(whole.agent)["weights"])
    assert not np.array_equal(saved["terrain"], begun(maze(size=8)).state_dict()["terrain"])


@pytest.mark.parametrize(
    ("options", "algorithm", "message"),
    [
        ({"layout": "S.G", "wind": [1]}, "sarsa", "has 3 columns"),
        ({"layout": "S./.G", "wind": [1, 1]}, "sarsa", "no way to a goal"),
        ({"size": 3, "wind": [1, 1, 1]}, "sarsa", "even without walls"),
        ({"layout": "SG", "change_step": 5}, "sarsa", "needs a `later_layout`"),
        ({"layout": "SG", "later_layout": "GS"}, "sarsa", "needs a `change_step`"),
        ({"layout": "SG", "later_layout": "S.G", "change_step": 5}, "sarsa", "1 by 2"),
        ({"layout": "SG", "wind": [0, 1]}, "ahc", "wind"),
        ({"change_step": 5}, "ahc", "cannot follow a change"),
    ],
)
def test_what_cannot_work_is_refused(maze, options, algorithm, message):
    with pytest.raises(InputError, match=message):
        plan({"scenario": maze(**options), "algorithm": algorithm})


def test_a_run_keeps_its_later_layout(harl, tmp_path):
    (folder := tmp_path / "study").mkdir()
    (folder / "a.txt").write_text("S.G\n...")
    (folder / "b.txt").write_text("S#G\n...")
    (folder / "c.yaml").write_text(
        "scenario: {name: maze, layout: a.txt, later_layout: b.txt, change_step: 50}\ntrials: 1"
    )
    harl("run", "study/c.yaml", "--out", "out")
    (folder / "b.txt").unlink()
    assert [path.read_text() for path in tmp_path.glob("out/**/inputs/*/b.txt")] == ["S#G\n..."]
    harl("eval", next(tmp_path.glob("out/*")))


def test_a_generated_windy_maze_has_no_trap():
    runner = TrialRunner(
        plan({"scenario": {"name": "maze", "size": 6, "wind": [0, 0, 1, 1, 0, 0]}}).job
    )
    world = runner.trial.scenario

    def reachable(start):
        found = [start]
        for cell in found:
            if world.terrain[cell] <= 0:
                found += {world.destination(cell, move) for move in range(4)} - {*found}
        return found

    for trial in range(1, 41):
        with runner.begun(TrialSpec(trial)):
            cells = reachable(world.starts[0])
        assert all(world.terrain[reachable(cell)].max() > 0 for cell in cells)


def test_a_change_beyond_the_budget_is_noted_once_before_the_run(maze, tmp_path, caplog):
    config = {"scenario": maze("S./.G", "S#/.G", change_step=100), "trials": 1}
    harlcli.check(config | {"steps": 101})
    assert not caplog.messages
    harlcli.run(config | {"steps": 50}, out=tmp_path)
    assert caplog.text.count("changes after 100 steps, but the budget allows only 50") == 1


def test_trials_that_end_before_the_change_are_counted(maze, tmp_path):
    scenario = maze("S./.G", "S#/.G", change_step=10_000)
    run = harlcli.run({"scenario": scenario, "trials": 3, "episodes": 5}, out=tmp_path)
    assert "3 of 3 trials ended before the maze changed" in harlcli.report(run.path).text()
