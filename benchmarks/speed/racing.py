"""Races against full sweeps, on tasks that the race's constants were not chosen on."""

import time
from statistics import fmean

import harlcli
from benchmarks.speed.measuring import Rows, scratch
from harlcli.analysis.statistics import LEVEL, paired_difference

REPEATS = 10  # of each task, on other seeds
TASKS = {
    "CartPole": {"scenario": "cartpole", "episodes": 30},
    "Puddle World": {"scenario": "puddle_world", "episodes": 20},
    "Taxi": {"scenario": {"name": "transition_table", "id": "Taxi-v4"}, "episodes": 40},
    "slippery maze": {"scenario": {"name": "maze", "size": 10, "slip": 0.2}, "episodes": 40},
}
SWEEP = {
    "search": {
        "algorithm.alpha": {"log": [0.03, 1]},
        "algorithm.lambda": {"uniform": [0, 0.97]},
        "algorithm.epsilon": {"log": [0.001, 0.3]},
    },
    "samples": 500,
    "confirm_trials": 100,
}


def racing() -> Rows:
    """A race's winner is as good unless 100 fresh, paired trials show it to be worse."""
    yield "500 cells of 20 trials", "steps", "most", "seconds", "same winner", "as good"
    for name, task in TASKS.items():
        steps, seconds, same, good = zip(
            *(_repeat(task, seed) for seed in range(REPEATS)), strict=True
        )
        shares = (f"{share:.0%}" for share in (fmean(steps), max(steps), fmean(seconds)))
        yield name, *shares, f"{sum(same)} of {REPEATS}", f"{sum(good)} of {REPEATS}"


def _repeat(task: dict, seed: int) -> tuple[float, float, bool, bool]:
    config = task | {"seed": seed, "trials": 20, "save_agents": 0}
    steps, seconds, winners = [], [], []
    for race in (True, False):
        with scratch() as out:
            began = time.perf_counter()
            sweep = harlcli.sweep(config | {"sweep": SWEEP | {"race": race}}, out=out)
            seconds.append(time.perf_counter() - began)
            steps.append(sum(cell.run.trials["steps"].sum() for cell in sweep.cells))
            (winner,) = sweep.winners
            winners.append(
                winner.trials["mean"] * (1 if winner.directory.score == "return" else -1)
            )
    gain, p, _ = paired_difference(*winners)
    is_same = bool((winners[0] == winners[1]).all())
    return steps[0] / steps[1], seconds[0] / seconds[1], is_same, gain.mean >= 0 or p >= LEVEL
