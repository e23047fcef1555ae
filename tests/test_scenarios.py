"""The scenarios against Gymnasium, SciPy and hand-worked values."""

import math

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env
from playing import plan, play, walks
from scipy import sparse, stats

from harlcli import envs
from harlcli.core.random import Random
from harlcli.features.tiles import Axis, TileCoder
from harlcli.jit import trig
from harlcli.runner.replay import Replay
from harlcli.runner.trial_runner import TrialSpec


@pytest.mark.parametrize(
    ("name", "twin"),
    [("mountain_car", "MountainCar-v0"), ("acrobot", "Acrobot-v1"), ("cartpole", "CartPole-v1")],
)
def test_compiled_steps_match_gymnasium(name, twin):
    env, endings = gymnasium.make(twin).unwrapped, 0
    for walk in walks(name, algorithm={"epsilon": 0.2}):
        env.reset()
        total = 0
        for step, action in enumerate(walk.actions):
            env.state = walk.states[step].copy()
            _, reward, terminated, _, _ = env.step(int(action))
            np.testing.assert_allclose(walk.states[step + 1], env.state, rtol=0, atol=1e-11)
            assert not terminated or step == len(walk.actions) - 1
            total += reward
        assert walk.total_reward == total
        assert walk.success == (terminated != (name == "cartpole"))
        endings += terminated
    assert endings > 2


def test_the_3d_car_is_two_cars():
    car = gymnasium.make("MountainCar-v0").unwrapped
    for walk in walks(
        {"name": "mountain_car_3d", "max_steps": 300}, tiling={"tiles": 4, "layers": 5}, episodes=3
    ):
        for before, action, after in zip(walk.states, walk.actions, walk.states[1:], strict=False):
            for axis, push in ((slice(0, 2), {1: 0, 2: 2}), (slice(2, 4), {3: 0, 4: 2})):
                car.state = before[axis].copy()
                car.step(push.get(action, 1))
                np.testing.assert_allclose(after[axis], car.state, rtol=0, atol=1e-14)


def test_a_push_on_one_axis_can_freeze_the_other():
    env = gymnasium.make("harl/MountainCar3D-v0", gravity="pushed_axis").unwrapped
    env.state[:] = 0, 0.01, 0, 0.01
    assert env.step(2)[0] == pytest.approx([0.0085, 0.0085, 0.01, 0.01])


@pytest.mark.parametrize(
    ("twin", "kwargs"),
    [("FrozenLake-v1", {}), ("CliffWalking-v1", {}), ("Taxi-v4", {"is_rainy": True})],
)
@pytest.mark.slow
def test_transition_tables_make_only_published_moves(twin, kwargs):
    core = gymnasium.make(twin, **kwargs).unwrapped
    for walk in walks({"name": "transition_table", "id": twin, "kwargs": kwargs}):
        states, total = walk.states.ravel().astype(int), 0
        assert core.initial_state_distrib[states[0]] > 0
        for before, action, after in zip(states, walk.actions, states[1:], strict=False):
            total += next(
                r for chance, state, r, _ in core.P[before][action] if state == after and chance > 0
            )
            assert twin != "Taxi-v4" or core.action_mask(before)[action]
        assert walk.total_reward == total


def test_a_transition_table_draws_by_its_chances():
    scenario = {
        "name": "transition_table",
        "id": "FrozenLake-v1",
        "kwargs": {"success_rate": 0.6},
        "max_steps": 1,
    }
    moves = [
        w.states[1, 0]
        for w in walks(scenario, episodes=4000, algorithm={"epsilon": 1})
        if w.actions[0] == 1
    ]
    counts = [moves.count(state) for state in (0, 4, 1)]  # slipped left, went down, slipped right
    assert stats.chisquare(counts, np.array([0.2, 0.6, 0.2]) * len(moves)).pvalue > 0.001


@pytest.mark.parametrize(("twin", "best"), [("CliffWalking-v1", -13), ("FrozenLake-v1", 0.74)])
def test_a_transition_tables_optimum(twin, best):
    replay = Replay(plan({"scenario": {"name": "transition_table", "id": twin}}).job, TrialSpec(1))
    assert replay.scenario.optimum == pytest.approx(best, abs=0.005)  # as Gymnasium documents them


def test_generated_mazes():
    job, walls, optima = plan("maze_sarsa", "episodes=1").job, [], []
    for trial in range(1, 41):
        replay = Replay(job, TrialSpec(trial))
        terrain = next(iter(replay)).state_dict["terrain"]
        free = np.argwhere(terrain >= 0)
        adjacent = sparse.csr_array(abs(free[:, None] - free).sum(axis=2) == 1)
        distances = sparse.csgraph.shortest_path(adjacent, unweighted=True, indices=0)
        assert replay.scenario.optimum == distances[free.tolist().index([25, 25])] < math.inf
        walls.append((terrain < 0).mean())
        optima.append(replay.scenario.optimum)
    assert np.mean(walls) == pytest.approx(0.25, abs=0.01)
    assert len(set(walls)) > 10 and np.mean(optima) == pytest.approx(51, abs=1.5)


