"""The summary metrics: each is a value per trial, reported as a mean over trials."""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from harlcli.analysis.statistics import Estimate, estimate
from harlcli.store.records import Records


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
    "total_reward": Metric("total_return", "return of all episodes"),
    "success_rate": Metric("successes", "share of episodes that succeed"),
    "excess": Metric("optimum", "mean score's gap to the optimum"),
    "advised": Metric("advised", "share of steps with advice"),
    "changed": Metric("changed", "share whose action it changed"),
    "greedy": Metric("greedy", "last evaluation's return"),
    "steps_to_threshold": Metric("steps_to_threshold", "steps to the threshold"),
}
SCORES = ("ABS", "mean", "final")  # the metrics that are better whichever way the score is
GAINS = ("total_reward", "success_rate", "greedy")  # the higher the better, whatever the score
EVALUATED = ("greedy", "steps_to_threshold")  # those of evaluation during training
ADVICE = ("advised", "changed")
UNKNOWN = estimate([])


def has_metric(trials: Records, metric: str) -> bool:
    return METRICS[metric].column in (trials.dtype.names or ())


def knows_success(trials: Records) -> bool:
    """Whether any episode was judged. If so, those that were not count as unsuccessful."""
    return not np.isnan(trials["successes"]).all()


def per_trial(trials: Records, metric: str, score: str) -> NDArray[np.float64]:
    """NaN where the metric is unknown: `excess` needs an optimum, and `success_rate` a judge."""
    values: NDArray[np.float64] = trials[METRICS[metric].column].astype(float)
    if metric == "success_rate" and knows_success(trials):
        values = np.fmax(values, 0) / trials["episodes"]
    elif metric in ADVICE:
        values = values / trials["steps"]
    elif metric == "excess":
        values = trials["mean"] - values if score == "steps" else values - trials["mean"]
    elif metric == "steps_to_threshold":
        values = np.where(reached(trials), values, trials["steps"])
    return values


def reached(trials: Records) -> NDArray[np.bool_]:
    """Which trials had an evaluation that reached the threshold."""
    return np.asarray(~np.isnan(trials["steps_to_threshold"]))


def higher_is_better(metric: str, score: str) -> bool:
    return metric in GAINS or (score == "return" and metric in SCORES)


def success_rate(trials: Records) -> Estimate:
    if not knows_success(trials):
        return UNKNOWN
    return estimate(per_trial(trials, "success_rate", "")).within(0.0, 1.0)


def summarise(trials: Records, score: str) -> dict[str, Estimate]:
    """Every metric that applies."""
    summary = {
        metric: success_rate(trials)
        if metric == "success_rate"
        else estimate(per_trial(trials, metric, score))
        for metric in METRICS
        if has_metric(trials, metric)
    }
    summary |= {metric: summary[metric].within(0.0, 1.0) for metric in ADVICE if metric in summary}
    if math.isnan(summary["excess"].mean):
        del summary["excess"]
    return summary


def trouble(trials: Records) -> dict[str, int | None]:
    """How many trials went badly, or None if that is unknown. They stay in every metric."""
    counts = {
        "never_succeeded": int((~(trials["successes"] > 0)).sum())
        if knows_success(trials)
        else None,
        "diverged": int(trials["diverged"].sum()),
    }
    if has_metric(trials, "steps_to_threshold"):
        counts["never_reached"] = int((~reached(trials)).sum())
    return counts


def summary_rows(trials: Records, score: str, failed: int) -> Iterator[tuple[object, ...]]:
    """`summary.csv`. Its last rows are counts of trials, out of n."""
    for metric, found in summarise(trials, score).items():
        yield metric, *found
    for name, count in (trouble(trials) | {"failed": failed}).items():
        yield name, count, "", "", len(trials) + failed
