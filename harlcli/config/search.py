"""Ranges of a setting, and the two ways to pick points in them."""

import logging
import math
import random
from collections.abc import Mapping, Sequence
from typing import Self

from pydantic import Field, model_validator
lazy import optuna
lazy from optuna.distributions import BaseDistribution, FloatDistribution, IntDistribution
lazy from scipy.stats import qmc

from harlcli.settings import Real, Settings, problem

Point = dict[str, float]
LEAST_FIRST_ROUND, LATER_ROUNDS = 10, 10  # of TPE


class Range(Settings):
    """The numbers that `search` may give a key. It takes one of `uniform` and `log`."""

    uniform: tuple[Real, Real] | None = Field(None, description="`[low, high]`, spread evenly.")
    log: tuple[Real, Real] | None = Field(None, description="The same, on a logarithmic scale.")
    whole: bool | None = Field(
        None, description="Whole numbers only; by default, if the key takes no others."
    )

    @model_validator(mode="before")
    @classmethod
    def _is_a_block(cls, data: object) -> object:
        if not isinstance(data, dict):
            raise problem("give {uniform: [low, high]} or {log: [low, high]}; lists go in `grid`")
        return data

    @model_validator(mode="after")
    def _rises(self) -> Self:
        if bool(self.uniform) == bool(self.log):
            raise problem("give one of `uniform` and `log`")
        low, high = self.ends
        if not low < high or (self.log and low <= 0):
            above = ", both above 0" * bool(self.log)
            raise problem(f"give [low, high]{above}", "log" if self.log else "uniform")
        if self.whole and (low % 1 or high % 1):
            raise problem("needs whole numbers at both ends", "whole")
        return self

    @property
    def ends(self) -> tuple[float, float]:
        return self.log or self.uniform or (0.0, 0.0)

    def at(self, share: float) -> float:
        """The value that far along it, from 0 to 1. Each whole number has a stretch of its own."""
        low, high = self.ends
        high += bool(self.whole)
        value = low * (high / low) ** share if self.log else low + share * (high - low)
        return self.rounded(math.floor(value) if self.whole else value)

    def rounded(self, value: float) -> float:
        """To three or four digits, since people read and copy it."""
        low, high = self.ends
        if self.whole:
            return int(min(value, high))
        scale = min(value, high - low) if self.log else high - low
        return min(max(round(value, 2 - math.floor(math.log10(scale) - 1e-9)), low), high)


def quasi_random(cases: Sequence[Mapping[str, Range]], count: int, seed: str) -> list[list[Point]]:
    """Each case's points, from the start of a scrambled Sobol sequence, so that a larger budget
    only adds points. A key has the same dimension in every case, so that none is luckier in it."""
    keys = list(dict.fromkeys(key for ranges in cases for key in ranges))
    sobol = qmc.Sobol(len(keys), seed=random.Random(seed).getrandbits(32))
    rows = sobol.random_base2(math.ceil(math.log2(count)))[:count].tolist()
    shares = [dict(zip(keys, row, strict=True)) for row in rows]
    return [
        [{key: ranges[key].at(share[key]) for key in ranges} for share in shares if ranges]
        for ranges in cases
    ]


def first_round(samples: int) -> int:
    """How many of TPE's points are quasi-random."""
    return min(samples, max(LEAST_FIRST_ROUND, samples // 4))


def next_round(
    ranges: Mapping[str, Range], tried: Sequence[tuple[Point, float]], samples: int, seed: str
) -> list[Point]:
    """Optuna's TPE (Bergstra and others, 2011), given the cost of each point so far. A round's size
    and points depend on nothing else, so a sweep can resume, and use any number of workers."""
    size = min(math.ceil((samples - first_round(samples)) / LATER_ROUNDS), samples - len(tried))
    optuna.logging.set_verbosity(logging.WARNING)
    space: dict[str, BaseDistribution] = {
        key: IntDistribution(int(span.ends[0]), int(span.ends[1]), log=bool(span.log))
        if span.whole
        else FloatDistribution(*span.ends, log=bool(span.log))
        for key, span in ranges.items()
    }
    bits = random.Random(f"{seed} {len(tried)}").getrandbits(32)
    sampler = optuna.samplers.TPESampler(seed=bits, n_startup_trials=0)
    study = optuna.create_study(sampler=sampler)
    for point, cost in tried:
        study.add_trial(optuna.trial.create_trial(params=point, distributions=space, value=cost))
    asked = [study.ask(space).params for _ in range(size)]
    return [{key: ranges[key].rounded(params[key]) for key in ranges} for params in asked]
