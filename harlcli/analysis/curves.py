"""Learning curves, accumulated from a run's episodes a piece at a time."""

import math
from collections.abc import Iterator
from typing import Any, Literal, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from harlcli.analysis.samples import Sample
from harlcli.analysis.statistics import half_width
from harlcli.errors import InputError
from harlcli.store.records import EPISODE_COLUMNS, Records
from harlcli.store.scores import episode_scores

Along = Literal["episodes", "steps"]
Total = Literal["reward", "episodes"]
MOST_WINDOWS = 200
MOST_VALUES = 4_000_000  # trials × windows, which bounds the memory


class Curve(NamedTuple):
    """A mean over trials and its 95% band, which is NaN for one trial."""

    x: NDArray[np.float64]
    mean: NDArray[np.float64]
    low: NDArray[np.float64]
    high: NDArray[np.float64]

    @classmethod
    def of(cls, x: NDArray[np.float64], values: NDArray[np.float64]) -> Self:
        """`values` has a row for each trial."""
        n, mean = len(values), values.mean(axis=0)
        half = half_width(values.std(axis=0, ddof=1) / np.sqrt(n), n - 1) if n > 1 else np.nan
        return cls(x, mean, mean - half, mean + half)


def budget_of(sample: Sample) -> Along:
    return "steps" if "steps" in sample.settings else "episodes"


def _shortest(sample: Sample, along: Along) -> int:
    if not (length := int(sample.trials[along].min())):
        raise InputError(
            f"{sample.label}: its episodes have no lengths, so it has no curve by steps"
        )
    return length


