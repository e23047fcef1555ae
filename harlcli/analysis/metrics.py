"""The summary metrics: each is a value per trial, reported as a mean over trials."""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from harlcli.analysis.statistics import Estimate, estimate
from harlcli.store.run import Records


class Metric(NamedTuple):
    column: str  # of trials.csv
    meaning: str


METRICS = {
    "ABS": Metric("best", "best episode's score"),
    "ATBS": Metric("seconds_to_best", "seconds to the best episode"),
    "AIBS": Metric("best_episode", "number of the best episode"),
    "ATST": Metric("seconds", "seconds per trial"),
    "mean": Metric("mean", "mean score, all episodes"),
    "final": Metric("final", "mean score, last tenth"),
    "success_rate": Metric("successes", "share of episodes that succeed"),
    "excess": Metric("optimum", "mean score's gap to the optimum"),
}
SCORES = ("ABS", "mean", "final")  # the metrics that are better whichever way the score is


def per_trial(trials: Records, metric: str, score: str) -> NDArray[np.float64]:
    """NaN for `excess` where the optimum is unknown."""
    values: NDArray[np.float64] = trials[METRICS[metric].column].astype(float)
    if metric == "success_rate":
        values /= trials["episodes"]
    elif metric == "excess":
        values = trials["mean"] - values if score == "steps" else values - trials["mean"]
    return values


def higher_is_better(metric: str, score: str) -> bool:
    return metric == "success_rate" or (score == "return" and metric in SCORES)


def summarise(trials: Records, score: str) -> dict[str, Estimate]:
    """Every metric that applies."""
    summary = {metric: estimate(per_trial(trials, metric, score)) for metric in METRICS}
    if math.isnan(summary["excess"].mean):
        del summary["excess"]
    summary["success_rate"] = summary["success_rate"].within(0.0, 1.0)
    return summary


def trouble(trials: Records) -> dict[str, int]:
    """How many trials went badly. They stay in every metric."""
    return {
        "never_succeeded": int((trials["successes"] == 0).sum()),
        "diverged": int(trials["diverged"].sum()),
    }


def summary_rows(trials: Records, score: str, failed: int) -> Iterator[tuple[object, ...]]:
    """`summary.csv`. Its last rows are counts of trials, out of n."""
    for metric, found in summarise(trials, score).items():
        yield metric, *found
    for name, count in (trouble(trials) | {"failed": failed}).items():
        yield name, count, "", "", len(trials) + failed
