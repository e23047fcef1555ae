"""How many times less excess one method has than another, with bootstrap intervals."""

from collections.abc import Sequence
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]

RESAMPLES = 10_000
LARGEST = 1000  # noise can put the excess of a near-optimal method at 0, or below


class Cut(NamedTuple):
    value: float
    resampled: Floats

    @classmethod
    def of(cls, rivals: Sequence[Floats], ours: Floats, rng: np.random.Generator) -> Self:
        """Against whichever rival has the least. Trials are resampled together, being paired."""
        trials = len(ours)
        picks = np.vstack([np.arange(trials), rng.integers(trials, size=(RESAMPLES, trials))])
        theirs = np.min([rival[picks].mean(axis=1) for rival in rivals], axis=0)
        least = abs(theirs[0]) / LARGEST
        ratios = np.maximum(theirs, least) / np.maximum(ours[picks].mean(axis=1), least)
        return cls(float(ratios[0]), ratios[1:])

    @classmethod
    def geometric_mean(cls, cuts: Sequence[Self]) -> Self:
        """Its interval is for these very tasks: only their trials are resampled."""
        value, resampled = (np.exp(np.log(part).mean(axis=0)) for part in zip(*cuts, strict=True))
        return cls(float(value), resampled)

    def __str__(self) -> str:
        low, high = np.percentile(self.resampled, [2.5, 97.5])
        return f"{self.value:.2f} ({low:.2f} to {high:.2f})"
