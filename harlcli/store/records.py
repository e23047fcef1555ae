"""The contents of a trial as they are stored: rows of CSV, and arrays."""

import io
import math
import zipfile
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import orjson
from numpy.lib import format as npy
from numpy.typing import NDArray

from harlcli.store.scores import Log, TrialScores

Arrays = Mapping[str, NDArray[Any]]

DAMAGE = (OSError, ValueError, EOFError, zipfile.BadZipFile)  # what reading a bad .npz raises

EPISODE_TYPES = {
    "trial": np.int32,
    "episode": np.int32,
    "steps": np.int32,
    "return": np.float64,
    "success": np.float64,  # NaN where nothing judged the episode
    "seconds": np.float64,
    "unexplored": np.int32,
}
EPISODE_COLUMNS = tuple(EPISODE_TYPES)[:6]
OPTIONAL_COUNTS = ("successes", "steps_to_threshold")  # of trials.csv: whole numbers, or empty
EVALUATION_DTYPE = np.dtype(
    [
        ("trial", np.int32),
        ("episode", np.int32),
        ("steps", np.int64),
        ("return", float),
        ("success", float),
    ]
)

Records = NDArray[Any]
"""A structured array, with a field per CSV column."""


class FinishedTrial(NamedTuple):
    """Ready to be written, so that workers do most of the encoding."""

    scores: TrialScores
    episodes: bytes | Path  # its lines, or a file of them
    agent: bytes | None
    evaluations: NDArray[np.float64] = np.zeros((0, 4))
    """A row per evaluation: episode, steps, return, and success (NaN if unknown)."""
    advice_counts: Mapping[str, int] = {}


def encode_scores(dtype: np.dtype[Any], rows: Iterable[Sequence[float]]) -> Iterator[bytes]:
    """Lines of `trials.csv`."""
    optional = [place for place, name in enumerate(dtype.names or ()) if name in OPTIONAL_COUNTS]
    for row in rows:
        cells = list(map(repr, row))
        for place in optional:
            cells[place] = "" if math.isnan(row[place]) else str(int(row[place]))
        yield ",".join(cells).encode() + b"\n"


def encode_episodes(trial: int, log: Log, first: int = 1) -> bytes:
    """Lines of `episodes.csv`, for episodes numbered from `first`."""
    cells = np.empty((len(log), 2 + log.shape[1]))
    cells[:, 0], cells[:, 1], cells[:, 2:] = trial, np.arange(first, first + len(log)), log
    return _encode_rows(cells)


def encode_evaluations(trial: int, evaluations: NDArray[np.float64]) -> bytes:
    return _encode_rows(np.column_stack([np.full(len(evaluations), trial), evaluations]))


def _encode_rows(cells: NDArray[np.float64]) -> bytes:
    """NaN becomes an empty cell."""
    # A JSON list is CSV but for its ends of lines, and orjson writes one many times as fast as
    # `csv.writer` or `np.savetxt` would. Whole numbers are quickest, and need no `.0`, so they make
    # a template, with two digits kept for the `%b` of each other number.
    numbers = cells.ravel()
    with np.errstate(invalid="ignore"):
        whole = numbers.astype(np.int64)
    others = np.flatnonzero(whole != numbers)
    whole[others] = 10
    text = np.frombuffer(template := bytearray(_listed(whole) + b","), np.uint8)
    ends, width = np.flatnonzero(text == ord(",")), cells.shape[1]
    text[ends[width - 1 :: width]] = ord("\n")
    text[ends[others] - 2], text[ends[others] - 1] = b"%b"
    spelled = _listed(numbers[others]).replace(b"null", b"").split(b",")
    return bytes(template) % tuple(spelled[: len(others)])


def _listed(numbers: NDArray[Any]) -> bytes:
    return orjson.dumps(numbers, option=orjson.OPT_SERIALIZE_NUMPY)[1:-1]


def decode_rows(lines: str, dtype: np.dtype[Any]) -> Records:
    """An empty cell becomes NaN. Raises `ValueError` unless the lines fit `dtype`."""
    # As JSON, they are read in about half the time of `np.loadtxt`, which takes no empty cells.
    lines = lines.strip("\n")
    listed = lines.replace("\n", ",") + ","
    if ",," in listed:
        lines = "\n".join(filter(None, lines.split("\n")))
        listed = (lines.replace("\n", ",") + ",").replace(",,", ",null,").replace(",,", ",null,")
    if "a" in listed:
        listed = listed.replace("nan", "null")
    try:
        numbers = orjson.loads(f"[{listed[:-1]}]")
        cells = np.fromiter(numbers, float, len(numbers))
    except ValueError, TypeError:
        raise ValueError("a cell is not a number") from None
    rows, names = np.empty(lines.count("\n") + 1, dtype), dtype.names or ()
    if len(cells) != len(rows) * len(names):
        raise ValueError(f"a line does not have {len(names)} cells")
    for name, column in zip(names, cells.reshape(len(rows), -1).T, strict=True):
        with np.errstate(invalid="ignore"):
            rows[name] = column
        if dtype[name].kind == "i" and (rows[name] != column).any():
            raise ValueError(f"a cell of `{name}` is not a whole number")
    return rows


def encode_arrays(arrays: Arrays) -> bytes:
    """As `np.savez` does, but three times as fast on a small agent, as it reuses the headers."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, array in arrays.items():
            content = _npy_header(array.dtype, array.shape) + array.tobytes()
            # A large table is mostly rows that no state has reached.
            is_sparse = array.nbytes > 2**20 and np.count_nonzero(array) < array.size / 10
            method = zipfile.ZIP_DEFLATED if is_sparse else zipfile.ZIP_STORED
            archive.writestr(zipfile.ZipInfo(f"{name}.npy"), content, method, compresslevel=1)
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
