"""Picking one action among those that are allowed."""

import math

from harlcli.core.random import Random
from harlcli.jit.struct import Mask, Vector
from harlcli.jit.vector import count, first, fma, lane, largest, total, where

TIE = 1e-9  # scores this close, relatively, differ only by rounding
NOISE = 1e-12  # what rounding leaves of an action value that should be 0; it must not break ties


def best_score(scores: Vector, allowed: Mask) -> float:
    return largest(where(allowed, scores, -math.inf))


def near(scores: Vector, best: float, noise: float = 0.0) -> Mask:
    """`noise` is how far rounding may have moved a score, however small it is."""
    return scores >= best - fma(TIE, abs(best), noise)


def best_actions(scores: Vector, allowed: Mask, noise: float = 0.0) -> Mask:
    winners = near(scores, best_score(scores, allowed), noise) & allowed
    return winners if count(winners) else allowed  # no action wins once the scores are NaN


def pick(candidates: Mask, rng: Random) -> int:
    """One of the candidates, uniformly."""
    skipped = rng.below(count(candidates)) if count(candidates) > 1 else 0
    while skipped and count(candidates) > 1:
        candidates = candidates & ~lane(candidates, first(candidates))
        skipped -= 1
    return first(candidates)


def is_unique(scores: Vector, best: float, allowed: Mask, noise: float) -> bool:
    """Ties are rare, so the processor goes ahead with the best action while this is checked."""
    return count(near(scores, best, noise) & allowed) == 1


def pick_best(scores: Vector, allowed: Mask, rng: Random, noise: float = 0.0) -> int:
    """The best action, with ties broken uniformly."""
    best = best_score(scores, allowed)
    if is_unique(scores, best, allowed, noise):
        return first((scores >= best) & allowed)
    return pick(best_actions(scores, allowed, noise), rng)


def one_hot_best(scores: Vector, allowed: Mask, rng: Random, noise: float = 0.0) -> Vector:
    """1 for the action that `pick_best` gives, and 0 for the others, without a detour by index."""
    best = best_score(scores, allowed)
    if is_unique(scores, best, allowed, noise):
        return where((scores >= best) & allowed, 1.0, 0.0)
    return one_hot(pick(best_actions(scores, allowed, noise), rng), allowed)


def one_hot(action: int, like: Vector | Mask) -> Vector:
    return where(lane(like, action), 1.0, 0.0)


def sample(weights: Vector, candidates: Mask, rng: Random) -> int:
    """One of the candidates, in proportion to its weight."""
    left = rng.random() * total(where(candidates, weights, 0.0))
    chosen = first(candidates)
    while count(candidates) > 1:  # it never stops early, since that branch is unpredictable
        left -= weights[first(candidates)]
        candidates = candidates & ~lane(candidates, first(candidates))
        chosen = chosen if left < 0.0 else first(candidates)
    return chosen
