"""The measures of transfer of Taylor and Stone (2009), from a sample's training episodes."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from harlcli.analysis.curves import episode_pieces, scores_of
from harlcli.analysis.samples import Sample

MEASURES = ("jumpstart", "total_reward", "learning_steps")
WINDOW = 10  # episodes
TOLERANCE = 1e-12  # relative: means of equal scores can differ by rounding


class Transfer(NamedTuple):
    """Each array has a value for each of a sample's trials."""

    threshold: float
    first_score: NDArray[np.float64]
    learning_steps: NDArray[np.float64]  # all of a trial's steps, unless it reached the threshold
    reached: NDArray[np.bool_]

    @property
    def measures(self) -> dict[str, NDArray[np.float64]]:
        """The values whose difference from the baseline's is each measure that is no metric."""
        return {"jumpstart": self.first_score, "learning_steps": self.learning_steps}


def measure_transfer(sample: Sample, threshold: float) -> Transfer:
    trials = sample.trials
    sign = -1 if sample.score == "steps" else 1
    least = sign * threshold - TOLERANCE * abs(threshold)
    windows = np.minimum(trials["episodes"], WINDOW)
    sums = _MovingSums(len(trials))
    first_score, steps = np.zeros(len(trials)), np.full(len(trials), np.inf)
    for rows, trial, _, ends in episode_pieces(sample, "steps"):
        scores, episode, window = scores_of(sample, rows), rows["episode"], windows[trial]
        first_score[trial[episode == 1]] = scores[episode == 1]
        means = sums.add(trial, episode, scores) / window
        there = (episode >= window) & (sign * means >= least)
        np.minimum.at(steps, trial[there], ends[there])
    learning_steps = np.minimum(steps, trials["steps"])
    learning_steps[trials["steps"] == 0] = np.nan  # imported without their lengths
    return Transfer(threshold, first_score, learning_steps, steps < np.inf)


def source_cost(sample: Sample) -> dict[str, float] | None:
    """What training `heuristic.source` took per trial. Pooled runs may each have trained one."""
    known = [
        (cost, len(trials))
        for run, trials in sample.parts
        if (cost := run.manifest.get("source_cost")) and len(trials)
    ]
    if not known:
        return None
    total = sum(count for _, count in known)
    return {unit: sum(cost[unit] * (n / total) for cost, n in known) for unit in known[0][0]}


class _MovingSums:
    """Of each trial's latest `WINDOW` scores, which may have come in earlier pieces."""

    def __init__(self, trials: int) -> None:
        self.latest = np.zeros((trials, WINDOW))  # by episode, modulo `WINDOW`

    def add(
        self, trial: NDArray[np.int64], episode: NDArray[np.int32], scores: NDArray[np.float64]
    ) -> NDArray[np.float64]:
        """The sum that ends at each episode of a piece, which is in order of trial and episode."""
        earlier = np.arange(len(trial)) - np.searchsorted(trial, trial)
        sums = np.zeros(len(trial))
        # Differences of a running total would lose small scores that follow a huge one.
        for lag in range(WINDOW):
            lagged, outside = np.roll(scores, lag).astype(float), earlier < lag
            lagged[outside] = self.latest[trial[outside], (episode[outside] - lag) % WINDOW]
            sums += lagged
        self.latest[trial, episode % WINDOW] = scores  # of repeated places, the last one stays
        return sums
