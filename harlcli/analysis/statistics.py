"""Means over whole trials, with 95% intervals, and tests of their differences."""

import math
from collections.abc import Hashable, Mapping, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.special import stdtr, stdtrit

LEVEL = 0.05


class Estimate(NamedTuple):
    """A mean and its interval. One value has no interval, and none has no mean: those are NaN."""

    mean: float
    low: float
    high: float
    n: int

    def times(self, factor: float) -> Estimate:
        """In another unit."""
        return Estimate(self.mean * factor, self.low * factor, self.high * factor, self.n)

    def within(self, least: float, most: float) -> Estimate:
        """With the interval cut to the values that are possible."""
        return (
            self._replace(low=max(self.low, least), high=min(self.high, most))
            if self.n > 1
            else self
        )


class Difference(NamedTuple):
    estimate: Estimate
    p: float  # two-sided; NaN where there is no interval
    paired: bool


def half_width(standard_error: ArrayLike, freedom: ArrayLike) -> NDArray[np.float64]:
    """Of Student's interval."""
    return np.asarray(stdtrit(freedom, 1 - LEVEL / 2) * np.asarray(standard_error))


def estimate(values: ArrayLike) -> Estimate:
    sample = np.asarray(values, float)
    n = len(sample)
    mean = float(sample.sum()) / n if n else math.nan
    half = float(half_width(_standard_error(sample), n - 1)) if n > 1 else math.nan
    return Estimate(mean, mean - half, mean + half, n)


def paired_difference(ours: ArrayLike, theirs: ArrayLike) -> Difference:
    """Ours minus theirs, trial by trial."""
    differences = np.asarray(ours, float) - np.asarray(theirs, float)
    found = estimate(differences)
    p = _p_value(found.mean, _standard_error(differences), found.n - 1) if found.n > 1 else math.nan
    return Difference(found, p, paired=True)


def unpaired_difference(ours: ArrayLike, theirs: ArrayLike) -> Difference:
    """Ours minus theirs, by Welch's test."""
    samples = [np.asarray(ours, float), np.asarray(theirs, float)]
    mean, n = estimate(samples[0]).mean - estimate(samples[1]).mean, min(map(len, samples))
    if n < 2:
        return Difference(Estimate(mean, math.nan, math.nan, n), math.nan, paired=False)
    variances = [_standard_error(sample) ** 2 for sample in samples]
    spread = sum(v**2 / (len(sample) - 1) for v, sample in zip(variances, samples, strict=True))
    error, freedom = math.sqrt(sum(variances)), sum(variances) ** 2 / spread if spread else 1.0
    half = float(half_width(error, freedom))
    return Difference(
        Estimate(mean, mean - half, mean + half, n), _p_value(mean, error, freedom), paired=False
    )


def compare(ours: Mapping[Hashable, float], theirs: Mapping[Hashable, float]) -> Difference:
    """Values by (seed, trial). Paired if both have the same trials; otherwise unpaired, so that no
    trial is left out."""
    if ours.keys() == theirs.keys():
        return paired_difference(list(ours.values()), [theirs[trial] for trial in ours])
    return unpaired_difference(list(ours.values()), list(theirs.values()))


def holm(p_values: Sequence[float]) -> list[float]:
    """Holm's step-down adjustment. A NaN is not a test, and stays NaN."""
    adjusted = np.array(p_values, float)
    order = np.argsort(adjusted)[: np.count_nonzero(~np.isnan(adjusted))]
    adjusted[order] = np.maximum.accumulate(adjusted[order] * np.arange(len(order), 0, -1)).clip(
        max=1
    )
    return [float(p) for p in adjusted]


def _standard_error(sample: NDArray[np.float64]) -> float:
    deviations = sample - sample.sum() / len(sample)
    return math.sqrt((deviations * deviations).sum() / (len(sample) - 1) / len(sample))


def _p_value(mean: float, standard_error: float, freedom: float) -> float:
    if standard_error == 0:
        return float(mean == 0)
    return float(2 * stdtr(freedom, -abs(mean) / standard_error))
