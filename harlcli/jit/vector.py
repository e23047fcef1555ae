"""Operations on `Vector` and `Mask`, as NumPy defines them. The compiler emits SIMD for each."""

import numpy as np

from harlcli.jit.struct import Mask, Table, Tiles, Vector


def padded(actions: int) -> int:
    """The action count, padded to whole registers."""
    return 2 if actions <= 2 else -(-actions // 4) * 4


def gather(table: Table, tiles: Tiles) -> Vector:
    """The sum of a table's active rows."""
    return np.asarray(table[tiles].sum(axis=0))


def fill(table: Table, value: float) -> None:
    table[...] = value


def largest(vector: Vector) -> float:
    return float(vector.max())


def total(vector: Vector) -> float:
    return float(vector.sum())


def fma[T: (Vector, float)](a: T | float, b: T, c: T | float) -> T:
    """a·b + c, in one instruction."""
    return a * b + c


def floor(vector: Vector) -> Vector:
    return np.floor(vector)


def exp(vector: Vector) -> Vector:
    return np.exp(vector)


def sqrt(vector: Vector) -> Vector:
    return np.sqrt(vector)


def maximum(one: Vector, other: Vector | float) -> Vector:
    """Lane by lane; `other` if either is NaN."""
    return np.where(one > other, one, other)


def minimum(one: Vector, other: Vector | float) -> Vector:
    """Lane by lane; `other` if either is NaN."""
    return np.where(one < other, one, other)


def where(mask: Mask, chosen: Vector | float, otherwise: Vector | float) -> Vector:
    return np.where(mask, chosen, otherwise)


def lane(like: Vector | Mask, index: int) -> Mask:
    """A mask as wide as `like`, with only lane `index` set."""
    return np.asarray(np.arange(len(like)) == index)


def count(mask: Mask) -> int:
    return int(mask.sum())


def first(mask: Mask) -> int:
    """The lowest lane that is set; there must be one."""
    return int(mask.argmax())
