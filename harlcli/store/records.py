"""The contents of a trial as they are stored: rows of CSV, and arrays."""

import io
import zipfile
from collections.abc import Mapping
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
import orjson
from numpy.lib import format as npy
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
    cells = np.empty((len(log), 2 + log.shape[1]))
    cells[:, 0], cells[:, 1], cells[:, 2:] = trial, np.arange(1, len(log) + 1), log
    # A JSON matrix is CSV but for its brackets, and orjson writes one much faster than Python can.
    rows = orjson.dumps(cells, option=orjson.OPT_SERIALIZE_NUMPY)[2:-1] + b",["
    return rows.replace(b".0]", b"]").replace(b".0,", b",").replace(b"],[", b"\n")


def encode_arrays(arrays: Arrays) -> bytes:
    """As `np.savez` does, but without working out the same headers again for every trial."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, array in arrays.items():
            content = _npy_header(array.dtype, array.shape) + array.tobytes()
            archive.writestr(zipfile.ZipInfo(f"{name}.npy"), content)
    return buffer.getvalue()


@lru_cache(maxsize=256)
def _npy_header(dtype: np.dtype[Any], shape: tuple[int, ...]) -> bytes:
    buffer = io.BytesIO()
    header = {"descr": npy.dtype_to_descr(dtype), "fortran_order": False, "shape": shape}
    npy.write_array_header_1_0(buffer, header)
    return buffer.getvalue()


def decode_arrays(content: bytes) -> dict[str, NDArray[Any]]:
    with np.load(io.BytesIO(content), allow_pickle=False) as archive:
        return dict(archive)


def episode_scores(
    score: str, max_steps: int, steps: NDArray[Any], returns: NDArray[Any], successes: NDArray[Any]
) -> NDArray[Any]:
    """Where the score is `steps`, an episode that misses the goal counts at the time limit."""
    return np.where(successes, steps, max_steps) if score == "steps" else returns
