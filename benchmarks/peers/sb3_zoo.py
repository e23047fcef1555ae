"""The deep peer: Stable-Baselines3 on one thread, until it reaches Gymnasium's threshold.

`python sb3_zoo.py ENVIRONMENT SEED EVERY EPISODES` plays that many greedy episodes after every so
many steps. It prints as JSON each evaluation's steps, CPU seconds of training and mean return.

The settings are those of RL Baselines3 Zoo 2.9.2 (Raffin, 2020), in `hyperparams/{ppo,dqn}.yml`.
"""

import json
import sys
import time
from functools import partial

import gymnasium
import torch
from stable_baselines3 import DQN, PPO
from stable_baselines3.common.callbacks import BaseCallback
from stable_baselines3.common.env_util import make_vec_env
from stable_baselines3.common.evaluation import evaluate_policy

EVALUATION_SEED = 1_000_000

CARTPOLE = partial(
    PPO,
    n_steps=32,
    batch_size=256,
    gae_lambda=0.8,
    gamma=0.98,
    n_epochs=20,
    ent_coef=0.0,
    learning_rate=lambda remaining: 0.001 * remaining,
    clip_range=lambda remaining: 0.2 * remaining,
)
MOUNTAIN_CAR = partial(
    DQN,
    learning_rate=4e-3,
    batch_size=128,
    buffer_size=10_000,
    learning_starts=1000,
    gamma=0.98,
    target_update_interval=600,
    train_freq=16,
    gradient_steps=8,
    exploration_fraction=0.2,
    exploration_final_eps=0.07,
    policy_kwargs={"net_arch": [256, 256]},
)
ACROBOT = partial(
    DQN,
    learning_rate=6.3e-4,
    batch_size=128,
    buffer_size=50_000,
    learning_starts=0,
    gamma=0.99,
    target_update_interval=250,
    train_freq=4,
    gradient_steps=-1,
    exploration_fraction=0.12,
    exploration_final_eps=0.1,
    policy_kwargs={"net_arch": [256, 256]},
)
ZOO = {  # the agent, its copies of the environment, and its budget of steps
    "CartPole-v1": (CARTPOLE, 8, 100_000),
    "MountainCar-v0": (MOUNTAIN_CAR, 1, 120_000),
    "Acrobot-v1": (ACROBOT, 1, 100_000),
}


class Evaluations(BaseCallback):
    """Its clock runs only between evaluations."""

    def __init__(self, name: str, every: int, episodes: int) -> None:
        super().__init__()
        self.envs, self.every = make_vec_env(name, episodes), every
        self.threshold = gymnasium.spec(name).reward_threshold
        self.rows: list[tuple[int, float, float]] = []
        self.seconds = 0.0

    def _on_training_start(self) -> None:
        self.resumed = time.process_time()

    def _on_step(self) -> bool:
        if self.num_timesteps < self.every * (len(self.rows) + 1):
            return True
        self.seconds += time.process_time() - self.resumed
        self.envs.seed(EVALUATION_SEED)
        mean, _ = evaluate_policy(self.model, self.envs, self.envs.num_envs)
        self.rows.append((self.num_timesteps, self.seconds, float(mean)))
        self.resumed = time.process_time()
        return bool(mean < self.threshold)


def main(name: str, seed: int, every: int, episodes: int) -> None:
    torch.set_num_threads(1)
    agent, copies, steps = ZOO[name]
    evaluations = Evaluations(name, every, episodes)
    model = agent("MlpPolicy", make_vec_env(name, copies, seed), seed=seed, device="cpu")
    model.learn(steps, evaluations)
    print(json.dumps(evaluations.rows))


if __name__ == "__main__":
    main(sys.argv[1], *map(int, sys.argv[2:]))
