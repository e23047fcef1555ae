"""Tile coding: from a state to the table rows that it activates, one per layer."""

import hashlib
import itertools
import math
from collections.abc import Sequence
from functools import cached_property
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from harlcli.core.random import Random
from harlcli.core.representation import SLOTS, Representation
from harlcli.core.scenario import Dimension
from harlcli.features.weights import LazyWeights
from harlcli.jit.struct import (
    Arrays,
    Fixed,
    Floats,
    Table,
    TileRows,
    Tiles,
    Vector,
    require_within_limit,
    zeros,
)
from harlcli.jit.vector import floor, fma

OFFSET_GRAIN = 2**30  # offsets are multiples of its inverse, so none rounds up to a whole tile
SPARE_ROWS = 7
SMALLEST_ROW_BYTES = 32  # weights and traces for two actions
EDGE_NUDGE = 1 + 2**-40  # a state exactly on a tile's lower edge belongs to it despite rounding


class Axis(NamedTuple):
    """A dimension cut into tiles. An exact axis has one per whole value, in every layer."""

    low: float
    high: float
    tiles: int
    exact: bool = False

    @classmethod
    def of_values(cls, dimension: Dimension) -> Self:
        low, high = dimension[:2]
        return cls(low, high, int(high - low) + 1, exact=True)


