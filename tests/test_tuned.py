"""The tuned configs' agents, trained in compiled scenarios, play Gymnasium's own environments."""

import gymnasium
import numpy as np
import pytest
from conftest import CONFIGS

import harlcli

TRIALS = 2


def agents(config, folder):
    run = harlcli.run(CONFIGS / f"{config}.yaml", {"trials": TRIALS}, out=folder, workers=1)
    return [run.agent(trial + 1) for trial in range(TRIALS)]


def play(agent, env, seed=None, start=None):
    observation, _ = env.reset(seed=seed)
    if start is not None:
        observation = env.unwrapped.s = start
    total, over = 0.0, False
    while not over:
        observation, reward, terminated, truncated, _ = env.step(agent.act(observation))
        total, over = total + reward, terminated or truncated
    return total


@pytest.mark.parametrize(
    ("config", "name", "episodes"),
    [
        ("mcar_tuned", "MountainCar-v0", 20),
        ("acrobot", "Acrobot-v1", 20),
        ("cartpole", "CartPole-v1", 5),
        ("frozenlake", "FrozenLake-v1", 500),
    ],
)
@pytest.mark.slow
def test_agents_reach_gymnasiums_threshold(tmp_path, config, name, episodes):
    env = gymnasium.make(name)
    returns = [
        play(agent, env, seed=trial * episodes + episode)
        for trial, agent in enumerate(agents(config, tmp_path))
        for episode in range(episodes)
    ]
    assert np.mean(returns) >= env.spec.reward_threshold


def test_the_cliff_is_passed_in_13_steps(tmp_path):
    env = gymnasium.make("CliffWalking-v1", max_episode_steps=100)
    assert [play(agent, env) for agent in agents("cliffwalking", tmp_path)] == [-13] * TRIALS


def test_the_taxi_is_optimal_over_all_its_starts(tmp_path):
    env = gymnasium.make("Taxi-v4")
    starts = np.flatnonzero(env.unwrapped.initial_state_distrib).tolist()
    for agent in agents("taxi", tmp_path):
        assert np.mean([play(agent, env, start=start) for start in starts]) == pytest.approx(7.93)
