"""Statistics over several tasks, with stratified bootstrap intervals (Agarwal and others, 2021).

A resample is a row of weights on the trials, in which every task weighs the same, however many
trials it has. Each stratum is redrawn apart. A task is one by itself, unless `strata` gives it the
same key as another, whose trials go well and badly with its own.
"""

from collections.abc import Callable, Hashable, Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from harlcli.analysis.statistics import LEVEL, Estimate

Floats = NDArray[np.float64]
Scores = Sequence[Floats]
"""For each task, a score for each trial."""
Strata = Sequence[Hashable]

RESAMPLES, FEWEST_RESAMPLES = 10_000, 1000
MOST_WEIGHTS, WEIGHTS_AT_ONCE = 2 * 10**7, 10**6  # resamples × trials


def resampled_weights(trials: int, count: int, rng: np.random.Generator) -> Floats:
    """`count` rows, each of which sums to 1."""
    picks = rng.integers(trials, size=(count, trials)) + trials * np.arange(count)[:, None]
    return np.bincount(picks.ravel(), minlength=count * trials).reshape(count, trials) / trials


def _resamples(sizes: Sequence[int], strata: Strata) -> Iterator[list[Floats]]:
    """A few at a time, each task's weights. The data themselves come first."""
    yield [np.full((1, size), 1 / size) for size in sizes]
    rng, trials = np.random.default_rng(0), sum(sizes)
    count = min(max(MOST_WEIGHTS // trials, FEWEST_RESAMPLES), RESAMPLES)
    at_once = max(WEIGHTS_AT_ONCE // trials, 1)
    keys = list(zip(strata or range(len(sizes)), sizes, strict=True))
    for done in range(0, count, at_once):
        drawn = {
            key: resampled_weights(key[1], min(at_once, count - done), rng)
            for key in dict.fromkeys(keys)
        }
        yield [drawn[key] for key in keys]


def estimates(
    scores: Scores, strata: Strata, statistic: Callable[[list[Floats]], Floats]
) -> list[Estimate]:
    """`statistic` takes each task's weights, and gives a column for each thing that it measures.
    A task with one trial hides its own spread, so there is then no interval."""
    sizes = [len(trials) for trials in scores]
    found = np.concatenate([statistic(weights) for weights in _resamples(sizes, strata)])
    ends = np.quantile(found[1:], [LEVEL / 2, 1 - LEVEL / 2], axis=0)
    rows = np.vstack([found[0], ends if min(sizes) > 1 else np.nan * ends]).T
    return [Estimate(value, low, high, sum(sizes)) for value, low, high in rows.tolist()]


def mean(scores: Scores, strata: Strata = ()) -> Estimate:
    return summarise(scores, np.zeros(0), strata)[1]


def summarise(
    scores: Scores, thresholds: Floats, strata: Strata = ()
) -> tuple[Estimate, Estimate, list[Estimate]]:
    """The interquartile mean, the mean, and the share of trials above each threshold."""
    pooled = np.concatenate(scores)
    order = pooled.argsort()
    rising, cut = pooled[order], len(pooled) // 4 / len(pooled)
    at_most = rising.searchsorted(thresholds, "right")

    def statistic(weights: list[Floats]) -> Floats:
        shares = np.hstack(weights)[:, order] / len(scores)
        below = np.pad(shares.cumsum(axis=1), ((0, 0), (1, 0)))
        middle = np.diff(below.clip(cut, 1 - cut), axis=1) / (1 - 2 * cut)
        above = (1 - below[:, at_most]).clip(0, 1)
        return np.column_stack([middle @ rising, shares @ rising, above])

    iqm, overall, *profile = estimates(scores, strata, statistic)
    return iqm, overall, profile


def improvement(ours: Scores, theirs: Scores, strata: Strata = ()) -> Estimate:
    """The chance that a trial of ours beats one of theirs on a random task. A tie counts half.
    `strata` are of our tasks, and then of theirs."""
    orders = [trials.argsort() for trials in theirs]
    places = [
        (order, other.searchsorted(own, "left", order), other.searchsorted(own, "right", order))
        for own, other, order in zip(ours, theirs, orders, strict=True)
    ]

    def statistic(weights: list[Floats]) -> Floats:
        chances = []
        for own, other, (order, beaten, matched) in zip(
            weights, weights[len(ours) :], places, strict=False
        ):
            below = np.pad(other[:, order].cumsum(axis=1), ((0, 0), (1, 0)))
            chances.append((own * (below[:, beaten] + below[:, matched])).sum(axis=1) / 2)
        return np.asarray(np.mean(chances, axis=0)[:, None])

    return estimates([*ours, *theirs], strata, statistic)[0]


def win_shares(costs: Sequence[Floats]) -> list[float]:
    """How often each has the least mean. Those of one length share seeds, and so resamples."""
    if len(costs) == 1:
        return [1.0]
    sizes, wins = np.array([len(trials) for trials in costs]), np.zeros(len(costs))
    groups = {size: np.flatnonzero(sizes == size).tolist() for size in np.unique(sizes).tolist()}
    stacked = {size: np.column_stack([costs[i] for i in groups[size]]) for size in groups}
    rng, at_once = np.random.default_rng(0), max(WEIGHTS_AT_ONCE // max(len(costs), *groups), 1)
    for done in range(0, FEWEST_RESAMPLES, at_once):
        means = np.zeros((min(at_once, FEWEST_RESAMPLES - done), len(costs)))
        for size, members in groups.items():
            means[:, members] = resampled_weights(size, len(means), rng) @ stacked[size]
        is_least = np.isclose(means, means.min(axis=1, keepdims=True), rtol=1e-12, atol=0)
        wins += (is_least / is_least.sum(axis=1, keepdims=True)).sum(axis=0)
    return list((wins / FEWEST_RESAMPLES).tolist())
