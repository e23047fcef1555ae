"""How many times less excess one method has than another, with bootstrap intervals."""

from collections.abc import Sequence
from typing import NamedTuple, Self

import numpy as np

from harlcli.analysis.bootstrap import RESAMPLES, Floats, resampled_weights

LARGEST = 1000  # noise can put the excess of a near-optimal method at 0, or below


class Cut(NamedTuple):
    value: float
    resampled: Floats

    @classmethod
    def of(cls, rivals: Sequence[Floats], ours: Floats, rng: np.random.Generator) -> Self:
        """Against whichever rival has the least. Trials are resampled together, being paired."""
        trials = len(ours)
        weights = np.vstack(
            [np.full(trials, 1 / trials), resampled_weights(trials, RESAMPLES, rng)]
        )
        theirs = np.min([weights @ rival for rival in rivals], axis=0)
        least = abs(theirs[0]) / LARGEST
        ratios = np.maximum(theirs, least) / np.maximum(weights @ ours, least)
        return cls(float(ratios[0]), ratios[1:])

    @classmethod
    def geometric_mean(cls, cuts: Sequence[Self]) -> Self:
        """Its interval is for these very tasks: only their trials are resampled."""
        value, resampled = (np.exp(np.log(part).mean(axis=0)) for part in zip(*cuts, strict=True))
        return cls(float(value), resampled)

    def __str__(self) -> str:
        low, high = np.percentile(self.resampled, [2.5, 97.5])
        return f"{self.value:.2f} ({low:.2f} to {high:.2f})"
