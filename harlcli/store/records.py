"""The contents of a trial as they are stored: rows of CSV, and arrays."""

import io
import zipfile
from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

Arrays = Mapping[str, NDArray[Any]]

DAMAGE = (OSError, ValueError, EOFError, zipfile.BadZipFile)  # what reading a bad .npz raises

EPISODE_TYPES = {
    "trial": np.int32,
    "episode": np.int32,
    "steps": np.int32,
    "return": np.float64,
    "success": np.uint8,
    "seconds": np.float64,
    "unexplored": np.int32,
}
EPISODE_COLUMNS = tuple(EPISODE_TYPES)[:6]


class TrialScores(NamedTuple):
    """One row of `trials.csv`."""

    trial: int
    diverged: int
    episodes: int
    steps: int
    total_return: float
    successes: int
    best: float
    best_episode: int
    seconds_to_best: float
    seconds: float
    mean: float
    final: float
    optimum: float


TRIAL_DTYPE = np.dtype(list(TrialScores.__annotations__.items()))


class FinishedTrial(NamedTuple):
    """Ready to be written, so that workers do the encoding."""

    scores: TrialScores
    episodes: bytes
    agent: bytes | None


def encode_scores(scores: TrialScores) -> bytes:
    return ",".join(map(repr, scores)).encode() + b"\n"


def encode_episodes(trial: int, log: NDArray[np.float64]) -> bytes:
    """`log` has a row per episode: steps, return, success, seconds, and any extra columns."""
    # Whole numbers format several times faster than fractions, so seconds go as two of them.
    whole_returns = bool((log[:, 1] == log[:, 1].round()).all() and abs(log[:, 1]).max() < 2**53)
    nanoseconds = np.divmod((log[:, 3] * 1e9).round(), 1e9)
    cells = np.column_stack((np.arange(1, len(log) + 1), log[:, :3], *nanoseconds, log[:, 4:]))
    row = b"%d,%%d,%%d,%s,%%d,%%d.%%09d" % (trial, b"%d" if whole_returns else b"%a")
    row += b",%d" * (log.shape[1] - 4) + b"\n"
    chunks = np.array_split(cells, 1 + len(cells) // 10_000) if len(cells) > 10_000 else [cells]
    kind = np.int64 if whole_returns else float
    return b"".join(
        row * len(chunk) % tuple(chunk.astype(kind).ravel().tolist()) for chunk in chunks
    )


def encode_arrays(arrays: Arrays) -> bytes:
    buffer = io.BytesIO()
    np.savez(buffer, allow_pickle=False, **arrays)
    return buffer.getvalue()


def decode_arrays(content: bytes) -> dict[str, NDArray[Any]]:
    with np.load(io.BytesIO(content), allow_pickle=False) as archive:
        return dict(archive)


def episode_scores(
    score: str, max_steps: int, steps: NDArray[Any], returns: NDArray[Any], successes: NDArray[Any]
) -> NDArray[Any]:
    """Where the score is `steps`, an episode that misses the goal counts at the time limit."""
    return np.where(successes, steps, max_steps) if score == "steps" else returns