class History:
    """Each trial's mean score in successive windows of episodes, or of environment steps.

    An episode that straddles windows counts in each by the share of it that falls there. The
    windows end where the shortest trial does, so every point is a mean over all the trials.
    """

    def __init__(self, sample: Sample, along: Along | None = None) -> None:
        self.along, self.score = along or budget_of(sample), sample.score
        trials = sample.trials
        length = _shortest(sample, self.along)
        self.edges = _edges(length, len(trials), int(trials["episodes"].mean()))
        self.episodes = np.zeros((len(trials), len(self.edges) - 1))
        columns = ("score", *sample.runs[0].columns[len(EPISODE_COLUMNS) :])
        self.totals = {column: np.zeros_like(self.episodes) for column in columns}
        for rows, trial, starts, ends in episode_pieces(sample, self.along):
            episode, window, share = _overlaps(starts, ends, self.edges)
            place = trial[episode], window
            np.add.at(self.episodes, place, share)
            scores = scores_of(sample, rows)
            for column, total in self.totals.items():
                values = scores if column == "score" else rows[column]
                np.add.at(total, place, share * values[episode])

    def curve(self, column: str = "score", points: int = MOST_WINDOWS) -> Curve:
        """With fewer `points` it is smoother: each trial is averaged before the band is taken."""
        windows = len(self.edges) - 1
        cuts = np.unique(np.arange(points + 1) * windows // points)
        values = np.add.reduceat(self.totals[column], cuts[:-1], axis=1)
        values /= np.add.reduceat(self.episodes, cuts[:-1], axis=1)
        edges = self.edges[cuts]
        return Curve.of((edges[:-1] + 1 + edges[1:]) / 2, values)


def cumulative_curve(sample: Sample, total: Total) -> Curve:
    """By environment step, the number or the total return of the episodes that have ended.

    Rewards are not recorded step by step, so an episode's all count at its last step.
    """
    trials = sample.trials
    shortest = _shortest(sample, "steps")
    edges = _edges(min(shortest, sample.settings.get("steps", shortest)), len(trials))
    gains = np.zeros((len(trials), len(edges) + 1))  # the last column is past the last edge
    for rows, trial, _, ends in episode_pieces(sample, "steps"):
        gain = rows["return"] if total == "reward" else 1
        np.add.at(gains, (trial, np.searchsorted(edges, ends)), gain)
    return Curve.of(edges.astype(float), gains[:, :-1].cumsum(axis=1))


def evaluation_curves(sample: Sample, along: Along | None = None) -> dict[str, Curve]:
    """Of the `return` of evaluations during training, and of their `success` if that is known.

    A point takes each trial's first evaluation at or after a multiple of `every`, or the end of the
    budget. Those need not be at the same step, so it stands at the mean of their places.
    """
    unit, columns = budget_of(sample), {"episodes": "episode", "steps": "steps"}
    budget, every = sample.settings[unit], sample.settings["evaluation"]["every"]
    stride = every * math.ceil(budget / every / MOST_WINDOWS)
    marks = np.append(np.arange(stride, budget, stride), budget)
    chosen = []
    for run, trials in sample.parts:
        rows = run.evaluations()
        blocks = dict(
            zip(
                run.trials["trial"],
                np.split(rows, np.cumsum(run.trials["evaluations"])),
                strict=False,
            )
        )
        for block in map(blocks.__getitem__, trials["trial"]):
            chosen.append(block.take(block[columns[unit]].searchsorted(marks), mode="clip"))
    points = np.stack(chosen)
    x, distinct = np.unique(points[columns[along or unit]].mean(axis=0), return_index=True)
    curves = {"return": Curve.of(x, points["return"][:, distinct])}
    if not np.isnan(points["success"]).all():
        _, *shares = Curve.of(x, np.nan_to_num(points["success"][:, distinct]))
        curves["success"] = Curve(x, *np.clip(shares, 0, 1))
    return curves


def _edges(length: int, trials: int, most: int = MOST_WINDOWS) -> NDArray[np.int64]:
    """Whole numbers from 0 to `length`, which cut it into windows of nearly equal size."""
    windows = min(MOST_WINDOWS, max(MOST_VALUES // trials, 1), length, most)
    return np.arange(windows + 1) * length // windows


def scores_of(sample: Sample, rows: Records) -> NDArray[Any]:
    limit = sample.settings["scenario"]["max_steps"]
    return episode_scores(sample.score, limit, rows["steps"], rows["return"], rows["success"])


def episode_pieces(
    sample: Sample, along: Along
) -> Iterator[tuple[Records, NDArray[Any], NDArray[Any], NDArray[Any]]]:
    """A piece at a time: episodes, their places in `sample.trials`, and their starts and ends."""
    played = np.zeros(len(sample.trials), np.int64)
    first_row = 0
    for run, trials in sample.parts:
        numbers = trials["trial"]
        for chunk in run.episode_chunks() if len(numbers) else ():
            rows = chunk[np.isin(chunk["trial"], numbers)]
            rows = rows[np.lexsort((rows["episode"], rows["trial"]))]
            trial = first_row + np.searchsorted(numbers, rows["trial"])
            if along == "episodes":
                yield rows, trial, rows["episode"] - 1, rows["episode"]
                continue
            steps = rows["steps"].astype(np.int64)
            before = np.cumsum(steps) - steps
            starts = played[trial] + before - before[np.searchsorted(trial, trial)]
            np.add.at(played, trial, steps)
            yield rows, trial, starts, starts + steps
        first_row += len(numbers)


def _overlaps(
    starts: NDArray[Any], ends: NDArray[Any], edges: NDArray[Any]
) -> tuple[NDArray[Any], NDArray[Any], NDArray[np.float64]]:
    """For each meeting of a span and a window: which span, which window, and the span's share."""
    first = np.searchsorted(edges, starts, "right") - 1
    counts = (np.searchsorted(edges, ends).clip(max=len(edges) - 1) - first) * (ends > starts)
    span = np.repeat(np.arange(len(starts)), counts)
    window = np.arange(len(span)) + (first - np.cumsum(counts) + counts)[span]
    inside = np.minimum(ends[span], edges[window + 1]) - np.maximum(starts[span], edges[window])
    return span, window, inside / (ends - starts)[span]