@pytest.mark.parametrize(("rule", "cells"), [("top_left", 1), ("edge", 12), ("any", 15)])
def test_grid_starts(rule, cells):
    played = walks({"name": "grid", "size": 4, "start": rule}, algorithm="ahc", episodes=300)
    assert len({tuple(walk.states[0]) for walk in played}) == cells
    assert all(walk.total_reward == 100 - len(walk.actions) for walk in played)


def test_methods_meet_the_same_starts_which_vary():
    starts = [
        [w.states[0, 0] for w in walks("mountain_car", algorithm={"epsilon": e})] for e in (0, 0.5)
    ]
    assert starts[0] == starts[1]
    assert len(set(starts[0])) == 12 and min(starts[0]) >= -0.6 and max(starts[0]) <= -0.4


def test_the_first_action_is_uniform_without_exploration():
    replay = Replay(
        plan("mcar_sarsa", "algorithm.epsilon=0", "episodes=1", "scenario.max_steps=1").job,
        TrialSpec(1),
    )
    firsts = []
    for trial in range(1, 601):
        replay.spec = TrialSpec(trial)
        firsts.append(next(iter(replay)).actions[0])
    assert stats.chisquare(np.bincount(firsts, minlength=3)).pvalue > 0.001


def test_a_goal_on_the_last_allowed_step_is_a_success_without_bootstrap(tmp_path):
    (tmp_path / "m.txt").write_text("SG")
    scenario = {"name": "maze", "layout": tmp_path / "m.txt", "max_steps": 1}
    algorithm = {"alpha": 1, "initial_value": 5, "epsilon": 1}
    saved, rows = play(plan({"scenario": scenario, "algorithm": algorithm, "episodes": 30}))
    assert rows[:, 4].any()
    assert saved["weights"][0, 1] == -1


@pytest.mark.parametrize("title", envs.IDS)
def test_the_registered_environments_pass_gymnasiums_checks(title):
    check_env(gymnasium.make(f"harl/{title}-v0").unwrapped, skip_render_check=True)


def test_the_registered_maze_is_the_trials_own():
    env = gymnasium.make("harl/Maze-v0", trial=7, seed=5).unwrapped
    saved, _ = play(plan("maze_sarsa", "episodes=1", "seed=5"), 7)
    assert np.array_equal(env.scenario.state_dict()["terrain"], saved["terrain"])


def test_sine_and_cosine():
    for angle in np.random.default_rng(0).uniform(-1, 1, 3000) * np.repeat([1, 10, 1000], 1000):
        assert (
            abs(trig.sin(angle) - math.sin(angle)) < 1e-15 > abs(trig.cos(angle) - math.cos(angle))
        )


def test_the_generator_is_splitmix64():
    rng = Random(state=1234567)
    with np.errstate(over="ignore"):  # the reference implementation's first outputs for this seed
        assert [rng.bits() for _ in range(2)] == [
            6457827717110365317 >> 11,
            3203168211198807973 >> 11,
        ]
        assert (
            stats.kstest([rng.normal(3, 2) for _ in range(2000)], stats.norm(3, 2).cdf).pvalue
            > 0.001
        )


class TestTileCoding:
    AXES = (Axis(0, 3, 4), Axis(-1, 1, 3))

    def test_hand_worked_rows(self):
        # Layer 1 is shifted half a tile in both dimensions; each layer has 12 rows.
        assert TileCoder.over(self.AXES, 2, bias=True).encode(np.array([1.6, 0.2])).tolist() == [
            5,
            18,
            24,
        ]

    @pytest.mark.parametrize(
        ("outside", "edge"), [(3.0, 3), (9.0, 3), (math.inf, 3), (-1e30, 0), (math.nan, 0)]
    )
    def test_on_or_past_a_bound_is_the_edge_tile(self, outside, edge):
        assert TileCoder.over(self.AXES[:1], 2).encode(np.array([outside])).tolist() == [
            edge,
            4 + edge,
        ]

    @pytest.mark.parametrize("layers", [3, 5, 9, 10, 15])
    def test_every_layer_has_its_own_offset_in_every_dimension(self, layers):
        offsets = TileCoder.over([Axis(0, 1, 4)] * 4, layers).offsets
        assert all(len(set(row)) == layers for row in offsets)

    def test_a_group_ignores_the_other_dimensions(self):
        coder = TileCoder.over(self.AXES, 2, groups=[[0], [1]])
        one, other = (coder.encode(np.array([1.0, y])) for y in (-1, 1))
        assert (one == other).tolist() == [True, True, False, False]
        assert (coder.rows, coder.layers) == (14, 4)

    def test_hashing_spreads_tiles_evenly_within_each_layer(self):
        coder = TileCoder.over([Axis(0, 1, 30)] * 12, 4, hash_size=64)
        rows = np.array(
            [coder.encode(state) for state in np.random.default_rng(0).random((3000, 12))], int
        )
        rows -= coder.first_rows.astype(int)
        assert (rows // 64 == 0).all()
        assert min(stats.chisquare(np.bincount(row, minlength=64)).pvalue for row in rows.T) > 0.001
