"""python -m benchmarks.recipes prints the tables of docs/recipes.md."""

from pathlib import Path
from tempfile import TemporaryDirectory

import gymnasium
import minatar.gym
import minigrid  # noqa: F401

import harlcli
from harlcli.analysis.formats.markdown import markdown
from harlcli.analysis.statistics import estimate
from harlcli.analysis.tables import Table, plus_minus

CONFIGS = Path(__file__).parents[1] / "configs"
IDS = (
    *("Pendulum-v1", "MountainCarContinuous-v0", "LunarLander-v3"),
    *("MiniGrid-Empty-8x8-v0", "MinAtar/Breakout-v1"),
)
SHIPPED = (
    *("pendulum", "blackjack", "minigrid_empty", "minigrid_doorkey", "minigrid_fourrooms"),
    "minatar_breakout",
)
FRESH = {"seed": 1}  # no setting was chosen on it
TRIALS, RANDOM_EPISODES = 20, 500


def random_play(env_id: str) -> str:
    """In Gymnasium alone, with the environment's own actions."""
    env, returns = gymnasium.make(env_id, disable_env_checker=True), []
    env.action_space.seed(0)
    for seed in range(RANDOM_EPISODES):
        env.reset(seed=seed)
        total, is_over = 0.0, False
        while not is_over:
            _, reward, terminated, truncated, _ = env.step(env.action_space.sample())
            total, is_over = total + float(reward), terminated or truncated
        returns.append(total)
    return plus_minus(estimate(returns))


def learned(run: harlcli.Run) -> list[str]:
    return [f"{run.trials['steps'].mean():,.0f}", plus_minus(run.summary["final"])]


def from_ids(out: str) -> Table:
    rows = []
    for env_id in IDS:
        run = harlcli.run({"scenario": {"id": env_id}, "trials": TRIALS}, FRESH, out=out)
        rows.append([env_id, random_play(env_id), *learned(run)])
    return Table("From the id alone", ["id", "random play", "steps", "final return"], rows, [])


def shipped(out: str) -> Table:
    rows = []
    for name in SHIPPED:
        run = harlcli.run(CONFIGS / f"{name}.yaml", FRESH, out=out)
        greedy = harlcli.evaluate(run.path, 20_000 if name == "blackjack" else 200).summary
        random = random_play(run.config["scenario"]["id"])
        scores = (plus_minus(greedy[key]) for key in ("return", "success_rate"))
        rows.append([name, random, *learned(run), *scores])
    header = ["config", "random play", "steps", "final return", "greedy return", "greedy success"]
    return Table("Shipped configs", header, rows, [])


if __name__ == "__main__":
    minatar.gym.register_envs()
    for table in (from_ids, shipped):
        with TemporaryDirectory() as folder:
            print(markdown([table(folder)]), flush=True)