class TileCoder(Representation):
    """All layers at once: lane k of every vector belongs to layer k.

    A layer ignores a dimension by having stride 0 in it. So a group of dimensions is a set of
    layers that ignore the rest, and the bias is one more layer that ignores them all.
    """

    dimensions: Fixed[int]
    hashed: Fixed[bool]
    low: Floats
    scale: Floats  # tiles per unit
    last_tile: Floats
    offsets: Table  # a row per dimension
    strides: Table
    first_rows: Vector
    layer_rows: Vector
    layers: int  # without the bias
    random_offsets: bool
    movable: Table  # 1 where a random offset is drawn
    recent: TileRows

    def __init__(self, **fields: Any) -> None:
        super().__init__(**fields)
        self.recent = zeros((SLOTS, self.active), np.uint32)

    @classmethod
    def over(
        cls,
        axes: Sequence[Axis],
        layers: int,
        groups: Sequence[Sequence[int]] | None = None,
        bias: bool = False,
        random_offsets: bool = False,
        hash_size: int | None = None,
    ) -> Self:
        groups = groups or [range(len(axes))]
        sizes = [hash_size or math.prod(axes[d].tiles for d in group) for group in groups]
        # Checked now, before row numbers overflow.
        require_within_limit(layers * sum(sizes) * SMALLEST_ROW_BYTES)
        layer_rows = np.array([*np.repeat(sizes, layers), *[1] * bias], float)
        offsets, strides, movable = (zeros((len(axes), len(layer_rows))) for _ in range(3))
        for number, group in enumerate(groups):
            own = slice(number * layers, (number + 1) * layers)
            shifted = [d for d in group if not axes[d].exact]
            movable[shifted, own] = 1
            shifts = np.outer(displacements(len(shifted), layers), np.arange(layers))
            offsets[shifted, own] = shifts % layers / layers
            if hash_size:
                strides[list(group), own] = hash_multipliers(len(group), layers)
            else:
                sides = [[1], *([axes[d].tiles] for d in group)]
                strides[list(group), own] = np.cumprod(sides, axis=0)[:-1]
        return cls(
            dimensions=len(axes),
            hashed=bool(hash_size),
            low=np.array([axis.low for axis in axes], float),
            scale=np.array([EDGE_NUDGE * (a.tiles - 1) / (a.high - a.low or 1) for a in axes]),
            last_tile=np.array([axis.tiles - 1 for axis in axes], float),
            offsets=offsets,
            strides=strides,
            first_rows=np.cumsum([0.0, *staggered(layer_rows[:-1])]),
            layer_rows=layer_rows,
            layers=len(groups) * layers,
            random_offsets=random_offsets,
            movable=movable,
        )

    @property
    def rows(self) -> int:
        return int(self.first_rows[-1] + self.layer_rows[-1])

    @property
    def active(self) -> int:
        """How many rows a state activates."""
        return len(self.layer_rows)

    def begin_trial(self, rng: Random) -> None:
        if self.random_offsets:
            for d in range(self.dimensions):
                offsets = self.offsets[d].copy()
                for k in range(self.layers):
                    offsets[k] = rng.below(OFFSET_GRAIN) / OFFSET_GRAIN
                self.offsets[d] = offsets * self.movable[d]

    def store(self, state: Floats, slot: int) -> Tiles:
        self.recent[slot] = self.encode(state)
        return self.features(slot)

    def features(self, slot: int) -> Tiles:
        return self.recent[slot]  # type: ignore[no-any-return]

    def encode(self, state: Floats) -> Vector:
        index = 0.0 * self.first_rows if self.hashed else self.first_rows
        for d in range(self.dimensions):
            index = fma(self.tile(state, d), self.strides[d], index)
        if self.hashed:
            return self.first_rows + floor((index - floor(index)) * self.layer_rows)
        return index

    def tile(self, state: Floats, d: int) -> Vector:
        """Each layer's tile along dimension d."""
        position = (state[d] - self.low[d]) * self.scale[d]
        position = position if position > 0.0 else 0.0  # written so that NaN lands on a tile too
        position = position if position < self.last_tile[d] else self.last_tile[d]
        return floor(position + self.offsets[d])

    @property
    def step_size_scale(self) -> float:
        return 1 / self.layers

    @property
    def size(self) -> int:
        return self.rows

    def room_for_features(self) -> NDArray[np.int64]:
        return zeros(self.active, np.int64)

    def copy_features(self, tiles: Tiles, room: NDArray[np.int64]) -> None:
        for layer in range(len(tiles)):
            room[layer] = tiles[layer]

    def action_values(self, actions: int) -> LazyWeights:
        return LazyWeights(self.rows, self.active, actions)

    def state_dict(self) -> Arrays:
        return {"tiling": self.record()}

    def load_state_dict(self, saved: Arrays) -> None:
        self.offsets[...] = saved["tiling"]["offsets"]

    def matches(self, saved: Arrays) -> bool:
        """Offsets may differ, since they are loaded with the weights."""
        names = set(RECORDED) - {"offsets"}
        return "tiling" in saved and all(
            np.array_equal(saved["tiling"][name], getattr(self, name)) for name in names
        )

    def record(self) -> NDArray[np.void]:
        """The tiling as one NumPy record, for saving."""
        record = self._first_record.copy()
        record["offsets"] = self.offsets
        return record

    @cached_property
    def _first_record(self) -> NDArray[np.void]:
        """Only the offsets change from trial to trial."""
        values = {name: np.asarray(getattr(self, name)) for name in RECORDED}
        dtype = [(name, value.dtype, value.shape) for name, value in values.items()]
        return np.array(tuple(values.values()), dtype)

    @classmethod
    def from_record(cls, record: NDArray[Any]) -> Self:
        arrays = {name: record[name].copy() for name in RECORDED if record[name].ndim}
        return cls(
            dimensions=len(record["low"]),
            hashed=bool(record["hashed"]),
            layers=int(record["layers"]),
            movable=np.zeros_like(record["offsets"]),
            **arrays,
        )


RECORDED = (
    *("low", "scale", "last_tile", "offsets", "strides"),
    *("first_rows", "layer_rows", "layers", "hashed"),
)


def displacements(dimensions: int, layers: int) -> list[int]:
    """The smallest odd numbers coprime to `layers`; a shared factor would repeat offsets."""
    coprime = (m for m in itertools.count(1, 2) if math.gcd(m, layers) == 1)
    return list(itertools.islice(coprime, dimensions))


def staggered(layer_rows: Floats) -> Floats:
    """With spare rows after a layer of round size, or all layers' active tiles would compete for
    the same few places in the processor's cache."""
    return np.where(layer_rows % 32 == 0, layer_rows + SPARE_ROWS, layer_rows)


def hash_multipliers(dimensions: int, layers: int) -> Table:
    """Fixed pseudo-random fractions: the fractional part of their dot product with a tile's
    coordinates is a multiplicative hash."""
    words = np.frombuffer(hashlib.shake_128(b"tiles").digest(4 * dimensions * layers), "<u4")
    return np.asarray(words.reshape(dimensions, layers) / 2**32)
