"""The planner and Stable-Baselines3 in Gymnasium itself: the cost of reaching its thresholds."""

import json
import math
import subprocess
from pathlib import Path
from statistics import median
from typing import NamedTuple, Self

import gymnasium
import numpy as np
from numpy.typing import ArrayLike

from benchmarks.heuristics.contest import PLANNER, Options, run_once
from benchmarks.heuristics.tables import verdict
from benchmarks.heuristics.tasks import CONFIRMING_SEED, ROOT, named
from harlcli.analysis.tables import Table

PEER = [ROOT / ".venv-sb3/bin/python", ROOT / "benchmarks/peers/sb3_zoo.py"]
SEEDS, PEER_SEEDS, GREEDY_EPISODES = 5, 3, 20
STEP_CUT, TIME_CUT, LEAST_HELD, LANDER_STEPS = 5, 10, 0.9, 50_000  # the target


class Environment(NamedTuple):
    peer: str | None
    every: int  # steps between evaluations, on both sides
    steps: int  # of the planner's training


ENVIRONMENTS = {
    "CartPole-v1": Environment("PPO", 250, 10_000),
    "MountainCar-v0": Environment("DQN", 500, 30_000),
    "Acrobot-v1": Environment("DQN", 250, 10_000),
    "LunarLander-v3": Environment(None, 2500, 70_000),
}


class Arrival(NamedTuple):
    """The training done by the first evaluation at the threshold; infinite if there was none."""

    steps: float
    seconds: float
    held: float  # the share of later evaluations that are at it too

    @classmethod
    def of(cls, evaluations: ArrayLike, threshold: float) -> Self:
        """Each evaluation is the steps and seconds so far, and the mean return."""
        steps, seconds, returns = np.transpose(evaluations)
        if not (is_solved := returns >= threshold).any():
            return cls(math.inf, math.inf, 0.0)
        later = is_solved[(first := is_solved.argmax()) + 1 :]
        return cls(steps[first], seconds[first], later.mean() if len(later) else 0.0)


def planner_evaluations(name: str, options: Options) -> list[ArrayLike]:
    """With one worker, so that the time of its episodes is that of one thread."""
    given = ENVIRONMENTS[name]
    config = PLANNER | {
        "scenario": named("gymnasium", id=name),
        "evaluation": {"every": given.every, "episodes": GREEDY_EPISODES},
        **{"seed": CONFIRMING_SEED, "trials": SEEDS, "steps": given.steps, "save_agents": 0},
    }
    run = run_once(config, options.overrides, options.out / name / "planner", workers=1)
    rows, elapsed = run.evaluations, run.matrix("seconds").cumsum(axis=1)
    seconds = elapsed[rows["trial"] - 1, rows["episode"] - 1]
    found = np.column_stack([rows["steps"], seconds, rows["return"]])
    return [found[rows["trial"] == trial] for trial in run.trials["trial"]]


def peer_evaluations(name: str, seed: int, out: Path) -> ArrayLike:
    if not (file := out / name / f"peer-{seed}.json").exists():
        arguments = map(str, (name, seed, ENVIRONMENTS[name].every, GREEDY_EPISODES))
        printed = subprocess.check_output([*PEER, *arguments])
        file.parent.mkdir(exist_ok=True)
        file.write_bytes(printed)
    return np.array(json.loads(file.read_bytes()))


def spread(values: tuple[float, ...], spec: str) -> str:
    middle, least, most = (
        "never" if value == math.inf else format(value, spec)
        for value in (median(values), min(values), max(values))
    )
    return f"{middle} ({least} to {most})"


def medians(arrivals: list[Arrival]) -> Arrival:
    return Arrival(*map(median, zip(*arrivals, strict=True)))


def cells(arrivals: list[Arrival]) -> list[str]:
    return [*map(spread, zip(*arrivals, strict=True), (",.0f", ".3g", ".0%"), strict=False)]


def tables(options: Options) -> list[Table]:
    rows, verdicts = [], []
    for name, given in ENVIRONMENTS.items():
        threshold = gymnasium.spec(name).reward_threshold or math.nan
        arrivals = [Arrival.of(trial, threshold) for trial in planner_evaluations(name, options)]
        rows.append([name, "planner", *cells(arrivals)])
        ours = medians(arrivals)
        if not given.peer:
            is_met = ours.steps <= LANDER_STEPS
            verdicts.append(f"{name} within {LANDER_STEPS:,} steps: {verdict(is_met)}.")
            continue
        seeds = range(1, PEER_SEEDS + 1)
        arrivals = [Arrival.of(peer_evaluations(name, s, options.out), threshold) for s in seeds]
        rows.append([name, given.peer, *cells(arrivals)[:2], "–"])
        theirs = medians(arrivals)
        steps, time = theirs.steps / ours.steps, theirs.seconds / ours.seconds
        is_met = steps >= STEP_CUT and time >= TIME_CUT and ours.held >= LEAST_HELD
        verdicts.append(
            f"{name}: {verdict(is_met)}, at {steps:.1f}, {time:.1f} and {ours.held:.0%}."
        )
    notes = [
        f"The training done until {GREEDY_EPISODES} greedy episodes average Gymnasium's threshold: "
        f"the median and range of {SEEDS} seeds, or {PEER_SEEDS} for the peer, which then stops.",
        "Seconds are of one thread, without evaluation, imports or compilation on either side. "
        "The peer's are CPU time, and harl's are elapsed time, which is no less.",
        "PPO and DQN are Stable-Baselines3's, with RL Baselines3 Zoo's settings.",
        f"Target 3 is {STEP_CUT} times fewer steps and {TIME_CUT} times less time than the peer, "
        f"and to hold the threshold in {LEAST_HELD:.0%} of the later evaluations.",
    ]
    header = ["environment", "agent", "steps", "seconds", "held later"]
    return [Table("Gymnasium's thresholds", header, rows, notes + verdicts, text_columns=2)]
