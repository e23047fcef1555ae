"""Pendulum, Puddle World, RiverSwim and Deep Sea against their published definitions."""

import itertools

import gymnasium
import numpy as np
import pytest
from playing import plan, play, walks
from scipy import stats

import harlcli.envs  # noqa: F401
from harlcli.core.random import Random
from harlcli.runner.replay import Replay
from harlcli.runner.trial_runner import TrialSpec

UNIFORM = {"epsilon": 1}


def built(name, **settings):
    return gymnasium.make(f"harl/{name}-v0", **settings).unwrapped.scenario


def moves(played):
    """The states before, the actions and the states after, over all the episodes."""
    parts = [(walk.states[:-1], walk.actions, walk.states[1:]) for walk in played]
    return map(np.concatenate, zip(*parts, strict=True))


@pytest.mark.parametrize("torques", [[-2, 0, 2], [-2, -1, 0, 1, 2]])
@pytest.mark.slow
def test_the_pendulum_matches_gymnasium(torques):
    env = gymnasium.make("Pendulum-v1").unwrapped
    scenario = built("Pendulum")
    played = walks({"name": "pendulum", "action_bins": len(torques)})
    for walk in played:
        total = 0
        for before, action, after in zip(*moves([walk]), strict=True):
            env.state = before.copy()
            observation, reward, *_ = env.step(np.array([torques[action]], float))
            assert np.exp(1j * after[0]) == pytest.approx(np.exp(1j * env.state[0]), abs=1e-12)
            assert after[1] == pytest.approx(env.state[1], abs=1e-12)
            assert scenario.state_of(observation) == pytest.approx(after, abs=1e-5)
            total += reward
        assert (len(walk.actions), walk.success) == (200, None)
        assert walk.total_reward == pytest.approx(total)
    assert abs(next(moves(played))).max(axis=0) == pytest.approx([np.pi, 8], abs=0.01)


class Noiseless(Random):
    def normal(self, mean, deviation):
        return mean


@pytest.mark.parametrize(
    ("before", "action", "after", "reward", "ends"),
    [
        ((0.2, 0.2), 0, (0.2, 0.25), -1, False),
        ((0.2, 0.7), 0, (0.2, 0.75), -41, False),  # on a puddle's axis
        ((0.35, 0.5), 1, (0.4, 0.5), -21, False),  # halfway in
        ((0.48, 0.41), 2, (0.48, 0.36), -21, False),  # 0.05 from a rounded end
        ((0.5, 0.75), 3, (0.45, 0.75), -81, False),  # in both
        ((0.02, 0.2), 3, (0, 0.2), -1, False),
        ((0.84, 1), 1, (0.89, 1), -1, False),
        ((0.93, 0.93), 1, (0.98, 0.93), -1, True),
    ],
)
def test_worked_steps_among_the_puddles(before, action, after, reward, ends):
    state = np.array(before, float)
    assert built("PuddleWorld").step(state, action, Noiseless()) == (pytest.approx(reward), ends)
    assert state == pytest.approx(after)


def test_puddle_worlds_noise_and_starts():
    played = walks({"name": "puddle_world", "max_steps": 1}, algorithm=UNIFORM, episodes=2000)
    before, actions, after = moves(played)
    assert 1.85 < before.sum(axis=1).max() < 1.9
    assert stats.kstest(before.ravel(), "uniform").pvalue > 0.001
    noise = after - before - 0.05 * np.array([(0, 1), (1, 0), (0, -1), (-1, 0)])[actions]
    noise = noise[(abs(before - 0.5) < 0.4).all(axis=1)]
    assert stats.kstest(noise.ravel(), stats.norm(0, 0.01).cdf).pvalue > 0.001
    assert abs(np.corrcoef(noise.T)[0, 1]) < 0.1


RIVER = np.array(  # by action, state and next state
    [
        [[1, 0, 0, 0], [1, 0, 0, 0], [0, 1, 0, 0], [0, 0, 1, 0]],
        [[0.4, 0.6, 0, 0], [0.05, 0.6, 0.35, 0], [0, 0.05, 0.6, 0.35], [0, 0, 0.4, 0.6]],
    ]
)
RIVER_REWARDS = np.array([[0.005, 0, 0, 0], [0, 0, 0, 1]])


def test_the_river_draws_by_its_chances():
    played = walks({"name": "river_swim", "states": 4}, episodes=2000)
    before, actions, after = (part.ravel().astype(int) for part in moves(played))
    counts = np.zeros_like(RIVER)
    np.add.at(counts, (actions, before, after), 1)
    assert np.array_equal(counts > 0, RIVER > 0)
    assert counts / counts.sum(axis=2, keepdims=True) == pytest.approx(RIVER, abs=0.04)
    assert sum(w.total_reward for w in played) == pytest.approx(
        RIVER_REWARDS[actions, before].sum()
    )
    assert {(w.states[0, 0], len(w.actions), w.success) for w in played} == {(0, 20, None)}


@pytest.mark.parametrize("limit", [3, 4, 20])
def test_the_rivers_optimum(limit):
    values = np.zeros(4)
    for _ in range(limit):
        values = (RIVER_REWARDS + RIVER @ values).max(axis=0)
    assert built("RiverSwim", states=4, max_steps=limit).optimum == pytest.approx(values[0])


def test_one_sequence_of_actions_finds_the_treasure():
    env, returns = gymnasium.make("harl/DeepSea-v0", size=5), []
    for actions in itertools.product((0, 1), repeat=5):
        env.reset()
        _, rewards, ends, *_ = zip(*map(env.step, actions), strict=True)
        assert ends == (False,) * 4 + (True,)
        returns.append(sum(rewards))
    costs = [-0.002 * rights for rights in (0, *[1] * 5, *[2] * 10, *[3] * 10, *[4] * 5)]
    assert sorted(returns) == pytest.approx([*sorted(costs), 0.99])
    assert env.unwrapped.scenario.optimum == pytest.approx(0.99)
    assert built("DeepSea", size=5, max_steps=4).optimum == 0


def test_the_diver_follows_the_saved_mapping():
    played = walks({"name": "deep_sea", "size": 4}, algorithm=UNIFORM, episodes=100)
    for walk in played:
        before, actions, after = (part.astype(int) for part in moves([walk]))
        right = walk.state_dict["action_mapping"][tuple(before.T)] == actions
        assert after[:, 0].tolist() == [1, 2, 3, 4]
        assert np.array_equal(after[:, 1], np.clip(before[:, 1] + np.where(right, 1, -1), 0, 3))
        assert walk.success == right.all()
        assert walk.total_reward == pytest.approx(right.all() - 0.0025 * right.sum())
    assert any(walk.success for walk in played)


def test_each_trial_has_a_mapping_that_its_saved_agent_keeps():
    def trained(trial, seed):
        config = {"scenario": "deep_sea", "seed": seed, "episodes": 1}
        return play(plan(config), trial)[0]

    first = trained(1, seed=1)
    others = trained(2, seed=1), trained(1, seed=2)
    assert not any(np.array_equal(first["action_mapping"], o["action_mapping"]) for o in others)
    pinned = plan({"scenario": {"name": "deep_sea", "seed": 1}, "seed": 2, "episodes": 1})
    assert np.array_equal(first["action_mapping"], play(pinned)[0]["action_mapping"])
    walk = Replay(pinned.job.for_evaluation(1), TrialSpec.of_agent(2, first)).first()
    assert np.array_equal(first["action_mapping"], walk.state_dict["action_mapping"])
