"""A trial's scores: its row of `trials.csv`, worked out from its episodes and evaluations."""

import math
import zlib
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

Log = NDArray[np.float64]
"""A row per episode: steps, return, success (NaN if nothing judged it), seconds, and any more."""
STEPS, RETURN, SUCCESS, SECONDS = range(4)


class TrialScores(NamedTuple):
    """The columns of `trials.csv` that every run has."""

    trial: int
    diverged: int
    episodes: int
    steps: int
    total_return: float
    successes: float  # NaN if no episode was judged
    best: float
    best_episode: int
    seconds_to_best: float
    seconds: float
    mean: float
    final: float
    optimum: float

    @classmethod
    def of(cls, trial: int, diverged: bool, scores: Iterable[Any], optimum: float) -> Self:
        """`scores` are the columns `FROM_EPISODES`."""
        episodes, steps, total_return, successes, best, place, *rest = map(float, scores)
        seconds_to_best, seconds, mean, final = rest
        return cls(
            *(trial, int(diverged), int(episodes), int(steps)),
            *(total_return, successes, best, int(place)),
            *(round(seconds_to_best, 9), round(seconds, 9), mean, final, optimum),
        )


TRIAL_DTYPE = np.dtype(list(TrialScores.__annotations__.items()))
FROM_EPISODES = TrialScores._fields[2:-1]


def episode_scores(
    score: str, max_steps: int, steps: NDArray[Any], returns: NDArray[Any], successes: NDArray[Any]
) -> NDArray[Any]:
    """Where the score is `steps`, an episode not known to reach the goal counts at the limit."""
    return np.where(successes == 1, steps, max_steps) if score == "steps" else returns


def score_episodes(
    chunks: Iterable[Log], episodes: int, score: str, max_steps: int
) -> tuple[Any, ...]:
    """The columns `FROM_EPISODES` of a trial of `episodes` episodes, holding a chunk at a time.

    Chunks are consecutive and not empty. With a leading axis, they score several trials at once.
    """
    tenth, sign = max(1, episodes // 10), 1 if score == "steps" else -1
    played, whole = 0, None
    for log in chunks:
        success = log[..., SUCCESS]
        scores = episode_scores(score, max_steps, log[..., STEPS], log[..., RETURN], success)
        place = scores.argmin(-1) if sign > 0 else scores.argmax(-1)
        at_best = (np.arange(len(log)), place) if log.ndim > 2 else place
        running = np.add.accumulate(log, -2)
        totals = running[..., -1, :].T
        successes = totals[SUCCESS]
        if math.isnan(successes.sum() if log.ndim > 2 else successes):
            successes = np.where(np.isnan(success).all(-1), math.nan, np.nansum(success, -1))
        part = _Tally(
            totals[STEPS],
            totals[RETURN],
            successes,
            scores[at_best],
            played + place + 1,
            running[..., SECONDS][at_best],
            totals[SECONDS],
            np.add.reduce(scores, -1),
            np.add.reduce(scores[..., max(episodes - tenth - played, 0) :], -1),
        )
        whole = part if whole is None else whole.followed_by(part, sign)
        played += log.shape[-2]
    assert whole
    return played, *whole[:-2], whole.total_score / played, whole.last_tenth / tenth


class _Tally(NamedTuple):
    """What consecutive episodes amount to. Each field is a number, or has one for each trial."""

    steps: Any
    total_return: Any
    successes: Any
    best: Any
    best_episode: Any
    seconds_to_best: Any
    seconds: Any
    total_score: Any
    last_tenth: Any

    def followed_by(self, later: _Tally, sign: int) -> _Tally:
        better = sign * later.best < sign * self.best
        sums = _Tally(*map(np.add, self, later, strict=True))
        return sums._replace(
            # A sum with NaN is NaN, and then fmax gives whichever count is known.
            successes=np.fmax(sums.successes, np.fmax(self.successes, later.successes)),
            best=np.where(better, later.best, self.best),
            best_episode=np.where(better, later.best_episode, self.best_episode),
            seconds_to_best=np.where(
                better, self.seconds + later.seconds_to_best, self.seconds_to_best
            ),
        )


def evaluation_columns(settings: Mapping[str, Any]) -> list[tuple[str, type]]:
    """The columns that evaluation during training adds to `trials.csv`."""
    if not (evaluation := settings.get("evaluation")):
        return []
    columns = [("evaluations", int), ("evaluations_checksum", int), ("greedy", float)]
    return columns + [("steps_to_threshold", float)] * (evaluation.get("threshold") is not None)


def score_evaluations(rows: NDArray[np.float64], settings: Mapping[str, Any]) -> list[float]:
    """The `evaluation_columns` of a trial, from its rows of episode, steps, return and success."""
    _, steps, returns, _ = rows.T
    scores = [len(rows), checksum(rows), float(returns[-1])]
    if (threshold := settings["evaluation"].get("threshold")) is not None:
        reached = steps[returns >= threshold]
        scores.append(float(reached[0]) if len(reached) else math.nan)
    return scores


def checksum(numbers: NDArray[Any]) -> int:
    """In single precision, so that a spreadsheet may drop the last digits."""
    with np.errstate(over="ignore"):
        single = numbers.astype("<f4") + np.float32(0)  # adding zero turns -0 into 0
    single[np.isnan(single)] = np.inf  # NaN has many bit patterns
    return zlib.crc32(single.tobytes())
