"""Operations on `Lanes` and `Flags`, as NumPy defines them. The compiler emits SIMD for each."""

from typing import TypeVar

import numpy as np

from harlcli.kernels.struct import Flags, Lanes, Table, Tiles

T = TypeVar("T", Lanes, float)


def lanes_for(actions: int) -> int:
    """The action count, padded to whole registers."""
    return 2 if actions <= 2 else -(-actions // 4) * 4


def gather(table: Table, tiles: Tiles) -> Lanes:
    """The sum of a table's active rows."""
    return np.asarray(table[tiles].sum(axis=0))


def fill(table: Table, value: float) -> None:
    table[...] = value


def largest(lanes: Lanes) -> float:
    return float(lanes.max())


def total(lanes: Lanes) -> float:
    return float(lanes.sum())


def fma(a: T | float, b: T, c: T) -> T:
    """a·b + c, in one instruction."""
    return a * b + c


def floor(lanes: Lanes) -> Lanes:
    return np.floor(lanes)


def exp(lanes: Lanes) -> Lanes:
    return np.exp(lanes)


def where(flags: Flags, chosen: Lanes | float, otherwise: Lanes | float) -> Lanes:
    return np.where(flags, chosen, otherwise)


def lane(like: Lanes | Flags, index: int) -> Flags:
    """Flags as wide as `like`, with only lane `index` set."""
    return np.asarray(np.arange(len(like)) == index)


def count(flags: Flags) -> int:
    return int(flags.sum())


def first(flags: Flags) -> int:
    """The lowest lane that is set; there must be one."""
    return int(flags.argmax())
